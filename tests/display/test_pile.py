"""What the panel adds to a pile's cards, in both layouts."""

import pytest

from slappad import RANKS, DisplaySettings
from slappad.display.render import render
from tests.display.scenes import CARDS, SLAMWICH, changed

pytestmark = pytest.mark.parametrize("seating", ["face-to-face", "round"])


def pictures(scenes, seating):
    return len({render(scene, DisplaySettings(seating=seating)).tobytes() for scene in scenes})


@pytest.mark.parametrize("scene", [SLAMWICH["play"], CARDS["slapjack"]], ids=["food", "ranks"])
def test_a_penalty_card_is_marked_wherever_it_lies(scene, seating):
    assert pictures((changed(scene, penalties=marked) for marked in ((), (0,), (1,), (2,))), seating) == 4


def test_every_rank_can_be_told_on_top_fourth_and_first(seating):
    run, top_bottom = changed(CARDS["slapjack"], depth=4), CARDS["top-bottom"]
    assert pictures((changed(run, top=("2", "3", "4", rank)) for rank in RANKS), seating) == 13
    assert pictures((changed(run, top=(rank, "2", "3", "4")) for rank in RANKS), seating) == 13
    assert pictures((changed(top_bottom, first=rank) for rank in RANKS), seating) == 13
