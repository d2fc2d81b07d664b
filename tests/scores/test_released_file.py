"""version-1/ holds a file that a kiosk of release 1.0.0 wrote, and what its `scores --json` printed of it."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median

from slappad.scores.file import FILE_NAME, ScoresFile
from slappad.scores.night import Moment
from tests.scores.test_scores import game, play
from tests.scores.test_scores_command import scores

RELEASED = Path(__file__).with_name("version-1")


def released_file(folder):
    folder.mkdir(parents=True, exist_ok=True)
    return shutil.copy(RELEASED / FILE_NAME, folder)


def rows(path, query):
    with closing(sqlite3.connect(path)) as sql:
        return sql.execute(query).fetchall()


def test_the_command_prints_what_1_0_printed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    released_file(tmp_path / "slappad")
    printed = [row for row in map(json.loads, scores("--json").splitlines()) if row["period"] == "all-time"]
    assert [row.pop("rank") for row in printed] == [1, 2]
    assert printed == [json.loads(line) for line in (RELEASED / "all-time.jsonl").read_text().splitlines()]


def test_a_new_game_is_added_to_all_that_was_there(tmp_path):
    path = released_file(tmp_path)
    before = {table: set(rows(path, f"SELECT * FROM {table}")) for table in ("games", "players", "reactions")}
    times = [ms for night, name, ms, _ in before["reactions"] if (night, name) == (0, "Zoë")]
    ((last_s,),) = rows(path, "SELECT max(wall_s) FROM games")
    assert play(file := ScoresFile(tmp_path), game("new", "Zoë", "Bo", (900,)), Moment(last_s + 600, "next boot", 60))
    assert (file.fault, file.scores.tonight) == (None, file.scores.all_time)
    assert [(row.name, row.games, row.wins) for row in file.scores.all_time] == [("Zoë", 6, 6), ("Bo", 6, 0)]
    assert file.scores.all_time[0].median_ms == median([*times, 900])
    assert all(old < set(rows(path, f"SELECT * FROM {table}")) for table, old in before.items())
