"""What a game's events add up to: its result for the scores, and handicaps that level it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from statistics import median
from typing import Any, Self

from slappad.config import Settings
from slappad.deprecated import old_keywords
from slappad.engine.events import Cue, Event, Finished
from slappad.engine.game import Help
from slappad.names import person
from slappad.table.header import Header
from slappad.table.kids import Paces, even_out
from slappad.table.news import GameResult, PlayerResult
from slappad.units import MS, from_ms, to_ms

#: Anything quicker was a guess, not a reaction.
_QUICKEST_NS = 100 * MS
_ENOUGH = 3
_MOST_WITH_KIDS_MS = 2000
_STEP_NS = 10 * MS


def reaction(event: Event) -> tuple[int, int] | None:
    """The seat and its time, if this event measures a reaction."""
    if isinstance(event, Finished) and not event.finish.ghost and event.finish.reaction_ns >= _QUICKEST_NS:
        return event.finish.seat, event.finish.reaction_ns
    return None


class Tally:
    @old_keywords(terms="header")
    def __init__(self, header: Header) -> None:
        self._header = header
        self._reactions_ms: dict[int, list[float]] = {seat: [] for seat in header.seated}
        self._blunders: Counter[int] = Counter()

    def count(self, event: Event) -> None:
        if measured := reaction(event):
            self._reactions_ms[measured[0]].append(to_ms(measured[1]))
        elif event.blunder and (seat := event.about):
            self._blunders[seat] += 1

    def result(self, winner: int) -> GameResult:
        header = self._header
        # Nobody earns anything in a game that has no scores.
        unranked = {seat: each.stranger or not header.kind.HAS_SCORES for seat, each in header.seated.items()}
        players = tuple(
            PlayerResult(
                header.names[seat], bool(each.bot), seat == winner, tuple(times), self._blunders[seat], unranked[seat]
            )
            for (seat, each), times in zip(header.seated.items(), self._reactions_ms.values(), strict=True)
        )
        return GameResult(header.live.id if header.live else "", header.game, players)


class Leveller:
    """Slows each player to the slowest person's usual pace. It lasts through a group's games."""

    def __init__(self, most_ms: float, most_with_kids_ms: float | None = None) -> None:
        self._most_ns = from_ms(most_ms)
        self._most_with_kids_ns = from_ms(most_ms if most_with_kids_ms is None else most_with_kids_ms)
        self._times: defaultdict[int, Paces] = defaultdict(Paces)
        self._seats: dict[tuple[object, ...], int] = {}
        #: As of the latest take, so that a handicap does not change with every card.
        self._behind: Mapping[int, int] | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """A limit that the settings give holds at any pace. Without one, children get all that a record can hold."""
        is_given = "most_handicap_ms" in settings.table.model_fields_set
        return cls(settings.table.most_handicap_ms, None if is_given else _MOST_WITH_KIDS_MS)

    def meet(self, header: Header) -> None:
        """A game starts. What is known of each player moves to their new seat, and whoever has left is forgotten."""
        seats: dict[tuple[object, ...], int] = {
            (seated.place, person(header.names[seat]), seated.bot): seat for seat, seated in header.seated.items()
        }
        self._times = defaultdict(
            Paces, {seats[who]: self._times[old] for who, old in self._seats.items() if who in seats}
        )
        self._seats, self._behind = seats, None

    def rename(self, names: Mapping[Any, str]) -> None:
        """The same people are at these places, under new names."""
        self._seats = {
            (place, person(names[place]) if place in names else name, bot): seat
            for (place, name, bot), seat in self._seats.items()
        }

    def count(self, event: Event) -> None:
        is_race, is_take = isinstance(event, Finished) and event.won, event.cue is Cue.TAKE
        for paces in (self._times[seat] for seat in self._seats.values()) if is_race or is_take else ():
            # Until someone has slapped once, even a pile that nobody raced for counts.
            paces.sat_out += is_race if paces.reactions_ns else is_take
        if measured := reaction(event):
            self._times[measured[0]].reactions_ns.append(measured[1])
            self._times[measured[0]].sat_out = 0
        elif event.move_ns is not None and (seat := event.about):
            self._times[seat].moves_ns.append(event.move_ns)
        if is_take:
            self._behind = None

    def level(self, header: Header, behind: Callable[[], Mapping[int, int]]) -> Mapping[int, tuple[int, Help]]:
        """Each seat's handicap and help. The slow pace is for children, and gets more of both."""
        if header.game_rules.pace != "slow" or not self._most_ns:
            return {seat: (ns, Help()) for seat, ns in self.handicaps_ns(header).items()}
        self._behind = self._behind or behind()
        return even_out(header, self._times, self._behind, self._most_with_kids_ns)

    @old_keywords(terms="header")
    def handicaps_ns(self, header: Header) -> Mapping[int, int]:
        """At the normal pace. Never below the handicaps that the header gives."""
        recent = {seat: times.reactions_ns for seat, times in self._times.items()}
        usual = {seat: median(times) for seat, times in recent.items() if len(times) >= _ENOUGH}
        slowest = max((ns for seat, ns in usual.items() if not header.seated[seat].bot), default=0)
        gaps = {seat: round((slowest - ns) / _STEP_NS) * _STEP_NS for seat, ns in usual.items()}
        return {
            seat: max(from_ms(seated.handicap_ms), min(gaps.get(seat, 0), self._most_ns))
            for seat, seated in header.seated.items()
        }
