"""Ties, handicaps, ghosts and doubt, as a game gives them."""

from collections import Counter

import pytest

from slappad.display.roster import Roster
from slappad.display.seats import explain
from slappad.referee.race import Doubt, Tie, margin_text
from slappad.referee.signals import Hit, Loss
from slappad.table.scene import Player
from slappad.units import MS, from_ms
from slappad.web import messages
from tests.games.script import LIVE, TICK, flipped, pad, slamwich

#: Seat 2 is behind, with the fewest cards.
HANDS = ("thief egg onion bacon", "jelly cheese", "salad tomato pickle lettuce")
PIEZO_IN_SEAT_2 = [{}, {"pads": {"slap": "piezo", "flip": "button"}}, {}]


def race(**header):
    return flipped(*HANDS, flips=1, **header)


def verdict(game):
    return game.settle().view.verdict


@pytest.mark.parametrize(
    ("header", "window"),
    [({}, 0.05), ({"sensor": "piezo"}, 1), ({"seats": PIEZO_IN_SEAT_2}, 1), ({"stamps": "software"}, 5)],
)
def test_hits_that_the_pads_cannot_tell_apart_go_to_the_player_who_is_behind(header, window):
    tied = verdict(race(**header).tap(1400, "1.slap").tap(1400 + window - TICK, "2.slap"))
    assert (tied.winner, tied.tie) == (2, Tie.BEHIND)
    clear = verdict(race(**header).tap(1400, "1.slap").tap(1400 + window, "2.slap"))
    assert (clear.winner, clear.tie) == (1, None)


def test_a_piezo_that_is_not_in_the_race_widens_nothing():
    assert verdict(race(seats=PIEZO_IN_SEAT_2).tap(1400, "3.slap").tap(1400.5, "1.slap")).winner == 3


def test_a_tie_is_measured_from_the_earliest_hit():
    game = race().tap(1400, "3.slap").tap(1400.04, "1.slap").tap(1400.08, "2.slap")
    assert verdict(game).winner == 1


def test_level_players_draw_and_the_seat_never_decides():
    verdicts = [
        verdict(flipped("thief egg onion", "jelly cheese", flips=1, seed=seed).tap(1400, "1.slap", "2.slap"))
        for seed in range(400)
    ]
    assert {each.tie for each in verdicts} == {Tie.DRAW}
    assert 170 < Counter(each.winner for each in verdicts)[1] < 230


@pytest.mark.parametrize(("child_ms", "winner"), [(1649, 3), (1651, 1)])
def test_a_handicap_is_added_to_the_stamp(child_ms, winner):
    game = race(seats=[{"handicap_ms": 250}, {}, {}]).tap(1400, "1.slap").tap(child_ms, "3.slap")
    assert (verdict(game).winner, verdict(game).finishes[1].margin_ns) == (winner, MS)


def test_a_handicap_does_not_make_an_early_slap_good_or_a_good_one_late():
    seats = [{"handicap_ms": 250}, {}, {}]
    assert race(seats=seats, pile="egg").at(1000).tap(2000, "2.flip").tap(2050, "1.slap").settle().turn == 1
    game = flipped("egg onion", "egg jelly", "bacon", flips=2, seats=seats).tap(2050, "1.slap")
    assert game.events("slip")[0].early


def test_flips_and_timers_wait_while_a_race_is_undecided():
    game = race(seats=[{"handicap_ms": 900}, {}, {}]).tap(8800, "1.slap").tap(8900, "2.flip")
    assert game.at(9700).pile == ["thief"]
    assert game.at(9701).events("take")[0].seat == 1


def test_a_ghost_never_wins_or_ties_and_its_margin_has_a_question_mark():
    game = race(sensor="piezo", seats=[{"handicap_ms": 100}, {}, {}])
    result = verdict(game.tap(1400, "1.slap").tap(1400.5, "2.slap", ghost=True))
    assert (result.winner, result.tie, margin_text(result.finishes[1])[-1]) == (1, None, "?")


@pytest.mark.parametrize(("handicap", "finishes"), [(300, [(2, 0), (1, 150)]), (0, [(1, 0), (2, 150)])])
def test_a_ghost_does_not_use_up_the_players_real_slap(handicap, finishes):
    game = flipped("thief egg", "jelly", flips=1, sensor="piezo", seats=[{"handicap_ms": handicap}, {}])
    result = verdict(game.tap(1400, "1.slap").tap(1402, "2.slap", ghost=True).tap(1550, "2.slap"))
    assert [(finish.seat, finish.margin_ns / MS) for finish in result.finishes] == finishes
    assert not any(finish.ghost for finish in result.finishes)


def test_a_ghost_never_slips_flips_or_opens_a_race():
    game = flipped("egg onion", "thief jelly", flips=1).tap(1600, "1.slap", "2.flip", ghost=True)
    assert game.pile == ["egg"]
    assert game.tap(2000, "2.flip").tap(2400, "1.slap", ghost=True).at(3000).pile == ["egg", "thief"]


@pytest.mark.parametrize(("lost", "doubt"), [((1200, 1300), Doubt.LOSS), ((900, 1000), Doubt.LOSS), ((800, 999), None)])
def test_a_loss_while_the_pattern_showed_puts_the_verdict_in_doubt(lost, doubt):
    game = race().send(Loss(*map(from_ms, lost)))
    assert verdict(game.tap(1400, "1.slap")).doubt is doubt


@pytest.mark.parametrize(("gap", "doubt"), [(1 - TICK, Doubt.HOLE), (1, None)])
def test_a_hole_before_the_first_edge_of_a_close_race_is_doubt(gap, doubt):
    assert verdict(race().tap(1400, "1.slap", after_hole=True).tap(1400 + gap, "2.slap")).doubt is doubt


@pytest.mark.parametrize(("header", "doubt"), [({}, Doubt.HOLE), ({"rulebook": 2}, None)])
def test_a_live_record_from_before_the_second_rulebook_keeps_its_ten_milliseconds(header, doubt):
    game = slamwich("egg onion", "egg jelly", live=LIVE, **header).show(1)
    game.tap(100, "1.flip").show(101).tap(1000, "2.flip").show(1001)
    assert verdict(game.tap(1400, "1.slap", after_hole=True).tap(1409.9, "2.slap")).doubt is doubt


@pytest.mark.parametrize(
    ("top", "header", "doubt"), [("egg", {}, Doubt.LOSS), ("onion", {}, None), ("egg", {"rulebook": 1}, None)]
)
def test_a_munchers_take_is_in_doubt_if_a_slap_on_its_pattern_may_have_been_lost(top, header, doubt):
    game = flipped("muncher-2 jelly", f"egg {top} bacon", flips=3, **header)
    assert game.send(Loss(from_ms(3300), from_ms(3400))).at(4600).view.take.seat == 1
    assert (game.view.doubt, len(game.events("doubt"))) == (doubt, bool(doubt))
    assert game.at(6100).view.doubt is None


def test_a_hole_after_the_first_edge_is_not():
    assert verdict(race().tap(1400, "1.slap").tap(1402, "2.slap", after_hole=True)).doubt is None


@pytest.mark.parametrize(("stamp", "doubt"), [(1399, Doubt.LATE), (1401, None)])
def test_a_hit_that_arrives_too_late_for_a_verdict_that_it_would_have_changed_marks_it(stamp, doubt):
    game = race().tap(1400, "1.slap").at(1410).send(Hit(pad("2.slap"), from_ms(stamp))).at(1420)
    assert (verdict(game).winner, verdict(game).doubt, len(game.events("doubt"))) == (1, doubt, int(bool(doubt)))


def test_a_tie_won_by_the_later_hit_shows_the_real_gap():
    game = flipped("egg jelly onion bacon", "egg pickle", flips=2).tap(2500, "1.slap").tap(2500.03, "2.slap").settle()
    verdict, names = game.view.verdict, {1: "Ada", 2: "Bo"}
    assert (verdict.winner, [finish.margin_ns for finish in verdict.finishes]) == (2, [30_000, 0])
    assert game.events("take")[0].tell(names).endswith("The winning hit was 0.03 ms later.")
    assert game.events("finish")[1].tell(names).startswith("  Ada -0.03 ms")
    players = [Player(name, seat) for seat, name in names.items()]
    assert "(0.03 ms)" in explain(verdict, Roster(players))
    assert [each["margin"] for each in messages.race(verdict, players).content()["finishes"]] == [
        "+0.00 ms",
        "-0.03 ms",
    ]
