"""The pile, and what may be slapped on it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple


class Pile(list[str]):
    """A list of cards, top card last, that knows which of them were paid as penalties."""

    def __init__(self, cards: Iterable[str] = ()) -> None:
        super().__init__(cards)
        #: By index.
        self.penalties: set[int] = set()

    @property
    def first(self) -> int:
        """The index of the lowest card that is no penalty."""
        return next(index for index in range(len(self) + 1) if index not in self.penalties)

    def matches(self, depth: int) -> bool:
        """Whether the top card is the same as the one this far below it."""
        return len(self) > depth and self[-1] == self[-1 - depth]

    def pay(self, card: str, under: bool) -> None:
        self.penalties = {0, *(index + 1 for index in self.penalties)} if under else {*self.penalties, len(self)}
        self.insert(0 if under else len(self), card)

    def clear(self) -> None:
        super().clear()
        self.penalties = set()


class Slap(NamedTuple):
    """A pattern that may be slapped."""

    #: For records and, in capitals, for the screens: "double-decker" is shown as "Double Decker".
    name: str
    #: It is never given an empty pile.
    is_on: Callable[[Pile], bool]
    #: For the lesson, top card last.
    example: tuple[str, ...]
    #: The lesson's heading, and its line under the cards.
    heading: str = ""
    text: str = ""
    #: The cards that make it, unless those are the top few, as many as the example has. -1 is the top card, and 0 the
    #: pile's first. The screens show as much of the pile as any pattern needs.
    at: tuple[int, ...] = ()

    @property
    def places(self) -> tuple[int, ...]:
        return self.at or tuple(range(-len(self.example), 0))


def label(name: str) -> str:
    return name.replace("-", " ").title()


class Patterns:
    """Those of one game. Where several fit, the earliest counts."""

    def __init__(self, slaps: Iterable[Slap]) -> None:
        self.by_name = {slap.name: slap for slap in slaps}
        places = {place for slap in self.by_name.values() for place in slap.places}
        #: How many of the top cards the players need to see, and whether they need the first.
        self.depth, self.needs_first = -min(places | {-3}), 0 in places

    def find(self, pile: Pile) -> str | None:
        if pile:
            for slap in self.by_name.values():
                if slap.is_on(pile):
                    return slap.name
        return None
