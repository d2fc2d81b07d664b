"""`slappad_table` makes a `slappad.testing.VirtualTable`: the real hub, on virtual time."""

import pytest

from slappad.testing import VirtualTable, check_game

PAIR = [["cross", "circle", "diamond"], ["cross", "square", "triangle"]]


def at_card(table, number, then_ms=300):
    return table.until(lambda: len(table.events("flip")) == number).wait(then_ms)


def test_it_has_none_of_the_usual_mistakes():
    check_game("snap")


@pytest.mark.parametrize("contacts", ["clean", "bouncing", "ringing"])
def test_the_first_to_snap_a_pair_takes_the_pile(slappad_table, contacts):
    table = at_card(slappad_table("snap", hands=PAIR, contacts=contacts), 2)
    table.snap(2, then_ms=60).snap(1)
    assert table.state["cards"] == [2, 4]
    assert [finish.seat for finish in table.view.verdict.finishes] == [2, 1]


def test_a_wrong_snap_costs_one_card_however_often_it_is_made(slappad_table):
    table = at_card(slappad_table("snap", hands=PAIR), 1).snap(1, then_ms=300).snap(1, then_ms=300)
    assert (table.state["cards"], len(table.events("slip"))) == ([1, 3], 1)


def test_a_snap_just_after_the_pair_is_covered_is_free(slappad_table):
    table = at_card(slappad_table("snap", hands=PAIR), 3, then_ms=200).snap(2, then_ms=100)
    assert (table.state["cards"], table.view.explanations[0].words) == ([1, 2], "Too late: covered")


def test_the_spare_pad_flips_nothing(slappad_table):
    table = at_card(slappad_table("snap", hands=PAIR), 1, then_ms=700).spare(2, then_ms=100)
    assert (table.state["cards"], table.view.explanations[0].words) == ([2, 3], "That pad did nothing")


def test_the_panel_shows_each_new_card(slappad_table):
    table = slappad_table("snap", hands=PAIR)
    assert len({at_card(table, number).panel.tobytes() for number in range(1, 5)}) == 4


def test_the_quicker_guest_wins_a_whole_game_at_the_kiosk():
    with VirtualTable(settings="[snap]\ngoal = 26") as table:
        table.join(1, 2).choose("Snap").until("game").play({1: 700, 2: 350}).until("game over")
        assert table.view.winner == 2
        assert 26 <= table.view.counts[1] < 40
