"""A Pi with no clock starts again at the time at which it stopped, whether that was a minute ago or a week."""

import time
from contextlib import closing
from dataclasses import replace

import pytest

from slappad.scores import night
from slappad.scores.night import SameNight, same_night
from tests.scores.test_people import Hub, answer
from tests.scores.test_scores import HOUR, at, game, wins


def unset(hours, boot="second", booted=0.1):
    return replace(at(hours, boot, booted), trusted=False)


@pytest.fixture
def hub(tmp_path):
    with closing(Hub(tmp_path)) as hub:
        hub.play(game(1))
        hub.restart(unset(0.2))
        assert tonight(hub) is None
        yield hub


def tonight(hub):
    """None while it is in doubt."""
    scores = hub.scores
    assert not (scores.night_in_doubt and scores.tonight)
    return None if scores.night_in_doubt else wins(scores.tonight)


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (unset(1, "first", -1), SameNight.SURELY),
        (at(1, "second", 0.9), SameNight.SURELY),
        (unset(0.2), SameNight.PERHAPS),
        (unset(-0.5, booted=-0.6), SameNight.PERHAPS),
        (unset(7, booted=6.9), SameNight.NO),
        (unset(0.2, booted=-6), SameNight.NO),
        (at(168, "second", 167), SameNight.NO),
    ],
)
def test_whether_two_moments_are_one_night(now, expected):
    assert same_night(at(0), now) is expected


def test_the_same_party_goes_on_and_is_asked_about_again_only_after_another_boot(hub):
    answer(hub.keeper.keep_night())
    hub.restart()
    assert tonight(hub) == {"Red": 1}
    hub.restart(unset(0.4, "third", 0.3))
    assert tonight(hub) is None
    hub.keeper.keep_night()
    hub.play(game(2))
    assert tonight(hub) == {"Red": 2}


def test_a_new_night_is_never_in_doubt_before_its_first_game(hub):
    answer(hub.keeper.new_night())
    hub.restart(unset(0.4, "third", 0.3))
    hub.keeper.keep_night()
    assert tonight(hub) == {}
    hub.play(game(2, "Bo"))
    assert (tonight(hub), wins(hub.scores.all_time)) == ({"Bo": 1}, {"Bo": 1, "Red": 1})


def test_a_game_that_ends_unanswered_starts_a_new_night_but_one_that_was_stored_already_does_not(hub):
    hub.play(game(1))
    assert tonight(hub) is None
    hub.play(game(2, "Bo"))
    assert tonight(hub) == {"Bo": 1}


@pytest.mark.parametrize(
    ("now", "expected"),
    [(at(0.5, "second", 0.3), {"Red": 1}), (at(168, "second", 167.8), {}), (unset(6.2), {})],
    ids=["NTP after a power cut", "NTP after a week", "six hours on"],
)
def test_the_clock_settles_it_and_a_late_answer_changes_nothing(hub, now, expected):
    hub.now = now
    assert tonight(hub) == expected
    hub.keeper.keep_night()
    assert tonight(hub) == expected


def test_a_night_that_was_kept_survives_the_clock_being_set_and_a_reboot(hub):
    answer(hub.keeper.keep_night())
    hub.now = at(72, "second", 71.8)
    assert tonight(hub) == {"Red": 1}
    hub.restart(at(73, "third", 72.9))
    assert tonight(hub) == {"Red": 1}


@pytest.mark.parametrize(
    ("chip_behind_s", "timesyncd", "kernel", "is_set"),
    [
        pytest.param(None, False, False, False, id="a Pi with no network"),
        pytest.param(1.7e9, False, False, False, id="a Pi 5 with no battery"),
        pytest.param(1, False, False, True, id="a PC"),
        pytest.param(-13 * HOUR, False, False, True, id="a chip on local time"),
        pytest.param(None, True, False, True, id="timesyncd, earlier today"),
        pytest.param(None, False, True, True, id="chrony"),
    ],
)
def test_which_clocks_are_believed(tmp_path, monkeypatch, chip_behind_s, timesyncd, kernel, is_set):
    monkeypatch.setattr(night.sys, "platform", "linux")
    monkeypatch.setattr(night, "_chip_agrees", night._chip_agrees.__wrapped__)
    monkeypatch.setattr(night, "_CHIP", tmp_path / "since_epoch")
    monkeypatch.setattr(night, "_SYNCHRONISED", tmp_path if timesyncd else tmp_path / "absent")
    monkeypatch.setattr(night, "_kernel_is_synchronised", lambda: kernel)
    if chip_behind_s:
        night._CHIP.write_text(f"{time.time() - chip_behind_s:.0f}\n")
    assert night.clock_is_set() is is_set
