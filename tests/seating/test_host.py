"""The host's word reaches the game, the queue, the final, the scores and the phones."""

import pytest

from slappad import UserError
from tests.seating.party import NAMED, SHORT, called, earlier_game, playing, queue, results, sit, told, waiting
from tests.table.evening import names, prompted, won


def test_the_host_reorders_renames_and_merges_the_queue(kiosk):
    playing(table := kiosk(), "Ed", "Flo")
    ada, _, _, bobby = queue(table, "Ada", "Bob", "Cy", "Bobby")
    table.host.send(move={"name": "cy", "index": 0}).rename("Ada", "Adah").merge("Bobby", "BOB")
    assert (waiting(table), ada.sees["name"]) == (["Cy", "Adah", "Bob"], "Adah")
    assert (bobby.sees["released"], bobby.sees["note"]) == (True, {"told": "merged", "name": "Bob"})


@pytest.mark.parametrize(("verb", "note"), [("remove", "removed"), ("hide", "hidden"), ("free", "freed")])
def test_a_guest_is_told_what_the_host_did(kiosk, verb, note):
    (ada,) = queue(table := kiosk(), "Ada")
    called(table).host.send(**{verb: "Ada"})
    assert told(ada) == note


def test_a_freed_name_takes_its_turn_to_the_next_phone(kiosk):
    playing(table := kiosk(), "Ed", "Flo")
    queue(table, "Ada", "Bob")
    table.host.send(free="Ada")
    assert table.phone("Ada").sees["position"] == 1


def test_a_guest_with_no_phone_is_queued_called_and_scored(kiosk):
    playing(table := kiosk(), "Ada", "Bob")
    table.host.queue("Gran")
    assert (called(won(table)).view.prompt, names(table)) == ("Slap your pad", ["Ada", "Gran"])
    assert results(won(table.wait(2000).press(1).press(2).until("game"), 2))["Gran"] == (1, 1)


def test_a_losers_slap_for_a_rematch_does_not_answer_that_call(kiosk):
    playing(table := kiosk(), "Ada", "Bob")
    table.host.queue("Gran")
    prompted(won(table)).press(2, then_ms=300).press(1, then_ms=300).press(2, then_ms=300)
    assert (table.scene.booked, table.scene.reply) == ((1,), "Kept for Gran")


def test_or_is_seated_at_a_place_that_is_empty_or_a_strangers(kiosk):
    sit(table := kiosk(3).press(1), "Ada", 3)
    assert table.host.sees["open"] == [1, 2]
    with pytest.raises(UserError, match="taken"):
        table.host.seat("Gran", 3)
    table.host.seat("Gran", 1).seat("Gramps", 2)
    assert names(table.until("game")) == ["Gran", "Gramps", "Ada"]


@pytest.mark.parametrize("screen", ["lesson", "game", "game over"])
def test_a_rename_reaches_the_deal_the_game_and_its_score(kiosk, screen):
    sit(table := kiosk(), "Aad", 1), sit(table, "Bob", 2)
    (won(table.until("game")) if screen == "game over" else table.until(screen)).host.rename("Aad", "Ada")
    table.phone("Aad")
    assert names(table) == ["Ada", "Bob"]
    if screen != "game over":
        won(table.until("game"))
    assert names(prompted(table).press(1).press(2).until("game")) == ["Ada", "Bob"]
    assert results(table) == {"Ada": (1, 1), "Bob": (0, 1)}


def test_a_rename_reaches_a_name_given_by_pad(kiosk):
    table = won(kiosk().join(1, 2).until("game")).choose("Initials").wait(500).press(1)
    prompted(table).host.rename("A", "Ada")
    assert results(won(table.press(1).press(2).until("game"))) == {"Ada": (2, 2)}


def test_a_rename_keeps_the_handicap_that_has_been_learnt(kiosk):
    playing(table := kiosk(settings=NAMED.replace("12", "90") + '[table]\nhandicaps = "auto"\n'), "Aad", "Bob")
    assert table.play({1: 300, 2: 550}).scene.players[0].handicap_ms > 100
    prompted(table).host.rename("Aad", "Ada")
    assert table.press(1).press(2).until("game").wait(100).scene.players[0].handicap_ms > 100


def test_a_rename_waits_for_a_phone_that_sleeps_until_another_night(kiosk):
    ada = (table := kiosk()).phone("Aad")
    table.host.rename("Aad", "Ada").do("new-night")
    table.wait(1000).restart(off_s=7 * 86_400)
    assert (ada.sees["name"], ada.sees["released"], ada.sees["note"]["name"]) == (None, False, "Ada")


def test_two_who_are_playing_each_other_cannot_be_merged(kiosk):
    playing(table := kiosk(), "Ada", "Bob")
    with pytest.raises(UserError, match="after the game"):
        table.host.merge("Ada", "Bob")


def test_a_hidden_name_leaves_the_game_that_is_on(kiosk):
    playing(table := kiosk(), "Bum", "Bob")
    table.host.hide("Bum")
    assert (names(table), names(won(table)), results(table)) == (["Red", "Bob"], ["Red", "Bob"], {"Bob": (0, 1)})
    with pytest.raises(UserError, match="put that name away"):
        table.phone("BUM")
    table.host.send(unhide="Bum")
    assert results(table)["Bum"] == (1, 1)


def test_a_places_own_name_can_be_hidden_too(kiosk):
    (table := kiosk(settings=SHORT)).host.hide("Red")
    assert names(table.join(1, 2).until("game")) == ["Player 1", "Blue"]


def test_a_new_night_keeps_whoever_is_at_a_place(kiosk):
    playing(table := kiosk(), "Ada", "Bob")
    prompted(won(table)).press(1).host.do("new-night")
    assert names(table.press(2).until("game")) == ["Ada", "Bob"]


def test_a_final_follows_the_game_that_is_on_and_is_for_the_leaders_alone(kiosk):
    with pytest.raises(UserError, match="two people"):
        (table := kiosk(4)).host.final()
    playing(table, "Ada", "Bob")
    for winner in ("Cy", "Bob", "Di"):
        earlier_game(table, winner, "Ed")
    table.host.final()
    assert called(won(table), "The final").view.called == (2, 3, 4)
    assert table.press(1).scene.reply == "Ada plays next"
    assert names(table.press(2).press(3).press(4).until("game")) == ["Bob", "Cy", "Di"]
    assert (table.scene.booked, table.host.sees["finalists"]) == ((1,), [])
    assert names(prompted(won(table)).press(2).press(3).press(4).until("game")) == ["Ada", "Bob", "Cy", "Di"]


def test_a_finalist_whose_booking_lapses_keeps_a_turn_if_the_final_is_called_off(kiosk):
    sit(table := kiosk(3).join(1, 2).until("game"), "Cy", 3)
    table.host.final("Cy", "Di")
    called(table, "The final").host.do("no-final")
    assert waiting(table) == ["Cy"]


def test_a_final_goes_ahead_of_the_menus_if_it_has_room_and_those_who_were_in_play_after(kiosk):
    (table := kiosk(4)).join(1, 3).until("menu").host.final("Cy", "Di")
    assert (table.view.heading, table.view.called, table.scene.booked) == ("The final", (2, 4), (1, 3))
    assert names(table.wait(31_000).press(2).until("game")) == ["Red", "Blue", "Green"]


def test_nobody_books_a_place_that_the_final_needs(kiosk):
    playing(table := kiosk(3), "Ada", "Bob")
    table.host.final("Ada", "Bob", "Cy")
    assert (table.press(3, then_ms=100).scene.reply, table.scene.booked) == ("The final is next", ())


def test_with_no_guests_names_each_finalist_is_called_to_their_own_pad(kiosk):
    earlier_game(earlier_game(table := kiosk(4, settings=SHORT), "Yellow", "Red"), "Green", "Red").host.final()
    assert names(table.wait(2000).press(3).press(4).until("game")) == ["Green", "Yellow"]


def test_the_host_chooses_among_guests_who_are_level(kiosk):
    table = kiosk()
    for winner in ("Ada", "Bob", "Cy", "Di"):
        earlier_game(table, winner, "Ed")
    with pytest.raises(UserError, match="level: Ada, Bob, Cy, Di"):
        table.host.final()
    assert [row["rank"] for row in table.host.sees["contenders"]] == [1] * 4
    assert names(table.host.final("Di", "Bob") and table) == ["Di", "Bob"]


def test_finalists_phones_ring_at_an_idle_table_and_stop_if_it_is_called_off(kiosk):
    ada, bob = (table := kiosk()).phone("Ada"), table.phone("Bob")
    table.host.final("Ada", "Bob")
    assert (ada.sees["called"], bob.sees["called"], table.view.heading) == (1, 2, "The final")
    table.wait(2000).press(1).host.do("no-final")
    assert (bob.sees["called"], told(bob), table.view.heading) == (None, "final-off", "Slap to join")
    assert names(table.until("game")) == ["Ada", "Bot"]


def test_a_hidden_finalist_is_neither_shown_nor_dealt_to(kiosk):
    (table := kiosk(3)).host.final("Ada", "Bum", "Cy")
    table.wait(2000).press(2).host.hide("Bum")
    assert table.scene.up_next == ("Ada", "Cy")
    assert names(table.wait(3000).press(1).press(3).until("game")) == ["Ada", "Cy"]


def test_a_final_that_nobody_comes_to_is_called_off(kiosk):
    (table := kiosk()).host.final("Cy", "Di")
    assert (table.until("title").now_ms < 50_000, table.host.sees["finalists"]) == (True, [])
