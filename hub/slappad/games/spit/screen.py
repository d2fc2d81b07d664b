"""Spit. Pile 0 is always on the panel's left. Face to face, seat 1 sits at the bottom and seat 2 at the top."""

from PIL.Image import Image

from slappad.cards import RANKS
from slappad.cards.art import card, card_picture
from slappad.config.sections import DisplaySettings
from slappad.display import WIDTH
from slappad.display.canvas import DARK, LIT, Canvas
from slappad.display.font import BOLD, LARGE, REGULAR, TINY, sheet
from slappad.display.roster import Roster
from slappad.display.seats import SHAPE_ROOM, explain, shaped_text
from slappad.engine.why import Explanation
from slappad.games.spit.view import Ending, Phase, PileView, SideView, SlamRight, SpitView

COVER = RANKS
ROW_HEIGHT = 19
_RANK_HEIGHT = 14
#: A stack of this many cards is full height, unless the piles hold more between them.
_TALL_STACK = 30
_SEATS = (1, 2)
_LABEL_WIDTH = 36
_CALL_HEIGHT = 16
#: Words that stand in for a label reach to the pile, in lines this far apart.
_NOTE_WIDTH, _NOTE_PITCH = 38, 6
_SLOT_WIDTH = 29
_NO_SLAM = {
    Ending.NO_STOCK: ("Stuck, no stock", "Fewer cards: smaller pile"),
    Ending.BOTH_OUT: ("Both sit out", "Too many misses"),
}


def picture(rank: str, size: int) -> Image:
    return card_picture(rank, min(size, 22))


def draw(canvas: Canvas, view: SpitView, roster: Roster, settings: DisplaySettings) -> None:
    facing = settings.is_facing
    # A bot has no need to read, so its opponent gets everything the right way up.
    turned = facing and not roster.is_bot(2)
    if view.phase is Phase.VERDICT:
        _verdict(canvas, view, roster, turned)
    elif view.phase in (Phase.READY, Phase.SLAM):
        _slam(canvas, view, roster, turned)
    elif facing:
        _face_to_face(canvas, view, roster, turned)
    else:
        _side_by_side(canvas, view, roster)


def _face_to_face(canvas: Canvas, view: SpitView, roster: Roster, turned: bool) -> None:
    """The same from either side: each player has their row, their label and their own pile the right way up."""
    height = min(22, canvas.height - 2 * ROW_HEIGHT - 2)
    pile_y, label_y = (canvas.height - height) // 2, (canvas.height - ROW_HEIGHT) // 2
    places = ((canvas.height - ROW_HEIGHT, 39, 0, False), (0, 66, canvas.width - _LABEL_WIDTH, turned))
    for index, (row_y, pile_x, label_x, turn) in enumerate(places):
        canvas.stamp(row(view.sides[index], pitch=22), 9, row_y, turned=turn)
        canvas.stamp(pile(view, index, 23, height), pile_x, pile_y, turned=turn)
        if words := note(view, index + 1, roster, canvas.height - 2 * ROW_HEIGHT):
            canvas.stamp(words, index * (canvas.width - _NOTE_WIDTH), ROW_HEIGHT, turned=turn)
        else:
            canvas.stamp(label(view, index + 1, roster, _LABEL_WIDTH), label_x, label_y + index, turned=turn)


def _side_by_side(canvas: Canvas, view: SpitView, roster: Roster) -> None:
    row_y = canvas.height - ROW_HEIGHT
    for index, (row_x, pile_x, label_x) in enumerate(((0, 39, 0), (68, 66, canvas.width - _LABEL_WIDTH))):
        canvas.stamp(row(view.sides[index], pitch=12), row_x, row_y)
        canvas.stamp(pile(view, index, 23, 34), pile_x, (row_y - 36) // 2)
        if words := note(view, index + 1, roster, row_y - 7):
            canvas.stamp(words, index * (canvas.width - _NOTE_WIDTH), 6)
        else:
            canvas.stamp(label(view, index + 1, roster, _LABEL_WIDTH), label_x, row_y - 29)
    canvas.fill(63, row_y, 1, ROW_HEIGHT)


def _slam(canvas: Canvas, view: SpitView, roster: Roster, turned: bool) -> None:
    """The stacks are up before the call, which leaves little to send when it comes."""
    if turned:
        canvas.stamp(_call(view, roster, (1,)), 0, canvas.height - _CALL_HEIGHT)
        canvas.stamp(_call(view, roster, (2,)), 0, 0, turned=True)
    else:
        canvas.stamp(_call(view, roster, (1, 2)), 0, 0)
    top = _CALL_HEIGHT + 1
    height = canvas.height - top * (2 if turned else 1)
    both = sum(held.size for held in view.piles)
    for index, held in enumerate(view.piles):
        canvas.stamp(stack(held.size, both, 52, height), 6 + 64 * index, top)


def _call(view: SpitView, roster: Roster, seats: tuple[int, ...]) -> Image:
    """The call, between the two piles' pads. What there is to say to a seat takes the place of one."""
    canvas = Canvas(WIDTH, _CALL_HEIGHT)
    if view.phase is Phase.SLAM:
        canvas.tile(30, 0, WIDTH - 60, _CALL_HEIGHT)
        canvas.text("SLAM!", 1, [LARGE], ink=DARK)
    elif view.finisher:
        canvas.text("Ready…", 4, [BOLD])
    else:
        canvas.text("Stuck, no stock", 1, [TINY])
        canvas.text("Ready…", 8, [BOLD])
    for seat, x, side in zip((*seats, None), (0, WIDTH - _SLOT_WIDTH), ("left", "right"), strict=False):
        handicap = roster.handicap(seat) if seat else ""
        lines = _slam_note(view, seat, handicap) if seat else ()
        if lines:
            canvas.tile(x, 1, _SLOT_WIDTH, _CALL_HEIGHT - 1)
        for line, y in zip(lines or ((handicap, side) if handicap else (side, "pad")), (3, 9), strict=False):
            # The corner is the mute mark's.
            indent = 0 if lines or x else 9
            canvas.text(line, y, [TINY], x=x + indent, width=_SLOT_WIDTH - indent, ink=DARK if lines else LIT)
    return canvas.image


def _slam_note(view: SpitView, seat: int, handicap: str) -> tuple[str, ...]:
    """Two lines of seven letters."""
    why = _explanation(view, seat)
    if view.sides[seat - 1].lock_seconds:
        return handicap or "too", "early"
    if seat in view.locked:
        return "misses:", "no slam"
    # Once a hold is over, the player must see that they can slam.
    if why is None or why.costly or why.reason == "held":
        return ()
    return {"slam-pads": ("use L/R", "pad"), "handicap": ("waits", why.tag)}.get(why.reason, ("hit:", why.tag))


def _explanation(view: SpitView, seat: int) -> Explanation | None:
    return next((each for each in view.explanations if each.seat == seat), None)


def _verdict(canvas: Canvas, view: SpitView, roster: Roster, turned: bool) -> None:
    """Who got which pile. Face to face, each player has a copy."""
    half = Canvas(canvas.width, canvas.height // 2 - 1 if turned else canvas.height)
    pitch = 9 if turned else 13
    y = (half.height - 3 * pitch) // 2 + (0 if turned else 2)
    heading, detail = _outcome(view, roster)
    rise = BOLD.rise(heading)
    half.tile(10, y - (rise if turned else 2 + rise // 2), half.width - 20, (9 if turned else 11) + rise)
    fonts, top = [BOLD, REGULAR, TINY], y + turned - (turned and bool(rise))
    if view.verdict:
        shaped_text(half, roster.shape(view.verdict.winner), heading, top, fonts, x=11, ink=DARK)
    else:
        half.text(heading, top, fonts, x=11, ink=DARK)
    half.text(detail, y + pitch + turned)
    if view.taken:
        near, far = (view.piles[index].size for index in view.taken)
        names = [_with_handicap(roster, seat) for seat in _SEATS]
        half.text(f"{names[0]} gets {near}, {names[1]} {far}", y + 2 * pitch + turned, x=10)
    canvas.stamp(half.image, 0, canvas.height - half.height)
    if turned:
        canvas.stamp(half.image, 0, 0, turned=True)


def _outcome(view: SpitView, roster: Roster) -> tuple[str, str]:
    if view.verdict is None:
        usual = "Round over", "In doubt! A slam may be lost" if view.doubt else "Nobody slammed"
        return _NO_SLAM.get(view.ending or Ending.NOBODY_SLAMMED, usual)
    winner = view.verdict.winner
    if view.ending is Ending.UNOPPOSED:
        return f"{roster.name(winner)} slams alone", f"{roster.name(3 - winner)} sat out: misses"
    return f"{roster.name(winner)} slams first!", explain(view.verdict, roster)


def _with_handicap(roster: Roster, seat: int) -> str:
    """Short enough for both players to share a line."""
    handicap = f"({roster.handicap(seat)})" if roster.handicap(seat) else ""
    name = TINY.spelling(roster.name(seat))
    return (name if TINY.width(name + handicap) <= 34 else roster.colour(seat)) + handicap


# The pieces, each drawn the right way up for the player whom it serves.


def row(side: SideView, pitch: int) -> Image:
    """Five columns. Under each rank, a dot for each card face down and a taller one for each more that is face up."""
    canvas = Canvas(pitch * len(side.columns), ROW_HEIGHT)
    for index, column in enumerate(side.columns):
        cell = Canvas(pitch, ROW_HEIGHT)
        if column.rank is None:
            cell.draw.point([(x, _RANK_HEIGHT) for x in range(pitch // 2 - 4, pitch // 2 + 5, 2)], LIT)
        else:
            cell.stamp(sheet("ranks")[column.rank], (pitch - 9) // 2, 1)
            _depth(cell, column.face_down, column.face_up)
        if side.hint and index in (side.hint.column, side.hint.onto):
            _hint(cell)
        # A lock strikes out the row, and the card that missed stands out from it.
        if index in (side.selected, side.missed):
            cell.invert(0, 0, pitch - 1, ROW_HEIGHT)
        elif side.lock_seconds:
            cell.fill(0, 8, pitch, 1)
        canvas.stamp(cell.image, index * pitch, 0)
    return canvas.image


def _depth(cell: Canvas, face_down: int, face_up: int) -> None:
    roomy = cell.width > 16
    marks = face_down + (0 if roomy else face_up - 1)
    step = 3 if 3 * marks <= cell.width else 2 if 2 * marks <= cell.width else 1
    x = (cell.width - marks * step + 1) // 2
    for mark in range(marks):
        cell.fill(x + mark * step, 17 if mark < face_down else 16, max(1, step - 1), 2 if mark < face_down else 3)
    if roomy and face_up > 1:
        cell.text(str(face_up), 1, [TINY], x=cell.width // 2 + 6, width=4)


def _hint(cell: Canvas) -> None:
    """A frame of dots."""
    right = cell.width - 2
    cell.draw.point([(x, y) for x in (0, right) for y in range(0, ROW_HEIGHT, 2)], LIT)
    cell.draw.point([(x, 0) for x in range(0, right, 2)], LIT)


def pile(view: SpitView, index: int, width: int, height: int) -> Image:
    """Its top card. A round's first countdown runs where that card will land."""
    canvas = Canvas(width, height)
    held = view.piles[index]
    if view.countdown and held.in_play and not held.rank:
        canvas.stamp_centred(_clock(view.countdown, min(width, height)))
    elif held.rank:
        canvas.stamp(card(held.rank, width, height), 0, 0)
        if any(side.hint and side.hint.pile == index for side in view.sides):
            canvas.draw.point([(x, y) for x in (1, 2, width - 3, width - 2) for y in range(1, height - 1, 2)], DARK)
    else:
        _place(canvas, held)
    return canvas.image


def _clock(seconds: int, size: int) -> Image:
    """In a ring, so that it cannot be taken for a rank."""
    canvas = Canvas(size, size)
    canvas.draw.ellipse((0, 0, size - 1, size - 1), outline=LIT)
    font = LARGE if size > 20 else BOLD
    canvas.text(str(seconds), (size - font.height) // 2, [font, TINY], x=1)
    return canvas.image


def _place(canvas: Canvas, held: PileView) -> None:
    """An outline where a card will go, or a cross on the empty table."""
    right, bottom = canvas.width - 1, canvas.height - 1
    if held.in_play:
        canvas.tile(0, 0, canvas.width, canvas.height, solid=False)
    else:
        x, y = right // 2, bottom // 2
        canvas.draw.line((x - 4, y - 4, x + 4, y + 4), LIT)
        canvas.draw.line((x - 4, y + 4, x + 4, y - 4), LIT)
        canvas.draw.point([(x, y) for x in range(0, right, 2) for y in (0, bottom)], LIT)
        canvas.draw.point([(x, y) for x in (0, right) for y in range(0, bottom, 2)], LIT)


def note(view: SpitView, seat: int, roster: Roster, height: int) -> Image | None:
    """Words for one player, if there are any. They take the place of the label, so they cover no card."""
    room = height // _NOTE_PITCH
    choices = [
        [line for sentence in sentences for line in _lines(sentence)]
        for sentences in _things_to_say(view, seat, roster.handicap(seat))
    ]
    if not choices:
        return None
    lines = next((lines for lines in choices if len(lines) <= room), choices[-1][:room])
    canvas = Canvas(_NOTE_WIDTH, height)
    top = (height + 1 - len(lines) * _NOTE_PITCH) // 2
    for index, line in enumerate(lines):
        canvas.text(line, top + index * _NOTE_PITCH, [TINY])
    return canvas.image


def _lines(sentence: str) -> list[str]:
    lines = TINY.wrap(sentence, _NOTE_WIDTH)
    # A unit stays with its number.
    return sentence.split(" ", 1) if lines[1:] == ["s"] else lines


def _things_to_say(view: SpitView, seat: int, handicap: str) -> list[list[str]]:
    """The sentences, then ever fewer of them for where there is less room."""
    side, why = view.sides[seat - 1], _explanation(view, seat)
    if view.countdown and not view.new_round:
        # The label that they replace has the only clock.
        clock = f"Spit in {view.countdown}"
        return [[why.words.split(". ")[0], clock], [clock]] if why else []
    if why:
        locked = [f"{side.lock_seconds} s left"] if side.lock_seconds and not why.costly else []
        sentences = why.words.split(". ") + locked
        if why.costly and side.slam is not SlamRight.SAFE:
            return [sentences, sentences[::2], sentences[-1:]]
        return [sentences, sentences[:2], sentences[:1]]
    if side.hint and side.hint.onto is not None:
        return [["Stack the pair" if side.columns[side.hint.onto].rank else "Fill the gap"]]
    if view.countdown and view.round == 1 and view.controls != "piles":
        return [["one hand", *tip, handicap] for tip in (["You can stack and fill"], ["Stack and fill"], [])]
    return []


def label(view: SpitView, seat: int, roster: Roster, width: int) -> Image:
    """Three short lines: the name or some news; the stock and the round; the handicap."""
    canvas = Canvas(width, ROW_HEIGHT)
    side = view.sides[seat - 1]
    canvas.stamp(sheet("icons")["stock"], 1, 8)
    canvas.text(str(side.stock), 8, [TINY], x=7, width=8, align="left")
    canvas.text(roster.handicap(seat), 14, [TINY], x=1, align="left")
    if view.countdown and not view.new_round:
        canvas.text("stuck", 1, [TINY], x=1, align="left")
        canvas.stamp(_clock(view.countdown, 13), width - 14, 1)
        return canvas.image
    news = _news(view, seat)
    if news:
        canvas.tile(0, 0, width, 7)
        canvas.text(news, 1, [TINY], x=1, ink=DARK)
    else:
        canvas.stamp(roster.shape(seat), 0, 0)
        canvas.text(roster.short_name(seat, width - SHAPE_ROOM), 1, [TINY], x=SHAPE_ROOM, width=width, align="left")
    of_all = f"R{view.round}/{view.rounds}"
    fits = view.round <= view.rounds and TINY.width(of_all) <= width - 18
    canvas.text(of_all if fits else f"R{view.round}", 8, [TINY], x=17, width=width - 18, align="right")
    return canvas.image


def _news(view: SpitView, seat: int) -> str:
    seconds = view.sides[seat - 1].lock_seconds
    if view.countdown:
        return "one hand"
    if seconds or seat in view.locked:
        return f"lock {seconds or ''}"
    if view.sides[seat - 1].waiting:
        return "wait"
    if view.tie_winner == seat:
        return "won tie"
    return {SlamRight.LAST_CHANCE: "careful!", SlamRight.LOST: "no slam"}.get(view.sides[seat - 1].slam, "")


def stack(size: int, both: int, width: int, height: int) -> Image:
    """A pile from the side, with no number: its size is for the eye to judge. Every card adds to it."""
    canvas = Canvas(width, height)
    if not size:
        _place(canvas, PileView(None, 0, in_play=False))
        return canvas.image
    # There are fewer lines than cards, so the top line grows as cards are added.
    full = width - 4
    length = size * full * ((height + 1) // 2) // max(both, _TALL_STACK)
    for level, start in enumerate(range(0, length, full)):
        canvas.fill(level * 3 % 5, height - 1 - 2 * level, min(full, length - start), 1)
    return canvas.image
