"""`make install` and `make uninstall`, run from a clone by the system's Python, with no library installed.

This takes the steps up to the program's, and then hands the rest to the same module in the installed program.
"""

import argparse
import os
import sys
from dataclasses import replace
from pathlib import Path

from slappad.appliance import install
from slappad.appliance.service import Service, describe, outline, settings_of
from slappad.appliance.steps import OWN_VENV, PROGRAM, STEPS
from slappad.errors import UserError, printable


def main(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    if options.action == "uninstall":
        install.uninstall(options.dry_run, with_program=True, say=_say)
        return
    job = replace(install.job_for(_service(options), options.hotspot, options.tv), source=options.source.resolve())
    if options.handed_over:
        service = describe(job.service.config, job.user.pw_name, job.service.environment)
        job = replace(job, service=service, settings=settings_of(service))
        if options.announced or install.announce(job, options.dry_run, _say):
            install.carry_out(job, STEPS[len(install.FIRST_STEPS) if options.announced else 0 :], _say)
            install.finish(job, _say)
        return
    arguments = [*arguments, "--handed-over"]
    if not PROGRAM.done(job):
        if not install.announce(job, options.dry_run, _say):
            return
        install.carry_out(job, install.FIRST_STEPS, _say)
        arguments.append("--announced")
    # Isolated, so that it is the installed program that answers and not the clone.
    os.execv(job.service.python, [str(job.service.python), "-I", "-m", "slappad.appliance", *arguments])


def _service(options: argparse.Namespace) -> Service:
    """An upgrade keeps the user, the settings, the folders, and the environment with its games and extras."""
    before = install.installed()
    if before and before.user and options.user in (None, before.user.pw_name):
        service = outline(options.config or before.config, before.user.pw_name, before.environment)
        if (before.python.parent.parent / "pyvenv.cfg").exists():
            return replace(service, python=before.python)
    else:
        service = outline(options.config, options.user)
    return replace(service, python=Path(service.user.pw_dir, OWN_VENV, "bin/python")) if service.user else service


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="make", usage='make install ARGS="[OPTION ...]"', allow_abbrev=False)
    parser.add_argument("action", choices=("install", "uninstall"), help=argparse.SUPPRESS)
    parser.add_argument("source", type=Path, help=argparse.SUPPRESS)
    switch = argparse.BooleanOptionalAction
    parser.add_argument("--hotspot", action=switch, help="make a Wi-Fi of its own whenever no known one is there")
    parser.add_argument("--tv", action=switch, help="show the TV page on this computer's HDMI")
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
    parser.add_argument("--config", type=Path, metavar="FILE", help="the settings file")
    parser.add_argument("--user", metavar="NAME", help="who the kiosk runs as, if it is not you")
    for own in ("--handed-over", "--announced"):
        parser.add_argument(own, action="store_true", help=argparse.SUPPRESS)
    return parser


def _say(line: str) -> None:
    print(printable(line), flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (UserError, OSError) as error:
        print(f"slappad: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("\nStopped. Run this again to finish.", file=sys.stderr)
        sys.exit(130)
