"""Twenty tables on one Mosquitto. Each is a process that runs the hub's own score keeper."""

import json
import logging
import multiprocessing
import sqlite3
import threading
import time
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from slappad import config
from slappad.mqtt.sharing import SharedKeeper
from slappad.scores.file import FILE_NAME, reading
from tests.bench.row import Row
from tests.bench.scores import GAMES, LONG_AGO, made_up, store
from tests.mqtt.broker import Broker

TABLES = 20
HISTORY = 25
LIVE = 20
#: Twenty tables share this machine's cores.
PATIENCE_S = 600
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload([__name__, "paho.mqtt.client", "slappad.mqtt.sharing"])


def our_table(broker, folder, pipe):
    """Plays each game that it is sent. It reports how many games it has, when, and its leaderboard."""

    def show(scores):
        pipe.send((scores.all_time[0].games if scores.all_time else 0, time.monotonic(), scores))

    # Each would log that the broker has been killed.
    logging.disable(logging.WARNING)
    keeper = SharedKeeper(config.parse(f"mqtt.broker = '127.0.0.1:{broker}'").mqtt, folder, show, print)
    keeper.open()
    while True:
        keeper.add(pipe.recv(), lambda: None)


def bare_table(broker, folder, pipe):
    """The least that could be done: one durable row for each message, with no leaderboard and no catching up."""
    folder.mkdir()
    sql = sqlite3.connect(folder / "games", isolation_level=None, check_same_thread=False)
    sql.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE games (result)")
    client = Client(CallbackAPIVersion.VERSION2)
    client.on_connect = lambda *_: client.subscribe("bare")
    client.on_subscribe = lambda *_: pipe.send((0, time.monotonic(), None))
    client.on_message = lambda _client, _data, message: pipe.send(
        (sql.execute("INSERT INTO games VALUES (?)", (message.payload,)).lastrowid, time.monotonic(), None)
    )
    client.connect("127.0.0.1", broker)
    client.loop_start()
    while True:
        client.publish("bare", json.dumps(asdict(pipe.recv())))


class Remote:
    def __init__(self, program, broker, folder):
        self.pipe, theirs = PROCESSES.Pipe()
        self.games, self.at, self.scores, self.began = -1, None, None, None
        self._changed = threading.Condition()
        self._process = PROCESSES.Process(target=program, args=(broker.port, folder, theirs), daemon=True)
        self._process.start()
        theirs.close()
        threading.Thread(target=self._listen, daemon=True).start()

    def reaches(self, games):
        """When it had this many games."""
        with self._changed:
            assert self._changed.wait_for(lambda: self.games >= games, PATIENCE_S), f"{self.games} of {games} games"
            return self.at

    def close(self):
        self._process.kill()
        self._process.join()

    def _listen(self):
        while True:
            try:
                report = self.pipe.recv()
            except (EOFError, OSError):
                return
            with self._changed:
                self.games, self.at, self.scores = report
                self.began = self.began or self.at
                self._changed.notify_all()


def spread_ms(tables, games):
    """From the end of a game at one table until the last has it."""
    for table in tables:
        table.reaches(games)
    times = []
    for number in range(games, games + LIVE):
        result = made_up(number)
        time.sleep(0.1)
        began = time.monotonic()
        tables[number % TABLES].pipe.send(result)
        times.append((max(table.reaches(number + 1) for table in tables) - began) * 1000)
    return median(times)


def twenty(broker, folder):
    with ExitStack() as running:
        bare = [running.enter_context(closing(Remote(bare_table, broker, folder / f"bare{n}"))) for n in range(TABLES)]
        theirs_ms = spread_ms(bare, 0)
    for n in range(TABLES):
        store(folder / str(n), map(made_up, range(n * HISTORY, (n + 1) * HISTORY)))
    with ExitStack() as running:
        tables = [running.enter_context(closing(Remote(our_table, broker, folder / str(n)))) for n in range(TABLES)]
        ours_ms = spread_ms(tables, TABLES * HISTORY)
        broker.close()
        games = TABLES * HISTORY + LIVE
        for table in tables:
            table.pipe.send(made_up(games))
            table.reaches(TABLES * HISTORY + LIVE + 1)
            games += 1
        broker.start()
        began = time.monotonic()
        healed_s = max(table.reaches(games) for table in tables) - began
        store(folder / "whole", map(made_up, range(games)))
        with reading(folder / "whole" / FILE_NAME) as whole:
            truth = whole.read(LONG_AGO)[0].all_time
        right = sum(each.scores.all_time == truth and each.scores.tonight[0].games == LIVE + TABLES for each in tables)
    yield Row(
        f"A game reaches all of {TABLES} tables' leaderboards",
        f"{ours_ms:.0f} ms",
        f"{theirs_ms:.0f} ms for bare paho to store one row at each",
        "",
        None,
    )
    yield Row(
        f"{TABLES} tables each play a game while the broker is dead, and it restarts empty",
        f"{right} of {TABLES} leaderboards are right, {healed_s:.1f} s later",
        f"one file given the same {games:,} games",
        "all the same",
        right == TABLES,
    )


def newcomer(broker, folder):
    history = [made_up(number) for number in range(GAMES)]
    began = time.monotonic()
    store(folder / "old", history)
    direct_s = time.monotonic() - began
    with closing(Remote(our_table, broker, folder / "old")) as old:
        old.reaches(GAMES)
        with closing(Remote(our_table, broker, folder / "new")) as new:
            took_s = new.reaches(GAMES) - new.began
    return Row(
        f"A new table catches up on {GAMES:,} games",
        f"{took_s:.1f} s",
        f"{direct_s:.1f} s to store them at once, with no broker",
        "the same leaderboard",
        new.scores == old.scores,
    )


def measure():
    with TemporaryDirectory() as name, closing(Broker(Path(name))) as broker:
        return [*twenty(broker, Path(name)), newcomer(broker, Path(name))]
