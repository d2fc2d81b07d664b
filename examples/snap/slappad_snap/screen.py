"""Snap on the panel."""

from functools import cache

from PIL.Image import Image

from slappad import Pen, PileScreen
from slappad_snap import Snap

COVER = Snap.CARDS


@cache
def picture(card: str, size: int) -> Image:
    pen = Pen(size)
    match card:
        case "circle":
            pen.oval(50, 50, 49)
        case "square":
            pen.box(8, 8, 92, 92)
        case "triangle":
            pen.shape([(50, 4), (100, 94), (0, 94)])
        case "diamond":
            pen.shape([(50, 0), (88, 50), (50, 100), (12, 50)])
        case "cross":
            pen.box(36, 0, 64, 100)
            pen.box(0, 36, 100, 64)
    return pen.finish()


draw = PileScreen(picture).draw
