"""Makes accented Latin letters from a pixel font's plain ones, to fit the lines that those are set in."""

import unicodedata
from collections.abc import Mapping

from PIL import Image

#: Each combining mark's picture in the sheets, by where it goes.
_ABOVE = {
    "\u0300": "grave",
    "\u0301": "acute",
    "\u0302": "circumflex",
    "\u0303": "tilde",
    "\u0304": "macron",
    "\u0306": "breve",
    "\u0307": "dot",
    "\u0308": "dots",
    "\u0309": "hook",
    "\u030a": "ring",
    "\u030b": "double",
    "\u030c": "caron",
}
_BELOW = {"\u0323": "dot", "\u0326": "comma", "\u0327": "cedilla", "\u0328": "ogonek"}
_HORN = "\u031b"
#: Their caron is a tick beside the letter.
_TICKED = "ďľĽť"


def _is_made(letter: str) -> bool:
    plain, *marks = list(unicodedata.normalize("NFD", letter))
    return plain.isascii() and all(mark in _ABOVE or mark in _BELOW or mark == _HORN for mark in marks)


ACCENTED = "".join(filter(_is_made, map(chr, (*range(0xC0, 0x250), *range(0x1E00, 0x1F00)))))


def rise_of(height: int) -> int:
    return height // 7


def accented(
    letter: str, glyphs: Mapping[str, Image.Image], accents: Mapping[str, Image.Image], height: int
) -> Image.Image:
    """`height` is a capital's, and the picture starts `rise_of` that above it. An accent with no room is left off."""
    plain, *marks = list(unicodedata.normalize("NFD", letter))
    above = [accents[_ABOVE[mark]] for mark in marks if mark in _ABOVE and letter not in _TICKED]
    glyph = glyphs["\u0131" if plain == "i" and above else plain]
    _, top, _, bottom = glyph.getbbox() or (0, 0, 0, 0)
    below = [accents[_BELOW[mark]] for mark in marks if mark in _BELOW and bottom <= height]
    beside = [accents["tick"]] * (letter in _TICKED) + [accents["horn"]] * (_HORN in marks)
    # A tall letter shrinks to make room, though never below the height of a small one.
    rise = rise_of(height)
    lowest = 2 * rise
    if sum(accent.height for accent in above) > rise + lowest:
        del above[1:]
    room = sum(accent.height + 1 for accent in above) - rise
    body = glyph.crop((0, top, glyph.width, bottom))
    if room > top:
        # Only an even number of rows can go without spoiling a bar.
        top = min(lowest, room + room % 2)
        body = body.resize((body.width, bottom - top), Image.Resampling.NEAREST)
    width = max(each.width for each in (body, *above, *below))
    image = Image.new("1", (width + sum(each.width for each in beside), rise + height + lowest))
    image.paste(body, ((width - body.width + 1) // 2, rise + top))
    y, spare = rise + top, rise + top - sum(accent.height for accent in above)
    for index, accent in enumerate(above):
        y -= accent.height + (spare > index)
        image.paste(accent, ((width - accent.width + 1) // 2, y))
    for accent in below:
        image.paste(accent, ((width - accent.width) // 2, rise + height + (lowest > 2 and accent is accents["dot"])))
    for accent in beside:
        image.paste(accent, (width, max(0, rise + top - accent.height // 2)))
    return image
