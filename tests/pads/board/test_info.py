import json
import subprocess
import sys
import time

import pytest

from slappad.config import parse
from slappad.pads.board.info import board_info
from slappad.referee.signals import Pad
from slappad.units import MS
from tests.pads.board.pretend import PretendBoard, Talker

pytestmark = pytest.mark.slow


def slappad_board(*arguments):
    command = [sys.executable, "-m", "slappad", "board", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_lost_lines_and_held_pads_are_counted(tmp_path):
    with PretendBoard(tmp_path, held=[2, 9]) as board:
        board.damage = lambda data: data.replace(b"P 0010", b"P 0011").replace(b"P 0012", b"")
        found = board_info(board.settings())
    assert (found.port, found.lost_lines, found.overruns) == (board.port, 2, 0)
    assert [wire.pad for wire in found.held] == [Pad(2, "pad1")]


def test_the_clock_error_covers_a_delay_that_reports_alone_cannot_show(tmp_path):
    with PretendBoard(tmp_path) as board:
        board.damage = lambda data: time.sleep(0.01) or data
        assert board_info(board.settings()).clock_error_ns >= 10 * MS


def test_without_settings_for_the_board_every_input_is_read(tmp_path, usb):
    with usb(PretendBoard(tmp_path, held=[2, 9])):
        assert [wire.pin for wire in board_info(parse("")).held] == [2, 9]


def test_the_command_prints_words_or_json(tmp_path):
    with PretendBoard(tmp_path, model="RP2350", held=[2]) as board:
        (tmp_path / "board.toml").write_text(board.toml)
        words = slappad_board("info", "--config", tmp_path / "board.toml").stdout
        found = json.loads(slappad_board("info", "--port", board.port, "--json").stdout)
    assert "protocol 1, on MicroPython 1.26.0 (RP2350)" in words and "GP2 (Blue's pad 1)" in words
    assert "Clock error  at most" in words and "overruns since power-on: 0" in words
    assert (found["port"], found["held"], found["chip"]) == (board.port, [2], "RP2350")


def test_another_device_cannot_steer_the_terminal(tmp_path):
    with Talker(tmp_path, lambda _: b"\x1b]0;owned\x07\n") as device:
        done = slappad_board("info", "--port", device.port)
    assert done.returncode == 2 and r'sends "\x1b]0;owned\x07"' in done.stderr and done.stderr.count("\n") == 1
