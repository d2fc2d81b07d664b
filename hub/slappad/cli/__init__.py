"""The `slappad` command. Each module here holds one subcommand as `app`, and is imported only when it is wanted."""

import io
import logging
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from slappad import __version__
from slappad.errors import PartFailed, UserError, printable

COMMANDS = ("play", "kiosk", "pads", "setup", "doctor", "check", "replay", "simulate", "scores", "board")
FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


class _PrintableFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return f"slappad: {printable(record.message)}"


def main() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_PrintableFormatter())
    logging.getLogger("slappad").addHandler(handler)
    # A name that the terminal's encoding lacks is spelt out, not a crash.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Or pydantic would search every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    try:
        _app(sys.argv[1:])(prog_name="slappad")
    except (UserError, PartFailed) as error:
        print(f"slappad: {printable(str(error))}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, UserError) else FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Without this, Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _app(arguments: list[str]) -> typer.Typer:
    wanted = [name for name in arguments[:1] if name in COMMANDS]
    # Plain help, because the rich kind puts a type beside every flag.
    app = typer.Typer(
        add_completion=not wanted, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_options)
    for name in wanted or COMMANDS:
        command: typer.Typer = import_module(f"slappad.cli.{name}").app
        if command.registered_callback:
            app.add_typer(command, name=name)
        else:
            app.registered_commands += command.registered_commands
    return app


def _version(wanted: bool) -> None:
    if wanted:
        print(f"slappad {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """A fair referee for card games that are played on slap pads."""
