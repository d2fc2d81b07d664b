"""Reads a record: one that the hub wrote, or one that a person typed."""

import json
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from slappad.config.timing import LONGEST_HOLD_BACK_MS
from slappad.deprecated import OldAttribute, old_keywords
from slappad.errors import UserError
from slappad.records.lines import Item, Line
from slappad.schema import fold_keys, quote
from slappad.table.header import Header
from slappad.table.inputs import Shown
from slappad.textfile import read_text
from slappad.units import from_ms, to_ms

LIMIT_BYTES = 16 * 1024 * 1024
LONGEST_LINE = 64 * 1024
#: For a line that is not JSON.
_REMEDIES = (
    (r"^```", "Remove the lines of backticks"),
    (r"^(#|//)", "A record has no comments"),
    (r"^[\[\]]$|^\[\s*\{|\},$", "Put no [brackets] around the lines, and no comma between them"),
    (r",\s*[}\]]", "Remove the comma before the closing bracket"),
    (r"[\u201c\u201d]|[{,]\s*['\u2018]|[{,]\s*\w+\s*:", 'Put keys and text in straight "double quotes"'),
    (r"(?i:yes|no|on|off)\s*[,}]|True|False", "Write true or false, in lower case"),
    (r":\s*[\d.]+\s*m?s\b", "Write times in milliseconds, with no unit"),
)

log = logging.getLogger("slappad")


@old_keywords(terms="header")
@dataclass
class Record:
    header: Header
    #: In order of arrival.
    items: list[Item] = field(default_factory=list)
    #: What the hub decided at the time, by line number.
    rulings: dict[int, dict[str, Any]] = field(default_factory=dict)
    end_ns: int = 0
    terms = OldAttribute("header")


class BrokenRecord(UserError):
    """Its first line is sound, but a later one is not."""

    def __init__(self, message: str, sound_part: Record, line: int, torn: bool) -> None:
        super().__init__(message)
        self.sound_part = sound_part
        self.line = line
        #: The hub was cut off while it wrote this line, the last.
        self.torn = torn


def read_record(path: Path) -> Record:
    return parse_record(read_text(path, LIMIT_BYTES), str(path))


def read_so_far(path: Path) -> Record:
    """Without a last line that the hub has not finished."""
    try:
        return read_record(path)
    except BrokenRecord as broken:
        if not broken.torn:
            raise
        log.warning("%s, line %d: the hub was cut off as it wrote this line, so it is left out.", path, broken.line)
        return broken.sound_part


def parse_record(text: str, name: str) -> Record:
    lines = _filled_lines(text)
    number, first = next(lines, (0, ""))
    if not first:
        raise UserError(f'{name}: it is empty. A record starts with a line such as {{"slappad": 1, "game": ...}}.')
    where = f"{name}, line {number}"
    record = Record(Header.parse(_object(first, where), where))
    for number, line in lines:
        try:
            _add(record, line, number, f"{name}, line {number}")
        except UserError as error:
            torn = record.header.live is not None and number == text.count("\n") + 1
            raise BrokenRecord(str(error), record, number, torn) from None
    return record


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    # Joining files can leave a byte order mark at the start of any line.
    lines = (line.lstrip("\ufeff").strip() for line in text.split("\n"))
    return ((number, line) for number, line in enumerate(lines, 1) if line)


def _add(record: Record, line: str, number: int, where: str) -> None:
    data, header = _object(line, where), record.header
    if "event" in data:
        record.rulings[number] = data
        ns = from_ms(Line.parse({"ms": data.get("ms", 0)}, where).ms)
        record.end_ns = max(record.end_ns, ns)
        return
    parsed = Line.parse(data, where)
    ns = from_ms(parsed.ms)
    if ns < record.end_ns - from_ms(LONGEST_HOLD_BACK_MS):
        raise UserError(
            f"{where}: {to_ms(ns)} ms comes after {to_ms(record.end_ns)} ms. Put the lines in order of time: they "
            f"may run back by {LONGEST_HOLD_BACK_MS} ms at most."
        )
    try:
        item = parsed.item(header.seated, header.roles)
    except ValueError as error:
        raise UserError(f"{where}: {error}") from None
    if isinstance(item, Shown) and not header.live:
        raise UserError(f'{where}: "shown" needs "live" in the first line. Without it, each card shows at once.')
    record.end_ns = max(record.end_ns, ns)
    if item:
        record.items.append(item)


def _object(line: str, where: str) -> dict[str, Any]:
    if len(line) > LONGEST_LINE:
        raise UserError(f"{where}: longer than the limit of {LONGEST_LINE:,} characters. Is it the right file?")
    try:
        data = json.loads(line, object_pairs_hook=_no_repeats)
        if isinstance(data, dict):
            return fold_keys(data)
        reason = "it is not an object"
    except json.JSONDecodeError as error:
        reason = f"not JSON at column {error.colno} ({error.msg})"
        reason += next((f". {remedy}" for sign, remedy in _REMEDIES if re.search(sign, line)), "")
    except ValueError as error:
        reason = str(error)
    except RecursionError:
        reason = "it is nested too deeply"
    raise UserError(f'{where}: {reason}. Each line is one object, such as {{"ms": 1000, "pad": "1.flip"}}.')


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise ValueError(f"{quote(key)} is given twice")
        data[key] = value
    return data
