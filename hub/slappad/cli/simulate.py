"""`slappad simulate`."""

from collections.abc import Iterable
from typing import Annotated

import typer

from slappad import config as settings_file
from slappad.cli.console import USUAL_GAME, ConfigOption, GameArgument, JsonOption, say, say_json
from slappad.engine.bots import BotLevel
from slappad.errors import UserError
from slappad.plugins import game_named
from slappad.schema import fold_keys, quote
from slappad.table.commands import Start, with_bots
from slappad.table.header import LONGEST_GAME_NS
from slappad.table.lineup import header_for
from slappad.table.match import Match
from slappad.units import SECOND, to_ms

app = typer.Typer()


@app.command()
def simulate(
    game: GameArgument = USUAL_GAME,
    games: Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="How many to play.")] = 100,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same games.")] = 1,
    players: Annotated[int, typer.Option(metavar="N", min=2, max=6, help="How many bots.")] = 2,
    level: Annotated[
        list[BotLevel] | None,
        typer.Option(
            metavar="LEVEL", case_sensitive=False, help="easy, medium or hard: once for all, or for each bot."
        ),
    ] = None,
    rule: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="Such as preset=party.")] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Let bots play whole games, on virtual time. Only with --config are any settings read."""
    levels = level or [BotLevel.MEDIUM]
    if len(levels) not in (1, players):
        raise UserError(f"Give --level once, or once for each of the {players} players.")
    levels *= players // len(levels)
    seats = tuple(seat for each in levels for seat in with_bots((), 1, each))
    lineup = Start(game=game_named(game).NAME, seats=seats, rules=_rules(rule or ()))
    settings = settings_file.load(config) if config else settings_file.parse("")
    wins, played_ns = [0] * players, 0
    for number in range(games):
        # Each game has a seed of its own, which runs with nearby seeds do not share.
        match = Match(header_for(lineup, settings, seed=seed * 1_000_000 + number, lead=number % players + 1))
        match.seat_bots()
        winner, length_ns = match.play_out(LONGEST_GAME_NS)
        played_ns += length_ns
        if winner is None:
            raise UserError(
                f'the game "{lineup.game}" failed: its bots did not bring game {number + 1} to an end, and perhaps '
                "never would. Check its rules, and that it calls `win`."
            )
        wins[winner - 1] += 1
        if as_json:
            say_json({"event": "game", "number": number + 1, "winner": winner, "ms": to_ms(length_ns)})
    if as_json:
        say_json({"event": "summary", "game": lineup.game, "games": games, "wins": wins})
        return
    say(f"{games} game{'s' * (games != 1)}, of {played_ns / games / SECOND / 60:.1f} minutes on average.")
    for seat, (each, won) in enumerate(zip(levels, wins, strict=True), 1):
        say(f"Seat {seat} ({each}): won {won} ({won / games:.1%})")


def _rules(pairs: Iterable[str]) -> dict[str, str]:
    rules: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise UserError(f"--rule {quote(pair)}: write it as KEY=VALUE, such as preset=party.")
        rules |= fold_keys({key: value})
    return rules
