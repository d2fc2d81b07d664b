"""The order in which two players' hits are played: by stamp, and by the tie rule if the pads cannot tell."""

from collections.abc import Callable
from typing import NamedTuple

from slappad.referee.race import Tie
from slappad.referee.signals import Hit


class Turn(NamedTuple):
    first: Hit
    #: The other player's hit, if it tied with `first` and lost.
    second: Hit | None = None
    tie: Tie | None = None


class HitOrder:
    """Each hit waits until the other player can no longer tie with it."""

    def __init__(
        self, wait_ns: int, tied: Callable[[Hit, Hit], bool], break_tie: Callable[[], tuple[int, Tie]]
    ) -> None:
        self.waiting: list[Hit] = []
        self.wait_ns = wait_ns
        self._tied = tied
        self._break_tie = break_tie

    @property
    def due_ns(self) -> int:
        return self.waiting[0].ns + self.wait_ns

    def pop(self) -> Turn:
        first = self.waiting.pop(0)
        for rival in self.waiting:
            if rival.pad.seat != first.pad.seat and not (first.ghost or rival.ghost) and self._tied(first, rival):
                self.waiting.remove(rival)
                seat, tie = self._break_tie()
                return Turn(first, rival, tie) if seat == first.pad.seat else Turn(rival, first, tie)
        return Turn(first)
