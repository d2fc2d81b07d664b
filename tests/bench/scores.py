"""The time to store a game and have the leaderboard again, after 10,000 games."""

import random
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from slappad.scores.file import FILE_NAME, ScoresFile, writing
from slappad.scores.night import Moment
from slappad.scores.tables import FinishedGame
from slappad.table.news import GameResult, PlayerResult
from tests.bench.row import Row

GAMES = 10_000
ROUNDS = 15
NAMES = ("Red", "Blue", "Green", "Yellow")
LONG_AGO = Moment(0, "another boot", 0)


def made_up(number):
    """The same four people, so that each has as many reactions as can be."""
    chance = random.Random(number)
    winner = chance.choice(NAMES)
    times = (tuple(round(chance.uniform(200, 900), 6) for _ in range(10)) for _ in NAMES)
    players = (PlayerResult(name, False, name == winner, next(times), chance.randrange(3)) for name in NAMES)
    return GameResult(f"game-{number}", "slamwich", tuple(players))


def store(folder, results):
    with writing(folder / FILE_NAME, check=False) as tables:
        tables.write([FinishedGame(result, LONG_AGO) for result in results], LONG_AGO)


class Plain:
    """Indexed rows and no stored totals: it groups them, and takes `statistics.median`."""

    def __init__(self, path):
        self.sql = sqlite3.connect(path)
        self.sql.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE players (name, won, slips);"
            "CREATE TABLE reactions (name, ms); CREATE INDEX sorted ON reactions (name, ms);"
        )

    def add(self, results):
        with self.sql:
            for each in (player for result in results for player in result.players):
                self.sql.execute("INSERT INTO players VALUES (?, ?, ?)", (each.name, each.won, each.slips))
                self.sql.executemany(
                    "INSERT INTO reactions VALUES (?, ?)", [(each.name, ms) for ms in each.reactions_ms]
                )

    def leaderboard(self):
        return {
            name: (wins, median(ms for (ms,) in self.sql.execute("SELECT ms FROM reactions WHERE name = ?", (name,))))
            for name, wins in self.sql.execute("SELECT name, sum(won) FROM players GROUP BY name")
        }

    def close(self):
        self.sql.close()


def measure():
    ours_ms, theirs_ms, agree = [], [], True
    with TemporaryDirectory() as folder, closing(Plain(Path(folder, "plain"))) as plain:
        store(Path(folder), history := [made_up(number) for number in range(GAMES)])
        plain.add(history)
        file = ScoresFile(Path(folder))
        file.settle(Moment.now())
        for result in map(made_up, range(GAMES, GAMES + ROUNDS)):
            began = time.perf_counter()
            file.add(result, Moment.now(), print)
            file.settle(Moment.now())
            between = time.perf_counter()
            plain.add([result])
            board = plain.leaderboard()
            theirs_ms.append((time.perf_counter() - between) * 1000)
            ours_ms.append((between - began) * 1000)
            agree &= board == {row.name: (row.wins, row.median_ms) for row in file.scores.all_time}
    ours, theirs = median(ours_ms), median(theirs_ms)
    return [
        Row(
            f"Storing a game and reading the leaderboard, after {GAMES:,} games",
            f"{ours:.0f} ms",
            f"{theirs:.0f} ms with indexed rows and `statistics.median`",
            "no slower, and the same medians",
            agree and ours <= theirs,
        )
    ]
