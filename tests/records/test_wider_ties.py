"""A record's `tie_ms` line, which a gamepad on the page writes."""

import json

import pytest

from slappad.records.record import parse_record
from slappad.records.replay import Replay
from tests.games.spit.test_moves import ONE, TWO

PAIR = {"game": "slamwich", "deal": {"hands": [["egg", "jelly"], ["egg", "bacon"]]}}
FLIPS = [{"ms": 1000, "pad": "1.flip"}, {"ms": 2000, "pad": "2.flip"}]
RACES = {
    "slamwich": (PAIR, FLIPS, "slap"),
    "spit": (
        {"game": "spit", "deal": {"hands": [ONE.split(), TWO.split()]}, "rules": {"controls": "piles"}},
        [],
        "left",
    ),
}


@pytest.mark.parametrize("game", RACES)
@pytest.mark.parametrize(("widened", "gap_ms", "is_tie"), [(False, 10, False), (True, 10, True), (True, 16, False)])
def test_hits_within_it_tie_from_that_line_on(game, widened, gap_ms, is_tie):
    header, before, role = RACES[game]
    hits = [{"ms": 4000, "pad": f"1.{role}"}, {"ms": 4000 + gap_ms, "pad": f"2.{role}"}, {"ms": 4100}]
    lines = [{"slappad": 1} | header, *before, *[{"ms": 3000, "tie_ms": 16}] * widened, *hits]
    items = list(Replay(parse_record("\n".join(map(json.dumps, lines)), "record")).run())
    (ruling, *_) = [item for item in items if getattr(item, "verdict", None) or hasattr(item, "tie")]
    assert bool(getattr(ruling, "verdict", ruling).tie) == is_tie
