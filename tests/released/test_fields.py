"""JSON keys come from the names of classes and fields, so a renaming could break other people's programs."""

import json
from pathlib import Path

import pytest

from slappad.records.record import read_record
from slappad.records.replay import Replay
from tests.released.fields import OUTPUTS, RECORDS

pytestmark = pytest.mark.slow

RELEASED = json.loads(Path(__file__).with_name("fields-1.0.0.json").read_text())


@pytest.mark.parametrize("output", RELEASED)
def test_every_released_field_is_still_given_with_its_type(output):
    assert sorted(set(RELEASED[output]) - OUTPUTS[output]()) == []


@pytest.mark.parametrize("path", [path for path in RECORDS if path.name.startswith("live")], ids=lambda path: path.stem)
def test_a_game_that_it_recorded_gets_the_same_rulings(path):
    replay = Replay(read_record(path))
    rulings = [item for item in replay.run() if getattr(item, "ruling", False)]
    assert (replay.difference, len(rulings)) == (None, path.read_text().count('"event"'))
