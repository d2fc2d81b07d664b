"""A game is drawn in colour by NAME.js, which lies beside its class, with NAME.css and NAME.svg if it has them."""

import sys
from pathlib import Path

from slappad.plugins import GAMES

#: Where a game that was added to 1.0 has its drawing.
_ADDED = Path(__file__).with_name("static") / "games"


def drawing_files() -> dict[str, Path]:
    """By the name that each is served under. Nothing else in a game's folder is ever served."""
    found = {path.name: path for path in _ADDED.glob("*") if path.suffix in (".js", ".css", ".svg", ".html")}
    for name, kind in GAMES.items():
        if source := getattr(sys.modules.get(kind.__module__), "__file__", None):
            paths = (Path(source).with_name(name + suffix) for suffix in (".js", ".css", ".svg"))
            found |= {path.name: path for path in paths if path.is_file()}
    return found
