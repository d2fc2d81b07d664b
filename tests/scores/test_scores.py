import gc
import math
import sqlite3
import statistics
import threading
import tracemalloc
from contextlib import closing
from queue import SimpleQueue

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slappad import config
from slappad.config import data_folder
from slappad.errors import UserError
from slappad.scores import file as scores_file
from slappad.scores.file import ROWS, ScoresFile
from slappad.scores.keeper import ScoreKeeper
from slappad.scores.night import Moment
from slappad.scores.tables import FinishedGame
from slappad.table.news import GameResult, PlayerResult
from slappad.table.scene import Scores, Standing

HOUR = 3600
#: 23:00 UTC.
EVENING = 1_800_054_000
PATIENCE_S = 60


def at(hours, boot="first", booted=-1, clock_error=0):
    return Moment(EVENING + (hours + clock_error) * HOUR, boot, (hours - booted) * HOUR)


def game(id, winner="Red", loser="Blue", reactions=(400,)):
    players = PlayerResult(winner, False, True, reactions, 0), PlayerResult(loser, False, False, (), 1)
    return GameResult(str(id), "slamwich", players)


def play(file, result, now=None):
    """Whether the game was saved."""
    file.add(result, now or at(0), lambda: None)
    return bool(file.settle(now or at(0)))


def stored(folder, now=None):
    with scores_file.reading(folder / "scores.sqlite3") as tables:
        return tables.read(now or at(0))[0]


def wins(rows):
    return {row.name: row.wins for row in rows if row.wins}


def test_totals_add_up_across_games_and_restarts(tmp_path):
    play(ScoresFile(tmp_path), game(1, reactions=(500, 300.5, 450)))
    play(ScoresFile(tmp_path), game(2, "Blue", "Red", reactions=(610,)))
    play(file := ScoresFile(tmp_path), game(3, reactions=(900,)))
    rows = Standing("Red", 3, 2, 300.5, 475, 1), Standing("Blue", 3, 1, 610, 610, 2)
    assert file.scores == stored(tmp_path) == Scores(rows, rows)


def test_a_game_reported_again_is_acknowledged_but_counted_once(tmp_path):
    file = ScoresFile(tmp_path)
    file.add(game(1), at(0), print)
    file.add(game(1), at(0), repr)
    assert file.settle(at(0)) == [print, repr]
    assert play(ScoresFile(tmp_path), game(1))
    assert stored(tmp_path).all_time[0] == Standing("Red", 1, 1, 400, 400, 0)


def test_a_bot_stays_off_the_leaderboard_even_under_a_players_name(tmp_path):
    players = PlayerResult("Red", True, True, (200,), 0), PlayerResult("Red", False, False, (700,), 2)
    play(ScoresFile(tmp_path), GameResult("1", "spit", players))
    assert stored(tmp_path).all_time == (Standing("Red", 1, 0, 700, 700, 2),)


def test_an_accent_typed_either_way_is_one_player(tmp_path):
    play(ScoresFile(tmp_path), game(1, "Zo\u00eb"))
    play(ScoresFile(tmp_path), game(2, "Zoe\u0308"))
    assert wins(stored(tmp_path).all_time) == {"Zoë": 2}


def test_values_that_sqlite_refuses_do_not_hold_up_the_scores(tmp_path):
    assert play(ScoresFile(tmp_path), game(1, "a\ud800", reactions=(math.nan, 300, math.inf)))
    assert stored(tmp_path).all_time[0] == Standing("a?", 1, 1, 300, 300, 0)


def test_the_leaderboard_is_cut_short_but_the_export_is_not(tmp_path):
    file = ScoresFile(tmp_path)
    for number in range(ROWS + 5):
        file.add(game(number, f"Guest {number:02}"), at(0), print)
    file.settle(at(0))
    assert len(stored(tmp_path).all_time) == ROWS + 6
    assert file.scores.all_time == stored(tmp_path).all_time[:ROWS]


def test_level_guests_share_a_rank_and_none_of_tonights_winners_is_cut_off(tmp_path):
    file = ScoresFile(tmp_path)
    for number, winner in enumerate(["Zed", "Zed", *(f"Guest {each}" for each in range(ROWS + 5))]):
        file.add(game(number, winner), at(0), print)
    play(file, game("last", "Zed", "Guest 0"))
    assert [row.rank for row in file.scores.tonight] == [1, *[2] * (ROWS + 4), ROWS + 6]
    assert [row.rank for row in file.scores.all_time] == [1, *[2] * (ROWS - 1)]


names = st.sampled_from("ABCD")
times = st.lists(st.sampled_from([0, 250, 250.5, 400]) | st.floats(0, 5000), max_size=8).map(tuple)


@given(st.lists(st.tuples(names, names, times), min_size=1, max_size=25), st.integers(0, 25), st.integers(1, 4))
def test_the_median_is_exact_and_unsaved_games_show_as_they_will_be_stored(games, saved, rows):
    entries = [FinishedGame(game(number, *details), at(0)) for number, details in enumerate(games)]
    with scores_file.empty() as tables:
        tables.write(entries[:saved], at(0))
        preview = tables.read(at(0), rows, entries)
        tables.write(entries, at(0))
        assert tables.read(at(0), rows) == preview
        for row in tables.read(at(0))[0].all_time:
            own = [ms for winner, _, reactions in games if winner == row.name for ms in reactions]
            assert (row.fastest_ms, row.median_ms) == ((min(own), statistics.median(own)) if own else (None, None))


def test_reading_takes_no_more_database_steps_after_many_games_than_after_few():
    steps = []
    with scores_file.empty() as tables:
        for count in (50, 1000):
            tables.write(
                [FinishedGame(game(number, "Red", f"Guest {number}"), at(0)) for number in range(count)], at(0)
            )
            steps.append(counted := [])
            tables.sql.set_progress_handler(lambda counted=counted: counted.append(1), 1)
            tables.read(at(0), ROWS)
            tables.sql.set_progress_handler(None, 1)
    assert 0 < len(steps[1]) <= len(steps[0]) * 1.05


def test_the_file_keeps_nothing_of_the_games_that_it_has_saved(tmp_path):
    file, held = ScoresFile(tmp_path), []
    tracemalloc.start()
    try:
        for batch in range(4):
            for number in range(100):
                file.add(game((batch, number)), at(0), print)
            file.settle(at(0))
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[-1] - held[1] < 10_000


@pytest.mark.parametrize(
    ("later", "same_night"),
    [
        pytest.param(at(2), True, id="past midnight"),
        pytest.param(at(5.99), True, id="just under six hours"),
        pytest.param(at(6), False, id="six hours"),
        pytest.param(at(1, clock_error=24 * 400), True, id="clock jumps forward"),
        pytest.param(at(1, clock_error=-24 * 400), True, id="clock jumps back"),
        pytest.param(at(7, clock_error=-7), False, id="clock jumps back during a long gap"),
        pytest.param(at(2, "second", booted=1.9), True, id="reboot"),
        pytest.param(Moment(30, "second", 30), True, id="reboot into 1970"),
        pytest.param(Moment(7 * HOUR, "second", 7 * HOUR), False, id="reboot into 1970, then a long gap"),
        pytest.param(at(20, "second", booted=19.9), False, id="switched on the next day"),
    ],
)
def test_tonight(tmp_path, later, same_night):
    play(ScoresFile(tmp_path), game(1))
    assert wins(stored(tmp_path, later).tonight) == ({"Red": 1} if same_night else {})
    play(ScoresFile(tmp_path), game(2), later)
    scores = stored(tmp_path, later)
    assert (wins(scores.tonight), wins(scores.all_time)) == ({"Red": 2 if same_night else 1}, {"Red": 2})


def test_tonight_survives_the_clock_being_set_and_then_a_reboot(tmp_path):
    play(file := ScoresFile(tmp_path), game(1), at(0, clock_error=-72))
    assert file.due(at(0.1))
    file.settle(at(0.1))
    assert wins(stored(tmp_path, at(0.3, "second", booted=0.2)).tonight) == {"Red": 1}


def test_last_weeks_party_stops_being_tonight_once_the_network_sets_the_clock(tmp_path):
    play(ScoresFile(tmp_path), game(1))
    file = ScoresFile(tmp_path)
    file.settle(at(168, "second", booted=168, clock_error=-167.9))
    set_right = at(168.01, "second", booted=168)
    assert file.due(set_right)
    file.settle(set_right)
    assert (file.scores.tonight, wins(file.scores.all_time)) == ((), {"Red": 1})


def test_with_no_name_for_the_boot_the_wall_clock_decides(tmp_path):
    play(ScoresFile(tmp_path), game(1), Moment(EVENING, "", 0))
    assert stored(tmp_path, Moment(EVENING + HOUR, "", 0)).tonight
    assert not stored(tmp_path, Moment(EVENING + 7 * HOUR, "", 0)).tonight


def test_an_idle_table_touches_the_disk_only_when_the_night_ends(tmp_path):
    play(file := ScoresFile(tmp_path), game(1))
    assert [file.due(at(hours)) for hours in (0.1, 5.9, 6.1)] == [False, False, True]
    file.settle(at(6.1))
    assert not file.due(at(7))


#: As the first release wrote it. Never change this: every later release must open it.
VERSION_1 = """
PRAGMA journal_mode = WAL;
CREATE TABLE games (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, game TEXT NOT NULL, night INTEGER NOT NULL,
    wall_s REAL NOT NULL, boot TEXT NOT NULL, uptime_s REAL NOT NULL) STRICT;
CREATE TABLE players (game INTEGER REFERENCES games, seat INTEGER, name TEXT NOT NULL, bot INTEGER NOT NULL,
    won INTEGER NOT NULL, slips INTEGER NOT NULL, PRIMARY KEY (game, seat)) STRICT, WITHOUT ROWID;
CREATE TABLE reactions (night INTEGER, name TEXT, ms REAL, serial INTEGER,
    PRIMARY KEY (night, name, ms, serial)) STRICT, WITHOUT ROWID;
CREATE TABLE tallies (night INTEGER, name TEXT, games INTEGER NOT NULL, wins INTEGER NOT NULL, slips INTEGER NOT NULL,
    reactions INTEGER NOT NULL, fastest_ms REAL, median_ms REAL, middle_ms REAL NOT NULL,
    middle_serial INTEGER NOT NULL, PRIMARY KEY (night, name)) STRICT, WITHOUT ROWID;
CREATE INDEX ranking ON tallies (night, wins DESC, games, name);
INSERT INTO games VALUES (1, 'a', 'spit', 1, 1700000000, 'long ago', 60),
    (2, 'b', 'slamwich', 2, 1800054000, 'first', 3600);
INSERT INTO players VALUES (1, 1, 'Red', 0, 1, 2), (1, 2, 'Robo', 1, 0, 0),
    (2, 1, 'Red', 0, 0, 1), (2, 2, 'Robo', 1, 1, 0);
INSERT INTO reactions VALUES (0, 'Red', 500, 0), (0, 'Red', 300, 1), (0, 'Red', 700, 2),
    (1, 'Red', 500, 0), (1, 'Red', 300, 1), (2, 'Red', 700, 0);
INSERT INTO tallies VALUES (0, 'Red', 2, 1, 3, 3, 300, 500, 500, 0),
    (1, 'Red', 1, 1, 2, 2, 300, 400, 300, 1), (2, 'Red', 1, 0, 1, 1, 700, 700, 700, 0);
PRAGMA user_version = 1;
"""


def test_a_version_1_database_is_read_and_added_to(tmp_path):
    with closing(sqlite3.connect(tmp_path / "scores.sqlite3")) as sql:
        sql.executescript(VERSION_1)
    assert stored(tmp_path) == Scores((Standing("Red", 1, 0, 700, 700, 1),), (Standing("Red", 2, 1, 300, 500, 3),))
    file = ScoresFile(tmp_path)
    assert play(file, game("b"))
    assert play(file, game("c", reactions=(600,)))
    assert file.fault is None
    assert file.scores.tonight[0] == Standing("Red", 2, 1, 600, 650, 1)
    assert file.scores.all_time[0] == Standing("Red", 3, 2, 300, 550, 3)


def test_tallies_that_disagree_with_the_reactions_are_mended_by_the_next_game(tmp_path):
    with closing(sqlite3.connect(tmp_path / "scores.sqlite3")) as sql:
        sql.executescript(f"{VERSION_1} DELETE FROM reactions WHERE ms = 300;")
    assert play(file := ScoresFile(tmp_path), game("c", reactions=(700,)))
    assert (file.fault, file.scores.all_time[0]) == (None, Standing("Red", 3, 2, 500, 700, 3))
    assert not list(tmp_path.glob("*damaged*"))


def test_the_keeper_reports_stored_scores_first_and_flushes_on_close(tmp_path):
    play(ScoresFile(tmp_path), game(1))
    calls = []
    keeper = ScoreKeeper(tmp_path, lambda scores: calls.append(wins(scores.all_time)), calls.append)
    keeper.open()
    keeper.add(game(2), lambda: calls.append(("saved", wins(stored(tmp_path).all_time))))
    keeper.close()
    assert calls == [{"Red": 1}, ("saved", {"Red": 2}), {"Red": 2}]


def test_a_stalled_disk_holds_up_neither_open_nor_add(tmp_path, monkeypatch):
    moving, writing, saved = threading.Event(), scores_file.writing, []
    monkeypatch.setattr(scores_file, "writing", lambda path, check: moving.wait(PATIENCE_S) and writing(path, check))
    keeper = ScoreKeeper(tmp_path, print, print)
    keeper.open()
    keeper.add(game(1), lambda: saved.append(1))
    assert not saved
    moving.set()
    keeper.close()
    assert saved == [1]


def test_a_listener_that_raises_does_not_stop_the_keeper(tmp_path):
    keeper = ScoreKeeper(tmp_path, lambda scores: 1 / 0, print)
    keeper.open()
    keeper.add(game(1), lambda: 1 / 0)
    keeper.close()
    assert wins(stored(tmp_path).all_time) == {"Red": 1}


def test_the_keeper_clears_tonight_by_itself(tmp_path):
    play(ScoresFile(tmp_path), game(1))
    now, shown = [at(0)], SimpleQueue()
    with closing(ScoreKeeper(tmp_path, shown.put, print, clock=lambda: now[0], retry_s=0.01)) as keeper:
        keeper.open()
        assert shown.get(timeout=PATIENCE_S).tonight
        now[0] = at(7)
        assert not shown.get(timeout=PATIENCE_S).tonight


def test_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    assert data_folder(config.parse("")) == tmp_path / "data/slappad"
    assert data_folder(config.parse('store.folder = "~/party"')) == tmp_path / "party"
    assert not list(tmp_path.iterdir())
    with pytest.raises(UserError, match=r"store\.folder"):
        data_folder(config.parse('store.folder = "~no-such-user/party"'))
