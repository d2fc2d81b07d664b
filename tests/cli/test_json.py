"""`play --json` and `kiosk --json`, as processes."""

import json
import os
import pty
import subprocess
import sys
from contextlib import contextmanager, suppress
from subprocess import PIPE
from threading import Timer

import pytest

from slappad.app import MOST_WAITING
from tests.pads.board.pretend import PretendBoard, wait_for

pytestmark = pytest.mark.slow

SLAPPAD = [sys.executable, "-m", "slappad"]
PATIENCE_S = 60


@pytest.fixture
def board(tmp_path):
    with PretendBoard(tmp_path) as board:
        yield board


@contextmanager
def running(board, folder, *arguments, display="none", **streams):
    more = f'[slamwich]\ntime_limit_s = 1\nverdict_ms = 100\n[store]\nfolder = "{folder}"\n'
    (path := folder / "settings.toml").write_text(board.toml.replace('"none"', f'"{display}"') + more)
    with subprocess.Popen([*SLAPPAD, *arguments, "--json", "--config", path], **streams) as hub:
        (watchdog := Timer(PATIENCE_S, hub.kill)).start()
        try:
            yield hub
        finally:
            watchdog.cancel()
            hub.kill()


def until(stream, name):
    lines = [json.loads(stream.readline())]
    while lines[-1]["event"] != name:
        lines.append(json.loads(stream.readline()))
    return lines


def recorded(folder):
    return "".join(path.read_text() for path in folder.glob("records/*.jsonl"))


def test_play_prints_what_replay_does_for_the_same_game(board, tmp_path):
    with running(board, tmp_path, "play", "--players=1", "--level=hard", "--port=0", stdout=PIPE, stderr=PIPE) as hub:
        (ready,) = until(hub.stdout, "ready")
        assert ready["page"] in hub.stderr.readline().decode()
        board.tap(0)
        live = until(hub.stdout, "deal")
        board.tap(1)
        live += until(hub.stdout, "state")
        hub.terminate()
        assert (hub.stdout.read(), hub.wait()) == (b"", 0)
    replayed = subprocess.check_output([*SLAPPAD, "replay", "--json", next(tmp_path.glob("records/*.jsonl"))])
    start, result = live.pop(0), live.pop([line["event"] for line in live].index("result"))
    assert live == [json.loads(line) for line in replayed.splitlines()]
    assert {"event": "hit", "pad": "1.flip"}.items() <= next(
        line for line in live if line.get("pad") == "1.flip"
    ).items()
    assert [(seat["name"], seat["bot"]) for seat in start["seats"]] == [("Red", None), ("Bot", "hard")]
    assert result["id"] == start["id"] and result["players"][live[-1]["winner"] - 1]["won"]


def test_a_kiosk_on_a_terminal_draws_nothing_among_its_lines(board, tmp_path):
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb") as terminal, (tmp_path / "errors").open("wb") as errors:
        streams = {"stdout": theirs, "stderr": errors, "start_new_session": True}
        with running(board, tmp_path, "kiosk", "--no-web", display="terminal", **streams):
            os.close(theirs)
            assert until(terminal, "ready") == [{"event": "ready", "page": None, "tv": None}]
            wait_for(lambda: "\u2800".encode() in (tmp_path / "errors").read_bytes())


def test_a_reader_that_never_reads_delays_neither_the_game_nor_the_exit(board, tmp_path):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with suppress(BlockingIOError):
        while os.write(writing, b"\n" * 4096):
            pass
    os.set_blocking(writing, True)
    with running(board, tmp_path, "play", "--players=0", "--no-web", stdout=writing, stderr=PIPE) as hub:
        hub.stderr.readline()
        board.tap(0)
        wait_for(lambda: '"win"' in recorded(tmp_path))
        hub.terminate()
        assert hub.wait() == 0
    os.close(reading)
    os.close(writing)


def test_play_goes_on_when_the_reader_has_gone(board, tmp_path):
    with running(board, tmp_path, "play", "--players=0", "--no-web", stdout=PIPE, stderr=PIPE) as hub:
        until(hub.stdout, "ready")
        hub.stdout.close()
        board.tap(0)
        wait_for(lambda: '"win"' in recorded(tmp_path))
        hub.terminate()
        errors = hub.stderr.read().decode()
        assert (hub.wait(), errors.count("Cannot print events any more"), "Traceback" in errors) == (0, 1, False)


def test_a_reader_that_falls_far_behind_is_told_how_many_lines_it_lost():
    count = 3 * MOST_WAITING
    program = f"""
import sys
from slappad.cli.json_lines import json_lines
with json_lines() as tell:
    for number in range({count}):
        tell({{"event": "line", "number": number}})
    tell({{"event": "last"}})
    print("told", flush=True)
    sys.stdin.read()
"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=PIPE, stdout=PIPE, stderr=PIPE) as hub:
        assert hub.stderr.readline() == b"told\n"
        lines = until(hub.stdout, "last")[:-1]
    expected = 0
    for line in lines:
        assert line["event"] == "dropped" or line["number"] == expected
        expected += line.get("lines", 1)
    assert expected == count and len(lines) < 2 * MOST_WAITING
