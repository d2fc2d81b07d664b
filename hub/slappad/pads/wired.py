"""What the sources on the hub's own pins share: the hold-back, levels, overruns and muting."""

import time
from abc import abstractmethod
from collections.abc import Callable, Collection, Container, Iterable
from dataclasses import dataclass

from slappad.config import Settings
from slappad.pads.source import Batch, Source
from slappad.referee.signals import Edge, Level, Loss, Muted, Signal, WiredPad
from slappad.units import MS, SECOND, earliest, from_ms

#: More than any button bounces.
BURST_EDGES = 64
#: Silence, while listening, that ends a burst.
PAUSE_NS = 20 * MS
#: Ringing dies in about 120 ms.
CHATTER_NS = 500 * MS
RINGING_MUTE_NS = 30 * MS
CHATTER_MUTE_NS = SECOND


@dataclass(slots=True)
class _Burst:
    first_ns: int
    last_ns: int
    edges: int = 0


class ChatterGuard:
    """When a pad's edges come too thick to listen to, and when to try it again. The referee judges milder faults.

    A small Pi cannot keep up with kilohertz for long, and the kernel's queue then drops other pads' edges. So a burst
    is cut short early. But a slapped piezo rings as fast as a faulty pad chatters, so only a burst that keeps coming
    back is called a fault.
    """

    def __init__(self) -> None:
        #: Until when each muted pad stays so.
        self.muted: dict[WiredPad, int] = {}
        self._bursts: dict[WiredPad, _Burst] = {}

    def count(self, edge: Edge) -> None:
        if edge.pad in self.muted:
            return
        burst = self._bursts.get(edge.pad)
        if burst is None or edge.ns - burst.last_ns >= PAUSE_NS:
            burst = self._bursts[edge.pad] = _Burst(edge.ns, edge.ns)
        burst.last_ns = edge.ns
        burst.edges += 1

    def mute(self, now_ns: int) -> dict[WiredPad, bool]:
        """The pads to mute now, and for each whether it is faulty."""
        faulty = {}
        for pad, burst in self._bursts.items():
            if burst.edges >= BURST_EDGES and now_ns - burst.last_ns < PAUSE_NS:
                burst.edges = 0
                faulty[pad] = burst.last_ns - burst.first_ns >= CHATTER_NS
                self.muted[pad] = now_ns + (CHATTER_MUTE_NS if faulty[pad] else RINGING_MUTE_NS)
        return faulty

    def unmute(self, now_ns: int, backlog: Container[WiredPad]) -> list[WiredPad]:
        """The pads to listen to again. One with old edges still to judge waits, or a slow hub never catches up."""
        due = [pad for pad, until_ns in self.muted.items() if until_ns <= now_ns and pad not in backlog]
        for pad in due:
            del self.muted[pad]
            self._bursts[pad].last_ns = now_ns
        return due


class WiredSource(Source):
    on_header = True

    def __init__(self, settings: Settings) -> None:
        self.hold_back_ns = from_ms(settings.pads.hold_back_ms)
        self._settings = settings
        self._wires = {wire.pad: wire for wire in settings.wires}
        self._guard = ChatterGuard()
        self._unsent: list[Signal] = []
        self._complete_ns = 0
        self._wake: Callable[[], None] = lambda: None

    @abstractmethod
    def _claim(self) -> None:
        """Take the pins and listen to all of them, or raise `UserError`."""

    @abstractmethod
    def _free(self) -> None:
        """Let go of whatever `_claim` took, even if it got only part of the way."""

    @abstractmethod
    def _take(self) -> tuple[list[Edge], bool]:
        """The edges that are waiting, and whether older ones may have been dropped to make room."""

    @abstractmethod
    def _is_down(self, pad: WiredPad) -> bool: ...

    @abstractmethod
    def _listen(self, muted: Collection[WiredPad]) -> None:
        """Listen to all pads but these, without disturbing those that stay as they were."""

    def open(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._complete_ns = time.monotonic_ns()
        try:
            self._claim()
            self._unsent = self._levels(self._wires)
        except BaseException:
            self.close()
            raise
        wake()

    def drain(self, now_ns: int) -> Batch:
        signals, self._unsent = self._unsent, []
        edges, overrun = self._take()
        # A muted pad's last edges are passed on too: leaving them out would make holes in the sequence.
        signals += edges
        for edge in edges:
            self._guard.count(edge)
        if overrun:
            signals += self._after_overrun(edges)
        signals += self._mute(now_ns, {edge.pad for edge in edges})
        self._complete_ns = max(self._complete_ns, now_ns - self.hold_back_ns)
        return Batch(signals, min(self._complete_ns, now_ns))

    def close(self) -> None:
        self._guard, self.due_ns = ChatterGuard(), None
        self._free()

    def _levels(self, pads: Iterable[WiredPad]) -> list[Signal]:
        return [Level(pad, time.monotonic_ns(), self._is_down(pad)) for pad in pads]

    def _after_overrun(self, edges: list[Edge]) -> list[Signal]:
        # If a pad's oldest remaining edge is a release, its press was dropped, and the release must not pass for a hit.
        oldest = {edge.pad: edge for edge in reversed(edges) if edge.pad not in self._guard.muted}
        held = [Level(pad, edge.ns - 1, True) for pad, edge in oldest.items() if not edge.down]
        levels = self._levels(pad for pad in self._wires if pad not in self._guard.muted)
        return [Loss(self._complete_ns, time.monotonic_ns()), *held, *levels]

    def _mute(self, now_ns: int, backlog: Collection[WiredPad]) -> list[Signal]:
        """Stop listening to pads that are too noisy, and listen again to those whose time is up."""
        rested, noisy = self._guard.unmute(now_ns, backlog), self._guard.mute(now_ns)
        self.due_ns = earliest(*self._guard.muted.values())
        if not rested and not noisy:
            return []
        self._listen(self._guard.muted)
        signals = self._levels(rested)
        for pad, faulty in noisy.items():
            # A pad that is only ringing counts as held meanwhile, so that the silence does not re-arm it.
            signals.append(Muted(pad, time.monotonic_ns()) if faulty else Level(pad, time.monotonic_ns(), True))
        return signals
