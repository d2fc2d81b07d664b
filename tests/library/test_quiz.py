"""`Pads` as a teacher uses it. Every press has its stamp before the clock runs, so a busy computer changes nothing."""

import threading
import time
from contextlib import ExitStack, closing

import pytest

from slappad import Pads
from slappad.library import pads as library
from slappad.units import MS
from tests.pads.usb.sockets import BUZZ, Sockets, red

PATIENCE_S = 30


class Quiz:
    """Times are in milliseconds from when the pads were opened. The program's own clock stands where it is put."""

    def __init__(self, buzz):
        self._buzz, self._origin_ns, self._started_ns = buzz, time.monotonic_ns(), None
        self.now_ms = 0

    def clock(self):
        if threading.current_thread() is threading.main_thread():
            return self._origin_ns + self.now_ms * MS
        return self._origin_ns + (time.monotonic_ns() - self._started_ns if self._started_ns else 0)

    def open(self, **options):
        self.pads = Pads(source="usb", **options)
        self._origin_ns = time.monotonic_ns() + 30 * MS
        return self.pads

    def press(self, player, *times_ms):
        """Down at the first of these times, up at the second, and so on."""
        for index, ms in enumerate(times_ms if len(times_ms) > 1 else (times_ms[0], times_ms[0] + 10)):
            self._buzz.report({red(player): 1 - index % 2}, self._origin_ns + ms * MS)

    def ask(self, ms, **clearing):
        self.now_ms = ms
        self.pads.clear(**clearing)

    def players(self, **waiting):
        self._started_ns = self._started_ns or time.monotonic_ns()
        self.race = self.pads.wait_for_race(**waiting or {"timeout": PATIENCE_S})
        return self.race and [each.player for each in self.race.finishers]


@pytest.fixture
def quiz(tmp_path, monkeypatch):
    with closing(Sockets(tmp_path, monkeypatch)) as sockets, ExitStack() as stack:

        def open_quiz(**options):
            quiz = Quiz(sockets.plug(BUZZ, 1))
            monkeypatch.setattr(library, "monotonic_ns", quiz.clock)
            stack.enter_context(quiz.open(**options))
            return quiz

        yield open_quiz


def test_presses_too_close_to_call_tie(quiz):
    quiz = quiz(window=0.05)
    quiz.press(1, 10)
    quiz.press(2, 15)
    assert sorted(quiz.players()) == [1, 2]
    assert quiz.race.tie and [each.tied for each in quiz.race.finishers] == [True, True]


def test_a_lone_bouncing_press_is_one_race_with_no_margin(quiz):
    quiz = quiz(window=0)
    quiz.press(1, 10, 11, 12, 13, 14, 60)
    assert (quiz.players(), quiz.race.margin_ms, quiz.players(within=0.1)) == ([1], None, None)


def test_clear_forgets_races_both_over_and_open(quiz):
    quiz = quiz(window=0.05)
    for player, ms in (1, 10), (2, 90), (3, 110):
        quiz.press(player, ms)
    quiz.ask(100)
    assert quiz.players() == [3]


@pytest.mark.parametrize(
    ("presses_ms", "lockout", "players"),
    [
        (range(10, 400, 25), 0, [1, 2]),
        (range(10, 400, 25), 0.1, [2]),
        ((10, 50, 90, 130, 170, 210, 260, 300), 0.1, [2]),
        ((90, 100, 280, 290), 0.2, [2]),
        ((90, 100, 280, 290), 0.15, [1, 2]),
        ((110, 120), 0.2, [1, 2]),
    ],
    ids=["no lock-out", "drumming", "drumming too evenly to make hits", "too soon", "served", "in time"],
)
def test_a_press_before_the_question_locks_that_player_out_and_each_further_one_does_again(
    quiz, presses_ms, lockout, players
):
    quiz = quiz(window=0.25, lockout=lockout)
    quiz.press(1, *presses_ms)
    quiz.press(2, 310)
    quiz.ask(100)
    assert quiz.players() == players


def test_a_race_that_began_in_time_is_given_however_late_it_is_decided(quiz):
    quiz = quiz(window=0.2)
    quiz.press(1, 70)
    quiz.press(2, 150)
    assert quiz.players(within=0.1) == [1, 2]


@pytest.mark.parametrize("window", [0, 0.1])
def test_a_race_that_began_too_late_is_kept_for_the_next_wait(quiz, window):
    quiz = quiz(window=window)
    quiz.press(1, 51)
    assert quiz.players(timeout=0) is None
    time.sleep(0.1)
    assert (quiz.players(within=0.05), quiz.players()) == (None, [1])


def test_a_question_is_reopened_without_those_who_were_wrong_and_waits_for_none_of_them(quiz):
    quiz = quiz(window=60)
    for player in (1, 2, 3, 4):
        quiz.press(player, 20 * player)
    quiz.ask(0, without=[1, 3])
    assert quiz.players() == [2, 4]


def test_closing_ends_a_wait_for_a_race_that_is_still_open(quiz):
    quiz = quiz(window=60)
    quiz.press(1, 0)
    threading.Timer(0.2, quiz.pads.close).start()
    with pytest.raises(library.UserError, match="closed"):
        quiz.players(within=0.01)
