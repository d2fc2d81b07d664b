import pytest

from tests.games.script import LIVE, TICK, flipped, slamwich

PAIR = ("egg onion bacon salad", "egg jelly cheese tomato")
PLAIN = ("egg onion bacon salad", "pickle jelly cheese tomato", "lettuce hot-dog peanut-butter")
MANY = "egg onion bacon salad pickle jelly cheese tomato lettuce hot-dog"


def test_the_first_good_slap_takes_the_pile_under_the_hand_and_leads():
    game = flipped("onion egg bacon", "jelly jelly cheese", flips=4).tap(4400, "2.slap").tap(4414, "1.slap")
    assert (game.hands, game.pile, game.turn) == ([["bacon"], ["cheese", "onion", "jelly", "egg", "jelly"]], [], 2)
    assert [(f.seat, f.margin_ns, f.reaction_ns) for f in game.view.verdict.finishes] == [
        (2, 0, 400_000_000),
        (1, 14_000_000, 414_000_000),
    ]


def test_a_take_ends_the_challenge():
    game = flipped("muncher-3 egg", "onion onion jelly", flips=3).tap(3400, "2.slap").at(20_000)
    assert [take.seat for take in game.events("take")] == [2]


def test_the_verdict_stays_up_for_1_5_s():
    game = flipped(*PAIR, flips=2).tap(2400, "1.slap").tap(3900 - TICK, "1.flip", "2.slap")
    assert (game.cards, game.view.take.seat) == ([5, 3], 1)
    assert (game.tap(3900, "1.flip").pile, game.view.take) == (["onion"], None)


def test_slaps_on_an_empty_pile_or_before_the_first_flip_are_ignored():
    assert slamwich(*PAIR, pile="thief").tap(500, "1.slap").at(900).cards == [4, 4]
    assert slamwich(*PAIR, pile="salad").tap(500, "1.slap").cards == [4, 4]
    assert flipped(*PAIR, flips=2).tap(2400, "1.slap").tap(5000, "2.slap").cards == [5, 3]


def test_a_slip_costs_the_top_card_and_play_goes_on_after_the_slipper():
    game = flipped(*PLAIN, flips=1).tap(1400, "3.slap")
    assert (game.pile, game.turn, game.view.slip.card) == (["egg", "lettuce"], 1, "lettuce")


def test_in_a_challenge_the_payer_goes_on_after_a_slip_and_owes_as_much():
    view = flipped("muncher-2 egg", *PLAIN[1:], flips=1).tap(1400, "2.slap").view
    assert (view.turn, view.owed) == (2, 2)


@pytest.mark.parametrize("penalty", ["thief", "muncher-1"])
def test_a_penalty_card_neither_cancels_nor_opens_a_challenge(penalty):
    view = flipped("muncher-2 egg", "onion jelly", f"{penalty} egg", flips=1).tap(1400, "3.slap").view
    assert (view.muncher_owner, view.turn, view.owed) == (1, 2, 2)


def test_a_penalty_card_can_make_a_pattern_for_the_others_only():
    game = flipped(*PAIR, flips=1).tap(1400, "2.slap").tap(1700, "2.slap").tap(1800, "1.slap").settle()
    assert game.cards == [5, 3]


def test_after_a_take_the_slippers_slap_shows_its_margin():
    game = flipped(*PAIR, flips=1).tap(1400, "2.slap").tap(1800, "1.slap").tap(1850, "2.slap")
    assert [(finish.seat, finish.margin_ns) for finish in game.view.verdict.finishes] == [(1, 0), (2, 50_000_000)]


def test_a_penalty_card_restarts_every_timer():
    game = flipped(*PLAIN, flips=1).tap(1400, "1.slap")
    assert len(game.tap(1900 - TICK, "2.flip").at(9400 - TICK).pile) == 2
    assert len(game.at(9400).pile) == 3
    due = flipped("muncher-1 egg", *PLAIN[1:], flips=2).tap(3000, "3.slap")
    assert (len(due.at(4500 - TICK).pile), due.at(4500).pile) == (3, [])


def test_a_slipper_is_ignored_until_the_next_flip_and_no_longer():
    game = flipped("egg onion", "bacon onion jelly", "onion egg", flips=1).tap(1400, "2.slap").tap(1700, "2.slap")
    assert game.cards == [1, 2, 2]
    assert game.tap(2000, "3.flip").tap(3000, "1.flip").tap(3300, "2.slap").settle().events("take")[0].seat == 2


def slip_twice(flips_between):
    game = slamwich(MANY + " " + MANY, "peanut-butter hot-dog lettuce " + MANY, rules={"slip_moves_turn": False})
    game.tap(1000, "1.flip").tap(1300, "2.slap")
    for flip in range(flips_between):
        game.tap(2000 + flip * 1000, f"{game.turn}.flip")
    return game.tap(1700 + flips_between * 1000, "2.slap")


def test_slipping_again_within_five_flips_sits_out_three():
    assert [slip.ban_flips for slip in slip_twice(6).events("slip")] == [0, 0]
    game = slip_twice(5)
    for flip, to_come in enumerate((2, 1, 0)):
        game.tap(8000 + flip * 1000, f"{game.turn}.flip").tap(8700 + flip * 1000, "2.slap")
        assert (game.view.locked, game.view.ban_flips) == ((2,), (0, to_come))
    assert [slip.ban_flips for slip in game.events("slip")] == [0, 3]
    assert game.tap(11_000, f"{game.turn}.flip").view.locked == ()


def test_slipping_with_no_card_sits_out_three_flips_even_across_a_take():
    game = flipped("egg", "onion onion bacon jelly", "bacon jelly", flips=1, rules={"preset": "party"})
    game.tap(1400, "1.slap").tap(2000, "2.flip").tap(3000, "3.flip").tap(4000, "2.flip")
    game.tap(4300, "1.slap").tap(4400, "3.slap").settle()
    assert game.events("take")[0].seat == 3
    early_take = flipped("egg", "egg onion", "thief jelly", flips=1, rules={"preset": "party"}).tap(1400, "1.slap")
    early_take.tap(2000, "2.flip").tap(2300, "3.slap").tap(4000, "3.flip").tap(4300, "1.slap").settle()
    assert (early_take.pile, early_take.view.locked) == (["thief"], (1,))


@pytest.mark.parametrize(("wait", "takes"), [(100 - TICK, False), (100, True)])
def test_nobody_reacts_in_under_100_ms(wait, takes):
    game = flipped(*PAIR, flips=2).tap(2000 + wait, "1.slap").settle()
    assert game.pile == ([] if takes else ["onion", "egg", "egg"])


def test_the_100_ms_count_from_when_the_display_had_the_card():
    def shown_late():
        game = slamwich(*PAIR, live=LIVE).show(1).tap(1000, "1.flip").show(1093)
        return game.tap(2000, "2.flip")

    assert shown_late().tap(2500, "1.slap").events("slip")[0].early
    assert shown_late().show(2093).tap(2193 - TICK, "1.slap").events("slip")[0].early
    assert shown_late().show(2093).tap(2193, "1.slap").settle().view.verdict.finishes[0].reaction_ns == 100_000_000


def test_an_early_slap_that_covers_nothing_pays_on_top():
    assert flipped(*PLAIN, flips=2).tap(2050, "3.slap").pile == ["egg", "pickle", "lettuce"]


@pytest.mark.parametrize(("wait", "cards"), [(100 - TICK, [2, 6]), (100, [2, 3]), (500, [2, 3]), (500 + TICK, [2, 2])])
def test_a_covered_pattern_is_still_good_then_late_then_a_slip(wait, cards):
    assert flipped(*PAIR, flips=3).tap(3000 + wait, "2.slap").settle().cards == cards


def test_an_early_take_gives_the_new_card_no_effect():
    game = flipped("egg muncher-3 onion", "egg jelly", flips=3).tap(3050, "2.slap").at(10_000)
    assert (game.hands[1], game.view.muncher_owner) == (["jelly", "egg", "egg", "muncher-3"], None)


def test_a_player_without_cards_can_slap_their_own_last_card():
    game = flipped("egg onion bacon", "egg", flips=2).tap(2400, "2.slap").settle()
    assert (game.cards, game.out) == ([2, 2], [])


def test_a_player_without_cards_is_out_when_another_flips_or_takes_the_pile():
    assert flipped("egg", *PLAIN[1:], flips=1).out == []
    assert flipped("egg", *PLAIN[1:], flips=2).out == [1]
    assert flipped("thief", *PLAIN[1:], flips=1).tap(1400, "3.slap").settle().out == [1]


def test_someone_who_is_out_cannot_slap():
    game = flipped("egg", "onion jelly", "onion bacon", flips=3).tap(3300, "1.slap").tap(3400, "2.slap").settle()
    assert [finish.seat for finish in game.tap(3500, "1.slap").view.verdict.finishes] == [2]


def test_the_owner_of_the_open_challenge_stays_in():
    game = flipped("muncher-2", "onion muncher-1 egg", "bacon jelly", flips=3)
    assert game.out == []
    assert game.tap(4000, "3.flip").out == [1]
    assert flipped("muncher-1", "onion egg", flips=2).at(3500).cards == [2, 1]


def test_the_last_player_in_wins_with_the_whole_deck():
    game = flipped("egg", "onion bacon", flips=2)
    assert (game.winner, game.cards, game.pile, game.out) == (2, [0, 3], [], [1])


def test_an_early_slap_undoes_the_flip_that_put_the_slapper_out():
    saved = flipped("egg onion bacon", "egg", flips=3).tap(3100 - TICK, "2.slap").at(4000)
    assert (saved.winner, saved.cards, saved.out) == (None, [1, 3], [])
    assert flipped("egg onion bacon", "egg", flips=3).tap(3100, "2.slap").winner == 1


def test_a_party_game_goes_to_the_most_cards_after_three_minutes():
    game = slamwich("egg onion bacon", "jelly", rules={"preset": "party", "auto_flip_ms": 600_000, "stall_ms": 0})
    assert (game.at(179_001).view.seconds_left, game.at(180_000 - TICK).winner, game.at(180_000).winner) == (1, None, 1)


def test_a_level_party_game_is_decided_by_the_next_take():
    game = slamwich(*PAIR, rules={"preset": "party", "auto_flip_ms": 600_000, "stall_ms": 0})
    assert game.tap(181_000, "1.flip").tap(182_000, "2.flip").winner is None
    assert game.tap(182_400, "2.slap").settle().winner == 2


def test_at_a_party_nobody_is_out_and_can_slap_back_in():
    game = flipped("egg", "onion onion bacon", flips=3, rules={"preset": "party"}).tap(3400, "1.slap").settle()
    assert (game.cards, game.out) == ([3, 1], [])


def test_party_penalties_go_under_and_leave_the_turn_unless_that_hand_is_empty():
    game = flipped(*PLAIN, flips=1, rules={"preset": "party"}).tap(1400, "2.slap")
    assert (game.pile, game.turn) == (["pickle", "egg"], 2)
    assert flipped(PLAIN[0], "jelly", PLAIN[2], flips=1, rules={"preset": "party"}).tap(1400, "2.slap").turn == 3


def test_each_party_rule_is_a_setting_of_its_own():
    game = flipped(*PLAIN, flips=1, rules={"preset": "party", "penalty_under": False}).tap(1400, "3.slap")
    assert (game.pile, game.turn) == (["egg", "lettuce"], 2)


def test_with_no_knock_outs_and_no_clock_the_whole_deck_wins():
    assert flipped("thief", "egg", flips=1, rules={"knock_out": False}).tap(1400, "2.slap").settle().winner == 2


@pytest.mark.parametrize(("rulebook", "takers"), [(3, [2]), (4, [])])
def test_a_slipper_cannot_win_their_own_penaltys_pair_just_after_the_next_flip(rulebook, takers):
    game = flipped(*PAIR, flips=1, rulebook=rulebook).tap(1400, "2.slap").tap(2000, "1.flip").tap(2050, "2.slap")
    assert ([take.seat for take in game.settle().events("take")], len(game.events("slip"))) == (takers, 1)


def test_the_others_still_can():
    game = flipped(*PAIR, flips=1).tap(1400, "2.slap").tap(2000, "1.flip").tap(2040, "2.slap").tap(2050, "1.slap")
    assert game.settle().cards == [5, 3]


@pytest.mark.parametrize(("wait", "slips"), [(100 - TICK, 2), (100, 3)])
def test_a_ban_also_lasts_until_the_card_that_ends_it_can_be_seen(wait, slips):
    game = slip_twice(5)
    for ms in (8000, 9000, 10_000, 11_000):
        game.tap(ms, f"{game.turn}.flip")
    assert len(game.tap(11_000 + wait, "2.slap").events("slip")) == slips


def test_a_penalty_card_is_marked_for_as_long_as_it_is_in_sight():
    game = flipped(MANY, "jelly " + MANY, flips=1).tap(1400, "2.slap")
    marks = [game.view.penalties, *(game.tap(ms, f"{game.turn}.flip").view.penalties for ms in (2000, 3000, 4000))]
    assert marks == [(0,), (1,), (2,), ()]
    assert flipped(*PAIR, flips=1, rules={"preset": "party"}).tap(1400, "2.slap").view.penalties == (1,)
