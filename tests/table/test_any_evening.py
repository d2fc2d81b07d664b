"""Random slaps, phones, host's orders and faults: the kiosk never fails, mixes people up or gets stuck."""

from contextlib import suppress

import pytest

from slappad import UserError
from slappad.engine.chance import Chance
from slappad.names import person
from slappad.table.scene import Scores, Standing
from slappad.testing import VirtualTable
from tests.table.evening import names, scene

PEOPLE = ["Ada", "ada", "Bob", "Red", "Player 1", "Bot", "李明", "Cy", "Di"]
SETTINGS = "[kiosk]\nguest_names = {}\nblank_s = 70\nidle_s = 20\n[slamwich]\ntime_limit_s = 8\n"


def something(table, chance, places):
    kiosk, guests = table._host, table._host.guests
    name, other, place = chance.pick(PEOPLE), chance.pick(PEOPLE), chance.pick(places)
    at_pads = [
        lambda: table.press(place, then_ms=chance.between(0, 1500)),
        lambda: table.press(place, 2, then_ms=chance.between(0, 1500)),
        lambda: table.wait(chance.between(0, 9000)),
        lambda: table.screen == "game" and kiosk.live_game.game.HAS_BOTS and table.play(seconds=12),
    ]
    on_phones = [
        lambda: guests.sign_in(name, name),
        lambda: (guests.sign_in(name, name), guests.claim(name, place), table.press(place)),
        lambda: (guests.sign_in(name, name), guests.join_queue(name)),
        lambda: [(guests.claim(called, at), table.press(at)) for at, called in list(guests.called.items())],
    ]
    seldom = [
        lambda: table.press(place, 2, held_ms=3000, then_ms=3300),
        lambda: table.wait(25_000),
        lambda: table.command(chance.pick(["skip", "quit", "rematch", "pause", "resume"])),
        lambda: table.unplug("panel").wait(2000).plug_in("panel"),
        lambda: guests.leave(name),
        lambda: guests.sign_in(name, other),
        lambda: guests.rename(name, other),
        lambda: guests.move(name, 0),
        lambda: guests.free(name),
        kiosk.call_final,
        kiosk.new_night,
    ]
    return chance.pick([*at_pads * 8, *on_phones * 2 * kiosk.settings.kiosk.guest_names, *seldom])


@pytest.mark.parametrize("seed", range(12))
def test_any_evening(seed):
    chance, places = Chance(seed, "evening"), range(1, (2, 3, 6, 1)[seed % 4] + 1)
    table = VirtualTable(players=len(places), settings=SETTINGS.format(str(seed % 3 > 0).lower()), seed=seed)
    guests, screens = table._host.guests, set()
    guests.listeners.append(table._driver.wake)
    for _ in range(150):
        table._host.scores = Scores([Standing(name, 2, 1, None, None, 0) for name in ("Bob", "Red", "Cy")])
        with suppress(UserError):
            something(table, chance, places)()
        assert table.wait(5).panel
        screens.add(table.screen)
        here = [person(name) for name in (*guests.places.values(), *guests.queue)]
        people = [person(name) for name, each in zip(names(table), scene(table).players, strict=True) if each.place]
        assert len(set(here)) == len(here)
        assert table.screen != "game" or len(set(people)) == len(people)
    assert {"menu", "game"} <= screens
    # Real cards ends only after a day.
    table.until("blank", seconds=26 * 3600)
    assert (guests.places, guests.queue, guests.playing, scene(table).booked) == ({}, [], set(), ())
