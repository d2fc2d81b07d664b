"""When two names are one person's, and what a guest may call themselves."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import count

from slappad.errors import UserError

#: Short enough for the panel's tiles and a row of the TV's leaderboard.
LONGEST_GUEST_NAME = 20
#: Joiners and variation selectors. They draw nothing themselves, but shape Persian, Indic scripts, Mongolian and emoji.
_SHAPERS = re.compile("[\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]")
#: What else draws nothing, apart from control and format characters: Unicode's default ignorables, and blank symbols.
_BLANKS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u2065\u2800\u3164\uffa0\ufff0-\ufffc\U00016fe4\U0001d159\U000e0000-\U000e0fff]"
)
#: The flags of England, Scotland and Wales are spelt with tags, which draw nothing anywhere else.
_FLAGS = ["🏴" + "".join(chr(0xE0000 + ord(tag)) for tag in f"gb{land}\x7f") for land in ("eng", "sct", "wls")]
_PIECE = re.compile("|".join([*_FLAGS, "."]), re.DOTALL)
#: What each of these is taken for, once case and compatibility forms are folded.
_ALIKE = {
    "'": "`\u02b9\u02bb\u02bc\u02bd\u02be\u02bf\u02c8\u02ca\u02cb\u055a\u05f3\u2018\u2019\u201b\u2032\u2035\ua78c",
    "''": '"\u02ba\u02ee\u05f4\u201c\u201d\u201f',
    "-": "\u02d7\u058a\u05be\u2010\u2012\u2013\u2014\u2015\u2043\u2212\u2500",
    "·": "\u2022\u2027\u2219\u22c5\u2e31\u30fb",
    ",": "\u201a\u066b",
    ":": "\u02d0\u0589\u2236\ua789",
    "/": "\u2044\u2215",
    "!": "\u01c3",
    "*": "\u204e\u2217",
    "~": "\u223c\u301c",
    "đ": "ð",
    # Cyrillic and Greek letters that look Latin in both cases.
    **dict(zip("aceijpsxy", "\u0430\u0441\u0435\u0456\u0458\u0440\u0455\u0445\u0443", strict=True)),
    "o": "\u043e\u03bf",
}
_PLAIN = str.maketrans({twin: plain for plain, twins in _ALIKE.items() for twin in twins})
#: Those that look Latin only as capitals. In a name with no Latin letter they are left to their own alphabet.
_AMONG_LATIN = str.maketrans(
    "\u0432\u043a\u043c\u043d\u0442\u03b1\u03b2\u03b5\u03b6\u03b7\u03b9\u03ba\u03bc\u03bd\u03c1\u03c4\u03c5\u03c7",
    "bkmhtabezhikmnptyx",
)


@lru_cache(maxsize=1024)
def person(name: str) -> str:
    """The same for names that differ only in case and spacing, or that are drawn alike. Accents tell people apart.

    The scores store this, so a change here needs an upgrade of their file.
    """
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", _drawn(name, shapers=False)).casefold())
    if re.search("[a-z]", folded):
        folded = folded.translate(_AMONG_LATIN)
    # An acute accent on its own passes for an apostrophe, and a dot over an i is the dot that it had.
    folded = folded.translate(_PLAIN).replace(" \u0301", "'").replace("i\u0307", "i")
    return " ".join(folded.split()) or name


def is_blank(name: str) -> bool:
    return not _drawn(name, shapers=False).strip()


def told_apart(names: Sequence[str], longest: int) -> list[str]:
    """Of "Ada" and "ada", the second becomes "ada 2". Earlier releases could seat both."""
    apart: list[str] = []
    for name in names:
        if person(name) in map(person, apart):
            numbered = (f"{name[: longest - len(str(number)) - 1]} {number}" for number in count(2))
            name = next(each for each in numbered if person(each) not in map(person, (*names, *apart)))
        apart.append(name)
    return apart


def guest_name(typed: str) -> str:
    """What a guest typed, without stray spaces or control characters. Raises `UserError` if it is no name."""
    words = _drawn(typed[: 10 * LONGEST_GUEST_NAME], shapers=True).split()
    name = unicodedata.normalize("NFC", " ".join(word for word in words if not is_blank(word)))
    if not any(unicodedata.category(each)[0] in "LNS" for each in name):
        raise UserError("Type a name.")
    if len(name) > LONGEST_GUEST_NAME:
        raise UserError(f"A name has at most {LONGEST_GUEST_NAME} characters.")
    return name


def _drawn(text: str, shapers: bool) -> str:
    def is_kept(piece: str) -> bool:
        if piece in _FLAGS or piece.isspace():
            return True
        if _SHAPERS.match(piece):
            return shapers
        return unicodedata.category(piece) not in ("Cc", "Cf", "Cs") and not _BLANKS.match(piece)

    return "".join(filter(is_kept, _PIECE.findall(text)))
