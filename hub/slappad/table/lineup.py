"""Turns who wants to play what into the header of a game that this table's wiring can play, and back."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from slappad.config import Settings
from slappad.config.timing import Timing
from slappad.deprecated import old_keywords
from slappad.engine.bots import BotLevel
from slappad.engine.game import RULEBOOK, Game
from slappad.engine.rules import MAIN_ROLES, Rules
from slappad.errors import UserError
from slappad.names import is_blank, person, told_apart
from slappad.plugins import game_named
from slappad.referee.signals import Pad, Sensor, WiredPad
from slappad.schema import LONGEST_NAME
from slappad.table.commands import SeatChoice, Start, with_bots
from slappad.table.header import RECORD_VERSION, Header, SeatHeader, seats_in_words
from slappad.table.scene import Player


def seat_pads(settings: Settings, kind: type[Game[Any]], seat: int, place: int) -> dict[WiredPad, Pad]:
    """Each wired pad of this place that the game uses, and what the game calls it."""
    facing = settings.display.is_facing
    roles = {wired: kind.role(seat, index, facing) for index, wired in enumerate(MAIN_ROLES)}
    roles |= {role: role for role in kind.MORE_ROLES}
    return {pad: Pad(seat, roles[pad.role]) for pad in settings.sensors if pad.place == place and pad.role in roles}


def header_for(start: Start, settings: Settings, **more: object) -> Header:
    """Raises `UserError` if the game cannot be played like that here."""
    kind = game_named(start.game)
    if not kind.HAS_BOTS and any(choice.bot for choice in start.seats):
        raise UserError(f"{kind.TITLE} has no bots. It is for {seats_in_words(kind.SEATS)} people, each with a pad.")
    if len(start.seats) not in kind.SEATS:
        raise UserError(f"{kind.TITLE} is for {seats_in_words(kind.SEATS)} players, not {len(start.seats)}.")
    if start.dealer and start.dealer > len(start.seats):
        raise UserError(f"There is no seat {start.dealer} to deal. This game has seats 1 to {len(start.seats)}.")
    rules = settings.rules(kind.NAME).resolved(**start.rules)
    if any(choice.name and is_blank(choice.name) for choice in start.seats):
        raise UserError("A name needs something that can be seen. Type it again.")
    people = {
        seat: _person(settings, kind, rules, seat, choice)
        for seat, choice in enumerate(start.seats, 1)
        if not choice.bot
    }
    for what in ("place", "name"):
        if len({getattr(each, what) for each in people.values()}) < len(people):
            raise UserError(f"Two players have the same {what}. Change one.")
    named = [str(each.name) for each in people.values() if not each.stranger]
    if len(set(map(person, named))) < len(named):
        raise UserError("Two players have the same name. Change one.")
    shared = [role for role in kind.MORE_ROLES if people and all(role in (p.pads or ()) for p in people.values())]
    bot_pads = dict.fromkeys((*kind.ROLES, *shared, *kind.roles_needed(rules)), Sensor.BUTTON)
    bot_names = _bot_names(start.seats)
    seats = [
        people.get(seat)
        or SeatHeader(
            name=choice.name or bot_names.pop(0), bot=choice.bot, handicap_ms=choice.handicap_ms or 0, pads=bot_pads
        )
        for seat, choice in enumerate(start.seats, 1)
    ]
    header = {
        "slappad": RECORD_VERSION,
        "game": kind.NAME,
        "players": len(seats),
        "rules": rules.model_dump() | settings.pads.model_dump(include=set(Timing.model_fields)),
        "rulebook": RULEBOOK,
        "seats": seats,
        "handicaps": (start.handicaps or settings.table.handicaps) if kind.HAS_STYLES else "fixed",
    }
    return Header.parse(header | more, "the line-up")


def usual_lineup(
    game: str,
    settings: Settings,
    players: int | None,
    bots: int | None,
    level: BotLevel,
    rules: Mapping[str, object] | None = None,
    dealer: int | None = None,
) -> Start:
    """Unless told, everyone who is wired plays (in the simulator, one), with as many bots as the game needs."""
    kind = game_named(game)
    if players is None:
        wired = (1 if kind.HAS_BOTS else kind.SEATS[0]) if settings.pads.simulated else len(settings.player)
        players = max(0, min(wired, kind.SEATS[-1] - (bots or 0)))
    if bots is None:
        bots = max(0, kind.SEATS[0] - players)
    seats = with_bots(range(1, players + 1), bots, level)
    return Start.parse({"game": kind.NAME, "seats": seats, "rules": rules or {}, "dealer": dealer}, "the line-up")


@old_keywords(terms="header")
def lineup_of(header: Header) -> Start:
    named = {seat: each.name for seat, each in header.seated.items() if each.name and not (each.bot or each.stranger)}
    apart = dict(zip(named, told_apart(list(named.values()), LONGEST_NAME), strict=True))
    seats = tuple(
        SeatChoice(**seated.model_dump(include=set(SeatChoice.model_fields)) | {"name": apart.get(seat, seated.name)})
        for seat, seated in header.seated.items()
    )
    rules = {
        key: ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
        for key, value in header.game_rules.model_dump().items()
    }
    return Start(game=header.game, seats=seats, rules=rules, handicaps=header.handicaps)


def places_with_second_pad(settings: Settings) -> set[int]:
    return {pad.place for pad in settings.sensors if pad.role == MAIN_ROLES[1]}


def wired_players(settings: Settings) -> tuple[Player, ...]:
    """Everyone in the settings, each in the seat of their place's number."""
    players = enumerate(settings.player, 1)
    return tuple(Player(str(player.name), place, None, round(player.handicap_ms)) for place, player in players)


def _person(settings: Settings, kind: type[Game[Any]], rules: Rules, seat: int, choice: SeatChoice) -> SeatHeader:
    place = choice.place or seat
    if place > len(settings.player):
        raise UserError(f"Player {place} has no pads. Add a [[player]] to the settings, or give the seat to a bot.")
    player, sensors = settings.player[place - 1], settings.sensors
    pads = {pad.role: sensors[wired] for wired, pad in seat_pads(settings, kind, seat, place).items()}
    if missing := [role for role in kind.roles_needed(rules) if role not in pads]:
        lacking, key = ("a second pad", "pads") if missing[0] in kind.ROLES else ("five column buttons", "columns")
        raise UserError(
            f"To play {kind.TITLE} with these rules, {player.name} needs {lacking}. Wire that, and add it to "
            f"player[{place}].{key} in the settings."
        )
    handicap_ms = player.handicap_ms if choice.handicap_ms is None else choice.handicap_ms
    name = choice.name or player.name
    return SeatHeader(name=name, place=place, handicap_ms=handicap_ms, pads=pads, stranger=choice.stranger)


def _bot_names(seats: Iterable[SeatChoice]) -> list[str]:
    numbers = count(1)
    names = [f"Bot {next(numbers)}" for choice in seats if choice.bot and not choice.name]
    return ["Bot"] if len(names) == 1 else names
