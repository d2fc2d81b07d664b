"""Tries a game for the mistakes that would have a table set it aside."""

from collections.abc import Iterator
from itertools import product
from typing import Any, get_args

from slappad.config.sections import DisplaySettings
from slappad.display.render import render
from slappad.engine.chance import Chance
from slappad.engine.events import Event
from slappad.engine.game import Game
from slappad.engine.rules import Preset
from slappad.plugins import game_named
from slappad.referee.signals import Hit
from slappad.table.guard import GameFailed
from slappad.table.header import LONGEST_GAME_NS, RECORD_VERSION, Header
from slappad.table.match import Match
from slappad.table.scene import Player, Scene
from slappad.units import MS, SECOND

_MASHES = 150
_DRAWN_EVERY = 10


def check_game(game: str, seed: int = 1) -> None:
    """Raises `AssertionError`, naming the mistake, unless this installed game stands up to bots and to mashing.

    Each preset and variant is played by the fewest seats and by the most.
    """
    kind = game_named(game)
    for rules, seats in product(_rules(kind), sorted({kind.SEATS[0], kind.SEATS[-1]})):
        fields = {"slappad": RECORD_VERSION, "game": kind.NAME, "seed": seed, "rules": rules}
        try:
            _mash(Header.parse(fields | {"players": seats}, "check_game"))
            if kind.HAS_BOTS:
                _let_bots_play(Header.parse(fields | {"seats": [{"bot": "medium"}] * seats}, "check_game"))
        except (GameFailed, AssertionError) as failure:
            raise AssertionError(f"With {seats} seats, seed {seed} and the rules {rules}, {failure}") from failure


def _rules(kind: type[Game[Any]]) -> Iterator[dict[str, str]]:
    yield from ({"preset": preset} for preset in (get_args(Preset) if kind.HAS_STYLES else ["classic"]))
    yield from (dict(variant.rules) for variant in kind.VARIANTS)


def _mash(header: Header) -> None:
    """Any pad, at any time. The screen, the story and the lesson are made too, so that they can raise."""
    match, chance = Match(header), Chance(header.seed, "mashing")
    players = tuple(Player(name, seat, None, 0) for seat, name in header.names.items())
    match.lesson()
    ns = 0
    for number in range(_MASHES):
        ns += chance.pick((1, 30 * MS, 300 * MS, 2 * SECOND))
        match.submit(Hit(chance.pick(list(header.sensors)), ns))
        for item in match.advance(ns):
            if isinstance(item, Event):
                item.tell(header.names)
        match.next_tick(ns)
        view = match.view(ns)
        if number % _DRAWN_EVERY == 0:
            render(Scene(view, players), DisplaySettings())
    match.state()


def _let_bots_play(header: Header) -> None:
    match = Match(header)
    match.seat_bots()
    # Mashing may never reach what good play does, so its views are looked at too.
    for ns in range(0, 60 * SECOND, SECOND // 2):
        for _ in match.advance(ns):
            pass
        match.view(ns)
    if not (match.game.winner or match.play_out(LONGEST_GAME_NS)[0]) and header.kind.HAS_SCORES:
        raise AssertionError(f'the game "{header.game}" failed: its bots did not bring it to an end.')
    match.view(match.now_ns)
    match.state()
