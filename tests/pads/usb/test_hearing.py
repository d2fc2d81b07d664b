"""The usb source, through the referee, and what is built on it."""

import os
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from slappad import Doubt, GameStarted, Pads, Recording, Table, UserError
from slappad.config import load, parse
from slappad.pads import fitted, make_source
from slappad.pads.monitor import InDoubt, Monitor, Outage, Placed
from slappad.referee.signals import OutageReason
from slappad.setup.run import Shape, set_up
from slappad.units import MS, SECOND
from tests.pads.board.pretend import wait_for
from tests.pads.usb.sockets import BUZZ, ENCODER, GAMEPAD, KEYBOARD, MOUSE, red

USB = '[pads]\nsource = "usb"\n'
FIRST_BUTTON, A = 0x120, 30
PATIENCE_S = 30


class Hearing:
    """The pad test, on a clock that runs ahead of the real one."""

    def __init__(self, text=USB, patient=False):
        settings = fitted(parse(text))
        self.source, self._monitor = make_source(settings), Monitor(settings, software_stamps=False)
        self.source.patient = patient
        self.source.open(lambda: None)
        self.ns = time.monotonic_ns() + 100 * SECOND

    def reports(self):
        self.ns += SECOND
        return self._monitor.feed(self.source.drain(self.ns))

    def places(self):
        return [report.hit.pad.place for report in self.reports() if isinstance(report, Placed)]

    def outages(self):
        return [report.reason for report in self.reports() if isinstance(report, Outage)]

    def close(self):
        self.source.close()


def test_the_order_within_a_report_decides_nothing_but_the_next_report_is_later(sockets):
    buzz, firsts = sockets.plug(BUZZ, 1), Counter()
    with closing(Hearing()) as hub:
        for _ in range(40):
            buzz.tap(red(1), red(2), ns=hub.ns)
            buzz.tap(red(3), ns=hub.ns + 7900_000)
            first, second, third = hub.reports()
            assert (second.tied, third.tied, third.hit.pad.place) == (True, False, 3)
            firsts[first.hit.pad.place] += 1
    assert set(firsts) == {1, 2}


def test_presses_on_two_devices_go_by_their_stamps_and_tie_within_the_polling(sockets):
    one, two = sockets.plug(GAMEPAD, 1), sockets.plug(GAMEPAD, 2)
    with closing(Hearing()) as hub:
        for gap_ms, tied in (8, True), (9, False):
            one.tap(0x130, ns=hub.ns + gap_ms * MS)
            two.tap(0x130, ns=hub.ns)
            assert [(each.hit.pad.place, each.tied) for each in hub.reports()] == [(2, False), (1, tied)]


def test_auto_repeat_is_no_hit_and_only_controllers_are_grabbed(sockets):
    keyboard, buzz = sockets.plug(KEYBOARD, 1), sockets.plug(BUZZ, 2)
    with closing(Hearing(USB + '[[player]]\npads = ["key.a", "buzz1.red"]')) as hub:
        for ms, value in (0, 1), (250, 2), (500, 2), (750, 0):
            keyboard.report({A: value}, hub.ns + ms * MS)
        assert hub.places() == [1]
    assert (keyboard.grabbed, buzz.grabbed) == (False, True)


def test_dropped_events_are_doubt_and_neither_a_torn_report_nor_a_lone_release_is_a_hit(sockets):
    buzz = sockets.plug(BUZZ, 1)
    with closing(Hearing()) as hub:
        buzz.report({red(1): 1}, hub.ns, after_a_drop=True)
        buzz.report({red(1): 0, red(2): 0}, hub.ns + 8 * MS)
        buzz.tap(red(3), ns=hub.ns + 16 * MS)
        doubt, hit = hub.reports()
    assert (type(doubt), doubt.reason, hit.hit.pad.place) == (InDoubt, Doubt.LOSS, 3)


def test_a_button_that_is_down_at_the_start_is_no_hit(sockets):
    buzz = sockets.plug(BUZZ, 1)
    buzz.down = {red(1)}
    with closing(Hearing()) as hub:
        buzz.report({red(1): 0}, hub.ns)
        assert hub.places() == []


@pytest.mark.parametrize(
    ("sockets_now", "places"), [((2, 1), [2, 1]), ((1, 2), [1, 2]), ((9, 2), [1, 2]), ((9, 8), [2, 1])]
)
def test_twins_get_their_old_seats_back_in_any_order(sockets, sockets_now, places):
    twins = [sockets.plug(ENCODER, socket) for socket in (1, 2)]
    sockets.plug(ENCODER, 3)
    text = USB + '[[player]]\npads = ["0079:0006.button1"]\n[[player]]\npads = ["0079:0006#2.button1"]'
    with closing(Hearing(text)) as hub:
        for twin in twins:
            twin.unplug()
        assert hub.outages() == [OutageReason.USB_UNPLUGGED]
        first = sockets.plug(ENCODER, sockets_now[0])
        assert hub.outages() == []
        second = sockets.plug(ENCODER, sockets_now[1])
        assert hub.outages() == [None]
        first.tap(FIRST_BUTTON, ns=hub.ns + 100 * MS)
        second.tap(FIRST_BUTTON, ns=hub.ns + 200 * MS)
        assert hub.places() == places


def test_only_a_keyboard_that_is_played_on_is_missed(sockets):
    played, spare, _ = (sockets.plug(KEYBOARD, socket) for socket in (1, 2, 3))
    with closing(Hearing()) as hub:
        played.tap(A, ns=hub.ns)
        spare.unplug()
        assert hub.outages() == []
        played.unplug()
        assert hub.outages() == [OutageReason.USB_UNPLUGGED]


def test_with_nothing_plugged_in_a_command_says_what_to_plug_in_and_a_kiosk_waits(sockets):
    with pytest.raises(UserError, match="Plug in a Buzz! set, arcade encoders"):
        Hearing()
    with closing(Hearing(patient=True)) as hub:
        assert hub.outages() == [OutageReason.USB_AWAITED]
        sockets.plug(BUZZ, 1)
        assert hub.source.due_ns <= hub.ns + SECOND and hub.outages() == [None]
    with pytest.raises(UserError, match=r"Red's pad 1 \(buzz5.red\) is on a device that is not plugged in"):
        Hearing(USB + '[[player]]\npads = ["buzz5.red"]')


def forbid(*_):
    raise PermissionError(13, "Permission denied")


def test_a_device_that_another_program_has_grabbed_is_said_to_be_busy(sockets):
    sockets.plug(BUZZ, 1)
    with closing(Hearing()), pytest.raises(UserError, match=r"Buzz! set is busy.*systemctl stop slappad"):
        Hearing()


def test_a_device_that_may_not_be_read_gets_the_remedy(sockets, monkeypatch):
    sockets.plug(BUZZ, 1)
    with monkeypatch.context() as patch, pytest.raises(UserError, match=r"Buzz! set .*usermod -aG input"):
        patch.setattr(os, "open", forbid)
        Hearing()


def test_lamps_light_again_after_replugging_and_go_dark_at_the_end(sockets):
    buzz = sockets.plug(BUZZ, 1)
    with closing(Hearing()) as hub:
        hub.source.light(frozenset({2, 4}))
        assert buzz.lamps == [0, 1, 0, 1]
        buzz.unplug()
        hub.reports()
        buzz = sockets.plug(BUZZ, 5)
        hub.reports()
        assert buzz.lamps == [0, 1, 0, 1]
    assert buzz.lamps == [0, 0, 0, 0]


def test_lamps_that_may_not_be_lit_cost_one_warning_with_the_rule(sockets, monkeypatch, caplog):
    sockets.plug(BUZZ, 1)
    monkeypatch.setattr(Path, "write_text", forbid)
    with closing(Hearing()) as hub:
        hub.source.light(frozenset({1}))
    assert caplog.text.count('SUBSYSTEM=="leds"') == 1


def test_set_up_learns_any_buttons(sockets, tmp_path):
    encoder, mouse, buzz = sockets.plug(ENCODER, 1), sockets.plug(MOUSE, 2), sockets.plug(BUZZ, 3)
    (path := tmp_path / "table.toml").write_text('# ours\n[[player]]\nname = "Ann"\npads = [17, 22]\n')
    third, said = (encoder, FIRST_BUTTON + 2), []
    turns = [[third] * 2, [third, (buzz, red(1)), *[(mouse, 0x110)] * 2], [(buzz, red(2) + 1)] * 2, [(buzz, 0x2C0)] * 2]

    def say(line):
        said.append(line)
        if line.startswith("Press "):
            # One device at a time, as a person would.
            for device, code in sorted(turns.pop(0), key=lambda press: press[0].node):
                device.tap(code)

    set_up(path, Shape(players=2, usb=True), say)
    buttons = [str(wire.usb) for wire in load(path).wires]
    assert buttons == ["0079:0006.button3", "046d:c08b.code272", "buzz2.yellow", "buzz1.red"]
    assert "  That was Ann's pad 1." in said and path.read_text().startswith("# ours\n")


def test_a_quiz_seats_sixteen_on_four_sets(sockets):
    sets = [sockets.plug(BUZZ, socket) for socket in range(4)]
    with Pads(source="usb", window=0) as pads:
        sets[3].tap(red(4))
        winner = pads.wait_for_race(PATIENCE_S).winner
    assert (winner.player, winner.name) == (16, "Player 16")


def test_a_tie_in_a_game_lights_lamps_and_is_a_tie_in_its_record(sockets, tmp_path):
    buzz = sockets.plug(BUZZ, 1)
    settings = {"pads": {"source": "usb"}, "store": {"folder": str(tmp_path)}}
    with Table("real_cards", settings=settings) as table:
        table.start()
        while not isinstance(table.wait_for_news(PATIENCE_S), GameStarted):
            pass
        buzz.tap(red(4), ns=(ns := time.monotonic_ns() + 50 * MS))
        buzz.tap(red(2), ns=ns + 5 * MS)
        wait_for(lambda: any(buzz.lamps) and time.monotonic_ns() > ns + 100 * MS)
    [record] = tmp_path.glob("records/*.jsonl")
    replayed = Recording(record)
    tied = {news.finish.seat for news in replayed.news if hasattr(news, "finish") and news.finish.tied}
    assert (tied, replayed.differs) == ({2, 4}, False)
