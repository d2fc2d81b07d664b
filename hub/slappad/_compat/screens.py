"""The panel's screens as 1.0 had them. Apart from the other adapters, since it loads Pillow."""

from importlib import import_module
from types import SimpleNamespace
from typing import Any, Protocol

from PIL.Image import Image

from slappad.config.sections import DisplaySettings
from slappad.deprecated import old_keywords
from slappad.display import between_games, seats
from slappad.display.canvas import Canvas
from slappad.display.roster import Roster
from slappad.games.slamwich import screen as slamwich
from slappad.games.slamwich.art import picture
from slappad.games.spit import screen as spit

_takes_cast = old_keywords(cast="roster")
draw_kiosk = _takes_cast(between_games.draw)
draw_slamwich = _takes_cast(slamwich.draw)
draw_spit = _takes_cast(spit.draw)
label = _takes_cast(spit.label)
explain = _takes_cast(seats.explain)


class OldGameScreen(Protocol):
    def draw(self, canvas: Canvas, view: Any, cast: Roster, settings: DisplaySettings) -> None: ...

    def example(self, card: str) -> Image: ...


def for_game(game: str) -> Any:
    return import_module(f"slappad.display.screens.{game}")


class _Added:
    """Has each screen that was put in 1.0's folder, by its game's name."""

    def __getattr__(self, game: str) -> SimpleNamespace:
        screen = for_game(game)
        return SimpleNamespace(draw=screen.draw, picture=lambda card, size: screen.example(card))


ADDED = _Added()


def slamwich_example(card: str) -> Image:
    return picture(card, 24)


def spit_example(card: str) -> Image:
    return spit.picture(card, 24)
