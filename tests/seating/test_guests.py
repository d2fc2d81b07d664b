"""Guests with names: their places, the queue, and a winner with no phone."""

import pytest

from slappad import GameResult, UserError
from slappad.names import guest_name
from slappad.seating.value import MOST_PHONES, MOST_QUEUED, Seating
from tests.seating.party import NAMED, SHORT, called, earlier_game, playing, queue, results, sit, told, waiting
from tests.table.evening import labels, names, prompted, seated, won


@pytest.mark.parametrize("typed", ["ada", " ADA ", "A\u200bda", "\uff21\uff44\uff41", "Ada\u202e"])
def test_a_name_is_one_persons_however_it_is_typed_and_only_one_phone_has_it(typed):
    seating = Seating.empty(2).sign_in("hers", "Ada")
    with pytest.raises(UserError, match="is on another phone"):
        seating.sign_in("another", typed)
    seating = seating.free(seating.named("ADA").id).sign_in("another", typed)
    assert (seating.with_phone("hers"), seating.with_phone("another").name) == (None, "Ada")


@pytest.mark.parametrize(
    ("typed", "fault"), [(" \u200b\n", "Type a name"), ("\u3164", "Type a name"), ("x" * 21, "at most 20")]
)
def test_what_is_no_name_is_refused(typed, fault):
    with pytest.raises(UserError, match=fault):
        guest_name(typed)


@pytest.mark.parametrize("name", ["Zoë", "李明", "👩\u200d🚀", "<b>Al</b>", "O'Neil {0}"])
def test_any_script_is_a_name_and_stays_text(kiosk, name):
    sit(table := kiosk().join(1).until("menu"), name, 2)
    assert table.scene.reply == f"{name} is in"


def test_phones_and_the_queue_have_limits():
    seating = Seating.empty(2)
    for number in range(MOST_PHONES):
        seating = seating.sign_in(str(number), f"Guest {number}")
    for number in range(MOST_QUEUED):
        seating = seating.join_queue(f"Guest {number}")
    with pytest.raises(UserError, match="200 phones"):
        seating.sign_in("late", "Late")
    with pytest.raises(UserError, match="queue is full"):
        seating.join_queue(f"Guest {MOST_QUEUED}")


def test_a_claim_takes_a_slap_on_that_very_pad_and_soon(kiosk):
    ada = (table := kiosk(4)).phone("Ada").claim(3)
    assert (table.wait(1000).screen, names(table.press(1))) == ("title", ["Red", "Blue", "Green", "Yellow"])
    assert table.wait(30_000).press(3).scene.places[2] == "Green"
    assert (ada.sees["place"], told(ada)) == (None, "no-slap")


def test_guests_play_under_their_names_and_anyone_else_as_a_stranger(kiosk):
    heard = []
    sit(table := kiosk(4, listener=heard.append), "Ada", 2)
    sit(table.press(3).until("lesson"), "green", 4)
    assert names(table.until("game")) == ["Ada", "Player 3", "green"]
    with pytest.raises(UserError, match="taken"):
        table.phone("Eve").claim(3)
    won(table)
    (result,) = (news for news in heard if isinstance(news, GameResult))
    assert [player.stranger for player in result.players] == [False, True, False]


def test_without_the_setting_scores_go_by_the_settings_names(kiosk):
    table = prompted(won(kiosk(settings=SHORT).join(1, 2).until("game")))
    assert (table.view.prompt, results(table)) == ("Slap for a rematch", {"Red": (1, 1), "Blue": (0, 1)})
    assert names(table.until("title").join(1, 2).until("game")) == ["Red", "Blue"]


def test_a_name_stays_through_a_rematch_and_goes_when_its_place_sits_a_game_out(kiosk):
    playing(table := kiosk(3), "Ada", "Bob", "Cy")
    assert names(prompted(won(table)).press(1).press(2).until("game")) == ["Ada", "Bob"]
    assert names(prompted(won(table)).press(1).press(3).until("game")) == ["Ada", "Green"]
    assert table.wait(200_000).until("title").host.sees["seated"] == []


def test_a_phone_cannot_take_a_place_while_its_rematch_is_on_offer(kiosk):
    playing(table := kiosk(), "Ada", "Bob")
    eve = prompted(won(table)).phone("Eve")
    assert [place["free"] for place in eve.sees["places"]] == [False, False]
    with pytest.raises(UserError, match="taken"):
        eve.claim(1)
    assert names(table.press(1).press(2).until("game")) == ["Ada", "Bob"]


def test_a_stranger_never_plays_as_the_guest_whom_the_settings_name(kiosk):
    ada, _ = playing(table := kiosk(settings=NAMED + '[[player]]\nname = "Ada"\n[[player]]\n'), "Ada", "Bob")
    prompted(won(table))
    ada.leave()
    assert names(table.press(1).press(2).until("game")) == ["Player 1", "Bob"]
    assert {name: games for name, (_, games) in results(prompted(table.play())).items()} == {"Ada": 1, "Bob": 2}


def test_leaving_in_mid_game_takes_effect_at_its_end(kiosk):
    ada, _ = playing(table := kiosk(), "Ada", "Bob")
    assert (ada.leave().sees["leaving"], names(won(table)), ada.sees["place"]) == (True, ["Ada", "Bob"], None)
    assert results(table)["Ada"] == (1, 1)


def test_the_menus_close_when_the_last_guest_leaves(kiosk):
    ada = sit(table := kiosk(), "Ada", 1)
    table.until("lesson")
    ada.leave()
    assert table.screen == "title"


def test_a_free_place_goes_to_the_head_of_the_queue_first_and_is_then_safe(kiosk):
    playing(table := kiosk(3), "Ada", "Bob")
    cy, dee = queue(table, "Cy", "Dee")
    assert (cy.sees["places"][2]["free"], dee.sees["places"][2]["free"]) == (True, False)
    playing(table := kiosk(4), "Ada", "Bob")
    cy, dee = queue(table, "Cy", "Dee")
    sit(table, dee, 3)
    assert called(won(table)).view.called == (4,)
    sit(table, cy, 4)
    assert names(table.until("game")) == ["Dee", "Cy"]


def test_a_booking_lapses_when_everyone_leaves_the_game(kiosk):
    table = kiosk(3, settings="").join(1, 2).until("game").press(3).until("paused").wait(5000)
    assert "Spit" in labels(table.press(1).press(2).until("join"))
    assert seated(table.until("game")) == [1, 2]


def test_a_guest_whose_booking_lapses_is_called_instead(kiosk):
    cy = sit(table := kiosk(3).join(1, 2).until("game"), "Cy", 3)
    assert (called(table).scene.booked, cy.sees["called"] is not None) == ((), True)


def with_a_queue(table, *guests):
    playing(table, "Ada", "Bob")
    phones = queue(table, *guests)
    assert table.scene.up_next == guests[:3]
    called(won(table))
    return phones


def test_the_head_of_the_queue_is_called_to_the_losers_place(kiosk):
    cy, di = with_a_queue(table := kiosk(), "Cy", "Di")
    assert (table.view.called, names(table)) == ((2,), ["Ada", "Cy"])
    assert (table.press(2).scene.reply, table.view.joined) == ("Kept for Cy", ())
    with pytest.raises(UserError, match="taken"):
        di.claim(2)
    sit(table.press(1), cy, 2)
    table.until("lesson").until("game")
    assert (names(table), waiting(table), table.scene.booked) == (["Ada", "Cy"], ["Di"], ())


def test_a_loser_cannot_slap_in_ahead_of_the_queue(kiosk):
    _, bob = playing(table := kiosk(), "Ada", "Bob")
    queue(table, "Cy")
    assert (prompted(won(table)).press(2).scene.reply, told(bob)) == ("Kept for Cy", "gave-way")


def test_whoever_does_not_come_is_skipped_and_told(kiosk):
    cy, di = with_a_queue(table := kiosk(), "Cy", "Di")
    assert (names(table.press(1).wait(20_000)), waiting(table), told(cy)) == (["Ada", "Di"], ["Di"], "missed")
    sit(table, di, 2)
    assert names(table.until("game")) == ["Ada", "Di"]


def test_a_queue_that_has_gone_home_costs_two_calls_and_then_the_pads_decide(kiosk):
    with_a_queue(table := kiosk(), *"CDEFG")
    assert table.press(1).wait(39_500).view.heading == "Slap to join"
    assert (seated(table.press(2).until("game")), waiting(table)) == ([1, 2], [*"EFG"])


def test_everyone_in_a_queue_of_thirty_gets_a_game_in_order(kiosk):
    table, everyone, order = kiosk(6), [f"Guest {number}" for number in range(30)], []
    phones = queue(table, *everyone)
    while len(order) < len(everyone):
        called(table)
        for phone in phones:
            if place := phone.sees["called"]:
                order.append(sit(table, phone, place).sees["name"])
        for place in range(1, 7):
            table.press(place, then_ms=100)
        assert len(set(names(table.until("game")))) == 6
        table.play({1: 300}).press(1)
    assert order == everyone


def stranger_wins(table):
    earlier_game(table, "Zed", "ada")
    sit(table.press(1), "Bob", 2)
    return won(table.until("game")).until("menu")


def test_a_winner_with_no_phone_picks_a_name_and_plays_on_under_it(kiosk):
    table = stranger_wins(kiosk())
    assert labels(table) == ["Skip", "Initials", "ada", "Zed"]
    assert names(prompted(table.choose("Zed"))) == ["Zed", "Bob"]
    won(table.press(1).press(2).until("game"), 2)
    assert results(table)["Zed"] == (2, 3)


def test_there_is_time_to_read_through_thirty_names_at_a_slap_a_second(kiosk):
    table = kiosk()
    for number in range(10, 40):
        table.phone(f"Guest {number}")
    won(table.join(1, 2).until("game")).until("menu").wait(2000)
    for _ in range(31):
        table.press(1)
    assert results(prompted(table)) == {"Guest 39": (1, 1)}


def spell(table, letters, laps=0, slap_ms=200):
    table.choose("Initials")
    for letter in letters:
        table.wait(500)
        for _ in range(27 * laps + ord(letter) - ord("A") + 1):
            table.press(1, then_ms=slap_ms)
        table.press(1, 2, then_ms=10)
    return table


@pytest.mark.parametrize(("letters", "name"), [("JO", "JO"), ("ADA", "ada"), ("BOB", "Red"), ("", "Red")])
def test_or_enters_initials(kiosk, letters, name):
    table = prompted(spell(stranger_wins(kiosk()), letters))
    assert names(table)[0] == name
    assert {each for each, (wins, _) in results(table).items() if wins} == {"Zed", name} - {"Red"}


def test_going_round_the_alphabet_twice_loses_nothing(kiosk):
    assert results(prompted(spell(stranger_wins(kiosk()), "JO", laps=2, slap_ms=900)))["JO"] == (1, 1)


def test_slaps_that_never_stop_are_warned_and_keep_the_letters_so_far(kiosk):
    table, details = spell(stranger_wins(kiosk()), "J").wait(500), set()
    while table.screen == "menu":
        details.add(table.view.options[1].detail)
        table.press(1)
    assert ("Choose within 5 s" in details, results(table)["J"]) == (True, (1, 1))


def test_or_skips_by_waiting_or_mashing_while_the_others_slap_for_the_next_game(kiosk):
    table = stranger_wins(kiosk())
    assert table.press(2).scene.booked == (2,)
    for _ in range(11):
        table.press(1, then_ms=250)
    assert results(prompted(table)) == {"Zed": (1, 1), "ada": (0, 1), "Bob": (0, 1)}


@pytest.mark.parametrize(("slaps", "place"), [(True, 1), (False, None)])
def test_or_gets_a_phone_out_which_cannot_take_the_win_without_a_slap(kiosk, slaps, place):
    eve = (table := stranger_wins(kiosk())).phone("Eve").claim(1)
    if slaps:
        table.wait(500).press(1)
    assert ("Eve" in results(prompted(table)), eve.sees["place"]) == (slaps, place)


def test_a_kiosk_that_is_left_on_forgets_the_guests_overnight(kiosk):
    ada = (table := kiosk()).phone("Ada")
    table.wait(7 * 3600 * 1000).phone("Ada")
    assert ada.sees["name"] is None


def test_the_pin_is_shown_once_and_a_slap_moves_on_to_joining(kiosk):
    table = kiosk()
    table._director.new_pin = "204816"
    assert (table.command("quit").scene.pin, "204816" in repr(table.scene)) == ("204816", False)
    assert (table.press(2).view.joined, table.scene.pin) == ((2,), "")
    assert table.command("quit").screen == "title"
