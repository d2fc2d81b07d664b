"""What holds whatever the players do."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slappad.cards import RANKS
from slappad.engine.rules import COLUMN_ROLES
from slappad.games.slamwich.cards import deck
from slappad.referee.signals import Hit, Pad
from slappad.table.inputs import Shout
from slappad.units import MS, SECOND
from tests.games.script import Script

pytestmark = pytest.mark.slow

#: Gaps that land on the rules' edges, as well as between them.
GAPS = st.sampled_from([0, 0.02, 0.05, 1, 50, 100, 300, 400, 500, 700, 1500, 2000, 3000, 8000]).map(lambda ms: ms * MS)
HANDICAPS = st.sampled_from([0, 0, 250])

SLAMWICH = st.fixed_dictionaries(
    {
        "game": st.just("slamwich"),
        "seed": st.integers(0, 10**6),
        "sensor": st.sampled_from(["button", "piezo"]),
        "seats": st.lists(
            st.fixed_dictionaries({"handicap_ms": HANDICAPS}, optional={"pads": st.just({"slap": "button"})}),
            min_size=2,
            max_size=6,
        ),
        "rules": st.fixed_dictionaries(
            {"thief_call": st.sampled_from(["honour", "pad", "mic"]), "preset": st.sampled_from(["classic", "party"])},
            optional={
                "knock_out": st.booleans(),
                "pattern_stops_muncher": st.booleans(),
                "equal_muncher_pays": st.booleans(),
                "out_at_once": st.booleans(),
                "penalty_under": st.booleans(),
                "slip_moves_turn": st.booleans(),
                "flip_guard_ms": st.just(0),
                "verdict_ms": st.just(0),
            },
        ),
    }
)
SPIT = st.fixed_dictionaries(
    {
        "game": st.just("spit"),
        "seed": st.integers(0, 10**6),
        "seats": st.lists(st.fixed_dictionaries({"handicap_ms": HANDICAPS}), min_size=2, max_size=2),
        "rules": st.fixed_dictionaries(
            {"controls": st.sampled_from(["piles", "columns", "select"])},
            optional={"verdict_ms": st.just(0), "fill": st.just("top")},
        ),
    }
)
ROLES = {"slamwich": ("slap", "flip", "flip"), "spit": ("left", "right", *COLUMN_ROLES)}


@st.composite
def games(draw, headers):
    """A game, and inputs for it. Bots play too, so that it gets as far as short hands and the last round."""
    header = draw(headers)
    chance, seats = draw(st.randoms(use_true_random=True)), len(header["seats"])
    gaps = draw(st.lists(GAPS, min_size=3, max_size=8))
    for seat in header["seats"]:
        seat["bot"] = "hard" if "pads" not in seat and draw(st.booleans()) else None
    inputs, ns = {}, 0
    for _ in range(300):
        ns += round(chance.choice(gaps))
        pad = Pad(chance.randint(1, seats), chance.choice(ROLES[header["game"]]))
        inputs[ns, pad] = Shout(ns) if chance.random() < 0.05 else Hit(pad, ns, ghost=chance.random() < 0.05)
    return header, list(inputs.values()), chance


def start(header, inputs):
    game = Script(**header)
    game.match.seat_bots()
    for item in inputs:
        game.send(item)
    return game


def steps(game, most=1500):
    for _ in range(most):
        if game.game.winner:
            return
        assert game.game.deadline() is not None, "nothing would ever happen again"
        before = game.game.state()
        yield before, list(game.match.advance(game.match.deadline()))


@settings(max_examples=150)
@given(games(SLAMWICH))
def test_all_55_cards_are_always_accounted_for_and_slamwich_never_locks_up(case):
    game, whole = start(*case[:2]), sorted(deck())
    for _ in steps(game):
        state = game.game.state()
        assert sorted(card for cards in (*state["hands"], state["pile"]) for card in cards) == whole
        assert not any(state["hands"][seat - 1] for seat in state["out"])
        assert game.view.turn is None or state["hands"][game.view.turn - 1]


@settings(max_examples=60)
@given(games(SPIT))
def test_spit_keeps_52_cards_accepts_no_illegal_play_and_can_always_go_on(case):
    game = start(*case[:2])
    for before, happened in steps(game):
        state = game.game.state()
        places = (*state["columns"][0], *state["columns"][1], *state["stocks"], *state["piles"])
        assert Counter(card for cards in places for card in cards) == dict.fromkeys(RANKS, 4)
        tops = {name: pile[-1:] for name, pile in zip(("left", "right"), before["piles"], strict=True)}
        for event in happened:
            if getattr(event, "name", None) == "play":
                assert (RANKS.index(event.card) - RANKS.index(tops[event.pile][0])) % 13 in (1, 12)
                assert [event.card] in [column[-1:] for column in before["columns"][event.seat - 1]]
                tops[event.pile] = [event.card]
        for column, seen in zip(state["columns"][0], game.view.sides[0].columns, strict=True):
            assert len(set(column[seen.face_down :])) == bool(column)


@pytest.mark.parametrize("headers", [SLAMWICH, SPIT], ids=["slamwich", "spit"])
@settings(max_examples=50)
@given(data=st.data())
def test_neither_the_order_of_arrival_nor_the_hubs_pace_changes_anything(headers, data):
    header, inputs, chance = data.draw(games(headers))
    end_ns = inputs[-1].ns + SECOND
    in_one_go = list(start(header, inputs).match.advance(end_ns))
    shuffled, in_steps = start(header, chance.sample(inputs, len(inputs))), []
    for ns in (*sorted(chance.randint(0, end_ns) for _ in range(100)), end_ns):
        in_steps += shuffled.match.advance(ns)
    assert in_steps == in_one_go
