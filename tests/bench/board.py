"""The pad board's firmware on the emulated RP2040. Times are on the chip's own clock."""

from math import inf
from random import Random
from statistics import median

from slappad.pads.board.install import firmware_folder
from slappad.referee.signals import Sensor
from tests.bench.row import Row
from tests.firmware.emulator import EmulatedPico, files_in
from tests.firmware.replay import PLAYERS, Judged, begin_session, play, ringing
from tests.firmware.rig import pulses

CLEAN_RACES, RINGING_RACES = 40, 3
#: Beyond the targets: how the pads ring, for sixteen of them.
HARDER = {
    "all in the same microsecond": {"apart_us": 0},
    "in pulses of 30 µs": {"duty": 0.09},
    "at 4 kHz": {"hz": 4000},
    "at 6 kHz": {"hz": 6000},
}


def _ms(us):
    return f"{us / 1000:.2f} ms"


def _worst(delays_us):
    return "no verdict" if inf in delays_us else f"at worst {_ms(max(delays_us))}"


class Firmware:
    """Each measure gives its words, and whether its target is met."""

    def __init__(self, files):
        self._pico = EmulatedPico()
        self._pico.install(files)
        self._random = Random(1)
        self._longest_pass_us = 0

    def clean(self):
        begin_session(self._pico)
        delays_us, wrong = [], 0
        for _ in range(CLEAN_RACES):
            first, second = self._random.sample(range(PLAYERS), 2)
            margin_us = self._random.randrange(52, self._random.choice([400, 2000]))
            judged = self._race(pulses(first, [(0, 8000)]) + pulses(second, [(margin_us, 8000)]), 16_000, Sensor.BUTTON)
            delays_us.append(judged.decided_us or inf)
            wrong += not judged.verdict or judged.verdict.winner != first + 1
        words = f"{_worst(delays_us)}, median {_ms(median(delays_us))}; {wrong} wrong"
        return words, max(delays_us) <= 1500 and not wrong

    def ringing(self, pads, races, limit_us=inf, apart_us=7, **how):
        delays_us, ordered, whole = [], 0, 0
        for _ in range(races):
            begin_session(self._pico)
            # The first is a player's, so that its race opens at the first edge.
            first = self._random.randrange(PLAYERS)
            pins = [first, *self._random.sample([pin for pin in range(pads) if pin != first], pads - 1)]
            judged = self._race(ringing(pins, apart_us=apart_us, **how), 130_000, Sensor.PIEZO)
            delays_us.append(judged.decided_us or inf)
            ordered += sorted(judged.order) == sorted((pin, apart_us * place) for place, pin in enumerate(pins))
            whole += judged.is_whole
        words = f"{_worst(delays_us)}; {ordered} of {races} in order, {whole} with no loss or muted pad"
        return words, max(delays_us) <= limit_us and ordered == whole == races

    def spikes(self):
        begin_session(self._pico)
        bursts = (4, 8, 16, 64)
        trains = (pulses(0, [(100 * number, 100 * number + 1) for number in range(count)]) for count in bursts)
        false = sum(bool(self._race(train, 30_000, Sensor.BUTTON).hits) for train in trains)
        return f"{false} of {len(bursts)}", not false

    def pause(self):
        return _ms(self._longest_pass_us), self._longest_pass_us <= 1000

    def _race(self, changes, for_us, sensor):
        take = play(self._pico, changes, for_us, after_us=self._random.randrange(3000))
        self._longest_pass_us = max(self._longest_pass_us, take.longest_pass_us)
        return Judged(take, sensor)


def _results(files):
    """By what was measured and its target."""
    firmware, verdict = Firmware(files), "Pad board: first edge to the line that lets the hub decide"
    return {
        (f"{verdict}, {CLEAN_RACES} races on clean buttons", "1.5 ms"): firmware.clean(),
        ("The same, six piezos 7 µs apart, ringing at 3 kHz for 60 ms", "4 ms, in order, no loss"): firmware.ringing(
            PLAYERS, RINGING_RACES, limit_us=4000
        ),
        ("The same, all 16 inputs", "in order, no loss"): firmware.ringing(16, RINGING_RACES),
        ("Bursts of 4 to 64 spikes that became a hit", "none"): firmware.spikes(),
        ("Longest pass of the firmware's loop in all of those", "1 ms"): firmware.pause(),
        **{(f"All 16 ringing, {name}", ""): firmware.ringing(16, 1, **how) for name, how in HARDER.items()},
        ("Longest pass with those as well", ""): firmware.pause(),
    }


def measure() -> list[Row]:
    results = _results(files_in(firmware_folder()))
    return [Row(what, words, "", target, met if target else None) for (what, target), (words, met) in results.items()]
