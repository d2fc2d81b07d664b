"""version-1-twins/ is a folder of release 1.0.0's kiosk, and what its `scores --json` printed of it.

Ada played Bo twice, "bo" played "ADA", and Ada played "ada". The power went during a second game of those two.
"""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from statistics import median

import pytest

from slappad import config
from slappad.errors import UserError
from slappad.scores.file import FILE_NAME, ScoresFile
from slappad.scores.night import Moment
from slappad.table.commands import SeatChoice, Start
from slappad.table.lineup import header_for
from slappad.table.scene import Standing
from slappad.testing import VirtualTable
from tests import needs
from tests.records.kiosks import replayed
from tests.scores.test_released_file import rows
from tests.scores.test_scores import at, game, play, stored
from tests.scores.test_scores_command import scores
from tests.scores.test_scores_faults import REPOSITORY

TWINS = Path(__file__).with_name("version-1-twins")


def players(*names):
    return "".join(f"[[player]]\nname = '{name}'\npads = [{pin}, {pin + 10}]\n" for pin, name in enumerate(names, 5))


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(TWINS, tmp_path / "slappad")


@pytest.fixture
def whole(folder):
    """The sums of what 1.0 printed, and the medians of the reactions that it stored."""
    printed = [json.loads(line) for line in (TWINS / "all-time.jsonl").read_text().splitlines()]
    reactions = rows(folder / FILE_NAME, "SELECT name, ms FROM reactions WHERE night = 0")

    def standing(name):
        own = [row for row in printed if row["name"].lower() == name.lower()]
        times = [ms for spelt, ms in reactions if spelt.lower() == name.lower()]
        games, wins, slips = (sum(row[key] for row in own) for key in ("games", "wins", "slips"))
        return Standing(name, games, wins, min(times), median(times), slips)

    assert len(printed) == 5
    return standing("Bo"), standing("Ada")


def dump(folder):
    with closing(sqlite3.connect(folder / FILE_NAME)) as sql:
        return list(sql.iterdump())


def test_every_spelling_joins_the_commonest_and_nothing_is_lost(folder, whole):
    ((last_s,),) = rows(folder / FILE_NAME, "SELECT max(wall_s) FROM games")
    (file := ScoresFile(folder)).settle(now := Moment(last_s + 600, "next boot", 60))
    assert (file.fault, file.scores.tonight, file.scores.all_time) == (None, whole, whole)
    assert [(row.games, row.wins) for row in whole] == [(3, 2), (5, 2)]
    assert rows(folder / FILE_NAME, "SELECT name, count(*) FROM players GROUP BY 1") == [("Ada", 5), ("Bo", 3)]
    migrated = dump(folder)
    ScoresFile(folder).settle(now)
    assert dump(folder) == migrated


def test_the_command_merges_names_in_a_file_that_is_not_migrated_and_leaves_it_alone(folder, whole, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(folder.parent))
    printed = [row for row in map(json.loads, scores("--json").splitlines()) if row["period"] == "all-time"]
    assert [(row["name"], row["games"], row["median_ms"]) for row in printed] == [
        (row.name, row.games, round(row.median_ms, 3)) for row in whole
    ]
    assert (folder / FILE_NAME).read_bytes() == (TWINS / FILE_NAME).read_bytes()


CUT = """
import os, pathlib, sys
from slappad.scores.file import Moment, writing
with writing(pathlib.Path(sys.argv[1]), check=True) as tables:
    # With no cache, each change goes to the disk at once.
    tables.sql.execute("PRAGMA cache_size = 0")
    tables.sql.set_trace_callback(lambda sql: sql.lstrip().startswith(sys.argv[2]) and os.kill(os.getpid(), 9))
    tables.write([], Moment.now())
"""


@pytest.mark.parametrize("before", ["PRAGMA user_version =", "UPDATE tallies", "COMMIT"])
def test_a_power_cut_during_the_migration_leaves_the_old_file_to_migrate_again(folder, whole, before):
    old = dump(folder)
    assert subprocess.run([sys.executable, "-c", CUT, folder / FILE_NAME, before]).returncode == -signal.SIGKILL
    assert stored(folder).all_time == whole
    assert dump(folder) == old
    (file := ScoresFile(folder)).settle(at(0))
    assert (file.fault, file.scores.all_time) == (None, whole)


def on_a_small_disk(disk, fault):
    """Runs in a mount namespace of its own."""
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "scores", disk], check=True)
    folder = shutil.copytree(TWINS, Path(disk, "slappad"))
    file, states = ScoresFile(folder), []
    for command in {
        "FULL": ("cat /dev/zero > filler", "rm filler"),
        "READ_ONLY": ("mount -o remount,bind,ro .", "mount -o remount,bind,rw ."),
    }[fault]:
        subprocess.run(command, shell=True, cwd=disk, stderr=subprocess.DEVNULL)
        play(file, game(1, "ADA", "bo"))
        untouched = (folder / FILE_NAME).read_bytes() == (TWINS / FILE_NAME).read_bytes()
        states.append(
            [file.fault and file.fault.name, untouched, {row.name: row.games for row in file.scores.all_time}]
        )
    print(json.dumps(states))


@pytest.mark.parametrize("fault", ["FULL", "READ_ONLY"])
def test_on_a_full_or_read_only_disk_names_show_merged_and_the_migration_waits(tmp_path, fault):
    namespace = [needs.program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*namespace, "mount", "-t", "tmpfs", "scores", tmp_path], capture_output=True).returncode:
        needs.missing("user namespaces")
    code = f"from tests.scores.test_migration import *; on_a_small_disk{str(tmp_path), fault}"
    done = subprocess.run([*namespace, sys.executable, "-c", code], cwd=REPOSITORY, stdout=subprocess.PIPE, check=True)
    assert json.loads(done.stdout) == [[fault, True, {"Ada": 6, "Bo": 4}], [None, False, {"Ada": 6, "Bo": 4}]]


@pytest.mark.parametrize(
    ("written", "understood"),
    [
        (("Ada", "ada"), ("Ada", "ada 2")),
        (("Ada", "ada", "ADA 2"), ("Ada", "ada 3", "ADA 2")),
        (("a" * 40, "A" * 40), ("a" * 40, "A" * 38 + " 2")),
    ],
)
def test_settings_that_name_one_person_twice_open_with_a_warning(written, understood, caplog):
    settings = config.parse(players(*written))
    assert settings.names == understood
    (warning,) = caplog.messages
    assert "player[2].name" in warning and f'plays as "{understood[1]}"' in warning
    header = header_for(Start(game="spit", seats=(SeatChoice(), SeatChoice())), settings)
    assert tuple(header.names.values()) == understood[:2]


def test_a_line_up_may_not_name_one_person_twice_but_a_guest_may_share_a_strangers_colour():
    settings = config.parse("")
    with pytest.raises(UserError, match="the same name"):
        header_for(Start(game="spit", seats=(SeatChoice(name="Ada"), SeatChoice(name="ada"))), settings)
    seats = SeatChoice(name="blue"), SeatChoice(stranger=True)
    assert header_for(Start(game="spit", seats=seats), settings).names == {1: "blue", 2: "Blue"}


def test_an_interrupted_game_of_both_replays_resumes_and_leads_to_another(folder):
    record = folder / "records/000005-slamwich.jsonl"
    assert replayed(record)["winner"] is None
    with VirtualTable(folder=folder, settings="[[player]]\nname = 'Ada'\n[[player]]\nname = 'ada'") as kiosk:
        assert kiosk.screen == "paused"
        kiosk.wait(500).press(1).until("game").play({1: 300, 2: 900})
        kiosk.wait(3000).press(1).wait(100).press(2).until("game").play({1: 300, 2: 900}).wait(100)
        assert {row.name: row.games for row in kiosk.scores.all_time} == {"Ada": 8, "ada 2": 1, "Bo": 3}
    assert replayed(record)["winner"] == 1
