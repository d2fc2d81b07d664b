"""Puts the circuit board between a Pi and its cables, in ngspice. The circuit is made from the board's own nets."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from itertools import combinations

from kit import HARDWARE, board, spice
from kit.board import Board, Component
from kit.headers import HEADERS
from slappad import config
from slappad.errors import UserError

MODELS = HARDWARE / "pcb" / "models.cir"
SETTINGS = HARDWARE / "six-players" / "settings.toml"
#: Whatever is done to a cable begins then.
START_MS = 0.05
PIN_OHMS = 40
#: Three metres of network cable: between the wires of a pair, and between any others.
PAIR_FARADS, STRAY_FARADS = 150e-12, 30e-12
PAIRS = ((1, 2), (3, 6), (4, 5), (7, 8))
#: Which way each part of a seat must be off to make it late, and how far it may be.
LATE = {"R": 0.01, "RN": -0.02, "C": 0.05}
OFFSET_VOLTS = 0.005
#: From an early seat to a late one.
BIAS_AMPS = {-1: 250e-9, 0: 25e-9, 1: 5e-9}


class Wire(IntEnum):
    DISC = 1
    GROUND = 2
    SLAP = 4
    FLIP = 5
    ANODE = 7
    CATHODE = 8


def wire(number: int, seat: str = "Red") -> str:
    """The node at the far end of a seat's cable."""
    return f"{seat}_wire{number}".lower()


def press(number: int, seat: str = "Red", ms: float = 1000) -> str:
    closed = f"time>{START_MS}m && time<{START_MS + ms}m"
    node = wire(number, seat)
    # The idle source only makes ngspice take a step at each end of the press.
    steps = f"V{node}_steps {node}_steps 0 PULSE(0 1 {START_MS}m 1n 1n {ms}m 10)"
    return f"B{node} {node} 0 I=v({node})*({closed} ? 0.1 : 0)\n{steps}"


def disc(volts: float, number: int = Wire.DISC, seat: str = "Red") -> str:
    return f"Xdisc_{seat} {wire(number, seat)} disc volts={volts} rise={spice.QUICK_RISE_MS}m start={START_MS}m"


def led(colour: str, seat: str = "Red") -> str:
    return f"Dled_{seat} {wire(Wire.ANODE, seat)} {wire(Wire.CATHODE, seat)} {colour}"


def join(one: str, other: str) -> str:
    return f"Rjoin_{one}_{other} {one} {other} 0.5"


def gpio(number: int) -> str:
    return f"gpio{number}"


@dataclass(frozen=True)
class Run:
    ms: Sequence[float]
    #: By node.
    volts: Mapping[str, Sequence[float]]

    def edges(self, pin: int) -> list[tuple[float, bool]]:
        return spice.crossings(self.ms, self.volts[gpio(pin)], START_MS)

    def across(self, one: str, other: str) -> list[float]:
        return [a - b for a, b in zip(self.volts[one], self.volts[other], strict=True)]


@dataclass(frozen=True)
class BoardBench:
    """The conditions of a run. The defaults are typical parts, and a Pi that is playing with its lights off."""

    #: The seats that have a cable and a chip. Leaving the rest out only saves time.
    seats: tuple[str, ...] = ("Red",)
    #: Every trimmer, from 0 (anticlockwise) to 1.
    turn: float = 0.1
    #: 1 puts every part of a seat at the limit that makes it late, and -1 at the other.
    corner: int = 0
    sink_amps: float = 15e-3
    #: What the Pi drives pins with, by GPIO number, as a SPICE source. None lets a pin float.
    driven: Mapping[int, str | None] = field(default_factory=dict)
    board: Board = field(default_factory=board.read)

    def run(self, length_ms: float, *outside: str) -> Run:
        parts = [part for part in self.board.parts.values() if part.seat in ("", *self.seats) or part.kind == "RV"]
        lines = [f".param turn={self.turn} bias={BIAS_AMPS[self.corner]}", MODELS.read_text(encoding="utf-8")]
        lines += [line for part in parts for line in self._element(part)]
        lines += [*self._pi(), *self._cables(), *outside, ".options rshunt=1e10"]
        nodes = {node(net) for part in parts if part.seat in self.seats for net in part.nets.values()}
        probed = sorted((nodes | {node("/SDA")} | {gpio(pin) for pin in self.pins}) - {"0"})
        ms, *columns = spice.simulate(board.BOARD.name, lines, [f"v({each})" for each in probed], length_ms)
        return Run(ms, {"0": [0.0] * len(ms), **dict(zip(probed, columns, strict=True))})

    @property
    def pins(self) -> dict[int, str | None]:
        """As the settings have the hub use them: "up" for a pad, or else what drives the pin."""
        settings = _settings()
        pads = {each.pin: "up" for each in settings.wires if settings.names[each.pad.place - 1] in self.seats}
        lights = {player.led: "0" for player in settings.player if player.led and player.name in self.seats}
        return {**pads, **lights, **self.driven}

    def _pi(self) -> Iterator[str]:
        yield f"Vrail 3v3 0 {spice.RAIL_VOLTS}"
        yield "Vfive 5v 0 5"
        for position, net in self.board.parts[board.HEADER].nets.items():
            name = HEADERS["pi"].names[position].lower()
            yield f"Rheader{position} {'0' if name == 'gnd' else name} {node(net)} 0.02"
        for pin, source in self.pins.items():
            if source == "up":
                yield f"Xgpio{pin} {gpio(pin)} 3v3 gpio"
            elif source is not None:
                yield f"Vgpio{pin} drive{pin} 0 {source}"
                yield f"Rgpio{pin} drive{pin} {gpio(pin)} {PIN_OHMS}"

    def _cables(self) -> Iterator[str]:
        for seat in self.seats:
            for number, net in self.board.sockets[seat].nets.items():
                yield f"R{wire(number, seat)} {node(net)} {wire(number, seat)} 0.3"
            for a, b in combinations(range(1, 9), 2):
                farads = PAIR_FARADS if (a, b) in PAIRS else STRAY_FARADS
                yield f"C{wire(a, seat)}_{b} {wire(a, seat)} {wire(b, seat)} {farads}"

    def _element(self, part: Component) -> Iterator[str]:
        name, nodes = part.reference, [node(net) for net in part.nets.values()]
        off = 1 + self.corner * LATE.get(part.kind, 0) * bool(part.seat)
        match part.kind:
            case "R" | "C" | "RN":
                for n in range(0, len(nodes), 2):
                    yield f"{name}_{n} {nodes[n]} {nodes[n + 1]} {amount(part.value) * off}"
            case "RV":
                yield f"X{name} {' '.join(reversed(nodes))} trimmer ohms={amount(part.value)}"
            case "D":
                yield f"{name} {nodes[1]} {nodes[0]} {part.value}"
            case "U":
                offset = self.corner * OFFSET_VOLTS
                yield f"X{name} {' '.join(nodes)} {part.value}_DIP amps={self.sink_amps} offset={offset}"
            case "F":
                yield f"R{name} {' '.join(nodes)} 1"
            case "BZ":
                yield f"C{name} {' '.join(nodes)} 15n"
            case "J" | "H":
                pass
            case _:
                raise UserError(f"{name} ({part.value}) has no model. Add one to {__file__}")


@cache
def _settings() -> config.Settings:
    return config.load(SETTINGS)


def node(net: str) -> str:
    return "0" if net == "GND" else "net" + re.sub(r"\W", "_", net).lower()


def amount(value: str) -> float:
    """Of a value such as "4.7k"."""
    return float(
        value.replace("k", "e3").replace("M", "e6").replace("u", "e-6").replace("n", "e-9").replace("p", "e-12")
    )
