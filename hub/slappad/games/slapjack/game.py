"""Slapjack: no challenges, and the one pattern is a jack."""

from slappad.pile.game import PileGame
from slappad.pile.patterns import Slap
from slappad.pile.rules import PileRules


class Slapjack(PileGame[PileRules]):
    NAME = "slapjack"
    TITLE = "Slapjack"
    BLURB = "Flip, and slap the jacks"
    MENU_RANK = 4
    SLAPS = (Slap("jack", lambda pile: pile[-1] == "J", ("J",), "Slap a jack", "and nothing else"),)

    def no_pattern(self) -> str:
        return "Not a jack"

    @classmethod
    def whole_minutes(cls, rules: PileRules, seats: int) -> float:
        return 3
