"""The unit's own command, with the test in systemd's place."""

import os
import shlex
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer

import pytest

from tests.appliance.test_unit import keys, verify
from tests.test_microphone import NO_CARDS

pytestmark = pytest.mark.slow

PATIENCE_S = 60


def printed_unit(*options):
    return subprocess.check_output([sys.executable, "-m", "slappad", "kiosk", "unit", *options], text=True)


@contextmanager
def kiosk(*options):
    """Yields the process, and a function that waits for its next message."""
    command = [*shlex.split(keys(printed_unit(*options))["ExecStart"]), "--sim", "--port", "0"]
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{folder}/notify")
        systemd.settimeout(PATIENCE_S)
        environment = os.environ | {"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "400000"}
        environment.pop("WATCHDOG_PID", None)
        with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield process, lambda: systemd.recv(100).decode()
            finally:
                process.kill()


def test_the_printed_unit_passes_systemds_check(tmp_path):
    assert "Type: notify" in verify(printed_unit(), tmp_path)


def test_the_kiosk_says_that_it_is_ready_feeds_the_watchdog_and_stops_cleanly():
    with kiosk() as (process, message):
        assert [message() for _ in range(4)] == ["READY=1"] + ["WATCHDOG=1"] * 3
        process.terminate()
        assert next(text for text in iter(message, None) if text != "WATCHDOG=1") == "STOPPING=1"
        assert process.wait(PATIENCE_S) == 0


def test_damaged_scores_and_a_missing_microphone_are_logged_and_the_kiosk_runs_on(tmp_path, monkeypatch):
    (cards := tmp_path / "alsa.conf").write_text(NO_CARDS)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(cards))
    (settings := tmp_path / "party.toml").write_text('slamwich.thief_call = "mic"')
    (folder := Path(os.environ["XDG_DATA_HOME"]) / "slappad").mkdir(parents=True)
    (folder / "scores.sqlite3").write_text("not a database" * 50)
    with kiosk("--config", settings) as (process, message):
        assert message() == "READY=1"
        deadline = Timer(PATIENCE_S, process.kill)
        deadline.start()
        log = process.stderr.readline() + process.stderr.readline()
        deadline.cancel()
        assert "scores-damaged-1.sqlite3" in log
        assert "honour" in log
        assert [message(), process.poll()] == ["WATCHDOG=1", None]
