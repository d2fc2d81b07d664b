import queue
import threading
from dataclasses import replace

import pytest

from slappad.config.sections import DisplaySettings
from slappad.display import worker
from slappad.display.render import render
from slappad.display.worker import Display
from slappad.errors import UserError
from slappad.table.scene import Blank, Scene, Showing
from slappad.table.screens import Screen
from tests.display.scenes import SLAMWICH, changed
from tests.display.test_noise import Noise

SETTINGS = DisplaySettings()
PATIENCE_S = 30


def card(number):
    return replace(changed(SLAMWICH["play"], pile_size=number), showing=Showing(1, number))


class Reports:
    """Queues each report: True or False for liveness, and a card's number if the glass really has it."""

    def __init__(self, controller=None):
        self._controller = controller
        self.heard = queue.Queue()

    def screen_live(self, screen, live):
        self.heard.put(live if screen is Screen.PANEL else screen)

    def shown(self, screen, showing):
        on_glass = screen is Screen.PANEL and self._controller.shows(render(card(showing.card), SETTINGS))
        self.heard.put(f"card {showing.card}" if on_glass else "a card that is not there")

    def expect(self, *reports):
        assert [self.heard.get(timeout=PATIENCE_S) for _ in reports] == list(reports)


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setattr(worker, "CHECK_S", 0.01)
    monkeypatch.setattr(worker, "CLOSE_S", PATIENCE_S)
    displays = []

    def start(controller=None, watchers=(), required=True, settings=SETTINGS):
        reports = Reports(controller)
        displays.append(Display(settings, reports, watchers))
        displays[-1].open(required)
        return displays[-1], reports

    yield start
    for display in displays:
        display.close()


def test_a_card_is_reported_once_the_glass_has_it_and_closing_blanks_it(plug_in, start):
    controller = plug_in()
    display, reports = start(controller)
    display.present(card(1), ())
    reports.expect(True, "card 1")
    display.close()
    assert controller.picture() is None
    assert not controller.held


def test_a_slow_bus_never_blocks_and_only_the_newest_scene_is_drawn(plug_in, start):
    controller, watched = plug_in(), queue.Queue()
    display, reports = start(controller, [lambda scene, frame: watched.put(scene.showing.card)])
    with controller.lock:
        display.present(card(1), ())
        assert watched.get(timeout=PATIENCE_S) == 1
        for number in range(2, 20):
            display.present(card(number), ())
    reports.expect(True, "card 1", "card 19")
    assert watched.get_nowait() == 19


def test_watchers_get_every_scene_even_if_its_picture_is_the_same(start):
    watched = queue.Queue()
    display, reports = start(watchers=[lambda *seen: watched.put(seen)], settings=DisplaySettings(driver="none"))
    for scene in (card(1), replace(card(1), showing=Showing(1, 2))):
        display.present(scene, ())
        assert watched.get(timeout=PATIENCE_S) == (scene, render(card(1), SETTINGS).tobytes())
    display.close()
    assert reports.heard.empty()


def test_with_no_panel_and_no_watcher_nothing_runs(start):
    before = set(threading.enumerate())
    display, _ = start(settings=DisplaySettings(driver="none"))
    display.present(card(1), ())
    assert set(threading.enumerate()) <= before


def test_unplugging_is_reported_and_replugging_brings_back_the_newest_scene(plug_in, start):
    controller, watched = plug_in(), queue.Queue()
    display, reports = start(controller, [lambda scene, frame: watched.put(scene.showing.card)])
    display.present(card(1), ())
    reports.expect(True, "card 1")
    controller.plugged = False
    reports.expect(False)
    display.present(card(2), ())
    assert [watched.get(timeout=PATIENCE_S) for _ in range(2)] == [1, 2]
    controller.power_on()
    reports.expect(True, "card 2")


def test_a_moment_without_power_is_reported_and_mended(plug_in, start):
    controller = plug_in()
    display, reports = start(controller)
    display.present(card(1), ())
    reports.expect(True, "card 1")
    controller.power_on()
    reports.expect(False, True, "card 1")


def test_a_missing_panel_is_an_error_unless_it_may_come_later(plug_in, start, caplog):
    controller = plug_in()
    controller.plugged = False
    with pytest.raises(UserError, match="no display answers"):
        start(controller)
    display, reports = start(controller, required=False)
    assert "no display answers" in caplog.text
    display.present(card(1), ())
    assert reports.heard.empty()
    controller.power_on()
    reports.expect(True, "card 1")


def test_blank_turns_the_panel_off_and_the_next_scene_wakes_it(plug_in, start):
    controller, watched = plug_in(), queue.Queue()
    display, reports = start(controller, [lambda scene, frame: watched.put((frame, controller.lit))])
    display.present(Scene(Blank(), notice="Blue's pad 1 is stuck", muted=True), ())
    assert watched.get(timeout=PATIENCE_S) == (bytes(1024), True)
    display.present(card(1), ())
    assert watched.get(timeout=PATIENCE_S)[1] is False
    reports.expect(True, "card 1")


def test_a_drawing_bug_is_logged_once_and_shown_and_claims_no_card(plug_in, start, caplog):
    controller, watched = plug_in(), queue.Queue()
    display, reports = start(controller, [lambda *seen: watched.put(seen)])
    for _ in range(2):
        display.present(changed(card(1), top=("anchovy",)), ())
        scene, frame = watched.get(timeout=PATIENCE_S)
        assert scene.showing is None
        assert any(frame)
    display.present(card(2), ())
    reports.expect(True, "card 2")
    assert caplog.text.count("Drawing the screen failed") == 1
    assert "anchovy" in caplog.text


def test_a_failing_watcher_does_not_cost_the_panel_its_card(plug_in, start, caplog):
    controller = plug_in()
    display, reports = start(controller, [lambda scene, frame: 1 / 0])
    display.present(card(1), ())
    reports.expect(True, "card 1")
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("failures", [1, 5])
def test_a_burst_of_noise_pauses_nothing_and_a_card_is_shown_only_once_it_is_whole(
    plug_in, monkeypatch, start, failures
):
    controller = plug_in()
    noise = Noise(monkeypatch, controller)
    display, reports = start(controller)
    reports.expect(True)
    for number in range(1, 6):
        with controller.lock:
            noise.failing = range(noise.count + 2, noise.count + 2 + failures)
            display.present(card(number), ())
        reports.expect(f"card {number}")
        while noise.count < noise.failing.stop:
            display.present(card(number), ())
            reports.expect(f"card {number}")
