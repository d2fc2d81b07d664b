"""The players, as a small screen can name them."""

import re
from collections.abc import Sequence

from PIL.Image import Image

from slappad.config.settings import NAMES
from slappad.display import WIDTH
from slappad.display.font import REGULAR, TINY, either, fold, is_lettered
from slappad.display.shapes import SHAPE_SIZE, SHAPES, shape_picture
from slappad.table.scene import Player

#: A name this wide leaves room on a line for what is said about it.
NAME_WIDTH = 48


def legible(name: str, otherwise: str) -> str:
    """The name without its accents. One in another script is `otherwise` wherever no font can draw it."""
    folded = fold(name)
    if folded == name and name.isalnum():
        return name
    kept = sum(map(str.isalnum, folded))
    plain = folded if kept and 2 * kept > sum(map(str.isalnum, name)) else otherwise
    spelling = REGULAR.spelling(name)
    return either(spelling, plain) if is_lettered(spelling) and spelling.count("?") <= name.count("?") else plain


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
        self._names = {seat: _short(player.name, self.colour(seat)) for seat, player in self._players.items()}
        self._colour_of = dict(zip(places, NAMES, strict=False))
        self._colour_of |= {player.name: self.colour(seat) for seat, player in self._players.items()}
        self._key = (tuple(players), tuple(places), *self._names.values())

    def __eq__(self, other: object) -> bool:
        """Equal rosters draw alike, so what is drawn from one can be kept."""
        return isinstance(other, Roster) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def name(self, seat: int, width: int = NAME_WIDTH) -> str:
        """Cut to `width` in regular type. Players whose names would look the same are told apart by seat."""
        usual = self._names.get(seat, self.colour(seat))
        name = usual if width == NAME_WIDTH else _short(self.full_name(seat), self.colour(seat), width)
        return f"{seat} {name}" if list(self._names.values()).count(usual) > 1 else name

    def short_name(self, seat: int, width: int) -> str:
        """For the tiny font: nothing, if too little of the name fits."""
        return _no_stump(self.name(seat, WIDTH), width)

    def full_name(self, seat: int) -> str:
        return self._players[seat].name if seat in self._players else ""

    def guest(self, name: str) -> str:
        """Anyone's name, seated or not, at full length."""
        return legible(name, self._colour_of.get(name, "(see TV)"))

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
        return f"{_no_stump(name or self.name(seat, WIDTH), room)} {handicap}".strip()

    def is_bot(self, seat: int) -> bool:
        return seat in self._players and self._players[seat].bot is not None

    def retell(self, text: str) -> str:
        """A message from the table, with each name in it as the screen spells it."""
        spelt = {name: short for name, colour in self._colour_of.items() if (short := _short(name, colour)) != name}
        spelt |= {player.name: self.name(seat) for seat, player in self._players.items() if player.name in spelt}
        names = "|".join(map(re.escape, sorted(filter(None, spelt), key=len, reverse=True)))
        return re.sub(names, lambda found: spelt[found[0]], text) if names else text

    def _colour_index(self, seat: int) -> int:
        return (self._colours.get(seat, seat) - 1) % len(NAMES)


def _no_stump(words: str, width: int) -> str:
    short = TINY.shorten(words, width)
    return short if short == TINY.spelling(words) or len(short) > 5 else ""


def _short(name: str, colour: str, width: int = NAME_WIDTH) -> str:
    name = legible(name, colour)
    if not is_lettered(name):
        return REGULAR.shorten(name, width)
    short, plain = (REGULAR.shorten(each, width) for each in (name, TINY.spelling(name)))
    return either(short, plain) if is_lettered(short) else plain
