"""Faults that the user can mend."""

import unicodedata

_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class UserError(Exception):
    """Bad input or missing hardware. The message names the cause and the remedy; commands exit with status 2."""


class PartFailed(Exception):
    """Why the hub stopped by itself. The traceback is in the log already; commands exit with status 1."""


def printable(text: str) -> str:
    """Spell out control characters, so that a name or a file cannot steer the terminal."""
    return "".join(
        ascii(char)[1:-1]
        if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in _DIRECTION_OVERRIDES
        else char
        for char in text
    )


def encodable(text: str) -> str:
    """Spell out lone surrogates, which JSON and file names can bring in, and which UTF-8 cannot hold."""
    return text.encode(errors="backslashreplace").decode()
