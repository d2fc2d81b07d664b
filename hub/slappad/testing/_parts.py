"""What stands in for the hardware: pads and a screen. And a journal that remembers the latest game."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count

from slappad.engine.events import Event
from slappad.outputs import ScreenReports
from slappad.pads.source import Batch, Source
from slappad.referee.signals import Level, Loss, OutageReason, Signal, WiredPad
from slappad.table.header import Header, Live
from slappad.table.inputs import Input, Pause
from slappad.table.journal import Journal
from slappad.table.news import GameResult
from slappad.table.scene import Scene, Sound
from slappad.table.screens import Screen
from slappad.testing._world import Call, VirtualLoop
from slappad.units import SECOND


class VirtualPads(Source):
    def __init__(self, loop: VirtualLoop, hold_back_ns: int) -> None:
        self.hold_back_ns = hold_back_ns
        self._loop = loop
        self._coming: list[tuple[int, int, Signal]] = []
        self._order = count()
        self._unplugged_ns: int | None = None
        #: When each outage began that no batch has told of, as happens in a stall.
        self._untold: deque[int] = deque()
        self._wake: Callable[[], None] = lambda: None

    def open(self, wake: Callable[[], None]) -> None:
        self._wake = wake

    def send(self, signals: Iterable[Signal]) -> None:
        """Each arrives at its stamp."""
        for signal in signals:
            heappush(self._coming, (signal.ns, next(self._order), signal))
            self._loop.call_at(signal.ns / SECOND, self._wake)

    def unplug(self) -> None:
        if self._unplugged_ns is None:
            self._unplugged_ns = now_ns = self._loop.now_ns
            self._untold.append(now_ns)
            self.send([Loss(now_ns, now_ns)])

    def plug_in(self, pads: Iterable[WiredPad]) -> None:
        if (from_ns := self._unplugged_ns) is not None:
            self._unplugged_ns, now_ns = None, self._loop.now_ns
            missed = range(from_ns, now_ns)
            self._coming = sorted(item for item in self._coming if item[0] not in missed or isinstance(item[-1], Loss))
            self.send(Level(pad, now_ns, False) for pad in pads)

    def drain(self, now_ns: int) -> Batch:
        if self._untold and (began_ns := self._untold.popleft()) != self._unplugged_ns:
            self._loop.call_soon(self._wake)
            return Batch(self._take(began_ns), began_ns, OutageReason.BOARD_UNPLUGGED)
        due = self._take(now_ns)
        if self._unplugged_ns is None:
            return Batch(due, now_ns - self.hold_back_ns)
        heard = [signal for signal in due if signal.ns < self._unplugged_ns or isinstance(signal, Loss)]
        return Batch(heard, now_ns - self.hold_back_ns, OutageReason.BOARD_UNPLUGGED)

    def close(self) -> None:
        self._coming.clear()

    def _take(self, until_ns: int) -> list[Signal]:
        due = []
        while self._coming and self._coming[0][0] <= until_ns:
            due.append(heappop(self._coming)[-1])
        return due


class VirtualScreen:
    """Reports each card `lag_ns` after it was given it, unless a newer frame has come by then."""

    def __init__(self, loop: VirtualLoop, reports: ScreenReports, lag_ns: int) -> None:
        self.scene: Scene
        #: Which screen it reports as. With none, it shows nothing.
        self.kind: Screen | None = Screen.PANEL
        self._loop = loop
        self._reports = reports
        self._lag_ns = lag_ns
        self._drawing: Call | None = None

    def present(self, scene: Scene, sounds: Sequence[Sound]) -> None:
        self.scene = scene
        if scene.showing and self.kind:
            if self._drawing:
                self._drawing.cancel()
            report = partial(self._reports.shown, self.kind, scene.showing)
            self._drawing = self._loop.outside(self._loop.now_ns + self._lag_ns, report)


class Notebook:
    """A `Journal` of the latest game alone, so that memory stays flat. It passes everything on to `records`."""

    def __init__(self, records: Journal | None, kiosk: bool) -> None:
        self.items: list[Input | Pause | Event] = []
        self._records = records
        self._kiosk = kiosk
        self._numbers = count(1)

    def new_mark(self) -> Live:
        return self._records.new_mark() if self._records else Live(id=str(next(self._numbers)), kiosk=self._kiosk)

    def begin(self, header: Header) -> None:
        self.items = []
        if self._records:
            self._records.begin(header)

    def write(self, item: Input | Pause | Event) -> None:
        self.items.append(item)
        if self._records:
            self._records.write(item)

    def finish(self, result: GameResult) -> None:
        if self._records:
            self._records.finish(result)

    def end(self, ns: int) -> None:
        if self._records:
            self._records.end(ns)
