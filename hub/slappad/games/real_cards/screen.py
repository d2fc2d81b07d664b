"""Who was first, on the panel, with everyone else's margin."""

from PIL.Image import Image

from slappad.cards.art import card_picture
from slappad.config.sections import DisplaySettings
from slappad.display import HEIGHT
from slappad.display.canvas import Canvas
from slappad.display.font import BOLD, LARGE, REGULAR, TINY
from slappad.display.roster import Roster
from slappad.display.seats import draw_line, explanation, shaped_text
from slappad.games.real_cards.game import RealCardsView
from slappad.referee.race import Finish, Verdict, margin_text

COVER = ("A",)
_ROWS, _TOP, _PITCH = 3, 19, 10


def picture(rank: str, size: int) -> Image:
    return card_picture(rank, min(size, 22))


def draw(canvas: Canvas, view: RealCardsView, roster: Roster, settings: DisplaySettings) -> None:
    if view.verdict:
        _result(canvas, view.verdict, roster)
        note = f"Race {view.races}" + ": a tie, drawn by lot" * bool(view.verdict.tie)
        if view.verdict.doubt:
            note = "Tie, and in doubt!" if view.verdict.tie else "In doubt!"
        is_plain = not (view.verdict.tie or view.verdict.doubt)
        canvas.text(note, 50 if is_plain else 49, [TINY] if is_plain else [BOLD, REGULAR, TINY])
    elif why := explanation(view):
        draw_line(canvas, why, roster, 24)
    else:
        canvas.heading("Real cards", 6)
        canvas.paragraph("Slap your pad, not the pile", 24, 25, canvas.width - 48, 24)
    if canvas.height == HEIGHT:
        canvas.text("to stop: hold 3 s, or 4 knocks", HEIGHT - 5, [TINY])


def _result(canvas: Canvas, verdict: Verdict, roster: Roster) -> None:
    winner, *others = verdict.finishes
    name = roster.name(winner.seat, 92)
    shaped_text(canvas, roster.shape(winner.seat, 13), name, 1, [LARGE, BOLD, REGULAR], x=10)
    if not others:
        canvas.text("was first", _TOP + _PITCH // 2, [BOLD])
    width = canvas.width if len(others) <= _ROWS else canvas.width // 2
    top = _TOP + _PITCH * max(0, _ROWS - len(others)) // 2
    for index, finish in enumerate(others):
        column, row = divmod(index, _ROWS)
        words = _margin(finish, verdict, roster, width - 10)
        shaped_text(canvas, roster.shape(finish.seat), words, top + row * _PITCH, x=column * width, width=width)


def _margin(finish: Finish, verdict: Verdict, roster: Roster, width: int) -> str:
    """Where there is no room for the name, the shape says who."""
    margin = margin_text(finish, verdict.winner_late_ns)
    named = f"{roster.name(finish.seat)} {margin}"
    return named if REGULAR.width(named) <= width else margin
