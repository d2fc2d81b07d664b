"""What a hit on a pad asks for, under each kind of controls."""

from abc import ABC, abstractmethod

from slappad.engine.rules import COLUMN_ROLES
from slappad.games.spit.events import SpitReason
from slappad.games.spit.layout import COLUMNS, PILE_ROLES, Layout
from slappad.games.spit.view import Move


class Controls(ABC):
    #: The hub stacks and fills for the players.
    tidies = False
    #: The player says which card to play.
    picks_card = True

    def __init__(self) -> None:
        self.selected: dict[int, int] = {}

    @abstractmethod
    def attempts(self, layout: Layout, seat: int, role: str) -> list[Move]:
        """The moves that this hit could mean, best first, legal or not. With none, the hit is free."""

    def free_hit(self, layout: Layout, seat: int, role: str) -> bool:
        """Act on a hit that attempts no move. Returns whether it did anything."""
        return False

    def why_no_move(self, role: str) -> SpitReason:
        """For a hit that attempted no move and did nothing else."""
        return SpitReason.EMPTY_COLUMN if role in COLUMN_ROLES else SpitReason.NO_MOVE

    @abstractmethod
    def next_tap(self, seat: int, move: Move) -> str:
        """The pad to hit next, to make this move."""


class PileControls(Controls):
    tidies = True
    picks_card = False

    def attempts(self, layout: Layout, seat: int, role: str) -> list[Move]:
        if role not in PILE_ROLES:
            return []
        return [Move(column, PILE_ROLES.index(role)) for column in layout.sides[seat].deepest_first()]

    def why_no_move(self, role: str) -> SpitReason:
        return SpitReason.PILE_PADS

    def next_tap(self, seat: int, move: Move) -> str:
        return PILE_ROLES[move.pile or 0]


class ColumnControls(Controls):
    def attempts(self, layout: Layout, seat: int, role: str) -> list[Move]:
        if role not in COLUMN_ROLES:
            return []
        column, side = COLUMN_ROLES.index(role), layout.sides[seat]
        stacks_then_gaps = sorted(range(COLUMNS), key=lambda other: side.rank(other) is None)
        own_pile = seat - 1
        return [
            Move(column, own_pile),
            Move(column, 1 - own_pile),
            *(Move(column, None, to) for to in stacks_then_gaps),
        ]

    def why_no_move(self, role: str) -> SpitReason:
        return SpitReason.COLUMN_PADS

    def next_tap(self, seat: int, move: Move) -> str:
        return COLUMN_ROLES[move.column]


class SelectControls(Controls):
    def attempts(self, layout: Layout, seat: int, role: str) -> list[Move]:
        column = self.selected.get(seat)
        if column is None or role == COLUMN_ROLES[column]:
            return []
        return [
            Move(column, PILE_ROLES.index(role)) if role in PILE_ROLES else Move(column, None, COLUMN_ROLES.index(role))
        ]

    def free_hit(self, layout: Layout, seat: int, role: str) -> bool:
        if self.selected.pop(seat, None) is not None:
            return True
        if role in COLUMN_ROLES and layout.sides[seat].rank(COLUMN_ROLES.index(role)):
            self.selected[seat] = COLUMN_ROLES.index(role)
        return seat in self.selected

    def next_tap(self, seat: int, move: Move) -> str:
        selected = self.selected.get(seat)
        if selected != move.column:
            return COLUMN_ROLES[move.column if selected is None else selected]
        return COLUMN_ROLES[move.onto or 0] if move.pile is None else PILE_ROLES[move.pile]


CONTROLS: dict[str, type[Controls]] = {"piles": PileControls, "columns": ColumnControls, "select": SelectControls}
