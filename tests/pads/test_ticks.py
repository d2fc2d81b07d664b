from types import SimpleNamespace

import pytest

from slappad.pads import callbacks
from slappad.pads.callbacks import TickClock
from slappad.units import MS, SECOND

WRAP = 2**32


class WrappingFactory:
    """Counts as pigpio does, in microseconds on 32 bits, and here 100 ppm fast."""

    def __init__(self, clock):
        self._clock = clock

    def at(self, ns):
        return (round(ns * 1.0001 / 1000) + WRAP - 105_000_000) % WRAP

    def ticks(self):
        return self.at(self._clock.ns)

    def ticks_diff(self, later, earlier):
        return (later - earlier) % WRAP / 1e6


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(ns=100 * SECOND, monotonic_ns=lambda: clock.ns)
    monkeypatch.setattr(callbacks, "time", clock)
    return clock


def test_a_drifting_counter_is_followed_across_its_wraps(clock):
    factory = WrappingFactory(clock)
    mapping = TickClock(factory)
    for _ in range(3000):
        clock.ns += 3 * SECOND
        edge_ns = clock.ns - 5 * MS
        assert mapping.to_ns(factory.at(edge_ns), clock.ns) == pytest.approx(edge_ns, abs=1 * MS)


def test_monotonic_seconds_are_taken_as_they_are_but_never_from_the_future(clock):
    mapping = TickClock(SimpleNamespace(ticks=lambda: clock.ns / SECOND))
    assert mapping.to_ns(100.123456789, 200 * SECOND) == 100_123_456_789
    assert mapping.to_ns(1.7e9, 200 * SECOND) == 200 * SECOND
