import pytest

from slappad.config.sections import DisplaySettings
from slappad.display import seats
from slappad.display.canvas import Canvas
from slappad.display.font import REGULAR
from slappad.display.lettering import TYPESETTER
from slappad.display.render import render
from tests.display.controller import Controller, wire_up
from tests.needs import missing


@pytest.fixture
def plug_in(monkeypatch):
    return lambda *args, **kwargs: wire_up(monkeypatch, Controller(*args, **kwargs))


@pytest.fixture(autouse=True)
def system_fonts(monkeypatch):
    """No test depends on the machine's fonts unless it calls this, with the names that it needs them for."""
    real = TYPESETTER.picture
    monkeypatch.setattr(TYPESETTER, "picture", lambda words, rows: None)

    def use(*names):
        monkeypatch.setattr(TYPESETTER, "picture", real)
        for name in names:
            REGULAR.spelling(name)
        TYPESETTER.wait()
        if any("?" in REGULAR.spelling(name) for name in names):
            missing("fontconfig, libfribidi0, fonts-dejavu-core, fonts-wqy-microhei or fonts-lohit-deva")

    return use


@pytest.fixture
def words(monkeypatch):
    """Draws a scene, and returns the lines of text that went into it."""
    lines, draw = [], Canvas.text

    def spy(canvas, text, *args, **kwargs):
        lines.append(text)
        return draw(canvas, text, *args, **kwargs)

    def words(scene, settings=None):
        lines.clear()
        seats._cell.cache_clear()
        render(scene, settings or DisplaySettings())
        return " | ".join(lines)

    monkeypatch.setattr(Canvas, "text", spy)
    return words
