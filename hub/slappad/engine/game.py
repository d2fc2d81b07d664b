"""What the table needs of a game, and the race that every game has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from slappad.engine.bots import Bot, Skill
from slappad.engine.chance import Chance
from slappad.engine.events import Decided, Doubted, Event, Finished, Handicapped, Ignored, Reason, Won
from slappad.engine.rules import Rules
from slappad.engine.sight import Sight, Sights
from slappad.engine.view import GameView
from slappad.referee.race import CLOSE_RACE_NS, Doubt, Judge, Race, Verdict
from slappad.referee.signals import Hit, Loss, Pad
from slappad.units import MS, from_ms

R = TypeVar("R", bound=Rules)
#: Goes up when a ruling changes. 2: a result that nobody slapped for can be in doubt. 3: see `Rules.BEFORE`.
#: 4: a slap that is judged on the pile before a flip is ignored if its player could not slap then.
RULEBOOK = 4
#: A shorter wait for a verdict is not felt, and needs no explaining.
_NOTICED_NS = 50 * MS


class Deal(NamedTuple):
    #: Top card first.
    hands: Sequence[Sequence[str]]
    #: Bottom card first.
    pile: Sequence[str] = ()


class Help(NamedTuple):
    """How a game is evened out for one seat, besides its handicap."""

    #: The odd mistake costs this player little or nothing.
    gentle: bool = False
    #: In a game without turns, how long this player must wait after each card that they play.
    rest_ns: int = 0


class Page(NamedTuple):
    """A page of the ten-second how-to-play."""

    heading: str
    text: str
    cards: tuple[str, ...] = ()


class Variant(NamedTuple):
    """Another way to play, for the menus. It goes with any style."""

    #: Up to 12 letters, and up to 24 for the detail, or the panel makes them small.
    label: str
    detail: str
    #: As text, the way that `Start` has them.
    rules: Mapping[str, str]


@dataclass(frozen=True)
class Opening:
    """Everything but the rules that a game starts from."""

    #: Every pad in play, and how close to another hit one of its hits is a tie.
    tie_ns: Mapping[Pad, int]
    #: For every seat.
    handicaps_ns: Mapping[int, int]
    seed: int
    deal: Deal | None
    lead: int
    shown_at_once: bool
    #: How close a race must be for a missing edge to put it in doubt.
    doubt_ns: int = CLOSE_RACE_NS
    #: Rules that were added later than this stay off, so that an old record gets its old rulings.
    rulebook: int = RULEBOOK


class Game(ABC, Generic[R]):
    """Starts at 0 ns. Inputs come in time order, and `expire` is called before any at or past `deadline`.

    A simple game needs only `hit`, `view`, `bot` and `race_won`, and keeps time with `wait`. One with more timers
    replaces `deadline` and `expire`.
    """

    NAME: ClassVar[str]
    TITLE: ClassVar[str]
    BLURB: ClassVar[str] = ""
    SEATS: ClassVar[range] = range(2, 7)
    #: What the game calls each player's first and second pad.
    ROLES: ClassVar[tuple[str, str]] = ("slap", "spare")
    #: Those of a player's column buttons that the game has a use for.
    MORE_ROLES: ClassVar[tuple[str, ...]] = ()
    #: Whether it matters who deals: the next seat is `Opening.lead`.
    HAS_DEALER: ClassVar[bool] = False
    #: Whether bots can play it. If so, it needs `bot`.
    HAS_BOTS: ClassVar[bool] = True
    #: Whether it has a winner, and counts on the leaderboard.
    HAS_SCORES: ClassVar[bool] = True
    #: Whether presets, paces and help for kids mean anything in it.
    HAS_STYLES: ClassVar[bool] = True
    #: Whether quiet pads mean that the players have left.
    PAUSES_WHEN_IDLE: ClassVar[bool] = True
    #: The menus offer these beside the rules in the settings.
    VARIANTS: ClassVar[tuple[Variant, ...]] = ()
    #: Lists of games begin with the lowest.
    MENU_RANK: ClassVar[int] = 50
    CARDS: ClassVar[tuple[str, ...]] = ()
    RULES: ClassVar[type[Rules]] = Rules
    #: The module that draws it on the panel. By name, so that only what draws has to load Pillow.
    SCREEN: ClassVar[str | None] = None

    def __init__(self, rules: R, opening: Opening) -> None:
        self.rules = rules
        self.seats = tuple(opening.handicaps_ns)
        self.handicaps_ns = dict(opening.handicaps_ns)
        #: The table changes it between races, for a game with kids.
        self.seat_help = dict.fromkeys(self.seats, Help())
        self.sights = Sights(opening.shown_at_once)
        self.winner: int | None = None
        #: What has happened, until the table takes it away.
        self.events: list[Event] = []
        #: Whether a microphone is listening for shouts.
        self.hears_shouts = True
        # Two underscores, so that a game's own attributes cannot clash with these.
        self.__opening = opening
        self.__judge = Judge(opening.tie_ns, self.handicaps_ns, opening.doubt_ns, Chance(opening.seed, "ties").pick)
        self.__timer: tuple[Sight, int, Callable[[int], None]] | None = None

    # What the table asks of a game.

    @abstractmethod
    def hit(self, hit: Hit) -> None: ...

    @abstractmethod
    def view(self, now_ns: int) -> GameView: ...

    def bot(self, seat: int, skill: Skill, chance: Chance) -> Bot:
        raise NotImplementedError(f"{self.TITLE} has no bots")

    @classmethod
    def roles_needed(cls, rules: R) -> tuple[str, ...]:
        """The pads that a player cannot do without."""
        return cls.ROLES[:1]

    @classmethod
    def role(cls, seat: int, index: int, face_to_face: bool) -> str:
        """What a seat's first (0) or second (1) pad is in this game."""
        return cls.ROLES[index]

    @classmethod
    def check_deal(cls, deal: Deal) -> None:
        """Raise ValueError if a game could not start from it."""
        if not any(deal.hands):
            raise ValueError("nobody has a card")

    @classmethod
    def minutes(cls, rules: R, seats: int) -> float | None:
        """How long a game usually takes between people who play like the medium bot, if that is known."""
        return None

    def lesson(self) -> tuple[Page, ...]:
        return (Page(self.TITLE, self.BLURB),)

    def deadline(self) -> int | None:
        """When the game next acts by itself. It may have passed, if it had to wait."""
        if self.winner:
            return None
        if race := self.__judge.undecided:
            return race.closes_ns
        return self.__timer[0].after(self.__timer[1]) if self.__timer else None

    def expire(self) -> None:
        """`deadline` has come."""
        ns, timer, self.__timer = self.deadline() or 0, self.__timer, None
        if race := self.__judge.undecided:
            verdict = self.__judge.decide(race, self.behind(ns))
            self.events.append(Decided(ns, verdict.winner, verdict))
            self.tell_finishes(ns, verdict)
            self.race_won(ns, verdict.winner)
        elif timer:
            timer[2](ns)

    def race_won(self, ns: int, seat: int) -> None:
        """The verdict is given, and any `wait` is off. The verdict stays up until `end_race`."""
        self.win(ns, seat)

    def behind(self, ns: int) -> Mapping[int, int]:
        """A tie goes to the seat with the highest number here: by default, the one with the fewest cards."""
        return {seat: -count for seat, count in zip(self.seats, self.view(ns).counts, strict=True)}

    def is_settling(self) -> bool:
        """The next deadline only waits for a rival hit, so a record that ends here has its result."""
        return self.__judge.undecided is not None

    def next_tick(self, now_ns: int) -> int | None:
        """When the view next changes with time alone."""
        return None

    def state(self) -> dict[str, Any]:
        """Where every card is, as JSON data. It has `winner` and `cards` at least."""
        return {"winner": self.winner, "cards": list(self.view(self.sights.latest.shown_ns or 0).counts)}

    def shout(self, ns: int) -> None:
        """A microphone heard the call."""

    def loss(self, loss: Loss) -> None:
        self.__judge.loss(loss)

    # What a game can use.

    @property
    def judge(self) -> Judge:
        return self.__judge

    @property
    def race(self) -> Race | None:
        """The race that is open, or whose verdict is up."""
        return self.__judge.race

    @property
    def open_race(self) -> Race | None:
        """The race, while it has no verdict."""
        return self.__judge.undecided

    @property
    def verdict(self) -> Verdict | None:
        """The one that is up, with any later hits."""
        return self.__judge.race.verdict if self.__judge.race else None

    @property
    def is_racing(self) -> bool:
        return self.__judge.race is not None

    def has_pad(self, seat: int, role: str) -> bool:
        return Pad(seat, role) in self.__opening.tie_ns

    def wait(self, ms: float, then: Callable[[int], None], from_ns: int | None = None) -> None:
        """Call `then(ns)`, `ms` after `from_ns` or else after the newest card is shown. It replaces any other wait."""
        self.__timer = (self.sights.latest if from_ns is None else Sight(0, from_ns), max(1, from_ms(ms)), then)

    def enter(self, hit: Hit, cue: Sight | None = None, rivals: Iterable[int] | None = None) -> None:
        """Count a good hit on `cue`, which by default is the newest card.

        The first opens the race, which stays open while one of `rivals`, by default anyone, could still win it.
        After the verdict, a hit only shows how far behind it was.
        """
        race = self.__judge.race
        seat = hit.pad.seat
        if hit.ghost and (race is None or seat in race.entries):
            self.ignore(hit, Reason.GHOST)
            return
        if race and race.has_hit(seat):
            self.ignore(hit, Reason.COUNTED)
            return
        before = race.verdict if race else None
        cue_ns = (cue or self.sights.latest).shown_ns
        finish = self.__judge.enter(hit, cue_ns, self.seats if rivals is None else rivals)
        if finish and before and race and (after := race.verdict):
            self.events.append(Finished(hit.ns, finish, False, after.winner_late_ns))
            if after.doubt and not before.doubt:
                self.events.append(Doubted(hit.ns, after.doubt))
        waits_ns = self.open_race.beatable_until_ns - hit.ns if self.open_race else 0
        if waits_ns >= _NOTICED_NS and self.handicaps_ns[seat] and not hit.ghost:
            self.events.append(Handicapped(hit.ns, seat, self.handicaps_ns[seat]))

    def end_race(self) -> None:
        """Take the verdict down, so that the next good hit opens a new race."""
        self.__judge.clear()

    def tell_finishes(self, ns: int, verdict: Verdict | None) -> None:
        """Pass each player's reaction on to the scores and the handicaps."""
        if verdict:
            late_ns = verdict.winner_late_ns
            self.events += [Finished(ns, each, each.seat == verdict.winner, late_ns) for each in verdict.finishes]

    def doubt_silence(self, ns: int, cue: Sight) -> Doubt | None:
        """No hit answered `cue`. Say so if one may have gone unheard."""
        if self.__opening.rulebook < 2 or cue.shown_ns is None or not self.__judge.may_have_missed(cue.shown_ns):
            return None
        self.events.append(Doubted(ns, Doubt.LOSS))
        return Doubt.LOSS

    def ignore(self, hit: Hit, why: StrEnum) -> None:
        self.events.append(Ignored.of(hit, why))

    def win(self, ns: int, seat: int) -> None:
        self.winner = seat
        self.events.append(Won(ns, seat))
