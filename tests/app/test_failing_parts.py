"""Each part of a real, running hub is killed: that must be told, and have the effect that the part declares."""

import asyncio
import subprocess
import sys
import tomllib
from concurrent.futures import Future
from types import SimpleNamespace

import aiohttp
import pytest
from gpiozero.pins.mock import MockFactory

from slappad import GameStarted, Hit, Pads, Table, supervisor
from slappad.app import parts
from slappad.display import worker
from slappad.errors import PartFailed
from slappad.microphone import Microphone
from slappad.mqtt import connection
from slappad.pads.board.link import Link
from slappad.supervisor import PartThread
from tests.library.test_table import PATIENCE_S, until
from tests.pads.board.pretend import PretendBoard, wait_for

pytestmark = pytest.mark.slow

#: What the screens say when each fails.
WORKERS = {
    "The display": "Display failed",
    "Driving the lights and buzzer": "No lights or buzzer",
    "Recording the game": "Game not fully saved",
    "Keeping the scores": "Cannot save scores",
    "A listener": "",
}
TASKS = ["Housekeeping", "The pages' beat"]


class Watchdog:
    """Stands in for systemd, and wants feeding often."""

    interval_ns = 5_000_000
    feeds = 0

    def __init__(self, enabled):
        self.ready = self.stopping = lambda: None

    def feed(self):
        Watchdog.feeds += 1


class Panel:
    show = sleep = check = close = lambda *_: None


class Running:
    def __init__(self, folder, monkeypatch, **more):
        self.threads, self.notices, self.pins = {}, set(), MockFactory()
        start = PartThread.start
        monkeypatch.setattr(PartThread, "start", lambda new: self.threads.update({new._part.name: new}) or start(new))
        monkeypatch.setattr(parts, "Notifier", Watchdog)
        monkeypatch.setattr(worker, "open_panel", lambda settings: Panel())
        settings = {"display": {"driver": "ssd1306"}, "player": [{"led": 5}], "store": {"folder": str(folder)}}
        self.table = Table("slamwich", bots=1, settings=settings | more, pin_factory=self.pins, port=0)
        screen = SimpleNamespace(present=lambda scene, sounds: self.notices.add(scene.notice))
        self.on_loop(lambda: self.table._hub_loop._hub.outputs.append(screen))

    def on_loop(self, call):
        done = Future()
        self.table._hub_loop.wake(lambda: done.set_result(call()))
        return done.result(PATIENCE_S)

    def tasks(self):
        return {task.get_name(): task for task in self.on_loop(asyncio.all_tasks)}

    def kill_task(self, name):
        wait_for(lambda: name in self.tasks())
        task = self.tasks()[name]

        def kill():
            waiting = task._fut_waiter
            return waiting is not None and not waiting.done() and not waiting.set_exception(SystemExit())

        wait_for(lambda: self.on_loop(kill))
        return task

    def still_plays(self):
        self.table.start()
        until(self.table, GameStarted)
        self.pins.pin(22).drive_low()
        assert until(self.table, Hit)
        feeds = Watchdog.feeds
        wait_for(lambda: Watchdog.feeds > feeds)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    running = Running(tmp_path, monkeypatch)
    with running.table:
        yield running


def failures(caplog):
    return [record.message.partition(" failed.")[0] for record in caplog.records if record.exc_info]


def test_these_are_all_the_parts_of_such_a_hub(hub):
    assert hub.threads.keys() == {*WORKERS, "Table"}
    assert {name for name in hub.tasks() if not name.startswith("Task-")} == set(TASKS)


@pytest.mark.parametrize(("name", "notice"), WORKERS.items())
def test_a_worker_that_is_killed_is_told_of_once_and_carries_on(hub, caplog, name, notice):
    victim = hub.threads[name]
    victim.put(sys.exit)
    victim.put(sys.exit)
    assert victim.ask(lambda: "alive").result(PATIENCE_S) == "alive"
    wait_for(lambda: not notice or notice in hub.notices)
    hub.still_plays()
    assert failures(caplog) == [name]
    assert hub.notices - {""} == {notice} - {""}


@pytest.mark.parametrize("name", TASKS)
def test_a_task_that_is_killed_is_told_of_and_starts_again(hub, caplog, name):
    task = hub.kill_task(name)
    wait_for(lambda: name in failures(caplog))
    hub.still_plays()
    # The timer of a sleep that was cut short this way may fail too.
    assert (failures(caplog).count(name), task.done()) == (1, False)


def test_a_call_on_the_event_loop_that_keeps_failing_is_told_of_once(hub, caplog):
    for _ in range(3):
        hub.table._hub_loop.wake(lambda: 1 / 0)
    hub.still_plays()
    assert failures(caplog) == ["A call on the event loop"]


def test_a_page_whose_sender_is_killed_still_gets_the_next_game(hub, caplog):
    async def watch():
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{hub.table.url}tv/socket") as socket:
            hub.kill_task("Sending to a page")
            hub.table.start()
            while "counts" not in await socket.receive_str(timeout=PATIENCE_S):
                pass

    asyncio.run(watch())
    assert failures(caplog) == ["Sending to a page"]


def test_a_connection_to_the_broker_that_is_killed_is_made_again(tmp_path, monkeypatch, caplog):
    tries = []
    monkeypatch.setattr(connection, "Session", lambda *_: (tries.append(1), sys.exit()))
    hub = Running(tmp_path, monkeypatch, mqtt={"broker": "127.0.0.1"})
    with hub.table:
        wait_for(lambda: len(tries) > 1)
        hub.still_plays()
    assert failures(caplog) == ["The connection to the broker"]


def test_while_the_display_is_down_play_pauses_and_the_watchdog_goes_hungry(hub, monkeypatch):
    hub.still_plays()
    monkeypatch.setattr(supervisor, "FIRST_WAIT_S", 3600)
    monkeypatch.setattr(Panel, "show", sys.exit)
    hub.table.start()
    wait_for(lambda: "Display failed" in hub.notices)
    wait_for(lambda: hub.on_loop(lambda: hub.table._hub_loop._hub.table.director.live_game.is_paused))
    rounds, feeds = [], hub.on_loop(lambda: Watchdog.feeds)
    monkeypatch.setattr(parts.Housekeeping, "_mind_microphone", lambda self: rounds.append(1))
    wait_for(lambda: len(rounds) > 3)
    assert Watchdog.feeds == feeds


def test_a_microphone_that_is_killed_counts_as_lost_until_it_listens_again(tmp_path, monkeypatch, caplog):
    def listen(microphone):
        if "Microphone lost. Just shout" not in hub.notices:
            sys.exit()
        microphone._on_fault(None)
        microphone._closing.wait()
        return None, ""

    monkeypatch.setattr(Microphone, "_listen", listen)
    hub = SimpleNamespace(notices=set())
    hub = Running(tmp_path, monkeypatch, slamwich={"thief_call": "mic"})
    with hub.table:
        wait_for(lambda: hub.table._hub_loop._hub.table.equipment.listening)
    assert set(failures(caplog)) == {"Listening for shouts"}


@pytest.mark.parametrize("kind", [Table, Pads])
def test_the_hub_stops_with_the_reason_if_the_pad_boards_reader_dies(tmp_path, monkeypatch, caplog, kind):
    with PretendBoard(tmp_path) as board:
        settings = tomllib.loads(board.toml) | {"store": {"folder": str(tmp_path)}}
        with kind(*["slamwich"] * (kind is Table), settings=settings) as running:
            monkeypatch.setattr(Link, "read", lambda link: 1 / 0)
            with pytest.raises(PartFailed, match="The pad board's reader failed: ZeroDivisionError"):
                next(iter(running))
    assert failures(caplog) == ["The pad board's reader"]


def test_a_command_that_a_part_stops_gives_the_reason_and_one_traceback(tmp_path):
    program = """
from slappad import cli
from slappad.app.parts import Housekeeping
from slappad.supervisor import *
Housekeeping.open = lambda self: PartThread(Part("The kettle", OnFailure.STOP), lambda: 1 / 0).start()
cli.main()
"""
    command = [sys.executable, "-c", program, "play", "--sim", "--port", "0"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr.count("Traceback")) == (1, 1)
    assert ended.stderr.endswith("slappad: The kettle failed: ZeroDivisionError: division by zero\n")


def test_a_callback_that_exits_is_logged_and_hears_the_next_race(caplog):
    pins, heard = MockFactory(), []
    with Pads(17, 27, pin_factory=pins, when_raced=lambda race: (heard.append(race), sys.exit())) as pads:
        for pin in (17, 27):
            pins.pin(pin).drive_low()
            assert pads.wait_for_race(PATIENCE_S)
        wait_for(lambda: len(heard) == 2)
    assert failures(caplog) == ["A listener"]


@pytest.mark.parametrize(
    "ending",
    [
        "pass",
        "try:\n with table: raise KeyboardInterrupt\nexcept KeyboardInterrupt as error: assert not error.__context__",
        "try: table.close()\nexcept KeyboardInterrupt: assert table.closed\nelse: sys.exit(3)",
    ],
    ids=["at exit", "after a first Ctrl-C", "in a program that goes on"],
)
def test_ctrl_c_while_a_table_closes_prints_nothing_and_cuts_nothing_short(ending):
    program = f"""
import os, signal, sys, time
from slappad import Table
from slappad.records.keeper import RecordKeeper
def close(self, close=RecordKeeper.close):
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(0.2)
    close(self)
    print("closed")
RecordKeeper.close = close
# A job that a shell put in the background starts with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
table = Table("slamwich", players=0, settings={{"pads": {{"source": "sim"}}}})
{ending}
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "closed\n", "")
