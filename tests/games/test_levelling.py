"""Evening out a game between the quick and the slow."""

import json

import pytest

from slappad.engine.events import Cue
from slappad.engine.game import Help
from slappad.records.lines import to_json
from slappad.records.record import read_record
from slappad.records.replay import Replay
from slappad.records.story import story
from slappad.table.header import Header
from slappad.table.inputs import NewHandicap, NewHelp
from slappad.table.tally import Leveller
from slappad.units import MS
from tests.games.family import ADULT, CHILDREN_MS, child, play, share
from tests.games.rivals import Blind, Mashes, SlapsBlindly
from tests.games.script import TICK, flipped, slamwich, spit, tableau

ADA, BEN, CY = ({"name": name, "place": place} for place, name in enumerate(("Ada", "Ben", "Cy"), 1))


def header(*seats):
    return Header.parse({"slappad": 1, "game": "slamwich", "seats": seats}, "test")


def test_a_handicap_follows_its_player_from_seat_to_seat_and_leaves_with_them():
    def after(*lineups):
        leveller = Leveller(400)
        leveller.meet(header(BEN, CY))
        race = flipped("egg egg", "egg onion", flips=2).tap(2300, "1.slap").tap(2600, "2.slap")
        for event in race.events("finish") * 3:
            leveller.count(event)
        for seats in lineups:
            leveller.meet(header(*seats))
        return [ns / MS for ns in leveller.handicaps_ns(header(*lineups[-1])).values()]

    assert after([BEN, CY]) == [300, 0]
    assert after([ADA, BEN, CY]) == [0, 300, 0]
    assert after([BEN | {"name": "Di"}, CY]) == [0, 0]
    assert after([ADA, BEN]) == [0, 0]
    assert after([ADA, BEN], [BEN, CY]) == [0, 0]


@pytest.mark.parametrize("reaction_ms", CHILDREN_MS)
@pytest.mark.parametrize(("game", "one_pad"), [("slamwich", False), ("slamwich", True), ("spit", False)])
def test_a_child_wins_about_half_of_first_games_against_a_quick_adult(game, one_pad, reaction_ms):
    # The benchmark plays enough games to hold it to 30 to 70%.
    assert 0.25 <= share(game, child(reaction_ms), [ADULT], games=20, one_pad=one_pad) <= 0.75


@pytest.mark.parametrize(
    ("game", "player"),
    [
        ("slamwich", None),
        ("spit", None),
        ("slamwich", lambda game, seat, chance: SlapsBlindly(game, seat, Blind(1200), chance)),
        ("spit", lambda game, seat, chance: Mashes(game, seat, 900, chance)),
    ],
)
def test_doing_nothing_or_mashing_still_loses(game, player):
    assert share(game, player, [ADULT], games=10) <= 0.1


@pytest.mark.parametrize("game", ["slamwich", "spit"])
def test_help_is_shown_and_recorded_and_replays_to_the_same_rulings(game, tmp_path):
    items = []
    live = play(game, [ADULT, child(1200, blunders=0.2)], seed=1, journal=items.append)
    adult, kid = live.players
    assert (adult.gentle, bool(adult.rest_ms), kid.gentle, kid.handicap_ms) == (False, game == "spit", True, 0)

    def replay(lines):
        path = tmp_path / "game.jsonl"
        path.write_text("\n".join([live.header.model_dump_json(exclude_none=True), *map(json.dumps, lines)]))
        replay = Replay(read_record(path))
        return "\n".join(story(replay, live.age_ns)), replay.difference

    rulings = [to_json(item) for item in items if getattr(item, "ruling", True)]
    told, difference = replay(rulings)
    assert (difference, "mistakes are treated gently" in told) == (None, True)
    assert replay([line for line in rulings if "gentle" not in line])[1]


def test_a_helped_players_first_three_slips_are_free():
    game = slamwich("egg onion jelly " * 4, "bacon cheese tomato " * 4).send(NewHelp(1, 1, Help(gentle=True)))
    for ms in range(1000, 5000, 1000):
        game.tap(ms, f"{game.turn}.flip").tap(ms + 300, "1.slap")
    assert [(slip.forgiven, bool(slip.card)) for slip in game.events("slip")] == [(True, False)] * 3 + [(False, True)]


def test_a_helped_players_first_three_locks_are_short():
    game = spit(tableau("2 4 6 8 10", "K"), "Q", controls="piles").send(NewHelp(1, 1, Help(gentle=True)))
    for ms in range(4000, 8000, 1000):
        game.tap(ms, "1.left")
    assert [miss.lock_ns / MS for miss in game.at(8000).events("miss")] == [500, 500, 500, 1000]


def test_a_resting_players_hits_are_free_and_do_nothing():
    game = spit(tableau("2 3 6 8 10", "A"), "J", controls="piles").send(NewHelp(1, 1, Help(rest_ns=1500 * MS)))
    assert game.tap(4000, "1.left").tap(4500, "1.right").tap(5500 - TICK, "1.left").view.sides[0].waiting
    game.tap(5600, "1.left").at(5700)
    assert ([card.ns / MS for card in game.events("play")], game.events("miss")) == ([4000, 5600], [])


@pytest.mark.parametrize(("most_ms", "lowest", "highest"), [(300, 300, 300), (400, 400, 400), (None, 1000, 2000)])
def test_a_limit_that_is_given_holds_with_kids(most_ms, lowest, highest):
    items = []
    play("slamwich", [child(1600), ADULT], seed=1, journal=items.append, most_ms=most_ms)
    assert lowest * MS <= max(getattr(item, "handicap_ns", 0) for item in items) <= highest * MS


@pytest.mark.parametrize("seed", range(5))
def test_beside_a_child_who_never_dares_to_slap_the_adult_is_slowed_by_the_fourth_pile(seed):
    items = []
    live = play("slamwich", [None, ADULT], seed, journal=items.append)
    takes = [item.ns for item in items if getattr(item, "cue", None) is Cue.TAKE]
    slowed = next(item for item in items if isinstance(item, NewHandicap))
    assert (slowed.seat, slowed.handicap_ns > 400 * MS, live.players[0].gentle) == (2, True, True)
    assert slowed.ns < takes[3]
