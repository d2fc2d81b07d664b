"""Snap: the hub turns up each player's cards in turn, and the first to slap two alike takes the pile."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import Field

from slappad import Flipped, Opening, PileGame, PileGameView, PileRules, Slap, Slipped

__all__ = ["Slipped", "Snap", "SnapRules", "SnapView", "Turned"]
SnapView, Turned = PileGameView, Flipped


class SnapRules(PileRules):
    SLOW: ClassVar[Mapping[str, object]] = {**PileRules.SLOW, "card_ms": 2500}

    goal: int = Field(default=40, ge=1, le=500)
    card_ms: float = Field(default=1400, ge=300, le=60_000)


class Snap(PileGame[SnapRules]):
    NAME, TITLE, BLURB = "snap", "Snap", "Slap two alike"
    # With no "flip" pad, the hub flips for everyone.
    ROLES = ("snap", "spare")
    DECK = ("circle", "square", "triangle", "diamond", "cross") * 8
    SLAPS = (Slap("snap", lambda pile: pile.matches(1), ("cross", "cross"), "Slap a pair", "Two in a row"),)
    RULES = SnapRules
    SCREEN = "slappad_snap.screen"

    def __init__(self, rules: SnapRules, opening: Opening) -> None:
        super().__init__(rules.model_copy(update={"one_pad_flip_ms": rules.card_ms}), opening)

    def has_won(self, seat: int) -> bool:
        return len(self.flow.hands[seat]) >= self.rules.goal or super().has_won(seat)
