"""Evens out one short game between children and adults, from the first race on.

Equal reactions are not enough, since a child also overlooks more. So whoever is quicker is slowed by the gap, and by
more or less than that as they pull ahead of the slowest person or fall behind. With no gap, the score changes nothing.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from slappad.engine.game import Help
from slappad.table.header import Header
from slappad.units import MS, from_ms

_REMEMBERED = 7
#: Whoever sits out this many piles may not dare to slap, and is taken to be this slow until they do.
_SHY_PILES, _SHY_REACTION_NS = 3, 1200 * MS
_MOST_REST_NS = 4000 * MS
_STEP_NS, _REST_STEP_NS = 10 * MS, 100 * MS
#: Equal players' times differ by less than this ratio.
_CLEARLY_SLOWER = 1.4
#: Slower than these is a child, even beside a slower one.
_CHILD_REACTION_NS, _CHILD_MOVE_NS = 550 * MS, 1000 * MS
#: How many gaps a player is slowed by, with the cards level; how much each card of their lead adds; and the limits.
_LEVEL_GAPS, _GAPS_A_CARD, _FEWEST_GAPS, _MOST_GAPS = 1.85, 0.08, 0.0, 3.0
#: With rests doing part of the work, races need fewer gaps.
_LEVEL_GAPS_WITH_RESTS = 1.55
#: Of the time added to each move, the share added in a race at least: some children slam fast and think slowly.
_MOVE_IN_RACE = 0.02


@dataclass(slots=True)
class Paces:
    """One player's latest."""

    reactions_ns: deque[int] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))
    moves_ns: deque[int] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))
    #: Piles since their last slap.
    sat_out: int = 0


def even_out(
    header: Header, times: Mapping[int, Paces], behind: Mapping[int, int], most_ns: int
) -> dict[int, tuple[int, Help]]:
    """Each seat's handicap and help."""
    # A game has few races, so one quick slap counts at once.
    slaps = {seat: each.reactions_ns for seat, each in times.items() if each.reactions_ns}
    reactions = {seat: min(_usual(recent), recent[-1]) for seat, recent in slaps.items()}
    for seat, each in times.items():
        if each.sat_out >= _SHY_PILES and not header.seated[seat].bot:
            reactions[seat] = max(reactions.get(seat, 0), _SHY_REACTION_NS)
    moves = {seat: _usual(each.moves_ns) for seat, each in times.items() if each.moves_ns}
    level = _LEVEL_GAPS_WITH_RESTS if moves else _LEVEL_GAPS
    in_races, in_moves = _slowing(header, reactions, behind, level), _slowing(header, moves, behind, level)
    levels = {}
    for seat, seated in header.seated.items():
        in_race_ns = max(in_races.get(seat, 0), in_moves.get(seat, 0) * _MOVE_IN_RACE)
        handicap_ns = min(round(in_race_ns / _STEP_NS) * _STEP_NS, most_ns)
        # People find their next move while they rest, so a rest has to cover their own time too.
        rest_ns = moves[seat] + in_moves[seat] if in_moves.get(seat) else 0
        rest_ns = min(round(rest_ns / _REST_STEP_NS) * _REST_STEP_NS, _MOST_REST_NS)
        childlike = moves[seat] > _CHILD_MOVE_NS if seat in moves else reactions.get(seat, 0) > _CHILD_REACTION_NS
        gentle = not seated.bot and (childlike or not (seat in in_races or seat in in_moves))
        levels[seat] = max(from_ms(seated.handicap_ms), handicap_ns), Help(gentle, rest_ns)
    return levels


def _usual(times_ns: Sequence[int]) -> int:
    """The lower quartile, so that holding back takes many slow hits to show."""
    return sorted(times_ns)[len(times_ns) // 4]


def _slowing(header: Header, usual_ns: Mapping[int, int], behind: Mapping[int, int], level: float) -> dict[int, float]:
    """How much time to add for each seat that is clearly quicker than the slowest person."""
    people = [seat for seat in usual_ns if not header.seated[seat].bot]
    if not people:
        return {}
    slowest = max(people, key=lambda seat: (usual_ns[seat], seat))
    gaps = {seat: level + _GAPS_A_CARD * (behind[slowest] - behind[seat]) for seat in usual_ns}
    return {
        seat: (usual_ns[slowest] - ns) * min(max(gaps[seat], _FEWEST_GAPS), _MOST_GAPS)
        for seat, ns in usual_ns.items()
        if ns * _CLEARLY_SLOWER < usual_ns[slowest]
    }
