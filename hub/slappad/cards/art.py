"""Playing cards on the panel."""

from functools import cache

from PIL.Image import Image, Transpose

from slappad.display.canvas import DARK, Canvas
from slappad.display.font import enlarge, sheet


def card(rank: str, width: int, height: int) -> Image:
    canvas = Canvas(width, height)
    canvas.tile(0, 0, width, height)
    glyph = sheet("ranks")[rank]
    canvas.stamp_centred(enlarge(glyph, 2) if height >= 2 * glyph.height + 2 else glyph, DARK)
    return canvas.image


@cache
def card_picture(rank: str, size: int) -> Image:
    """A playing card, `size` pixels high. The rank needs 16."""
    return card(rank, size * 17 // 22, size)


@cache
def card_sideways(rank: str, size: int) -> Image:
    """For a panel that lies flat: the rank is on its side, so that it favours neither long edge."""
    return card(rank, size, 32 if size >= 30 else 18).transpose(Transpose.ROTATE_90)
