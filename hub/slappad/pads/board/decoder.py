"""Turns one session's reports into the referee's signals. No I/O."""

from collections.abc import Sequence

from slappad.config import Wire
from slappad.pads.board.protocol import CLOCK_WRAP_US, COUNT_WRAP, Kind, Report
from slappad.referee.clock_sync import ClockSync
from slappad.referee.signals import Edge, Level, Loss, Muted, Signal, WiredPad
from slappad.units import MS

#: The clock is learnt for this long before any stamp is given.
LEARNING_NS = 500 * MS


class Decoder:
    def __init__(self, wires: Sequence[Wire]) -> None:
        self.clock = ClockSync(CLOCK_WRAP_US)
        #: Every signal up to this time has been given. None while the clock is being learnt.
        self.complete_ns: int | None = None
        self.latest: Report | None = None
        self.lost_lines = 0
        self._wires = wires
        #: The board tells whether a contact is closed, which for these is when they are not pressed.
        self._normally_closed = sum(wire.normally_closed << wire.pin for wire in wires)

    def take(self, report: Report, arrival_ns: int) -> list[Signal]:
        """Raises `ClockJumpError` if the board's time has broken off."""
        previous = self.latest or report
        if self.latest == report:
            return []
        self.clock.observe(report.time_us, arrival_ns)
        self.latest = report
        self.lost_lines += max(0, (report.sequence - previous.sequence) % COUNT_WRAP - 1)
        if self.clock.device_ns < LEARNING_NS:
            return []
        since_ns, down = self.complete_ns, report.down ^ self._normally_closed
        ns = self.complete_ns = self.clock.stamp(edge=bool(report.changed))
        if since_ns is None:
            return [*self._levels(~0, down, ns), *(Muted(pad, ns) for pad, _ in self._pads(report.muted))]

        signals: list[Signal] = []
        # Lost lines that only reported progress leave this count alone, and cost nothing.
        missed = (report.changes - previous.changes) % COUNT_WRAP != (report.kind is not Kind.PROGRESS)
        unknown, still_muted = previous.muted, previous.muted & report.muted
        if missed or report.kind is Kind.OVERRUN:
            signals.append(Loss(min(since_ns + 1, ns), ns))
            unknown = ~0
        signals += self._levels(unknown & ~still_muted, down ^ report.changed, ns)
        signals += (Edge(pad, ns, bool(down & bit)) for pad, bit in self._pads(report.changed & ~still_muted))
        signals += (Muted(pad, ns) for pad, _ in self._pads(report.muted & ~previous.muted))
        return signals

    def _levels(self, pins: int, down: int, ns: int) -> list[Level]:
        return [Level(pad, ns, bool(down & bit)) for pad, bit in self._pads(pins)]

    def _pads(self, pins: int) -> list[tuple[WiredPad, int]]:
        return [(wire.pad, 1 << wire.pin) for wire in self._wires if pins >> wire.pin & 1] if pins else []
