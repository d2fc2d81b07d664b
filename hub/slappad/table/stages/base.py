"""One step in the life of a table, such as a menu or a game: what it shows, and what a hit means in it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Generator
from enum import StrEnum
from typing import NamedTuple, TypeVar

from slappad.referee.signals import Hit, Loss, Release, WiredPad
from slappad.table.commands import Action
from slappad.table.equipment import Clock
from slappad.table.scene import Body, Player, Showing
from slappad.units import MS, SECOND, next_second, seconds_until

#: A hit this soon after a screen appears was meant for the one before.
SPILL_NS = 400 * MS


class Answer(StrEnum):
    """To a slap that the screen itself does not answer. Each value takes the name at that place."""

    JOINED = "{} is in"
    BOOKED = "{} plays next"
    KEPT = "Kept for {}"
    FINAL_FIRST = "The final is next"
    READY = "{} is ready"
    WAIT = "One moment, {}"
    HANDS_OFF = "Hands off, {}"
    UP_TO = "It is up to {}"
    PAUSES_TOO_MUCH = "No more pauses, {}"


class Reply(NamedTuple):
    place: int
    answer: Answer


class Stage(ABC):
    #: Whether the table keeps from it the slaps of a place that has no say.
    is_question = False

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.done = False
        #: For the table to take away and show.
        self.reply: Reply | None = None
        self._began_ns = clock.now_ns

    @abstractmethod
    def body(self) -> Body: ...

    @abstractmethod
    def hit(self, hit: Hit[WiredPad]) -> None: ...

    @abstractmethod
    def deadline(self) -> int | None:
        """When `advance` next has something to do. Always after `clock.now_ns`."""

    @abstractmethod
    def advance(self) -> None:
        """`clock.now_ns` has moved on, or the equipment has changed."""

    def players(self) -> tuple[Player, ...]:
        """Those who have seats. With none, the screens name everyone in the settings."""
        return ()

    def heeds(self, place: int) -> bool:
        """Whether this place works the stage. At a kiosk, any other's slap asks for the next game."""
        return True

    def invites(self, place: int) -> bool:
        """Whether it asks this place for slap after slap, which are then no drumming."""
        return False

    def pin(self) -> str:
        return ""

    def showing(self) -> Showing | None:
        return None

    def notice(self, finding: Release | Loss) -> None:  # noqa: B027 - only a game minds these
        pass

    def act(self, action: Action) -> None:  # noqa: B027 - most stages have nothing to pause or resume
        pass


T = TypeVar("T")
#: Stages that come to an answer.
Outcome = Generator[Stage, None, T]


class TimedStage(Stage):
    """Ends by itself, and heeds deliberate hits from `places`, or from everyone."""

    def __init__(self, clock: Clock, seconds: float | None, places: Collection[int] = ()) -> None:
        super().__init__(clock)
        #: The one place whose answer it waits for. The others are told so.
        self.asked: int | None = None
        self._places = places
        self._wait_ns = None if seconds is None else round(seconds * SECOND)
        self._guard_ns = SPILL_NS
        self._end_ns: int | None = None
        self._restart()

    @abstractmethod
    def pressed(self, hit: Hit[WiredPad]) -> None: ...

    @property
    def seconds(self) -> int:
        return 0 if self._end_ns is None else seconds_until(self._end_ns, self.clock.now_ns)

    def hit(self, hit: Hit[WiredPad]) -> None:
        if not self.heeds(hit.pad.place) or hit.ghost or hit.ns - self._began_ns < self._guard_ns:
            return
        if self.asked and self.asked != hit.pad.place:
            self.reply = Reply(self.asked, Answer.UP_TO)
        else:
            self.pressed(hit)

    def heeds(self, place: int) -> bool:
        return not self._places or place in self._places

    def deadline(self) -> int | None:
        return None if self._end_ns is None else next_second(self._end_ns, self.clock.now_ns)

    def advance(self) -> None:
        self.done |= self._end_ns is not None and self.clock.now_ns >= self._end_ns

    def _restart(self) -> None:
        self._end_ns = None if self._wait_ns is None else self.clock.now_ns + self._wait_ns
