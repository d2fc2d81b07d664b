"""Who was first: handicaps, ties, ghosts and doubt."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from slappad.referee.signals import Hit, Loss, Pad
from slappad.referee.stamps import MS

#: Unless told otherwise, a race closer than this is in doubt if an edge went missing just before it.
CLOSE_RACE_NS = 10 * MS


class Tie(StrEnum):
    """How a tie was settled."""

    BEHIND = "behind"
    DRAW = "draw"


class Doubt(StrEnum):
    LOSS = "loss"
    LATE = "late"
    HOLE = "hole"


@dataclass(frozen=True, slots=True)
class Entry:
    hit: Hit
    #: Hits closer to this one than this cannot be told apart from it.
    tie_ns: int
    handicap_ns: int = 0
    #: From the cue on the screen to the hit.
    reaction_ns: int = 0

    @property
    def seat(self) -> int:
        return self.hit.pad.seat

    @property
    def time_ns(self) -> int:
        return self.hit.stamp_ns + self.handicap_ns

    def raw(self) -> "Entry":
        return replace(self, handicap_ns=0)

    def ties(self, other: "Entry") -> bool:
        return abs(self.time_ns - other.time_ns) < max(self.tie_ns, other.tie_ns)


@dataclass(frozen=True, slots=True)
class Finish:
    seat: int
    #: Behind the earliest hit, handicaps included.
    margin_ns: int
    reaction_ns: int
    handicap_ns: int = 0
    ghost: bool = False
    tied: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    #: The winner, then the others by margin.
    finishes: tuple[Finish, ...]
    tie: Tie | None = None
    doubt: Doubt | None = None

    @property
    def winner(self) -> int:
        return self.finishes[0].seat

    @property
    def winner_late_ns(self) -> int:
        """More than 0 only in a tie that went to a later hit."""
        return self.finishes[0].margin_ns


def gap_text(ns: int) -> str:
    ms = abs(ns) / MS
    digits = 3 if 0 < ms < 0.01 else 2 if ms < 1 else 1 if ms < 10 else 0
    return f"{ms:.{digits}f} ms"


def margin_text(finish: Finish, winner_late_ns: int = 0) -> str:
    """Behind the winner: "+14 ms", "+3.1 ms?" for a likely ghost, or "-0.03 ms" if it lost a tie to a later hit."""
    ns = finish.margin_ns - winner_late_ns
    return ("-" if ns < 0 else "+") + gap_text(ns) + ("?" if finish.ghost else "")


def break_tie(seats: Sequence[int], behind: Mapping[int, int], draw: Callable[[Sequence[int]], int]) -> tuple[int, Tie]:
    """The seat that is furthest behind in the game (the highest `behind`), and failing that a draw."""
    furthest = max(behind[seat] for seat in seats)
    level = sorted(seat for seat in seats if behind[seat] == furthest)
    return (level[0], Tie.BEHIND) if len(level) == 1 else (draw(level), Tie.DRAW)


class Race:
    """Open from the first good hit until nobody could still beat or tie it; later hits only add their margins."""

    def __init__(
        self, first: Entry, handicaps: Mapping[int, int], widest_tie_ns: int, doubt_ns: int = CLOSE_RACE_NS
    ) -> None:
        self.entries = {first.seat: first}
        self.verdict: Verdict | None = None
        self._handicaps = handicaps
        self._widest_tie_ns = widest_tie_ns
        self._doubt_ns = doubt_ns
        self._opened_ns = first.hit.ns
        self._best = first
        self._doubt: Doubt | None = None

    @property
    def beatable_until_ns(self) -> int:
        rivals = [ns for seat, ns in self._handicaps.items() if seat not in self.entries or not self.has_hit(seat)]
        if not rivals:
            return max(entry.hit.ns for entry in self.entries.values())
        return max(self._opened_ns, self._best.time_ns - min(rivals))

    @property
    def closes_ns(self) -> int:
        return self.beatable_until_ns + self._widest_tie_ns

    def has_hit(self, seat: int) -> bool:
        """A ghost does not use up a seat's hit."""
        return seat in self.entries and not self.entries[seat].hit.ghost

    def enter(self, entry: Entry) -> Finish | None:
        """Count a seat's first hit. After the verdict, returns where it finished."""
        if self.has_hit(entry.seat) or (entry.hit.ghost and entry.seat in self.entries):
            return None
        self.entries[entry.seat] = entry
        if self.verdict is None:
            if not entry.hit.ghost and entry.time_ns < self._best.time_ns:
                self._best = entry
            return None
        if entry.hit.late_ns and not entry.hit.ghost and (entry.time_ns < self._best.time_ns or entry.ties(self._best)):
            self._doubt = self._doubt or Doubt.LATE
        finish = self._finish(entry, tied=False)
        others = [other for other in self.verdict.finishes[1:] if other.seat != entry.seat]
        others = sorted((*others, finish), key=lambda other: other.margin_ns)
        self.verdict = Verdict((self.verdict.finishes[0], *others), self.verdict.tie, self._doubt_so_far())
        return finish

    def doubt(self, reason: Doubt) -> None:
        self._doubt = self._doubt or reason
        if self.verdict:
            self.verdict = replace(self.verdict, doubt=self.verdict.doubt or reason)

    def decide(self, behind: Mapping[int, int], draw: Callable[[Sequence[int]], int]) -> Verdict:
        real = [entry for entry in self.entries.values() if not entry.hit.ghost]
        # Of equally early hits the vaguest sets the window, whichever was entered first.
        self._best = min(real, key=lambda entry: (entry.time_ns, -entry.tie_ns))
        tied = [entry.seat for entry in real if entry.ties(self._best)]
        winner, tie = break_tie(tied, behind, draw) if len(tied) > 1 else (self._best.seat, None)
        finishes = [self._finish(entry, tie is not None and entry.seat in tied) for entry in self.entries.values()]
        finishes.sort(key=lambda finish: (finish.seat != winner, finish.margin_ns, finish.seat))
        self.verdict = Verdict(tuple(finishes), tie, self._doubt_so_far())
        return self.verdict

    def _finish(self, entry: Entry, tied: bool) -> Finish:
        margin_ns = entry.time_ns - self._best.time_ns
        return Finish(entry.seat, margin_ns, entry.reaction_ns, entry.handicap_ns, entry.hit.ghost, tied)

    def _doubt_so_far(self) -> Doubt | None:
        if self._doubt:
            return self._doubt
        first_ns = min(entry.hit.stamp_ns for entry in self.entries.values())
        for rival in self.entries.values():
            if rival is self._best or rival.hit.ghost or rival.time_ns - self._best.time_ns >= self._doubt_ns:
                continue
            # With unequal handicaps a rival's own lost edge matters too, as it need not precede the leader's.
            if rival.hit.after_hole and rival.handicap_ns != self._best.handicap_ns:
                return Doubt.HOLE
            if any(entry.hit.after_hole and entry.hit.stamp_ns == first_ns for entry in self.entries.values()):
                return Doubt.HOLE
        return None


class Duel(NamedTuple):
    """How a hit fares against one that was judged before it."""

    finish: Finish
    tied: bool
    doubt: Doubt | None


class Judge:
    """Runs one race at a time, for a game or for anyone else who asks who was first."""

    def __init__(
        self,
        tie_ns: Mapping[Pad, int],
        handicaps_ns: Mapping[int, int],
        doubt_ns: int,
        draw: Callable[[Sequence[int]], int],
    ) -> None:
        """`tie_ns` has every pad, and `handicaps_ns` every seat. A handicap that changes counts from the next hit."""
        #: The race that is open, or whose verdict is up.
        self.race: Race | None = None
        self.widest_tie_ns = max(tie_ns.values())
        self.draw = draw
        self._tie_ns = tie_ns
        self._handicaps_ns = handicaps_ns
        self._doubt_ns = doubt_ns
        self._lost_until_ns = -1

    @property
    def undecided(self) -> Race | None:
        return self.race if self.race and not self.race.verdict else None

    def widen_ties(self, least_ns: int) -> None:
        """From the next hit on, no pad's tie window is narrower than this."""
        self._tie_ns = {pad: max(ns, least_ns) for pad, ns in self._tie_ns.items()}
        self.widest_tie_ns = max(self._tie_ns.values())

    def entry(self, hit: Hit, cue_ns: int | None) -> Entry:
        """`cue_ns` is when the players could first see what they are racing for."""
        reaction_ns = 0 if cue_ns is None else max(0, hit.stamp_ns - cue_ns)
        return Entry(hit, self._tie_ns.get(hit.pad, self.widest_tie_ns), self._handicaps_ns[hit.pad.seat], reaction_ns)

    def enter(self, hit: Hit, cue_ns: int | None, rivals: Iterable[int]) -> Finish | None:
        """The first hit opens the race, which waits for `rivals`. After the verdict, returns where the hit finished."""
        entry = self.entry(hit, cue_ns)
        if self.race:
            return self.race.enter(entry)
        self.race = Race(entry, {seat: self._handicaps_ns[seat] for seat in rivals}, self.widest_tie_ns, self._doubt_ns)
        return None

    def loss(self, loss: Loss) -> None:
        self._lost_until_ns = max(self._lost_until_ns, loss.until_ns)

    def may_have_missed(self, since_ns: int) -> bool:
        return self._lost_until_ns >= since_ns

    def decide(self, race: Race, behind: Mapping[int, int]) -> Verdict:
        """Call it at the race's `closes_ns`. A tie goes to the seat with the highest `behind`."""
        if self.may_have_missed(min(entry.hit.stamp_ns - entry.reaction_ns for entry in race.entries.values())):
            race.doubt(Doubt.LOSS)
        return race.decide(behind, self.draw)

    def duel(self, ahead: Hit, behind: Hit) -> Duel:
        """A race of these two seats alone, which leaves the open one as it is."""
        first, second = self.entry(ahead, None), self.entry(behind, None)
        race = Race(first, {}, self.widest_tie_ns, self._doubt_ns)
        race.decide({}, self.draw)
        finish = race.enter(second)
        assert finish and race.verdict, "both hits are one seat's"
        return Duel(finish, not behind.ghost and second.ties(first), race.verdict.doubt)

    def clear(self) -> None:
        self.race = None
