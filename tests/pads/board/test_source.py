"""The source, through pyserial and a pty."""

import errno
import os
import threading
import time
from binascii import crc32
from random import Random

import pytest
import serial

from slappad.config import parse
from slappad.errors import UserError
from slappad.pads.board import BoardSource, link
from slappad.pads.board.link import NoiseLog
from slappad.pads.board.protocol import HURRY
from slappad.referee.signals import Edge, Level, Loss, Pad
from slappad.units import MS, SECOND
from tests.pads.board.listener import Listener
from tests.pads.board.pretend import PLAYERS, PretendBoard, Talker, wait_for

pytestmark = pytest.mark.slow

BY_USB_ID = parse(f'[pads]\nsource = "board"\n{PLAYERS}')
RED, BLUE = Pad(1, "pad1"), Pad(2, "pad1")


@pytest.fixture
def impatient(monkeypatch):
    """For tests in which no answer will come."""
    monkeypatch.setattr(link, "ANSWER_NS", SECOND)


def refusal(settings):
    threads = threading.active_count()
    with pytest.raises(UserError) as caught:
        BoardSource(settings).open(lambda: None)
    assert threading.active_count() == threads
    return str(caught.value)


def test_levels_come_first_and_then_edges_in_the_boards_order_on_the_hubs_clock(tmp_path):
    with PretendBoard(tmp_path, held=[3]) as board, Listener(board.settings()) as hub:
        assert [(level.pad, level.down) for level in hub.of(Level)] == [
            (wire.pad, wire.pin == 3) for wire in board.settings().wires
        ]
        tapped_ns = board.tap(2, 0, apart_us=1)
        blue, red = hub.presses(2)
        assert (blue.pad, red.pad, red.ns - blue.ns) == (BLUE, RED, 1000)
        assert tapped_ns - MS < blue.ns < time.monotonic_ns()
        hub.until(lambda: hub.batch.complete_ns > red.ns + 300 * MS)
        assert not hub.of(Loss) and not hub.outages


def test_a_drain_that_no_wake_up_caused_asks_the_board_for_progress(tmp_path):
    with PretendBoard(tmp_path) as board, Listener(board.settings()) as hub:
        assert HURRY not in board.heard
        wait_for(lambda: hub.source.drain(time.monotonic_ns()) and HURRY in board.heard)


def test_closing_frees_the_port_and_the_board_can_be_opened_again(tmp_path):
    with PretendBoard(tmp_path) as board:
        with Listener(board.settings()):
            assert "is busy. Close the program" in refusal(board.settings())
        board.tap(0)
        with Listener(board.settings()) as hub:
            board.tap(2)
            assert [edge.pad for edge in hub.presses(1)] == [BLUE]


def test_the_board_is_found_by_its_usb_id_and_other_devices_are_left_alone(tmp_path, usb):
    modem = usb(Talker(tmp_path, name="ttyACM0"), vid=0x1234)
    other_pico = usb(Talker(tmp_path, lambda line: line + b">>> ", "ttyACM1"))
    with modem, other_pico, usb(PretendBoard(tmp_path, "ttyACM2")) as board, Listener(BY_USB_ID) as hub:
        board.tap(0)
        assert hub.presses(1)[0].pad == RED
    assert modem.heard == b""


@pytest.mark.parametrize("named", [True, False])
def test_unplugging_is_an_outage_until_the_board_is_back_under_any_name(tmp_path, usb, named):
    first, second = usb(PretendBoard(tmp_path, "ttyACM0")), usb(PretendBoard(tmp_path, "ttyACM1", held=[1]))
    with first, Listener(first.settings() if named else BY_USB_ID) as hub:
        first.unplug()
        hub.until(lambda: hub.outages)
        assert hub.outages == ["Pad board unplugged"] and hub.of(Loss)
        with second:
            hub.until(lambda: not hub.batch.outage)
            assert [level.down for level in hub.of(Level)[4:]] == [False, True, False, False]
            tapped_ns = second.tap(2)
            (press,) = hub.presses(1)
            assert press.pad == BLUE and tapped_ns - MS < press.ns < time.monotonic_ns()


@pytest.mark.parametrize("fault", ["hang", "reboot"])
def test_a_board_that_hangs_or_reboots_is_an_outage_and_is_greeted_again(tmp_path, fault):
    with PretendBoard(tmp_path) as board, Listener(board.settings()) as hub:
        board.frozen = True
        if fault == "reboot":
            board.reboot()
            board.frozen = False
        hub.until(lambda: hub.outages)
        assert hub.outages == ["Pad board silent"]
        board.frozen = False
        hub.until(lambda: not hub.batch.outage)
        board.tap(0)
        assert [edge.pad for edge in hub.presses(1)] == [RED]


def test_a_report_from_the_past_is_no_hit(tmp_path):
    with PretendBoard(tmp_path) as board, Listener(board.settings()) as hub:
        body = b"#SP1 E 0001 0001 00000001 0001 0001 0000"
        board.send(b"%s*%08x\n" % (body, crc32(body)))
        hub.until(lambda: hub.outages and not hub.batch.outage)
        assert hub.outages[0] == "Pad board restarted" and not hub.of(Edge)


def test_noise_is_reported_as_plain_text_and_makes_no_hit_and_no_doubt(tmp_path, caplog):
    with PretendBoard(tmp_path) as board, Listener(board.settings()) as hub:
        board.send(b"Traceback (most recent call last):\r\n\x1b[2J\xff\r\n#SP1 E 0099 0001 0000")
        board.send(Random(0).randbytes(2000) + b"\n" + b"x\n" * 50 + b"MicroPython v1.26.0\r\n>>> ")
        board.tap(2)
        assert [edge.pad for edge in hub.presses(1)] == [BLUE]
        assert not hub.of(Loss) and not hub.outages and hub.source.noise.count > 55
    assert len(caplog.messages) == 10 and all(message.isprintable() for message in caplog.messages)
    assert "Traceback" in caplog.messages[0] and r"\x1b[2J\xff" in caplog.messages[1]


def test_noise_is_reported_again_after_a_while(caplog):
    noise = NoiseLog()
    for second in range(31):
        noise.add("hum", second * SECOND)
    assert caplog.messages[9:] == [
        'pad board: ignored "hum" (10 so far; more are only counted for now)',
        'pad board: ignored "hum" (31 so far)',
    ]


def test_a_damaged_edge_is_a_loss_that_covers_it(tmp_path):
    with PretendBoard(tmp_path) as board, Listener(board.settings()) as hub:
        board.damage = lambda data: data.replace(b" 0001 0001 0000*", b" 0004 0004 0000*")
        board.drive([(0, 0, False), (5, 2, False)])
        (press,) = hub.presses(1)
        (loss,) = hub.of(Loss)
        assert press.pad == BLUE and loss.ns < press.ns - 5000 < loss.until_ns == press.ns


def test_an_active_high_pad_on_a_pico_2_gets_a_warning(tmp_path, caplog):
    with PretendBoard(tmp_path, model="RP2350") as board:
        settings = parse(board.toml.replace("[0, 1]", '[0, {pin = 1, active = "high"}]'))
        with Listener(settings):
            assert "needs its own pull-down" in caplog.text


def test_a_board_whose_time_stands_still_is_not_waited_for(tmp_path, impatient):
    body = b"#SP1 P 0001 0000 00000001 0000 0000 0000"
    with PretendBoard(tmp_path) as board:
        board.damage = lambda data: data if b" I " in data else b"%s*%08x\n" % (body, crc32(body))
        assert "clock has stopped" in refusal(board.settings())


def test_no_board():
    assert "no pad board was found. Plug the Pico in" in refusal(BY_USB_ID)


def test_a_named_port_that_is_missing_or_is_no_port(tmp_path):
    device = Talker(tmp_path)
    assert f"there is no port {device.port}. Plug" in refusal(device.settings())
    (tmp_path / "ttyOTHER").write_text("precious")
    assert "cannot be used as a serial port" in refusal(device.settings())
    assert (tmp_path / "ttyOTHER").read_text() == "precious"


def test_no_permission(tmp_path, monkeypatch):
    def forbid(path, flags):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    settings = Talker(tmp_path).settings()
    with monkeypatch.context() as patch:
        # File modes do not stop root, who may be running the tests.
        patch.setattr(os, "open", forbid)
        assert "usermod -aG dialout" in refusal(settings)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (lambda line: line + b">>> ", "the pad board's firmware is not running. Run `slappad board install`"),
        (lambda _: b"#SP2 V*%08x\n" % crc32(b"#SP2 V"), "speaks protocol 2, and this slappad speaks 1. Run"),
        (lambda _: b"$GPGGA,123519\r\n", 'sends "$GPGGA,123519", so it is not a pad board'),
        (lambda _: b"\xfe\xff", r'sends "\xfe\xff'),
        (lambda _: b"", "does not answer as a pad board"),
    ],
    ids=["REPL", "other version", "GPS", "binary", "silent"],
)
def test_something_else_on_the_port_is_named_and_let_go(tmp_path, impatient, reply, expected):
    with Talker(tmp_path, reply) as device:
        assert expected in refusal(device.settings())
        serial.Serial(device.port, exclusive=True).close()
