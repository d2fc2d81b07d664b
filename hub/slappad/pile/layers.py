"""The pile as it looked after each recent card, so that a slap is judged on what the slapper could have seen."""

from collections import deque
from dataclasses import dataclass, field

from slappad.engine.sight import Sight
from slappad.pile.patterns import Patterns, Pile

#: More than can go by unseen: one flip, and a slip by everyone.
_KEPT = 16


@dataclass(slots=True)
class Calls:
    """Who has called out for one card, in a game where a slap can need a call."""

    seats: set[int] = field(default_factory=set)
    shout_ns: int | None = None


@dataclass(frozen=True, slots=True)
class Layer:
    sight: Sight
    #: The cards that the screens show, top card last.
    top: tuple[str, ...]
    pattern: str | None
    #: What a slap on this layer reacts to. A penalty card that goes under the pile leaves it as it was.
    cue: Sight
    calls: Calls
    #: The seats that were out, once this card was down.
    out: frozenset[int]
    #: False for the pile as it is dealt or left by a take.
    in_play: bool = True
    covers_pattern: bool = False
    #: How many flips the game had had.
    flips: int = 0
    #: Those of `top` that are penalty cards, by how far down they are.
    penalties: tuple[int, ...] = ()
    #: The pile's first card, if a pattern needs it.
    first: str | None = None


class Layers:
    def __init__(self, floor_ns: int, patterns: Patterns) -> None:
        self._patterns = patterns
        self._floor_ns = floor_ns
        self._layers: deque[Layer] = deque(maxlen=_KEPT)

    @property
    def latest(self) -> Layer:
        return self._layers[-1]

    @property
    def previous(self) -> Layer:
        return self._layers[-2]

    def restart(self, sight: Sight, pile: Pile, out: set[int]) -> None:
        self._layers.clear()
        self.add(sight, pile, out)

    def add(self, sight: Sight, pile: Pile, out: set[int], under: bool = False, flips: int = 0) -> None:
        patterns, below = self._patterns, self._layers[-1] if self._layers else None
        made, top = patterns.find(pile), tuple(pile[-patterns.depth :])
        cue, calls = (below.cue, below.calls) if below and under and made == below.pattern else (sight, Calls())
        covers = below is not None and below.pattern is not None and made is None
        penalties = tuple(depth for depth in range(len(top)) if len(pile) - 1 - depth in pile.penalties)
        first = pile[pile.first] if patterns.needs_first and pile else None
        self._layers.append(
            Layer(sight, top, made, cue, calls, frozenset(out), below is not None, covers, flips, penalties, first)
        )

    def seen(self, ns: int) -> Layer:
        """The newest layer that anyone could have reacted to by `ns`."""
        return next(
            (layer for layer in reversed(self._layers) if not layer.sight.is_fresh(ns, self._floor_ns)), self._layers[0]
        )
