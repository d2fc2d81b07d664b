"""Races through the firmware and a poor link. `pytest -s` prints the figures."""

from random import Random

import pytest

from slappad.referee.signals import Hit, Loss
from slappad.units import MS
from tests.firmware.rig import Rig, pad, tap

RACES = 400
RACE_US = 250_000
#: From the pattern's showing to the first slap.
REACTION_US = 120_000


class PoorWire:
    """Damages some lines, and notes the board's time in each, with whether it held an edge."""

    def __init__(self, random, rate):
        self.damaged = []
        self._random, self._rate = random, rate

    def __call__(self, line):
        if line.startswith(b"#SP1 I") or self._random.random() >= self._rate:
            return line
        self.damaged.append((int(line.split()[4], 16), line.startswith(b"#SP1 E")))
        at = self._random.randrange(len(line) - 1)
        flipped = line[:at] + bytes([line[at] ^ 1 << self._random.randrange(8)]) + line[at + 1 :]
        return self._random.choice([b"", line[:at], line[at + 1 :], line[:at] + line[at + 1 :], flipped])


def test_a_loss_that_keeps_the_first_press_from_proving_itself_puts_the_race_in_doubt():
    rig = Rig()
    # The line that is lost is the one in which the first pad's contact closes again after a bounce.
    rig.wire = lambda line: b"" if b" 0009 0001 0000*" in line else line
    rig.drive(tap(0, 1000, bounces=1) + tap(3, 1088))
    rig.run(100_000)
    (loss,), first = rig.found(Loss), rig.found(Hit)[0]
    assert first.pad == pad(0) or loss.ns <= first.ns


@pytest.mark.parametrize(("ppm", "rate"), [(100, 0.01), (-100, 0.01), (100, 0)])
def test_no_race_is_wrong_without_doubt_and_no_doubt_is_without_cause(ppm, rate):
    random = Random(ppm + rate)
    wire = PoorWire(random, rate)
    boot_us = (1 << 30) - 50_000_000
    rig = Rig(boot_us=boot_us, drift=ppm / 1e6, wire=wire, delay_ns=lambda: random.randrange(8 * MS))
    wrong = doubted = worst_clock_ns = worst_margin_ns = 0
    for _ in range(RACES):
        first, second = random.sample(range(4), 2)
        margin_us = random.choice([1, 2, random.randrange(1, 100), random.randrange(100, 3000)])
        shown_us, first_us = rig.now_us, REACTION_US + random.randrange(10_000)
        rig.findings.clear()
        rig.drive(tap(first, first_us, random.randrange(4)) + tap(second, first_us + margin_us, random.randrange(4)))
        rig.run(RACE_US)

        hits = rig.found(Hit)
        losses = rig.found(Loss)
        closed_ns = hits[0].ns + 50_000 if hits else rig.hub_ns(rig.now_us)
        doubt = any(loss.ns <= closed_ns and loss.until_ns >= rig.hub_ns(shown_us) for loss in losses)
        right = bool(hits) and hits[0].pad == pad(first)
        assert right or doubt
        assert bool(losses) == any(edge and (us - shown_us) % (1 << 30) < RACE_US for us, edge in wire.damaged)
        wrong, doubted = wrong + (not right), doubted + doubt
        if not losses:
            assert [hit.pad for hit in hits] == [pad(first), pad(second)]
            worst_clock_ns = max(worst_clock_ns, abs(hits[0].ns - rig.hub_ns(shown_us + first_us)))
            worst_margin_ns = max(worst_margin_ns, abs(hits[1].ns - hits[0].ns - margin_us * 1000))

    print(
        f"\n{ppm:+} ppm, {len(wire.damaged)} of {len(rig.messages)} lines damaged: {doubted} of {RACES} in doubt, "
        f"{wrong} wrong; clock within {worst_clock_ns / MS:.2f} ms, margins within {worst_margin_ns} ns"
    )
    assert worst_clock_ns < MS and worst_margin_ns < 1000
    assert (wrong > 0) == (doubted > 0) == (rate > 0), "the damage must matter, or this proves nothing"
