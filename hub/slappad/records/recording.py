"""A record as other programs get it: replayed into the news that the table gave at the time."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from slappad.engine.events import Event, Won
from slappad.errors import UserError
from slappad.records.record import read_so_far
from slappad.records.replay import Replay
from slappad.referee.signals import Hit
from slappad.table.header import Header
from slappad.table.news import GameEnded, GameResult, GameStarted, News
from slappad.table.tally import Tally


class Recording:
    """Reads and replays a record, or raises `UserError` naming its file and line."""

    def __init__(self, path: str | PathLike[str]) -> None:
        if not isinstance(path, str | PathLike):
            raise UserError(f"Recording takes the path of a record, not {type(path).__name__}.")
        record = read_so_far(Path(path))
        replay, tally = Replay(record), Tally(record.header)
        self.header: Header = record.header
        #: None if nobody won.
        self.result: GameResult | None = None
        self.news: list[News] = [GameStarted(record.header)]
        for item in replay.run():
            if isinstance(item, Hit | Event):
                self.news.append(item)
            if isinstance(item, Event):
                tally.count(item)
            if isinstance(item, Won):
                self.result = tally.result(item.seat)
                self.news.append(self.result)
        #: As of the last line.
        self.state: Mapping[str, Any] = replay.match.state()
        self.news.append(GameEnded(record.end_ns, self.state))
        #: The rulings that it holds are not those that this release gives.
        self.differs: bool = replay.difference is not None
