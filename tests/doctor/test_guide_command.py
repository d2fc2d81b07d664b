"""The real command at a real terminal, with the shipped firmware on a pty."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.config.samples import slappad
from tests.pads.board.pretend import PretendBoard
from tests.setup.table import RINGING
from tests.setup.test_command import changes

pytestmark = pytest.mark.slow


@contextmanager
def at_a_terminal(tmp_path):
    """Yields the board, the process, and a function that waits for some words and then types."""
    with PretendBoard(tmp_path) as board:
        (path := tmp_path / "settings.toml").write_text(
            f'pads = {{ source = "board", port = "{board.port}", sensor = "piezo", repeat_ms = 0 }}\n'
            'display.driver = "none"\nplayer = [{ pads = [7] }]'
        )
        keys, terminal = pty.openpty()
        command = [sys.executable, "-m", "slappad", "doctor", "--guide", "--config", path]
        pipes = {"stdin": terminal, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, text=True, **pipes) as process, os.fdopen(keys, "wb", 0) as keyboard:
            os.close(terminal)

            def after(words, typed=b""):
                assert any(words in line for line in process.stdout)
                keyboard.write(typed)

            try:
                yield board, process, after
            finally:
                process.kill()


def test_stray_keys_answer_nothing_and_slaps_are_counted_as_they_come(tmp_path):
    with at_a_terminal(tmp_path) as (board, process, after):
        after("Try Red's pad 1 (GP7) now?", b"\xff\x1b[A\n")
        after("Type y or n", b" Y \n\n\n")
        after("as softly as")
        board.drive([change for slap in range(5) for change in changes(7, RINGING, after_ms=150 * slap)])
        after("slap 5", b"\n")
        after("the table beside it", b"\n")
        assert process.stdout.read().startswith("  Ghosts: 0.\n  Red's pad 1 is set.\n\nAll that was tried works.")
        assert process.wait() == 0


def test_it_can_be_stopped_or_left_without_input(tmp_path):
    with at_a_terminal(tmp_path) as (_, process, after):
        after("now?", b"y\n")
        after("Hands off")
        process.send_signal(signal.SIGINT)
        assert process.stdout.read() == ""
        # A shell reports both as 130.
        assert process.wait() in (130, -signal.SIGINT)
    with at_a_terminal(tmp_path) as (_, process, after):
        after("now?", b"\x04")
        assert ("its input has ended" in process.stdout.read(), process.wait()) == (True, 2)


def test_there_is_nothing_to_guide_without_hardware():
    result = slappad("doctor", "--guide")
    assert (result.returncode, result.stdout, "not a Raspberry Pi" in result.stderr) == (2, "", True)
