"""What the strikes say about each pad, and the timings that suit the table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from statistics import median

from slappad.config import Wire
from slappad.config.timing import Timing
from slappad.referee.signals import Sensor, WiredPad
from slappad.setup.strikes import Burst, Strike
from slappad.units import MS

#: A finger holds a button down for longer than this; a piezo's pulses are shorter.
HOLD_NS = 15 * MS
#: Anything longer is two taps in quick succession.
LONGEST_BOUNCE_GAP_NS = 50 * MS
LONGEST_RING_NS = 250 * MS
#: A later echo may be another player's hand, and counts only if it happens again.
SURE_ECHO_NS = 30 * MS
#: A few hits do not show the worst that a night of play will.
SAFETY = 1.5
SPARE_CROSSTALK_MS = 2
SPARE_QUIET_MS = 5
LONGEST_CROSSTALK_MS = 100


@dataclass(frozen=True, slots=True)
class Learnt:
    """A pad, and the hits by which it was found."""

    pad: WiredPad
    strikes: tuple[Strike, ...]
    #: Which way its pin was pulled meanwhile, if that is known.
    pulled_down: bool | None = None

    @property
    def wire(self) -> Wire:
        holds = [max(_stretches(strike.first, pressed=True), default=0) for strike in self.strikes]
        first = self.strikes[0].first
        sensor = Sensor.BUTTON if median(holds) >= HOLD_NS else Sensor.PIEZO
        # A button that rests against the pull is closed until it is pressed, and would be deaf with the other pull.
        closed = sensor is Sensor.BUTTON and self.pulled_down == (not first.active_high)
        return Wire(self.pad, first.pin, sensor, first.active_high != closed, closed)

    @property
    def settle_ns(self) -> int:
        """The longest that a piezo rang, or that a button bounced as it was pressed or let go."""
        bursts = [strike.first for strike in self.strikes]
        if self.wire.sensor is Sensor.PIEZO:
            return max(burst.length_ns for burst in _single_rings(bursts))
        return max(map(_bounce_ns, bursts))


@dataclass(frozen=True, slots=True)
class Echo:
    """Hits on `source` also set off `wire`, this much later at most."""

    source: WiredPad
    wire: Wire
    delay_ns: int

    @property
    def is_covered(self) -> bool:
        """The referee forgives only a piezo's ghosts."""
        return self.wire.sensor is Sensor.PIEZO and self.delay_ns <= LONGEST_CROSSTALK_MS * MS


def echoes(table: Sequence[Learnt]) -> list[Echo]:
    wires = {wire.pin: wire for wire in (learnt.wire for learnt in table)}
    delays: dict[tuple[WiredPad, Wire], list[int]] = defaultdict(list)
    for learnt in table:
        for strike in learnt.strikes:
            for burst in strike.echoes:
                if burst.pin in wires:
                    delays[learnt.pad, wires[burst.pin]].append(burst.ns - strike.first.ns)
    found = []
    for (source, wire), heard in delays.items():
        sure = [ns for ns in heard if ns <= SURE_ECHO_NS]
        if believed := heard if len(heard) - len(sure) > 1 else sure:
            found.append(Echo(source, wire, max(believed)))
    return found


def timings(table: Sequence[Learnt]) -> dict[str, int]:
    """Values for `[pads]`. A kind of sensor that the table lacks gets none."""
    sensors = {learnt.wire.pin: learnt.wire.sensor for learnt in table}
    bursts: dict[Sensor, list[Burst]] = defaultdict(list)
    for strike in (strike for learnt in table for strike in learnt.strikes):
        for burst in (strike.first, *strike.echoes):
            if burst.pin in sensors:
                bursts[sensors[burst.pin]].append(burst)
    values, defaults = {}, Timing()
    if buttons := bursts[Sensor.BUTTON]:
        gaps = [ns for burst in buttons for ns in _stretches(burst, pressed=False) if ns <= LONGEST_BOUNCE_GAP_NS]
        values["button_quiet_ms"] = max(ceil(defaults.button_quiet_ms), _safe_ms(gaps) + SPARE_QUIET_MS)
    if piezos := bursts[Sensor.PIEZO]:
        # The kernel can misread the direction of a short pulse, so any stretch may be a gap.
        gaps = [end - start for burst in _single_rings(piezos) for (start, _), (end, _) in pairwise(burst.edges)]
        values["piezo_quiet_ms"] = max(ceil(defaults.piezo_quiet_ms), _safe_ms(gaps) + SPARE_QUIET_MS)
        delays = [echo.delay_ns for echo in echoes(table) if echo.is_covered]
        # Most ghosts come early, so a few hits say whether a table has them, but not how late they can be.
        needed_ms = max(ceil(defaults.crosstalk_ms), _safe_ms(delays) + SPARE_CROSSTALK_MS)
        values["crosstalk_ms"] = min(LONGEST_CROSSTALK_MS, needed_ms) if delays else 0
    return values


def _safe_ms(times_ns: Sequence[int]) -> int:
    return ceil(SAFETY * max(times_ns, default=0) / MS)


def _stretches(burst: Burst, pressed: bool) -> Iterator[int]:
    return (end - start for (start, down), (end, _) in pairwise(burst.edges) if down == pressed)


def _single_rings(bursts: list[Burst]) -> list[Burst]:
    return [burst for burst in bursts if burst.length_ns <= LONGEST_RING_NS] or [
        Burst(
            burst.pin, burst.active_high, tuple(edge for edge in burst.edges if edge[0] - burst.ns <= LONGEST_RING_NS)
        )
        for burst in bursts
    ]


def _bounce_ns(burst: Burst) -> int:
    longest, since = 0, burst.ns
    for (start, down), (end, _) in pairwise(burst.edges):
        if end - start >= (HOLD_NS if down else LONGEST_BOUNCE_GAP_NS):
            since = end
        longest = max(longest, end - since)
    return longest
