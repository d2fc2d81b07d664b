"""The screens between games."""

import logging
from functools import lru_cache
from typing import assert_never

from PIL import Image

from slappad.config.settings import NAMES
from slappad.display import game_screen
from slappad.display.canvas import DARK, LIT, Canvas
from slappad.display.font import BOLD, LARGE, REGULAR, TINY, enlarge, is_lettered, sheet
from slappad.display.roster import NAME_WIDTH, Roster, legible
from slappad.display.seats import SHAPE_ROOM, STRIP_HEIGHT, Seat, draw_strip, shaped_text
from slappad.plugins import GAMES
from slappad.table.scene import GameOver, Invite, Join, Leaderboard, Lesson, Menu, Paused, Prompt, Title, Wifi

log = logging.getLogger("slappad")

KioskBody = Title | Join | Menu | Lesson | Prompt | Leaderboard | Invite | Wifi | Paused | GameOver
#: Headings keep this far from the sides, clear of the mute mark.
_MARGIN = 10
#: A menu with more options gives a number in place of its dots.
_MOST_DOTS = 12
#: Where the title's words are on each beat.
_DRIFT = ((0, 0), (2, 1), (4, 2), (2, 2), (0, 2), (-2, 1), (-4, 0), (-2, 0))


def draw(canvas: Canvas, body: KioskBody, roster: Roster, pin: str = "") -> None:
    match body:
        case Title():
            _title(canvas, body, roster)
        case Join():
            _join(canvas, body, roster)
        case Menu():
            _menu(canvas, body, roster)
        case Lesson():
            _lesson(canvas, body)
        case Prompt():
            _prompt(canvas, body, roster, pin)
        case Leaderboard():
            _leaderboard(canvas, body, roster)
        case Invite():
            _invite(canvas, body)
        case Wifi():
            _wifi(canvas, body)
        case Paused():
            _paused(canvas, body, roster)
        case GameOver():
            _game_over(canvas, body, roster)
        case _:
            assert_never(body)


def _heading(canvas: Canvas, text: str) -> None:
    canvas.tile(_MARGIN, 0, canvas.width - 2 * _MARGIN, 10 + is_lettered(text))
    canvas.text(text, 1 + is_lettered(text), [BOLD, REGULAR, TINY], x=_MARGIN + 1, ink=DARK)


def _dots(canvas: Canvas, index: int, count: int, y: int) -> None:
    for dot in range(count if count > 1 else 0):
        x = (canvas.width - 6 * count + 3) // 2 + 6 * dot
        canvas.fill(*((x, y, 3, 3) if dot == index else (x + 1, y + 1, 1, 1)))


def _title(canvas: Canvas, title: Title, roster: Roster) -> None:
    """The games' cover cards march past, and the words drift, so that the picture cannot burn in."""
    across, down = _DRIFT[title.beat % len(_DRIFT)]
    canvas.text(title.heading, down, [LARGE, BOLD, TINY], x=14 + across, width=canvas.width - 28)
    first, shift = divmod(title.beat * 9, 27)
    size = canvas.height - 42
    games = [] if title.plain else [title.game] if title.game else list(GAMES)
    cards = [card for game in games for card in _cover(game, size)]
    for place in range(6 if cards else 0):
        hop = (first + place + title.beat) % 2 * 2
        card = cards[(first + place) % len(cards)]
        canvas.stamp(card, place * 27 - shift + (size - card.width) // 2, 19 + hop)
    canvas.paragraph(roster.retell(title.prompt), 4 + across, canvas.height - 19 + down, canvas.width - 8, 17)


@lru_cache(maxsize=64)
def _cover(game: str, size: int) -> list[Image.Image]:
    screen = game_screen.screen_of(game)
    try:
        return [screen.picture(card, size).convert("1") for card in screen.cover]
    except Exception as error:  # The title belongs to every game, so no one of them may spoil it.
        log.warning("cannot draw the cover cards of %s: %r", game, error)
        return []


def _join(canvas: Canvas, join: Join, roster: Roster) -> None:
    _heading(canvas, roster.retell(join.heading))
    places = max((roster.size, *join.joined))
    columns = 2 if places <= 4 else 3
    rows = max(1, -(-places // columns))
    width, height = canvas.width // columns, min(24, (canvas.height - 19) // rows)
    top = 11 + (canvas.height - 19 - rows * height) // 2
    for place in range(1, places + 1):
        row, column = divmod(place - 1, columns)
        x, y, joined = column * width + 1, top + row * height, place in join.joined
        canvas.tile(x, y, width - 1, height - 1, solid=joined)
        # A guest with a name of their own must also see which pad is theirs.
        pad = legible(join.places[place - 1], NAMES[place - 1]) if join.places else ""
        if not pad or roster.full_name(place) == join.places[place - 1] or pad == roster.name(place):
            pad = ""
        elif place in join.called and not joined:
            pad = f"to {pad}"
        note, ink = f"{pad} {roster.handicap(place)}".strip(), DARK if joined else LIT
        inside = Canvas(width - 3, height - 3)
        _guest(inside, place, note, roster)
        canvas.stamp(inside.image, x + 1, y + 1, ink)
    if join.prompt:
        canvas.text(roster.retell(join.prompt), canvas.height - 7, [TINY], width=canvas.width - 14, align="left")
        canvas.text(str(join.seconds), canvas.height - 8, [BOLD], align="right")
    else:
        canvas.text(f"Starting in {join.seconds}", canvas.height - 8)


def _guest(inside: Canvas, place: int, note: str, roster: Roster) -> None:
    """The shape goes beside the name if that leaves the name whole and there is no note, and otherwise below it."""
    name, shape = roster.name(place, max(NAME_WIDTH, inside.width)), roster.shape(place)
    if not note and REGULAR.width(name) + SHAPE_ROOM <= inside.width:
        shaped_text(inside, shape, name, (inside.height - 6) // 2)
        return
    is_tall = is_lettered(name) and inside.height >= 18
    fonts = [REGULAR] if is_tall else [REGULAR, TINY] if inside.height >= 16 and not is_lettered(name) else [TINY]
    note = "" if fonts == [TINY] and note == TINY.spelling(name) else note
    below = fonts[0].height + 1 + 3 * is_tall
    y = (inside.height - below - shape.height) // 2
    inside.text(name, y + 2 * is_tall, fonts)
    if TINY.width(note) + SHAPE_ROOM < inside.width:
        shaped_text(inside, shape, note, y + below + 1, [TINY])
    else:
        inside.text(note, y + below + 1, [TINY])


def _menu(canvas: Canvas, menu: Menu, roster: Roster) -> None:
    _heading(canvas, roster.retell(menu.title))
    option, count, foot = menu.options[menu.index], len(menu.options), canvas.height - 8
    if count <= 3 and not any(each.detail for each in menu.options):
        _list(canvas, menu, foot)
    else:
        canvas.heading(roster.guest(option.label), 12 if option.detail else 20)
        canvas.paragraph(option.detail, 0, 29, canvas.width, foot - 35)
        if count <= _MOST_DOTS:
            _dots(canvas, menu.index, count, foot - 5)
        else:
            canvas.text(f"{menu.index + 1} of {count}", foot - 7, [TINY])
    canvas.text("slap: next", foot + 1, [TINY], align="left")
    canvas.text(str(menu.seconds), foot, [BOLD])
    canvas.text("2nd pad: pick" if menu.second_pad else "wait: pick", foot + 1, [TINY], align="right")


def _list(canvas: Canvas, menu: Menu, foot: int) -> None:
    """Every option at once, so that none is easier to find than another."""
    height = min(16, (foot - 13) // len(menu.options))
    top = 12 + (foot - 13 - height * len(menu.options)) // 2
    for index, option in enumerate(menu.options):
        y, chosen = top + index * height, index == menu.index
        canvas.tile(16, y, canvas.width - 32, height - 1, solid=chosen)
        canvas.text(option.label, y + (height - 8) // 2, [BOLD, REGULAR, TINY], x=18, ink=DARK if chosen else LIT)


def _prompt(canvas: Canvas, prompt: Prompt, roster: Roster, pin: str) -> None:
    _heading(canvas, prompt.heading)
    if pin:
        canvas.heading(pin, (canvas.height - 14) // 2)
    else:
        canvas.paragraph(roster.retell(prompt.text), 3, 12, canvas.width - 6, canvas.height - 22, [BOLD, REGULAR])
    canvas.text(f"{prompt.then} in {prompt.seconds}", canvas.height - 8)


def _lesson(canvas: Canvas, lesson: Lesson) -> None:
    _heading(canvas, lesson.heading)
    size = 24 if lesson.text else 34
    cards = [game_screen.screen_of(lesson.game).picture(card, size) for card in lesson.cards]
    x = (canvas.width - sum(card.width + 6 for card in cards) + 6) // 2
    for card in cards:
        canvas.stamp(card, x, 13 + size // 2 - card.height // 2)
        x += card.width + 6
    top = 39 if cards else 12
    canvas.paragraph(lesson.text, 3, top, canvas.width - 6, canvas.height - 6 - top)
    if lesson.seconds is not None:
        canvas.text("all slap: skip", canvas.height - 5, [TINY], align="left")
        canvas.text(f"deal in {lesson.seconds}", canvas.height - 5, [TINY], align="right")
    else:
        _dots(canvas, lesson.page - 1, lesson.pages, canvas.height - 3)


def _leaderboard(canvas: Canvas, board: Leaderboard, roster: Roster) -> None:
    _heading(canvas, board.title)
    if not board.rows:
        canvas.paragraph("No games yet. Slap to play!", 32, 12, 64, canvas.height - 12)
        return
    canvas.text("wins", 12, [TINY], x=70, width=22, align="right")
    canvas.text("best ms", 12, [TINY], x=96, width=32, align="right")
    names = [roster.guest(row.name) for row in board.rows[:5]]
    pitch = 12 if any(map(is_lettered, names)) else 9
    for place, (row, y) in enumerate(zip(board.rows, range(19, canvas.height - 7, pitch), strict=False), 1):
        canvas.text(str(row.rank or place), y, [BOLD], width=5)
        canvas.text(names[place - 1], y, [REGULAR], x=9, width=62, align="left")
        canvas.text(str(row.wins), y, x=72, width=20, align="right")
        canvas.text("-" if row.fastest_ms is None else f"{row.fastest_ms:.0f}", y, x=96, width=32, align="right")


def _stamp_code(canvas: Canvas, text: str) -> int:
    """Returns the width that is left for words."""
    if code := _qr_code(text, canvas.height):
        canvas.stamp(code, canvas.width - code.width, 0)
    return canvas.width - (code.width + 2 if code else 0)


def _wifi(canvas: Canvas, wifi: Wifi) -> None:
    width = _stamp_code(canvas, wifi.code)
    canvas.text("Join Wi-Fi", 2, [BOLD, REGULAR], width=width)
    canvas.paragraph(wifi.name, 0, 12, width, 19)
    canvas.text("password", 34, [TINY], width=width)
    canvas.paragraph(wifi.password, 0, 42, width, canvas.height - 42)


def _invite(canvas: Canvas, invite: Invite) -> None:
    width = _stamp_code(canvas, invite.url)
    verb = "play" if invite.to_play else "watch"
    canvas.paragraph(f"Scan to {verb}" if width < canvas.width else f"{verb.capitalize()} at", 0, 7, width, 18, [BOLD])
    host, colon, port = invite.url.removeprefix("http://").removesuffix("/").rpartition(":")
    whole = host + colon + port
    address = whole if REGULAR.width(whole) <= width else f"{host} {colon}{port}"
    canvas.paragraph(address, 0, 28, width, canvas.height - 28)


@lru_cache(maxsize=2)
def _qr_code(url: str, size: int) -> Image.Image | None:
    """Dark on a lit square, as scanners expect. None if the address is too long for a pixel to a module."""
    import segno

    try:
        rows = segno.make_qr(url, error="l").matrix
    except segno.DataOverflowError:
        return None
    scale = size // (len(rows) + 2)
    if not scale:
        return None
    modules = Image.frombytes("1", (len(rows), len(rows)), b"".join(rows), "raw", "1;8")
    code = Canvas(size, size)
    code.fill(0, 0, size, size)
    code.stamp_centred(enlarge(modules, scale), DARK)
    return code.image


def _paused(canvas: Canvas, paused: Paused, roster: Roster) -> None:
    if paused.countdown is not None:
        _heading(canvas, "Get ready")
        digits = enlarge(BOLD.sprite(str(paused.countdown)), 5)
        canvas.stamp(digits, (canvas.width - digits.width) // 2, (canvas.height - 23) // 2)
        return
    canvas.text("PAUSED", 1, [LARGE])
    reason = "" if paused.reason.lower() == "paused" else roster.retell(paused.reason)
    prompt_height = 0 if not paused.prompt else 9 if REGULAR.width(paused.prompt) <= canvas.width else 18
    foot = canvas.height - prompt_height
    if paused.seconds is not None:
        canvas.paragraph(reason, 0, 17, canvas.width, foot - 27)
        canvas.text(f"game ends in {paused.seconds}", foot - 9, [TINY])
    elif reason:
        canvas.paragraph(reason, 0, 18, canvas.width, foot - 22)
    else:
        for x in (54, 67):
            canvas.tile(x, 21, 7, foot - 29)
    if paused.prompt:
        canvas.draw.point([(x, foot - 2) for x in range(0, canvas.width, 2)], LIT)
        canvas.paragraph(roster.retell(paused.prompt), 0, foot, canvas.width, prompt_height)


def _game_over(canvas: Canvas, over: GameOver, roster: Roster) -> None:
    crown, spare = sheet("icons")["crown"], (canvas.height - 52) // 4
    for x in (22, canvas.width - 22 - crown.width):
        canvas.stamp(crown, x, 0)
    canvas.text("WINNER", 2, [BOLD])
    shaped_text(
        canvas, roster.shape(over.winner, 13), roster.name(over.winner, 110), 10 + spare, [LARGE, BOLD, REGULAR]
    )
    y = 27 + 2 * spare
    draw_strip(canvas, [Seat(count) for count in over.counts], roster, y)
    prompt = roster.retell(over.prompt) + ("" if over.seconds is None else f" ({over.seconds})")
    canvas.paragraph(prompt, 0, y + STRIP_HEIGHT, canvas.width, canvas.height - y - STRIP_HEIGHT)
