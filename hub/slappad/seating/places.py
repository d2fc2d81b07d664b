"""A place at the table, and all that can happen to it.

Invariants, which `Seating` keeps:

- A guest has at most one place, and keeps their turn in the queue until they are dealt to, leave or miss a call.
- A phone only asks. It can claim an Empty place, or the one that it was called to, and a slap there does the rest.
- The head of the queue comes first. While a final is pending, only finalists are called.
- Nothing displaces Ready but its own guest or the host. Leaving in mid-game takes effect at the game's end.
- Every line-up is the places that are Ready, and every name on a screen is looked up by its guest's id.
- A hidden guest has no turn, no call and no place but one that is Playing, where the screens give the place's name.
"""

from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import NamedTuple


class State(StrEnum):
    EMPTY = "empty"
    #: Kept for a guest from the queue, or for a finalist.
    CALLED = "called"
    #: In for the next deal.
    READY = "ready"
    PLAYING = "playing"
    #: Kept for whoever has just played here, while a rematch is on offer.
    HELD = "held"


class On(Enum):
    SLAP = auto()
    CALL = auto()
    #: It ran out, or was cancelled.
    CALL_ENDS = auto()
    DEAL = auto()
    RESULT = auto()
    #: The game ended with no result.
    DROP = auto()
    #: It ran out, or the place is needed for the queue or the final.
    OFFER_ENDS = auto()
    #: The game in which the place was booked has been left.
    BOOKING_LAPSES = auto()
    #: By the guest's own wish, or the host's.
    LEAVE = auto()


#: What is not here changes nothing.
TRANSITIONS = {
    (State.EMPTY, On.SLAP): State.READY,
    (State.EMPTY, On.CALL): State.CALLED,
    (State.CALLED, On.SLAP): State.READY,
    (State.CALLED, On.CALL_ENDS): State.EMPTY,
    (State.CALLED, On.LEAVE): State.EMPTY,
    (State.READY, On.DEAL): State.PLAYING,
    (State.READY, On.BOOKING_LAPSES): State.EMPTY,
    (State.READY, On.LEAVE): State.EMPTY,
    (State.PLAYING, On.RESULT): State.HELD,
    (State.PLAYING, On.DROP): State.EMPTY,
    (State.PLAYING, On.LEAVE): State.PLAYING,
    (State.HELD, On.SLAP): State.READY,
    (State.HELD, On.OFFER_ENDS): State.EMPTY,
    (State.HELD, On.LEAVE): State.EMPTY,
}


class Claim(NamedTuple):
    guest: int
    until_ns: int


@dataclass(frozen=True, slots=True)
class Place:
    state: State = State.EMPTY
    #: None for a stranger, who has only slapped.
    guest: int | None = None
    games_in_a_row: int = 0
    claim: Claim | None = None
    leaving: bool = False

    def after(self, event: On, guest: int | None = None) -> "Place":
        """`guest` is who takes an Empty place. Any other keeps its own."""
        state = TRANSITIONS.get((self.state, event))
        if state is None:
            return self
        if event is On.LEAVE and state is State.PLAYING:
            return replace(self, leaving=True)
        if state is State.EMPTY or self.leaving:
            return Place()
        guest = guest if self.state is State.EMPTY else self.guest
        claim = self.claim if state is State.CALLED else None
        return Place(state, guest, self.games_in_a_row + (event is On.DEAL), claim)
