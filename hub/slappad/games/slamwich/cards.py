"""The Slamwich deck and patterns."""

from collections.abc import Sequence
from enum import StrEnum

from slappad.pile.patterns import Patterns, Pile, Slap, label

FOODS = (
    "bacon",
    "hot-dog",
    "peanut-butter",
    "jelly",
    "pickle",
    "cheese",
    "onion",
    "tomato",
    "lettuce",
    "egg",
    "salad",
)
THIEF = "thief"
#: How many flips each muncher demands.
MUNCHERS = {"muncher-1": 1, "muncher-2": 2, "muncher-3": 3}
CARDS = (*FOODS, THIEF, *MUNCHERS)


class Pattern(StrEnum):
    DOUBLE_DECKER = "double-decker"
    SLAMWICH = "slamwich"
    THIEF = "thief"

    @property
    def label(self) -> str:
        return label(self)


def deck(munchers: bool = True) -> list[str]:
    cards = [*FOODS * 4, *[THIEF] * 3]
    return cards + ["muncher-1"] * 3 + ["muncher-2"] * 3 + ["muncher-3"] * 2 if munchers else cards


#: A match comes before a thief, because it needs no call.
SLAPS = (
    Slap(Pattern.DOUBLE_DECKER, lambda pile: pile.matches(1), ("cheese", "cheese"), "Slap a pair"),
    Slap(Pattern.SLAMWICH, lambda pile: pile.matches(2), ("bacon", "egg", "bacon"), "Slap a Slamwich", at=(-3, -1)),
    Slap(Pattern.THIEF, lambda pile: pile[-1] == THIEF, (THIEF,), "Slap a thief", '"Stop Thief!"'),
)


def pattern(pile: Sequence[str]) -> Pattern | None:
    name = Patterns(SLAPS).find(Pile(pile))
    return Pattern(name) if name else None
