""" "Stop Thief!": whether a slap on a thief comes with the call."""

from dataclasses import dataclass

from slappad.engine.events import Event, Names
from slappad.engine.why import Explanation, Why
from slappad.games.slamwich.cards import THIEF, Pattern
from slappad.games.slamwich.rules import SlamwichRules, ThiefCall
from slappad.pile.events import PileReason
from slappad.pile.layers import Layer
from slappad.units import from_ms


class ThiefReason(Why):
    NO_CALL = 'they had not called "Stop Thief!"', "Tap flip first, then slap", "call"
    NO_SHOUT = 'nobody called "Stop Thief!"', "No shout was heard", "late"
    CALL_MISSED = 'they had not called "Stop Thief!" in time', "Too late to call", "late", "NO_CALL"
    SHOUT_FIRST = 'flips wait for "Stop Thief!"', "Thief: shout, don't flip", "shout", PileReason.EARLY_FLIP


@dataclass(frozen=True, slots=True)
class Called(Event):
    name = "call"

    #: None for a shout, which could be anyone's.
    seat: int | None

    @property
    def doer(self) -> int | None:
        return self.seat

    def explain(self) -> Explanation | None:
        return Explanation(self.seat, "called", "Called! Now slap", "slap") if self.seat else None

    def tell(self, names: Names) -> str:
        return f'{"Someone" if self.seat is None else names[self.seat]} calls "Stop Thief!"'


@dataclass(frozen=True, slots=True)
class ShoutAwaited(Event):
    """A slap on a thief will be good if the microphone hears the call in time."""

    name = "await-shout"

    seat: int

    def explain(self) -> Explanation:
        return Explanation(self.seat, "await-shout", 'Now shout "Stop Thief!"', "shout")

    def tell(self, names: Names) -> str:
        return f'{names[self.seat]}\'s slap waits for "Stop Thief!"'


class ThiefCalls:
    def __init__(self, rules: SlamwichRules) -> None:
        self._kind = rules.thief_call
        self._window_ns = from_ms(rules.call_ms)

    def wanted(self, layer: Layer, hears_shouts: bool) -> ThiefCall | None:
        if not layer.in_play or layer.pattern is not Pattern.THIEF:
            return None
        return "honour" if self._kind == "mic" and not hears_shouts else self._kind

    def is_open(self, layer: Layer, ns: int, kind: ThiefCall) -> bool:
        """Whether a call of this kind can be made now."""
        on_thief = layer.in_play and layer.top[-1] == THIEF
        return kind == self._kind and on_thief and layer.cue.is_fresh(ns, self._window_ns)

    def shout_due(self, layer: Layer, hears_shouts: bool) -> int | None:
        """If play must wait for a shout, until when."""
        if self.wanted(layer, hears_shouts) != "mic" or layer.calls.shout_ns is not None:
            return None
        return layer.cue.after(self._window_ns)
