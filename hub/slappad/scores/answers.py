"""What the scores can tell a host or a guest, beyond the leaderboard, and the scores as rows and as CSV."""

import csv
import io
import unicodedata
from dataclasses import asdict, dataclass, fields
from typing import Any

from slappad.errors import printable
from slappad.table.scene import Scores, Standing


@dataclass(frozen=True, slots=True)
class KnownName:
    name: str
    hidden: bool
    #: Of all time.
    games: int
    #: Whether they have finished a game tonight.
    tonight: bool


@dataclass(frozen=True, slots=True)
class Ranked:
    standing: Standing
    #: From 1. Those with the same wins and games share a rank. None for a hidden name.
    rank: int | None
    #: How many are on that leaderboard.
    out_of: int


@dataclass(frozen=True, slots=True)
class PlayedGame:
    game: str
    won: bool
    slips: int
    players: int
    tonight: bool


@dataclass(frozen=True, slots=True)
class OwnResults:
    name: str
    #: None with no game.
    tonight: Ranked | None = None
    all_time: Ranked | None = None
    #: Newest first.
    latest: tuple[PlayedGame, ...] = ()


def as_rows(scores: Scores) -> list[dict[str, Any]]:
    return [
        {"period": period}
        | {key: round(value, 3) if isinstance(value, float) else value for key, value in asdict(row).items()}
        for period, rows in (("tonight", scores.tonight), ("all-time", scores.all_time))
        for row in rows
    ]


def as_csv(scores: Scores) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, ["period", *(field.name for field in fields(Standing))])
    writer.writeheader()
    writer.writerows(row | {"name": _cell(row["name"])} for row in as_rows(scores))
    return text.getvalue()


def _cell(name: str) -> str:
    """An apostrophe stops a spreadsheet from running it as a formula. In many countries a semicolon starts a cell."""
    return ";".join(
        "'" * unicodedata.normalize("NFKC", part).lstrip(' "').startswith(("=", "+", "-", "@")) + part
        for part in printable(name).split(";")
    )
