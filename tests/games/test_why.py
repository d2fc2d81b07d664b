"""Every hit that does nothing, or costs something, says why."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest

from slappad.engine.events import Event, Ignored
from slappad.engine.why import SHOWN_NS, STEADY_NS, Explanation
from slappad.games.slamwich.thief import ThiefReason
from slappad.games.spit.events import Misfit, SpitReason
from slappad.games.spit.view import Ending, SlamRight
from slappad.pile.events import PileReason
from slappad.testing import VirtualTable
from slappad.units import MS
from tests.games.script import flipped, slamwich, spit, tableau
from tests.games.why_cases import (
    PAIR,
    PLAIN,
    SLAMWICH,
    SLOWED,
    SPIT,
    last_card,
    mashed,
    pair,
    plain,
    slam,
    table,
    thief,
)

NAMES = {1: "Ada", 2: "Bo", 3: "Cy"}
COLUMNS = """
[[player]]
pads = [17, 22]
columns = [4, 5, 6, 7, 8]
[[player]]
pads = [27, 23]
columns = [9, 10, 11, 12, 13]
"""


def told(game, seat=1):
    return [why.words for why in game.view.explanations if why.seat == seat]


@pytest.mark.parametrize(("words", "reason", "play"), SLAMWICH + SPIT, ids=[case[1] for case in SLAMWICH + SPIT])
def test_the_view_and_the_event_give_the_same_reason(words, reason, play):
    game = play()
    game.at(game.match.now_ns / MS + 6)
    (why,) = (why for why in game.view.explanations if why.seat == 1)
    assert (why.words, why.reason) == (words, reason) and len(why.tag) <= 5
    event = [item for item in game.log if isinstance(item, Event) and item.about == 1 and item.explain()][-1]
    assert event.to_json()["reason"] == reason and "Ada" in event.tell(NAMES)


def test_those_cases_are_all_the_reasons():
    for cases, reasons in ((SLAMWICH, [*PileReason, *ThiefReason]), (SPIT, [*SpitReason, *Misfit])):
        assert {Explanation.of(1, reason).reason for reason in reasons} <= {reason for _, reason, _ in cases}


def test_a_narrower_reason_keeps_the_wider_one_as_why():
    (event,) = slamwich(*PLAIN, pile="thief").tap(500, "1.slap").events("ignored")
    assert event.to_json()["why"] == "there was nothing to slap"
    assert event.tell(NAMES).endswith("cards that were dealt face up cannot be slapped.")


TABLES = [
    *(("slamwich", {"thief_call": call}) for call in ("honour", "pad")),
    *(
        ("spit", {"controls": controls, "stuck_ms": 1500, "mash_misses": 2})
        for controls in ("piles", "columns", "select")
    ),
]


@pytest.mark.parametrize("preset", ["classic", "party", "strict"])
@pytest.mark.parametrize(("game", "rules"), TABLES, ids=str)
def test_every_hit_at_the_table_shows_an_effect_or_a_reason(game, rules, preset):
    chance = random.Random(f"{game}{rules}{preset}")
    settings = COLUMNS.replace("columns", "handicap_ms = 300\ncolumns", 1)
    hands = [[*"57576", *"56" * 5, *"666"], [*"7565"]] if game == "spit" else None
    options = {"rules": {"preset": preset, **rules}, "seed": chance.randrange(1000), "hands": hands}
    at = VirtualTable(game, players=2, settings=settings, **options)
    roles = ["slap", "flip", "flip", "flip"] if game == "slamwich" else ["left", "right", "col1", "col2", "col5"]
    explained = acted = 0
    for _ in range(80):
        if at.wait(chance.choice((150, 150, 300, 900, 2500))).screen != "game":
            break
        seat, before, seen = chance.choice((1, 2)), at.view, len(at.events())
        if at.hit(seat, chance.choice(roles), held_ms=50, then_ms=70).screen != "game":
            break
        events = [event for event in at.events()[seen:] if event.about == seat]
        if any(why.seat == seat for why in at.view.explanations):
            explained += 1
        elif at.view.countdown and not before.countdown and not events:
            continue  # The countdown let go of the card that this hit chose.
        else:
            assert not any(event.explain() for event in events), at
            assert own_doing(at.view, seat, events) != own_doing(before, seat, events), at
            acted += 1
    assert explained and acted


def own_doing(view, seat, events):
    """The part of a view that this seat's hit could have changed, so that a clock's tick cannot pass for an effect."""
    raced = view.verdict and [finish for finish in view.verdict.finishes if finish.seat == seat]
    chosen = view.sides[seat - 1].selected if view.game == "spit" else None
    return raced, chosen, events and replace(view, explanations=())


def test_a_pad_that_the_game_does_not_use_is_explained():
    at = VirtualTable("slamwich", settings=COLUMNS)
    at._strike(next(pad for pad in at._settings.sensors if (pad.place, pad.role) == (2, "col1")), 30, 100)
    assert [(why.seat, why.words) for why in at.view.explanations] == [(2, "No use in this game")]


def test_words_come_and_go_on_the_screen_by_themselves_and_wait_out_a_pause():
    at = VirtualTable("slamwich", hands=[hand.split() for hand in PLAIN]).flip(2, then_ms=100)
    at.command("pause").wait(5000).command("resume").until("game")
    assert [why.words for why in at.view.explanations] == ["Flipped out of turn"]
    assert at.wait(1300).view.explanations and not at.wait(200).view.explanations


def test_a_good_move_takes_its_players_words_down():
    game = plain().tap(2300, "1.flip", "2.flip").tap(2600, "1.flip")
    assert (told(game, 1), told(game, 2)) == ([], ["Flipped out of turn"])


def test_a_bot_is_not_told_and_its_wait_is_no_cue():
    assert pair(seats=[{"bot": "easy", "handicap_ms": 400}, {}]).tap(2500, "1.slap").view.explanations == ()


def test_the_prompt_to_shout_goes_when_it_is_too_late():
    game = thief("mic")
    assert game.match.next_tick(1500 * MS) == 3000 * MS
    assert (game.at(2999).view.call, game.at(3000).view.call) == ("mic", None)


class TestSecrets:
    @pytest.mark.parametrize(
        "hits",
        [[(2050, "1.slap")], [(2050, "2.slap"), (4000, "2.slap")], [(2300, "1.flip")], [(2600, "2.flip")]],
        ids=["too soon", "slipped", "guard", "out of turn"],
    )
    def test_the_words_are_the_same_with_and_without_a_pattern(self, hits):
        games = plain(), pair()
        for ms, name in hits:
            without, over = (game.tap(ms, name).view.explanations for game in games)
            assert without == over != ()

    def test_so_are_a_ghosts_and_those_for_dealt_cards(self):
        assert told(plain().tap(2500, "1.slap", ghost=True)) == told(pair().tap(2500, "1.slap", ghost=True)) != []
        dealt = [told(slamwich(*PLAIN, pile=pile).tap(500, "1.slap")) for pile in ("egg jelly", "egg egg", "thief")]
        assert dealt == [["Dealt cards don't count"]] * 3

    def test_and_a_flips_while_a_slap_is_being_judged(self):
        racing = pair(seats=SLOWED[::-1]).tap(2200, "2.slap").tap(2300, "1.flip")
        assert told(racing) == told(plain().tap(2300, "1.flip")) != []


class TestMashers:
    def heads(self, seats, roles):
        """When the first explanation changed, while these seats hit 20 times a second before the first flip."""
        game, changes, head = slamwich("egg", *["jelly"] * 5), [], None
        for ms in range(0, 7000, 10):
            for seat in seats:
                if ms % 50 == seat % 5 * 10:
                    game.tap(ms, f"{seat}.{roles[ms // 50 % len(roles)]}")
            if (now := game.at(ms).view.explanations[:1]) != head and now:
                head = now
                changes.append(ms)
        return changes

    def test_the_same_hit_again_changes_nothing(self):
        assert len(self.heads([2], ["slap"])) == 1

    @pytest.mark.parametrize("seats", [[2], [2, 3, 4, 5, 6]])
    def test_the_line_stays_long_enough_to_read(self, seats):
        changes = self.heads(seats, ["slap", "flip"])
        assert min(later - ms for ms, later in pairwise(changes)) * MS >= STEADY_NS

    def test_a_penalty_comes_first_and_is_not_talked_over(self):
        game = flipped(*PLAIN, "salad", flips=1).tap(1400, "3.flip").tap(1500, "1.slap").tap(2400, "1.slap")
        assert [why.words for why in game.view.explanations] == ["No match. Pays a card", "Flipped out of turn"]
        assert game.at(1500 + SHOWN_NS / MS).view.explanations == ()

    def test_no_card_comes_later(self):
        def flips(mash):
            at = VirtualTable("slamwich", hands=[hand.split() for hand in PAIR], rules={"auto_flip_ms": 1000})
            for _ in range(25):
                at.flip(3 - at.view.turn, held_ms=50, then_ms=200) if mash else at.wait(200)
            return [event.ns for event in at.events("flip")], len(at.events(Ignored))

        assert flips(True)[0] == flips(False)[0] and flips(True)[1] > 3


class TestSpit:
    def test_the_card_that_missed_is_marked_while_the_lock_lasts(self):
        game = table("columns").tap(3500, "1.col3")
        assert [game.at(ms).view.sides[0].missed for ms in (3510, 4499, 4500)] == [2, 2, None]
        assert table("piles", "4 5 K 2 J").tap(3500, "1.left").at(3510).view.sides[0].missed is None

    @pytest.mark.parametrize(("preset", "misses"), [("classic", 6), ("party", 4)])
    def test_the_warning_comes_one_miss_before_sitting_out(self, preset, misses):
        game = table("columns", rules={"preset": preset, "stuck_ms": 0})
        rights = [game.tap(4000 + 9000 * n, "1.col1").at(4010 + 9000 * n).view.sides[0].slam for n in range(misses)]
        assert rights == [*[SlamRight.SAFE] * (misses - 2), SlamRight.LAST_CHANCE, SlamRight.LOST]

    def test_a_lock_that_the_slam_ended_is_no_longer_spoken_of(self):
        assert told(last_card().tap(3900, "1.left").tap(4000, "2.left").at(4010)) == []

    @pytest.mark.parametrize(
        ("play", "ending", "story"),
        [
            (lambda: slam().tap(4600, "2.left").at(4700), Ending.SLAM, "Bo slams first."),
            (lambda: mashed().tap(4600, "2.left").at(4700), Ending.UNOPPOSED, "Bo slams alone: Ada sits out."),
            (lambda: slam().at(9500), Ending.NOBODY_SLAMMED, "No slam."),
            (lambda: spit("4 9", "K").at(3100), Ending.NO_STOCK, "There is no slam."),
            (
                lambda: (
                    spit(tableau("4 4 K 2 J", "7 7"), "8", "piles", {"mash_misses": 1, "lock_ms": 100})
                    .tap(3100, "1.left", "2.right")
                    .tap(3400, "2.right")
                    .tap(4000, "2.left")
                    .at(9500)
                ),
                Ending.BOTH_OUT,
                "Both sit out the slam.",
            ),
        ],
    )
    def test_the_verdict_says_how_the_round_ended(self, play, ending, story):
        game = play()
        assert game.view.ending is ending and game.events("round")[0].tell(NAMES).startswith(story)
