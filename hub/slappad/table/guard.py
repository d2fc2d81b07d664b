"""What `Match` holds a game to, so that a mistake in a plug-in is told to its author and costs only that game."""

from collections.abc import Collection
from traceback import walk_tb
from typing import Any

from slappad.engine.events import Cue, Event, Won
from slappad.engine.game import Game
from slappad.engine.plain import NotPlain, plain
from slappad.engine.view import GameView
from slappad.errors import UserError
from slappad.units import SECOND

#: Of timers and bots together, in a second of play. The built-in games take a few dozen at most.
MOST_STEPS = 2000


class Mistake(Exception):
    """A rule that the game broke, in words for its author."""


class GameFailed(UserError):
    """A game's own code raised, or broke a rule."""

    def __init__(self, kind: type[Game[Any]], error: BaseException) -> None:
        #: None if it only broke a rule.
        self.raised = None if isinstance(error, Mistake | NotPlain) else error
        cause = f"{error!r}{_place(kind, error)}" if self.raised else str(error)
        super().__init__(f'the game "{kind.NAME}" failed: {cause}.')
        self.title = kind.TITLE


def _place(kind: type, error: BaseException) -> str:
    """The last line that ran in the game's own package."""
    package = kind.__module__.partition(".")[0]
    lines = [
        f", at {frame.f_code.co_filename}, line {line}"
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == package
    ]
    return lines[-1] if lines else ""


class StepLimit:
    """Stops a game that would otherwise hold the hub at one instant for ever."""

    def __init__(self) -> None:
        self.total = 0
        self._second, self._until = 0, MOST_STEPS

    def step(self, ns: int, by_bot: bool) -> None:
        self.total += 1
        if ns // SECOND > self._second:
            self._second, self._until = ns // SECOND, self.total + MOST_STEPS
        elif self.total > self._until:
            raise Mistake(
                f"a bot woke {MOST_STEPS:,} times in a second. `look` must set `wake_ns` to a later time, or to None"
                if by_bot
                else f"its timer ran {MOST_STEPS:,} times in a second. `wait` counts from the newest card, so to wait "
                "again call `sights.add` first, or give `from_ns`"
            )


def check_seat(seat: object, seats: Collection[int], what: str) -> None:
    if type(seat) is not int or seat not in seats:
        raise Mistake(f"{what} is {seat!r}, but the seats are 1 to {len(seats)}")


def check_event(event: Event, seats: Collection[int]) -> None:
    if not (isinstance(event, Event) and hasattr(event, "name")):
        raise Mistake(f"{event!r} is among its events, and is not an `Event` with a `name`")
    if event.about or isinstance(event, Won):
        check_seat(event.about, seats, f"the seat of {type(event).__name__}")
    if event.cue and event.cue not in Cue.__members__.values():
        raise Mistake(f"the cue of {type(event).__name__} is not a `Cue`")
    plain(event if type(event).to_json is Event.to_json else event.to_json())


def check_view(view: GameView, seats: Collection[int]) -> None:
    if not isinstance(view, GameView):
        raise Mistake(f"`view` gave {view!r}, not a `GameView`")
    if len(view.counts) != len(seats):
        raise Mistake(f"its view has {len(view.counts)} counts for {len(seats)} seats")
    if view.turn:
        check_seat(view.turn, seats, "its view's turn")
    for seat in view.locked:
        check_seat(seat, seats, "a locked seat in its view")
    plain(view)
