import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue

import pytest

from slappad.scores import file as scores_file
from slappad.scores.file import ScoresFault, ScoresFile
from slappad.scores.keeper import ScoreKeeper
from tests import needs
from tests.scores.test_scores import PATIENCE_S, at, game, play, stored, wins

pytestmark = pytest.mark.slow

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture
def database(tmp_path):
    """Holds one game."""
    play(ScoresFile(tmp_path), game("old"))
    return tmp_path / "scores.sqlite3"


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as sql:
        sql.executescript(script)


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


DAMAGE = {
    "not a database": lambda path: path.write_bytes(b"shopping list\n" * 100),
    "header": lambda path: overwrite(path, 0, bytes(100)),
    "a page that no query needs": lambda path: overwrite(path, 3 * 4096, b"\xff" * 4096),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:10_000]),
    "a table gone": lambda path: run_sql(path, "DROP TABLE tallies"),
    "text that is not UTF-8": lambda path: run_sql(path, "UPDATE tallies SET name = CAST(x'ff' AS TEXT) WHERE wins"),
    "another program's": lambda path: run_sql(path, "PRAGMA user_version = 0"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_set_aside_and_scores_start_afresh(tmp_path, database, damage, caplog):
    DAMAGE[damage](database)
    file = ScoresFile(tmp_path)
    assert play(file, game("new"))
    assert (file.fault, wins(stored(tmp_path).all_time)) == (ScoresFault.DAMAGED, {"Red": 1})
    assert (tmp_path / "scores-damaged-1.sqlite3").stat().st_size
    assert "scores-damaged-1.sqlite3" in caplog.text
    file.settle(at(0.1))
    assert file.fault is None


@pytest.mark.parametrize("contents", [b"not a database" * 100, b""])
def test_each_damaged_file_is_kept_byte_for_byte_with_its_wal(tmp_path, database, contents):
    for number in (1, 2):
        database.write_bytes(contents * number)
        Path(f"{database}-wal").write_bytes(b"the last games" * number)
        assert play(ScoresFile(tmp_path), game(number))
    for number in (1, 2):
        assert (tmp_path / f"scores-damaged-{number}.sqlite3").read_bytes() == contents * number
        assert (tmp_path / f"scores-damaged-{number}.sqlite3-wal").read_bytes() == b"the last games" * number


@pytest.mark.parametrize("harm", [DAMAGE["header"], Path.unlink])
def test_a_file_that_is_harmed_during_the_party_is_replaced(tmp_path, database, harm):
    play(file := ScoresFile(tmp_path), game(1))
    harm(database)
    assert play(file, game(2, "Green"))
    assert wins(stored(tmp_path).all_time) == {"Green": 1}


def test_a_newer_schema_is_left_untouched(tmp_path, database):
    run_sql(database, "DROP TABLE tallies; PRAGMA user_version = 3")
    before, file = database.read_bytes(), ScoresFile(tmp_path)
    assert not play(file, game(1, "Green"))
    assert (file.fault, wins(file.scores.tonight)) == (ScoresFault.NEWER, {"Green": 1})
    assert database.read_bytes() == before
    assert not list(tmp_path.glob("*damaged*"))


@pytest.mark.parametrize("lock", ["BEGIN IMMEDIATE", "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE"])
def test_a_locked_database_shows_the_game_now_and_saves_it_later(tmp_path, database, lock):
    shown, faults, saved = SimpleQueue(), SimpleQueue(), SimpleQueue()
    with closing(ScoreKeeper(tmp_path, shown.put, faults.put, retry_s=0.01)) as keeper:
        with closing(sqlite3.connect(database)) as other_program:
            other_program.executescript(lock)
            keeper.open()
            keeper.add(game(1), lambda: saved.put(True))
            assert faults.get(timeout=PATIENCE_S) == "Scores: file locked"
            assert [wins(shown.get(timeout=PATIENCE_S).all_time) for _ in range(2)] == [{"Red": 1}, {"Red": 2}]
            assert saved.empty()
        assert faults.get(timeout=PATIENCE_S) is None
        assert saved.get_nowait()
    assert wins(stored(tmp_path).all_time) == {"Red": 2}


def test_only_so_many_games_wait_in_memory(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(scores_file, "MOST_UNSAVED", 3)
    (folder := tmp_path / "scores").write_text("a file in the folder's way")
    file = ScoresFile(folder)
    assert not any(play(file, game(name, name)) for name in "ABCDE")
    assert (file.fault, list(wins(file.scores.tonight))) == (ScoresFault.DISK, ["C", "D", "E"])
    assert caplog.text.count("cannot be saved") == 1
    folder.unlink()
    assert len(file.settle(at(0))) == 3
    assert stored(folder) == file.scores


def on_a_small_disk(folder, fault, games_before):
    """Runs in a mount namespace of its own, where it can really fill a disk or make it read-only."""
    folder = Path(folder)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "scores", folder], check=True)
    for number in range(games_before):
        play(ScoresFile(folder / "slappad"), game(number))
    file, states = ScoresFile(folder / "slappad"), []
    spoil, mend = {
        "FULL": ("cat /dev/zero > filler", "rm filler"),
        "READ_ONLY": ("mount -o remount,bind,ro .", "mount -o remount,bind,rw ."),
    }[fault]
    for command in (spoil, mend):
        subprocess.run(command, shell=True, cwd=folder, stderr=subprocess.DEVNULL)
        file.add(game(command), at(0), print)
        states.append([len(file.settle(at(0))), file.fault and file.fault.name, wins(file.scores.all_time)])
    print(json.dumps(states))


@pytest.mark.parametrize("games_before", [0, 2])
@pytest.mark.parametrize("fault", ["FULL", "READ_ONLY"])
def test_a_full_or_read_only_disk_loses_nothing_once_it_is_mended(tmp_path, fault, games_before):
    namespace = [needs.program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*namespace, "mount", "-t", "tmpfs", "scores", tmp_path], capture_output=True).returncode:
        needs.missing("user namespaces")
    code = f"from tests.scores.test_scores_faults import *; on_a_small_disk{str(tmp_path), fault, games_before}"
    done = subprocess.run([*namespace, sys.executable, "-c", code], cwd=REPOSITORY, stdout=subprocess.PIPE, check=True)
    assert json.loads(done.stdout) == [[0, fault, {"Red": games_before + 1}], [2, None, {"Red": games_before + 2}]]


WRITER = """
import itertools, pathlib, sys
from slappad.table.news import *
from slappad.scores.file import *
file, red = ScoresFile(pathlib.Path(sys.argv[1])), PlayerResult("Red", False, True, (400,) * 200, 0)
for number in itertools.count():
    file.add(GameResult(str(number), "spit", (red,)), Moment.now(), print)
    print(len(file.settle(Moment.now())), flush=True)
"""


def test_kill_9_while_writing_loses_no_saved_game_and_counts_none_twice(tmp_path):
    for games in (3, 8, 15):
        with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], stdout=subprocess.PIPE) as writer:
            saved = sum(int(writer.stdout.readline()) for _ in range(games))
            writer.send_signal(signal.SIGKILL)
            saved += sum(map(int, writer.stdout))
        file = ScoresFile(tmp_path)
        file.settle(at(0))
        with closing(sqlite3.connect(tmp_path / "scores.sqlite3")) as sql:
            (distinct,) = sql.execute("SELECT count(DISTINCT id) FROM games").fetchone()
        assert file.fault is None
        assert file.scores.all_time[0].wins == distinct >= saved >= games


def test_a_commit_waits_for_the_disk(database):
    with scores_file.writing(database, check=False) as tables:
        settings = [tables.sql.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous")]
    assert settings == ["wal", 2]
