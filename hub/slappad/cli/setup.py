"""`slappad setup`"""

from typing import Annotated

import typer

from slappad.cli.console import ConfigOption, UsbOption, say

app = typer.Typer()
INTERRUPTED = 130


@app.command()
def setup(
    config: ConfigOption = None,
    players: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=6, help="How many places the table has.")
    ] = None,
    pads: Annotated[int | None, typer.Option(metavar="N", min=1, max=2, help="How many pads each player has.")] = None,
    columns: Annotated[bool | None, typer.Option(help="The first two players have five column buttons.")] = None,
    board: Annotated[bool, typer.Option("--board", help="The pads are on the pad board.")] = False,
    usb: UsbOption = False,
) -> None:
    """Learn the wiring from hits on the pads. The pins and timings are written to the settings."""
    from slappad.config import default_path
    from slappad.setup.run import Shape, set_up

    try:
        set_up(config or default_path(), Shape(players, pads, columns, board, usb), say)
    except KeyboardInterrupt:
        say("Stopped. The settings are unchanged.")
        raise typer.Exit(INTERRUPTED) from None
