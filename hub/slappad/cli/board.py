"""`slappad board`: the Pico pad board."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from slappad.cli.console import ConfigOption, JsonOption, say, say_json
from slappad.units import MS

if TYPE_CHECKING:
    from slappad.config import Settings, Wire
    from slappad.pads.board.info import BoardInfo

app = typer.Typer(no_args_is_help=True)

PortOption = Annotated[
    str | None, typer.Option("--port", metavar="PORT", help="The board's serial port, such as /dev/ttyACM0.")
]


@app.callback()
def board() -> None:
    """Install and inspect the Pico pad board."""


@app.command()
def install(config: ConfigOption = None, port: PortOption = None) -> None:
    """Put the firmware on a Pico that has MicroPython."""
    from slappad.pads import source_type
    from slappad.pads.board import BoardSource
    from slappad.pads.board.install import install_firmware

    settings = _settings(config, port)
    say("Installing the firmware...")
    installed = install_firmware(settings)
    if installed.kept:
        say(f"The board's own main.py is kept on it as {installed.kept}.")
    _describe(installed.board, settings)
    if source_type(settings) is not BoardSource:
        say('To play on it, set source = "board" under [pads], and give each player pads from GP0 to GP15.')


@app.command()
def info(config: ConfigOption = None, port: PortOption = None, json: JsonOption = False) -> None:
    """Show the board's version, clock error and losses."""
    from dataclasses import asdict

    from slappad.pads.board.info import board_info

    settings = _settings(config, port)
    found = board_info(settings)
    if json:
        pins = {"held": [wire.pin for wire in found.held], "muted": [wire.pin for wire in found.muted]}
        say_json(asdict(found) | pins)
    else:
        _describe(found, settings)


def _settings(config: Path | None, port: str | None) -> "Settings":
    from slappad.config import load

    settings = load(config)
    return settings.changed(pads=settings.pads.model_copy(update={"port": port})) if port else settings


def _describe(found: "BoardInfo", settings: "Settings") -> None:
    def name(wire: "Wire") -> str:
        return f"GP{wire.pin}" + (f" ({settings.describe(wire.pad)})" if wire.pad.place else "")

    say(f"Port         {found.port}")
    say(f"Firmware     {found.version}, protocol {found.protocol}, on MicroPython {found.micropython} ({found.chip})")
    say(f"Clock error  at most {found.clock_error_ns / MS:.2f} ms")
    say(f"Losses       overruns since power-on: {found.overruns}; lines lost just now: {found.lost_lines}")
    say(f"Held down    {', '.join(map(name, found.held)) or 'none'}")
    if found.muted:
        say(f"Chattering   {', '.join(map(name, found.muted))}")
