"""Works out what was meant by a line that is not TOML, so that the message can show what to type."""

import json
import re
import tomllib

from slappad.schema import plain_number

_TRUTH = {**dict.fromkeys(("yes", "y", "on"), "true"), **dict.fromkeys(("no", "n", "off"), "false")}
#: Keys whose values are any text, even "No" or "007".
_FREE_TEXT = ("name", "folder", "microphone", "chip")
_LISTS = ("pads", "columns")
_ASSIGNMENT = re.compile(r"([\w.-]+)(?:\s*[=:]\s*|\s+)(.+?)\s*(?:#[^\"']*)?")
#: Within brackets or braces: a string, a key, or a bare value.
_PIECE = re.compile(r"""("[^"]*"|'[^']*')|([\w-]+)\s*=|([^\s\[\]{},="'][^\[\]{},="']*)""")


def mended(line: str) -> str | None:
    """The line as TOML, if there is an obvious way to write it."""
    parts = _ASSIGNMENT.fullmatch(line)
    if parts is None:
        return None
    key, value = parts[1].rpartition(".")[2].lower(), parts[2]
    if key in _LISTS and value[0] not in "[{":
        value = f"[{value}]"
    result = f"{parts[1]} = {_nested(key, value) if value[0] in '[{' else _value(key, value)}"
    return result if result != line and _is_toml(result) else None


def _nested(key: str, value: str) -> str:
    def piece(found: re.Match[str]) -> str:
        nonlocal key
        key = (found[2] or key).lower()
        bare = (found[3] or "").rstrip()
        if key in _LISTS and re.fullmatch(r"\d+(\s+\d+)+", bare):
            return ", ".join(bare.split())
        return found[0].replace(bare, _value(key, bare)) if bare else found[0]

    return _PIECE.sub(piece, value)


def _value(key: str, text: str) -> str:
    text = text.rstrip(",;") or text
    if _is_toml(f"a = {text}"):
        return text
    if text[0] in "\"'" or text[-1] in "\"'":
        return json.dumps(text.strip("\"'"), ensure_ascii=False)
    if key == "address" and (digits := re.fullmatch(r"([0-9a-f]{2})h?", text.lower())):
        return f"0x{seven_bit(int(digits[1], 16)):02X}"
    meant = None if key in _FREE_TEXT else _TRUTH.get(text.lower()) or plain_number(key, text)
    return meant or json.dumps(text, ensure_ascii=False)


def seven_bit(address: int) -> int:
    """Many panels are printed with their I2C address shifted left by a bit."""
    return address >> 1 if address in (0x78, 0x7A) else address


def _is_toml(line: str) -> bool:
    try:
        tomllib.loads(line)
    except (ValueError, RecursionError):
        return False
    return True
