"""A player of any pile game, with a person's reactions, and lapses."""

from typing import ClassVar, Protocol

from slappad.engine.bots import COMMITTED_NS, Bot, Skill
from slappad.engine.chance import Chance
from slappad.pile.flow import Flow
from slappad.pile.layers import Layer, Layers
from slappad.pile.rules import FLIP, PileRules
from slappad.units import from_ms

#: Beyond the flip guard, so that people have time to slap before a bot covers the card.
_FLIP_PAUSE_MS = 700


class PileInPlay(Protocol):
    """What a bot reads of the game."""

    ROLES: ClassVar[tuple[str, str]]
    flow: Flow
    layers: Layers

    @property
    def rules(self) -> PileRules: ...

    def may_flip_from(self) -> int | None: ...

    def has_pad(self, seat: int, role: str) -> bool: ...


class PileBot(Bot):
    def __init__(self, game: PileInPlay, seat: int, skill: Skill, chance: Chance) -> None:
        super().__init__(seat, skill, chance)
        self._game = game
        self._layer: Layer | None = None
        self._taps: list[tuple[int, str]] = []
        self._flip_pause_ns = 0
        self._acted_ns = 0

    def look(self, now_ns: int) -> None:
        game, layer = self._game, self._game.layers.latest
        if layer is not self._layer and layer.sight.shown_ns is not None:
            self._react(layer, layer.sight.shown_ns)
        self.wake_ns = None
        if self._taps:
            self.wake_ns = self._taps[0][0]
        elif (
            game.flow.flipper == self.seat
            and game.has_pad(self.seat, FLIP)
            and (from_ns := game.may_flip_from()) is not None
        ):
            self.wake_ns = max(from_ns, self._acted_ns) + self._flip_pause_ns

    def act(self, now_ns: int) -> str | None:
        self._acted_ns = now_ns
        return self._taps.pop(0)[1] if self._taps else FLIP

    def _react(self, layer: Layer, shown_ns: int) -> None:
        before, self._layer = self._layer, layer
        self._flip_pause_ns = self.chance.about(_FLIP_PAUSE_MS)
        # After a take, a slap that was on its way still lands, and shows its margin.
        if not layer.in_play or (before and before.cue is layer.cue):
            return
        self._taps = [tap for tap in self._taps if tap[0] - shown_ns < COMMITTED_NS and tap[1] != FLIP]
        tempted = self.chance.happens(self.skill.notices if layer.pattern else self.skill.blunders)
        if tempted and not self._taps and self.seat not in layer.out:
            at_ns = shown_ns + max(
                self.chance.about(self.skill.reaction_ms), from_ms(self._game.rules.reaction_floor_ms)
            )
            self._taps = self._slap(layer, at_ns)

    def _slap(self, layer: Layer, at_ns: int) -> list[tuple[int, str]]:
        """When to hit which pads, to slap this layer."""
        return [(at_ns, self._game.ROLES[0])]
