"""The kiosk, by pad hits alone."""

import pytest

from slappad import GameStarted, UserError
from slappad.games.slamwich.game import SlamwichView
from slappad.games.spit.view import SpitView
from slappad.plugins import GAMES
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
    table._director.tv_url = "http://192.0.2.7:8766/"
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


@pytest.mark.parametrize("wiring", [{"players": 2}, {"players": 6}, {"settings": ONE_PAD_EACH}], ids=str)
@pytest.mark.parametrize("apart_ms", [0, 1500, 5000, 9000])
def test_two_guests_who_touch_nothing_more_are_dealt_to_within_20_s(wiring, apart_ms):
    table = VirtualTable(**wiring).press(1, then_ms=apart_ms).press(2).until("game")
    assert (table.now_ms < 20_000, seated(table), table.view.game) == (True, [1, 2], "slamwich")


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
    assert labels(table) == ["Party", "Classic", "With kids", "Strict", "Other rules", "Add bots", "Dealer"]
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
    assert (table.until("game").view.turn, table._director.live_game.game.rules.out_at_once) == (3, True)


def test_the_lesson_teaches_munchers_and_counts_down_to_the_deal():
    table, pages = VirtualTable().join(1, 2).until("lesson"), []
    while table.screen == "lesson":
        pages.append(table.view)
        table.wait(250)
    assert any("muncher-" in card for page in pages for card in page.cards)
    assert sorted({page.page for page in pages}) == list(range(1, pages[0].pages + 1))
    assert (pages[0].seconds, pages[-1].seconds) == (10, 1)


def rules(table):
    return table.until("game")._director.live_game.game.rules


def test_slamwich_comes_first_until_another_game_is_chosen():
    table = VirtualTable().join(1, 2)
    assert labels(table) == ["Slamwich", "Spit", "Ratscrew", "Slapjack", "Real cards"]
    table.choose("Slapjack").until("game").command("quit")
    assert labels(table.wait(3_600_000).join(1, 2))[:2] == ["Slapjack", "Slamwich"]
    assert table.until("game").view.game == "slapjack"


def test_the_settings_list_the_games_and_name_the_usual_style():
    table = VirtualTable(settings='[kiosk]\ngames = ["Slapjack", "spit"]\nstyle = "kids"').join(1, 2)
    assert (labels(table), rules(table).pace) == (["Slapjack", "Spit"], "slow")
    with pytest.raises(UserError, match=r'games.*no game called "slapjak".*"slapjack"'):
        VirtualTable(settings='[kiosk]\ngames = ["slapjak"]')


def test_settings_that_change_while_the_kiosk_runs_count_from_the_next_menu():
    table = VirtualTable()
    settings = table._director.settings
    kiosk = settings.kiosk.model_copy(update={"games": ("spit",), "style": "classic"})
    table._director.settings = settings.changed(kiosk=kiosk)
    assert (rules(table.join(1, 2)).preset, table.view.game) == ("classic", "spit")


def test_guests_whom_no_game_on_offer_suits_are_told_why():
    table = VirtualTable(settings='[kiosk]\ngames = ["real_cards"]').join(1)
    assert table.until("prompt").view.text == "Real cards needs 2 to 6 players"
    assert table.until("title", seconds=11).join(1).until("prompt").press(2).until("game").view.game == "real_cards"


def test_slamwich_without_munchers_is_offered_with_its_own_length_and_remembered():
    def minutes():
        return int(table.view.options[labels(table).index("Classic")].detail.split()[-2])

    table = VirtualTable(players=4).join(1, 2, 3, 4).choose("Slamwich")
    assert 14 <= minutes() <= 21
    table.choose("Other rules").choose("No munchers")
    assert 6 <= minutes() <= 9
    assert not rules(table.choose("Classic")).munchers
    table.command("quit").join(1, 2).choose("Slamwich")
    assert table.view.options[labels(table).index("Other rules")].detail == "Now: No munchers"
    assert rules(table.choose("Other rules").choose("Usual")).munchers


@pytest.mark.parametrize("variant", GAMES["ratscrew"].VARIANTS, ids=lambda variant: variant.label)
def test_ratscrews_slaps_are_chosen_by_pads_and_the_lesson_follows(variant):
    def lesson(table):
        pages = set()
        while table.screen == "lesson":
            pages.add((table.view.heading, table.view.text))
            table.wait(200)
        return pages

    usual, other = (VirtualTable(settings=ONE_PAD_EACH).join(1, 2).choose("Ratscrew") for _ in range(2))
    other.choose("Other rules").choose(variant.label)
    assert lesson(other.until("lesson")) != lesson(usual.until("lesson"))
    assert list(rules(other).slaps) == variant.rules["slaps"].replace(",", " ").split()
