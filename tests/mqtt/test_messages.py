import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slappad.mqtt import messages
from slappad.mqtt.messages import Games, SharedGame, parse_message
from slappad.table.news import GameResult, PlayerResult

PAGE = (Path(__file__).parents[2] / "docs" / "developers" / "sharing.md").read_text("utf-8")
PLAYER = {"name": "Zoë", "bot": False, "won": True, "reactions_ms": [400, 500.5], "slips": 0}


def message(player=None, **game):
    games = [{"id": "a", "game": "spit", "players": [PLAYER | (player or {})], "age_s": 1} | game]
    return json.dumps({"sender": "x", "kind": "games", "games": games}).encode()


BAD = {
    "empty": b"",
    "not JSON": b"hello",
    "not UTF-8": b'"\xff"',
    "a list": b"[]",
    "nested": b"[" * 100_000,
    "another kind": json.dumps({"sender": "x", "kind": "\x1b" * 5000}).encode(),
    "a wildcard for a sender": b'{"sender": "#", "kind": "have", "summary": {}}',
    "too few groups": b'{"sender": "x", "kind": "want", "groups": [1], "start": 0}',
    "too large": message(padding="x" * messages.LARGEST_MESSAGE),
    "no id": message(id=""),
    "a line break in the id": message(id="a\n"),
    "ends in the future": message(age_s=-1),
    "a crowd": message(players=[PLAYER] * (messages.MOST_PLAYERS + 1)),
    **{f"name {name!a}": message({"name": name}) for name in (" ", "x" * 41, "\x1b[2J", "\0", "\u202ea", "\ud800", 7)},
    **{f"reaction {ms}": message({"reactions_ms": [ms]}) for ms in (-1, 1e300, float("nan"), float("inf"), "4", None)},
    "too many reactions": message({"reactions_ms": [1] * (messages.MOST_REACTIONS + 1)}),
    **{f"slips {slips}": message({"slips": slips}) for slips in (-1, 2**64, 0.5)},
    "won twice": message({"won": 2}),
}


def test_a_good_message_is_read():
    (game,) = parse_message(message({"name": "Zoe\u0308"})).games
    assert game.result == GameResult("a", "spit", (PlayerResult("Zoë", False, True, (400, 500.5), 0),))


@pytest.mark.parametrize("case", BAD)
def test_a_bad_one_is_refused_with_a_short_reason(case):
    with pytest.raises(ValueError, match=r"^.{10,160}$"):
        parse_message(BAD[case])


players = st.builds(PlayerResult, st.text(), st.booleans(), st.booleans(), st.tuples(st.floats()), st.integers())


@given(st.builds(GameResult, st.text(), st.text(), st.lists(players, max_size=10).map(tuple)))
def test_whatever_a_table_has_stored_the_others_accept(result):
    sent = Games(sender="x", kind="games", games=(SharedGame.of(result),))
    assert parse_message(sent.model_dump_json().encode()) == sent


def test_the_largest_game_fits_in_a_message():
    player = PlayerResult("🥪" * 40, False, False, (1.2345678901234567e-100,) * 2000, 10**9)
    sent = Games(sender="x", kind="games", games=(SharedGame.of(GameResult("a", "spit", (player,) * 9)),))
    assert parse_message(sent.model_dump_json().encode()) == sent


def test_the_manuals_examples_are_valid_and_its_limits_are_the_real_ones():
    examples = re.findall(r'^\{"sender".*$', PAGE, re.MULTILINE)
    assert {parse_message(line.encode()).kind for line in examples} == {"have", "games"}
    for limit in (messages.MOST_GAMES, messages.MOST_PLAYERS, messages.MOST_REACTIONS, messages.MOST_SLIPS):
        assert f" {limit:,} " in PAGE
    assert f"{messages.LARGEST_MESSAGE // 1024} KiB" in PAGE
