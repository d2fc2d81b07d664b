"""The scores as rows for other programs, and as CSV."""

import csv
import io
import unicodedata
from dataclasses import asdict, fields
from typing import Any

from slappad.errors import printable
from slappad.table.scene import Scores, Standing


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
