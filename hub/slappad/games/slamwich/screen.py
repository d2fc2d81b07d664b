"""Slamwich on the panel."""

from slappad.display.roster import Roster
from slappad.display.seats import Caption
from slappad.games.slamwich.art import any_way_up, picture
from slappad.games.slamwich.cards import FOODS
from slappad.games.slamwich.game import SlamwichView
from slappad.pile.screen import PileScreen
from slappad.pile.status import Wording
from slappad.pile.view import PileGameView

_CALLS = {"honour": 'Shout "Stop Thief!"', "mic": 'Shout "Stop Thief!"', "pad": "Thief! Tap flip, then slap"}
_ABOUT_THE_CALL = ("called", "await-shout", "no-call", "no-shout", "shout-first")


class SlamwichWording(Wording):
    DUE, DUE_TAG, CHALLENGE_WON, MUZZLED = "{} will munch…", "munch!", "Munched", "No munching in a ban"

    def news(self, view: PileGameView, roster: Roster, width: int) -> Caption | None:
        call = view.call if isinstance(view, SlamwichView) and not view.take else None
        if not call or (view.explanations and view.explanations[0].reason in _ABOUT_THE_CALL):
            return super().news(view, roster, width)
        return Caption(f'{roster.name(view.slip.seat)} slips. "Stop Thief!"' if view.slip else _CALLS[call])


COVER = FOODS
draw = PileScreen(picture, any_way_up, SlamwichWording()).draw
