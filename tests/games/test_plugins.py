"""Games arrive by their entry points, and a bad one spoils nothing else."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import slappad
from slappad import UserError, config, plugins
from slappad.config import Settings
from slappad.config.show import as_toml
from slappad.config.timing import Timing
from slappad.display import game_screen
from slappad.doctor import extras
from slappad.plugins import GAMES, game_named
from slappad.records.folder import RecordFolder
from slappad.records.record import parse_record
from slappad.table.commands import Start, with_bots
from slappad.testing import VirtualTable
from slappad.web import messages
from slappad.web.http_server import drawing_files
from tests.records.test_records import VERSION_1

OURS = ["slamwich", "spit", "ratscrew", "slapjack", "real_cards"]
LEAST = """
from slappad import Game, GameView, ReflexBot, Rules

class Mine(Game):
    NAME, TITLE = {name!r}, "Rat Screw"
    def hit(self, hit):
        self.enter(hit)
    def view(self, now_ns):
        return GameView(game=self.NAME, counts=(1,) * len(self.seats), verdict=self.verdict)
    def bot(self, seat, skill, chance):
        return ReflexBot(seat, skill, chance, self.sights, "slap", lambda: True)
"""


def game(name="mine", more=""):
    return LEAST.format(name=name) + f"    {more}\n"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays a package out as pip would, and has the games found afresh."""

    def install(entry, source):
        (info := tmp_path / "stranger-1.dist-info").mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: stranger\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[slappad.games]\n{entry} = stranger:Mine\n")
        (tmp_path / "stranger.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)

    before = vars(GAMES).pop("loaded", None)
    config._with_games.cache_clear()
    yield install
    vars(GAMES).pop("loaded", None)
    vars(GAMES).update({"loaded": before} if before else {})
    config._with_games.cache_clear()
    game_screen._load.cache_clear()
    sys.modules.pop("stranger", None)


@pytest.mark.parametrize(
    ("entry", "source", "cause"),
    [
        ("mine", "raise RuntimeError('no\\nluck')", "RuntimeError: no luck"),
        ("mine", "import sys; sys.exit(3)", "SystemExit: 3"),
        ("mine", "def (", "SyntaxError"),
        ("mine", "import not_installed", "No module named 'not_installed'"),
        ("mine", "", "has no attribute 'Mine'"),
        ("mine", "Mine = 3", "not a subclass of slappad.Game"),
        ("mine", "from slappad import Game\nclass Mine(Game): pass", "no NAME"),
        ("mine", "from slappad import Game\nclass Mine(Game): NAME = 'mine'", "no method bot or hit or view"),
        ("mine", game(more="TITLE = None"), "TITLE"),
        ("mine", game(more="SEATS = range(2, 9)"), "SEATS"),
        ("mine", game(more="SEATS = range(2, 2)"), "SEATS"),
        ("mine", game(more="ROLES = ('slap',)"), "ROLES"),
        ("mine", game(more="MORE_ROLES = ('foot',)"), "MORE_ROLES"),
        ("mine", game(more="RULES = dict"), "RULES"),
        ("mine", game(more="class RULES(Rules): goal: int"), "rule goal has no default"),
        ("mine", game(more="class RULES(Rules): goal: Game = None"), "PydanticSchemaGenerationError"),
        ("mine", game(more="class RULES(Rules): repeat_ms: int = 1"), "rule repeat_ms has the name of a setting"),
        ("mine", game(more="class RULES(Rules): wild: set[str] = set()"), "rule wild cannot be kept in a record"),
        ("mine", game(more="class RULES(Rules): PARTY = {'gaol': 1}"), 'load: rules: unknown key "gaol"'),
        ("mine", game(more="class RULES(Rules): SLOW = {'verdict_ms': -1}"), "load: rules: verdict_ms: should be"),
        *(("mine", game(name), "its NAME should be") for name in ("", "../up", "Mine", "a.b", "x" * 41, "mine\n")),
        *((name, game(name), "another game has that name") for name in OURS),
        ("aaa", game("spit"), "another game has that name"),
        *(
            (name, game(name), "the settings already use that name")
            for name in ("pads", "mqtt", "pin-name", "copy", "json", "parse", "model_x")
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_game_is_reported_once_and_the_rest_work(install, caplog, entry, source, cause):
    install(entry, source)
    settings = config.parse("[pads]\nsensor = 'piezo'\n[spit]\nrounds = 4")
    assert (settings.pads.sensor, settings.rules("spit").rounds) == ("piezo", 4)
    assert [kind.__module__ for kind in GAMES.values()] == [f"slappad.games.{name}.game" for name in OURS]
    (report,) = caplog.messages
    assert cause in report and "stranger:Mine" in report and "pip uninstall stranger" in report
    assert [(each.state, each.text) for each in extras.games(settings)] == [
        ("ok", ", ".join(GAMES[name].TITLE for name in OURS) + "."),
        ("BROKEN", report),
    ]


def test_every_name_that_the_settings_have_is_kept_from_games():
    for name in {*dir(Settings), *Settings.model_fields}:
        with pytest.raises(plugins._Unfit):
            plugins._check_name(name, {})
    assert set(Timing.model_fields) == plugins.TIMING_NAMES


def test_a_games_own_choices_cards_and_tables_can_be_typed_and_printed(install):
    rules = """CARDS = ("two_hearts", "Wild Card")
    class RULES(Rules):
        aces: Literal["always_high", "Both Ways"] = "always_high"
        decks: Literal[1, 2] = 1
        worth: dict[str, list[int]] = {"an ace": [1, 11]}"""
    install("mine", "from typing import Literal" + game(more=rules))
    settings = config.parse('[mine]\naces = "both-ways"\ndecks = 2')
    read_back = config.parse("\n".join(as_toml(settings))).rules("mine")
    assert (read_back.aces, read_back.decks, read_back.worth) == ("Both Ways", 2, {"an ace": [1, 11]})
    assert VirtualTable("mine", hands=[["two_hearts"], ["wild card"]]).slap(2).until("game over").view.winner == 2


def uninstall(folder):
    shutil.rmtree(folder / "stranger-1.dist-info")
    del GAMES.loaded
    config._with_games.cache_clear()


def test_uninstalling_a_game_loses_no_score_record_or_setting(install, tmp_path, caplog):
    install("mine", game())
    with VirtualTable(folder=tmp_path) as table:
        table.join(1, 2).choose("Rat Screw").until("game").wait(1000).slap(2).until("game over")
    with VirtualTable(folder=tmp_path) as table:
        table.join(1, 2).choose("Rat Screw").until("game").wait(1000).wait_for_disk()
        scores = table.scores.all_time
    records = sorted(path.read_bytes() for path in tmp_path.glob("records/*.jsonl"))
    uninstall(tmp_path)
    with VirtualTable(folder=tmp_path) as table:
        assert (table.screen, table.scores.all_time, scores[0].wins) == ("title", scores, 1)
    assert len(records) == 2 and sorted(path.read_bytes() for path in tmp_path.glob("records/*.jsonl")) == records
    assert ['no game called "mine"' in message for message in caplog.messages] == [True]
    with pytest.raises(UserError, match=r'unknown key "mine".* install that game or remove the section'):
        config.parse("[mine]\nverdict_ms = 7")


def test_a_game_that_fails_when_it_is_resumed_does_not_keep_the_kiosk_from_starting(install, tmp_path, caplog):
    install("mine", game())
    with VirtualTable(folder=tmp_path) as table:
        table.join(1, 2).choose("Rat Screw").until("game").wait(1000).wait_for_disk()
    GAMES["mine"].__init__ = lambda *_: 1 / 0
    for _ in range(2):
        with VirtualTable(folder=tmp_path) as table:
            assert table.screen == "title"
    assert ["failed: ZeroDivisionError" in message for message in caplog.messages] == [True]


def test_the_section_and_the_records_of_a_game_that_failed_say_so(install, tmp_path, caplog):
    install("rat-screw", "raise RuntimeError('no luck')")
    (path := tmp_path / "settings.toml").write_text("[Rat_Screw]\ngoal = 3\n[spit]\nrounds = 4")
    assert config.load(path).rules("spit").rounds == 4
    assert caplog.messages[1:] == [f"{path}: [rat_screw] is skipped, since that game did not load."]
    with pytest.raises(UserError, match=r'line 1: game: the game "rat-screw" .* did not load: RuntimeError: no luck'):
        parse_record('{"slappad": 1, "game": "Rat Screw", "players": 2}', "game.jsonl")


def test_a_record_of_a_game_that_is_not_installed_says_so():
    with pytest.raises(UserError, match=r'line 1: game: there is no game called "whist"\. .*must be installed first'):
        parse_record('{"slappad": 1, "game": "whist", "players": 2, "rules": {"trumps": 1}}', "game.jsonl")


def test_a_checkout_that_was_not_installed_again_still_has_its_games(install, monkeypatch):
    monkeypatch.setattr(plugins, "entry_points", lambda group: [])
    monkeypatch.setattr(plugins, "__file__", str(Path(__file__).parents[2] / "hub/slappad/plugins.py"))
    assert list(GAMES) == OURS


@pytest.mark.parametrize("name", ["rat_screw", "rat-screw"])
class TestTwoWords:
    @pytest.mark.parametrize("spelt", ["rat_screw", "rat-screw", "Rat Screw"])
    def test_any_spelling_finds_the_game(self, install, name, spelt):
        install(name, game(name))
        assert list(GAMES) == [*OURS[:-1], name, "real_cards"] and name == game_named(spelt).NAME
        settings = config.parse(f'["{spelt}"]\nverdict_ms = 7')
        assert config.parse("\n".join(as_toml(settings))).rules(name).verdict_ms == 7
        assert parse_record(json.dumps({"slappad": 1, "game": spelt, "players": 2}), "-").header.game == name
        told = messages.table(settings, Start(game=spelt, seats=with_bots((1,), 1, "easy")), True).content()
        assert told["lineup"]["game"] in told["games"]

    def test_it_is_offered_drawn_recorded_and_scored(self, install, tmp_path, name):
        install(name, game(name))
        with VirtualTable(folder=tmp_path) as table:
            menu = table.join(1, 2).until("menu").view
            assert [option.label for option in menu.options] == [
                *(GAMES[name].TITLE for name in OURS[:-1]),
                "Rat Screw",
                "Real cards",
            ]
            before = table.choose("Rat Screw").until("game").wait(1000).panel
            assert table.slap(2, then_ms=3).slap(1, then_ms=100).panel != before
            assert table.until("game over").view.winner == 2
            assert table.wait_for_disk().scores.tonight[0].name == "Blue"
        assert RecordFolder(tmp_path, 10**6).create(name).name == f"000002-{name}.jsonl"


def in_the_manual(number):
    page = Path(__file__).parents[2] / "docs/developers/games.md"
    return page.read_text().split("```python")[number].partition("```")[0]


def test_the_manuals_pile_game_plays(install):
    install("sevens", in_the_manual(1) + "Mine = Sevens")
    table = VirtualTable("sevens", hands=[["2", "3"], ["7", "4"]]).flip(1).flip(2).slap(2)
    assert (table.state["cards"], table.events("take")[0].pattern) == ([1, 3], "seven")
    assert table.panel.getbbox()


def test_the_manuals_least_game_plays(install):
    install("quick_draw", in_the_manual(2) + "Mine = QuickDraw")
    table = VirtualTable("Quick Draw").slap(1, then_ms=1500).slap(2).until("game over")
    assert (table.view.winner, table.events("ignored")[0].why) == (2, "it came too soon after the card")


def test_only_a_games_own_drawing_is_served(install, tmp_path):
    install("mine", game())
    for name in ("mine.js", "mine.css", "mine.py", "spit.js", "other.js"):
        (tmp_path / name).touch()
    assert [name for name, path in drawing_files().items() if path.parent == tmp_path] == ["mine.js", "mine.css"]


@pytest.mark.parametrize("screen", ["raise OSError", "COVER = ['x']\ndef picture(card, size): raise OSError"])
def test_a_broken_screen_spoils_neither_the_title_nor_the_game(install, tmp_path, caplog, screen):
    name = f"mine{len(screen)}"
    install(name, game(name, f"SCREEN = '{name}_screen'"))
    (tmp_path / f"{name}_screen.py").write_text(screen)
    title = VirtualTable()
    assert title.panel.getbbox() and title.wait(1000).panel.getbbox() and VirtualTable(name).panel.getbbox()
    assert ["OSError" in message for message in caplog.messages] == [True]


def test_nothing_outside_a_games_folder_names_it():
    root = Path(slappad.__file__).parent
    words = re.compile(r"slamwich|(?<![a-z])spit(?![a-z])|ratscrew|slapjack|thief_call", re.IGNORECASE)
    shared = [
        path
        for path in root.rglob("*.*")
        if path.suffix in (".py", ".js", ".css", ".html", ".svg", ".txt")
        and not any(path.is_relative_to(root / folder) for folder in ("_compat", *(f"games/{name}" for name in OURS)))
    ]
    assert len(shared) > 100
    assert [
        f"{path.relative_to(root)}: {found[0]}" for path in shared if (found := words.search(path.read_text()))
    ] == []


@pytest.mark.parametrize("arguments", [["check"], ["simulate", "--games", "1"], ["replay", VERSION_1 / "spit.jsonl"]])
def test_a_command_that_draws_nothing_does_not_load_pillow(arguments):
    program = "import sys, slappad.cli\ntry: slappad.cli.main()\nfinally: assert 'PIL' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
