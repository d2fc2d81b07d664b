"""Asks for each pad in turn, until every one has been hit often enough."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from slappad.config import Settings, Wire
from slappad.engine.rules import MAIN_ROLES
from slappad.errors import UserError
from slappad.pads.source import Batch
from slappad.plugins import GAMES
from slappad.referee.signals import Sensor, WiredPad
from slappad.setup.measure import Learnt
from slappad.setup.strikes import STEADY_NS, Strike, StrikeFinder
from slappad.units import MS, SECOND

HITS = 5
PATIENCE_NS = 120 * SECOND
#: How long to hear nothing before pulling the pins the other way: a bare button shows only against its opposite.
PULL_NS = {False: 10 * SECOND, True: 5 * SECOND}


def uses(pad: WiredPad) -> str:
    """What the first two games call it."""
    if pad.role not in MAIN_ROLES:
        return ""
    index, (first, *others) = MAIN_ROLES.index(pad.role), GAMES.values()
    return f" ({first.ROLES[index]}{''.join(f', or {kind.ROLES[index]} in {kind.TITLE}' for kind in others[:1])})"


class Interview:
    def __init__(self, settings: Settings, wanted: Sequence[WiredPad], say: Callable[[str], None]) -> None:
        self.table: list[Learnt] = []
        #: Whether the pins that are still unknown are to be pulled down, to hear a button that is wired to 3.3 V.
        self.pull_down = settings.pads.active == "high"
        self._settings = settings
        self._wanted = wanted
        self._say = say
        self._votes: dict[tuple[int, bool], list[Strike]] = defaultdict(list)
        self._pulled_down: dict[int, bool] = {}
        self._told: set[str] = set()
        self._progress_ns: int | None = None

    @property
    def is_done(self) -> bool:
        return len(self.table) == len(self._wanted)

    def listen(self, wires: Iterable[Wire], batches: Iterable[Batch]) -> None:
        """Return when done, or when `pull_down` has changed and the pins must be opened again."""
        wires = list(wires)
        finder, self._pulled_down = StrikeFinder(wires), {wire.pin: wire.active_high for wire in wires}
        for batch in batches:
            now_ns, strikes = batch.complete_ns, finder.hear(batch)
            if finder.since_ns is None or now_ns - finder.since_ns < STEADY_NS + 100 * MS:
                continue
            if self._progress_ns is None:
                self._ask(now_ns)
            if batch.outage:
                self._once(f"  {batch.outage}. Waiting for the pads to come back.")
            for pin in finder.noisy:
                self._once(f"  {self._settings.pin_name(pin)} will not keep still, and is ignored until it does.")
            for strike in strikes:
                self._count(strike, now_ns)
            self._accept(finder, now_ns)
            if self.is_done or (not finder.is_hearing and self._try_another_way(finder.since_ns, now_ns)):
                return
            self._mind_the_time(now_ns)

    def _ask(self, now_ns: int) -> None:
        pad = self._wanted[len(self.table)]
        self._progress_ns = now_ns
        self._say(f"Hit {self._settings.describe(pad)}{uses(pad)} {HITS} times.")

    def _count(self, strike: Strike, now_ns: int) -> None:
        pin = strike.first.pin
        if owner := next((learnt.pad for learnt in self.table if learnt.wire.pin == pin), None):
            self._say(f"  That was {self._settings.describe(owner)}.")
            return
        votes = self._votes[pin, strike.first.active_high]
        votes.append(strike)
        if len(votes) <= HITS:
            self._progress_ns = now_ns
            self._say(f"  {len(votes)} of {HITS} on {self._settings.pin_name(pin)}")

    def _accept(self, finder: StrikeFinder, now_ns: int) -> None:
        for (pin, active_high), strikes in self._votes.items():
            # Waiting for rest proves the polarity, and takes in any hits too many.
            if len(strikes) >= HITS and finder.rests(pin, high=not active_high):
                self.table.append(Learnt(self._wanted[len(self.table)], tuple(strikes), self._pulled_down[pin]))
                self._say(f"  {self._summary(self.table[-1])}")
                self._votes.clear()
                if not self.is_done:
                    self._ask(now_ns)
                return

    def _try_another_way(self, opened_ns: int, now_ns: int) -> bool:
        assert self._progress_ns is not None
        if now_ns - max(opened_ns, self._progress_ns) < PULL_NS[self.pull_down]:
            return False
        self.pull_down = not self.pull_down
        self._once("  Nothing heard lately. Keep hitting: trying buttons wired to 3.3 V and to ground in turn.")
        return True

    def _mind_the_time(self, now_ns: int) -> None:
        if self._progress_ns is not None and now_ns - self._progress_ns >= PATIENCE_NS:
            raise UserError(
                f"no hit was heard on {self._settings.describe(self._wanted[len(self.table)])} in "
                f"{PATIENCE_NS // SECOND} s, so the settings are unchanged. Check its wires and that its pin is free, "
                "or give the table's real size with --players, --pads and --no-columns."
            )

    def _summary(self, learnt: Learnt) -> str:
        wire = learnt.wire
        contact = "normally closed" if wire.normally_closed else f"active-{'high' if wire.active_high else 'low'}"
        return (
            f"{self._settings.pin_name(wire.pin)}: a {wire.sensor}, {contact}, "
            f"that {'rings' if wire.sensor is Sensor.PIEZO else 'bounces'} for up to {learnt.settle_ns / MS:.1f} ms."
        )

    def _once(self, line: str) -> None:
        if line not in self._told:
            self._told.add(line)
            self._say(line)
