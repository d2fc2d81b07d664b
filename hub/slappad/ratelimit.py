"""The one way to say "no more than so many in so long"."""

from collections import Counter
from collections.abc import Hashable
from math import inf
from time import monotonic


class RateLimit:
    """Counts in periods. One begins with the first try after the last has ended, and forgets everyone."""

    def __init__(self, most: int, period_s: float) -> None:
        self._most, self._period_s = most, period_s
        self._ends_s = -inf
        self._tries: Counter[Hashable] = Counter()

    def allows(self, who: Hashable = None) -> bool:
        """Counts a try."""
        if (now_s := monotonic()) >= self._ends_s:
            self._ends_s, self._tries = now_s + self._period_s, Counter()
        self._tries[who] += 1
        return self._tries[who] <= self._most

    def is_used_up(self, who: Hashable = None) -> bool:
        return self._tries[who] >= self._most and monotonic() < self._ends_s
