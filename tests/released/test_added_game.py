"""A game added to 1.0's own folders, which calls every private helper, and has its own use for today's names."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import slappad

SCREEN = """
from slappad.display.screens.verdict import explain
from slappad.display.screens.spit_parts import card

def example(name):
    return card(name, 17, 22)

def draw(canvas, view, cast, settings):
    canvas.fill(0, 0, 100, 10)
    canvas.text(explain(view.verdict, cast=cast) if view.verdict else "", 20)
"""
PROGRAM = """
import asyncio

from slappad import config
from slappad.games import GAMES
from slappad.games.bots import Bot
from slappad.games.game import Game, Page
from slappad.games.rules import Rules
from slappad.games.view import GameView

class Gunner(Bot):
    def look(self, now_ns):
        self.wake_ns = self.wake_ns or now_ns + self._about(self._skill.reaction_ms * self._chance.between(1, 2))
    def act(self, now_ns):
        return "fire"

class Duel(Game[Rules]):
    NAME, TITLE, BLURB = "duel", "Duel", "Hit first"
    SEATS, ROLES, CARDS, RULES = range(2, 3), ("fire", "duck"), ("A",), Rules

    def __init__(self, rules, opening):
        self.judge = "Roy Bean"
        super().__init__(rules, opening)
        self.race = self._judge = self.win = self.verdict = self.enter = self.ignore = self.tell_finishes = "mine"
        assert self._widest_tie_ns == max(self._tie_ns.values()) and self._draw([7]) == 7
    @classmethod
    def roles_needed(cls, rules):
        return ("fire",)
    def lesson(self):
        return (Page("Duel", "Hit first", ("A",)),)
    def bot(self, seat, skill, chance):
        return Gunner(seat, skill, chance)
    def hit(self, hit):
        assert self._entry(hit, self.sights.latest).seat == hit.pad.seat
        if hit.pad.role == "duck":
            self._ignore(hit, "ducking is no use")
        else:
            self._enter(hit, self.sights.latest, self.seats)
    def deadline(self):
        return self._undecided.closes_ns if self._undecided else None
    def expire(self):
        ns, verdict = self._race.closes_ns, self._decide(self._race, dict.fromkeys(self.seats, 0))
        assert self.is_racing
        self._tell_finishes(ns, verdict)
        self._race = None
        self._win(ns, verdict.winner)
    def is_settling(self):
        return bool(self._undecided)
    def view(self, now_ns):
        return GameView(game=self.NAME, counts=(1, 1))
    def next_tick(self, now_ns):
        return None
    def state(self):
        return {"winner": self.winner, "own": (self.judge, self.race, self._judge, self.win), "racing": self.is_racing}

GAMES["duel"] = Duel
config._with_games.cache_clear()
assert issubclass(GAMES["spit"], Game)

from slappad.testing import VirtualTable
from tests.web.client import hear, site

table = VirtualTable().join(1, 2).choose("Duel").until("lesson")
assert table.panel.getpixel((57, 16))
table.until("game").wait(1000).duck(1)
assert table.panel.crop((0, 0, 100, 10)).getextrema() == (255, 255)
table.fire(2)
assert table.state == {"winner": 2, "own": ("Roy Bean", "mine", "mine", "mine"), "racing": False}
assert [event.name for event in table.events()] == ["ignored", "finish", "win"]
assert table.events()[0].to_json()["why"] == "ducking is no use"
assert VirtualTable("duel", bots=["hard"]).until("game over").view.winner == 2

async def look():
    async with site() as served, served.tv() as tv:
        assert "duel" in (await hear(tv, "hello"))["drawn"]
        assert await served.status(served.local + "/static/games/duel.js") == 200

asyncio.run(look())
"""


def test_it_plays_with_its_bot_screen_and_drawing(tmp_path):
    package = shutil.copytree(Path(slappad.__file__).parent, tmp_path / "slappad")
    for name, text in {"display/screens/duel.py": SCREEN, "web/static/games/duel.js": ""}.items():
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).write_text(text)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, Path(__file__).parents[2])))}
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PROGRAM]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
