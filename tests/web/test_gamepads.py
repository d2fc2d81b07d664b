"""Gamepads in Chromium, on the real command. Only `navigator.getGamepads` is a stand-in."""

import json
import os
from pathlib import Path

from playwright.sync_api import expect

from slappad.table.scene import Player, Scene, Title
from tests.web.browser import until
from tests.web.fake import FakeHub, slamwich
from tests.web.live import QUICK_KEYS, look, replayed, running, slamwich_turns

GAMEPADS = """
window.devices = [null, null, null, null];
navigator.getGamepads = () => structuredClone(devices);
window.plug = (index, id) => {
    devices[index] = { index, id, buttons: Array.from({ length: 20 }, () => ({ pressed: false })) };
    dispatchEvent(new Event("gamepadconnected"));
};
window.tap = async (...buttons) => {
    for (const pressed of [true, false]) {
        for (const [index, button] of buttons) devices[index].buttons[button].pressed = pressed;
        await new Promise((later) => setTimeout(later, 30));
    }
};
"""
BUZZ = "Logitech Controller V1 (Vendor: 054c Product: 0002)"
PLAIN = "Wireless Controller (STANDARD GAMEPAD Vendor: 054c Product: 09cc)"
SETTINGS = """
[slamwich]
munchers = false
auto_flip_ms = 600_000
flip_guard_ms = 0
reaction_floor_ms = 0
verdict_ms = 100
"""


def test_each_handset_and_gamepad_has_a_place_and_keeps_it_when_another_is_unplugged(serve, visit):
    served = serve(FakeHub())
    served.show(slamwich(players=tuple(Player(f"P{place}", place) for place in range(1, 7))))
    page = visit(served.url, script=GAMEPADS)
    expect(page.locator(".pad")).to_have_count(12)

    def pad_of(*button):
        page.evaluate("(button) => tap(button)", button)
        until(page, lambda: len(served.hub.presses) == 2)
        (pad, down), (same, up) = served.hub.presses
        served.hub.presses.clear()
        assert (pad, down, up) == (same, True, False)
        return pad

    assert served.hub.least_tie_ns == 0
    page.evaluate(f"plug(0, {PLAIN!r}), plug(1, {BUZZ!r}), plug(2, {PLAIN!r})")
    buttons = [(0, 0), (0, 1), (1, 0), (1, 4), (1, 5), (1, 15), (1, 16), (2, 0)]
    pads = ["1.pad1", "1.pad2", "2.pad1", "2.pad2", "3.pad1", "5.pad1", "5.pad2", "6.pad1"]
    assert [pad_of(*button) for button in buttons] == pads
    assert served.hub.least_tie_ns == 16_000_000

    page.evaluate("devices[0].buttons[0].pressed = true")
    until(page, lambda: served.hub.presses)
    page.evaluate("devices[0] = null")
    until(page, lambda: served.hub.presses == [("1.pad1", True), ("1.pad1", False)])
    served.hub.presses.clear()
    assert pad_of(1, 0) == "2.pad1"
    page.evaluate(f"plug(3, {PLAIN!r})")
    assert pad_of(3, 0) == "1.pad1"
    page.goto(f"{served.url}tv")
    until(page, lambda: served.hub.least_tie_ns == 0)


def test_handsets_that_wake_in_mid_game_tie_by_the_rule_and_the_record_agrees(tmp_path, visit):
    with running(tmp_path, QUICK_KEYS + SETTINGS, "play", "--players", "2", "--seed", "3") as url:
        page = visit(url, script=GAMEPADS)
        page.get_by_role("button", name="Play", exact=True).click()
        look(page, lambda seen: seen["turn"])
        page.evaluate(f"plug(0, {BUZZ!r})")
        for _ in zip(range(4), slamwich_turns(page), strict=False):
            page.evaluate("tap([0, 0], [0, 5])")
        look(page, lambda seen: not seen["verdict"])
    (record,) = Path(os.environ["XDG_DATA_HOME"], "slappad", "records").glob("*.jsonl")
    lines = [json.loads(line) for line in record.read_text().splitlines()]
    assert [line["tie_ms"] for line in lines if "tie_ms" in line] == [16]
    live, again = ([each["verdict"] for each in events if each.get("verdict")] for events in (lines, replayed()))
    assert live == again and len(live) == 4 and all(verdict["tie"] for verdict in live)
    assert {verdict["finishes"][0]["seat"] for verdict in live} == {1, 2}


def test_in_the_lobby_a_first_press_takes_a_seat_and_a_second_starts(serve, visit):
    served = serve(FakeHub())
    served.show(Scene(Title("Slamwich", "Slap to start")))
    page = visit(served.url, script=GAMEPADS)
    expect(page.get_by_label("Seat 3 player")).to_have_value("medium")
    page.evaluate(f"plug(0, {BUZZ!r}), tap([0, 0], [0, 5], [0, 15])")
    expect(page.get_by_label("Seat 4 player")).to_have_value("")
    assert served.hub.commands == served.hub.presses == []
    page.evaluate("tap([0, 5])")
    (start,) = until(page, lambda: served.hub.commands)
    assert [seat.bot for seat in start.seats] == [None, None, "medium", None]
