"""What the sources on the hub's own pins share: the hold-back, levels, overruns and muting."""

import time
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable

from slappad.config import Settings
from slappad.pads.chatter import ChatterGuard
from slappad.pads.source import Batch, Source
from slappad.referee.signals import Edge, Level, Loss, Muted, Signal, WiredPad
from slappad.units import earliest, from_ms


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
