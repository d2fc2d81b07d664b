"""`Pads`, on gpiozero's mock pins and on a pad board's port."""

import asyncio
import threading
import time

import pytest
from gpiozero import LED, Button, Device, GPIOPinInUse
from gpiozero.pins.mock import MockFactory

from slappad import Doubt, Pads, UserError
from slappad.config import parse
from slappad.pads import make_source
from slappad.pads.chip import on_a_pi
from slappad.pads.listen import listen
from slappad.referee.signals import Edge
from tests.pads.board.pretend import PretendBoard, wait_for

PATIENCE_S = 30
#: So that a busy computer cannot split a race, or make a press late.
STEADY = {"window": PATIENCE_S, "hold_back_ms": 50}


def press(factory, *pins, apart_s=0.02):
    for pin in pins:
        factory.pin(pin).drive_low()
        time.sleep(apart_s)


def test_it_says_who_was_first_and_by_how_much(mock):
    with Pads(17, "BOARD13", **STEADY) as pads:
        assert pads.wait_for_race(0) is None
        press(mock, 27, 17)
        race = pads.wait_for_race(PATIENCE_S)
    assert [(each.player, each.name, each.pin) for each in race.finishers] == [(2, "Blue", 27), (1, "Red", 17)]
    assert race.margin_ms == (race.finishers[1].ns - race.winner.ns) / 1e6 >= 20
    assert (race.tie, race.doubt) == (False, None)


def test_a_normally_closed_button_is_pressed_by_opening_it(mock):
    with Pads(17, normally_closed=True) as pads:
        assert mock.pin(17).pull == "up"
        mock.pin(17).drive_low()
        time.sleep(0.25)
        opened_ns = time.monotonic_ns()
        mock.pin(17).drive_high()
        assert pads.wait_for_race(PATIENCE_S).winner.ns >= opened_ns


def test_the_settings_give_names_pads_and_handicaps(mock, tmp_path):
    (path := tmp_path / "quiz.toml").write_text('[[player]]\nhandicap_ms = 2000\n[[player]]\nname = "Ann"')
    with Pads(settings=path, window=PATIENCE_S) as pads:
        press(mock, 17, 23)
        winner = pads.wait_for_race(PATIENCE_S).winner
    assert (winner.name, winner.pin) == ("Ann", 23)


def test_a_callback_that_stalls_or_raises_holds_up_no_race_and_may_close_the_pads(mock, caplog):
    go_on, heard = threading.Event(), []

    def callback(race):
        heard.append(race.winner.pin)
        go_on.wait(PATIENCE_S)
        if len(heard) == 1:
            raise RuntimeError("the lamp fell over")
        pads.close()

    with Pads(17, 27, window=0) as pads:
        pads.when_raced = callback
        for pin in (17, 27):
            press(mock, pin)
            assert pads.wait_for_race(PATIENCE_S).winner.pin == pin
        go_on.set()
        assert list(pads) == []
    assert heard == [17, 27] and "the lamp fell over" in caplog.text
    with pytest.raises(UserError, match="closed"):
        pads.wait_for_race()


def test_it_shares_a_factory_with_other_devices_and_leaves_nothing_behind(mock):
    threads, factory = set(threading.enumerate()), MockFactory()
    light, button = LED(5, pin_factory=factory), Button(6, pin_factory=factory)
    light.on()
    with pytest.raises(UserError, match=r"GPIO6 .* in use by another device"):
        Pads(17, 6, pin_factory=factory)
    with Pads(17, pin_factory=factory) as pads:
        with pytest.raises(GPIOPinInUse):
            Button(17, pin_factory=factory)
        press(factory, 17)
        assert pads.wait_for_race(PATIENCE_S).winner.pin == 17
    button.when_pressed = (pressed := threading.Event()).set
    factory.pin(6).drive_low()
    assert light.is_lit and pressed.is_set() and factory.pin(17).when_changed is None
    for device in (light, button, Button(17, pin_factory=factory)):
        device.close()
    assert set(threading.enumerate()) <= threads


@pytest.mark.parametrize("named", ["", 'pin_factory = "mock"'])
def test_the_gpiozero_source_follows_the_mock_even_from_inside_an_event_loop(mock, named):
    async def edges():
        with listen(make_source(parse(f'[pads]\nsource = "gpiozero"\n{named}'))) as batches:
            press(mock, 27)
            return [tuple(signal.pad) for signal in next(batches).signals if isinstance(signal, Edge)]

    assert asyncio.run(edges()) == [(2, "pad1")]


def test_a_pad_board_has_races_and_one_just_after_it_was_away_is_in_doubt(tmp_path):
    with PretendBoard(tmp_path) as board, Pads("GP0", "GP2", source="board", port=board.port, window=30) as pads:
        board.tap(2, 0, apart_us=300)
        race = pads.wait_for_race(PATIENCE_S)
        assert (race.winner.pin, race.tie, race.doubt) == (2, False, None)
        assert race.margin_ms == pytest.approx(0.3, abs=0.02)
        board.frozen = True
        wait_for(lambda: pads._racing._outage)
        board.frozen = False
        wait_for(lambda: not pads._racing._outage)
        # The pads are found to be up again, and a press straight after that would be a bounce.
        pads._racing.wait_until_told(time.monotonic_ns() + 100_000_000)
        board.tap(0, 2, apart_us=300)
        assert pads.wait_for_race(PATIENCE_S).doubt is Doubt.LOSS


@pytest.mark.parametrize(
    ("pins", "options", "words"),
    [
        ((17, 17), {}, "GPIO17 is used twice"),
        ((17, 99), {}, "99"),
        (([17, 27],), {}, r"Pads\(\*pins\)"),
        (range(4, 21), {}, "up to 16 pins"),
        ((17,), {"lockout": "1"}, "lockout is in seconds"),
        ((17,), {"senser": "piezo"}, 'Did you mean "sensor"'),
        ((17,), {"window": -1}, "window is in seconds, from 0 to 60"),
        ((17,), {"window": float("nan")}, "window is in seconds"),
        ((17,), {"pin_factory": "mock"}, "MockFactory"),
        ((17,), {"settings": {}}, "not both"),
        ((17,), {"source": "sim"}, "no real pads"),
        ((), {"sensor": "piezo"}, "sensor needs pins"),
        ((), {"settings": "absent.toml"}, "absent.toml"),
        ((), {"settings": 3}, "not int"),
    ],
)
def test_wrong_use_is_explained(mock, pins, options, words):
    with pytest.raises(UserError, match=words):
        Pads(*pins, **options)


def test_a_wrong_callback_or_timeout_is_refused_at_once(mock):
    async def later(race):
        pass

    with Pads(17) as pads:
        for callback in (3, lambda one, two: None, later):
            with pytest.raises(UserError, match="takes one argument"):
                pads.when_raced = callback
        with pytest.raises(UserError, match="timeout is in seconds"):
            pads.wait_for_race("1")
        with pytest.raises(AttributeError, match="when_raced"):
            pads.when_pressed = print
        with pytest.raises(UserError, match="not both"):
            pads.wait_for_race(1, within=1)
        with pytest.raises(UserError, match="players are 1 to 1, and 17 is not one"):
            pads.clear(without=[17])
        assert pads.wait_for_race(-0.001) is None


def test_a_plain_tap_calls_a_callback_that_needs_no_argument_with_none(mock):
    with LED(5) as light, Pads(17, window=0, when_raced=light.on) as pads:
        mock.pin(17).drive_low()
        mock.pin(17).drive_high()
        assert pads.wait_for_race(PATIENCE_S).winner.pin == 17
        wait_for(lambda: light.is_lit)
    assert repr(pads) == "<slappad.Pads on pins 17 by gpiozero, closed>"


def test_it_obeys_gpiozeros_variable_for_mock_pins(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    with Pads(17, window=0) as pads:
        press(Device.pin_factory, 17)
        assert pads.wait_for_race(PATIENCE_S).winner.pin == 17


@pytest.mark.skipif(on_a_pi(), reason="this is a Pi")
def test_away_from_a_pi_it_says_how_to_get_pads():
    with pytest.raises(UserError, match="MockFactory"):
        Pads(17, 27)
