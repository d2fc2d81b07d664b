"""A pile game on a panel that lies flat: cards with no way up, each seat on its own edge, and words both ways round."""

from slappad.display.canvas import DARK, LIT, Canvas
from slappad.display.edges import BAND, INSET, both_ways, spots
from slappad.display.font import BOLD, REGULAR, TINY, is_lettered
from slappad.display.roster import Roster
from slappad.display.seats import COUNT_WIDTH, SHAPE_ROOM, Caption, Seat, draw_count, draw_line, label_of, shaped_text
from slappad.pile import status
from slappad.pile.events import Took
from slappad.pile.status import Picture, Wording
from slappad.pile.view import PileGameView

_HOP = 4
#: How much smaller an older card is than the top one.
_OLDER = 6
_BANNER_HEIGHT = 11
#: As wide as the cards. A longer line is in small type, since a flip sends both copies of it.
_WIDEST_CAPITALS = 90
_NEWS_WIDTH, _LONGEST_LABEL = 26, 48


def draw(canvas: Canvas, view: PileGameView, roster: Roster, cards: int, picture: Picture, wording: Wording) -> None:
    inside = Canvas(canvas.width - 2 * INSET, canvas.height - 2 * BAND)
    line = wording.news(view, roster, inside.width) or Caption()
    shows_debt = line == wording.debt(view, roster)
    if shows_debt and view.turn:
        line = Caption(f"{roster.name(view.turn)} owes {view.owed}")
    seats = status.seats(view, line)
    if view.take:
        both_ways(canvas, _take(inside.width, inside.height // 2, view.take, wording.heading(view.take), line, roster))
    else:
        is_roomy = inside.height >= 48
        size = 30 if is_roomy else inside.height - 14
        both_ways(canvas, _words(inside.width, BAND if is_roomy else 6, view, line, roster))
        if view.top:
            _pile(inside, view, size, cards == 1, picture)
        elif view.turn:
            inside.stamp_centred(roster.shape(view.turn, 21))
        canvas.stamp(inside.image, INSET, BAND)
    for number, (seat, spot) in enumerate(zip(seats, spots(roster, len(seats)), strict=True), 1):
        if view.muncher_owner and seat.is_lit and not seat.news and not shows_debt:
            seat = seat._replace(news=f"owe {view.owed}", is_passing=True)
        band = spot.blank(canvas)
        _seat(band, seat, number, roster)
        spot.stamp(canvas, band)


def _pile(inside: Canvas, view: PileGameView, size: int, alone: bool, picture: Picture) -> None:
    """The top card is the large one with the bar. It hops as it lands, and the bar changes sides.

    The pile's first card lies beyond a dotted line, and has the place of the oldest if there is no other room.
    """
    top, hopped, y = picture(view.top[-1], size), view.laid % 2, (inside.height - size) // 2
    older, first = size - _OLDER, None if alone else view.first
    pitch = picture(view.top[-1], older).width + 4
    places = 0 if alone else min(view.depth - 1 + view.needs_first, (inside.width - top.width - _HOP) // pitch)
    x = (inside.width + pitch * places - top.width - _HOP) // 2
    status.lay(inside, top, x + _HOP * hopped, y, 0 in view.penalties)
    inside.tile(x if hopped else x + top.width + _HOP - 3, y, 3, size)
    for depth in range(1, min(len(view.top), places + 1 - bool(first))):
        card = picture(view.top[-1 - depth], older)
        status.lay(inside, card, x - depth * pitch, y + _OLDER // 2, depth in view.penalties)
    if first:
        inside.stamp(picture(first, older), x - places * pitch - 1, y + _OLDER // 2)
        inside.draw.point([(x - (places - 1) * pitch - 3, down) for down in range(y, y + size, 2)], LIT)


def _words(width: int, height: int, view: PileGameView, line: Caption, roster: Roster) -> Canvas:
    """In capitals, since there is no room for tails, and so none for another script."""
    part = Canvas(width, height)
    if not (line.words or view.top) and view.turn:
        line = Caption(f"{roster.name(view.turn)} flips first")
    if not line.words:
        pile = f"pile {view.pile_size}" if view.pile_size else ""
        part.text(" - ".join(filter(None, (status.clock(view), pile))), max(0, height - 7), [TINY])
    elif height < BAND:
        draw_line(part, line, roster, 0, [TINY])
    else:
        named = f"{roster.name(line.seat)}: {line.words}" if line.seat else line.words
        capitals = TINY.spelling(named).upper()
        if REGULAR.width(capitals) <= _WIDEST_CAPITALS:
            part.text(capitals, 0)
        else:
            draw_line(part, line, roster, 1, [TINY])
    return part


def _take(width: int, height: int, take: Took, heading: str, line: Caption, roster: Roster) -> Canvas:
    """One side's copy: who took the pile, and below it the pattern and how the race went."""
    part, top = Canvas(width, height), _BANNER_HEIGHT + 2
    part.tile(0, 1, width, _BANNER_HEIGHT)
    words = f"{roster.name(take.seat, 54)} takes {take.cards}"
    shaped_text(part, roster.shape(take.seat), words, 3, [BOLD, REGULAR, TINY], x=1, ink=DARK)
    both = f"{heading} {line.words}"
    detail = both if TINY.width(both) <= width and not is_lettered(both) else line.words
    is_roomy = height - top >= 11
    part.paragraph(detail, 0, top, width, height - top + is_roomy, [REGULAR, TINY] if is_roomy else [TINY])
    return part


def _seat(band: Canvas, seat: Seat, number: int, roster: Roster) -> None:
    """Shape, count, and name or news. Only the seat whose turn it is has them lit."""
    label_x = SHAPE_ROOM + COUNT_WIDTH - 1
    room = min(band.width - label_x, _LONGEST_LABEL)
    label = label_of(seat, number, roster, room)
    # The count stays put, whatever the news.
    x = max(0, band.width - label_x - max(_NEWS_WIDTH, TINY.width(roster.tag(number, room - 2)) + 2)) // 2
    band.stamp(roster.shape(number), x, 1)
    count_x, ink = x + SHAPE_ROOM - 1, DARK if seat.is_lit else LIT
    if seat.is_lit:
        right = min(band.width, x + label_x + (TINY.width(label) + 2 if label else 0))
        band.tile(count_x, 0, right - count_x, BAND)
    draw_count(band, seat.cards, count_x, 0, ink)
    band.text(label, 2, [TINY], x=x + label_x, width=room, align="left", ink=ink)
