"""What Slamwich shows."""

from dataclasses import dataclass

from slappad.games.slamwich.rules import ThiefCall
from slappad.pile.view import PileGameView


@dataclass(frozen=True, slots=True, kw_only=True)
class SlamwichView(PileGameView):
    #: A thief is on top and wants this kind of call. None again once it is too late to shout.
    call: ThiefCall | None = None
