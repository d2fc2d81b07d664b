"""What the commands share: their options and how they print."""

import json
from pathlib import Path
from typing import Annotated

import typer

from slappad.errors import printable
from slappad.plugins import GAMES

ConfigOption = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="The settings file.")]
UsbOption = Annotated[bool, typer.Option("--usb", help="The pads are Buzz! handsets, encoders, gamepads or keys.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
GameArgument = Annotated[str, typer.Argument(help=f"One of: {', '.join(GAMES)}.")]
USUAL_GAME = next(iter(GAMES))


def say(line: str = "") -> None:
    print(printable(line), flush=True)


def say_json(item: object) -> None:
    print(json.dumps(item), flush=True)
