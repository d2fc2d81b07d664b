"""Pixel fonts, and fitting any text to them.

A sheet in `fonts/` is blocks of glyphs: a line of names, then their rows of pixels side by side, `#` for lit.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageChops

from slappad.display.accents import ACCENTED, accented, rise_of
from slappad.display.lettering import BIG, SMALL, TYPESETTER, Rows, can_cut, is_mark, is_right_to_left

ELLIPSIS = "…"
#: Letters that are no plain one with an accent, and what stands for each in a font that lacks them.
_LATIN = dict(zip("øØłŁđĐðħĦ\u0131ßæÆœŒþÞ", (*"oOlLdDdhHi", "ss", "ae", "AE", "oe", "OE", "th", "Th"), strict=True))
_FOREIGN = re.compile(f"[^ -~{ELLIPSIS}♥{ACCENTED}{''.join(_LATIN)}]+")
#: Words in another script are set as one, so that those that run from right to left keep their order.
_RUN = re.compile(f"{_FOREIGN.pattern}(?:[ '-]{_FOREIGN.pattern})*")
_PIECE = re.compile(f"({_RUN.pattern})({ELLIPSIS}?)|(.)")
_WORD = re.compile(f"(?:{_RUN.pattern}|[^ ])+")
#: What Unicode's own decomposition leaves alone.
_PLAIN = str.maketrans("Ð\u02bb\u02bc\u2018’“”\u2010–—−×·", "Đ''''\"\"----x-")
_UNACCENTED = str.maketrans(_LATIN | {letter: unicodedata.normalize("NFD", letter)[0] for letter in ACCENTED})
_stand_ins: ContextVar[Mapping[str, str]] = ContextVar("stand_ins")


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


@contextmanager
def standing_in(stand_ins: Mapping[str, str]) -> Iterator[None]:
    """Meanwhile, type that is too small for another script has these words in place of these names."""
    token = _stand_ins.set(stand_ins)
    try:
        yield
    finally:
        _stand_ins.reset(token)


def replaced(text: str, words: Mapping[str, str]) -> str:
    """In one pass, and the longest first."""
    pattern = "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))
    return re.sub(pattern, lambda found: words[found[0]], text) if pattern else text


@lru_cache(maxsize=1024)
def is_lettered(text: str) -> bool:
    """Whether any of it is in another script."""
    return bool(_FOREIGN.search(_tidy(text)))


def unlettered(text: str) -> str:
    """Drops unknown symbols. A run of letters in another script gives way to its stand-in, or to a question mark."""
    return _FOREIGN.sub("?", _tidy(replaced(text, _stand_ins.get({})))) if is_lettered(text) else _tidy(text)


def fold(text: str) -> str:
    """As `unlettered`, and without accents."""
    text = unlettered(text)
    return text if text.isascii() else text.translate(_UNACCENTED)


@lru_cache(maxsize=1024)
def _tidy(text: str) -> str:
    """What the pixel fonts have, and other scripts' letters with their marks."""
    glyphs, kept = sheet("regular"), ""
    if glyphs.keys() >= set(text) - {" "}:
        return " ".join(text.split())
    for char in unicodedata.normalize("NFC", text).translate(_PLAIN):
        plain = char if char in glyphs else unicodedata.normalize("NFKD", char).translate(_PLAIN)
        if is_mark(char):
            kept += char if _FOREIGN.match(kept[-1:]) and not "\ufe00" <= char <= "\ufe0f" else ""
        elif ord(char) in _UNACCENTED or any(
            part.isalnum() and _FOREIGN.match(part) for part in plain * char.isalnum()
        ):
            kept += char
        else:
            kept += "".join(part for part in plain if part in glyphs or part in _LATIN or part.isspace())
    return " ".join(kept.split())


class Font:
    def __init__(
        self,
        glyphs: Mapping[str, Image.Image],
        height: int,
        space: int,
        gap: int = 1,
        lettering: Rows | None = None,
        accents: Mapping[str, Image.Image] | None = None,
    ) -> None:
        #: Of a capital. Tails hang below it.
        self.height = height
        self._glyphs = {**glyphs, " ": Image.new("1", (space, 1))}
        self._gap = gap
        self._lettering = lettering
        self._accents = accents
        self._depth = max(glyph.height for glyph in glyphs.values())
        # Only what the pixel font spells alone is kept: lettering may arrive later.
        self._cached_width = lru_cache(maxsize=512)(self._width)
        self._cached_sprite = lru_cache(maxsize=256)(self._sprite)

    def spelling(self, text: str) -> str:
        """As `fold`, but it keeps what it can: accents, and the words in another script that are ready."""
        if not (rows := self._lettering) or not is_lettered(text):
            return unlettered(text) if self._accents else fold(text)
        return _RUN.sub(lambda run: run[0] if TYPESETTER.picture(run[0], rows) else "?", _tidy(text))

    def rise(self, text: str) -> int:
        """How far the text's sprite starts above the top of a capital."""
        rows, text = self._lettering, self.spelling(text)
        for_lettering = rows.above_baseline - self.height if rows and is_lettered(text) else 0
        return max(for_lettering, 0 if text.isascii() else rise_of(self.height) * any(map(ACCENTED.count, text)))

    def sprite(self, text: str) -> Image.Image:
        text = self.spelling(text)
        return self._sprite(text) if is_lettered(text) else self._cached_sprite(text)

    def width(self, text: str) -> int:
        text = self.spelling(text)
        return self._width(text) if is_lettered(text) else self._cached_width(text)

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

    def _spell(self, spelling: str) -> list[tuple[Image.Image, int]]:
        """Each piece from left to right, and how far it starts above the top of a capital."""
        pieces: list[tuple[Image.Image, int]] = []
        for run, ellipsis, char in _PIECE.findall(spelling):
            if char and self._accents and char in ACCENTED:
                pieces.append((accented(char, self._glyphs, self._accents, self.height), rise_of(self.height)))
            elif char:
                pieces.append((self._glyphs.get(char) or self._glyphs[char.upper()], 0))
            else:
                rows = self._lettering
                picture = rows and TYPESETTER.picture(run, rows)
                words = (picture, rows.above_baseline - self.height) if rows and picture else (self._glyphs["?"], 0)
                both = [words, *[(self._glyphs[ELLIPSIS], 0)] * len(ellipsis)]
                pieces += both[::-1] if is_right_to_left(run) else both
        return pieces

    def _sprite(self, spelling: str) -> Image.Image:
        rise = self.rise(spelling)
        image = Image.new("1", (self._width(spelling), rise + self._depth))
        x = 0
        for glyph, own_rise in self._spell(spelling):
            image.paste(glyph, (x, rise - own_rise))
            x += glyph.width + self._gap
        return image


def _thickened(glyph: Image.Image) -> Image.Image:
    """Every upright stroke becomes two pixels wide."""
    left, right = (glyph.crop((-shift, 0, glyph.width + 1 - shift, glyph.height)) for shift in (0, 1))
    return ImageChops.logical_or(left, right)


TINY = Font(sheet("tiny"), height=5, space=1)
#: Digits that fit in one page of the panel with a border around them.
COUNTS = Font(sheet("counts"), height=6, space=2)
_REGULAR = {**sheet("regular"), **sheet("latin")}
REGULAR = Font(_REGULAR, height=7, space=2, lettering=SMALL, accents=sheet("accents"))
# The bold sheet has only the letters that thickening would spoil.
_BOLD = {char: _thickened(glyph) for char, glyph in _REGULAR.items()} | dict(sheet("bold"))
_BOLD_ACCENTS = {**sheet("accents")} | {name: _thickened(sheet("accents")[name]) for name in ("acute", "grave", "dots")}
BOLD = Font(_BOLD, height=7, space=2, lettering=SMALL, accents=_BOLD_ACCENTS)
_LARGE = {char: enlarge(glyph, 2) for char, glyph in _BOLD.items()}
LARGE = Font(_LARGE, height=14, space=3, gap=2, lettering=BIG, accents=sheet("large-accents"))
