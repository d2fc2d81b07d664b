"""The table of results in docs/developers/benchmarks.md, in which each part's rows can be replaced alone.

The page is the only store: a comment in each row's last cell names its part, and holds its numbers for the plot.
"""

import json
import re

from tests.bench.row import Row

BEGIN, END = "<!-- results -->\n", "<!-- end of results -->\n"
HEAD = ("| What | slappad | Beside | Target | Met |", "|---|---|---|---|---|")
_VERDICTS = {True: "yes", False: "**no**", None: ""}
_NOTE = re.compile(r"<!-- (\{.*\}) --> \|$")


def line(row, note=""):
    return f"| {row.what} | {row.slappad} | {row.peer} | {row.target} | {_VERDICTS[row.met]}{note} |"


def _noted(part, row, machine):
    note = {"part": part} | ({"machine": machine} if machine else {})
    if row.plot:
        bars = {label: round(value, 3) for label, value in row.plot.items()}
        note |= {"title": row.title or row.what, "unit": row.unit, "bars": bars}
    return line(row, f" <!-- {json.dumps(note, ensure_ascii=False, separators=(',', ':'))} -->")


def _notes(page):
    """Each row that names its part, with its note."""
    lines = page.partition(BEGIN)[2].partition(END)[0].splitlines()
    return [(text, json.loads(found[1])) for text in lines if (found := _NOTE.search(text))]


def with_results(page, measured, order, machine):
    """The page with the rows of the parts in `measured` replaced."""
    table = {part: [text for text, note in _notes(page) if note["part"] == part] for part in order}
    machines = {note["part"]: note["machine"] for _, note in _notes(page) if "machine" in note}
    for part, rows in measured.items():
        table[part] = [_noted(part, row, None if index else machine) for index, row in enumerate(rows)]
        machines[part] = machine
    parts_on = {}
    for part in filter(table.get, order):
        parts_on.setdefault(machines[part], []).append(f"`{part}`")
    where = [name if len(parts_on) == 1 else f"{name} ({', '.join(parts)})" for name, parts in parts_on.items()]
    lines = [f"Measured on {'; '.join(where)}.", "", *HEAD, *(text for rows in table.values() for text in rows)]
    before, _, rest = page.partition(BEGIN)
    return before + BEGIN + "\n".join(lines) + "\n" + END + rest.partition(END)[2]


def plotted(page):
    """As much of the page's rows as the plot needs."""
    notes = (note for _, note in _notes(page) if "bars" in note)
    return [Row(note["title"], "", "", "", None, note["bars"], note["unit"]) for note in notes]
