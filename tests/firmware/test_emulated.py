"""The shipped firmware on MicroPython's rp2 port, on an emulated RP2040. All times are on the chip's own clock."""

import re

import pytest

from slappad.pads.board.install import firmware_folder
from slappad.pads.board.protocol import CLOCK_WRAP_US, Identity, Parser, start_line
from slappad.pads.board.source import CLOCK_ERROR_NS
from slappad.referee.signals import Sensor
from tests.firmware.emulator import BUILD, IMAGE, EmulatedPico, files_in
from tests.firmware.replay import PADS, Judged, begin_session, play, ringing, wires
from tests.firmware.rig import chatter, pulses, told
from tests.needs import missing

pytestmark = pytest.mark.xdist_group("emulator")

PROBE_PIN = 20
#: Prints the heap in use whenever that pin rises.
BOOT = f"""
import gc, machine
machine.Pin({PROBE_PIN}, machine.Pin.IN).irq(lambda _: print("heap", gc.mem_alloc()), machine.Pin.IRQ_RISING)
"""


@pytest.fixture(scope="module")
def booted():
    if not IMAGE.exists():
        missing(f"MicroPython for the emulated Pico (run {BUILD} as root on Debian 12)")
    pico = EmulatedPico()
    pico.install(files_in(firmware_folder()) | {"boot.py": BOOT.encode()})
    return pico


@pytest.fixture
def pico(booted):
    begin_session(booted)
    return booted


def heap_in_use(pico):
    pico.packets.clear()
    pico.drive([(0, PROBE_PIN, True), (100, PROBE_PIN, False)])
    pico.run_until(lambda: re.search(rb"heap \d+\r\n", pico.received))
    return int(re.search(rb"heap (\d+)", pico.received)[1])


def test_clean_races_are_won_within_a_millisecond_and_a_half(pico):
    for race, margin_us in enumerate([51, 55, 100, 249, 290, 320, 600, 2000]):
        first, second = race % 6, (race + 5) % 6
        changes = pulses(first, [(0, 3000)]) + pulses(second, [(margin_us, 3000)])
        take = play(pico, changes, for_us=5500, after_us=race * 37)
        judged = Judged(take)
        assert (judged.verdict.winner, judged.verdict.tie, judged.verdict.doubt) == (first + 1, None, None)
        assert judged.order == [(first, 0), (second, pytest.approx(margin_us, abs=1))]
        assert judged.decided_us <= 1500 and take.longest_pass_us <= 1000


def test_sixteen_pads_a_microsecond_apart_keep_their_order_as_the_clock_wraps(pico):
    wrap_us = (pico.now_us // CLOCK_WRAP_US + 1) * CLOCK_WRAP_US
    pico.skip_to(wrap_us - 40_000)
    begin_session(pico)
    changes = [change for place in range(16) for change in pulses(15 - place, [(place, 3000)])]
    # The first edge comes 8 µs before the wrap: `play` runs for a millisecond before it counts.
    take = play(pico, changes, for_us=6000, after_us=wrap_us - 8 - pico.now_us - 1000)
    times = [report.time_us for report in take.reports]
    assert times[0] > times[-1]
    assert Judged(take).order == [(15 - place, place) for place in range(16)]
    assert take.longest_pass_us <= 1000


def test_six_ringing_piezos_are_judged_in_order_within_four_milliseconds(pico):
    pins = [3, 0, 5, 1, 4, 2]
    take = play(pico, ringing(pins), for_us=65_000)
    judged = Judged(take, Sensor.PIEZO)
    assert judged.order == [(pin, 7 * place) for place, pin in enumerate(pins)] and judged.is_whole
    by_margin = sorted(judged.verdict.finishes, key=lambda finish: finish.margin_ns)
    assert [finish.seat - 1 for finish in by_margin] == pins and judged.verdict.doubt is None
    assert judged.decided_us <= 4000 and take.longest_pass_us <= 1000


def test_sixteen_ringing_piezos_keep_their_order_and_make_no_garbage(pico):
    pins = [5 * place % 16 for place in range(16)]
    heap = heap_in_use(pico)
    pico.run(5000)
    take = play(pico, ringing(pins), for_us=75_000)
    judged = Judged(take, Sensor.PIEZO)
    assert judged.order == [(pin, 7 * place) for place, pin in enumerate(pins)] and judged.is_whole
    assert take.reports[-1].down == 0 and take.longest_pass_us <= 1000
    # The probe may interrupt a function that has borrowed a little. One block for each line would come to 4,000 bytes.
    assert heap_in_use(pico) - heap < 200


@pytest.mark.parametrize(("sensor", "length_us"), [(Sensor.BUTTON, 1000), (Sensor.PIEZO, 100)])
def test_a_short_pulse_keeps_its_length_and_beats_an_earlier_burst_of_spikes(pico, sensor, length_us):
    spikes = [(100 * number, 100 * number + 2) for number in range(60)]
    take = play(pico, pulses(0, spikes) + pulses(1, [(3000, 3000 + length_us)]), for_us=20_000)
    judged = Judged(take, sensor)
    assert [end - start for start, end in told(take.reports, 1, 0)] == [length_us]
    assert {end - start for start, end in told(take.reports, 0, 0)} == {2}
    assert [hit.pad for hit in judged.hits] == [PADS[1]] and judged.verdict.winner == 2
    assert judged.spikes[PADS[0]] and judged.is_whole


def test_a_greeting_is_answered_so_soon_that_the_doctor_finds_no_fault_with_the_clock(booted):
    greeting = start_line(begin_session(booted), wires())
    booted.packets.clear()
    sent_us, parser = booted.now_us, Parser()
    booted.write(greeting)
    booted.run(8000)
    ((answered_us, identity),) = (
        (us, message) for us, data in booted.packets for message in parser.feed(data) if isinstance(message, Identity)
    )
    before_us = (identity.time_us - sent_us) % CLOCK_WRAP_US
    assert max(before_us, answered_us - sent_us - before_us) * 1000 < 0.7 * CLOCK_ERROR_NS


def test_an_overrun_mutes_its_cause_and_the_other_pads_play_on_in_doubt(pico):
    take = play(pico, chatter(9, 250_000, 0, 16_000) + pulses(2, [(22_000, 24_000)]), for_us=26_000)
    judged = Judged(take)
    assert (len(judged.losses), judged.muted) == (1, [PADS[9]])
    assert judged.verdict.winner == 3 and judged.verdict.doubt
