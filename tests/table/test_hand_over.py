"""Latecomers and leavers, by pads alone."""

import pytest

from slappad import GameResult
from slappad.effects.lights import Lights
from slappad.testing import VirtualTable
from tests.table.evening import in_game, paused, prompted, scene, seated, won


@pytest.mark.parametrize("after_ms", range(500, 19_500, 1900))
def test_a_slap_at_any_time_before_the_deal_joins_this_game(after_ms):
    table = VirtualTable(players=4).join(1, 2).wait(after_ms).press(4, then_ms=50)
    assert (scene(table).booked, table.screen != "menu" or table.view.index == 0) == ((1, 2, 4), True)
    assert seated(table.until("game")) == [1, 2, 4]


def test_a_latecomer_whom_the_chosen_game_cannot_seat_takes_everyone_back_to_the_menus():
    table = VirtualTable(players=4).join(1, 2).choose("Spit").until("lesson").press(3)
    assert (table.view.title, "Spit" in [option.label for option in table.view.options]) == ("Game", False)
    assert (table.until("game").view.game, seated(table)) == ("slamwich", [1, 2, 3])


def test_a_latecomer_takes_a_bots_seat():
    assert seated(VirtualTable(players=4).join(1).until("lesson").press(3).until("game")) == [1, 3]


@pytest.mark.parametrize(
    "arrive",
    [
        lambda table: table,
        paused,
        lambda table: paused(table).press(1),
        lambda table: table.command("pause").command("resume"),
    ],
    ids=["in play", "paused", "the pause's menu", "counting in"],
)
def test_a_slap_after_the_deal_is_answered_and_books_the_next_game(arrive):
    table = arrive(in_game())
    screen = table.screen
    assert (scene(table.press(3, then_ms=100)).reply, table.screen) == ("Green plays next", screen)
    lights = Lights()
    lights.present(scene(table), [], 0)
    assert 3 in lights.at(0)[0]
    assert scene(table.wait(2500)).reply == ""
    if table.screen == "paused" and table.view.prompt:
        table.press(1)
    assert seated(prompted(won(table.until("game"))).press(1).until("game")) == [1, 3]


def test_a_child_at_a_spare_pad_does_not_keep_a_reply_over_the_game():
    table = in_game()
    replies = [scene(table.press(3, then_ms=500)).reply for _ in range(20)]
    assert (sum(map(bool, replies)), table.screen) == (4, "game")


def test_a_rematch_is_dealt_within_8_s_and_the_lead_moves_on():
    table = prompted(won(in_game(1, 2, 3)))
    began_ms = table.now_ms
    table.press(3).press(1).until("game")
    assert (seated(table), table.view.turn, table.now_ms - began_ms < 8000) == ([1, 3], 2, True)


def test_slaps_that_spill_over_from_the_last_race_ask_for_nothing():
    table = won(in_game()).wait(500).press(1, then_ms=100)
    assert scene(table).reply == "One moment, Red"
    assert table.wait(15_000).screen == "title"


def test_at_the_winners_screen_whoever_slaps_is_in_and_newcomers_get_the_lesson():
    table = prompted(won(in_game())).press(4).press(2)
    assert (table.screen, table.view.joined) == ("join", (2, 4))
    assert seated(table.until("lesson").until("game")) == [2, 4]


def test_someone_who_stays_on_alone_is_offered_a_bot():
    assert seated(prompted(won(in_game())).press(1).until("game")) == [1, None]


@pytest.mark.parametrize("next_players", [(2, 3), (1, 4)], ids=["without the child", "with a newcomer"])
def test_nobody_inherits_a_leavers_handicap(next_players):
    table = in_game(1, 2, 3, settings='[table]\nhandicaps = "auto"\n')
    for _ in range(4):
        table.play({1: 900, 2: 400, 3: 400})
        learned = [player.handicap_ms for player in scene(table).players]
        if table.view.prompt:
            table.press(1)
        if max(learned) > 300:
            break
        prompted(table).press(1).press(2).press(3).until("game")
    assert max(learned) > 300
    prompted(table).press(next_players[0]).press(next_players[1]).until("game").wait(100)
    assert max(player.handicap_ms for player in scene(table).players) < 100


@pytest.mark.parametrize(("slap", "scored"), [(None, False), (3, False), (2, True)])
def test_one_that_runs_out_with_nobody_at_the_pads_counts_only_if_a_player_then_slaps(slap, scored):
    heard = []
    table = in_game(listener=heard.append).play(seconds=8).until("game over")
    assert table.view.prompt == "Slap to keep the score"
    if slap:
        table.press(slap)
    table.wait(20_000)
    assert any(isinstance(news, GameResult) for news in heard) == scored


@pytest.mark.parametrize(
    ("idle_s", "prompt"), [(60, "Slap to keep the score"), (10, "Wait for a new game, or slap twice to go on")]
)
def test_a_newcomer_who_shakes_the_leavers_piezos_does_not_stand_in_for_them(idle_s, prompt):
    table = in_game(settings=f"[kiosk]\nidle_s = {idle_s}\n", contacts="ringing", ghosts=True)
    while table.screen == "game":
        table.press(3, then_ms=2000)
    assert table.view.prompt == prompt


@pytest.mark.parametrize(("command", "then"), [("skip", "join"), ("quit", "title")])
def test_skipping_a_game_hands_the_table_to_whoever_has_booked_and_ending_it_to_nobody(command, then):
    assert in_game().press(3).command(command).screen == then
