"""Who has a say, so that no one pad rules the table.

A question goes first to those whom it concerns (`TimedStage.asked`). A place that drums or leans answers none, and
pauses nothing, until it has been still.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from slappad.referee.signals import Fault, Hit, PadHealth, Release, Sensor, WiredPad
from slappad.units import MS, SECOND

STILL_NS = 2 * SECOND
DOUBLE_SLAP_NS = SECOND
#: This many slaps in this long, which no menu asked for, are drumming.
_DRUMBEATS, _DRUMMING_NS = 5, 2500 * MS
#: Longer than a hand rests on a pad after a slap. Past the second figure it was no hand.
_HOLD_NS, _LONGEST_HOLD_NS = 2500 * MS, 15 * SECOND
#: A piezo cannot be held, so it is knocked.
_KNOCKS, _KNOCKING_NS = 4, 1200 * MS
_PAUSES, _MEMORY_NS = 2, 180 * SECOND


@dataclass
class Run:
    """What one place has done since it was last still."""

    last_ns: int
    slaps_ns: deque[int] = field(default_factory=lambda: deque(maxlen=_DRUMBEATS))
    #: When a hold was last let go.
    let_go_ns: int | None = None
    is_unruly: bool = False

    @property
    def still_ns(self) -> int:
        """When it is over, if nothing more comes."""
        return self.last_ns + STILL_NS

    @property
    def is_double_slap(self) -> bool:
        return len(self.slaps_ns) == 2 and self.slaps_ns[1] - self.slaps_ns[0] <= DOUBLE_SLAP_NS

    def forgive(self) -> None:
        self.slaps_ns.clear()
        self.is_unruly = False


class Manners:
    """Hears every pad whatever the screen, so that drumming which began before a question is known for what it is."""

    def __init__(self) -> None:
        #: Each place's latest.
        self.runs: dict[int, Run] = {}
        self._pressed_ns: dict[WiredPad, int] = {}

    def has_say(self, place: int, ns: int) -> bool:
        run = self.runs.get(place)
        return run is None or not run.is_unruly or ns >= run.still_ns

    def hear(self, hit: Hit[WiredPad], invited: bool) -> None:
        if hit.ghost:
            return
        run = self.runs.get(hit.pad.place)
        if run is None or hit.ns >= run.still_ns:
            run = self.runs[hit.pad.place] = Run(hit.ns)
        run.last_ns = self._pressed_ns[hit.pad] = hit.ns
        if not invited:
            run.slaps_ns.append(hit.ns)
            run.is_unruly |= len(run.slaps_ns) == _DRUMBEATS and hit.ns - run.slaps_ns[0] <= _DRUMMING_NS

    def hear_release(self, release: Release) -> None:
        """A hold puts an end to drumming, and a second one straight after it is leaning."""
        if is_hold(release):
            run = self.runs.setdefault(release.pad.place, Run(release.ns))
            run.forgive()
            run.is_unruly = run.let_go_ns is not None and run.let_go_ns <= release.ns - release.held_ns
            run.last_ns = run.let_go_ns = release.ns

    def release_after(self, fault: Fault | None, health: PadHealth) -> Release | None:
        """The referee takes a long hold for a stuck pad, and tells only that it is well again."""
        if fault is not Fault.STUCK or health.fault or health.pad not in self._pressed_ns:
            return None
        return Release(health.pad, health.ns, health.ns - self._pressed_ns[health.pad])


def is_hold(release: Release) -> bool:
    return _HOLD_NS <= release.held_ns <= _LONGEST_HOLD_NS


class Pauses:
    """For one game. Refused requests count too, so the power comes back only to a place that has stopped asking."""

    def __init__(self, sensors: Mapping[WiredPad, Sensor], manners: Manners) -> None:
        self.manners = manners
        #: The place that asked for the latest pause, and the one that slapped to end it.
        self.pauser: int | None = None
        self.ender: int | None = None
        self._sensors = sensors
        #: Each with whether its place had a say.
        self._knocks: defaultdict[WiredPad, deque[tuple[int, bool]]] = defaultdict(lambda: deque(maxlen=_KNOCKS))
        self._requests: defaultdict[int, deque[int]] = defaultdict(lambda: deque(maxlen=_PAUSES + 1))

    def is_last_knock(self, hit: Hit[WiredPad], is_resting: Callable[[], bool]) -> bool:
        """Only hits that the game does not mind are knocks."""
        if hit.ghost or self._sensors[hit.pad] is not Sensor.PIEZO:
            return False
        knocks = self._knocks[hit.pad]
        knocks.append((hit.ns, self.manners.has_say(hit.pad.place, hit.ns)))
        if not is_resting():
            knocks.clear()
        elif len(knocks) == _KNOCKS and knocks[0][1] and hit.ns - knocks[0][0] <= _KNOCKING_NS:
            knocks.clear()
            return True
        return False

    def grant(self, place: int, ns: int) -> bool:
        requests = self._requests[place]
        requests.append(ns)
        return len(requests) <= _PAUSES or ns - requests[0] >= _MEMORY_NS
