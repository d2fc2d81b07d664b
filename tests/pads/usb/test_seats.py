"""Which pads there are, for what is plugged in and what the settings say."""

import pytest

from slappad import pads
from slappad.cli.hosting import settings_for
from slappad.config import parse
from slappad.config.buttons import CODES, DeviceName, UsbButton
from slappad.config.settings import USUAL_SEATS
from slappad.config.show import as_toml
from slappad.doctor.pads import usb as doctor
from slappad.errors import UserError
from slappad.pads import fitted, seats_for, source_name
from slappad.pads.watch import PadWatch
from slappad.referee.signals import OutageReason
from slappad.units import SECOND
from tests.pads.usb.sockets import BUZZ, ENCODER, GAMEPAD, KEYBOARD, MOUSE

USB = '[pads]\nsource = "usb"\n'


def slaps(settings):
    return [str(wire.usb) for wire in settings.wires if wire.pad.role == "pad1"]


@pytest.fixture
def on_a_pi(monkeypatch):
    monkeypatch.setattr(pads, "on_a_pi", lambda: True)


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        ([KEYBOARD, BUZZ], ["buzz1.red", "buzz2.red", "buzz3.red", "buzz4.red"]),
        ([BUZZ, BUZZ], [f"buzz{handset}.red" for handset in range(1, 7)]),
        ([ENCODER, MOUSE, GAMEPAD, ENCODER], ["0079:0006.button1", "045e:028e.south", "0079:0006#2.button1"]),
        ([MOUSE, KEYBOARD], ["key.a", "key.k"]),
    ],
)
def test_with_no_pads_in_the_settings_the_devices_give_the_seats(sockets, models, expected):
    for socket, model in reversed(list(enumerate(models, 9))):
        sockets.plug(model, socket)
    settings = fitted(parse(USB))
    assert slaps(settings) == expected
    assert len(settings.wires) == 2 * len(expected) and settings.display.driver == "none"


def test_players_keep_their_names_and_a_keyboard_seats_as_many_as_want_to_play(sockets):
    sockets.plug(KEYBOARD, 1)
    settings = fitted(parse(USB + '[[player]]\nname = "Blue"\nhandicap_ms = 50'), seats_for(4))
    assert (settings.names, settings.player[0].handicap_ms) == (("Blue", "Red", "Green", "Yellow"), 50)
    assert slaps(settings) == ["key.a", "key.k", "key.v", "key.left"]


@pytest.mark.parametrize(
    ("devices", "text", "tie_ms"),
    [
        ([(BUZZ, "8ms")], "", 7.5),
        ([(KEYBOARD, "125us")], "", 0.0625),
        ([(GAMEPAD, "4ms"), (GAMEPAD, "10ms"), (KEYBOARD, "24ms")], "", 10.5),
        ([(ENCODER, "1ms"), (ENCODER, "1ms")], "", 42.5),
        ([(ENCODER, "1ms"), (ENCODER, "1ms")], "button_tie_ms = 2", 2),
    ],
)
def test_the_tie_window_is_what_the_devices_in_use_cannot_tell(sockets, devices, text, tie_ms):
    for socket, (model, interval) in enumerate(devices):
        sockets.plug(model, socket, interval)
    assert fitted(parse(USB + text)).pads.button_tie_ms == tie_ms


@pytest.mark.parametrize(
    ("models", "text", "source"),
    [
        ([BUZZ], "", "usb"),
        ([ENCODER, GAMEPAD], '[[player]]\nname = "Ann"', "usb"),
        ([KEYBOARD, GAMEPAD, MOUSE], "", "gpiod"),
        ([BUZZ], "[[player]]\npads = [17, 22]", "gpiod"),
        ([BUZZ], '[pads]\nsensor = "piezo"', "gpiod"),
    ],
)
def test_on_a_pi_only_a_whole_table_of_usb_pads_displaces_the_usual_wiring(sockets, on_a_pi, models, text, source):
    for socket, model in enumerate(models):
        sockets.plug(model, socket)
    assert source_name(parse(text)) == source


def test_a_pc_plays_in_the_browser_unless_told_to_use_usb(sockets, monkeypatch, tmp_path):
    monkeypatch.setattr(pads, "on_a_pi", lambda: False)
    sockets.plug(BUZZ, 1)
    assert settings_for(None, sim=False, every_seat=True, page_first=True).pads.simulated
    (path := tmp_path / "wired.toml").write_text('[[player]]\nname = "Ann"\npads = [5]')
    settings = fitted(settings_for(path, sim=False, every_seat=True, usb=True, page_first=True))
    assert (settings.names[0], slaps(settings)[0]) == ("Ann", "buzz1.red")


def test_every_button_has_a_name_that_reads_back():
    buttons = [UsbButton(DeviceName("0079:0006", 2), code) for code in CODES]
    buttons += [UsbButton(DeviceName("buzz", 4), code) for code in range(0x2C0, 0x2D4)]
    assert [UsbButton.parse(str(button).upper()) for button in buttons] == buttons
    assert (str(buttons[29]), str(buttons[-1])) == ("0079:0006#2.a", "buzz16.blue")


@pytest.mark.parametrize("text", [USB, USB + '[[player]]\npads = ["Buzz2.Red", "key.space"]'])
def test_check_prints_settings_that_read_back_the_same(text):
    again = parse("\n".join(as_toml(parse(text))))
    assert (again.wires, again.names_pads) == (parse(text).wires, "pads = " in text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (USB + "[[player]]\npads = [17]", "17 is not a USB button"),
        (USB + '[[player]]\npads = ["buzz1.rde"]', 'Did you mean "red"'),
        (USB + '[[player]]\npads = ["key.code999"]', "no button's name"),
        (USB + '[[player]]\npads = ["key.a", "key.A"]', "key.a is used twice"),
        (USB + '[[player]]\npads = ["key.a"]\n[[player]]', "player 2 needs pads"),
        ('[[player]]\npads = ["buzz1.red"]', 'needs source = "usb"'),
    ],
)
def test_wrong_pads_are_explained(text, words):
    with pytest.raises(UserError, match=words):
        parse(text)


def test_the_doctor_lists_what_it_sees(sockets):
    for socket, model in enumerate((ENCODER, KEYBOARD, MOUSE)):
        sockets.plug(model, socket)
    assert [finding.text for finding in doctor(parse(USB))] == [
        '"DragonRise Inc. Generic USB Joystick" is a controller with 12 buttons '
        "(0079:0006 at usb-1.0/input0, polled every 8 ms), and it has the pads of Red.",
        '"USB Keyboard" is a keyboard (1a2c:2124 at usb-1.1/input0, polled every 8 ms), and it is not in use.',
        "presses within 41.5 ms are a tie.",
    ]


def first_change_s(watch, outage=None, playing=False):
    return next((s for s in range(60) if watch.has_changed(s * SECOND, outage, playing)), None)


def test_an_idle_kiosk_soon_takes_up_more_pads_and_is_slow_to_give_any_up(sockets):
    sockets.plug(GAMEPAD, 1)
    watch = PadWatch(parse(USB), USUAL_SEATS)
    sockets.plug(KEYBOARD, 3)
    assert first_change_s(watch) is None
    second = sockets.plug(GAMEPAD, 2)
    assert (first_change_s(watch, playing=True), first_change_s(watch)) == (None, 2)
    watch = PadWatch(parse(USB), USUAL_SEATS)
    second.unplug()
    assert first_change_s(watch, OutageReason.USB_UNPLUGGED) == 30


@pytest.mark.parametrize(("played", "seconds"), [(False, 2), (True, None)])
def test_a_kiosk_leaves_its_pins_for_usb_only_if_nobody_has_played_on_them(sockets, on_a_pi, played, seconds):
    watch = PadWatch(parse(""), USUAL_SEATS)
    assert first_change_s(watch, playing=played) is None
    sockets.plug(BUZZ, 1)
    assert first_change_s(watch) == seconds
