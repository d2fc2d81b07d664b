"""A kiosk that cannot start, or not yet, or not alone: the real command, and what its panel shows."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from slappad.appliance import out_of_order
from slappad.config.sections import DisplaySettings
from slappad.display.trouble import Trouble, render_trouble
from slappad.errors import UserError
from tests.display.controller import Controller, wire_up
from tests.pads.board.pretend import PLAYERS, PretendBoard, wait_for
from tests.records.kiosks import GUESTS, kiosk_in, start

pytestmark = pytest.mark.slow

PATIENCE_S = 60
MOCK_PINS = '[pads]\nsource = "gpiozero"\npin_factory = "mock"\n'


class Bench:
    """One panel and one data folder, for any number of hubs."""

    def __init__(self, folder, stack):
        self.glass, self.data, self._settings = folder / "glass", folder / "data", folder / "settings.toml"
        self._stack = stack
        self.systemd = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        self.systemd.bind(f"{stack.enter_context(TemporaryDirectory())}/notify")
        self.systemd.settimeout(PATIENCE_S)

    def start(self, settings, *arguments, data=None):
        self._settings.write_text(f"{settings}\n[store]\nfolder = '{data or self.data}'")
        command = [sys.executable, "-m", "tests.appliance.panelled", self.glass, *arguments, "--config", self._settings]
        environment = os.environ | {"NOTIFY_SOCKET": self.systemd.getsockname(), "WATCHDOG_USEC": "400000"}
        environment.pop("WATCHDOG_PID", None)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        hub = self._stack.enter_context(
            subprocess.Popen(command, env=environment, cwd=Path(__file__).parents[2], **pipes)
        )
        self._stack.callback(hub.kill)
        return hub

    def playing(self, *arguments, **options):
        hub = self.start(*arguments, **options)
        assert hub.stdout.readline().startswith("The pads are"), hub.stderr.read()
        return hub

    def refused(self, *arguments, **options):
        hub = self.start(*arguments, **options)
        said, complaint = hub.communicate(timeout=PATIENCE_S)
        assert (hub.returncode, said, complaint.count("\n")) == (2, "", 1), complaint
        return complaint.removeprefix("slappad: ").strip()

    def says(self, heading, message):
        pictures = [render_trouble(Trouble(heading, message, beat)).tobytes() for beat in range(8)]
        return self.glass.exists() and self.glass.read_bytes() in pictures

    def files(self):
        return {path: path.read_bytes() for path in (self.data / "records").rglob("*") if path.is_file()}


@pytest.fixture
def bench(tmp_path):
    with ExitStack() as stack:
        yield Bench(tmp_path, stack)


def on_board(board):
    return f'[pads]\nsource = "board"\nport = "{board.port}"\n{PLAYERS}'


def test_a_second_kiosk_names_the_first_and_touches_nothing_and_a_crash_leaves_no_lock(bench):
    with kiosk_in(bench.data) as earlier:
        start(earlier).play(GUESTS, seconds=20)
    first = bench.playing("", "kiosk", "--sim", "--port", "0")
    first.send_signal(signal.SIGSTOP)
    before = bench.files()
    assert f"process {first.pid} (" in bench.refused(MOCK_PINS, "kiosk", "--no-web")
    assert (bench.files(), bench.glass.exists()) == (before, False)
    record = bench.data / "records/000001-slamwich.jsonl"
    assert bench.start("", "scores").wait(PATIENCE_S) == 0
    subprocess.run([sys.executable, "-m", "slappad", "replay", record], check=True, capture_output=True)
    first.kill()
    first.wait()
    bench.playing(MOCK_PINS, "kiosk", "--no-web")


def test_simulators_play_beside_a_kiosk_but_nobody_else_gets_its_pads_or_its_panel(bench, tmp_path):
    with PretendBoard(tmp_path) as board:
        kiosk = bench.playing(on_board(board), "kiosk", "--no-web")
        for _ in range(2):
            bench.playing("", "play", "--sim", "--port", "0")
        assert f"A kiosk is running: process {kiosk.pid} (" in bench.refused(on_board(board), "play", "--no-web")
        assert "another slappad is using the display" in bench.refused(MOCK_PINS, "play", "--no-web")
        kiosk.send_signal(signal.SIGSTOP)
        assert not bench.says("Out of order", bench.refused(f"{MOCK_PINS}oops", "kiosk"))


def test_a_kiosk_says_that_its_board_is_missing_feeds_the_watchdog_and_plays_once_it_is_there(bench, tmp_path):
    board = PretendBoard(tmp_path)
    kiosk = bench.start(on_board(board), "kiosk", "--no-web")
    message = kiosk.stderr.readline().removeprefix("slappad: Waiting for the pad board: ").strip()
    assert message.startswith("there is no port")
    wait_for(lambda: bench.says("Waiting for the pads", message))
    heard = iter(lambda: bench.systemd.recv(100), None)
    assert b"READY=1" in heard
    assert [next(heard) for _ in range(8)] == [b"WATCHDOG=1"] * 8
    with board:
        assert kiosk.stdout.readline().startswith("The pads are ready")
        wait_for(lambda: not bench.says("Waiting for the pads", message))
        kiosk.terminate()
        assert (kiosk.wait(PATIENCE_S), kiosk.stderr.read()) == (0, "")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_waiting_kiosk_stops_cleanly(bench, tmp_path, stop):
    kiosk = bench.start(on_board(PretendBoard(tmp_path)), "kiosk", "--no-web")
    kiosk.stderr.readline()
    kiosk.send_signal(stop)
    assert (kiosk.wait(PATIENCE_S), *kiosk.communicate(), bench.glass.read_bytes()) == (0, "", "", b"")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (f"{MOCK_PINS}[kiosk]\njoin = 3", 'unknown key "join"'),
        (f"{MOCK_PINS}[display\n", "line 4"),
        ('[pads]\nchip = "/no/such/chip"', "not a GPIO chip"),
        (MOCK_PINS, "another program is using it"),
    ],
)
def test_a_fault_at_start_up_stays_on_the_panel(bench, settings, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        message = bench.refused(settings, "kiosk", "--port", str(taken.getsockname()[1]))
    assert cause in message
    assert bench.says("Out of order", message)


NONE = {"driver": "none"}


@pytest.mark.parametrize(
    ("settings", "fault", "on_a_pi", "panel"),
    [
        ("[Display]\nDriver = 'SH1106'\n???\naddress = 0x3D\ncards = 7", "", True, {"driver": "sh1106", "address": 61}),
        ("display.upside_down = true\n[kiosk]\naddress = 0x3D", "", True, {"upside_down": True}),
        ("[display]\nbus = 'spi'\ndc_pin = 5", "kiosk: unknown key", True, {"bus": "spi", "dc_pin": 5}),
        ("[display]\nbus = 'spi'\ndc_pin = 17", "GPIO17 is also display.dc_pin", True, NONE),
        ("[display]\nbus = 'spi'\ndc_pin = 5 5", "kiosk: unknown key", True, NONE),
        ("[pads]\nsource = 'sim'", "", True, NONE),
        ("[pads]\nsource = 'board'", "", False, {}),
        ("", "", False, NONE),
        (None, "", True, {}),
    ],
)
def test_the_panel_is_found_in_bad_settings_where_that_is_safe(tmp_path, monkeypatch, settings, fault, on_a_pi, panel):
    monkeypatch.setattr("slappad.pads.on_a_pi", lambda: on_a_pi)
    if settings is not None:
        (tmp_path / "bad.toml").write_text(settings)
    assert out_of_order.panel_despite(UserError(fault), tmp_path / "bad.toml") == DisplaySettings(**panel)


def test_under_systemd_an_spi_panel_keeps_its_pins_long_enough_to_be_read(monkeypatch):
    controller, waits = wire_up(monkeypatch, Controller()), []
    monkeypatch.setenv("NOTIFY_SOCKET", "unused")
    monkeypatch.setattr(out_of_order.time, "sleep", lambda s: waits.append((s, "pins" in controller.held)))
    out_of_order.leave_on_panel(DisplaySettings(bus="spi"), UserError("no pads"))
    assert (waits[-1], controller.held, controller.lit) == ((10, True), set(), True)
