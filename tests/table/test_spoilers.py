"""One child, at the menus and at the pause."""

import pytest

from slappad import GameEnded, GameResult, GameStarted
from slappad.engine.chance import Chance
from slappad.referee.signals import WiredPad
from slappad.table.scene import Paused
from slappad.testing import VirtualTable
from slappad.units import MS
from tests.table.evening import in_game, labels, paused, scene, seated, slap_twice


def long_game(**options):
    return VirtualTable(**options).join(1, 2).choose("Slamwich").choose("Classic").until("game")


@pytest.mark.parametrize("every_ms", [200, 1000, 3900])
@pytest.mark.parametrize("places", [(1,), (1, 2)])
def test_slapping_on_and_on_cannot_hold_a_menu(every_ms, places):
    table = VirtualTable().join(*places).until("menu")
    began_ms = table.now_ms
    while table.screen == "menu" and table.view.title == "Game":
        table.press(1, then_ms=every_ms)
        assert table.now_ms - began_ms < 16_000 + every_ms + 100


def test_a_masher_leaves_a_menu_where_it_was_for_the_others_to_choose():
    table = VirtualTable().join(1, 2).choose("Slamwich").wait(500)
    for _ in range(15):
        table.press(1, then_ms=200)
    assert (table.view.index, scene(table).reply) == (0, "Hands off, Red")
    assert table.press(1, 2, then_ms=200).press(2, then_ms=200).view.index == 1


@pytest.mark.parametrize("apart_ms", [0, 60, 350])
def test_two_who_slap_together_move_a_menu_one_step(apart_ms):
    table = VirtualTable().join(1, 2).choose("Slamwich").wait(500)
    assert table.press(1, then_ms=apart_ms).press(2).view.index == 1


def test_a_masher_cannot_skip_the_lesson_for_the_others():
    table = VirtualTable().join(1, 2).until("lesson")
    for pad in (1, 2) * 15:
        table.press(1, pad, then_ms=250)
    assert table.screen == "lesson"


@pytest.mark.parametrize("slaps", range(1, 10))
@pytest.mark.parametrize("every_ms", [250, 900, 2100])
def test_slaps_out_of_a_pause_and_then_waiting_never_end_the_game(slaps, every_ms):
    table = paused(in_game())
    game = table._director.live_game
    for _ in range(slaps):
        table.press(1, then_ms=max(450, every_ms))
    assert table.until("game")._director.live_game is game


@pytest.mark.parametrize("every_ms", range(200, 6000, 290))
def test_no_steady_beat_gives_the_second_step(every_ms):
    table = paused(in_game()).press(1).choose("End the game")
    game = table._director.live_game
    while table.wait(every_ms).screen == "prompt":
        table.press(1, then_ms=0)
    assert table._director.live_game is game


@pytest.mark.parametrize("seed", range(10))
def test_nor_do_bursts_of_mashing_on_both_pads(seed):
    table, chance = paused(long_game()), Chance(seed, "masher")
    game = table._director.live_game
    for _ in range(12):
        for _ in range(chance.pick(range(3, 9))):
            table.press(1, chance.pick([1, 2]), then_ms=chance.between(200, 600))
        table.wait(chance.between(1000, 8000))
        assert table._director.live_game is game or game.game.winner
        if table.screen == "game":
            table.command("pause")


def seconds_of_play(table, spoil, seconds):
    game, end_ms = table._director.live_game, table.now_ms + seconds * 1000
    began_ns = game.age_ns
    while table.now_ms < end_ms:
        spoil()
    return (game.age_ns - began_ns) / 1e9


def test_drumming_on_a_piezo_pauses_nothing():
    table = VirtualTable(settings='[pads]\nsensor = "piezo"').join(1, 2).until("lesson")
    while table.screen == "lesson":
        table.press(2, then_ms=200)
    assert seconds_of_play(table, lambda: table.press(2, then_ms=0).play({1: 400}, seconds=0.2), 60) > 59
    assert table.events("take")


@pytest.mark.parametrize("rest_ms", [200, 700, 1500])
def test_leaning_on_a_button_pauses_once(rest_ms):
    table = long_game()
    played_s = seconds_of_play(table, lambda: table.press(2, 2, held_ms=3300, then_ms=3300 + rest_ms), 90)
    assert played_s > 78
    assert (table.screen, scene(table).muted) == ("game", False)


@pytest.mark.parametrize("other", [(2, 2), (1, 1)], ids=["two players", "both hands"])
def test_holding_two_buttons_together_is_one_pause_and_nobody_is_barred(other):
    table = in_game().press(1, 2, held_ms=3000, then_ms=200).press(*other, held_ms=3000, then_ms=4000)
    assert table.view.prompt == "Slap for the menu"
    assert table.press(1).screen == "menu"


def test_a_place_that_keeps_pausing_loses_that_power_until_it_has_stopped_and_the_others_keep_theirs():
    table = long_game()
    for _ in range(2):
        paused(table, 2).press(2).until("game")
    assert (table.press(2, 2, held_ms=3000, then_ms=3600).screen, scene(table).reply) == (
        "game",
        "No more pauses, Blue",
    )
    slap_twice(paused(table, 1).wait(190_000), 1).until("game")
    paused(table, 2)


@pytest.mark.parametrize(
    ("contacts", "lesson"),
    [("clean", "Hold a button 3 s at a result, let go"), ("ringing", "Knock 4 times at a result")],
)
@pytest.mark.parametrize("after_ms", [300, 700])
def test_pausing_as_the_lesson_teaches_costs_nothing(contacts, lesson, after_ms):
    table = VirtualTable(settings="[[player]]\npads = [5]\n[[player]]\npads = [6]\n", contacts=contacts).join(1, 2)
    assert table.until(lambda: table.screen == "lesson" and table.view.heading == "To pause").view.text == lesson
    table.until("game")
    while not table.events("take"):
        table.play({1: 400}, seconds=0.05)
    cards = table.wait(after_ms).state["cards"][1]
    if contacts == "clean":
        table.press(2, held_ms=3000, then_ms=3100)
    else:
        for _ in range(4):
            table.press(2, then_ms=220)
    flipped = sum(event.seat == 2 and event.ns > table.events("take")[0].ns for event in table.events("flip"))
    assert (table.screen, table.events("slip"), table.state["cards"][1] + flipped) == ("paused", [], cards)


def mash(table, place, seconds, seed=0):
    """In bursts on both pads, with rests between them. Gives every screen that was seen."""
    chance, end_ms, screens = Chance(seed, "child"), table.now_ms + seconds * 1000, set()
    while table.now_ms < end_ms:
        for _ in range(chance.pick(range(7, 15))):
            screens.add(table.press(place, chance.pick([1, 2]), then_ms=chance.between(150, 450)).screen)
        screens.add(table.wait(chance.between(0, 3000)).screen)
    return screens


@pytest.mark.parametrize("seed", range(4))
def test_a_child_cannot_end_the_adults_pause_and_the_adult_can(seed):
    table = paused(long_game())
    game = table._director.live_game
    assert mash(table, 2, 150, seed) == {"paused"}
    assert slap_twice(table, 1).until("game")._director.live_game is game


def test_the_others_are_told_whose_pause_it_is():
    assert scene(paused(long_game()).press(2)).reply == "It is up to Red"


def test_outside_a_kiosk_anyone_may_end_a_pause_after_a_minute():
    table = paused(VirtualTable("slamwich"))
    assert table.wait(55_000).press(2).view.countdown is None
    assert table.wait(5000).press(2).view.countdown


@pytest.mark.parametrize("game", ["slamwich", None])
def test_a_drum_roll_does_not_end_the_hosts_pause(game):
    table = (VirtualTable(game) if game else long_game()).command("pause").wait(3000)
    age_ns = table._director.live_game.age_ns
    for pad in (1, 2, 1) * 40:
        table.press(2, pad, then_ms=250)
    assert (table.screen, table._director.live_game.age_ns, scene(table).muted) == ("paused", age_ns, False)


@pytest.mark.parametrize(
    ("choice", "muted", "screen"), [("Sound off", True, "paused"), ("End the game", False, "title")]
)
def test_an_adult_mutes_or_ends_the_game_while_a_child_mashes(choice, muted, screen):
    table = paused(long_game())
    for beat in range(80):
        table._pads.send(table._hands.hit(WiredPad(2, "pad1"), table._loop.now_ns + beat * 200 * MS, "clean", 30 * MS))
    table.press(1).choose(choice).until(lambda: table.screen == "prompt" and "twice" in table.view.text)
    slap_twice(table, 1).until(lambda: table.screen != "prompt")
    assert scene(table).muted == muted
    assert (table._director.live_game is None) == (screen == "title")


@pytest.mark.parametrize("seed", range(6))
def test_a_child_who_pauses_and_then_mashes_mutes_nothing_and_play_goes_on(seed):
    table = paused(long_game(), 2)
    game = table._director.live_game
    assert "game" in mash(table, 2, 25, seed)
    assert (table._director.live_game, scene(table).muted) == (game, False)


@pytest.mark.parametrize("every_ms", [200, 1500])
def test_mashing_and_never_flipping_cannot_freeze_a_strict_game(every_ms):
    table = VirtualTable().join(1, 2).choose("Slamwich").choose("Strict").until("game").wait(1000)
    game, masher = table._director.live_game, table.view.turn
    # A slip hands the turn on, and the next flip hands it back.
    table.slap(masher).flip(3 - masher)
    began_ms = table.now_ms
    while table._director.live_game is game:
        table.press(masher, then_ms=every_ms)
        if table.screen == "game" and table.view.turn != masher:
            began_ms = table.flip(3 - masher).now_ms
        assert table.now_ms - began_ms < 125_000


@pytest.mark.parametrize("held_ms", [3000, 7000, 12_000])
def test_a_long_hold_pauses_too(held_ms):
    table = long_game().press(1, 2, held_ms=held_ms, then_ms=held_ms + 1500)
    assert (table.view.prompt, table.notice, table.press(1).screen) == ("Slap for the menu", "", "menu")


def abandoned(**options):
    table = VirtualTable(players=4, **options).join(1, 2).until("game")
    assert table.wait(60_100).view == Paused("Anyone there?", "Slap twice to go on, or once for a new game", seconds=60)
    return table


def test_a_game_that_everyone_leaves_pauses_then_resets_and_is_not_scored():
    heard = []
    assert abandoned(listener=heard.append).wait(60_100).screen == "title"
    assert [type(news) for news in heard if isinstance(news, GameEnded | GameResult)] == [GameEnded]


def test_a_pause_that_nobody_comes_back_to_opens_up_after_a_minute_and_ends_after_five():
    table = paused(in_game())
    assert (table.wait(60_000).view.reason, table.view.seconds) == ("Anyone there?", 240)
    assert table.wait(240_000).screen == "title"


@pytest.mark.parametrize("first", [None, 2, 4], ids=["at once", "after one slap", "after a newcomer's"])
def test_players_who_come_back_have_the_first_say(first):
    table = abandoned()
    game = table._director.live_game
    if first:
        assert table.press(first, then_ms=7000).view.prompt == "Wait for a new game, or slap twice to go on"
    assert slap_twice(table, 2).until("game")._director.live_game is game


@pytest.mark.parametrize("places", [(1, 2), (1, 4), (3, 4)])
@pytest.mark.parametrize("every_ms", [None, 1100, 2500, 5000])
def test_newcomers_at_any_pads_get_a_new_game_whether_they_wait_or_slap_on(places, every_ms):
    table = abandoned()
    game, began_ms = table._director.live_game, table.now_ms
    table.press(places[0], then_ms=300).press(places[1], then_ms=every_ms or 10_000)
    while every_ms and table.screen == "paused":
        table.press(places[1], then_ms=every_ms)
    assert (table._director.live_game, table.now_ms - began_ms < 16_000) == (None, True)
    assert table.until("game")._director.live_game is not game
    assert seated(table) == list(places)


@pytest.fixture
def restarted(tmp_path):
    in_game(folder=tmp_path).play(seconds=5).close()
    with VirtualTable(players=4, folder=tmp_path) as table:
        assert table.wait(1000).view.reason == "Back again"
        yield table


def test_after_a_restart_a_child_at_a_spare_place_opens_no_menu(restarted):
    game = restarted._director.live_game
    assert mash(restarted, 3, 12) == {"paused"}
    assert labels(restarted.press(1)) == ["Go on", "New game"]
    assert restarted.until("game")._director.live_game is game


def test_after_a_restart_a_player_can_ask_for_a_new_game(restarted):
    restarted.press(2).choose("New game", 2).until(lambda: restarted.view.text == "Slap twice to end it")
    assert slap_twice(restarted, 2).until("join").view.joined == (2,)


def test_after_a_restart_a_newcomer_gets_the_table_once_the_players_have_let_it_pass(restarted):
    assert restarted.press(3).wait(25_000).screen == "paused"
    assert restarted.until("join", seconds=5).view.joined == (3,)


def test_a_double_click_on_rematch_deals_once():
    heard = []
    table = VirtualTable("slamwich", listener=heard.append).command("rematch").wait(300).command("rematch")
    assert sum(isinstance(news, GameStarted) for news in heard) == 2
    assert table.view.turn == 2


def test_a_double_slap_that_deals_flips_no_card():
    table = VirtualTable("slamwich").command("quit").press(1, 2, then_ms=200).press(1, 2)
    assert (table.view.laid, table.flip(1).view.laid) == (0, 1)
