"""Switching the Pi off by pads."""

from itertools import islice

import pytest

from slappad.engine.chance import Chance
from slappad.referee.signals import Hit, WiredPad
from slappad.table.stages.shutdown import ShutdownRhythm
from slappad.testing import VirtualTable
from slappad.units import MS
from tests.table.evening import in_game, slap_twice

PI = (3, 1, 4, 1, 5)
ONE_PIEZO = "[pads]\nsensor = 'piezo'\n[[player]]\npads = [5]\n"


def wired_up(table):
    asked = []
    table._hub.table.shut_down = lambda: asked.append(table.now_ms)
    return asked


def tap_pi(table, gap_ms=300, rest_ms=1500):
    for count in PI:
        for left in reversed(range(count)):
            table.press(1, then_ms=gap_ms if left else 100 if count == 5 else rest_ms)
    return table


def is_asking(table):
    return table.screen == "prompt" and table.view.heading == "Shut down?"


@pytest.mark.parametrize("settings", ["", ONE_PIEZO, "[kiosk]\nguest_names = true"])
@pytest.mark.parametrize(("gap_ms", "rest_ms"), [(250, 1000), (400, 2000), (700, 3500)])
def test_the_rhythm_and_a_double_slap_shut_it_down(settings, gap_ms, rest_ms):
    table = VirtualTable(settings=settings).wait(400_000)
    asked = wired_up(table)
    tap_pi(table, gap_ms, rest_ms).until(lambda: table.view.text == "Slap twice to switch off")
    assert (slap_twice(table, 1).wait(1500).view.text, asked) == ("Any slap keeps it", [])
    assert (table.wait(2000).view.heading, len(asked)) == ("Shutting down", 1)


def test_without_the_double_slap_the_kiosk_goes_back_to_its_title():
    asked = wired_up(table := VirtualTable())
    assert is_asking(tap_pi(table))
    assert (table.wait(7000).screen, asked) == ("title", [])


def test_it_does_nothing_in_a_game():
    wired_up(table := in_game().wait(1000))
    assert tap_pi(table).screen == "game"


def child(chance):
    """Bursts of one to eight slaps, rests and leaning, on one pad: (ms held, ms until the next slap)."""
    while True:
        if chance.between(0, 1) < 0.1:
            held_ms = chance.between(1000, 12_000)
            yield held_ms, held_ms + chance.between(200, 3000)
        for left in reversed(range(chance.pick(range(1, 9)))):
            yield 30, chance.between(150, 700) if left else chance.between(800, 8000)


def completes_the_rhythm(slaps):
    rhythm, ns = ShutdownRhythm(), 0
    for index, (_, then_ms) in enumerate(slaps):
        if rhythm.is_completed_by(Hit(WiredPad(1, "pad1"), ns), at_title=index == 0):
            return True
        ns += round(then_ms * MS)
    return False


def shuts_down(slaps):
    asked = wired_up(table := VirtualTable())
    for held_ms, then_ms in slaps:
        table.press(1, held_ms=held_ms, then_ms=then_ms)
    return bool(asked)


def test_a_child_who_mashes_and_leans_does_not_hit_upon_it():
    """10,000 sittings, each from the title. Only those that have the rhythm in them are worth a whole table."""
    chance = Chance(1, "shutdown")
    pi = [(30, 300 if left else 2500) for count in PI for left in reversed(range(count))]
    meant = [*pi, (30, 400), (30, 4000)]
    sittings = [meant, *(list(islice(child(chance), 20)) for _ in range(10_000))]
    assert [each for each in sittings if completes_the_rhythm(each) and shuts_down(each)] == [meant]
