"""TOML as people type it: forgiven where there is only one meaning, and explained where there is none."""

import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from slappad.config.mending import mended
from slappad.errors import UserError
from slappad.schema import quote

#: Dots, brackets and braces on one line. tomllib's time and memory grow with the square of a dotted key's length.
MOST_NESTING = 100
_LONGEST_MENDED = 100

# A string that is never closed runs to the end of its line or the file, so that no text is scanned twice.
_STRING_OR_COMMENT = re.compile(
    r'''("""(?:\\.?|[^\\])*?(?:"{3,5}|\Z)|\'\'\'.*?(?:'{3,5}|\Z)|"(?:\\[^\n]|[^"\n])*"?|'[^'\n]*'?|\#[^\n]*)''',
    re.DOTALL,
)
_MINDS_CASE = re.compile(r"\b(?:true|false)\b|\b0x|(?<=\[)[ \t]*player\b", re.IGNORECASE)
_BARE_PIN = re.compile(r"(?i)(\bhost[-_]pin[ \t]*=[ \t]*)(0[0-9]+)(?=[ \t]*(?:[\n,}]|$))")
#: What comes along with text copied from a web page, or joined from two files.
_INVISIBLE = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u3000": " ", "\u200b": None, "\ufeff": None})
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_REMEDIES = (
    (r"^Cannot .*\n\[+ *player *\]", "Write [[player]], with double brackets, above each player."),
    (
        r"^Cannot .*\n\[",
        "That section is given twice. Move the lines under this heading up to the first, and remove it.",
    ),
    (r"^Cannot .*\n(name|pads|columns|led|handicap_ms)\b", "It is given twice. Each player needs a [[player]] line."),
    (r"^Cannot (overwrite|declare|mutate|redefine)|^Duplicate", "It is given twice. Remove one."),
    (r"[\u2018\u2019\u201c-\u201e]", 'Use straight quotes, as in name = "Red".'),
    (r"\n.*\\", "Put text that has a backslash in 'single quotes'."),
    (r"\n```", "Remove the lines of backticks that were copied along with it."),
    (r"\n\s*(;|//)", "A comment starts with #."),
    (r"(?i)\n(?!.*driver).*=\s*(none|null|nil)?\s*(#[^\"']*)?$", "Give it a value, or remove the line."),
)
_ANY_LINE = 'A line is [section] or key = value, as in name = "Red", handicap_ms = 200 or pads = [17, 22].'
_SECRET = r"(?i)mqtt|broker|pass|pwd?\b|secret|token|host.?pin|:.*@"
_HEADING = r"(?m)^[ \t]*\[+[\w .-]+\]+"
_SECRET_LINE = "It is not shown, as it may hold a password. Write each key once, as key = 'text in single quotes'."


def read_toml(text: str, name: str, would_load: Callable[[dict[str, Any]], bool] = bool) -> dict[str, Any]:
    """A mended line is advised only if it `would_load` under its heading."""
    text = standard_toml(text)
    for number, line in enumerate(_without_text(text).split("\n"), 1):
        if sum(map(line.count, ".[{")) > MOST_NESTING:
            raise UserError(f"{name}, line {number}: nested too deeply for settings. Is it the right file?")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{name}, {_explain(str(error), text, would_load)}") from None
    except (RecursionError, ValueError):
        raise UserError(f"{name}: a value is too long or nested too deeply. Is it the right file?") from None


def standard_toml(text: str) -> str:
    """Outside strings and comments: plain spaces, and lower case wherever TOML itself minds the case."""
    pieces = _STRING_OR_COMMENT.split(text)
    pieces[::2] = (_MINDS_CASE.sub(lambda found: found[0].lower(), code.translate(_INVISIBLE)) for code in pieces[::2])
    # TOML has no numbers with a leading zero, but a PIN may have one.
    pieces[::2] = (_BARE_PIN.sub(r'\1"\2"', code) for code in pieces[::2])
    return "".join(pieces)


def comments(text: str) -> list[str]:
    return [piece.rstrip() for piece in _STRING_OR_COMMENT.findall(text) if piece.startswith("#")]


def is_written(pattern: str, text: str) -> bool:
    """Whether `pattern` is in the text, outside its strings and comments."""
    return re.search(pattern, _without_text(text), re.IGNORECASE) is not None


def _without_text(text: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)


def _explain(message: str, text: str, would_load: Callable[[dict[str, Any]], bool]) -> str:
    lines = text.rstrip().split("\n")
    place = _PLACE.search(message)
    number = min(int(place[1]), len(lines)) if place and place[1] else len(lines)
    if _may_be_secret(lines[:number]):
        return f"line {number}: not valid TOML. {_SECRET_LINE}"
    reason, line = _PLACE.sub("", message)[:80], lines[number - 1].strip()[:200]
    remedy = next((remedy for sign, remedy in _REMEDIES if re.search(sign, f"{reason}\n{line}")), None)
    if remedy is None:
        meant = mended(line) if len(line) <= _LONGEST_MENDED else None
        heading = "".join(re.findall(_HEADING, "\n".join(lines[:number]))[-1:])
        with suppress(tomllib.TOMLDecodeError):
            remedy = f"Write: {meant}" if meant and would_load(tomllib.loads(f"{heading}\n{meant}")) else None
    return f"line {number}: {quote(line)} is not valid TOML ({reason[:1].lower()}{reason[1:]}). {remedy or _ANY_LINE}"


def _may_be_secret(lines: list[str]) -> bool:
    """Whether the last of these lines looks like a password's, or is under `[mqtt]`."""
    headings = re.findall(_HEADING, "\n".join(lines))
    return any(re.search(_SECRET, text) for text in (lines[-1].strip()[:200], *headings[-1:]))
