"""Where the cards are and which moves are legal: Spit without time.

Invariants: a column with cards has at least one face up, and its face-up cards are of one rank.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from slappad.cards import RANKS
from slappad.games.spit.view import Move, PileView

#: The pads of piles 0 and 1.
PILE_ROLES = ("left", "right")
COLUMNS = 5
_ROWS = [column for row in range(COLUMNS) for column in range(row, COLUMNS)]


def neighbours(ace_wraps: bool) -> dict[str, set[str]]:
    """The ranks that may be played on each rank."""
    steps = (1, len(RANKS) - 1) if ace_wraps else (1,)
    return {rank: {other for to, other in enumerate(RANKS) if abs(to - at) in steps} for at, rank in enumerate(RANKS)}


@dataclass(slots=True)
class Column:
    #: Bottom card first.
    cards: list[str] = field(default_factory=list)
    face_up: int = 0

    @property
    def face_down(self) -> int:
        return len(self.cards) - self.face_up

    def lift(self, count: int) -> list[str]:
        lifted, self.cards = self.cards[-count:], self.cards[:-count]
        self.face_up = (self.face_up - count) or min(1, len(self.cards))
        return lifted


class Side:
    """One player's columns and stock."""

    def __init__(self, hand: Sequence[str]) -> None:
        self.columns = [Column() for _ in range(COLUMNS)]
        for index, card in zip(_ROWS, hand, strict=False):
            self.columns[index].cards.append(card)
            self.columns[index].face_up = 1
        #: Top card first.
        self.stock = list(hand[len(_ROWS) :])
        self.has_pile = bool(self.stock)

    @property
    def in_columns(self) -> int:
        return sum(len(column.cards) for column in self.columns)

    @property
    def count(self) -> int:
        return self.in_columns + len(self.stock)

    def rank(self, column: int) -> str | None:
        cards = self.columns[column].cards
        return cards[-1] if cards else None

    def tidying(self) -> list[Move]:
        """Every stack, then every fill that uncovers a card; those from the deepest column first."""
        ranks = [column.cards[-1] if column.cards else None for column in self.columns]
        if None not in ranks and len(set(ranks)) == COLUMNS:
            return []
        full = [index for index in self.deepest_first() if ranks[index]]
        moves = [Move(one, onto=other) for one in full for other in full if one != other and ranks[one] == ranks[other]]
        if None in ranks:
            moves += [Move(one, onto=ranks.index(None)) for one in full if self.columns[one].face_down]
        return moves

    def deepest_first(self) -> list[int]:
        depths = [column.face_up - len(column.cards) for column in self.columns]
        return sorted(range(COLUMNS), key=depths.__getitem__)

    def shift(self, column: int, onto: int, fill_one: bool = False) -> None:
        one = fill_one and not self.columns[onto].cards
        lifted = self.columns[column].lift(1 if one else self.columns[column].face_up)
        self.columns[onto].cards += lifted
        self.columns[onto].face_up += len(lifted)


class Layout:
    def __init__(self, hands: Sequence[Sequence[str]], ace_wraps: bool, fill_one: bool = False) -> None:
        self.sides = {seat: Side(hand) for seat, hand in enumerate(hands, 1)}
        #: Seat 1's, then seat 2's; bottom card first.
        self.piles: tuple[list[str], list[str]] = ([], [])
        self._neighbours = neighbours(ace_wraps)
        self._fill_one = fill_one

    def fits(self, rank: str | None, top: str | None) -> bool:
        return top is not None and rank in self._neighbours[top]

    def top(self, pile: int) -> str | None:
        return self.piles[pile][-1] if self.piles[pile] else None

    def pile_views(self) -> tuple[PileView, ...]:
        sides = enumerate(self.sides.values())
        return tuple(PileView(self.top(pile), len(self.piles[pile]), side.has_pile) for pile, side in sides)

    def is_legal(self, seat: int, move: Move) -> bool:
        side = self.sides[seat]
        rank = side.rank(move.column)
        if move.pile is not None:
            return self.fits(rank, self.top(move.pile))
        return rank is not None and move.onto not in (None, move.column) and side.rank(move.onto or 0) in (None, rank)

    def plays(self, seat: int) -> list[Move]:
        """Every card that fits a pile; those from the deepest column first."""
        side = self.sides[seat]
        moves = [
            Move(index, pile)
            for pile, cards in enumerate(self.piles)
            if cards
            for index, column in enumerate(side.columns)
            if column.cards and column.cards[-1] in self._neighbours[cards[-1]]
        ]
        return sorted(moves, key=lambda move: -side.columns[move.column].face_down) if len(moves) > 1 else moves

    def useful_moves(self, seat: int) -> list[Move]:
        """The moves that keep the game from being stuck."""
        return self.plays(seat) or self.sides[seat].tidying()

    def make(self, seat: int, move: Move) -> None:
        if move.pile is not None:
            self.piles[move.pile].extend(self.sides[seat].columns[move.column].lift(1))
        elif move.onto is not None:
            self.sides[seat].shift(move.column, move.onto, self._fill_one)

    def tidy(self, seat: int) -> None:
        while moves := self.sides[seat].tidying():
            self.make(seat, moves[0])

    def spit(self) -> tuple[str | None, ...]:
        """The card that each seat turned, if it had one."""
        cards = tuple(side.stock.pop(0) if side.stock else None for side in self.sides.values())
        for pile, card in zip(self.piles, cards, strict=True):
            if card:
                pile.append(card)
        return cards

    def gather(self, taken: Sequence[int]) -> None:
        """Each seat's columns, and the pile that it took, join its stock."""
        for side, pile in zip(self.sides.values(), taken, strict=True):
            side.stock += [card for column in side.columns for card in column.cards] + self.piles[pile]
            side.columns = [Column() for _ in range(COLUMNS)]
        self.piles = ([], [])
