"""Draws the panel's pictures in docs/pictures. Run `python -m tests.display.gallery` after changing a screen."""

from pathlib import Path

from PIL import Image, ImageChops, ImageOps

from slappad.config.sections import DisplaySettings
from slappad.display.canvas import Canvas
from slappad.display.font import enlarge
from slappad.display.render import render
from slappad.games.slamwich.art import picture
from slappad.games.slamwich.cards import CARDS
from tests.display.scenes import EVERY

FOLDER = Path(__file__).parents[2] / "docs" / "pictures"
SCALE = 3
BEZEL = 4
GLASS, GLOW = "#0b0f17", "#d8f1ff"
SCREENS = (
    *(f"slamwich-{name}" for name in ("double-decker", "sandwich", "thief", "muncher", "verdict", "penalty")),
    *(f"spit-{name}" for name in ("countdown", "play", "slam", "verdict")),
    *(f"kiosk-{name}" for name in ("title", "join", "menu", "lesson", "leaderboard", "game-over")),
)


def every_card():
    sheet = Canvas(5 * 64, 3 * 56 - 4)
    for index, card in enumerate(CARDS):
        row, column = divmod(index, 5)
        sheet.stamp(picture(card, 38), column * 64 + 13, row * 56 + 1)
        sheet.text(card.replace("-", " "), row * 56 + 42, x=column * 64, width=64)
    return sheet.image


def pictures():
    return {name: render(EVERY[name], DisplaySettings()) for name in SCREENS} | {
        "slamwich-round": render(EVERY["slamwich-four"], DisplaySettings(seating="round")),
        "slamwich-round-verdict": render(EVERY["slamwich-verdict"], DisplaySettings(seating="round")),
        "ratscrew": render(EVERY["cards-ratscrew"], DisplaySettings()),
        "slapjack": render(EVERY["cards-slapjack"], DisplaySettings()),
        "slamwich-cards": every_card(),
        "spit-side-by-side": render(EVERY["spit-play"], DisplaySettings(seating="side-by-side")),
    }


def as_seen(image):
    return ImageOps.colorize(enlarge(ImageOps.expand(image, BEZEL), SCALE).convert("L"), GLASS, GLOW)


def stale():
    """The pictures that are missing, or differ by more than Pillow's releases may round a curve."""
    return [name for name, image in pictures().items() if not _matches(FOLDER / f"{name}.png", as_seen(image))]


def _matches(path, image):
    if not path.exists():
        return False
    with Image.open(path) as saved:
        same = ImageChops.difference(saved.convert("L"), image.convert("L")).histogram()[0]
        return saved.size == image.size and same > 0.999 * image.width * image.height


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, image in pictures().items():
        as_seen(image).quantize(2).save(FOLDER / f"{name}.png", optimize=True)
