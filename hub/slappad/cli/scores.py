"""`slappad scores`: print or export tonight's and all-time scores."""

import os
import stat
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from slappad.cli.console import ConfigOption, JsonOption, say, say_json
from slappad.errors import UserError, printable

if TYPE_CHECKING:
    from slappad.table.scene import Standing

app = typer.Typer()

_HEADINGS = ("#", "Player", "Games", "Wins", "Fastest", "Median", "Slips")


@app.command()
def scores(
    config: ConfigOption = None,
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
) -> None:
    """Print tonight's and all-time scores."""
    from slappad.config import data_folder, load
    from slappad.scores import answers
    from slappad.scores.file import FILE_NAME, ScoresError, reading
    from slappad.scores.night import Moment

    if as_json and as_csv:
        raise UserError("give --json or --csv, not both")
    path = data_folder(load(config)) / FILE_NAME
    try:
        with reading(path) as tables:
            found, _ = tables.read(Moment.now())
    except ScoresError as error:
        raise UserError(f"{path} cannot be read: {error}. {error.fault.remedy}.") from None
    if as_json:
        for row in answers.as_rows(found):
            say_json(row)
    elif as_csv:
        # Excel knows UTF-8 only by a mark at the file's start, which a program on a pipe would take for text.
        output = os.fstat(sys.stdout.fileno())
        starts_a_file = stat.S_ISREG(output.st_mode) and not output.st_size
        sys.stdout.buffer.write(answers.as_csv(found).encode("utf-8-sig" if starts_a_file else "utf-8"))
        sys.stdout.flush()
    else:
        _table("Tonight", found.tonight)
        say()
        _table("All time", found.all_time)


def _table(title: str, rows: "Sequence[Standing]") -> None:
    from rich.cells import cell_len

    say(title)
    if not rows:
        say("  No games yet.")
        return
    cells = (
        (row.rank, _shown(row.name), row.games, row.wins, _ms(row.fastest_ms), _ms(row.median_ms), row.slips)
        for row in rows
    )
    lines = [[str(cell) for cell in line] for line in (_HEADINGS, *cells)]
    rank_width, name_width, *widths = (max(map(cell_len, column)) for column in zip(*lines, strict=True))
    for rank, name, *figures in lines:
        padding = " " * (name_width - cell_len(name))
        say("  ".join(["", rank.rjust(rank_width), name + padding, *map(str.rjust, figures, widths)]))


def _shown(name: str) -> str:
    encoding = sys.stdout.encoding
    return printable(name).encode(encoding, "backslashreplace").decode(encoding)


def _ms(ms: float | None) -> str:
    return "-" if ms is None else f"{ms:.0f} ms"
