"""Whole games between bots, and against players who do not look."""

from statistics import mean

import pytest

from slappad.engine.bots import SKILLS, BotLevel
from slappad.engine.chance import Chance
from slappad.table.header import LONGEST_GAME_NS
from slappad.units import MS, SECOND
from tests.games.rivals import HARD, MASH_PERIODS_MS, MEDIUM, SLAP_DELAYS_MS, Blind, masher_wins, slapper_wins, winner
from tests.games.script import Script

pytestmark = pytest.mark.slow


def test_the_medium_bot_is_the_one_that_the_targets_name():
    skill = SKILLS[BotLevel.MEDIUM]
    assert (skill.reaction_ms, skill.notices, skill.move_ms) == (600, 0.85, 900)
    game = Script(game="slamwich", seats=[MEDIUM] * 2, rules={"preset": "party", "time_limit_s": 7200})
    game.match.seat_bots()
    reactions = [event.finish.reaction_ns / MS for event in game.at(7_200_000).events("finish")]
    assert sum(reactions) / len(reactions) == pytest.approx(600, abs=25)
    assert min(reactions) < 450 < 850 < max(reactions)
    assert game.events("slip")


@pytest.mark.parametrize("delay_ms", SLAP_DELAYS_MS)
def test_slapping_every_card_wins_under_5_percent(delay_ms):
    assert slapper_wins(Blind(delay_ms), games=40) < 2


@pytest.mark.parametrize("flip_ms", [None, 1450])
@pytest.mark.parametrize(("pile", "most"), [(1, 0.05), (5, 0.1)])
def test_blind_slaps_and_stalling_seldom_win_a_party_game(pile, most, flip_ms):
    assert slapper_wins(Blind(pile=pile, flip_ms=flip_ms), games=40, against=HARD, preset="party") < 40 * most


@pytest.mark.parametrize("every_ms", [60, 600])
def test_mashing_wins_under_10_percent_of_party_spit(every_ms):
    assert masher_wins(every_ms, games=50, preset="party") < 5


@pytest.mark.parametrize("controls", ["piles", "columns", "select"])
@pytest.mark.parametrize("every_ms", MASH_PERIODS_MS)
def test_mashing_wins_under_10_percent_of_spit(controls, every_ms):
    assert masher_wins(every_ms, games=20, controls=controls) < 2


@pytest.mark.parametrize("controls", ["piles", "columns", "select"])
def test_1000_spit_games_finish_and_neither_seat_is_better(controls):
    # Most are short games, which take a fifth of the time.
    rules = [{"controls": controls, "preset": "party" if seed >= 50 else "classic"} for seed in range(1000)]
    wins = [winner(game="spit", seed=seed, seats=[MEDIUM] * 2, rules=each) for seed, each in enumerate(rules)]
    # Three standard deviations.
    assert abs(wins.count(1) - 500) < 48


@pytest.mark.parametrize("game", ["slamwich", "spit"])
@pytest.mark.parametrize(("better", "worse"), [("hard", "medium"), ("medium", "easy")])
def test_each_level_beats_the_one_below(game, better, worse):
    wins = [winner(game=game, seed=seed, seats=[{"bot": worse}, {"bot": better}]) for seed in range(30)]
    assert wins.count(2) >= 25


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
@pytest.mark.parametrize("rules", [{"thief_call": "pad"}, {"thief_call": "mic", "preset": "party", "pace": "slow"}])
def test_bots_finish_slamwich_at_any_table(players, rules):
    assert len({winner(game="slamwich", seed=seed, seats=[MEDIUM] * players, rules=rules) for seed in range(8)}) > 1


def test_the_shuffle_is_the_same_in_every_release():
    assert Chance(1, "deal").shuffled(range(10)) == [5, 4, 0, 9, 3, 2, 8, 1, 7, 6]


@pytest.mark.parametrize(
    ("game", "seats", "rules"),
    [
        ("slamwich", 2, {}),
        ("slamwich", 6, {}),
        ("slamwich", 3, {"munchers": False, "pace": "slow"}),
        ("slamwich", 4, {"preset": "party"}),
        ("spit", 2, {}),
        ("spit", 2, {"preset": "party", "pace": "slow"}),
    ],
)
def test_a_game_takes_about_as_long_as_it_says(game, seats, rules):
    scripts = [Script(game=game, seed=seed, seats=[MEDIUM] * seats, rules=rules) for seed in range(16)]
    for script in scripts:
        script.match.seat_bots()
    minutes = mean(script.match.play_out(LONGEST_GAME_NS)[1] / SECOND / 60 for script in scripts)
    assert scripts[0].game.minutes(scripts[0].game.rules, seats) == pytest.approx(minutes, rel=0.35)
