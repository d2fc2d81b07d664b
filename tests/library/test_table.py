"""`Table` and `Recording`."""

import gc
import json
import signal
import socket
import sys
import threading
import tomllib
from pathlib import Path
from urllib.request import urlopen

import pytest
from gpiozero import LED

from slappad import Dropped, GameEnded, GameResult, GameStarted, Hit, Pad, Recording, Table, UserError, Won, as_json
from slappad.pads.chip import on_a_pi
from slappad.supervisor import Backlog
from tests.pads.board.pretend import PretendBoard, wait_for

PATIENCE_S = 30
RECORDS = Path(__file__).parents[1] / "released/records"


def until(table, kind):
    heard = []
    while not (heard and isinstance(heard[-1], kind)):
        heard.append(table.wait_for_news(PATIENCE_S))
        assert heard[-1]
    return heard


def pauses(folder):
    lines = [line for path in folder.glob("records/*.jsonl") for line in path.read_text().split("\n")[:-1]]
    return [line.get("pause") for line in map(json.loads, lines) if "pause" in line or "resume" in line]


def test_iterating_a_callback_and_the_record_all_give_the_same_game(tmp_path):
    called = []
    settings = {"pads": {"source": "sim"}, "store": {"folder": str(tmp_path)}}
    with Table("slamwich", players=0, level="hard", rules={"time_limit_s": 1}, seed=1, settings=settings) as table:
        table.when_news = called.append
        heard = until(table, GameResult)
    heard += table
    recording = Recording(next(tmp_path.glob("records/*.jsonl")))
    assert heard == called == recording.news
    assert [type(news) for news in (heard[0], *heard[-3:])] == [GameStarted, Won, GameResult, GameEnded]
    assert recording.result.players[recording.state["winner"] - 1].won and not recording.differs
    assert any(isinstance(news, Hit) and news.bot for news in heard)


def test_people_play_on_the_programs_mock_pins_which_stay_its_own(mock, tmp_path):
    own = LED(6)
    own.on()
    settings = {"player": [{"led": 5}], "store": {"folder": str(tmp_path)}}
    with Table("slamwich", bots=1, settings=settings) as table:
        assert table.url is None and table.wait_for_news(0) is None and mock.pin(5).function == "output"
        mock.pin(17).drive_low()
        assert until(table, GameStarted)[-1].header.names == {1: "Red", 2: "Bot"}
        mock.pin(22).drive_low()
        assert until(table, Hit)[-1].pad == Pad(1, "flip")
        table.pause()
        table.resume()
        table.start()
        assert isinstance(until(table, GameStarted)[-2], GameEnded)
    assert own.is_lit and pauses(tmp_path) == ["Paused"]
    for call in (table.start, table.pause):
        with pytest.raises(UserError, match="closed"):
            call()


def test_it_leaves_the_process_alone(mock, tmp_path, monkeypatch, capfd):
    def process():
        handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)]
        return handlers, gc.get_threshold(), gc.get_freeze_count(), sys.getswitchinterval()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "s"))
    before, threads = process(), set(threading.enumerate())
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as systemd:
        systemd.bind("s")
        with Table(kiosk=True) as table:
            assert process() == before
            with pytest.raises(UserError, match="started by its guests"):
                table.start()
            with pytest.raises(UserError, match="another kiosk"):
                Table(kiosk=True)
        with pytest.raises(BlockingIOError):
            systemd.recv(100)
    assert capfd.readouterr() == ("", "") and set(threading.enumerate()) <= threads


@pytest.mark.skipif(on_a_pi(), reason="this is a Pi")
def test_with_no_pi_and_no_mock_people_play_on_the_page():
    with Table("spit", port=0) as table, urlopen(table.url, timeout=PATIENCE_S) as page:
        assert page.status == 200


def test_a_taken_port_is_blamed_on_the_argument_and_not_on_a_flag(mock):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="another with port=;"):
        Table("slamwich", port=taken.getsockname()[1])


def test_an_outage_that_is_over_before_a_stalled_hub_looks_still_pauses_the_game(tmp_path, caplog):
    stalled, go_on = threading.Event(), threading.Event()
    with PretendBoard(tmp_path) as board:
        settings = tomllib.loads(board.toml) | {"store": {"folder": str(tmp_path)}}
        with Table("slamwich", settings=settings) as table:
            table.start()
            source = table._hub_loop._hub._source
            table._hub_loop.wake(lambda: stalled.set() or go_on.wait(PATIENCE_S))
            stalled.wait(PATIENCE_S)
            board.frozen = True
            wait_for(lambda: source._outage)
            board.frozen = False
            wait_for(lambda: not source._outage)
            go_on.set()
            wait_for(lambda: len(pauses(tmp_path)) == 2)
    assert pauses(tmp_path) == ["Pad board silent", None]


def test_a_fault_in_the_loop_reaches_whoever_waits(mock, monkeypatch):
    with Table("slamwich") as table:
        monkeypatch.setattr("slappad.table.core.TableCore.present", lambda self: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            table.wait_for_news(PATIENCE_S)


def test_a_reader_that_falls_behind_loses_the_oldest_and_is_told_how_many():
    backlog = Backlog(3, Dropped)
    for number in range(1, 11):
        backlog.put(number)
    backlog.close()
    assert list(iter(backlog.get, None)) == [Dropped(7), 8, 9, 10]
    assert as_json(Dropped(7)) == {"event": "dropped", "lines": 7}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "needs a game"),
        ({"game": "slamwitch"}, 'Did you mean "slamwich"'),
        ({"game": "spit", "kiosk": True}, "guests choose"),
        ({"game": "spit", "bots": 3}, "Spit is for 2 players"),
        ({"game": "slamwich", "players": 3}, "Player 3 has no pads"),
        ({"game": "spit", "players": -1}, "players"),
        ({"game": "spit", "level": "harde"}, "level"),
        ({"game": "spit", "rules": {"paec": "slow"}}, 'Did you mean "pace"'),
        ({"game": "spit", "settings": {"pad": {}}}, "pads"),
        ({"game": "spit", "settings": "[pads]\nsource = 'sim'"}, "not a file's text"),
        ({"game": "spit", "settings": {"pads": {"source": "sim"}}, "web": False}, "on the page"),
        ({"game": "spit", "when_news": "print"}, "takes one argument"),
    ],
)
def test_wrong_use_is_explained(mock, arguments, words):
    with pytest.raises(UserError, match=words):
        Table(**arguments)


def test_a_recording_says_when_it_would_now_be_judged_differently():
    assert Recording(RECORDS / "slamwich-differs.jsonl").differs
    assert Recording(str(RECORDS / "spit-select.jsonl")).result is None


def test_a_bad_record_is_named_with_its_line(tmp_path):
    (path := tmp_path / "game.jsonl").write_text('{"slappad": 1, "game": "spit", "players": 2}\n{"ms": "soon"}\n')
    with pytest.raises(UserError, match=r"game\.jsonl, line 2"):
        Recording(path)
    with pytest.raises(UserError, match="path of a record"):
        Recording(None)
