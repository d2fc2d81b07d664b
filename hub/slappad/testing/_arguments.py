"""A test's arguments: checked, so that a slip fails at once, and filled out into settings and a line-up."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from math import isfinite
from typing import Any

from slappad.config import Settings
from slappad.config.sections import PadSettings, PlayerSettings
from slappad.config.settings import NAMES
from slappad.engine.events import Event
from slappad.engine.rules import COLUMN_ROLES, MAIN_ROLES
from slappad.errors import UserError
from slappad.pads.hands import Contacts
from slappad.plugins import game_named
from slappad.referee.signals import Sensor
from slappad.schema import quote, suggest
from slappad.table.commands import Start
from slappad.units import MS


def one_of(what: str, word: str, known: Mapping[Any, object] | Sequence[str]) -> str:
    if word not in list(known):
        raise UserError(f"{what}: there is no {quote(word)}. {suggest(str(word), map(str, known))}")
    return word


def as_ns(what: str, amount: float, unit_ns: int = MS) -> int:
    if not isinstance(amount, int | float) or not isfinite(amount) or amount < 0:
        raise UserError(f"{what} should be a number, 0 or more, not {quote(amount)}.")
    return round(amount * unit_ns)


def check_event_name(name: str) -> None:
    """Of any game that is loaded. A misspelt one would find no events, and so prove anything absent."""
    one_of("event", name, sorted(set(_names_under(Event))))


def _names_under(kind: type[Event]) -> Iterator[str]:
    for each in kind.__subclasses__():
        if isinstance(name := getattr(each, "name", None), str):
            yield name
        yield from _names_under(each)


def arrange(
    settings: Settings,
    game: str | None,
    players: int | None,
    bots: Sequence[str],
    rules: Mapping[str, object],
    contacts: Contacts,
) -> tuple[Settings, Start | None]:
    """Wire up whatever the settings leave open, and seat the players ahead of the bots."""
    kind, is_wired = None if game is None else game_named(game), "player" in settings.model_fields_set
    if players is None:
        players = len(settings.player) if is_wired or not kind else max(1, max(2, kind.SEATS[0]) - len(bots))
        players = min(players, kind.SEATS[-1] - len(bots)) if kind else players
    if players not in range(0 if bots else 1, len(NAMES) + 1):
        raise UserError(f"a table has 1 to {len(NAMES)} players, not {quote(players)}.")
    lineup, columns = None, 0
    if kind:
        seats: list[dict[str, str]] = [{}] * players + [{"bot": level} for level in bots]
        lineup = Start.parse({"game": kind.NAME, "seats": seats, "rules": rules}, "the line-up")
        needed = kind.roles_needed(settings.rules(kind.NAME).resolved(**lineup.rules))
        columns = len(COLUMN_ROLES) if set(needed) - set(kind.ROLES) else 0
    if not is_wired:
        pads = (PadSettings.model_construct(pin=pin) for pin in count())
        places = [
            PlayerSettings.model_construct(
                name=name,
                pads=tuple(next(pads) for _ in MAIN_ROLES),
                columns=tuple(next(pads) for _ in range(columns)),
            )
            for name in NAMES[: max(1, players)]
        ]
        settings = settings.changed(player=tuple(places))
    elif not kind and players != len(settings.player):
        raise UserError(f"players is {players}, but the settings have {len(settings.player)}. Leave it out.")
    if contacts == "ringing" and "sensor" not in settings.pads.model_fields_set:
        settings = settings.changed(pads=settings.pads.model_copy(update={"sensor": Sensor.PIEZO}))
    return settings, lineup
