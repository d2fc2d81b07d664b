"""A quiz's penalty for pressing too soon."""

from bisect import insort
from collections.abc import Iterable

from slappad.referee.signals import Edge, Hit, Signal, WiredPad


class Lockout:
    """A press before the question locks its player out for a while, and each press meanwhile starts that again.

    Every closing of a contact counts as a press, since drumming can be too fast to make hits.
    """

    def __init__(self, lock_ns: int) -> None:
        self._lock_ns = lock_ns
        #: When contacts closed, and whose, in order. The referee has yet to get this far.
        self._waiting: list[tuple[int, int]] = []
        #: Each player's latest press, and whether they were locked out then.
        self._latest: dict[int, tuple[int, bool]] = {}

    def hear(self, signals: Iterable[Signal]) -> None:
        for signal in signals if self._lock_ns else ():
            if isinstance(signal, Edge) and signal.down:
                insort(self._waiting, (signal.ns, signal.pad.place))

    def advance(self, until_ns: int, asked_ns: int) -> None:
        """`asked_ns` is when the latest question was asked."""
        while self._waiting and self._waiting[0][0] <= until_ns:
            self._press(*self._waiting.pop(0), asked_ns)

    def allows(self, hit: Hit[WiredPad], asked_ns: int) -> bool:
        self.advance(hit.ns - 1, asked_ns)
        return not self._press(hit.ns, hit.pad.place, asked_ns)

    def _press(self, ns: int, player: int, asked_ns: int) -> bool:
        before_ns, was_locked = self._latest.get(player, (ns - self._lock_ns, False))
        locked = ns - before_ns < self._lock_ns and (was_locked or before_ns < asked_ns <= ns)
        self._latest[player] = ns, locked
        return locked
