"""Egyptian Ratscrew: court cards and aces open challenges, and the players choose what may be slapped."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

from pydantic import field_validator

from slappad.cards import RANKS
from slappad.engine.game import Variant
from slappad.pile.game import PileGame
from slappad.pile.patterns import Patterns, Pile, Slap
from slappad.pile.rules import PileRules
from slappad.schema import fold_word, quote

SlapName = Literal["double", "sandwich", "top-bottom", "tens", "marriage", "run"]


def top_bottom(pile: Pile) -> bool:
    return pile.first < len(pile) - 1 and pile[pile.first] == pile[-1]


def tens(pile: Pile) -> bool:
    return len(pile) >= 2 and sum(RANKS.index(rank) + 1 for rank in pile[-2:]) == 10


def run(pile: Pile) -> bool:
    ranks = [RANKS.index(rank) for rank in pile[-4:]]
    return any(ranks == list(range(ranks[0], ranks[0] + 4 * step, step)) for step in (1, -1))


SLAPS = (
    Slap("double", lambda pile: pile.matches(1), ("7", "7"), "Slap a double", "Two alike in a row"),
    Slap("sandwich", lambda pile: pile.matches(2), ("5", "9", "5"), "Slap a sandwich", "One card between", (-3, -1)),
    Slap("top-bottom", top_bottom, ("8", "8"), "Slap top-bottom", "Same as the pile's 1st", (0, -1)),
    Slap("tens", tens, ("3", "7"), "Slap tens", "Two that add up to 10"),
    Slap("marriage", lambda pile: {*pile[-2:]} == {"K", "Q"}, ("K", "Q"), "Slap a marriage", "King and queen"),
    Slap("run", run, ("3", "4", "5", "6"), "Slap a run", "Four, up or down"),
)
_NAMES = [slap.name for slap in SLAPS]
_EVERY_PATTERN = Patterns(SLAPS)


class RatscrewRules(PileRules):
    MEANINGS: ClassVar[Mapping[str, Mapping[str, str]]] = {
        **PileRules.MEANINGS,
        "slaps": {
            "double": "The top two cards match.",
            "sandwich": "The top card and the third match.",
            "top-bottom": "The top card matches the pile’s first.",
            "tens": "The top two add up to ten. An ace is one.",
            "marriage": "The top two are a king and a queen.",
            "run": "The top four rise or fall one rank at a time.",
        },
    }

    slaps: tuple[SlapName, ...] = ("double", "sandwich")

    @field_validator("slaps", mode="before")
    @classmethod
    def _known_patterns(cls, slaps: object) -> list[str]:
        """A list, or text with commas, as the menus and the command line have it."""
        given = slaps if isinstance(slaps, list | tuple) else filter(str.strip, str(slaps).split(","))
        names = [fold_word(name).strip("-") if isinstance(name, str) else name for name in given]
        faults = [f"there is no pattern {quote(name)}" for name in names if name not in _NAMES]
        if faults or not names:
            raise ValueError(f"{faults[0] if faults else 'has no pattern'}. Use any of: {', '.join(_NAMES)}")
        return [name for name in _NAMES if name in names]


class Ratscrew(PileGame[RatscrewRules]):
    NAME = "ratscrew"
    TITLE = "Ratscrew"
    BLURB = "Slap pairs, beat face cards"
    MENU_RANK = 3
    RULES = RatscrewRules
    CHALLENGES: ClassVar[Mapping[str, int]] = {"J": 1, "Q": 2, "K": 3, "A": 4}
    VARIANTS = (
        Variant("Doubles only", "The easiest to learn", {"slaps": "double"}),
        Variant("More slaps", "Also tens and marriages", {"slaps": "double,sandwich,tens,marriage"}),
        Variant("Every slap", "All six patterns", {"slaps": ",".join(_NAMES)}),
    )

    def slaps(self) -> Sequence[Slap]:
        return [slap for slap in SLAPS if slap.name in self.rules.slaps]

    def no_pattern(self) -> str:
        """Whoever slaps by another family's rules is told so."""
        if unchosen := _EVERY_PATTERN.find(self.flow.pile):
            return f"{unchosen.capitalize()} is off"
        return "No pattern" if {"tens", "marriage", "run"}.intersection(self.rules.slaps) else "No match"

    @classmethod
    def whole_minutes(cls, rules: RatscrewRules, seats: int) -> float:
        return 8 + seats
