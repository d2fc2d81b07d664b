"""examples/snap, built and installed by pip, has all that a built-in game has."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import slappad
from tests.web.browser import TV, attributes, frame_on, until
from tests.web.live import QUICK_KEYS, replayed, running

SNAP = Path(__file__).parents[2] / "examples" / "snap"
#: As it came with slappad 1.1.0.
VERSION_1 = Path(__file__).with_name("snap-version-1")


def run(*arguments):
    done = subprocess.run([sys.executable, "-m", *map(str, arguments)], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snap")
    run("pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--target", folder, SNAP)
    return folder


@pytest.fixture
def installed(built, tmp_path, monkeypatch):
    """For the commands that a test runs. It is the test's own copy, to spoil if it likes."""
    folder = shutil.copytree(built, tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    return folder / "slappad_snap"


def test_it_imports_only_what_slappad_offers():
    nodes = [node for path in SNAP.glob("slappad_snap/*.py") for node in ast.walk(ast.parse(path.read_text()))]
    imports = [(node.module, each.name) for node in nodes if isinstance(node, ast.ImportFrom) for each in node.names]
    ours = {pair for pair in imports if pair[0].partition(".")[0] == "slappad"}
    assert ("slappad", "PileGame") in ours and ours <= {("slappad", name) for name in slappad.__all__}
    assert [node.attr for node in nodes if isinstance(node, ast.Attribute) and node.attr.startswith("_")] == [
        "__init__"
    ]


def test_its_own_tests_pass(installed):
    assert " passed" in run("pytest", "-q", "-p", "no:cacheprovider", SNAP)


def test_it_has_settings_bots_and_a_place_in_the_help(installed, tmp_path):
    (path := tmp_path / "settings.toml").write_text("[snap]\ngoal = 7")
    assert "goal = 7" in run("slappad", "check", "--config", path).partition("[snap]")[2]
    assert "snap" in run("slappad", "play", "--help")
    games = run("slappad", "simulate", "Snap", "--games", 20, "--level", "easy", "--level", "hard", "--json")
    easy, hard = json.loads(games.splitlines()[-1])["wins"]
    assert easy + hard == 20 and hard > 15


def test_a_record_of_version_1_replays_with_that_version_and_this_one_says_that_it_differs(installed):
    def last_events():
        lines = run("slappad", "replay", VERSION_1 / "record.jsonl", "--json").splitlines()
        return [json.loads(line)["event"] for line in lines[-2:]]

    assert last_events() == ["differs", "state"]
    shutil.copytree(VERSION_1 / "slappad_snap", installed, dirs_exist_ok=True)
    assert last_events() == ["win", "state"]
    assert "3 games" in run("slappad", "simulate", "snap", "--games", 3)


def test_a_game_on_both_pages_is_replayed_and_scored(installed, visit, tmp_path):
    settings = QUICK_KEYS + "[snap]\ngoal = 1\ncard_ms = 500\nverdict_ms = 100"
    with running(tmp_path, settings, "play", "--seed", "1", "--level", "hard") as url:
        page, tv = visit(url), visit(f"{url}tv", TV)
        page.get_by_role("radio", name="Snap").check()
        page.get_by_role("button", name="Play", exact=True).click()
        for each in (page, tv):
            expect(each.locator("#stage .winner")).to_have_text("Bot wins!")
        expect(tv.locator("#tonight")).to_contain_text("Red0/1")
    *events, state = replayed()
    (take,) = (event for event in events if event["event"] == "take")
    assert (state["winner"], take["seat"], sum(state["cards"])) == (2, 2, 40)
    assert {json.loads(line)["games"] for line in run("slappad", "scores", "--json").splitlines()} == {1}


@pytest.mark.parametrize("drawing", ["whole", "bare", "missing", "broken"])
def test_both_pages_draw_it_in_colour_or_else_from_the_panel(installed, visit, tmp_path, drawing):
    if drawing == "missing":
        (installed / "snap.js").unlink()
    elif drawing == "bare":
        (installed / "snap.js").write_text('export const COVER = [], draw = () => document.createElement("div");')
    elif drawing == "broken":
        (installed / "snap.js").write_text("export const (")
    with running(tmp_path, "[snap]\ncard_ms = 300", "play", "snap", "--players", "2") as url:
        page, tv = visit(url), visit(f"{url}tv", TV)
        for each in (page, tv) if drawing == "broken" else ():
            each.reload()
        page.get_by_role("button", name="Play", exact=True).click()
        if drawing == "whole":
            for each in (page, tv):
                until(each, lambda each=each: len(attributes(each.locator(".snap [data-card]"), "data-card")) == 3)
            return
        if drawing == "bare":
            # It knows nothing of explanations, and the stage adds them.
            until(page, lambda: page.keyboard.press("a", delay=50) or tv.locator(".foot .why").count())
            return
        for each in (page, tv) if drawing == "missing" else (page,):
            until(each, lambda each=each: any(frame_on(each.locator("#stage canvas"))))
        if drawing == "broken":
            expect(tv.locator("#stage")).to_contain_text("drawing did not load")
            page.get_by_role("button", name="New game").click()
            page.get_by_role("button", name="End game").click()
            page.get_by_role("radio", name="Slamwich").check()
            page.get_by_role("button", name="Play", exact=True).click()
            expect(tv.locator(".slamwich")).to_be_visible()
