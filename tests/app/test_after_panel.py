from types import SimpleNamespace

import pytest

from slappad.app.loop import AfterPanel
from slappad.table.screens import Screen
from slappad.testing import VirtualTable


class Pages:
    """Behind an `AfterPanel`, at a table whose panel says when it has a scene only if it is told to."""

    def __init__(self, settings=""):
        self.table, self.scenes, self.made, self.timers = VirtualTable("slamwich", settings=settings), [], [], []
        loop = SimpleNamespace(call_soon_threadsafe=lambda call: call(), call_at=self._call_at)
        self.gate = AfterPanel(self, self.table._hub, loop)
        self.table._hub.outputs += [self.gate, SimpleNamespace(present=lambda scene, _: self.made.append(scene))]

    def present(self, scene, sounds):
        self.scenes.append(scene)

    def _call_at(self, when, call):
        self.timers.append(call)
        return SimpleNamespace(cancel=lambda: self.timers.remove(call))


@pytest.mark.parametrize("panel_is_slow", [False, True])
def test_pages_get_every_scene_in_order_once_the_panel_has_the_newest_or_time_is_up(panel_is_slow):
    pages = Pages()
    pages.table.flip(1, then_ms=600).flip(2, then_ms=600)
    pages.gate.panel_has(pages.made[0])
    assert len(pages.made) > 1 and pages.scenes == []
    pages.timers[0]() if panel_is_slow else pages.gate.panel_has(pages.made[-1])
    assert (pages.scenes, pages.timers) == (pages.made, [])


def test_a_tv_that_the_players_watch_never_waits():
    pages = Pages("[tv]\nwatched = true")
    pages.table._hub.table.screen_live(Screen.TV, True, 0)
    assert pages.table.flip(1, then_ms=50) and pages.scenes == pages.made != []


def test_nor_does_a_pause():
    pages = Pages()
    pages.table.flip(1, then_ms=600).command("pause")
    assert pages.scenes == pages.made != []
