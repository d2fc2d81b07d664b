"""What happens in a game, for the record, the scores, the lights and the story that `replay` tells."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar

from slappad.engine.plain import plain
from slappad.engine.why import Explanation, Why
from slappad.referee.race import Doubt, Finish, Tie, Verdict, gap_text, margin_text
from slappad.referee.signals import Hit
from slappad.units import MS, to_ms

Names = Mapping[int, str]

DOUBTS = {
    Doubt.LOSS: "some edges were lost",
    Doubt.LATE: "a hit arrived too late to count",
    Doubt.HOLE: "an edge went missing just before this close race",
}
TIES = {Tie.BEHIND: "It was a tie, given to the player who is behind.", Tie.DRAW: "It was a tie, settled by a draw."}


class Cue(StrEnum):
    """Something to hear. A card sounds the same whatever it is, so that no cue gives a pattern away."""

    CARD = "card"
    COUNTDOWN = "countdown"
    GO = "go"
    TAKE = "take"
    SLIP = "slip"
    LOCK = "lock"
    WIN = "win"
    MENU = "menu"


class Reason(Why):
    """Why a hit does nothing, in any game. A game can have an enum of its own as well. JSON has the values."""

    GHOST = "it may be a ghost", "Felt through the table?", "echo"
    GAME_OVER = "the game is over", "The game is over", "over"
    TOO_SOON = "it came too soon after the card", "Too soon after the card", "early"
    NO_USE = "that pad has no use just now", "That pad did nothing", "no"
    NOT_IN_GAME = "this game has no use for that pad", "No use in this game", "no"
    COUNTED = "their first hit has been counted", "First hit already counted", "in"


@dataclass(frozen=True, slots=True)
class Event:
    name: ClassVar[str]
    cue: ClassVar[Cue | None] = None
    #: Kept in the record, so that replay can say if it would now judge differently.
    ruling: ClassVar[bool] = False
    #: Counted in the scores against the seat that it is about.
    blunder: ClassVar[bool] = False
    #: What the screens were saying about earlier hits no longer holds.
    fresh_start: ClassVar[bool] = False

    ns: int

    @property
    def about(self) -> int | None:
        """The seat that it concerns, if any."""
        seat: int | None = getattr(self, "seat", None)
        return seat

    @property
    def doer(self) -> int | None:
        """The seat whose own hit did this, and is seen to."""
        return self.about if self.cue or self.blunder else None

    @property
    def move_ns(self) -> int | None:
        """In a game without turns, how long that seat took to find and make the move that this tells of."""
        return None

    def tell(self, names: Names) -> str:
        """A line of the story that `replay` tells."""
        return f"{names[self.about]}: {self.name}." if self.about else f"{self.name.capitalize()}."

    def explain(self) -> Explanation | None:
        """What the screens tell the player, if this is a hit that did nothing or cost something."""
        return Explanation(self.about, self.name, "Wrong hit", "oops", True) if self.blunder and self.about else None

    def to_json(self) -> dict[str, Any]:
        explained = {"reason": why.reason} if (why := self.explain()) else {}
        return {"event": self.name, **explained, **in_milliseconds(plain(self))}


def in_milliseconds(value: Any) -> Any:
    """Plain JSON data, with each `ns` or `…_ns` field as `ms` or `…_ms`."""
    if isinstance(value, dict):
        return dict(
            (key[:-2] + "ms", None if item is None else to_ms(item))
            if key == "ns" or str(key).endswith("_ns")
            else (key, in_milliseconds(item))
            for key, item in value.items()
        )
    return [in_milliseconds(item) for item in value] if isinstance(value, list | tuple) else value


def tell_verdict(verdict: Verdict | None) -> str:
    if verdict is None:
        return ""
    tie = f" {TIES[verdict.tie]}" if verdict.tie else ""
    if verdict.tie and verdict.winner_late_ns:
        tie += f" The winning hit was {gap_text(verdict.winner_late_ns)} later."
    return tie + (f" In doubt: {DOUBTS[verdict.doubt]}." if verdict.doubt else "")


@dataclass(frozen=True, slots=True)
class Dealt(Event):
    name = "deal"
    ruling = True

    hands: tuple[tuple[str, ...], ...]
    pile: tuple[str, ...] = ()

    def tell(self, names: Names) -> str:
        return "Dealt: " + ", ".join(f"{names[seat]} {len(hand)}" for seat, hand in enumerate(self.hands, 1)) + "."


@dataclass(frozen=True, slots=True)
class Finished(Event):
    """One player's place in a race that has been decided."""

    name = "finish"

    finish: Finish
    won: bool
    #: In a tie that went to a later hit, that hit's margin.
    winner_late_ns: int = 0

    def tell(self, names: Names) -> str:
        finish = self.finish
        place = "won the race" if self.won else margin_text(finish, self.winner_late_ns)
        notes = (
            f"reaction {finish.reaction_ns / MS:.1f} ms" if finish.reaction_ns else "",
            f"handicap {finish.handicap_ns / MS:g} ms" if finish.handicap_ns else "",
            "maybe a ghost through the table" if finish.ghost else "",
        )
        aside = f" ({', '.join(filter(None, notes))})" if any(notes) else ""
        return f"  {names[finish.seat]} {place}{aside}."


@dataclass(frozen=True, slots=True)
class Handicapped(Event):
    """A good hit has no verdict yet, because the others have its handicap's time to beat it."""

    name = "handicapped"

    seat: int
    handicap_ns: int

    def explain(self) -> Explanation:
        ms = round(self.handicap_ns / MS)
        return Explanation(self.seat, "handicap", f"Handicap adds {ms} ms", f"+{ms}")

    def tell(self, names: Names) -> str:
        return f"{names[self.seat]}'s hit waits out a handicap of {self.handicap_ns / MS:g} ms."


@dataclass(frozen=True, slots=True)
class Decided(Event):
    """The verdict of a race, in a game that has no event of its own for that."""

    name = "verdict"
    cue = Cue.TAKE
    ruling = True

    seat: int
    verdict: Verdict

    def tell(self, names: Names) -> str:
        return f"{names[self.seat]} is first.{tell_verdict(self.verdict)}"


@dataclass(frozen=True, slots=True)
class Doubted(Event):
    """Doubt that arose after the verdict was given."""

    name = "doubt"
    ruling = True

    reason: Doubt

    def tell(self, names: Names) -> str:
        return f"  That verdict is in doubt: {DOUBTS[self.reason]}."


@dataclass(frozen=True, slots=True)
class Ignored(Event):
    name = "ignored"

    seat: int
    role: str
    why: StrEnum
    #: The narrower reason, where `why` has several.
    exactly: StrEnum | None = None

    @classmethod
    def of(cls, hit: Hit, why: StrEnum) -> "Ignored":
        broadly = why.broadly if isinstance(why, Why) else why
        return cls(hit.ns, *hit.pad, broadly, None if broadly is why else why)

    def explain(self) -> Explanation:
        return Explanation.of(self.seat, self.exactly or self.why)

    def tell(self, names: Names) -> str:
        return f"{names[self.seat]}'s hit on the {self.role} pad does nothing: {self.exactly or self.why}."


@dataclass(frozen=True, slots=True)
class Won(Event):
    name = "win"
    cue = Cue.WIN
    ruling = True

    seat: int

    def tell(self, names: Names) -> str:
        return f"{names[self.seat]} wins the game."
