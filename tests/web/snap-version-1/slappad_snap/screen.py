"""Snap on the panel."""

from PIL.Image import Image

from slappad import Canvas, DisplaySettings, Pen, Roster, draw_seats
from slappad_snap import Snap, SnapView

COVER = Snap.CARDS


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


def draw(canvas: Canvas, view: SnapView, roster: Roster, settings: DisplaySettings) -> None:
    size = draw_seats(canvas, view, roster, "" if view.verdict else f"Pile {view.pile_size}")
    if not view.top:
        canvas.heading("Ready?", size // 2 - 7)
    # Cards land left and right in turn, so that none moves once it is down.
    for depth, card in enumerate(reversed(view.top)):
        canvas.stamp(picture(card, size), 20 if (view.pile_size - depth) % 2 else 108 - size, 0)
