"""Egyptian Ratscrew and Slapjack. What they share with Slamwich is tested there."""

from collections import Counter
from typing import get_args

import pytest

from slappad import DECK, UserError, config
from slappad.games.ratscrew.game import Ratscrew, SlapName
from slappad.table.lineup import header_for, lineup_of
from slappad.testing import VirtualTable
from tests.games.rivals import MEDIUM, Blind, slapper_wins
from tests.games.script import Script

EVERY = get_args(SlapName)


def dealt(game, *hands, pile="", **rules):
    return Script(game=game, deal={"hands": [hand.split() for hand in hands], "pile": pile.split()}, rules=rules).at(0)


def flip(game, times):
    for _ in range(times):
        game.tap(game.match.now_ns / 1e6 + 1000, f"{game.turn}.flip")
    return game


def slap(game, seat):
    return game.tap(game.match.now_ns / 1e6 + 300, f"{seat}.slap").settle()


def slapped(cards, slaps):
    """The last card is flipped onto the others, and slapped."""
    *pile, top = cards.split()
    return slap(flip(dealt("ratscrew", f"{top} 2", "3 3", pile=" ".join(pile), slaps=slaps), 1), 2)


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("double", ["7 7", "2 K K"], ["7", "7 2 7"]),
        ("sandwich", ["7 2 7", "7 7 7"], ["7 7", "7 2 3 7"]),
        ("top-bottom", ["7 7", "7 2 3 4 5 7"], ["7", "2 7 3 7"]),
        ("tens", ["3 7", "A 9", "5 5", "K 9 A"], ["10", "J A", "K 10", "2 3 5", "A 10", "3 K 7"]),
        ("marriage", ["K Q", "2 Q K"], ["K", "K K", "K 2 Q", "J Q"]),
        ("run", ["A 2 3 4", "9 K Q J 10"], ["2 3 4", "Q K A 2", "J Q K A", "3 4 5 4", "2 4 6 8"]),
    ],
)
def test_each_pattern_is_good_only_as_written_and_only_if_chosen(name, good, bad):
    others = [other for other in EVERY if other != name]
    for cards in good:
        assert [take.pattern for take in slapped(cards, [name]).events("take")] == [name]
        assert name not in [take.pattern for take in slapped(cards, others).events("take")]
    assert [len(slapped(cards, [name]).events("slip")) for cards in bad] == [1] * len(bad)


@pytest.mark.parametrize(("top", "takes"), [("5", 1), ("9", 0)])
def test_top_bottom_does_not_count_a_penalty_card(top, takes):
    game = slap(flip(dealt("ratscrew", f"5 {top} 2", "9 3 2", slaps=["top-bottom"]), 1), 2)
    assert (game.pile, game.turn, game.game.layers.latest.pattern) == (["9", "5"], 2, None)
    assert len(slap(flip(game, 2), 1).events("take")) == takes


def test_the_screens_have_every_card_that_a_chosen_pattern_needs():
    def view(slaps):
        return flip(dealt("ratscrew", "5 2", "3", pile="8 9 2 3 4", slaps=slaps), 1).view

    assert [(len(each.top), each.first) for each in map(view, ("double", "run", "top-bottom"))] == [
        (3, None),
        (4, None),
        (3, "8"),
    ]
    assert flip(dealt("ratscrew", "5 2", "3", pile="8 9", slaps="top-bottom"), 1).view.first is None
    taken = slapped("7 2 3 4 7", ["top-bottom"]).view
    assert (taken.take.top, sorted(taken.matched), slapped("7 2 7", EVERY[:2]).view.matched) == (
        ("7", "7"),
        [0, 1],
        (2, 0),
    )


@pytest.mark.parametrize(("card", "owed"), [("J", 1), ("Q", 2), ("K", 3), ("A", 4)])
def test_a_court_card_or_ace_wins_the_pile_unless_it_is_answered(card, owed):
    game = flip(dealt("ratscrew", f"{card} 2", "3 4 5 6 7"), 1 + owed)
    assert (game.view.turn, game.at(1000 * owed + 2500).cards) == (None, [2 + owed, 5 - owed])
    answered = flip(dealt("ratscrew", f"{card} 2", "Q 4"), 2).view
    assert (answered.muncher_owner, answered.turn, answered.owed) == (2, 1, 2)


@pytest.mark.parametrize(
    ("cards", "slaps", "words"),
    [("2 9", "double", "No match"), ("2 9", "double, tens", "No pattern"), ("K Q", "double", "Marriage is off")],
)
def test_why_follows_the_choice(cards, slaps, words):
    assert slapped(cards, slaps).view.explanations[0].words == f"{words}. Pays a card"


@pytest.mark.parametrize("name", EVERY)
def test_the_lesson_teaches_what_was_chosen_with_a_true_example(name):
    pattern, challenge, _ = dealt("ratscrew", "2", "3", slaps=name).game.lesson()
    assert (name in pattern.heading, challenge.cards) == (True, ("J", "Q", "K", "A"))
    assert slapped(" ".join(pattern.cards), name).events("take")


@pytest.mark.parametrize("given", ['["Top Bottom", "double", "double"]', '"top_bottom, Double"'])
def test_slaps_is_a_list_or_text_and_survives_a_rematch(given):
    settings = config.parse(f"[ratscrew]\nslaps = {given}")
    assert settings.rules("ratscrew").slaps == ("double", "top-bottom")
    header = Script(game="ratscrew", seats=[MEDIUM] * 2, rules={"slaps": ["run", "tens"]}).match.header
    assert header_for(lineup_of(header), settings).game_rules.slaps == ("tens", "run")


@pytest.mark.parametrize("given", ['["double", "triple"]', '"triple"', "[]", '""', "[3]", '[["run"]]', "7"])
def test_anything_else_is_refused_with_the_list(given):
    with pytest.raises(UserError, match=r"slaps.*double, sandwich, top-bottom, tens, marriage, run"):
        config.parse(f"[ratscrew]\nslaps = {given}")


def test_each_common_set_is_another_choice():
    chosen = {Ratscrew.RULES().resolved(**variant.rules).slaps for variant in Ratscrew.VARIANTS}
    assert len(chosen | {Ratscrew.RULES().slaps}) == 4


def test_in_slapjack_only_a_jack_is_slapped_and_it_opens_no_challenge():
    game = slap(flip(dealt("slapjack", "K J 2", "K 3 4"), 2), 2)
    assert (game.pile, game.turn, game.view.explanations[0].words) == (["3", "K", "K"], 1, "Not a jack. Pays a card")
    assert flip(game, 1).view.muncher_owner is None
    assert slap(game, 2).hands == [["2"], ["4", "3", "K", "K", "J"]]


@pytest.mark.parametrize("game", ["ratscrew", "slapjack"])
@pytest.mark.parametrize(("seats", "preset"), [(2, "strict"), (3, "party"), (6, "classic")])
def test_bots_finish_with_all_52_cards(game, seats, preset):
    script = Script(game=game, seats=[MEDIUM] * seats, rules={"preset": preset})
    script.match.seat_bots()
    assert script.at(7_200_000).winner
    assert Counter(card for cards in (*script.hands, script.pile) for card in cards) == Counter(DECK)


@pytest.mark.parametrize("game", ["ratscrew", "slapjack"])
@pytest.mark.parametrize("preset", ["classic", "party"])
def test_slapping_every_card_wins_under_10_percent(game, preset):
    assert slapper_wins(Blind(), 30, game=game, preset=preset) < 3


@pytest.mark.parametrize("title", ["Ratscrew", "Slapjack"])
def test_it_is_played_with_kids_from_the_kiosk_to_the_scores(title, tmp_path):
    with VirtualTable(folder=tmp_path) as table:
        table.join(1, 2).choose(title).choose("With kids").until("game").play({1: 400, 2: 1200}, seconds=120)
        assert table.events("finish")[-1].finish.handicap_ns or table.events("handicapped")
        assert table.play({1: 400, 2: 1200}).screen == "game over"
        assert [row.games for row in table.scores.tonight] == [1, 1]
