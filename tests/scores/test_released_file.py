"""Files that the releases themselves wrote.

version-1/ is from a kiosk of 1.0.0, with what its `scores --json` printed. release-1.1/ is from 1.1.0, `alone` and
`shared` with another table, with the CSV that it gave. There D'Arcy and Rude each have a twin whom 1.1 took
for somebody else, Rude is hidden, Adda and Evie were merged into Ada and Eve, the host began a new night, the winner of
game 9 gave no name, and a name has come for the game "late" before its result.
"""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median

import pytest

from slappad.scores.file import FILE_NAME, ScoresFile
from slappad.scores.night import Moment
from slappad.table.scene import Standing
from tests.scores.test_people import Hub, answer, strangers
from tests.scores.test_scores import at, game, play, stored, wins
from tests.scores.test_scores_command import scores
from tests.scores.test_scores_faults import run_sql

RELEASED = Path(__file__).with_name("version-1")
RELEASE_1_1 = Path(__file__).with_name("release-1.1")
SAVED = at(-1, booted=-49)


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
    times = [ms for (ms,) in rows(path, "SELECT ms FROM reactions WHERE night = 0 AND name = 'Zoë'")]
    kept = "SELECT id, games.game, seat, name, bot, won, slips FROM games JOIN players ON number = players.game"
    before = set(rows(path, kept))
    ((last_s,),) = rows(path, "SELECT max(wall_s) FROM games")
    assert play(file := ScoresFile(tmp_path), game("new", "Zoë", "Bo", (900,)), Moment(last_s + 600, "next boot", 60))
    assert (file.fault, file.scores.tonight) == (None, file.scores.all_time)
    assert [(row.name, row.games, row.wins) for row in file.scores.all_time] == [("Zoë", 6, 6), ("Bo", 6, 0)]
    assert file.scores.all_time[0].median_ms == median([*times, 900])
    assert before < set(rows(path, kept))


@pytest.fixture(params=["alone", "shared"])
def folder(request, tmp_path):
    return shutil.copytree(RELEASE_1_1 / request.param, tmp_path / request.param)


def test_a_file_of_1_1_shows_what_it_showed_with_the_twins_as_one(folder):
    shown = list(csv.DictReader((folder / "shown.csv").read_text("utf-8").splitlines()))
    query = "SELECT ms FROM reactions WHERE night = 0 AND name LIKE 'D_Arcy'"
    times = [ms for (ms,) in rows(folder / FILE_NAME, query)]
    unwritten = stored(folder, SAVED)
    with closing(Hub(folder, SAVED)) as hub:
        assert (hub.scores, hub.faults) == (unwritten, [])
        now = list(csv.DictReader(answer(hub.keeper.csv()).splitlines()))
    others = [row for row in shown if "Arcy" not in row["name"] and "Ru" not in row["name"]]
    assert [{key: row[key] for key in shown[0]} for row in now if "Arcy" not in row["name"]] == others
    slips = sum(int(row["slips"]) for row in shown if "Arcy" in row["name"] and row["period"] == "all-time")
    assert unwritten.all_time[0] == Standing("D\u2019Arcy", 5, 5, min(times), median(times), slips)
    assert (unwritten.tonight[0].name, unwritten.tonight[0].wins, unwritten.hidden) == ("D\u2019Arcy", 2, {"rude"})


def test_what_1_1_was_waiting_for_can_still_come(folder):
    with closing(Hub(folder, SAVED)) as hub:
        hub.keeper.name_player("9", 1, "Fay")
        hub.play(strangers("late"), game(1, "Gus"), game("new", "d'arcy"))
        hub.keeper.hide("Rude", False)
        tonight, all_time = wins(hub.scores.tonight), wins(hub.scores.all_time)
    assert {"Fay": 1, "Dee": 1, "D\u2019Arcy": 3}.items() <= tonight.items()
    assert (all_time["Rude"], "Gus" in all_time) == (2, False)


def test_the_night_of_1_1_is_in_doubt_after_a_power_cut_and_can_be_kept(folder):
    tonight = stored(folder, SAVED).tonight
    with closing(Hub(folder, Moment(SAVED.wall_s + 60, "second", 30, trusted=False))) as hub:
        assert hub.scores.night_in_doubt
        hub.keeper.keep_night()
        assert hub.scores.tonight == tonight


def test_a_game_that_1_0_added_to_a_file_of_1_1_counts_and_tells_which_night_it_is(folder):
    run_sql(
        folder / FILE_NAME,
        f"""INSERT INTO games VALUES (99, 'later', 'spit', 9, {at(24).wall_s}, 'second', 60);
        INSERT INTO players VALUES (99, 1, 'ADA', 0, 1, 0);
        INSERT INTO tallies VALUES (0, 'ADA', 1, 1, 0, 0, NULL, NULL, 0, 0);""",
    )
    scores = stored(folder, at(25, "third", 24.5))
    assert (wins(scores.tonight), wins(scores.all_time)["Ada"]) == ({"Ada": 1}, 2)
