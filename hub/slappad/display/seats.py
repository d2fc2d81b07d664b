"""What the screens say of each seat: its shape, name and count, how its race went, and why its hit did nothing."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PIL.Image import Image

from slappad.display import WIDTH
from slappad.display.canvas import DARK, LIT, Canvas
from slappad.display.font import COUNTS, REGULAR, TINY, Font
from slappad.display.roster import SHAPE_SIZE, Roster
from slappad.engine.view import GameView
from slappad.referee.race import Finish, Tie, Verdict, gap_text, margin_text
from slappad.units import MS

STRIP_HEIGHT = 16
#: A shape and the gap after it.
SHAPE_ROOM = SHAPE_SIZE + 2
COUNT_WIDTH = 17
#: A narrower seat has its shape in place of its name.
_ROOMY = 32
_TIES = {Tie.BEHIND: "underdog wins", Tie.DRAW: "lucky draw"}


class Seat(NamedTuple):
    #: None once they are out.
    cards: int | None
    is_lit: bool = False
    #: A word in place of the name, such as "ban 3".
    news: str = ""
    #: The news is gone in a moment, so it may hide a handicap.
    is_passing: bool = False


class Caption(NamedTuple):
    """Words for the table, or for one seat."""

    words: str = ""
    seat: int | None = None


def explanation(view: GameView) -> Caption | None:
    """The most pressing one."""
    return next((Caption(each.words, each.seat) for each in view.explanations), None)


def explain(verdict: Verdict, roster: Roster, width: int = WIDTH) -> str:
    """One line to follow the winner's name: the tie, or the margins, or the reaction time if nobody else hit."""
    winner, *others = verdict.finishes
    doubt = "In doubt! " if verdict.doubt else ""
    if verdict.tie:
        rivals = ", ".join(roster.name(finish.seat) for finish in others if finish.tied)
        gap, how = f" ({gap_text(winner.margin_ns)})" if winner.margin_ns else "", _TIES[verdict.tie]
        choices = [f"Tie with {rivals}{gap}: {how}", f"Tie{gap}: {how}", f"Tie: {how}"]
    elif others:
        # Two where they fit, since a ghost can come between the winner and the real runner-up.
        choices = [", ".join(_margin(finish, roster) for finish in others[:count]) for count in (2, 1)]
        choices.append(f"{roster.colour(others[0].seat)} {margin_text(others[0])}")
    else:
        choices = [f"Slapped in {winner.reaction_ns / MS:.0f} ms"]
    return doubt + next((line for line in choices if TINY.width(doubt + line) <= width), choices[-1])


def _margin(finish: Finish, roster: Roster) -> str:
    return f"{roster.name(finish.seat)} {margin_text(finish)}"


def with_explanations(seats: Sequence[Seat], view: GameView, line: Caption) -> list[Seat]:
    """Each explanation that the line has no room for leaves a word at its seat, unless other news is there."""
    tags = {each.seat: each.tag for each in view.explanations if each.seat != line.seat}
    return [
        seat._replace(news=tags[number], is_passing=True) if number in tags and not seat.news else seat
        for number, seat in enumerate(seats, 1)
    ]


def draw_line(canvas: Canvas, line: Caption, roster: Roster, y: int, fonts: Sequence[Font] = (REGULAR, TINY)) -> None:
    """A seat is named by its shape alone where that keeps the words in larger type."""
    if line.seat is None:
        canvas.text(line.words, y, fonts)
        return
    named = f"{roster.name(line.seat)}: {line.words}"
    for font in fonts:
        if font.width(named) <= canvas.width:
            canvas.text(named, y + (fonts[0].height - font.height) // 2, [font])
            return
        if font.width(line.words) + SHAPE_ROOM <= canvas.width:
            break
    shaped_text(canvas, roster.shape(line.seat), line.words, y, fonts)


def shaped_text(
    canvas: Canvas,
    shape: Image,
    text: str,
    y: int,
    fonts: Sequence[Font] = (REGULAR, TINY),
    *,
    x: int = 0,
    width: int | None = None,
    ink: int = LIT,
) -> None:
    """A shape and a line of text, centred together as `Canvas.text` would."""
    width, indent = canvas.width - 2 * x if width is None else width, shape.width + 2 + shape.width // 12
    font = next((font for font in fonts if font.width(text) <= width - indent), fonts[-1])
    span = font.width(font.shorten(text, width - indent))
    x += (width - (indent + span if span else shape.width)) // 2
    canvas.stamp(shape, x, y + (fonts[0].height - shape.height) // 2, ink)
    if span:
        top = y + (fonts[0].height - font.height) // 2
        canvas.text(text, top, [font], x=x + indent, width=width - indent, align="left", ink=ink)


def draw_strip(canvas: Canvas, seats: Sequence[Seat], roster: Roster, y: int) -> None:
    width = canvas.width // len(seats)
    for number, seat in enumerate(seats, 1):
        canvas.stamp(_cell(seat, number, roster, width), canvas.width % width // 2 + (number - 1) * width, y)


@lru_cache(maxsize=64)
def _cell(seat: Seat, number: int, roster: Roster, width: int) -> Image:
    """Kept, since a flip or a verdict changes only one or two."""
    cell = Canvas(width, STRIP_HEIGHT)
    if width >= _ROOMY:
        x = (width + SHAPE_ROOM - COUNT_WIDTH) // 2
        _label(cell, seat, number, roster)
        cell.stamp(roster.shape(number), x - SHAPE_ROOM, 8)
    else:
        x = (width - COUNT_WIDTH) // 2
        _narrow_label(cell, seat, number, roster)
    if seat.is_lit:
        cell.tile(x, 8, COUNT_WIDTH, 8)
    draw_count(cell, seat.cards, x, 8, DARK if seat.is_lit else LIT)
    return cell.image


def label_of(seat: Seat, number: int, roster: Roster, width: int) -> str:
    """The name or the news, and the handicap."""
    label = roster.tag(number, width - 2, seat.news)
    if TINY.width(label) > width:
        label = label.replace("+", "")
    return seat.news if seat.news not in label and (seat.is_passing or not any(map(str.isdigit, label))) else label


def draw_count(canvas: Canvas, count: int | None, x: int, y: int, ink: int) -> None:
    text = "out" if count is None else str(count)
    fonts = [COUNTS, TINY] if text.isdigit() else [TINY]
    canvas.text(text, y + 1 + (fonts == [TINY]), fonts, x=x, width=max(COUNT_WIDTH, TINY.width(text)), ink=ink)


def _label(cell: Canvas, seat: Seat, number: int, roster: Roster) -> None:
    label = label_of(seat, number, roster, cell.width)
    if seat.news:
        span = min(cell.width, TINY.width(label) + 4)
        cell.tile((cell.width - span) // 2, 0, span, 7)
    cell.text(label, 1, [TINY], ink=DARK if seat.news else LIT)


def _narrow_label(cell: Canvas, seat: Seat, number: int, roster: Roster) -> None:
    handicap = roster.handicap(number)
    fitting = [each for each in (handicap, handicap.replace("+", "")) if SHAPE_ROOM + TINY.width(each) < cell.width]
    if seat.news or not fitting:
        _label(cell, seat, number, roster)
    else:
        shaped_text(cell, roster.shape(number), fitting[0], 1, [TINY])
