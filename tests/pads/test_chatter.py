"""Muting, on virtual time: the real guard and referee, with a model of the kernel's queue and of a slow hub."""

from collections import deque

import pytest

from slappad.config import parse
from slappad.pads import wired
from slappad.pads.wired import WiredSource
from slappad.referee.referee import Referee
from slappad.referee.signals import Edge, Fault, Hit, Loss, PadHealth, WiredPad
from slappad.units import MS, SECOND

NOISY, QUIET = WiredPad(1, "pad1"), WiredPad(2, "pad1")
QUEUE = 1024


class Model(WiredSource):
    def __init__(self, edges, sensor):
        self.settings = parse(f'[pads]\nsensor = "{sensor}"')
        super().__init__(self.settings)
        self.ns = self.taken = 0
        self.coming = deque(sorted(edges, key=lambda edge: edge.ns))
        self._queue, self._down, self._muted = deque(maxlen=QUEUE), {}, set()

    def monotonic_ns(self):
        return self.ns

    def spend(self, ns):
        self.ns += ns
        while self.coming and self.coming[0].ns <= self.ns:
            edge = self.coming.popleft()
            self._down[edge.pad] = edge.down
            if edge.pad not in self._muted:
                self._queue.append(edge)

    def _take(self):
        edges = list(self._queue)
        self._queue.clear()
        self.taken += len(edges)
        return edges, len(edges) == QUEUE

    def _is_down(self, pad):
        return self._down.get(pad, False)

    def _listen(self, muted):
        self._muted = set(muted)

    def _claim(self): ...
    def _free(self): ...


@pytest.fixture
def judge(monkeypatch):
    def run(edges, sensor="button", ns_per_edge=0, stall_ns=0):
        source = Model(edges, sensor)
        monkeypatch.setattr(wired, "time", source)
        referee, found = Referee(source.settings.sensors, source.settings.pads), []
        source.open(lambda: None)
        source.spend(stall_ns)
        while source.ns < edges[-1].ns + 3 * SECOND:
            batch = source.drain(source.ns)
            referee.submit(batch.signals)
            found += referee.release(batch.complete_ns)
            source.spend(MS + ns_per_edge * len(batch.signals))
        return found, source.taken

    return run


def square(pad, hertz, start_ns, length_ns):
    times = range(start_ns, start_ns + length_ns, round(SECOND / hertz / 2))
    return [Edge(pad, ns, index % 2 == 0) for index, ns in enumerate(times[: len(times) // 2 * 2])]


def hits(found, pad):
    return [each.ns for each in found if isinstance(each, Hit) and each.pad == pad]


def faults(found):
    return [each.fault for each in found if isinstance(each, PadHealth)]


@pytest.mark.parametrize("ns_per_edge", [0, 100_000, 300_000])
def test_chatter_costs_the_others_nothing_even_on_a_hub_too_slow_to_keep_up(judge, ns_per_edge):
    taps, noise = square(QUIET, 4, 10 * MS, 5 * SECOND), square(NOISY, 5000, MS, 5 * SECOND)
    found, taken = judge(taps + noise, ns_per_edge=ns_per_edge)
    assert hits(found, QUIET) == [edge.ns for edge in taps if edge.down]
    assert hits(found, NOISY) == [MS]
    assert faults(found) == [Fault.CHATTERING, None]
    assert not any(isinstance(each, Loss) for each in found)
    assert taken < len(noise) / 15


@pytest.mark.parametrize("ring_ms", [10, 30, 45, 80, 120])
@pytest.mark.parametrize("hertz", [300, 1000, 4000])
def test_each_slap_of_a_ringing_piezo_is_one_hit_and_no_fault(judge, hertz, ring_ms):
    slaps = range(MS, 2 * SECOND, 250 * MS)
    found, _ = judge([edge for ns in slaps for edge in square(NOISY, hertz, ns, ring_ms * MS)], "piezo")
    assert hits(found, NOISY) == list(slaps)
    assert faults(found) == []


def test_ringing_that_ended_during_a_stall_does_not_deafen_the_pad_after_it(judge):
    edges = square(NOISY, 1000, MS, 100 * MS) + square(NOISY, 1000, 210 * MS, 2 * MS)
    assert hits(judge(edges, "piezo", stall_ns=200 * MS)[0], NOISY) == [MS, 210 * MS]


def test_a_release_whose_press_was_dropped_is_no_hit(judge):
    edges = [Edge(QUIET, MS, True), *square(NOISY, 5000, 2 * MS, 200 * MS), Edge(QUIET, 190 * MS, False)]
    found, _ = judge(edges, stall_ns=200 * MS)
    assert hits(found, QUIET) == []
    assert [loss.ns <= MS and loss.until_ns >= 100 * MS for loss in found if isinstance(loss, Loss)] == [True]
