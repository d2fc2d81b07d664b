"""The installed `slappad play` referees a whole game of Slamwich from rough signals on a real /dev/gpiochip."""

import json
import signal
import subprocess
import sys
from itertools import pairwise

import pytest

from slappad.engine.chance import Chance
from slappad.games.slamwich.cards import deck
from slappad.pile.flow import deal
from tests.needs import missing
from tests.rig.contacts import REBOUND_NS
from tests.rig.guest import Guest, is_built
from tests.rig.header import MS, Drive, Step
from tests.rig.slamwich_plan import BLUE, GREEN, PINS, RED, SEATS, Plan

#: It deals a short game in which everyone wins a race.
SEED = 15
#: The wiring, and nothing else.
SETTINGS = f"""
[display]
driver = "none"
[[player]]
pads = [{PINS["slap"][RED]}, {PINS["flip"][RED]}]
[[player]]
pads = [{PINS["slap"][BLUE]}, {PINS["flip"][BLUE]}]
[[player]]
pads = [{{ pin = {PINS["slap"][GREEN]}, sensor = "piezo" }}, {{ pin = {PINS["flip"][GREEN]}, sensor = "piezo" }}]
"""
#: A bounce can replace a stamp until the kernel's thread wakes.
STAMP_ERROR_MS = 0.3


@pytest.fixture
def hurried():
    """A guest that leaps over the waits in a game."""
    if not is_built():
        missing("the kernel rig (run tests/rig/build as root on Debian 12)")
    with Guest(skip_idle_time=True) as guest:
        yield guest


def events(text, name):
    return [line for line in map(json.loads, text.splitlines()) if line.get("event") == name]


def real_hits(hits):
    """Without ghosts. If a real slap was taken for one, its rebound may count in its place, and is left out too."""
    ghost_ms = {}
    for hit in hits:
        if hit.get("ghost"):
            ghost_ms[hit["pad"]] = hit["ms"]
        elif hit["ms"] - ghost_ms.get(hit["pad"], 0) != pytest.approx(REBOUND_NS / MS, abs=2):
            yield hit


def play(guest, plan):
    """The game's record, and when each step really came."""
    guest.ask("write", "settings.toml", SETTINGS)
    hub = guest.start("slappad", "play", "--config", "settings.toml", "--no-web", "--seed", str(SEED))
    assert hub.line(timeout=None).startswith("The pads are ready.")
    steps = [*plan.steps, Step(plan.steps[-1].at_ns + 3000 * MS, 0, Drive.LET_GO)]
    played = guest.play(steps)
    hub.signal(signal.SIGTERM)
    status, _, errors = hub.wait(timeout=None)
    assert (status, errors.count("\n")) == (0, 1)
    assert "Recorded in" in errors
    assert guest.ask("held_lines") == {}
    [record] = guest.ask("read", ".local/share/slappad/records/*.jsonl").values()
    return record, {step: done.before_ns / MS for step, done in zip(steps, played, strict=True)}


def test_a_game_of_rough_signals_ends_as_the_rules_say_and_replays_the_same(hurried, tmp_path):
    dealt = deal(deck(), len(SEATS), Chance(SEED, "deal"))
    plan = Plan(dealt.hands, dealt.pile)
    assert {seat for seat, _, race in plan.takes if race} == set(SEATS)
    assert len(plan.used) == 8, plan.used
    assert min(plan.used.values()) >= 3, plan.used

    record, true_ms = play(hurried, plan)
    (tmp_path / "game.jsonl").write_text(record)

    # Each movement of a hand is one hit. Nothing else is, but for ghosts that are marked so.
    hits = [line for line in map(json.loads, record.splitlines()) if "pad" in line]
    real, presses = list(real_hits(hits)), [press for press in plan.presses if not press.ghostly]
    assert [hit["pad"] for hit in real] == [press.pad for press in presses]
    errors_ms = [hit["ms"] - true_ms[press.first] for hit, press in zip(real, presses, strict=True)]
    assert max(errors_ms) - min(errors_ms) < STAMP_ERROR_MS
    assert {hit["pad"] for hit in hits if hit.get("ghost")} == {f"{GREEN}.slap"}

    takes = events(record, "take")
    assert [(take["seat"], take["cards"], bool(take["verdict"])) for take in takes] == [
        (seat, cards, bool(race)) for seat, cards, race in plan.takes
    ]
    assert events(record, "slip") == []
    assert [win["seat"] for win in events(record, "win")] == [plan.winner]

    command = [sys.executable, "-m", "slappad", "replay", tmp_path / "game.jsonl", "--json"]
    replay = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert events(replay, "differs") == []
    assert [(flip["seat"], flip["card"], flip["automatic"]) for flip in events(replay, "flip")] == [
        (*flip, False) for flip in plan.flips
    ]
    assert events(replay, "take") == takes
    assert events(replay, "state")[-1]["winner"] == plan.winner

    races = [race for _, _, race in plan.takes if race]
    margins_ms = [true_ms[loser.first] - true_ms[winner.first] for winner, loser in races]
    finishes = pairwise(events(replay, "finish"))
    reported_ms = [line["finish"]["margin_ms"] for before, line in finishes if before["won"]]
    assert reported_ms == pytest.approx(margins_ms, abs=STAMP_ERROR_MS)
    verdicts = [take["verdict"] for take in takes if take["verdict"]]
    assert not any(verdict["tie"] for verdict in verdicts)
    assert not any(verdict["doubt"] for verdict, ms in zip(verdicts, margins_ms, strict=True) if ms > 1.5)
