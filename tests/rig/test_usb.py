"""The usb source behind the kernel's own HID drivers."""

import json
import signal
import time

import pytest

from tests.rig.guest import PATIENCE_S
from tests.rig.header import MS

RED_BUTTONS = {1: 1, 2: 6, 3: 11, 4: 16}
A = 4
QUIZ = """
import json
from slappad import Pads

with Pads("buzz1.red", "buzz2.red", "key.a", source="usb", window=0.1) as pads:
    print("ready", flush=True)
    for race in pads:
        print(json.dumps([[each.player for each in race.finishers], race.tie, race.doubt]), flush=True)
"""


def tap(socket, *buttons, at_ms=300, held_ms=60):
    return [(round(at_ms * MS), socket, buttons, ()), (round((at_ms + held_ms) * MS), socket, (), buttons)]


def send(guest, *taps):
    return guest.ask("report_usb", sorted(report for each in taps for report in each))


def plug(guest, kind, *sockets):
    for socket in sockets:
        guest.ask("plug_usb", kind, socket)


def until(process, event):
    while (line := json.loads(process.line()))["event"] != event:
        pass
    return line


def test_twins_keep_their_seats_and_their_stamps_through_a_stall_and_replugging(guest):
    plug(guest, "Encoder", 10, 2)
    pads = guest.start("slappad", "pads", "--json")
    assert json.loads(pads.line()) == {"event": "ready"}
    pads.signal(signal.SIGSTOP)
    sent = send(guest, tap(10, 1), tap(2, 1, at_ms=302))
    pads.signal(signal.SIGCONT)
    hits = [json.loads(pads.line()) for _ in range(2)]
    assert [(hit["seat"], hit["button"]) for hit in hits] == [(2, "0079:0006#2.button1"), (1, "0079:0006.button1")]
    assert [hit["ns"] for hit in hits] == pytest.approx(sent[:2], abs=MS)

    for socket in (2, 10):
        guest.ask("unplug_usb", socket)
    assert until(pads, "outage")["reason"] == "USB pads unplugged"
    plug(guest, "Encoder", 10, 2)
    assert until(pads, "outage")["reason"] is None
    send(guest, tap(10, 1))
    assert until(pads, "hit")["seat"] == 2

    # Buttons that are nobody's pads take no room in the kernel's queue, but a pad's own presses overflow it.
    for button, event in (9, "hit"), (1, "doubt"):
        pads.signal(signal.SIGSTOP)
        send(guest, tap(2, 2), *(tap(2, button, at_ms=400 + 2 * index, held_ms=1) for index in range(300)))
        pads.signal(signal.SIGCONT)
        assert json.loads(pads.line())["event"] == event
    pads.signal(signal.SIGTERM)
    assert "delay varies by up to 42 ms" in pads.wait().errors


def test_one_report_is_a_tie_auto_repeat_is_no_hit_and_only_the_keyboard_is_left_to_others(guest):
    plug(guest, "Buzz", 1)
    plug(guest, "Keyboard", 2)
    guest.ask("write", "quiz.py", QUIZ)
    quiz = guest.start("python3", "quiz.py")
    assert quiz.line() == "ready"
    assert [guest.ask("can_grab_usb", socket) for socket in (1, 2)] == [False, True]
    send(guest, tap(2, A, held_ms=800), tap(1, RED_BUTTONS[1], at_ms=320))
    assert json.loads(quiz.line()) == [[3, 1], False, None]
    send(guest, *(tap(1, RED_BUTTONS[1], RED_BUTTONS[2], at_ms=250 * race) for race in range(1, 17)))
    races = [json.loads(quiz.line()) for _ in range(16)]
    assert {(tuple(order), tie) for order, tie, _ in races} == {((1, 2), True), ((2, 1), True)}


def test_a_kiosk_takes_up_a_buzz_set_that_is_plugged_in_later_and_plays_a_game_on_it(guest):
    guest.ask("write", "settings.toml", '[display]\ndriver = "none"\n[kiosk]\ngames = ["slamwich"]\nchoose_s = 1')
    plug(guest, "Keyboard", 2)
    kiosk = guest.start("slappad", "kiosk", "--json", "--no-web", "--config", "settings.toml")
    until(kiosk, "ready")
    assert set(guest.ask("held_lines")) == {17, 22, 27, 23}
    plug(guest, "Buzz", 1)
    until(kiosk, "ready")
    assert guest.ask("held_lines") == {}

    send(guest, tap(1, RED_BUTTONS[2]), tap(1, RED_BUTTONS[4], at_ms=600))
    until(kiosk, "start")
    # The third byte of an output report is the first lamp.
    assert any(report[3] and not report[2] for report in guest.ask("usb_outputs", 1))
    send(guest, tap(1, RED_BUTTONS[4] + 4))
    assert until(kiosk, "hit")["pad"] == "2.flip"
    guest.ask("unplug_usb", 1)
    give_up = time.monotonic() + PATIENCE_S
    while "USB pads unplugged" not in (record := "".join(guest.ask("read", ".local/share/*/records/*.jsonl").values())):
        assert time.monotonic() < give_up, record
        time.sleep(0.2)
    header = json.loads(record.splitlines()[0])
    assert ([seat["place"] for seat in header["seats"]], header["rules"]["button_tie_ms"]) == ([2, 4], 7.5)
