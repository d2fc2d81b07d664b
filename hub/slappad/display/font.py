"""Pixel fonts, and fitting any text to them.

A sheet in `fonts/` is blocks of glyphs: a line of names, then their rows of pixels side by side, `#` for lit.
"""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageChops

from slappad.display.lettering import BIG, SMALL, TYPESETTER, Rows, can_cut, is_mark, is_right_to_left

ELLIPSIS = "…"
_FOREIGN = re.compile(f"[^ -~{ELLIPSIS}♥]+")
#: Words in another script are set as one, so that those that run from right to left keep their order.
_RUN = re.compile(f"{_FOREIGN.pattern}(?:[ '-]{_FOREIGN.pattern})*")
_PIECE = re.compile(f"({_RUN.pattern})({ELLIPSIS}?)|(.)")
_WORD = re.compile(f"(?:{_RUN.pattern}|[^ ])+")
#: Unicode's marks for text that has a second reading.
_EITHER = re.compile("\ufff9([^\ufff9-\ufffb]*)\ufffa([^\ufff9-\ufffb]*)\ufffb")
#: What Unicode's own decomposition leaves alone.
_PLAIN = str.maketrans(
    dict(zip("øØłŁđĐðÐħĦ\u0131\u2018’“”–—−×·", "oOlLdDdDhHi''\"\"---x-", strict=True))
    | {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "þ": "th", "Þ": "Th"}
)


@cache
def sheet(name: str) -> Mapping[str, Image.Image]:
    glyphs = {}
    for block in (Path(__file__).parent / "fonts" / f"{name}.txt").read_text(encoding="utf-8").split("\n\n"):
        for key, *rows in zip(*(line.split() for line in block.splitlines()), strict=True):
            pixels = "".join(rows).encode().replace(b".", b"\0")
            glyphs[key] = Image.frombytes("1", (len(rows[0]), len(rows)), pixels, "raw", "1;8")
    return glyphs


def enlarge(image: Image.Image, times: int) -> Image.Image:
    return image.resize((image.width * times, image.height * times), Image.Resampling.NEAREST)


def either(words: str, otherwise: str) -> str:
    """Text that is `words` in a font that can letter them, and `otherwise` in one that is too small."""
    return f"\ufff9{words}\ufffa{otherwise}\ufffb"


@lru_cache(maxsize=1024)
def is_lettered(text: str) -> bool:
    """Whether any of it is in another script."""
    return bool(_FOREIGN.search(_tidy(text, lettered=True)))


@lru_cache(maxsize=1024)
def fold(text: str) -> str:
    """Strips accents, drops unknown symbols, and puts a question mark for a run of letters in another script."""
    return _FOREIGN.sub("?", _tidy(text, lettered=False))


@lru_cache(maxsize=1024)
def _tidy(text: str, lettered: bool) -> str:
    """What the pixel fonts have, and other scripts' letters with their marks."""
    glyphs, kept = sheet("regular"), ""
    if glyphs.keys() >= set(text) - {" "}:
        return " ".join(text.split())
    for char in unicodedata.normalize("NFC", _EITHER.sub(r"\1" if lettered else r"\2", text)):
        plain = char if char in glyphs else unicodedata.normalize("NFKD", char).translate(_PLAIN)
        if is_mark(char):
            kept += char if _FOREIGN.match(kept[-1:]) and not "\ufe00" <= char <= "\ufe0f" else ""
        elif char.isalnum() and any(part.isalnum() and part not in glyphs for part in plain):
            kept += char
        else:
            kept += "".join(part for part in plain if part in glyphs or part.isspace())
    return " ".join(kept.split())


class Font:
    def __init__(
        self, glyphs: Mapping[str, Image.Image], height: int, space: int, gap: int = 1, lettering: Rows | None = None
    ) -> None:
        #: Of a capital. Tails hang below it.
        self.height = height
        self._glyphs = {**glyphs, " ": Image.new("1", (space, 1))}
        self._gap = gap
        self._depth = max(glyph.height for glyph in glyphs.values())
        self._lettering = lettering
        # Only what the pixel font spells alone is kept: lettering may arrive later.
        self._cached_width = lru_cache(maxsize=512)(self._width)
        self._cached_sprite = lru_cache(maxsize=256)(self._sprite)

    def spelling(self, text: str) -> str:
        """As `fold`, but it keeps the words in another script that a system font has ready."""
        if not (rows := self._lettering) or not is_lettered(text):
            return fold(text)
        return _RUN.sub(lambda run: run[0] if TYPESETTER.picture(run[0], rows) else "?", _tidy(text, lettered=True))

    def rise(self, text: str) -> int:
        """How far the text's sprite starts above the top of a capital."""
        rows = self._lettering
        return rows.above_baseline - self.height if rows and is_lettered(self.spelling(text)) else 0

    def sprite(self, text: str) -> Image.Image:
        text = self.spelling(text)
        return self._sprite(text) if is_lettered(text) else self._cached_sprite(text)

    def width(self, text: str) -> int:
        return self._width(self.spelling(text)) if is_lettered(text) else self._cached_width(fold(text))

    def shorten(self, text: str, width: int, mark: str = ELLIPSIS) -> str:
        text = self.spelling(text)
        if self.width(text) <= width:
            return text
        short = ""
        for kept in range(1, len(text)):
            start = text[:kept].rstrip()
            if can_cut(text, kept):
                if self.width(start + mark) > width:
                    break
                short = start + mark
        return short

    def wrap(self, text: str, width: int) -> list[str]:
        """Breaks between words where it can, and within a word that is too long for a line."""
        lines: list[str] = []
        for word in _WORD.findall(self.spelling(text)):
            if lines and self.width(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
                continue
            while word:
                lines.append(self.shorten(word, width, mark="") or word[0])
                word = word[len(lines[-1]) :].lstrip()
        return lines

    def _width(self, spelling: str) -> int:
        return max(0, sum(glyph.width + self._gap for glyph, _ in self._spell(spelling)) - self._gap)

    def _spell(self, spelling: str) -> list[tuple[Image.Image, bool]]:
        """Each piece from left to right, and whether it is lettering."""
        pieces: list[tuple[Image.Image, bool]] = []
        for run, ellipsis, char in _PIECE.findall(spelling):
            if char:
                pieces.append((self._glyphs.get(char) or self._glyphs[char.upper()], False))
                continue
            picture = self._lettering and TYPESETTER.picture(run, self._lettering)
            both = [(picture or self._glyphs["?"], bool(picture)), *[(self._glyphs[ELLIPSIS], False)] * len(ellipsis)]
            pieces += both[::-1] if is_right_to_left(run) else both
        return pieces

    def _sprite(self, spelling: str) -> Image.Image:
        rise = self.rise(spelling)
        image = Image.new("1", (self._width(spelling), rise + self._depth))
        x = 0
        for glyph, is_lettering in self._spell(spelling):
            image.paste(glyph, (x, 0 if is_lettering else rise))
            x += glyph.width + self._gap
        return image


def _thickened(glyph: Image.Image) -> Image.Image:
    """Every upright stroke becomes two pixels wide."""
    left, right = (glyph.crop((-shift, 0, glyph.width + 1 - shift, glyph.height)) for shift in (0, 1))
    return ImageChops.logical_or(left, right)


TINY = Font(sheet("tiny"), height=5, space=1)
#: Digits that fit in one page of the panel with a border around them.
COUNTS = Font(sheet("counts"), height=6, space=2)
REGULAR = Font(sheet("regular"), height=7, space=2, lettering=SMALL)
# The bold sheet has only the letters that thickening would spoil.
_BOLD = {char: _thickened(glyph) for char, glyph in sheet("regular").items()} | dict(sheet("bold"))
BOLD = Font(_BOLD, height=7, space=2, lettering=SMALL)
LARGE = Font({char: enlarge(glyph, 2) for char, glyph in _BOLD.items()}, height=14, space=3, gap=2, lettering=BIG)
