"""Finds how a game is drawn on the panel: by the module or `module:object` that its `SCREEN` names, or else plainly."""

import logging
from collections.abc import Callable, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from PIL.Image import Image

from slappad.config.sections import DisplaySettings
from slappad.display.canvas import DARK, Canvas
from slappad.display.font import BOLD, LARGE, REGULAR, TINY
from slappad.display.roster import Roster
from slappad.display.seats import (
    STRIP_HEIGHT,
    Caption,
    Seat,
    draw_line,
    draw_strip,
    explain,
    explanation,
    shaped_text,
    with_explanations,
)
from slappad.engine.view import GameView
from slappad.plugins import GAMES

log = logging.getLogger("slappad")


class GameScreen(NamedTuple):
    #: Takes the game's own view. The canvas is 64 pixels high, or 57 above a notice, and its top left 9×6 pixels are
    #: for the mute mark.
    draw: Callable[[Canvas, Any, Roster, DisplaySettings], None]
    #: A card, at most this many pixels high and wide.
    picture: Callable[[str, int], Image]
    #: The cards that march past on the title.
    cover: Sequence[str]


def screen_of(game: str) -> GameScreen:
    return _load(GAMES[game].SCREEN if game in GAMES else None)


@cache
def _load(name: str | None) -> GameScreen:
    try:
        module = resolve_name(name if ":" in name else f"{name}:") if name else None
        cover = tuple(getattr(module, "COVER", ()))
    except (Exception, SystemExit) as error:
        log.warning("the screen %s did not load (%r), so its game is drawn plainly.", name, error)
        module, cover = None, ()
    return GameScreen(getattr(module, "draw", _draw_plainly), getattr(module, "picture", _plain_picture), cover)


def _draw_plainly(canvas: Canvas, view: GameView, roster: Roster, settings: DisplaySettings) -> None:
    height = draw_seats(canvas, view, roster)
    y = (height - LARGE.height) // 2
    if view.verdict:
        winner = view.verdict.winner
        shaped_text(canvas, roster.shape(winner, 13), roster.name(winner, 110), y, [LARGE, BOLD, REGULAR])
    else:
        canvas.heading(str(view.countdown or (GAMES[view.game].TITLE if view.game in GAMES else view.game)), y)


def _plain_picture(card: str, size: int) -> Image:
    tile = Canvas(size, size)
    tile.tile(0, 0, size, size)
    tile.text(card, (size - BOLD.height) // 2, [BOLD, REGULAR, TINY], x=1, ink=DARK)
    return tile.image


def draw_seats(canvas: Canvas, view: GameView, roster: Roster, status: str = "") -> int:
    """Each seat's shape, name and count along the foot, under a line: why a hit failed, `status`, or how the race went.

    The winner of the race is lit, or else whose turn it is. Returns the height that is left above.
    """
    top, why = canvas.height - STRIP_HEIGHT, explanation(view)
    if view.verdict and not (why and view.explanations[0].costly):
        why = None
    line = why or Caption(status or (explain(view.verdict, roster) if view.verdict else ""))
    draw_line(canvas, line, roster, top - 9)
    lit = view.verdict.winner if view.verdict else view.turn
    seats = [Seat(count, seat == lit, "lock" * (seat in view.locked)) for seat, count in enumerate(view.counts, 1)]
    draw_strip(canvas, with_explanations(seats, view, line), roster, top)
    return top - 10
