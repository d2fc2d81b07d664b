"""`slappad play`."""

from typing import Annotated

import typer

from slappad.cli.console import USUAL_GAME, ConfigOption, GameArgument, UsbOption
from slappad.cli.hosting import EventsOption, PortOption, SeedOption, SimOption, WebOption, events, host, settings_for
from slappad.engine.bots import BotLevel
from slappad.pads import fitted, seats_for
from slappad.plugins import game_named
from slappad.table.lineup import usual_lineup
from slappad.web.lobby_names import with_names

app = typer.Typer()


@app.command()
def play(
    game: GameArgument = USUAL_GAME,
    sim: SimOption = False,
    config: ConfigOption = None,
    seed: SeedOption = None,
    port: PortOption = None,
    players: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=6, help="People. Without it, all that are wired; in the simulator, one."),
    ] = None,
    bots: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=6, help="Without it, as many as the game needs.")
    ] = None,
    level: Annotated[
        BotLevel, typer.Option(metavar="LEVEL", case_sensitive=False, help="The bots' skill: easy, medium or hard.")
    ] = BotLevel.MEDIUM,
    web: WebOption = True,
    browse: Annotated[bool, typer.Option("--open", help="Open the page in your browser.")] = False,
    as_json: EventsOption = False,
    dealer: Annotated[
        int | None,
        typer.Option(metavar="SEAT", min=1, max=6, help="Who deals first; the next seat leads. Without it, the last."),
    ] = None,
    usb: UsbOption = False,
) -> None:
    """Play on the pads or, away from a Pi, in the browser."""
    with events(as_json) as tell:
        kind, asked = game_named(game), settings_for(config, sim, every_seat=True, usb=usb, page_first=True)
        settings = fitted(asked, seats_for(players))
        lineup = usual_lineup(kind.NAME, settings, players, bots, level, dealer=dealer)
        if web:
            lineup = with_names(lineup, settings, settings.pads.simulated and players is None and bots is None)
        host(settings, lineup, seed, web, port, browse, tell)
