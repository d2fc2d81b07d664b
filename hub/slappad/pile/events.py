"""What happens in a pile game."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from slappad.engine.events import Cue, Event, Names, tell_verdict
from slappad.engine.why import Explanation, Why
from slappad.pile.patterns import label
from slappad.referee.race import Verdict
from slappad.units import MS


class PileReason(Why):
    """Why a hit does nothing."""

    NOT_THEIR_TURN = "it is not their turn", "Flipped out of turn", "wait"
    EARLY_FLIP = "it is too soon to flip", "Flipped too soon", "early"
    BANNED = "they are sitting out for mashing", "Sitting out for mashing", "ban"
    JUST_SLIPPED = "they have just slipped", "Already slipped", "wait"
    OUT = "they are out of the game", "Out of this game", "out"
    NO_CARD = "there was nothing to slap", "Slapped an empty pile", "wait"
    COVERED = "the pattern had just been covered", "Too late: covered", "late"
    TAKEN = "the pile has been taken", "Too late: pile taken", "late"

    DEALT = "cards that were dealt face up cannot be slapped", "Dealt cards don't count", "wait", "NO_CARD"
    EMPTY_HAND = "they have no card to flip", "No card to flip", "none", "NOT_THEIR_TURN"
    NOTHING_OWED = "no flip is owed: the pile is about to be taken", "No flip was owed", "wait", "NOT_THEIR_TURN"
    RESULT_UP = "a result is on the screen", "Flipped during the result", "wait", "NOT_THEIR_TURN"
    # In the words of any early flip, which do not let on that somebody has slapped a pattern.
    UNSETTLED = "the last card is still being shown or judged", "Flipped too soon", "early", "NOT_THEIR_TURN"


class Claim(StrEnum):
    """Why a pile was taken."""

    SLAP = "slap"
    MUNCHER = "muncher"
    LAST_CARD = "last-card"


@dataclass(frozen=True, slots=True)
class Flipped(Event):
    name = "flip"
    cue = Cue.CARD

    seat: int
    card: str
    automatic: bool

    @property
    def doer(self) -> int | None:
        return None if self.automatic else self.seat

    def tell(self, names: Names) -> str:
        if self.automatic:
            return f"The hub flips {self.card} for {names[self.seat]}."
        return f"{names[self.seat]} flips {self.card}."


@dataclass(frozen=True, slots=True)
class Took(Event):
    name = "take"
    cue = Cue.TAKE
    ruling = True

    seat: int
    cards: int
    claim: Claim
    #: The top of the pile as it was judged, top card last. A pattern that needs the first card has only its own.
    top: tuple[str, ...]
    pattern: str | None = None
    verdict: Verdict | None = None

    @property
    def doer(self) -> int | None:
        return self.seat if self.verdict else None

    def tell(self, names: Names) -> str:
        if self.pattern:
            why = f"{label(self.pattern)} ({', '.join(self.top)})"
        else:
            why = "The challenge goes unanswered" if self.claim is Claim.MUNCHER else "Nobody has a card to flip"
        plural = "s" * (self.cards != 1)
        return f"{why}: {names[self.seat]} takes {self.cards} card{plural}.{tell_verdict(self.verdict)}"


@dataclass(frozen=True, slots=True)
class Slipped(Event):
    name = "slip"
    cue = Cue.SLIP
    ruling = True
    blunder = True

    seat: int
    #: The penalty, if there was a card to pay.
    card: str | None
    under: bool
    #: It came before anyone could have seen the newest card.
    early: bool
    #: Since the newest card was on the screen; 0 if it was not there yet.
    reaction_ns: int
    #: For mashing: how many flips this player sits out.
    ban_flips: int
    #: It cost nothing, because this player is being helped.
    forgiven: bool = False
    #: The game's words for a pile with nothing to slap.
    words: str = "No match"

    def to_json(self) -> dict[str, Any]:
        """Without the words, which a later release may change while the ruling stands."""
        return {key: value for key, value in Event.to_json(self).items() if key != "words"}

    def explain(self) -> Explanation:
        reason, words = ("too-soon", "Too soon") if self.early else ("no-pattern", self.words)
        if self.ban_flips:
            # Longer words leave no room for the unit.
            unit = f" flip{'s' * (self.ban_flips > 1)}" if len(words) <= 10 else ""
            return Explanation(self.seat, reason, f"{words}. Sits out {self.ban_flips}{unit}", "ban", True)
        cost = ". No card lost" if self.forgiven else ". Pays a card" if self.card else ""
        return Explanation(self.seat, reason, words + cost, "slip", True)

    def tell(self, names: Names) -> str:
        why = f"too soon, {self.reaction_ns / MS:.1f} ms after the card showed" if self.early else "no pattern"
        cost = f"Pays {self.card}{' under the pile' * self.under}." if self.card else "No card to pay."
        cost = "Forgiven." if self.forgiven else cost
        ban = f" Sits out {self.ban_flips} flips for mashing." if self.ban_flips else ""
        return f"{names[self.seat]} slips: {why}. {cost}{ban}"


@dataclass(frozen=True, slots=True)
class WentOut(Event):
    name = "out"
    ruling = True

    seat: int

    def tell(self, names: Names) -> str:
        return f"{names[self.seat]} is out."
