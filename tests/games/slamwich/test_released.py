"""Games that 1.1.0 recorded, with mashers, handicaps and calls. Each has a slap that today's rules would ignore."""

from pathlib import Path

import pytest

from slappad.engine.game import RULEBOOK
from slappad.records.record import parse_record
from slappad.records.replay import Replay


def difference(text):
    replay = Replay(parse_record(text, "the record"))
    rulings = [item for item in replay.run() if getattr(item, "ruling", False)]
    assert len(rulings) > 5
    return replay.difference


@pytest.mark.parametrize("name", ["classic", "party-pad", "strict-mic"])
def test_it_gets_the_same_rulings_by_its_own_rulebook_and_no_other(name):
    text = (Path(__file__).with_name("version-1.1") / f"{name}.jsonl").read_text()
    assert difference(text) is None
    assert difference(text.replace('"rulebook": 3', f'"rulebook": {RULEBOOK}')) is not None
