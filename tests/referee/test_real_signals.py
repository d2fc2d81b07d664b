"""What real switches and piezos do: spikes, contacts that reopen, slow releases, rebounds and ghosts."""

from random import Random

import pytest

from slappad.config.timing import Timing
from slappad.referee.referee import LONGEST_PROOF_NS, Referee
from slappad.referee.signals import Edge, Fault, Hit, PadHealth, Release, Sensor, WiredPad
from slappad.units import MS, SECOND, from_ms
from tests.referee.test_referee import BUTTON, OTHER, PIEZO, SENSORS, edges, findings, hit_times


def spike(pad, ms, width_ms):
    """With no width, as the kernel reports one: a single edge, read as a release."""
    return edges(pad, ms, ms + width_ms) if width_ms else [Edge(pad, from_ms(ms), False)]


WIDTHS = pytest.mark.parametrize("width_ms", [0, 42e-6, 0.001, 0.004])


@WIDTHS
@pytest.mark.parametrize("pad", [BUTTON, PIEZO])
def test_spikes_are_counted_and_are_no_hits(pad, width_ms):
    referee = Referee(SENSORS, Timing())
    referee.submit(edge for ms in (100, 100.3, 101, 300) for edge in spike(pad, ms, width_ms))
    assert (referee.release(SECOND), referee.spikes) == ([], {pad: 2})


@pytest.mark.parametrize(("pad", "pulse_ms"), [(BUTTON, 1), (BUTTON, 0.25), (PIEZO, 0.06)])
def test_a_short_pulse_is_a_hit(pad, pulse_ms):
    assert hit_times(edges(pad, 100, 100 + pulse_ms)) == [100]


@WIDTHS
def test_a_press_that_begins_like_a_spike_keeps_its_first_edges_time_and_its_place(width_ms):
    found = findings(spike(BUTTON, 100, width_ms) + edges(BUTTON, 101.5, 200) + edges(OTHER, 100.4, 200))
    assert [(hit.pad, hit.ns / MS) for hit in found] == [(BUTTON, 100), (OTHER, 100.4)]


@WIDTHS
@pytest.mark.parametrize("lead_ms", [-0.02, 0, 0.02])
@pytest.mark.parametrize("later_ms", [0.3, 1.5, 5, 19])
def test_a_spike_from_the_winners_wire_does_not_backdate_the_losers_press(width_ms, lead_ms, later_ms):
    signals = spike(BUTTON, 100 + lead_ms, width_ms) + edges(OTHER, 100, 200) + edges(BUTTON, 100.05 + later_ms, 200)
    assert hit_times(signals) == [100, pytest.approx(100.05 + later_ms)]


@WIDTHS
@pytest.mark.parametrize("before_ms", [3, 15])
def test_a_spike_neither_swallows_nor_dates_a_later_press(width_ms, before_ms):
    signals = edges(BUTTON, 100, 110) + spike(BUTTON, 290 - before_ms, width_ms) + edges(BUTTON, 290, 400)
    assert hit_times(signals) == [100, 290]


def test_a_hole_that_a_spike_reveals_still_marks_the_press_after_it():
    signals = [Edge(OTHER, 100 * MS, False, 2), Edge(BUTTON, from_ms(100.2), True, 3)]
    assert [hit.after_hole for hit in findings(signals)] == [True]


def test_a_hole_before_two_brief_edges_may_be_eithers_so_neither_is_dated_late():
    """As the kernel gave it: OTHER touched first, for 25 µs, and put a spike on BUTTON."""
    brief = [Edge(BUTTON, from_ms(100.014), False, 3), Edge(OTHER, from_ms(100.026), False, 4)]
    closing = [Edge(OTHER, from_ms(102.7), True, 5), Edge(BUTTON, from_ms(103.4), True, 6)]
    assert hit_times(brief + closing) == [100.014, 100.026]


def test_a_stream_of_spikes_cannot_hold_up_the_others():
    referee = Referee(SENSORS, Timing())
    referee.submit([*(Edge(BUTTON, ms * MS, False) for ms in range(500)), *edges(OTHER, 200.5)])
    assert [hit.pad for hit in referee.release(300 * MS)] == [OTHER]
    assert referee.settled_ns > 300 * MS - LONGEST_PROOF_NS


@pytest.mark.parametrize(("signals", "hits"), [([True], 1), ([False], 0), ([False, False], 1), ([True, False], 1)])
def test_software_that_reads_a_pulse_too_late_still_hears_it(signals, hits):
    referee = Referee(SENSORS, Timing(), software_stamps=True)
    referee.submit(Edge(BUTTON, 100 * MS + index, down) for index, down in enumerate(signals))
    assert len(referee.release(SECOND)) == hits


@pytest.mark.parametrize(("at_ms", "open_ms"), [(5, 43), (47, 43), (47, 85), (90, 85), (150, 43), (600, 65)])
def test_a_contact_that_reopens_under_the_hand_is_one_hit(at_ms, open_ms):
    assert hit_times(edges(BUTTON, 100, 100 + at_ms, 100 + at_ms + open_ms, 1000)) == [100]


def test_a_contact_that_reopens_twice_under_the_hand_is_one_hit():
    assert hit_times(edges(BUTTON, 1000, 1150, 1151, 1170, 1205, 1400)) == [1000]


@pytest.mark.parametrize(("held_ms", "longest_open_ms"), [(30, 43), (150, 43), (2000, 65)])
def test_a_held_contact_that_flickers_in_any_way_is_one_hit(held_ms, longest_open_ms):
    chance = Random(held_ms)
    for _ in range(200):
        times = [100, 100 + held_ms]
        for _ in range(chance.randint(1, 5)):
            times += [closed := times[-1] + chance.uniform(0.1, 43), closed + chance.uniform(0.3, 60)]
        times += [closed := times[-1] + chance.uniform(20, longest_open_ms), closed + 200]
        assert hit_times(edges(BUTTON, *times)) == [100], times


@pytest.mark.parametrize("after_ms", [25, 82, 140])
@pytest.mark.parametrize("scrapes_ms", [(0, 1), (0, 0.002, 0.5, 4, 6, 24), (0, 8, 60, 85)])
def test_a_contact_that_closes_again_in_a_slow_release_is_one_hit(after_ms, scrapes_ms):
    assert hit_times(edges(BUTTON, 100, 500, *(500 + after_ms + ms for ms in scrapes_ms))) == [100]


@pytest.mark.parametrize("rebound_ms", [60, 85, 120])
@pytest.mark.parametrize("pad", [PIEZO, BUTTON])
def test_a_rebound_is_no_hit(pad, rebound_ms):
    assert hit_times(edges(pad, 100, 101, 103, 104, 100 + rebound_ms, 101 + rebound_ms)) == [100]


@pytest.mark.parametrize("pad", [PIEZO, BUTTON])
@pytest.mark.parametrize("held_ms", [1, 20, 60, 122, 150])
def test_hits_200_ms_apart_all_count(pad, held_ms):
    times = range(100, 2100, 200)
    assert hit_times([edge for ms in times for edge in edges(pad, ms, ms + held_ms)]) == list(times)


def test_a_quick_press_after_a_long_one_counts():
    assert hit_times(edges(BUTTON, 100, 900, 978, 1030)) == [100, 978]


def test_a_press_after_a_lost_release_counts_even_once_the_pad_is_taken_for_stuck():
    found = findings(edges(BUTTON, 100) + edges(BUTTON, 900) + edges(BUTTON, 9000, 9100), Hit | PadHealth)
    assert found == [
        Hit(BUTTON, 100 * MS),
        Hit(BUTTON, 900 * MS),
        PadHealth(BUTTON, 5900 * MS, Fault.STUCK),
        PadHealth(BUTTON, 9000 * MS, None),
        Hit(BUTTON, 9000 * MS),
    ]


def test_a_spike_on_a_held_button_is_not_taken_for_a_press_after_a_lost_release():
    beside_a_press = edges(BUTTON, 100) + edges(BUTTON, 900, 1500) + edges(OTHER, 900.02, 950)
    assert hit_times(beside_a_press) == [100, 900.02]
    assert hit_times([Edge(BUTTON, 100 * MS, True, 1), Edge(BUTTON, 900 * MS, True, 2)]) == [100]
    assert hit_times([Edge(BUTTON, 100 * MS, True, 1), Edge(BUTTON, 900 * MS, True, 3)]) == [100, 900]


def test_a_release_whose_first_edge_was_misread_is_no_press():
    assert hit_times(edges(BUTTON, 100) + edges(BUTTON, 900, 901, 902, 903)) == [100]


def test_a_long_hold_is_timed_across_a_reopening():
    assert findings(edges(BUTTON, 0, 1500, 1543, 3000, 3001, 3002), Release)[-1] == Release(
        BUTTON, 3 * SECOND, 3 * SECOND
    )


@pytest.mark.parametrize("delay_ms", [0.25, 14, 39])
def test_before_set_up_a_hit_and_its_rebound_make_only_ghosts_on_the_next_pad(delay_ms):
    beside = WiredPad(4, "pad1")
    referee = Referee(dict.fromkeys((PIEZO, beside), Sensor.PIEZO), Timing())
    strike = (100, 101, 185, 186)
    referee.submit(edges(PIEZO, *strike) + edges(beside, *(ms + delay_ms for ms in strike)))
    assert [hit.pad for hit in referee.release(SECOND) if not hit.ghost] == [PIEZO]


def test_a_ghost_does_not_use_up_the_real_slap_that_follows():
    found = findings(edges(BUTTON, 100, 150) + edges(PIEZO, 110, 111, 190, 191))
    assert [(hit.ns / MS, hit.ghost) for hit in found if hit.pad == PIEZO] == [(110, True), (190, False)]


def test_a_thousand_seeded_presses_with_every_fault_are_a_thousand_hits():
    chance, signals, truth = Random(1), [], []
    for press in range(1000):
        pad, beside = chance.sample([BUTTON, OTHER], 2)
        times = [start := press * 700 + chance.uniform(0, 50)]
        for _ in range(2 * chance.randrange(6)):
            times.append(times[-1] + 10 ** chance.uniform(-4.5, -0.8))
        if chance.random() < 0.3:
            times += [opened := start + chance.uniform(10, 80), opened + chance.uniform(40, 85)]
        times.append(start + chance.uniform(200, 350))
        if chance.random() < 0.3:
            times += [closed := times[-1] + chance.uniform(1, 100), closed + chance.uniform(0.001, 25)]
        signals += edges(pad, *times)
        signals += (
            edge for ms in times if chance.random() < 0.1 for edge in spike(beside, ms, chance.choice([0, 42e-6]))
        )
        truth.append((pad, from_ms(start)))
    referee = Referee(SENSORS, Timing())
    referee.submit(signals)
    assert [(hit.pad, hit.ns) for hit in referee.release(1000 * SECOND)] == truth
