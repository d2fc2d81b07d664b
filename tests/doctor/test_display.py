from contextlib import ExitStack

import pytest

from slappad.config import parse
from slappad.doctor import display, examine, findings, pads
from slappad.doctor.finding import State
from slappad.referee.signals import OutageReason
from slappad.table.equipment import Equipment
from slappad.table.screens import Screen
from tests.display.controller import Controller, wire_up

ON_PINS = '[pads]\nsource = "gpiozero"\npin_factory = "mock"\n[display]\n'


@pytest.fixture(autouse=True)
def adapters(monkeypatch, tmp_path):
    monkeypatch.setattr(display, "I2C_ADAPTERS", tmp_path)
    monkeypatch.setattr(display, "holders", lambda settings: {})
    monkeypatch.setattr(pads, "LISTEN_NS", 0)
    monkeypatch.setattr(display, "sleep", lambda seconds: None)
    monkeypatch.setattr(display, "perf_counter", lambda: 0)


@pytest.mark.parametrize(
    ("hertz", "state", "words"),
    [
        (100_000, State.WARNING, "100 kHz. Add dtparam=i2c_arm_baudrate=400000"),
        (400_000, State.OK, "400 kHz."),
        (None, State.SKIPPED, "the kernel gives no speed for I2C 1."),
    ],
)
def test_the_i2c_speed_is_read_from_the_device_tree(hertz, state, words, tmp_path):
    if hertz:
        (node := tmp_path / "i2c-1" / "of_node").mkdir(parents=True)
        (node / "clock-frequency").write_bytes(hertz.to_bytes(4, "big"))
    (finding,) = display.bus(parse(ON_PINS))
    assert finding.state is state
    assert words in finding.text


@pytest.mark.parametrize(("driver", "state"), [("sh1106", State.WARNING), ("ssd1309", State.OK)])
def test_the_spi_speed_is_held_against_the_controllers_rating(driver, state):
    (finding,) = display.bus(parse(f'{ON_PINS}bus = "spi"\nspi_mhz = 8\ndriver = "{driver}"'))
    assert finding.state is state


@pytest.mark.parametrize("bus", ["i2c", "spi"])
def test_the_picture_stays_up_while_the_pads_are_heard_and_then_the_panel_is_freed(bus, monkeypatch):
    controller = wire_up(monkeypatch, Controller())
    seen = {
        topic: (finding.state, controller.shows(display.picture()))
        for topic, finding in examine(parse(f'{ON_PINS}bus = "{bus}"'))
    }
    assert seen["panel"] == (State.OK, True)
    assert seen["pads"][1]
    assert (controller.picture(), controller.held) == (None, set())


def test_a_panel_at_another_address_is_broken_and_the_rest_is_still_checked(monkeypatch):
    wire_up(monkeypatch, Controller(address=0x3D))
    found = dict(examine(parse(ON_PINS)))
    assert found["panel"].state is State.BROKEN
    assert "display.address" in found["panel"].text
    assert {"pads", "data"} <= found.keys()


def test_a_running_kiosks_panel_is_left_alone(monkeypatch):
    controller = wire_up(monkeypatch, Controller())
    monkeypatch.setattr(display, "holders", lambda settings: {17: '"slappad"'})
    (finding,) = display.panel(parse(ON_PINS), ExitStack())
    assert (finding.state, controller.bytes_sent) == (State.SKIPPED, 0)


@pytest.mark.parametrize(("line", "advice"), [("", "set display.reset_pin"), ("reset_pin = 25", "RES is on GPIO25")])
def test_a_silent_panel_may_need_a_reset_or_be_one_that_never_acknowledges(monkeypatch, line, advice):
    wire_up(monkeypatch, Controller(address=None))
    finding = dict(examine(parse(ON_PINS + line)))["panel"]
    assert finding.state is State.BROKEN
    for words in (advice, "never acknowledge", 'a 0.96" one answers on the same wires', "Buy one"):
        assert words in finding.text


@pytest.mark.parametrize(("hertz", "state", "ms"), [(400_000, State.OK, 23), (250_000, State.WARNING, 37)])
def test_a_frame_is_timed_on_the_bus_whatever_speed_was_asked_for(monkeypatch, hertz, state, ms):
    controller = wire_up(monkeypatch, Controller())
    monkeypatch.setattr(display, "perf_counter", lambda: controller.bytes_sent * 9 / hertz)
    with ExitStack() as lit:
        _, timed = display.panel(parse(ON_PINS), lit)
    assert (timed.state, f"took {ms} ms" in timed.text) == (state, True)


@pytest.mark.parametrize(
    ("live", "state"), [(Screen.PANEL, State.OK), (Screen.TV, State.WARNING), (None, State.BROKEN)]
)
def test_a_running_kiosk_is_examined_without_touching_its_panel(monkeypatch, live, state):
    controller, settings = wire_up(monkeypatch, Controller()), parse(ON_PINS)
    equipment = Equipment(settings.tv, "pin")
    equipment.screens.set_live(live, True)
    equipment.outage = OutageReason.BOARD_UNPLUGGED
    found = dict(findings(settings, equipment))
    assert (found["panel"].state, found["pads"].state, found["games"].state) == (state, State.BROKEN, State.OK)
    assert controller.bytes_sent == 0
