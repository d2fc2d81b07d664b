"""The kiosk, by pad hits alone."""

import pytest

from slappad import GameStarted
from slappad.games.slamwich.view import SlamwichView
from slappad.games.spit.view import SpitView
from slappad.table.scene import Blank, Join
from slappad.testing import VirtualTable
from tests.table.evening import labels, scene, seated

ONE_PAD_EACH = "".join(f"[[player]]\npads = [{pin}]\n" for pin in (5, 6, 12, 13))


def test_from_boot_through_both_games_to_the_leaderboard(slappad_table, tmp_path):
    table = slappad_table(folder=tmp_path)
    for game, view in (("Slamwich", SlamwichView), ("Spit", SpitView)):
        assert isinstance(table.until("title").join(1, 2).choose(game).choose("Party").until("game").view, view)
        assert table.play({1: 350, 2: 900}).view.winner == 1
    board = table.wait_for_disk().until("leaderboard").view
    assert (board.title, [(row.name, row.games, row.wins) for row in board.rows]) == (
        "Tonight",
        [("Red", 2, 2), ("Blue", 2, 0)],
    )
    assert 200 < board.rows[0].fastest_ms < board.rows[0].median_ms < 650 < board.rows[1].median_ms
    assert sorted(path.name for path in (tmp_path / "records").rglob("*.jsonl")) == [
        "000001-slamwich.jsonl",
        "000002-spit.jsonl",
    ]


def test_the_attract_screen_moves_goes_dark_and_wakes_to_a_slap():
    table = VirtualTable()
    assert table.view != table.wait(1100).view
    assert table.wait(299_000).view == Blank()
    assert table._hub.turn(table._loop.now_ns) is None
    assert table.press(2, then_ms=500).view == Join((2,), 2)


def test_the_attract_screen_shows_the_way_to_the_tv():
    table = VirtualTable()
    table._host.tv_url = "http://192.0.2.7:8766/"
    assert table.until("invite").view.url == "http://192.0.2.7:8766/"


def test_one_pad_a_player_is_enough_for_all_but_spit():
    table = VirtualTable(settings=ONE_PAD_EACH).join(2, 4)
    assert labels(table)[:3] == ["Slamwich", "Ratscrew", "Slapjack"]
    table.choose("Slamwich", 2).choose("Add bots", 2).choose("2 bots", 4).choose("Hard", 2).choose("Party", 2).until(
        "game"
    )
    assert [(player.name, player.place, player.bot) for player in scene(table).players] == [
        ("Blue", 2, None),
        ("Yellow", 4, None),
        ("Bot 1", None, "hard"),
        ("Bot 2", None, "hard"),
    ]
    assert table.play({1: 300, 2: 500}).screen == "game over"


def test_spit_is_not_offered_to_three():
    table = VirtualTable(settings="[[player]]\n[[player]]\n[[player]]\npads = [5, 6]").join(1, 2, 3)
    assert labels(table)[:3] == ["Slamwich", "Ratscrew", "Slapjack"]


def test_someone_alone_gets_a_bot_and_keeps_their_side_of_the_table():
    table = VirtualTable().join(2).choose("Spit", 2).choose("Classic", 2)
    assert labels(table) == ["Easy", "Medium", "Hard"]
    assert isinstance(table.until("game").view, SpitView)
    assert [player.place for player in scene(table).players] == [None, 2]


def test_with_kids_the_pace_is_slow_and_handicaps_adjust():
    heard = []
    VirtualTable(listener=heard.append).join(1, 2).choose("Slamwich").choose("With kids").until("game")
    (header,) = (news.header for news in heard if isinstance(news, GameStarted))
    assert (header.game_rules.pace, header.game_rules.time_limit_s, header.handicaps) == ("slow", 180, "auto")


def test_a_slap_moves_a_menu_and_a_second_pad_chooses_at_once():
    table = VirtualTable().join(1)
    assert labels(table) == ["Slamwich", "Spit", "Ratscrew", "Slapjack"]
    assert table.wait(500).press(1).view.index == 1
    assert table.press(1).press(1, 2, then_ms=10).view.title == "Style"


@pytest.mark.parametrize("places", [2, 6])
@pytest.mark.parametrize("apart_ms", [0, 1500, 5000])
def test_two_guests_who_touch_nothing_more_are_dealt_to_within_20_s(places, apart_ms):
    table = VirtualTable(players=places).press(1, then_ms=apart_ms).press(2).until("game")
    assert (table.now_ms < 20_000, seated(table)) == (True, [1, 2])


def test_a_group_with_second_pads_skips_to_the_deal_within_8_s():
    table = VirtualTable(players=6).join(1, 2, 3).until("menu").wait(700).press(2, 2, then_ms=700).press(2, 2)
    assert table.press(1, then_ms=300).press(3, then_ms=300).screen == "lesson"
    assert scene(table).reply == "Green is ready"
    assert (table.press(2).screen, table.now_ms < 8000) == ("game", True)


@pytest.mark.parametrize("places", [(1,), (1, 2, 3, 4)])
def test_so_does_a_group_with_one_pad_each(places):
    table = VirtualTable(settings=ONE_PAD_EACH).join(*places).until("menu").wait(500)
    for _ in range(labels(table).index("Start now")):
        table.press(1, then_ms=300)
    assert table.until("game").now_ms < 8000


def test_the_menu_says_how_long_each_style_takes_for_those_who_are_in():
    table = VirtualTable(players=6).join(1, 2, 3).choose("Slamwich")
    assert labels(table) == ["Party", "Classic", "With kids", "Strict", "Add bots", "Dealer"]
    party, three = (option.detail for option in table.view.options[:2])
    six = table.press(4, then_ms=100).press(5, then_ms=100).press(6, then_ms=100).view.options[1].detail
    assert (party, int(three.split()[-2]) < int(six.split()[-2])) == ("A short game: about 3 min", True)
    assert 16 <= int(six.split()[-2]) <= 24


def test_the_players_choose_the_dealer_and_the_printed_rules():
    table = (
        VirtualTable(players=6)
        .join(2, 4, 5)
        .choose("Slamwich", 2)
        .choose("Dealer", 2)
        .choose("Yellow", 2)
        .choose("Strict", 2)
    )
    assert (table.until("game").view.turn, table._host.live_game.game.rules.out_at_once) == (3, True)


def test_the_lesson_teaches_munchers_and_counts_down_to_the_deal():
    table, pages = VirtualTable().join(1, 2).until("lesson"), []
    while table.screen == "lesson":
        pages.append(table.view)
        table.wait(250)
    assert any("muncher-" in card for page in pages for card in page.cards)
    assert sorted({page.page for page in pages}) == list(range(1, pages[0].pages + 1))
    assert (pages[0].seconds, pages[-1].seconds) == (10, 1)
