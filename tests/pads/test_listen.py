"""The blocking listener, and the command that is built on it."""

import json
import signal
import subprocess
import sys
from threading import Thread

import pytest

from slappad.config import parse
from slappad.pads import make_source
from slappad.pads.chip import on_a_pi
from slappad.pads.listen import listen
from slappad.referee.signals import Edge, WiredPad
from slappad.units import MS, SECOND

RED = WiredPad(1, "pad1")
COMMAND = [sys.executable, "-m", "slappad", "pads"]


@pytest.fixture
def source():
    return make_source(parse('[pads]\nsource = "sim"'))


def test_a_press_on_another_thread_is_followed_until_it_can_be_judged(source):
    edges = []
    with listen(source, timeout_ns=3600 * SECOND) as batches:
        Thread(target=source.press, args=(RED, True)).start()
        for _ in range(10):
            batch = next(batches)
            edges += [each for each in batch.signals if isinstance(each, Edge)]
            if edges and batch.complete_ns >= edges[0].ns:
                break
    assert [(edge.pad, edge.ns <= batch.complete_ns) for edge in edges] == [(RED, True)]


def test_silence_gives_a_batch_for_each_timeout_and_no_more(source):
    with listen(source, timeout_ns=20 * MS) as batches:
        times = [next(batches).complete_ns for _ in range(28)]
    assert times[-1] - times[-3] >= 40 * MS


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_frees_the_pins_and_restores_its_handler(source, number):
    handler = signal.getsignal(number)
    with pytest.raises(KeyboardInterrupt), listen(source):
        pin = source.factory.pin(17)
        assert pin.when_changed
        signal.raise_signal(number)
    assert pin.when_changed is None
    assert signal.getsignal(number) == handler


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_that_lands_in_garbage_collection_is_not_lost(source, number):
    class Garbage:
        def __del__(self):
            signal.raise_signal(number)

    hook = sys.unraisablehook
    with listen(source) as batches:
        Garbage()
        with pytest.raises(KeyboardInterrupt):
            next(batches)
    assert sys.unraisablehook is hook


def test_the_command_says_ready_at_once_and_ends_quietly(tmp_path):
    (tmp_path / "settings.toml").write_text('[pads]\nsource = "sim"')
    command = [*COMMAND, "--json", "--config", tmp_path / "settings.toml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        first = process.stdout.readline()
        process.terminate()
        assert (process.communicate(timeout=60), process.returncode) == ((b"", b""), 0)
    assert json.loads(first) == {"event": "ready"}


@pytest.mark.skipif(on_a_pi(), reason="this is a Pi")
def test_away_from_a_pi_the_command_says_that_there_are_no_pads():
    done = subprocess.run(COMMAND, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "there are no pads" in done.stderr
