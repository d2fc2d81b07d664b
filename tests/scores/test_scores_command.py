import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len

from slappad.scores.answers import as_csv
from slappad.scores.file import ScoresFile
from slappad.scores.night import Moment
from slappad.table.scene import Scores, Standing
from tests.scores.test_scores import game, play
from tests.scores.test_scores_faults import run_sql

pytestmark = pytest.mark.slow

FORMULAE = ["=1+1", "+1", "-1", "@SUM(A1)", "\uff1d2+2"]
PLAIN = ["小明", "🥪 Zoë", "'); DROP TABLE games;--", 'Al "Fast", Jr', "[bold]Bo[/]", "<b>%s{0}"]
CONTROLS = {"\x1b[2Jx": r"\x1b[2Jx", "a\r\n=1": r"a\r\n=1", "a\0b": r"a\x00b", "\u202eDeR": r"\u202eDeR"}


@pytest.fixture
def folder():
    return Path(os.environ["XDG_DATA_HOME"]) / "slappad"


@pytest.fixture
def odd_names(folder):
    file = ScoresFile(folder)
    for number, name in enumerate([*FORMULAE, *PLAIN, *CONTROLS]):
        file.add(game(number, name), Moment.now(), print)
    file.settle(Moment.now())


def scores(*options, status=0, **environment):
    command = [sys.executable, "-m", "slappad", "scores", *options]
    done = subprocess.run(command, capture_output=True, env=os.environ | environment)
    assert done.returncode == status, done.stderr
    return (done.stderr if status else done.stdout).decode()


def test_it_prints_tonight_and_all_time_from_the_configured_folder(tmp_path):
    now = Moment.now()
    play(
        ScoresFile(tmp_path), game(1, reactions=(300.4,)), Moment(now.wall_s - 86_400, now.boot, now.uptime_s - 86_400)
    )
    play(ScoresFile(tmp_path), game(2, reactions=(500, 650)), now)
    (settings := tmp_path / "party.toml").write_text(f"store.folder = '{tmp_path}'")
    assert scores("--config", settings).splitlines() == [
        "Tonight",
        "  #  Player  Games  Wins  Fastest  Median  Slips",
        "  1  Red         1     1   500 ms  575 ms      0",
        "  2  Blue        1     0        -       -      1",
        "",
        "All time",
        "  #  Player  Games  Wins  Fastest  Median  Slips",
        "  1  Red         2     2   300 ms  500 ms      0",
        "  2  Blue        2     0        -       -      2",
    ]
    assert scores("--config", settings, "--csv").splitlines() == [
        "period,name,games,wins,fastest_ms,median_ms,slips,rank",
        "tonight,Red,1,1,500.0,575.0,0,1",
        "tonight,Blue,1,0,,,1,2",
        "all-time,Red,2,2,300.4,500.0,0,1",
        "all-time,Blue,2,0,,,2,2",
    ]


def test_before_any_game_it_says_so_and_creates_nothing(folder):
    assert scores().count("No games yet") == 2
    assert scores("--json") == ""
    assert not folder.exists()


def test_json_gives_every_name_back_exactly(odd_names):
    rows = [json.loads(line) for line in scores("--json").splitlines()]
    assert {row["name"] for row in rows} == {"Blue", *FORMULAE, *PLAIN, *CONTROLS}
    totals = {"games": 1, "wins": 1, "fastest_ms": 400, "median_ms": 400, "slips": 0, "rank": 1}
    assert {"period": "tonight", "name": "小明", **totals} in rows


def test_csv_is_utf_8_and_holds_no_formula(odd_names):
    rows = csv.DictReader(io.StringIO(scores("--csv", PYTHONIOENCODING="ascii")))
    plain = (name.replace(";-", ";'-") for name in PLAIN)
    assert {row["name"] for row in rows} == {"Blue", *plain, *CONTROLS.values(), *(f"'{name}" for name in FORMULAE)}


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits_them(separator):
    names = "x;=1+1;", 'x;"=1+1";', "x; @A1", "a,b;-1;+1", "x,=1", "x\t=1", ";=1", "x;\uff1d1"
    text = as_csv(Scores([Standing(name, 1, 1, None, None, 0) for name in names]))
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert len(cells) > len(names)
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@\uff1d"))]


def test_a_csv_file_starts_with_the_mark_that_excel_needs_and_a_pipe_does_not(odd_names, tmp_path):
    for _ in range(2):
        with (tmp_path / "scores.csv").open("ab") as file:
            subprocess.run([sys.executable, "-m", "slappad", "scores", "--csv"], stdout=file, check=True)
    piped = scores("--csv")
    assert piped.startswith("period,")
    assert (tmp_path / "scores.csv").read_bytes() == (2 * piped).encode("utf-8-sig")


def test_names_stay_text_in_the_terminal_and_the_columns_line_up(odd_names):
    text = scores(PYTHONIOENCODING="utf-8")
    assert all(name in text for name in [*FORMULAE, *PLAIN, *CONTROLS.values()])
    assert len({cell_len(line) for line in text.splitlines() if line.startswith(" ")}) == 1
    assert r"\u5c0f\u660e" in scores(PYTHONIOENCODING="ascii")


@pytest.mark.parametrize(
    ("harm", "remedy"),
    [
        (lambda path: path.write_text("not a database" * 50), "sets it aside"),
        (lambda path: run_sql(path, "PRAGMA user_version = 9"), "Upgrade slappad"),
    ],
)
def test_a_file_that_cannot_be_read_gets_one_message_and_is_left_alone(folder, harm, remedy):
    play(ScoresFile(folder), game(1))
    harm(path := folder / "scores.sqlite3")
    before = path.read_bytes()
    (message,) = scores(status=2).splitlines()
    assert str(path) in message
    assert remedy in message
    assert path.read_bytes() == before


def test_one_format_at_a_time():
    assert "not both" in scores("--json", "--csv", status=2)
