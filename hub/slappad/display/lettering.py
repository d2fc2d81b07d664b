"""Sets words that the pixel fonts lack in the system's own fonts, on a thread, so that no frame waits for one."""

import logging
import shutil
import subprocess
import threading
import unicodedata
from collections.abc import Callable
from contextvars import Context
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image, ImageDraw

from slappad.supervisor import OnFailure, Part, Worker

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

log = logging.getLogger("slappad")


class Rows(NamedTuple):
    """The room for a line of lettering."""

    above_baseline: int
    below_baseline: int
    #: The type size at which capitals are as tall as the pixel font's.
    cased_size: int


SMALL, BIG = Rows(9, 2, 9), Rows(14, 3, 17)
JOINERS = "\u200c\u200d"
_SMALLEST_SIZE = 7
_LONGEST = 40
_MOST_KEPT = 256
_SEARCH_S = 60
#: A script that is not here comes out wrong unless Pillow can shape it.
_UNSHAPED = ("LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "GEORGIAN", "CJK", "HIRAGANA", "KATAKANA", "HANGUL SYLLABLE")

#: The words, and each start of them that ends on a whole letter, in both sizes.
Lettering = dict[str, dict[Rows, Image.Image]]


class Typesetter:
    def __init__(self) -> None:
        #: Called on the typesetter's thread when words that were asked for can be drawn.
        self.listeners: list[Callable[[], None]] = []
        # It outlives any one hub, so it answers to the supervisor of none.
        self._worker = Context().run(Worker, Part("Lettering a name", OnFailure.SKIP))
        self._lock = threading.Lock()
        #: Empty for words that are waiting, or that no font has.
        self._done: dict[str, Lettering] = {}

    def picture(self, words: str, rows: Rows) -> Image.Image | None:
        """At once. None if no font has these words, or until they are set."""
        with self._lock:
            for lettering in self._done.values():
                if words in lettering:
                    return lettering[words][rows]
            if words not in self._done and self._worker.waiting < _MOST_KEPT:
                if not self._done:
                    self._worker.start()
                self._keep(words, {})
                self._worker.put(partial(self._set, words))
        return None

    def wait(self) -> None:
        """Until all that was asked for is set."""
        if self._worker.is_alive:
            self._worker.ask(lambda: None).result()

    def _keep(self, words: str, lettering: Lettering) -> None:
        self._done[words] = lettering
        if len(self._done) > _MOST_KEPT:
            del self._done[next(iter(self._done))]

    def _set(self, words: str) -> None:
        try:
            lettering = _set(words)
        except (OSError, subprocess.SubprocessError) as error:
            log.warning("cannot draw %r from the system's fonts: %s", words, error)
            return
        with self._lock:
            self._keep(words, lettering)
        for listener in tuple(self.listeners) if lettering else ():
            listener()


TYPESETTER = Typesetter()


def is_mark(char: str) -> bool:
    return unicodedata.category(char)[0] == "M" or char in JOINERS


def is_right_to_left(words: str) -> bool:
    return any(unicodedata.bidirectional(char) in ("R", "AL") for char in words)


def can_cut(words: str, at: int) -> bool:
    """Not between a letter and its marks, nor inside a conjunct."""
    return at == len(words) or not (is_mark(words[at]) or unicodedata.combining(words[at - 1]) == 9)


def _set(words: str) -> Lettering:
    from PIL import features

    is_simple = all(char.isascii() or unicodedata.name(char, "").startswith(_UNSHAPED) for char in words)
    if len(words) > _LONGEST or not (is_simple or features.check("raqm")) or not (file := _font_file(words)):
        return {}
    fonts = {rows: _largest(words, rows, *file) for rows in (SMALL, BIG)}
    starts = [words[:at] for at in range(1, len(words) + 1) if can_cut(words, at)]
    return {start: {rows: _draw(start, rows, font) for rows, font in fonts.items()} for start in starts}


def _font_file(words: str) -> tuple[str, int] | None:
    """Fontconfig's choice, if that has every character."""
    if not (program := shutil.which("fc-match")):
        return None
    codes = {ord(char) for char in words if char not in JOINERS}
    # DejaVu is hinted for small sizes.
    pattern = "DejaVu Sans,sans-serif:outline=true:color=false:charset=" + " ".join(f"{code:x}" for code in codes)
    command = [program, "--format=%{file}\n%{index}\n%{family}\n%{charset}\n", pattern]
    answer = subprocess.run(command, capture_output=True, text=True, timeout=_SEARCH_S, check=True).stdout
    file, index, family, charset, *_ = answer.split("\n") + [""] * 3
    spans = [[int(end, 16) for end in span.split("-")] for span in charset.split()]
    # Unifont claims every script, but joins no letters and is a smudge below 16 pixels.
    if "Unifont" in family or not all(any(span[0] <= code <= span[-1] for span in spans) for code in codes):
        return None
    return file, int(index)


def _largest(words: str, rows: Rows, file: str, index: int) -> "FreeTypeFont":
    from PIL import ImageFont

    height = rows.above_baseline + rows.below_baseline
    is_cased = words.upper() != words.lower()
    for size in range(rows.cased_size if is_cased else height + 1, _SMALLEST_SIZE - 1, -1):
        font = ImageFont.truetype(file, size, index)
        if _ink(words, font)[0].height <= height:
            break
    return font


def _ink(words: str, font: "FreeTypeFont") -> tuple[Image.Image, int]:
    """The lit pixels alone, and how many of their rows are above the baseline."""
    margin = round(2 * font.size)
    image = Image.new("1", (round(font.getlength(words, "1")) + 2 * margin, 2 * margin))
    ImageDraw.Draw(image).text((margin, margin), words, 255, font, anchor="ls")
    box = image.getbbox() or (0, margin, 1, margin + 1)
    return image.crop(box), margin - box[1]


def _draw(words: str, rows: Rows, font: "FreeTypeFont") -> Image.Image:
    """On the baseline, or as near to it as keeps every stroke in the picture."""
    ink, ascent = _ink(words, font)
    image = Image.new("1", (ink.width, rows.above_baseline + rows.below_baseline))
    image.paste(ink, (0, max(0, min(rows.above_baseline - ascent, image.height - ink.height))))
    return image
