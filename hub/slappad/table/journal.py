"""What the table needs of whoever keeps its records."""

from typing import Protocol

from slappad.deprecated import old_keywords
from slappad.engine.events import Event
from slappad.table.header import Header, Live
from slappad.table.inputs import Input, Pause
from slappad.table.news import GameResult


class Journal(Protocol):
    """Keeps the record of one game at a time. Every call returns at once."""

    def new_mark(self) -> Live:
        """What tells the next game from all others."""

    @old_keywords(terms="header")
    def begin(self, header: Header) -> None: ...

    def write(self, item: Input | Pause | Event) -> None: ...

    def finish(self, result: GameResult) -> None:
        """The game is won. The last race's margins may still follow."""

    def end(self, ns: int) -> None:
        """The game is done with, won or not, and is never to be resumed."""
