"""Blocking access to a source, for commands that do nothing but listen."""

import asyncio
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from slappad.pads.loop import SourceLoop, exact_loop
from slappad.pads.source import Batch, Source
from slappad.referee.referee import LONGEST_PROOF_NS
from slappad.units import SECOND


@contextmanager
def listen(source: Source, timeout_ns: int = SECOND // 10) -> Iterator[Iterator[Batch]]:
    """Open `source` and give its batches, endlessly.

    One comes at once, whenever there is news, while news has yet to be judged, and after `timeout_ns` without.
    Ctrl-C and SIGTERM both raise `KeyboardInterrupt`, and the pins are freed on the way out.
    """
    with ExitStack() as stack:
        loop = stack.enter_context(closing(exact_loop()))
        batches = _Batches(source, loop, timeout_ns)
        if threading.current_thread() is threading.main_thread():
            stack.callback(setattr, sys, "unraisablehook", sys.unraisablehook)
            sys.unraisablehook = batches.keep_interrupt
            for number in (signal.SIGINT, signal.SIGTERM):
                stack.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        source.open(batches.wake)
        stack.enter_context(batches.attached(source, loop))
        yield iter(batches)


class _Batches(SourceLoop):
    """Its event loop runs only while the next batch is awaited."""

    def __init__(self, source: Source, loop: asyncio.AbstractEventLoop, timeout_ns: int) -> None:
        super().__init__(loop)
        self._source = source
        self._events = loop
        self._timeout_ns = timeout_ns
        self._waiting: deque[Batch] = deque()
        self._newest_ns = 0
        self._interrupted = False
        self._report = sys.unraisablehook

    def keep_interrupt(self, dropped: "sys.UnraisableHookArgs") -> None:
        """Python drops a Ctrl-C that lands while it is collecting garbage."""
        if dropped.exc_type is KeyboardInterrupt:
            self._interrupted = True
        else:
            self._report(dropped)

    def __iter__(self) -> Iterator[Batch]:
        self.wake()
        while not self.error:
            # The caller may be inside an event loop of its own, which asyncio would object to.
            outer = asyncio._get_running_loop()
            asyncio._set_running_loop(None)
            try:
                self._events.run_forever()
            finally:
                asyncio._set_running_loop(outer)
            if self._interrupted:
                raise KeyboardInterrupt
            while self._waiting:
                yield self._waiting.popleft()
        raise self.error

    def _step(self, now_ns: int) -> int:
        self._events.stop()
        batch = self._source.drain(now_ns)
        self._waiting.append(batch)
        self._newest_ns = max([self._newest_ns, *(news.ns for news in batch.signals)])
        if self._newest_ns + LONGEST_PROOF_NS > batch.complete_ns:
            return min(now_ns + self._timeout_ns, self._newest_ns + self._source.hold_back_ns)
        return now_ns + self._timeout_ns
