"""The players, as a small screen can name them and tell them apart."""

from collections.abc import Sequence
from functools import cache
from math import cos, radians, sin

from PIL.Image import Image

from slappad.config.settings import NAMES
from slappad.display import WIDTH
from slappad.display.font import REGULAR, TINY, fold, is_lettered, replaced, sheet, unlettered
from slappad.display.pen import Pen
from slappad.table.scene import Player

#: A name this wide leaves room on a line for what is said about it.
NAME_WIDTH = 48
_ANY_WIDTH = 10_000
#: Each colour's, as on the pages, since the panel has only one colour.
SHAPES = ("circle", "square", "triangle", "star", "diamond", "cross")
#: At this size each is drawn by hand, pixel by pixel.
SHAPE_SIZE = 7


def legible(name: str, otherwise: str) -> str:
    """The name in the pixel fonts' letters, or `otherwise` if most of it is in another script."""
    if name.isascii() and name.isalnum():
        return name
    spelt = unlettered(name)
    kept = sum(map(str.isalnum, spelt))
    return spelt if kept and 2 * kept > sum(map(str.isalnum, name)) else otherwise


def colours_of(players: Sequence[Player]) -> list[int]:
    """From 1. People keep their place's colour; a bot has its seat's, or else a spare one."""
    free = [colour for colour in range(1, len(NAMES) + 1) if all(player.place != colour for player in players)]
    own = [player.place or (seat if seat in free else None) for seat, player in enumerate(players, 1)]
    spare = (colour for colour in free if colour not in own)
    return [colour or next(spare, 1) for colour in own]


class Roster:
    def __init__(self, players: Sequence[Player], places: Sequence[str] = ()) -> None:
        """`places` has the name at each wired place, whether or not they are playing."""
        self.size = len(players)
        self.wired = max(len(places), *(player.place or 0 for player in players), 1)
        self._players = dict(enumerate(players, 1))
        self._colours = dict(enumerate(colours_of(players), 1))
        #: For each name that has been given out in another script, what to write in type that is too small for it.
        self.stand_ins: dict[str, str] = {}
        self._names = {seat: self._spell(self.full_name(seat), self.colour(seat)) for seat in self._players}
        self._colour_of = dict(zip(places, NAMES, strict=False))
        self._colour_of |= {player.name: self.colour(seat) for seat, player in self._players.items()}
        self._key = (tuple(players), tuple(places), *self._names.values())

    def __eq__(self, other: object) -> bool:
        """Equal rosters draw alike, so what is drawn from one can be kept."""
        return isinstance(other, Roster) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def name(self, seat: int, width: int = NAME_WIDTH) -> str:
        """Cut to `width` in regular type. Players whose names could look the same are told apart by seat."""
        usual = self._names.get(seat, self.colour(seat))
        name = usual if width == NAME_WIDTH else self._spell(self.full_name(seat), self.colour(seat), width)
        # A name with a line to itself is never in the tiny font, which has no accents.
        looks = str if NAME_WIDTH * 2 < width < WIDTH else self._in_tiny_type
        return f"{seat} {name}" if list(map(looks, self._names.values())).count(looks(usual)) > 1 else name

    def short_name(self, seat: int, width: int) -> str:
        """For the tiny font: nothing, if too little of the name fits."""
        return _no_stump(self._in_tiny_type(self.name(seat, WIDTH)), width)

    def full_name(self, seat: int) -> str:
        return self._players[seat].name if seat in self._players else ""

    def guest(self, name: str) -> str:
        """Anyone's name, seated or not, at full length."""
        return self._spell(name, self._colour_of.get(name, "(see TV)"), _ANY_WIDTH)

    def place(self, seat: int) -> int | None:
        """None for a bot."""
        return self._players[seat].place if seat in self._players else None

    def colour(self, seat: int) -> str:
        """Such as "Red"."""
        return NAMES[self._colour_index(seat)]

    def shape(self, seat: int, size: int = SHAPE_SIZE) -> Image:
        return shape_picture(SHAPES[self._colour_index(seat)], size)

    def handicap(self, seat: int) -> str:
        """Such as "+250", with a heart for a player whose mistakes are treated gently, or nothing."""
        player = self._players.get(seat)
        return "♥" * player.gentle + (f"+{player.handicap_ms}" if player.handicap_ms else "") if player else ""

    def tag(self, seat: int, width: int, name: str = "") -> str:
        """The handicap, after the short name or a word in its place."""
        handicap = self.handicap(seat)
        room = width - (TINY.width(f"a {handicap}") - TINY.width("a") if handicap else 0)
        return f"{_no_stump(name, room) if name else self.short_name(seat, room)} {handicap}".strip()

    def is_bot(self, seat: int) -> bool:
        return seat in self._players and self._players[seat].bot is not None

    def retell(self, text: str) -> str:
        """A message from the table, with each name in it as the screen spells it."""
        spelt = {name: self._spell(name, colour) for name, colour in self._colour_of.items() if name in text}
        spelt |= {
            player.name: self.name(seat)
            for seat, player in self._players.items()
            if spelt.get(player.name, player.name) != player.name
        }
        return replaced(text, spelt)

    def _spell(self, name: str, otherwise: str, width: int = NAME_WIDTH) -> str:
        """In its own script if a font has that ready."""
        plain = REGULAR.shorten(legible(name, otherwise), width)
        is_ready = is_lettered(name) and REGULAR.spelling(name).count("?") <= name.count("?")
        if is_ready and is_lettered(lettered := REGULAR.shorten(name, width)):
            self.stand_ins[lettered] = plain
            return lettered
        return plain

    def _in_tiny_type(self, name: str) -> str:
        return fold(replaced(name, self.stand_ins))

    def _colour_index(self, seat: int) -> int:
        return (self._colours.get(seat, seat) - 1) % len(NAMES)


def _no_stump(words: str, width: int) -> str:
    short = TINY.shorten(words, width)
    return short if short == TINY.spelling(words) or len(short) > 5 else ""


@cache
def shape_picture(shape: str, size: int = SHAPE_SIZE) -> Image:
    if size == SHAPE_SIZE:
        return sheet("shapes")[shape]
    pen = Pen(size)
    match shape:
        case "circle":
            pen.oval(50, 50, 48)
        case "square":
            pen.box(0, 0, 100, 100)
        case "triangle":
            pen.shape([(50, 0), (100, 92), (0, 92)])
        case "star":
            points = [(radians(36 * step), 24 if step % 2 else 55) for step in range(10)]
            pen.shape([(50 + reach * sin(turn), 54 - reach * cos(turn)) for turn, reach in points])
        case "diamond":
            pen.shape([(50, -2), (94, 50), (50, 102), (6, 50)])
        case _:
            pen.box(34, 0, 65, 100)
            pen.box(0, 34, 100, 65)
    return pen.finish()
