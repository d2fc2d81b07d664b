"""A kiosk's menus and its lesson, from those who have joined to a line-up."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from slappad.config import Settings
from slappad.engine.bots import BotLevel
from slappad.engine.game import Game, Page
from slappad.errors import UserError
from slappad.plugins import GAMES
from slappad.referee.signals import Sensor
from slappad.table.clock import Clock
from slappad.table.commands import Start, with_bots
from slappad.table.lineup import header_for, places_with_second_pad
from slappad.table.match import Match
from slappad.table.scene import Option
from slappad.table.speaker import Speaker
from slappad.table.stages.base import Outcome
from slappad.table.stages.menus import Choosing, Teaching

T = TypeVar("T")
Kind = type[Game[Any]]


class Style(NamedTuple):
    label: str
    detail: str
    rules: dict[str, str]
    evened_out: bool = False


class Extra(Enum):
    BOTS = auto()
    DEALER = auto()
    START_NOW = auto()


PARTY = Style("Party", "A short game", {"preset": "party"})
_CLASSIC = Style("Classic", "The full game", {"preset": "classic"})
_KIDS = Style("With kids", "Slow and evened out", {"preset": "party", "pace": "slow"}, evened_out=True)
_STRICT = Style("Strict", "The printed rules", {"preset": "strict"})
_LEVELS = {
    Option("Easy", "Slow, and misses a lot"): BotLevel.EASY,
    Option("Medium", "A fair match"): BotLevel.MEDIUM,
    Option("Hard", "Very quick"): BotLevel.HARD,
}


class _Outgrown(Exception):
    """A latecomer has joined, and what was chosen has no room for them."""


class Choices:
    """For one deal. `places` grows as latecomers slap."""

    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        speaker: Speaker,
        places: Collection[int],
        name_at: Callable[[int], str],
        last_game: str | None = None,
    ) -> None:
        self._settings = settings
        self._clock = clock
        self._speaker = speaker
        self._places = places
        self._name_at = name_at
        self._last_game = last_game
        self._playable: dict[frozenset[int], list[Kind]] = {}
        #: Bots fill the game up to this many, so a latecomer takes a bot's seat.
        self._seats = 0
        self._level = BotLevel.EASY
        #: A place.
        self._dealer: int | None = None

    def ask(self) -> Outcome[Start]:
        while True:
            with suppress(_Outgrown):
                return (yield from self._ask())

    def usual(self, style: Style | None = None) -> Start:
        """What waiting would choose."""
        kind = self._games()[0]
        return self._lineup(kind, style or self._styles(kind)[0])

    def _ask(self) -> Outcome[Start]:
        self._seats, self._dealer = 0, None
        kind = yield from self._choose("Game", self._game_options)
        if isinstance(kind, Extra):
            return self.usual()
        style = yield from self._choose("Style", lambda: self._style_options(kind), kind)
        while isinstance(style, Extra):
            if style is Extra.START_NOW:
                return self.usual()
            yield from self._choose_bots(kind) if style is Extra.BOTS else self._choose_dealer(kind)
            style = yield from self._choose("Style", lambda: self._style_options(kind), kind)
        if max(self._seats, len(self._places)) < kind.SEATS[0]:
            yield from self._choose_bots(kind)
        yield Teaching(self._clock, kind.NAME, self._lesson(kind, style), self._places, lambda: kind in self._games())
        if kind not in self._games():
            raise _Outgrown
        return self._lineup(kind, style)

    def _choose(self, title: str, choices: Callable[[], Mapping[Option, T]], kind: Kind | None = None) -> Outcome[T]:
        def options() -> list[Option]:
            return list(choices()) if kind is None or kind in self._games() else []

        while options():
            values = list(choices().values())
            yield (menu := Choosing(self._settings, self._clock, self._speaker, title, options, self._places))
            # A latecomer may have come in the very instant that it closed.
            menu.advance()
            if not menu.outdated:
                return values[menu.index]
        raise _Outgrown

    def _choose_bots(self, kind: Kind) -> Outcome[None]:
        def counts() -> dict[Option, int]:
            people = len(self._places)
            # Those who asked for bots get one by waiting.
            totals = sorted((seats for seats in kind.SEATS if seats >= people), key=lambda seats: seats == people)
            return {_bots_option(seats - people): seats for seats in totals}

        self._seats = yield from self._choose("Bots", counts, kind)
        if self._seats > len(self._places):
            self._level = yield from self._choose("Bot skill", lambda: _LEVELS, kind)

    def _choose_dealer(self, kind: Kind) -> Outcome[None]:
        def dealers() -> dict[Option, int]:
            return {Option(self._name_at(place), "The next player leads"): place for place in sorted(self._places)}

        self._dealer = yield from self._choose("Who deals?", dealers, kind)

    def _game_options(self) -> dict[Option, Kind | Extra]:
        games: dict[Option, Kind | Extra] = {Option(kind.TITLE, kind.BLURB): kind for kind in self._games()}
        return {**games, **self._short_cut()} if len(games) > 1 else games

    def _style_options(self, kind: Kind) -> dict[Option, Style | Extra]:
        options: dict[Option, Style | Extra] = {
            Option(style.label, style.detail + self._length(kind, style)): style for style in self._styles(kind)
        }
        if len(self._games()) == 1:
            options |= self._short_cut()
        if kind.SEATS[0] <= len(self._places) < kind.SEATS[-1] and not self._seats:
            options[Option("Add bots", "Bots fill empty seats")] = Extra.BOTS
        if kind.HAS_DEALER and len(self._places) > 1 and not self._dealer:
            options[Option("Dealer", "Choose who deals first")] = Extra.DEALER
        return options

    def _short_cut(self) -> dict[Option, Extra]:
        """With a second pad to pick with, the menus are quick as they are."""
        if places_with_second_pad(self._settings).intersection(self._places):
            return {}
        return {Option("Start now", f"{self._games()[0].TITLE}, with no lesson"): Extra.START_NOW}

    def _styles(self, kind: Kind) -> tuple[Style, ...]:
        rules = self._settings.rules(kind.NAME)
        wanted = rules.preset if "preset" in rules.model_fields_set else "party"
        styles = (PARTY, _CLASSIC, _KIDS, _STRICT) if rules.STRICT else (PARTY, _CLASSIC, _KIDS)
        return tuple(sorted(styles, key=lambda style: style.rules != {"preset": wanted}))

    def _length(self, kind: Kind, style: Style) -> str:
        minutes = kind.minutes(self._settings.rules(kind.NAME).resolved(**style.rules), self._count(kind))
        return "" if minutes is None else f": about {max(1, round(minutes))} min"

    def _games(self) -> list[Kind]:
        places = frozenset(self._places)
        if places not in self._playable:
            kinds = sorted(GAMES.values(), key=lambda kind: self._last_game != kind.NAME)
            self._playable[places] = list(filter(self._can_play, kinds))
        return self._playable[places]

    def _can_play(self, kind: Kind) -> bool:
        seats = with_bots(sorted(self._places), max(0, kind.SEATS[0] - len(self._places)), BotLevel.EASY)
        try:
            header_for(Start(game=kind.NAME, seats=seats), self._settings)
        except UserError:
            return False
        return True

    def _count(self, kind: Kind) -> int:
        return max(self._seats, len(self._places), kind.SEATS[0])

    def _lineup(self, kind: Kind, style: Style) -> Start:
        seats = with_bots(sorted(self._places), self._count(kind) - len(self._places), self._level)
        handicaps = "auto" if style.evened_out else self._settings.table.handicaps
        dealer = [seat.place for seat in seats].index(self._dealer) + 1 if self._dealer else None
        return Start(game=kind.NAME, seats=seats, rules=style.rules, handicaps=handicaps, dealer=dealer)

    def _lesson(self, kind: Kind, style: Style) -> tuple[Page, ...]:
        sensors = {sensor for pad, sensor in self._settings.sensors.items() if pad.place in self._places}
        # At any other time, the press itself could cost a card.
        pausing = "Hold a button 3 s at a result, let go" if Sensor.BUTTON in sensors else "Knock 4 times at a result"
        return (*Match(header_for(self._lineup(kind, style), self._settings)).lesson(), Page("To pause", pausing))


def _bots_option(count: int) -> Option:
    return Option(f"{count or 'No'} bot{'s' * (count != 1)}", "Bots fill empty seats")
