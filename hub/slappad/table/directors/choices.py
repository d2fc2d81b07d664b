"""A kiosk's menus and its lesson, from those who have joined to a line-up."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from slappad.config import Settings
from slappad.engine.bots import BotLevel
from slappad.engine.game import Game, Page, Variant
from slappad.errors import UserError
from slappad.plugins import GAMES
from slappad.referee.signals import Sensor
from slappad.table.commands import Start, with_bots
from slappad.table.equipment import Clock, Speaker
from slappad.table.header import seats_in_words
from slappad.table.lineup import header_for, places_with_second_pad
from slappad.table.match import Match
from slappad.table.scene import Option, Prompt
from slappad.table.stages.base import Outcome
from slappad.table.stages.menus import Choosing, Teaching, Telling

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
    RULES = auto()
    START_NOW = auto()


PARTY = Style("Party", "A short game", {"preset": "party"})
#: By their names in the settings.
_STYLES = {
    "party": PARTY,
    "classic": Style("Classic", "The full game", {"preset": "classic"}),
    "kids": Style("With kids", "Slow and evened out", {"preset": "party", "pace": "slow"}, evened_out=True),
    "strict": Style("Strict", "The printed rules", {"preset": "strict"}),
}
_NO_STYLE = Style("Play", "As it is set up", {})
_USUAL_RULES = Variant("Usual", "The usual rules", {})
_NO_GAME_S = 10
_LEVELS = {
    Option("Easy", "Slow, and misses a lot"): BotLevel.EASY,
    Option("Medium", "A fair match"): BotLevel.MEDIUM,
    Option("Hard", "Very quick"): BotLevel.HARD,
}


class _Outgrown(Exception):
    """Someone has come or gone, and what was chosen no longer suits those who are in."""


class Choices:
    """For one deal. `places` changes as guests come and go. Waiting chooses the game and variant that were `last`."""

    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        speaker: Speaker,
        places: Collection[int],
        name_at: Callable[[int], str],
        last: Start | None = None,
    ) -> None:
        self._settings = settings
        self._clock = clock
        self._speaker = speaker
        self._places = places
        self._name_at = name_at
        self._last = last
        self._playable: dict[frozenset[int], list[Kind]] = {}
        #: Bots fill the game up to this many, so a latecomer takes a bot's seat.
        self._seats = 0
        self._level = BotLevel.EASY
        #: A place.
        self._dealer: int | None = None
        self._variants: dict[Kind, Variant] = {}

    def ask(self) -> Outcome[Start | None]:
        """None if no game that is on offer suits those who are in, and nobody else comes."""
        while True:
            if not self._games():
                yield Telling(self._clock, self._no_game(), self._places, lambda: bool(self._games()))
            if not self._games():
                return None
            with suppress(_Outgrown):
                return (yield from self._ask())

    def usual(self, style: Style | None = None) -> Start:
        """What waiting would choose. With a `style` it is for a final, and so is a game that can be won."""
        kinds = self._games()
        if style:
            kinds = [kind for kind in (*kinds, *filter(self._can_play, GAMES.values())) if kind.HAS_SCORES]
        return self._lineup(kinds[0], style or self._styles(kinds[0])[0])

    def _ask(self) -> Outcome[Start]:
        self._seats, self._dealer = 0, None
        kind = yield from self._choose("Game", self._game_options)
        if isinstance(kind, Extra):
            return self.usual()
        extras = {Extra.BOTS: self._choose_bots, Extra.DEALER: self._choose_dealer, Extra.RULES: self._choose_variant}
        while isinstance(style := (yield from self._choose("Style", lambda: self._style_options(kind), kind)), Extra):
            if style is Extra.START_NOW:
                return self.usual()
            yield from extras[style](kind)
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
            yield (menu := Choosing(self._settings, self._clock, self._speaker, title, options, self._places))
            # A latecomer may have come in the very instant that it closed.
            menu.advance()
            if not menu.outdated:
                return list(choices().values())[menu.index]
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

    def _choose_variant(self, kind: Kind) -> Outcome[None]:
        # Those who came here get other rules by waiting.
        variants = sorted((*kind.VARIANTS, _USUAL_RULES), key=lambda variant: variant is self._variant(kind))
        options = {Option(variant.label, variant.detail): variant for variant in variants}
        self._variants[kind] = yield from self._choose("Rules", lambda: options, kind)

    def _game_options(self) -> dict[Option, Kind | Extra]:
        games: dict[Option, Kind | Extra] = {Option(kind.TITLE, kind.BLURB): kind for kind in self._games()}
        return {**games, **self._short_cut()} if len(games) > 1 else games

    def _style_options(self, kind: Kind) -> dict[Option, Style | Extra]:
        # A variant may be left over from the last guests, so every style names it.
        variant = "" if self._variant(kind) is _USUAL_RULES else self._variant(kind).label
        options: dict[Option, Style | Extra] = {
            Option(style.label, (variant or style.detail) + self._length(kind, style)): style
            for style in self._styles(kind)
        }
        if kind.VARIANTS:
            others = ", ".join(each.label for each in kind.VARIANTS)
            options[Option("Other rules", f"Now: {variant}" if variant else others)] = Extra.RULES
        if len(self._games()) == 1 and len(options) > 1:
            options |= self._short_cut()
        if kind.HAS_BOTS and kind.SEATS[0] <= len(self._places) < kind.SEATS[-1] and not self._seats:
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
        if not kind.HAS_STYLES:
            return (_NO_STYLE,)
        rules = self._settings.rules(kind.NAME)
        wanted = self._settings.kiosk.style or (rules.preset if "preset" in rules.model_fields_set else "party")
        if wanted == "strict" and not rules.STRICT:
            wanted = "classic"
        names = [name for name in _STYLES if name != "strict" or rules.STRICT]
        return tuple(_STYLES[name] for name in sorted(names, key=lambda name: name != wanted))

    def _variant(self, kind: Kind) -> Variant:
        if kind not in self._variants:
            rules, last = self._settings.rules(kind.NAME), self._last
            played = last.rules if last and last.game == kind.NAME else {}
            # A rematch spells its rules in another way, so compare what they come to.
            same = (
                variant
                for variant in kind.VARIANTS
                if played and rules.resolved(**{**played, **variant.rules}) == rules.resolved(**played)
            )
            self._variants[kind] = next(same, _USUAL_RULES)
        return self._variants[kind]

    def _rules(self, kind: Kind, style: Style) -> dict[str, str]:
        return {**style.rules, **self._variant(kind).rules}

    def _length(self, kind: Kind, style: Style) -> str:
        minutes = kind.minutes(self._settings.rules(kind.NAME).resolved(**self._rules(kind, style)), self._count(kind))
        return "" if minutes is None else f": about {max(1, round(minutes))} min"

    def _games(self) -> list[Kind]:
        places = frozenset(self._places)
        if places not in self._playable:
            last = self._last and self._last.game
            # Guests who only wait must be dealt to, and not left at a game that never ends.
            kinds = sorted(self._offered(), key=lambda kind: not (last == kind.NAME and kind.PAUSES_WHEN_IDLE))
            self._playable[places] = list(filter(self._can_play, kinds))
        return self._playable[places]

    def _offered(self) -> list[Kind]:
        return [GAMES[name] for name in self._settings.kiosk.games or GAMES]

    def _no_game(self) -> Prompt:
        kind = self._offered()[0]
        needs = (
            "more pads"
            if self._count(kind) == len(self._places) in kind.SEATS
            else f"{seats_in_words(kind.SEATS)} players"
        )
        return Prompt("Cannot play yet", f"{kind.TITLE} needs {needs}", "Back", _NO_GAME_S)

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
        handicaps = "auto" if style.evened_out else None
        dealer = [seat.place for seat in seats].index(self._dealer) + 1 if self._dealer in self._places else None
        return Start(game=kind.NAME, seats=seats, rules=self._rules(kind, style), handicaps=handicaps, dealer=dealer)

    def _lesson(self, kind: Kind, style: Style) -> tuple[Page, ...]:
        sensors = {sensor for pad, sensor in self._settings.sensors.items() if pad.place in self._places}
        # At any other time, the press itself could cost a card.
        pausing = "Hold a button 3 s at a result, let go" if Sensor.BUTTON in sensors else "Knock 4 times at a result"
        return (*Match(header_for(self._lineup(kind, style), self._settings)).lesson(), Page("To pause", pausing))


def _bots_option(count: int) -> Option:
    return Option(f"{count or 'No'} bot{'s' * (count != 1)}", "Bots fill empty seats")
