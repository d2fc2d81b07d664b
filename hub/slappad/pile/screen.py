"""A pile game on the panel: the cards, a line that says what is going on, and a strip of seats.

So that a flip sends little, the older cards are smaller, and the cards and the line end with the panel's sixth page.
"""

from slappad.cards.art import card_picture, card_sideways
from slappad.config.sections import DisplaySettings
from slappad.display.canvas import DARK, Canvas
from slappad.display.font import BOLD, LARGE, REGULAR, TINY
from slappad.display.roster import Roster
from slappad.display.seats import STRIP_HEIGHT, Caption, draw_line, draw_strip, shaped_text
from slappad.pile import round_table, status
from slappad.pile.events import Took
from slappad.pile.status import Picture, Wording
from slappad.pile.view import PileGameView

_STATUS_HEIGHT = 9
#: The older cards hang below the clock and the tag.
_TAG_HEIGHT = 8
_HOP = 5
_BANNER_HEIGHT = 13
#: For the pile's first card, at the left.
_FIRST_ROOM = 20


class PileScreen:
    """`picture(card, size)` is a game's art. `any_way_up` is the same for a round table, if the way up matters."""

    def __init__(self, picture: Picture, any_way_up: Picture | None = None, wording: Wording | None = None) -> None:
        self._picture = picture
        self._any_way_up = any_way_up or picture
        self._wording = wording or Wording()

    def draw(self, canvas: Canvas, view: PileGameView, roster: Roster, settings: DisplaySettings) -> None:
        if settings.seating == "round":
            round_table.draw(canvas, view, roster, settings.cards, self._any_way_up, self._wording)
            return
        seats_y = canvas.height - STRIP_HEIGHT
        status_y = seats_y - _STATUS_HEIGHT
        table = Canvas(canvas.width, status_y - 2)
        if view.take:
            self._take(table, view.take, view.matched, roster)
        else:
            if view.top:
                self._pile(table, view, settings.cards == 1)
            elif view.turn:
                shape, name = roster.shape(view.turn, 13), roster.name(view.turn, 110)
                shaped_text(table, shape, name, table.height - 21, [LARGE, BOLD, REGULAR])
            self._tags(table, view, 44 if settings.cards == 3 or not view.top else 92)
        canvas.stamp(table.image, 0, 0)
        line = self._wording.news(view, roster, canvas.width)
        line = line or Caption("flips first" if view.turn and not view.top else "")
        if line.words or not view.turn:
            draw_line(canvas, line, roster, status_y)
        else:
            shaped_text(canvas, roster.shape(view.turn), f"{roster.name(view.turn)} flips", status_y)
        draw_strip(canvas, status.seats(view, line), roster, seats_y)

    def _pile(self, table: Canvas, view: PileGameView, alone: bool) -> None:
        top, size = self._picture(view.top[-1], table.height), table.height - _TAG_HEIGHT
        left = _FIRST_ROOM if view.needs_first and not alone else 0
        pitch = top.width * size // table.height + 3
        x = min(max(76, left + pitch * (view.depth - 1)), table.width - top.width - _HOP)
        x = (table.width - top.width - _HOP) // 2 if alone else x
        # Each new card hops sideways and its bar changes sides, so that even an equal card is seen to land.
        hopped = view.laid % 2
        status.lay(table, top, x + _HOP * hopped, 0, 0 in view.penalties)
        table.tile(x if hopped else x + top.width + _HOP - 3, 0, 3, table.height)
        for depth in range(1, 1 if alone else len(view.top)):
            older = self._picture(view.top[-1 - depth], size)
            status.lay(table, older, x - depth * pitch, _TAG_HEIGHT, depth in view.penalties)
        if left and view.first:
            first = self._picture(view.first, size - TINY.height - 1)
            table.stamp(first, 0, _TAG_HEIGHT)
            table.text("1st", table.height - TINY.height, [TINY], width=first.width)

    def _tags(self, table: Canvas, view: PileGameView, x: int) -> None:
        """The clock, and at `x` what is owed to a challenge or else the size of the pile."""
        table.text(status.clock(view), 0, [TINY], x=17, width=24, align="left")
        if view.muncher_owner:
            table.tile(x, 0, 30, 7)
            table.text(f"owes {view.owed}" if view.turn else self._wording.DUE_TAG, 1, [TINY], x=x, width=30, ink=DARK)
        elif view.pile_size:
            table.text(f"pile {view.pile_size}", 0, [TINY], x=x + 3, width=27, align="left")

    def _take(self, table: Canvas, take: Took, matched: tuple[int, ...], roster: Roster) -> None:
        """The cards that made the pattern, its name, and who took the pile."""
        banner_y = table.height - _BANNER_HEIGHT
        size, x = min(22, banner_y - 1), 10
        for card in take.top[-1 - max(matched, default=2) :]:
            picture = self._picture(card, size)
            table.stamp(picture, x, (banner_y - size) // 2)
            x += picture.width + 2
        table.paragraph(self._wording.heading(take), x, 0, table.width - x, banner_y, [LARGE, BOLD, REGULAR, TINY])
        table.tile(0, banner_y, table.width, _BANNER_HEIGHT)
        words = f"{roster.name(take.seat, 72)} takes {take.cards}"
        shaped_text(table, roster.shape(take.seat), words, banner_y + 3, [BOLD, REGULAR], x=1, ink=DARK)


# This module is also the `SCREEN` of a game with the 52 cards.
COVER = ("J", "Q", "K", "A")
picture = card_picture
draw = PileScreen(card_picture, card_sideways).draw
