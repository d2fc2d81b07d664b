"""The experiments on the simulated circuit board, and the tables that they make for pcb/README.md."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from kit.board_bench import PAIRS, START_MS, BoardBench, Run, Wire, amount, disc, gpio, join, led, node, press, wire
from kit.spice import RAIL_VOLTS
from slappad.referee.referee import PROOF_NS
from slappad.referee.signals import Sensor
from slappad.units import from_ms

#: Red's pins.
SLAP, FLIP, LIGHT = 17, 27, 22
TURNS = (0, 0.1, 0.25, 0.5, 1)
WEAKEST_SINK_AMPS = 6e-3
SLAP_MS = 3
#: On the Pi itself.
I2C_PULL_UP_OHMS = 1800
CROSSOVER = {1: 3, 2: 6, 3: 1, 4: 7, 5: 8, 6: 2, 7: 4, 8: 5}


class Stress(NamedTuple):
    lowest_pin_volts: float
    highest_pin_volts: float
    chip_volts: float
    resistor_watts: float


def low_us(run: Run, pin: int) -> float:
    """How long the pin's first pulse lasted."""
    times = [*(ms for ms, _ in run.edges(pin)), run.ms[-1] - START_MS]
    return 1000 * (times[1] - times[0]) if len(times) > 1 else 0


def spike(number: Wire, volts: float, us: float) -> str:
    """A pulse on something that lies beside the wire."""
    return f"Vspike spike 0 PULSE(0 {volts} {START_MS}m 10n 10n {us}u 10)\nCspike spike {wire(number)} 100p"


@cache
def spikes() -> dict[str, float]:
    """For how many µs each disturbance pulls a pin low."""
    bench, flashing = BoardBench(), BoardBench(driven={LIGHT: f"PULSE(0 {RAIL_VOLTS} {START_MS}m 5n 5n 0.1m 0.2m)"})
    runs = {
        "A button's wire grounded for 5 µs": (bench.run(0.3, press(Wire.SLAP, ms=0.005)), SLAP),
        "−30 V for 1 µs, beside a button's wire": (bench.run(0.3, spike(Wire.FLIP, -30, 1)), FLIP),
        "300 V for 10 µs, beside the disc's wire": (bench.run(0.3, disc(0), spike(Wire.DISC, 300, 10)), SLAP),
        "Flip pressed, seen on slap": (bench.run(0.3, disc(0), press(Wire.FLIP, ms=0.1)), SLAP),
        "An 80 V slap, seen on flip": (bench.run(SLAP_MS, disc(80)), FLIP),
        "The light flashing, seen on slap": (flashing.run(0.3, disc(0), led("red")), SLAP),
        "−100 V for 10 µs, beside a button's wire": (bench.run(0.3, spike(Wire.SLAP, -100, 10)), SLAP),
        "A real press of 250 µs": (bench.run(0.6, press(Wire.SLAP, ms=0.25)), SLAP),
    }
    return {name: low_us(*each) for name, each in runs.items()}


@cache
def delay_us(volts: float | None, corner: int = 0, turn: float = 0.1) -> float:
    """From the start of a slap to the pin. With no `volts`, it is a button's."""
    bench = BoardBench(corner=corner, turn=turn)
    run = bench.run(0.1, press(Wire.SLAP)) if volts is None else bench.run(SLAP_MS, disc(volts))
    return 1000 * run.edges(SLAP)[0][0]


@cache
def threshold_volts(turn: float) -> float:
    """The softest slap whose pulse is long enough for the referee, to 2%."""
    low, high = 0.1, 16.0
    while high / low > 1.02:
        middle = (low * high) ** 0.5
        pulse_us = low_us(BoardBench(turn=turn).run(SLAP_MS, disc(middle)), SLAP)
        low, high = (low, middle) if from_ms(pulse_us / 1000) >= PROOF_NS[Sensor.PIEZO] else (middle, high)
    return high


@cache
def reference_volts(turn: float) -> float:
    """What a meter reads from pin 7 of a seat's LM339 to its pin 12."""
    bench = BoardBench(turn=turn)
    nets = bench.board.parts["U101"].nets
    return bench.run(0.1, disc(0)).across(node(nets[7]), node(nets[12]))[-1]


def acknowledgement_volts(panel_volts: float, bench: BoardBench | None = None) -> float:
    """At the Pi's SDA, while the panel holds its own end at `panel_volts`."""
    pull_up, panel = f"Rpull {gpio(2)} 3v3 {I2C_PULL_UP_OHMS}", f"Vpanel {node('/PANEL_SDA')} 0 {panel_volts}"
    return (bench or BoardBench()).run(0.1, disc(0), pull_up, panel).volts[node("/SDA")][-1]


@cache
def led_ma(colour: str, pin: str | None = str(RAIL_VOLTS), sink_amps: float = BoardBench.sink_amps) -> float:
    bench = BoardBench(driven={LIGHT: pin}, sink_amps=sink_amps)
    resistor = bench.board.parts["R107"]
    return (
        1000 * abs(bench.run(0.1, led(colour)).across(*map(node, resistor.nets.values()))[-1]) / amount(resistor.value)
    )


@cache
def faults() -> dict[str, Stress]:
    """The worst of each kind of mistake. Red's light comes on half way through each."""

    def stress(length_ms: float, cases: Iterable[Sequence[str]], seats: tuple[str, ...] = ("Red",)) -> Stress:
        bench = BoardBench(seats, driven={LIGHT: f"PULSE(0 {RAIL_VOLTS} {length_ms / 2}m 1u)"})
        lowest, *highest = zip(*(_stress(bench, bench.run(length_ms, *case)) for case in cases), strict=True)
        return Stress(min(lowest), *map(max, highest))

    signals = [number for number in Wire if number != Wire.GROUND]
    windings = [join(wire(a), wire(b)) for a, b in PAIRS]
    patches = ({number: number for number in CROSSOVER}, CROSSOVER)
    return {
        "Any two wires shorted": stress(0.2, ([join(wire(a), wire(b))] for a, b in combinations(Wire, 2))),
        "A disc on any wire, slapped to ±80 V": stress(6, ([disc(v, number)] for number in signals for v in (80, -80))),
        "Two sockets joined, straight or crossed": stress(
            0.2, ([join(wire(a), wire(b, "Blue")) for a, b in patch.items()] for patch in patches), ("Red", "Blue")
        ),
        "A socket joined to an Ethernet port": stress(0.2, [windings]),
        "The same, with ±48 V of passive PoE": stress(
            0.2, ([*windings, f"Vpoe {wire(4)} {wire(7)} PULSE(0 {volts} {START_MS}m 1u)"] for volts in (48, -48))
        ),
    }


def _stress(bench: BoardBench, run: Run) -> Stress:
    pins = [volts for pin in bench.pins for volts in run.volts[gpio(pin)]]
    parts = [part for part in bench.board.parts.values() if part.seat in bench.seats]
    chips = (max(run.volts[node(net)]) for part in parts if part.kind == "U" for net in part.nets.values())
    watts = (
        max(map(abs, run.across(*map(node, part.nets.values())))) ** 2 / amount(part.value)
        for part in parts
        if part.kind == "R"
    )
    return Stress(min(pins), max(pins), max(chips), max(watts))


def report() -> Iterator[str]:
    yield from _table("Disturbance|Pin low for (µs)", ((name, f"{us:.0f}") for name, us in spikes().items()))
    races = {"Button": None, "Disc, 80 V": 80, "Disc, 10 V": 10, "Disc, 2 V": 2}
    yield from _table(
        "Slap|Typical delay (µs)|Latest seat less earliest (µs)",
        ((name, f"{delay_us(v):.0f}", f"{delay_us(v, 1) - delay_us(v, -1):.1f}") for name, v in races.items()),
    )
    yield from _table(
        "Trimmer|The meter (V)|Softest slap that counts (V)|10 V is later than 80 V by (µs)",
        (
            (
                f"{turn:.0%}",
                f"{reference_volts(turn):.2f}",
                f"{threshold_volts(turn):.2f}",
                f"{delay_us(10, 0, turn) - delay_us(80, 0, turn):.0f}",
            )
            for turn in TURNS
        ),
    )
    yield from _table(
        "The panel holds SDA at (V)|The Pi sees (V)",
        ((f"{volts:.1f}", f"{acknowledgement_volts(volts):.2f}") for volts in (0, 0.4, 0.7)),
    )
    colours = {"Red, yellow, orange": "red", "Blue, green, purple": "blue"}
    yield from _table(
        "LED|Typical (mA)|Weakest LM339 (mA)",
        ((name, f"{led_ma(c):.1f}", f"{led_ma(c, sink_amps=WEAKEST_SINK_AMPS):.1f}") for name, c in colours.items()),
    )
    yield from _table(
        "Mistake|The Pi's pins (V)|Most on an LM339 (V)|Hottest resistor (W)",
        (
            (name, f"{round(low, 2) + 0:.2f} to {high:.2f}", f"{chip:.1f}", f"{watts:.2f}")
            for name, (low, high, chip, watts) in faults().items()
        ),
    )


def _table(heading: str, rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield f"| {heading.replace('|', ' | ')} |"
    yield "|---|" + "--:|" * heading.count("|")
    yield from (f"| {' | '.join(row)} |" for row in rows)
    yield ""
