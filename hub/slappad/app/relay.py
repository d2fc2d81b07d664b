"""Hands news to a listener on a thread of its own, so that nothing the listener does can disturb play."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from slappad.supervisor import OnFailure, Part, Worker
from slappad.table.news import Dropped

T = TypeVar("T")

LISTENER = Part("A listener", OnFailure.SKIP)
#: Several whole games, in a few megabytes.
MOST_WAITING = 10_000


class Relay(Generic[T]):
    """Call it from the event loop in place of `listener`. What the listener raises is logged, and it hears on."""

    def __init__(self, listener: Callable[[T | Dropped], object], most: int = MOST_WAITING) -> None:
        self._listener = listener
        self._worker = Worker(LISTENER, most=most, on_dropped=lambda count: listener(Dropped(count))).start()

    def __call__(self, item: T) -> None:
        self._worker.put(partial(self._listener, item))

    def close(self, patience_s: float = 0.2) -> None:
        """Gives the listener this long to hear what is waiting."""
        self._worker.close(patience_s)
