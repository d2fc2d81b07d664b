"""What the commands share: their options and how they print."""

import json
from pathlib import Path
from typing import Annotated

import typer

from slappad.errors import printable

ConfigOption = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="The settings file.")]
UsbOption = Annotated[bool, typer.Option("--usb", help="The pads are Buzz! handsets, encoders, gamepads or keys.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]


def say(line: str = "") -> None:
    print(printable(line), flush=True)


def say_json(item: object) -> None:
    print(json.dumps(item), flush=True)
