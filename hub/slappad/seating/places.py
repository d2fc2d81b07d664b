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


class PlaceState(StrEnum):
    EMPTY = "empty"
    #: Kept for a guest from the queue, or for a finalist.
    CALLED = "called"
    #: In for the next deal.
    READY = "ready"
    PLAYING = "playing"
    #: Kept for whoever has just played here, while a rematch is on offer.
    HELD = "held"


EMPTY, CALLED, READY, PLAYING, HELD = PlaceState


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
    (EMPTY, On.SLAP): READY,
    (EMPTY, On.CALL): CALLED,
    (CALLED, On.SLAP): READY,
    (CALLED, On.CALL_ENDS): EMPTY,
    (CALLED, On.LEAVE): EMPTY,
    (READY, On.DEAL): PLAYING,
    (READY, On.BOOKING_LAPSES): EMPTY,
    (READY, On.LEAVE): EMPTY,
    (PLAYING, On.RESULT): HELD,
    (PLAYING, On.DROP): EMPTY,
    (PLAYING, On.LEAVE): PLAYING,
    (HELD, On.SLAP): READY,
    (HELD, On.OFFER_ENDS): EMPTY,
    (HELD, On.LEAVE): EMPTY,
}


class PhoneClaim(NamedTuple):
    guest: int
    until_ns: int


@dataclass(frozen=True, slots=True)
class Place:
    state: PlaceState = EMPTY
    #: None for a stranger, who has only slapped.
    guest: int | None = None
    games_in_a_row: int = 0
    claim: PhoneClaim | None = None
    leaving: bool = False

    def after(self, event: On, guest: int | None = None) -> "Place":
        """`guest` is who takes an Empty place. Any other keeps its own."""
        state = TRANSITIONS.get((self.state, event))
        if state is None:
            return self
        if event is On.LEAVE and state is PLAYING:
            return replace(self, leaving=True)
        if state is EMPTY or self.leaving:
            return Place()
        guest = guest if self.state is EMPTY else self.guest
        claim = self.claim if state is CALLED else None
        return Place(state, guest, self.games_in_a_row + (event is On.DEAL), claim)
