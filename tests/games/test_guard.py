"""A plug-in's mistake is told to its author, and costs only that game."""

import json
import os
import re
import subprocess
import sys

import pytest

from slappad.app import parts
from slappad.engine.plain import plain
from slappad.plugins import GAMES
from slappad.records.record import read_record
from slappad.records.replay import Replay
from slappad.table import core
from slappad.testing import VirtualTable, check_game
from tests.games.test_plugins import install  # noqa: F401

SOURCE = """
import enum, sys
from dataclasses import dataclass
from slappad import Bot, Event, Game, GameView, ReflexBot

class Suit(enum.Enum):
    CUPS = "cups"

@dataclass(frozen=True)
class Shown(Event):
    name, ruling = "shown", True
    what: object

@dataclass(frozen=True, kw_only=True)
class View(GameView):
    more: object

class Eager(Bot):
    def look(self, now_ns):
        self.wake_ns = now_ns
    def act(self, now_ns):
        return None

class Mine(Game):
    NAME, TITLE = "mine", "Mine"
    what, more = Suit.CUPS, frozenset((10, 9))
    def __init__(self, rules, opening):
        super().__init__(rules, opening)
        self.wait(500, self.turn_up)
    def turn_up(self, ns):
        self.events.append(Shown(ns, self.what))
        self.sights.add(ns)
        self.wait(2000, self.turn_up)
    def hit(self, hit):
        self.enter(hit)
    def view(self, now_ns):
        return View(game=self.NAME, counts=(1,) * len(self.seats), more=self.more)
    def bot(self, seat, skill, chance):
        return ReflexBot(seat, skill, chance, self.sights, "slap", lambda: True)
"""
MISTAKES = {
    "what = b'x'": "Shown.what is of type bytes, which JSON cannot hold",
    "more = [float('nan')]": "View.more is nan",
    "def bot(self, *_): return ReflexBot(*_, self.sights, 'slap', lambda: 1 / 0)": r"ZeroDiv.*stranger.py, line 40",
    "def bot(self, *_): return ReflexBot(*_, self.sights, 'kick', lambda: True)": "a bot hit 'kick'",
    "def bot(self, *_): return Eager(*_)": "a bot woke 2,000 times in a second",
    "def turn_up(self, ns): self.wait(500, self.turn_up)": "its timer ran 2,000 times in a second",
    "def turn_up(self, ns): sys.exit()": "SystemExit",
    "def next_tick(self, now_ns): return now_ns": "`next_tick` must give a later time",
    "def race_won(self, ns, seat): self.win(ns, 0)": "the seat of Won is 0, but the seats are 1 to 2",
    "def race_won(self, ns, seat): self.winner = 3": "the winner is 3",
    "def view(self, now_ns): return GameView(game='mine', counts=(1,))": "1 counts for 2 seats",
    "def __init__(self, *_): raise KeyError('deck')": r"KeyError\('deck'\)",
}
ENDLESS = "def race_won(self, ns, seat): self.end_race()"


@pytest.fixture
def mine(install):  # noqa: F811
    return lambda mistake="": install("mine", f"{SOURCE}    {mistake}\n")


@pytest.mark.parametrize("game", GAMES)
def test_our_own_games_pass_the_check(game):
    assert check_game(game) is None


@pytest.mark.parametrize(("mistake", "told"), [*MISTAKES.items(), (ENDLESS, "did not bring it to an end")])
def test_the_check_names_each_mistake(mine, mistake, told):
    mine(mistake)
    with pytest.raises(AssertionError, match=f'the game "mine" failed: .*{told}'):
        check_game("mine")


@pytest.mark.parametrize(("mistake", "told"), MISTAKES.items())
def test_a_kiosk_sets_the_game_aside_unscored_and_plays_on(mine, mistake, told, tmp_path, monkeypatch, caplog):
    mine(mistake)
    monkeypatch.setattr(core, "_raise", parts._log_failure)
    with VirtualTable(folder=tmp_path / "data") as kiosk:
        kiosk.join(1).choose("Mine").until(lambda: caplog.records).wait(100)
        assert (kiosk.screen, kiosk._screen.scene.reply) == ("title", "Mine failed: no score")
        assert kiosk.wait_for_disk().scores.all_time == ()
    with VirtualTable(folder=tmp_path / "data") as kiosk:
        assert kiosk.screen == "title"
        assert kiosk.join(1, 2).choose("Slamwich").until("game").view.game == "slamwich"
    [logged] = caplog.records
    assert re.search(told, logged.getMessage())


def test_enums_and_sets_reach_the_record_and_the_pages(mine, tmp_path):
    mine()
    check_game("mine")
    with VirtualTable("mine", folder=tmp_path / "data") as table:
        assert json.loads(json.dumps(plain(table.view)))["more"] == [9, 10]
        assert table.slap(2).until("game over").wait_for_disk().scores.all_time[0].name == "Blue"
    [path] = (tmp_path / "data" / "records").glob("*.jsonl")
    replay = Replay(read_record(path))
    assert [item.to_json()["what"] for item in replay.run() if hasattr(item, "what")] == ["cups"]
    assert replay.difference is None


@pytest.mark.parametrize(
    ("mistake", "told"), [(ENDLESS, "did not bring game 1 to an end"), ("def bot(self, *_): return Eager(*_)", "woke")]
)
def test_simulate_says_what_is_wrong_and_exits_with_2(mine, mistake, told, tmp_path):
    mine(mistake)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    command = [sys.executable, "-m", "slappad", "simulate", "mine"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr.count("\n"), told in done.stderr) == (2, "", 1, True)
