"""The real command, over pyserial, with the shipped firmware on a pty."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import chain
from queue import Empty, SimpleQueue
from threading import Thread

import pytest

from slappad.config import load
from tests.config.samples import slappad
from tests.pads.board.pretend import PretendBoard
from tests.setup.table import BOUNCY, GHOST, RINGING

pytestmark = pytest.mark.slow


@contextmanager
def running(path, *options):
    command = [sys.executable, "-m", "slappad", "setup", "--config", path, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def changes(pin, times_ms, after_ms=0):
    return [(round((after_ms + ms) * 1000), pin, None if index % 2 else False) for index, ms in enumerate(times_ms)]


def play_along(process, board, hits):
    """Hit each pad when asked, and again after each count or a second of silence. Returns what set-up said."""
    lines, said, hit = SimpleQueue(), [], None
    Thread(target=lambda: [lines.put(line) for line in chain(process.stdout, [None])], daemon=True).start()
    while True:
        try:
            said.append(line := lines.get(timeout=1))
        except Empty:
            line = ""
        if line is None:
            return said
        if line.startswith("Hit "):
            hit = hits.pop(0)
        elif line.startswith("  5 of 5"):
            hit = None
        if hit and lines.empty():
            board.drive(hit)


def test_a_new_table_on_the_pad_board(tmp_path):
    hits = [changes(7, RINGING) + changes(12, GHOST, after_ms=6), changes(12, RINGING), changes(0, BOUNCY)]
    path = tmp_path / "settings.toml"
    with PretendBoard(tmp_path) as board:
        path.write_text(f'# mine\n[pads]\nport = "{board.port}"\n')
        with running(path, "--board", "--players", "3", "--pads", "1") as process:
            said = play_along(process, board, hits)
            assert process.wait() == 0, said
    settings = load(path)
    assert [(wire.pin, wire.sensor) for wire in settings.wires] == [(7, "piezo"), (12, "piezo"), (0, "button")]
    assert settings.pads.source == "board"
    # The board's stamps are mapped onto the hub's clock, so 6 ms may come out a hair longer.
    assert settings.pads.crosstalk_ms == 45
    assert path.read_text().startswith("# mine\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_it_changes_nothing(number, tmp_path):
    path = tmp_path / "settings.toml"
    with PretendBoard(tmp_path) as board:
        path.write_text(board.toml)
        with running(path) as process:
            next(line for line in process.stdout if line.startswith("Hit "))
            process.send_signal(number)
            assert (process.stdout.read(), process.wait()) == ("Stopped. The settings are unchanged.\n", 130)
        assert path.read_text() == board.toml


def test_simulated_pads_cannot_be_learnt(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text('pads.source = "sim"')
    result = slappad("setup", "--config", path)
    assert result.returncode == 2
    assert "run `slappad setup --board`" in result.stderr
