"""The running median of 1.0's scores, which programs may still use."""

from collections.abc import Sequence
from typing import NamedTuple

from slappad.table.news import PlayerResult
from slappad.table.scene import Standing

#: Milliseconds, and a serial number that gives equal reactions an order.
Reaction = tuple[float, int]
#: Of the file that 1.0 wrote.
VERSION = 1


class OldTally(NamedTuple):
    """The fields are the columns of 1.0's `tallies` table."""

    name: str
    games: int = 0
    wins: int = 0
    slips: int = 0
    reactions: int = 0
    fastest_ms: float | None = None
    median_ms: float | None = None
    #: The middle reaction; of an even number, the lower of the two.
    middle_ms: float = 0
    middle_serial: int = 0

    @property
    def standing(self) -> Standing:
        return Standing(self.name, self.games, self.wins, self.fastest_ms, self.median_ms, self.slips)

    @property
    def rank(self) -> tuple[int, int, str]:
        return -self.wins, self.games, self.name

    def numbered(self, results: Sequence[PlayerResult]) -> list[Reaction]:
        times = (ms for result in results for ms in result.reactions_ms)
        return [(ms, serial) for serial, ms in enumerate(times, self.reactions)]

    def plus(
        self, results: Sequence[PlayerResult], lower: Sequence[Reaction], higher: Sequence[Reaction]
    ) -> "OldTally":
        """`lower` runs down from the middle reaction, and `higher` up from the next.

        Each needs two more items than there are new reactions, or else all that there are: the middle moves no further.
        """
        tally = self._replace(
            games=self.games + len(results),
            wins=self.wins + sum(result.won for result in results),
            slips=self.slips + sum(result.slips for result in results),
        )
        new = self.numbered(results)
        if not new:
            return tally
        count = self.reactions + len(new)
        nearby = sorted([*lower, *higher, *new])
        left_out_below = (self.reactions + 1) // 2 - len(lower)
        middle, upper = nearby[(count - 1) // 2 - left_out_below], nearby[count // 2 - left_out_below]
        fastest_ms = min(new)[0]
        return tally._replace(
            reactions=count,
            fastest_ms=fastest_ms if self.fastest_ms is None else min(fastest_ms, self.fastest_ms),
            median_ms=(middle[0] + upper[0]) / 2,
            middle_ms=middle[0],
            middle_serial=middle[1],
        )
