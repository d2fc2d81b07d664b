"""Finds how a game is drawn on the panel: by the module or `module:object` that its `SCREEN` names, or else plainly."""

import logging
from collections.abc import Callable, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from slappad.plugins import GAMES

if TYPE_CHECKING:
    from PIL.Image import Image

    from slappad.config.sections import DisplaySettings
    from slappad.display.canvas import Canvas
    from slappad.display.roster import Roster

log = logging.getLogger("slappad")


class GameScreen(NamedTuple):
    #: Takes the game's own view. The canvas is 64 pixels high, or 57 above a notice, and its top left 9×6 pixels are
    #: for the mute mark.
    draw: Callable[["Canvas", Any, "Roster", "DisplaySettings"], None]
    #: A card, at most this many pixels high and wide.
    picture: Callable[[str, int], "Image"]
    #: The cards that march past on the title.
    cover: Sequence[str]


def screen_of(game: str) -> GameScreen:
    return _load(GAMES[game].SCREEN if game in GAMES else None)


@cache
def _load(name: str | None) -> GameScreen:
    from slappad.display import plain_screen as plain

    try:
        module = resolve_name(name if ":" in name else f"{name}:") if name else plain
        cover = tuple(getattr(module, "COVER", ()))
    except (Exception, SystemExit) as error:
        log.warning("the screen %s did not load (%r), so its game is drawn plainly.", name, error)
        module, cover = plain, ()
    return GameScreen(getattr(module, "draw", plain.draw), getattr(module, "picture", plain.picture), cover)
