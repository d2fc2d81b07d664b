"""Snap: the hub turns up cards, and the first to slap two alike takes the pile."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from pydantic import Field

from slappad import Bot, Chance, Cue, Event, Game, GameView, Hit, Opening, Page, Reason, ReflexBot, Rules, Skill


class SnapRules(Rules):
    PARTY: ClassVar[Mapping[str, object]] = {"goal": 20}
    SLOW: ClassVar[Mapping[str, object]] = {"card_ms": 2500}

    goal: int = Field(default=40, ge=1, le=500)
    card_ms: float = Field(default=1400, ge=300, le=60_000)


@dataclass(frozen=True)
class Turned(Event):
    name, cue = "turn", Cue.CARD
    card: str

    def tell(self, names: Mapping[int, str]) -> str:
        return f"The hub turns up a {self.card}."


@dataclass(frozen=True)
class Slipped(Event):
    name, cue, ruling, blunder = "slip", Cue.SLIP, True, True
    seat: int


@dataclass(frozen=True, kw_only=True)
class SnapView(GameView):
    top: tuple[str, ...]
    pile_size: int


class Snap(Game[SnapRules]):
    NAME, TITLE, BLURB = "snap", "Snap", "Slap two alike"
    ROLES = ("snap", "spare")
    CARDS = ("circle", "square", "triangle", "diamond", "cross")
    RULES = SnapRules
    SCREEN = "slappad_snap.screen"

    def __init__(self, rules: SnapRules, opening: Opening) -> None:
        super().__init__(rules, opening)
        self.chance = Chance(opening.seed, "deal")
        self.stock = [card for hand in opening.deal.hands for card in hand] if opening.deal else []
        self.pile: list[str] = []
        self.held = dict.fromkeys(self.seats, 0)
        self.locked: set[int] = set()
        self.wait(rules.card_ms, self.turn_up)

    def turn_up(self, ns: int) -> None:
        if self.race:
            self.end_race()
            self.pile = []
        self.stock = self.stock or self.chance.shuffled(self.CARDS * 8)
        self.pile.append(self.stock.pop(0))
        self.locked.clear()
        self.events.append(Turned(ns, self.pile[-1]))
        self.sights.add(ns)
        self.wait(self.rules.card_ms, self.turn_up)

    def is_pair(self) -> bool:
        return len(self.pile) > 1 and self.pile[-1] == self.pile[-2]

    def hit(self, hit: Hit) -> None:
        seat, role = hit.pad
        if role != "snap" or seat in self.locked or not self.pile:
            self.ignore(hit, Reason.NO_USE)
        elif self.sights.latest.is_fresh(hit.stamp_ns, 100_000_000):  # Nobody reacts in 100 ms.
            self.ignore(hit, Reason.TOO_SOON)
        elif self.is_pair():
            self.enter(hit)
        elif hit.ghost:
            self.ignore(hit, Reason.GHOST)
        else:
            self.held[seat] = max(0, self.held[seat] - 1)
            self.locked.add(seat)
            self.events.append(Slipped(hit.ns, seat))

    def race_won(self, ns: int, seat: int) -> None:
        self.held[seat] += len(self.pile)
        if self.held[seat] >= self.rules.goal:
            self.win(ns, seat)
        self.wait(self.rules.verdict_ms, self.turn_up, from_ns=ns)

    def view(self, now_ns: int) -> SnapView:
        counts, locked, top = tuple(self.held.values()), tuple(sorted(self.locked)), tuple(self.pile[-2:])
        return SnapView(
            game=self.NAME, counts=counts, locked=locked, verdict=self.verdict, top=top, pile_size=len(self.pile)
        )

    def lesson(self) -> tuple[Page, ...]:
        return Page("Slap a pair", "Two in a row", ("cross", "cross")), Page("Be sure", "Wrong slaps cost a card")

    def bot(self, seat: int, skill: Skill, chance: Chance) -> Bot:
        return ReflexBot(seat, skill, chance, self.sights, "snap", self.is_pair)
