"""The words that the table really uses, on the panel: none may be cut short."""

from typing import get_args

import pytest

from slappad.config.sections import DisplaySettings
from slappad.display.font import Font
from slappad.display.render import render
from slappad.games.ratscrew.game import SlapName
from slappad.games.spit.controls import CONTROLS
from slappad.pile.events import Slipped
from slappad.table.scene import Lesson, Menu, Scene
from slappad.testing import VirtualTable
from tests.display.scenes import CARDS, changed, players
from tests.games.rivals import ONE_PAD
from tests.games.script import Script

PLAYED = [
    *(Script(game="slamwich", players=2, rules={"thief_call": call}) for call in ("honour", "pad")),
    Script(game="slamwich", seats=[ONE_PAD] * 2),
    *(Script(game="spit", players=2, rules={"controls": controls}) for controls in CONTROLS),
    Script(game="ratscrew", players=2, rules={"slaps": get_args(SlapName)}),
    Script(game="slapjack", players=2),
]
LESSONS = [(script.game.NAME, script.game.lesson()) for script in PLAYED]


def bodies():
    yield from (Lesson(game, *page, seconds=9) for game, pages in LESSONS for page in pages)
    for table in (VirtualTable().join(1), VirtualTable(players=6).join(1, 2, 3, 4, 5)):
        while table.wait(1000).screen != "game":
            view = table.view
            yield from (Menu(view.title, (each,), 0, 5) for each in view.options) if table.screen == "menu" else [view]


@pytest.fixture
def cut_short(monkeypatch):
    """Draws a scene, and returns the lines that did not fit."""
    cut, shorten = [], Font.shorten

    def spy(font, text, width, *args, **kwargs):
        if font.width(text) > width:
            cut.append(text)
        return shorten(font, text, width, *args, **kwargs)

    def cut_short(scene):
        cut.clear()
        render(scene, DisplaySettings())
        return list(cut)

    monkeypatch.setattr(Font, "shorten", spy)
    return cut_short


def test_a_line_that_is_too_long_is_noticed(cut_short):
    assert cut_short(Scene(Lesson("spit", "A heading " * 5, "Text"))) == ["A heading " * 5]


@pytest.mark.parametrize("notice", ["", "Yellow's column 4 is chattering"])
def test_every_lesson_and_menu_fits(cut_short, notice):
    assert [line for body in bodies() for line in cut_short(Scene(body, players(4), notice))] == []


@pytest.mark.parametrize("name", get_args(SlapName))
def test_the_longest_words_for_a_slip_fit(cut_short, name):
    why = Slipped(0, 1, "7", True, False, 0, 24, words=f"{name.capitalize()} is off").explain()
    assert cut_short(changed(CARDS["ratscrew"], explanations=(why,))) == []
