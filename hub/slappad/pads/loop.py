"""The one loop that drains a source: it turns whenever the source has news or a time is due, and never polls."""

import asyncio
import select
import selectors
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from time import monotonic_ns
from typing import Protocol

from slappad.pads.source import Source
from slappad.units import MS, SECOND, earliest

#: How soon to ask again when a source has not reported up to a deadline in its usual time.
_OVERDUE_NS = 2 * MS
#: `select` takes no descriptor from here up, and a big program may have that many open.
_FD_SETSIZE = 1024


class _ExactSelector(selectors.DefaultSelector):
    """epoll rounds each wait up to a whole millisecond, which a verdict would wait too. `select` does not."""

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if self.fileno() >= _FD_SETSIZE:
            return super().select(timeout)
        if timeout is None or timeout > 0:
            select.select([self.fileno()], [], [], timeout)
        return super().select(0)


def exact_loop() -> asyncio.AbstractEventLoop:
    return asyncio.SelectorEventLoop(_ExactSelector())


class Timer(Protocol):
    def cancel(self) -> None: ...


class Loop(Protocol):
    """What is needed of asyncio's loop. Times are its clock's, in seconds."""

    def call_at(self, when: float, callback: Callable[[], object], /) -> Timer: ...

    def call_soon(self, callback: Callable[[], object], /) -> Timer: ...

    def call_soon_threadsafe(self, callback: Callable[[], object], /) -> Timer: ...


class SourceLoop(ABC):
    """Open the source with `look`, and keep it `attached`. Other threads may only `look`, `wake` or `fail`."""

    def __init__(self, loop: Loop | None = None, clock: Callable[[], int] = monotonic_ns) -> None:
        #: What stopped it, if that was a fault.
        self.error: Exception | None = None
        self._loop: Loop = loop or asyncio.get_running_loop()
        self._clock = clock
        self._timer: Timer | None = None
        self._turn_due = False
        #: This turn has a cause that it cannot see by itself: it is not just the source's news, or the time.
        self._touched = True
        self._attached: Source | None = None
        self._stopped = asyncio.Event()

    @abstractmethod
    def _step(self, now_ns: int) -> int | None:
        """Drain the source, and deal with its batch. Returns when to turn again, if it has no news before."""

    @contextmanager
    def attached(self, source: Source, loop: asyncio.AbstractEventLoop) -> Iterator[None]:
        """Follow a source that is open, and close it afterwards."""
        self._attached, descriptor = source, source.fileno()
        try:
            if descriptor is not None:
                loop.add_reader(descriptor, self._turn)
            yield
        finally:
            if descriptor is not None:
                loop.remove_reader(descriptor)
            source.close()

    def stop(self) -> None:
        self._stopped.set()

    def fail(self, error: Exception) -> None:
        """Stop, and have `run` raise this. Any thread may call it."""
        self.error = self.error or error
        self.wake(self.stop)

    async def run(self) -> None:
        await self._stopped.wait()
        if self.error:
            raise self.error

    def turn(self) -> None:
        self._touched = True
        self._turn()

    def _turn(self) -> None:
        self._turn_due = False
        if self._timer:
            self._timer.cancel()
        if self._stopped.is_set():
            return
        now_ns = self._read_clock()
        try:
            due_ns = self._step(now_ns)
        except Exception as error:
            # Carrying on would mean a game in an unknown state. A kiosk restarts, and resumes from the record.
            self.error = error
            self.stop()
            return
        self._touched = False
        due_ns = earliest(due_ns, self._attached.due_ns if self._attached else None)
        if due_ns is not None:
            self._timer = self._loop.call_at((due_ns if due_ns > now_ns else now_ns + _OVERDUE_NS) / SECOND, self._turn)

    def wake(self, change: Callable[[], None] | None = None) -> None:
        """Make `change` on the event loop, and then turn."""
        self._on_the_loop(partial(self._change, change))

    def look(self) -> None:
        """Turn, for news that a turn finds by itself, such as the source's."""
        self._on_the_loop(self._turn_soon)

    def _read_clock(self) -> int:
        return self._clock()

    def _on_the_loop(self, call: Callable[[], None]) -> None:
        # A worker's last word may come after the loop has closed.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(call)

    def _change(self, change: Callable[[], None] | None) -> None:
        if change and not self._stopped.is_set():
            change()
        self._touched = True
        self._turn_soon()

    def _turn_soon(self) -> None:
        if not self._turn_due:
            self._turn_due = True
            self._loop.call_soon(self._turn)
