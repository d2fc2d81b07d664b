"""The circuit board in ngspice, with the nets and values of its KiCad file."""

import re
from dataclasses import replace

import pytest
from kit import HARDWARE, board, board_figures
from kit.board_bench import PIN_OHMS, SETTINGS, START_MS, BoardBench, Wire, disc, gpio, join, led, node, press, wire
from kit.board_figures import FLIP, LIGHT, SLAP, WEAKEST_SINK_AMPS, delay_us, led_ma, low_us, threshold_volts
from kit.spice import RAIL_VOLTS

from slappad import config
from slappad.config.timing import Timing
from slappad.referee.debounce import Debouncer
from slappad.referee.signals import Sensor
from slappad.units import from_ms
from tests import needs

# The figures are cached, so one worker runs them all.
pytestmark = pytest.mark.xdist_group("board")
MOST_PIN_AMPS = 0.016


@pytest.fixture(autouse=True)
def ngspice():
    needs.program("ngspice")


def with_value(reference, value):
    whole = board.read()
    return replace(whole, parts={**whole.parts, reference: replace(whole.parts[reference], value=value)})


def test_each_socket_works_the_pins_that_the_settings_give_its_seat():
    settings = config.load(SETTINGS)
    # Each wire is let go at its own time, and each light comes on at its own.
    held_ms = {each.pin: 0.05 + 0.02 * n for n, each in enumerate(settings.wires)}
    lit_ms = {player.led: 0.1 + 0.04 * n for n, player in enumerate(settings.player)}
    bench = BoardBench(tuple(settings.names), driven={pin: f"PULSE(0 3.3 {ms}m 1u)" for pin, ms in lit_ms.items()})
    presses = [
        press(
            Wire.SLAP if each.pad.role == "pad1" else Wire.FLIP, settings.names[each.pad.place - 1], held_ms[each.pin]
        )
        for each in settings.wires
    ]
    seats = [part for seat in settings.names for part in (disc(0, seat=seat), led("red", seat))]
    run = bench.run(0.4, *presses, *seats)
    falls = []
    for pin, ms in held_ms.items():
        (fell, _), (rose, _) = run.edges(pin)
        assert rose - ms == pytest.approx(0.04, abs=0.008), pin
        falls.append(fell)
    assert max(falls) - min(falls) < 0.001
    for player in settings.player:
        anode = run.volts[node(bench.board.sockets[player.name].nets[Wire.ANODE])]
        came_on = max(ms for ms, volts in zip(run.ms, anode, strict=True) if volts > 4.3)
        assert came_on == pytest.approx(lit_ms[player.led], abs=0.005)


def test_spikes_and_neighbours_do_not_reach_a_pin_but_a_press_does():
    *stopped, large, real = board_figures.spikes().values()
    assert stopped == [0] * 6
    assert large < 250 <= real


def test_it_is_the_capacitor_that_stops_a_spike():
    assert BoardBench(board=with_value("C102", "1p")).run(0.1, press(Wire.SLAP, ms=0.005)).edges(SLAP)


def test_tolerances_move_a_seat_by_a_small_part_of_a_tie():
    assert 0 < delay_us(None, 1) - delay_us(None, -1) < 1000 * Timing().button_tie_ms / 10
    for volts in (2, 10, 80):
        assert 0 < delay_us(volts, 1) - delay_us(volts, -1) < 1000 * Timing().piezo_tie_ms / 8


def test_a_trimmer_goes_from_a_touch_to_a_firm_slap():
    volts = [threshold_volts(turn) for turn in board_figures.TURNS]
    assert volts == sorted(volts) and volts[0] < 0.3 and volts[-1] > 6


def test_the_meters_reading_on_the_page_is_the_trimmers_simulated_setting():
    assert board_figures.reference_volts(BoardBench.turn) == pytest.approx(0.15, abs=0.01)
    assert "**0.15 V**" in (HARDWARE / "pcb" / "README.md").read_text(encoding="utf-8")


def test_the_resistor_in_sda_hardly_lifts_the_panels_acknowledgement():
    larger = BoardBench(board=with_value("R5", "180"))
    assert board_figures.acknowledgement_volts(0) < 0.1 < board_figures.acknowledgement_volts(0, larger)


def test_the_keenest_seat_at_its_lowest_threshold_still_rests():
    assert min(BoardBench(turn=0, corner=-1).run(0.1, disc(0)).volts[gpio(SLAP)]) > 3


@pytest.mark.parametrize("volts", [2, -80])
def test_the_referee_makes_one_hit_of_a_whole_slap(volts):
    run = BoardBench().run(90, disc(volts))
    edges, debouncer = run.edges(SLAP), Debouncer(Timing().quiet_ns(Sensor.PIEZO))
    assert [debouncer.edge(from_ms(ms), low) for ms, low in edges] == [True] + [False] * (len(edges) - 1)
    assert low_us(run, SLAP) > 40 and not edges[-1][1] and not run.edges(FLIP)
    assert min(run.volts[node("/Red/SENSED")]) > -0.3


def test_a_seat_with_a_slap_button_and_no_disc_ignores_its_own_light():
    bench = BoardBench(turn=1, driven={LIGHT: f"PULSE(0 3.3 {START_MS}m 5n 5n 0.2m 0.4m)"})
    assert not bench.run(1, led("red"), press(Wire.FLIP, ms=0.3)).edges(SLAP)


@pytest.mark.parametrize("colour", ["red", "blue"])
def test_an_led_is_bright_when_its_pin_is_high_and_dark_when_it_is_low_or_floats(colour):
    assert 5 < led_ma(colour, sink_amps=WEAKEST_SINK_AMPS) <= led_ma(colour) < 15
    assert led_ma(colour, "0") < 0.001 and led_ma(colour, None) < 0.001


def test_no_pin_is_overloaded_even_if_spi_drives_a_pads_pin():
    bench = BoardBench(driven=dict.fromkeys((SLAP, LIGHT), "3.3"))
    run = bench.run(0.2, press(Wire.SLAP), join(wire(Wire.ANODE), wire(Wire.CATHODE)))
    slap, light = ((RAIL_VOLTS - min(run.volts[gpio(pin)])) / PIN_OHMS for pin in (SLAP, LIGHT))
    assert 0.001 < slap < MOST_PIN_AMPS / 4 and light < 0.0001


def test_no_mistake_with_a_cable_takes_a_part_past_its_rating():
    for name, stress in board_figures.faults().items():
        assert stress.lowest_pin_volts > -0.1 and stress.highest_pin_volts < RAIL_VOLTS + 0.1, name
        assert stress.chip_volts < 30 and stress.resistor_watts < 0.6, name


def test_the_page_gives_the_simulated_figures():
    def numbers(lines):
        return [float(number) for line in lines for number in re.findall(r"\d[\d.]*", line)]

    page = (HARDWARE / "pcb" / "README.md").read_text(encoding="utf-8").splitlines()
    for table in "\n".join(board_figures.report()).strip().split("\n\n"):
        rows = table.splitlines()
        assert numbers(page[page.index(rows[0]) :][: len(rows)]) == pytest.approx(numbers(rows), rel=0.07, abs=0.02)
