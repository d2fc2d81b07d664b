"""Slamwich: a pile game whose thieves must be called."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from slappad.engine.bots import Bot, Skill
from slappad.engine.chance import Chance
from slappad.engine.game import Opening, Page, Variant
from slappad.games.slamwich import cards
from slappad.games.slamwich.rules import SlamwichRules, ThiefCall
from slappad.games.slamwich.thief import Called, ShoutAwaited, ThiefCalls, ThiefReason
from slappad.pile.bot import PileBot
from slappad.pile.events import PileReason
from slappad.pile.game import PileGame, Timer
from slappad.pile.layers import Layer
from slappad.pile.patterns import Slap
from slappad.pile.rules import FLIP, SLAP
from slappad.pile.view import PileGameView
from slappad.referee.race import Race
from slappad.referee.signals import Hit
from slappad.units import MS, earliest

_CALL_TO_SLAP_NS = 120 * MS


@dataclass(frozen=True, slots=True, kw_only=True)
class SlamwichView(PileGameView):
    #: A thief is on top and wants this kind of call. None again once it is too late to shout.
    call: ThiefCall | None = None


class Slamwich(PileGame[SlamwichRules]):
    NAME = "slamwich"
    TITLE = "Slamwich"
    BLURB = "Flip, and slap the matches"
    MENU_RANK = 1
    VARIANTS = (Variant("No munchers", "A shorter game", {"munchers": "false"}),)
    CARDS = cards.CARDS
    CHALLENGES: ClassVar[Mapping[str, int]] = {**cards.MUNCHERS, cards.THIEF: 0}
    FORGIVEN_STRIKES = 3
    RULES = SlamwichRules
    SCREEN = f"{__package__}.screen"

    def __init__(self, rules: SlamwichRules, opening: Opening) -> None:
        super().__init__(rules, opening)
        self._calls = ThiefCalls(rules)

    def deck(self) -> Sequence[str]:
        return cards.deck(self.rules.munchers)

    def slaps(self) -> Sequence[Slap]:
        *matches, thief = cards.SLAPS
        return *matches, thief._replace(text="Tap flip first") if self.rules.thief_call == "pad" else thief

    def challenge_pages(self) -> tuple[Page, ...]:
        return (Page("Muncher eats", "after 2 flips", ("muncher-2",)),) * self.rules.munchers

    @classmethod
    def whole_minutes(cls, rules: SlamwichRules, seats: int) -> float:
        # Munchers keep handing cards back to whoever is losing.
        return min(20, 5 * seats + 1) if rules.munchers else 6

    def bot(self, seat: int, skill: Skill, chance: Chance) -> Bot:
        return SlamwichBot(self, seat, skill, chance)

    def shout(self, ns: int) -> None:
        self._wind(ns)
        layer = self.layers.latest
        if self.winner is None and self._calls.is_open(layer, ns, "mic") and layer.calls.shout_ns is None:
            layer.calls.shout_ns = ns
            self.events.append(Called(ns, None))

    def is_settling(self) -> bool:
        return self._awaited_shout() is None if self.open_race else super().is_settling()

    def view(self, now_ns: int) -> SlamwichView:
        shout_ns = self._held_until()
        call = None if shout_ns and shout_ns <= now_ns else self._calls.wanted(self.layers.latest, self.hears_shouts)
        return self._view_as(SlamwichView, now_ns, call=call)

    def next_tick(self, now_ns: int) -> int | None:
        shout_ns = self._held_until()
        return earliest(super().next_tick(now_ns), shout_ns if shout_ns and shout_ns > now_ns else None)

    def _held_until(self) -> int | None:
        return self._calls.shout_due(self.layers.latest, self.hears_shouts)

    def _flip_pad(self, hit: Hit) -> StrEnum | None:
        seat, layer = hit.pad.seat, self.layers.latest
        if not (hit.ghost or self.winner or seat in self.flow.out) and self._calls.is_open(layer, hit.ns, "pad"):
            self._stalling.discard(seat)
            layer.calls.seats.add(seat)
            self.events.append(Called(hit.ns, seat))
            return None
        why_not = super()._flip_pad(hit)
        return ThiefReason.SHOUT_FIRST if why_not is PileReason.EARLY_FLIP and self._held_until() else why_not

    def _slap_pattern(self, hit: Hit, seen: Layer) -> StrEnum | None:
        seat, wanted = hit.pad.seat, self._calls.wanted(seen, self.hears_shouts)
        if wanted == "pad" and self.has_pad(seat, FLIP) and seat not in seen.calls.seats:
            return ThiefReason.NO_CALL if self._calls.is_open(seen, hit.ns, "pad") else ThiefReason.CALL_MISSED
        if wanted == "mic" and hit.bot:
            self.shout(hit.ns)
        due_ns = self._calls.shout_due(seen, self.hears_shouts)
        if due_ns is not None and hit.ns >= due_ns:
            return ThiefReason.NO_SHOUT
        is_first = not (hit.ghost or (self.race and self.race.has_hit(seat)))
        super()._slap_pattern(hit, seen)
        if due_ns is not None and is_first:
            self.events.append(ShoutAwaited(hit.ns, seat))
        return None

    def _race_timer(self, race: Race) -> Timer:
        due_ns = self._awaited_shout()
        return super()._race_timer(race) if due_ns is None else (due_ns, self._drop_race)

    def _awaited_shout(self) -> int | None:
        return self._calls.shout_due(next(iter(self._slapped.values())), self.hears_shouts)

    def _drop_race(self, ns: int) -> None:
        for entry in self.race.entries.values() if self.race else ():
            self.ignore(Hit(entry.hit.pad, ns), ThiefReason.NO_SHOUT)
        self._clear_verdict(ns)


class SlamwichBot(PileBot):
    def __init__(self, game: Slamwich, seat: int, skill: Skill, chance: Chance) -> None:
        super().__init__(game, seat, skill, chance)
        self._calls_by_pad = game.rules.thief_call == "pad"

    def _slap(self, layer: Layer, at_ns: int) -> list[tuple[int, str]]:
        must_call = self._calls_by_pad and layer.pattern is cards.Pattern.THIEF
        return [(at_ns, FLIP), (at_ns + _CALL_TO_SLAP_NS, SLAP)] if must_call else [(at_ns, SLAP)]
