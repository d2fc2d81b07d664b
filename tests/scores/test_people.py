"""Strangers, and what a host or a guest can ask of the keeper."""

import asyncio
import sqlite3
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from slappad.errors import UserError
from slappad.scores import keeper as scores_keeper
from slappad.scores.answers import KnownName, OwnResults, PlayedGame, Ranked
from slappad.scores.file import FILE_NAME
from slappad.scores.keeper import ScoreKeeper
from slappad.scores.night import Moment
from slappad.table.header import Header, Live
from slappad.table.news import GameResult, PlayerResult
from slappad.table.scene import Standing
from tests.scores.test_scores import PATIENCE_S, at, game, stored, wins
from tests.scores.test_scores_command import scores
from tests.scores.test_scores_faults import run_sql


def strangers(id, reactions=(300, 500)):
    result = game(id, reactions=reactions)
    return replace(result, players=tuple(replace(each, stranger=True) for each in result.players))


def answer(future):
    return future.result(PATIENCE_S)


class Hub:
    def __init__(self, folder, now=None):
        self.folder, self.now, self.faults, self.keeper = folder, now or at(0), [], None
        self.restart()

    def restart(self, now=None):
        if self.keeper:
            self.close()
        self.now = now or self.now
        self.keeper = ScoreKeeper(self.folder, self._show, self.faults.append, clock=lambda: self.now)
        self.keeper.open()

    def play(self, *results):
        for result in results:
            self.keeper.add(result, lambda: None)

    @property
    def scores(self):
        assert self.keeper.catch_up(PATIENCE_S)
        return self.shown

    def close(self):
        self.keeper.close()

    def _show(self, scores):
        self.shown = scores


@pytest.fixture
def hub(tmp_path):
    with closing(Hub(tmp_path / "slappad")) as hub:
        yield hub


def test_spellings_are_one_person_under_the_first(hub):
    hub.play(game(1, "Ada", reactions=(300,)), game(2, "ADA", reactions=(500,)))
    assert hub.scores.tonight[0] == hub.scores.all_time[0] == Standing("Ada", 2, 2, 300, 400, 0)


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("name_first", [False, True])
def test_a_stranger_earns_nothing_until_named_and_then_earns_it_once(hub, name_first, restart):
    steps = [lambda: hub.play(strangers(1)), lambda: hub.keeper.name_player("1", 1, "ada")]
    hub.play(game(0, "Ada", "Bo", (700,)))
    steps[name_first]()
    assert [(row.name, row.games) for row in hub.scores.all_time] == [("Ada", 1), ("Bo", 1)]
    if restart:
        hub.restart()
    steps[not name_first]()
    hub.keeper.name_player("1", 1, "Eve")
    hub.play(strangers(1))
    expected = Standing("Ada", 2, 2, 300, 500, 0), Standing("Bo", 1, 0, None, None, 1)
    assert hub.scores.tonight == hub.scores.all_time == expected


@pytest.mark.parametrize("name_first", [False, True])
def test_only_a_strangers_seat_can_be_named(hub, name_first):
    result = GameResult("1", "spit", (PlayerResult("Bot", True, True, (), 0), PlayerResult("Bo", False, False, (), 0)))
    steps = [lambda: hub.play(result), lambda: [hub.keeper.name_player("1", seat, "Eve") for seat in range(4)]]
    steps[name_first]()
    steps[not name_first]()
    assert [row.name for row in hub.scores.all_time] == ["Bo"]


def test_a_stranger_is_credited_in_the_night_of_their_game_and_not_with_their_colours_namesake(hub):
    hub.play(strangers(1), game(2, "Red", "Bo"))
    hub.keeper.rename("Red", "Rosa")
    hub.keeper.new_night()
    hub.keeper.name_player("1", 1, "Ada")
    assert (hub.scores.tonight, wins(hub.scores.all_time)) == ((), {"Ada": 1, "Rosa": 1})


def test_edits_show_at_once_on_a_failing_disk_and_are_saved_in_order_when_it_is_mended(hub, monkeypatch):
    monkeypatch.setattr("slappad.scores.file._LOCK_WAIT_S", 0)
    hub.play(game(0, "Adda", "Rude"))
    assert hub.scores.all_time
    with closing(sqlite3.connect(hub.folder / FILE_NAME)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        hub.keeper.name_player("1", 1, "Adda")
        hub.play(strangers(1))
        hub.keeper.hide("Rude")
        assert answer(hub.keeper.rename("Adda", "Ada")) == "Ada"
        hub.play(game(2, "Adda", "Rude"))
        shown = hub.scores
        assert answer(hub.keeper.results("Ada")).all_time.standing.games == 2
    assert {row.name: row.wins for row in shown.all_time} == {"Ada": 2, "Adda": 1}
    assert hub.scores == stored(hub.folder) == shown
    assert hub.faults == ["Scores: file locked", None]


def test_a_resumed_game_counts_once_and_keeps_the_names_given_before_and_after(hub):
    header = Header.model_construct(live=Live.model_construct(id="1"))
    hub.keeper.rename("Adda", "Ada", ["1"])
    for _ in range(2):
        hub.restart()
        hub.keeper.resume(header)
    result = game(1, "Adda")
    result = replace(result, players=(result.players[0], replace(result.players[1], stranger=True)))
    hub.play(result)
    hub.restart()
    hub.keeper.resume(header)
    hub.play(result)
    hub.keeper.name_player("1", 2, "Bo")
    assert [(row.name, row.games) for row in hub.scores.all_time] == [("Ada", 1), ("Bo", 1)]


def test_damage_is_shown_for_a_minute_whatever_the_pages_ask(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database" * 50)
    with closing(Hub(tmp_path)) as hub:
        answer(hub.keeper.names())
        hub.play(game(1))
        hub.now = at(59 / 3600)
        assert (wins(hub.scores.tonight), hub.faults) == ({"Red": 1}, ["Scores were damaged"])
        hub.now = at(61 / 3600)
        assert (wins(hub.scores.tonight), hub.faults) == ({"Red": 1}, ["Scores were damaged", None])


def test_a_rename_merges_every_night_and_frees_the_old_name(hub):
    hub.play(game(1, "Adda", reactions=(400, 900)))
    hub.keeper.new_night()
    hub.play(game(2, "Ada", reactions=(400, 300)), game(3, "Adda", reactions=(400,)))
    assert answer(hub.keeper.rename("adda", " ADA ")) == "Ada"
    assert hub.shown.all_time[0] == Standing("Ada", 3, 3, 300, 400, 0)
    hub.restart()
    hub.play(game(4, "adda"))
    assert (wins(hub.scores.tonight), wins(hub.scores.all_time)) == ({"Ada": 2, "adda": 1}, {"Ada": 3, "adda": 1})
    assert [each.tonight for each in answer(hub.keeper.results("Ada")).latest] == [True, True, False]


def test_a_rename_can_mend_the_capitals_alone(hub):
    hub.play(game(1, "ada"))
    assert answer(hub.keeper.rename("ada", "Ada")) == "Ada"
    hub.play(game(2, "ada"))
    assert wins(hub.scores.all_time) == {"Ada": 2}


def test_a_game_under_way_follows_renames_even_across_a_power_cut(hub):
    for old, new in (("Ann", "x"), ("Bo", "Ann"), ("x", "Bo")):
        hub.keeper.rename(old, new, ["1"])
    hub.restart()
    hub.play(game(1, "Ann", "Bo"), game(2, "x", "Bo"))
    assert {row.name: (row.games, row.wins) for row in hub.scores.all_time} == {
        "Bo": (2, 1),
        "x": (1, 1),
        "Ann": (1, 0),
    }


@pytest.mark.parametrize(("new", "message"), [(" \u200b", "Type a name"), ("x" * 21, "at most 20"), ("", "Type")])
def test_a_bad_new_name_is_refused_and_changes_nothing(hub, new, message):
    hub.play(game(1, "Ada"))
    with pytest.raises(UserError, match=message):
        answer(hub.keeper.rename("Ada", new))
    assert wins(hub.scores.all_time) == {"Ada": 1}


def test_a_long_name_from_the_settings_can_be_merged_into(hub):
    hub.play(game(1, "Ada"), game(2, long := "Augusta Ada King of Lovelace"))
    answer(hub.keeper.rename("Ada", long))
    assert wins(hub.scores.all_time) == {long: 2}


def test_a_hidden_name_is_off_the_boards_but_its_games_count_when_it_comes_back(hub):
    hub.keeper.hide("RUDE")
    hub.play(game(1, "rude", "Bo"))
    hub.restart()
    assert [row.name for row in (*hub.scores.tonight, *hub.scores.all_time)] == ["Bo", "Bo"]
    assert answer(hub.keeper.names()) == (KnownName("Bo", False, 1, True), KnownName("RUDE", True, 1, True))
    assert [answer(hub.keeper.results(name)).tonight.rank for name in ("rude", "Bo")] == [None, 1]
    assert hub.scores.hidden == {"rude"}
    assert "RUDE" not in answer(hub.keeper.csv())
    answer(hub.keeper.rename("rude", "Rudy"))
    assert (wins(hub.scores.tonight), hub.scores.hidden) == ({}, {"rudy"})
    answer(hub.keeper.hide("rudy", False))
    assert wins(hub.shown.tonight) == {"Rudy": 1}


def test_own_results_reach_below_the_leaderboard_and_equals_share_a_rank(hub):
    hub.play(*(game(number, f"Guest {number}", "Ada") for number in range(30)))
    hub.keeper.new_night()
    hub.play(replace(game("last", "Bo", "Ada"), game="spit"), game("another", "Cy", "Di"))
    own = answer(hub.keeper.results("ada"))
    assert (own.name, own.tonight) == ("Ada", Ranked(Standing("Ada", 1, 0, None, None, 1), 3, 4))
    assert own.all_time == Ranked(Standing("Ada", 31, 0, None, None, 31), 34, 34)
    assert own.latest == (PlayedGame("spit", False, 1, 2, True), *[PlayedGame("slamwich", False, 1, 2, False)] * 9)
    assert answer(hub.keeper.results("Guest 9")).tonight is None
    assert answer(hub.keeper.results("Nobody")) == OwnResults("Nobody")


def test_the_download_is_what_the_command_prints(hub, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(hub.folder.parent))
    hub.now = Moment.now()
    hub.play(*(game(number, f"={number}") for number in range(30)))

    async def download():
        return await asyncio.wrap_future(hub.keeper.csv())

    text = asyncio.run(download())
    assert (text, text.count(",'=")) == (scores("--csv"), 60)


def test_a_file_that_cannot_be_read_is_explained(hub):
    assert not hub.scores.all_time
    run_sql(hub.folder / FILE_NAME, "PRAGMA user_version = 3")
    with pytest.raises(UserError, match="Upgrade slappad"):
        answer(hub.keeper.names())


def test_a_keeper_that_is_swamped_or_closed_refuses_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(scores_keeper, "MOST_WAITING", 3)
    with ExitStack() as stack:
        keeper = stack.enter_context(closing(ScoreKeeper(tmp_path, print, print)))
        *taken, refused = (keeper.names() for _ in range(3))
        assert "busy" in str(refused.exception(0))
        keeper.open()
    assert [each.result(0) for each in taken] == [(), ()]
    assert "closed" in str(keeper.names().exception(0))
