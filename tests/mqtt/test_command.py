"""The real command, on a real broker."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

import pytest

from slappad.mqtt.announcer import COLOURS
from tests.mqtt.broker import PATIENCE_S, Listener, until
from tests.pads.board.pretend import PretendBoard
from tests.scores.test_scores import game

pytestmark = pytest.mark.slow

PASSWORD = "s3cret-word"
LOGIN = "table = 'den'", "username = 'me'", f"password = '{PASSWORD}'"
PLAY = "play", "slamwich", "--no-web", "--players=1", "--level=hard", "--seed=1", "--json"
SHORT_GAME = "[slamwich]\ntime_limit_s = 1\nverdict_ms = 100"
MAIN = "from slappad.cli import main; main()"
WITHOUT_PAHO = f"import sys; sys.modules['paho'] = None; {MAIN}"


@pytest.fixture
def board(tmp_path):
    with PretendBoard(tmp_path) as board:
        yield board


@pytest.fixture
def mute():
    """A server that never answers, and the section that names it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE_S)
        yield server, f"[mqtt]\nbroker = '127.0.0.1:{server.getsockname()[1]}'"


@pytest.fixture
def slappad(tmp_path, board):
    """Runs the command with these settings. Its output and its log come as one."""

    @contextmanager
    def run(settings, *arguments, code=MAIN):
        (path := tmp_path / "settings.toml").write_text(f"{board.toml}\n{SHORT_GAME}\n{settings}")
        command = [sys.executable, "-u", "-c", code, *arguments, "--config", path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
            (watchdog := Timer(PATIENCE_S, process.kill)).start()
            try:
                yield process
            finally:
                watchdog.cancel()
                process.kill()

    return run


def read_to(process, text):
    lines = []
    for line in process.stdout:
        lines.append(line)
        if text in line:
            return "".join(lines)
    pytest.fail(f"no {text} in {lines}")


def play_a_game(hub, board):
    output = read_to(hub, '"ready"')
    board.tap(0)
    output += read_to(hub, '"deal"')
    board.tap(1)
    return output + read_to(hub, '"state"')


def stop(process):
    process.terminate()
    assert process.wait(PATIENCE_S) == 0
    return process.stdout.read()


def test_a_game_reaches_the_room_and_the_scores_are_shared(slappad, board, broker, listener, table):
    (other := table("other")).play(game(1, "Ann"))
    with slappad(broker.section(*LOGIN), *PLAY) as hub:
        until(lambda: listener.heard("slappad/den/status"))
        output = play_a_game(hub, board)
        result = json.loads(until(lambda: listener.heard("slappad/den/result"))[0])
        until(lambda: any(result["id"] in text for text in listener.heard("slappad/den/scores")))
        output += stop(hub)
    until(lambda: listener.heard("slappad/den/status") == ["online", "offline"])
    winner = result["winner"]
    assert result["players"][winner["seat"] - 1]["won"]
    assert winner["colour"] == COLOURS[winner["seat"] - 1] == "#{:02x}{:02x}{:02x}".format(*winner["rgb"])
    assert winner["colour"] in listener.heard("slappad/den/col")
    events = {event["event"]: event for event in map(json.loads, listener.heard("slappad/den/event"))}
    assert (events["win"]["player"], events["win"]["table"]) == (winner, "den")
    assert "state" in events
    assert not {"deal", "hit"} & set(events)
    other.close()
    with slappad(broker.section(*LOGIN), "scores", "--json") as scores:
        rows = [json.loads(line) for line in scores.stdout]
    assert [row["period"] for row in rows if row["name"] == "Ann"] == ["tonight", "all-time"]
    files = [path.read_bytes() for path in Path(os.environ["XDG_DATA_HOME"]).rglob("*") if path.is_file()]
    assert not any(PASSWORD.encode() in data for data in (output.encode(), *files))


def test_a_table_that_loses_power_is_marked_offline(slappad, keep, broker, listener):
    with slappad(broker.section(*LOGIN), "kiosk", "--no-web") as hub:
        until(lambda: listener.heard("slappad/den/status"))
        hub.send_signal(signal.SIGKILL)
    until(lambda: listener.heard("slappad/den/status") == ["online", "offline"])
    late = keep(Listener(broker))
    assert until(lambda: late.heard("slappad/den/status")) == ["offline"]


def test_a_game_is_played_and_the_hub_stops_while_the_broker_says_nothing(slappad, board, mute):
    server, section = mute
    patient = f"import slappad.mqtt.connection as mqtt; mqtt.ANSWER_S = 1e6; {MAIN}"
    with slappad(section, *PLAY, code=patient) as hub, server.accept()[0] as client:
        assert b"MQTT" in client.recv(100)
        assert '"result"' in play_a_game(hub, board)
        stop(hub)


def test_without_the_extra_there_is_one_message_and_play_goes_on(slappad, mute):
    with slappad(mute[1], *PLAY, code=WITHOUT_PAHO) as hub:
        output = read_to(hub, 'pip install ".[mqtt]"')
        if '"ready"' not in output:
            output += read_to(hub, '"ready"')
        assert (output + stop(hub)).count("paho") == 1
    with slappad(mute[1], "doctor", code=WITHOUT_PAHO) as doctor:
        assert any(line.startswith("BROKEN   broker") and ".[mqtt]" in line for line in doctor.stdout)


def test_without_a_broker_none_of_this_is_loaded(slappad):
    with slappad("", *PLAY, code=f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {MAIN}") as hub:
        read_to(hub, '"ready"')
        modules = stop(hub).split()
    assert "slappad.scores.keeper" in modules
    assert not [name for name in modules if name.startswith(("paho", "slappad.mqtt"))]
