"""Races with no game to say when one begins: any hit opens one, and the judge does the rest."""

from collections.abc import Collection, Iterable, Iterator

from slappad.referee.race import Doubt, Judge, Race
from slappad.referee.signals import Finding, Hit, Loss, Pad, PadHealth, WiredPad


class RaceFinder:
    """Each place has the seat of its number. A race is over once all have hit, or `window_ns` after the first did."""

    def __init__(self, judge: Judge, seats: Collection[int], window_ns: int) -> None:
        self._judge = judge
        self._seats = seats
        self._window_ns = window_ns
        self._set_aside: set[WiredPad] = set()
        self._opened_ns = self._cue_ns = self._since_ns = 0
        #: When the last race was over.
        self._over_ns = -1

    def advance(self, until_ns: int, findings: Iterable[Finding]) -> Iterator[Race]:
        """The races that are over, each with its verdict. `findings` are all those up to `until_ns`, in order."""
        for finding in findings:
            yield from self._run_to(finding.ns - 1)
            if isinstance(finding, PadHealth):
                (self._set_aside.add if finding.fault else self._set_aside.discard)(finding.pad)
            elif isinstance(finding, Hit) and finding.pad not in self._set_aside and finding.ns >= self._since_ns:
                self._hit(finding.on(Pad(*finding.pad)))
            elif isinstance(finding, Loss):
                self._judge.loss(finding)
        yield from self._run_to(until_ns)

    def deadline(self) -> int | None:
        race = self._judge.race
        if race is None:
            return None
        if race.verdict is None:
            return race.closes_ns
        if all(map(race.has_hit, self._seats)):
            return max(entry.hit.ns for entry in race.entries.values())
        return self._opened_ns + self._window_ns

    @property
    def opened_ns(self) -> int | None:
        """When the race that is not yet over began."""
        return self._opened_ns if self._judge.race else None

    def forget(self, before_ns: int, seats: Collection[int] | None = None) -> None:
        """Hits before this time count for nothing, and nor does a race that one of them opened.

        With `seats`, races wait only for those from now on.
        """
        self._since_ns, self._seats = before_ns, self._seats if seats is None else seats
        if self._opened_ns < before_ns:
            self._judge.clear()

    def _hit(self, hit: Hit) -> None:
        judge = self._judge
        if judge.race is None:
            if hit.ghost:
                return
            # A hit that was lost since then would have opened this same race.
            self._opened_ns, self._cue_ns = hit.ns, max(self._over_ns + 1, hit.stamp_ns - self._window_ns)
        judge.enter(hit, self._cue_ns, self._seats)
        if judge.race and hit.stamp_ns <= self._over_ns and not hit.ghost:
            judge.race.doubt(Doubt.LATE)

    def _run_to(self, until_ns: int) -> Iterator[Race]:
        judge = self._judge
        while (race := judge.race) and (due_ns := self.deadline()) is not None and due_ns <= until_ns:
            self._over_ns = max(self._over_ns, due_ns)
            if race.verdict is None:
                judge.decide(race, dict.fromkeys(self._seats, 0))
            else:
                judge.clear()
                yield race
