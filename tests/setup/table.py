"""A table on virtual time, and players who do as set-up tells them."""

import random
import re
from contextlib import contextmanager
from dataclasses import dataclass, field

from slappad.pads.source import Batch
from slappad.referee.signals import Edge, Level
from slappad.setup.run import Shape, set_up
from slappad.units import MS, SECOND, from_ms

STEP_NS = 100 * MS
#: When a pad changes, in milliseconds: pressed at the first, let go at the second, and so on.
CLEAN = (0, 80)
BOUNCY = (0, 0.4, 0.9, 1.5, 3, 90, 90.5, 92)
RINGING = (0, 0.6, 1.3, 1.9, 4, 4.4, 9, 9.3, 21, 21.2, 38, 38.2)
GHOST = (0, 0.3, 1.5, 1.7)


@dataclass
class Sensor:
    pin: int
    times_ms: tuple = CLEAN
    active_high: bool = False
    #: It has a resistor or a circuit of its own, and so ignores which way the pin is pulled.
    driven: bool = False
    normally_closed: bool = False
    #: The other pins that a hit sets off, and how much later at most.
    ghosts_ms: dict = field(default_factory=dict)


def piezo(pin, ghosts_ms=None, times_ms=RINGING, active_high=False):
    return Sensor(pin, times_ms, active_high, driven=True, ghosts_ms=ghosts_ms or {})


class Table:
    """`sensors` are in the order in which set-up asks for them."""

    def __init__(self, *sensors, seed=0, hesitation_ns=SECOND, pace_ns=SECOND):
        self.said, self.opened, self.is_open = [], [], False
        self.now_ns = 1000 * SECOND
        #: Called with each line that set-up prints.
        self.on_say = lambda line: None
        self.sensors = {sensor.pin: sensor for sensor in sensors}
        self._to_hit, self._hitting, self._next_ns = list(sensors), None, 0
        self._hesitation_ns, self._pace_ns = hesitation_ns, pace_ns
        self._changes, self._pressed = [], {}
        self._random = random.Random(seed)

    def set_up(self, path, **shape):
        set_up(path, Shape(**shape), self.say, self.listen)

    def say(self, line):
        self.said.append(line)
        if line.startswith("Hit ") and self._to_hit:
            self._hitting, self._next_ns = self._to_hit.pop(0), self.now_ns + self._hesitation_ns
        elif re.match(r"  (\d) of \1 ", line):
            self._hitting = None
        self.on_say(line)

    def hit(self, sensor, ns):
        """The (time, pin, pressed) changes of one hit."""
        changes = toggles(sensor.pin, ns, sensor.times_ms)
        for pin, most_ms in sensor.ghosts_ms.items():
            changes += toggles(pin, ns + from_ms(most_ms * self._random.uniform(0.6, 1)), GHOST)
        return changes

    def add(self, changes):
        self._changes = sorted(self._changes + changes)

    @contextmanager
    def listen(self, settings):
        self.opened.append({wire.pin: wire.active_high for wire in settings.wires})
        self.is_open = True
        try:
            yield self._batches({wire.pin: wire for wire in settings.wires})
        finally:
            self.is_open = False

    def _batches(self, wires):
        signals = [Level(wire.pad, self.now_ns, self._is_down(wire)) for wire in wires.values()]
        while True:
            self.now_ns += STEP_NS
            if self._hitting and self.now_ns >= self._next_ns:
                self.add(self.hit(self._hitting, self.now_ns + self._random.randrange(STEP_NS)))
                self._next_ns = self.now_ns + self._random.randrange(self._pace_ns // 2, self._pace_ns)
            while self._changes and self._changes[0][0] <= self.now_ns:
                ns, pin, pressed = self._changes.pop(0)
                before = pin in wires and self._is_down(wires[pin])
                self._pressed[pin] = pressed
                if pin in wires and self._is_down(wires[pin]) != before:
                    signals.append(Edge(wires[pin].pad, ns, not before))
            self._random.shuffle(signals)
            yield Batch(signals, self.now_ns - 4 * MS)
            signals = []

    def _is_down(self, wire):
        sensor, pressed = self.sensors.get(wire.pin) or Sensor(wire.pin), self._pressed.get(wire.pin, False)
        pressed ^= sensor.normally_closed
        return (sensor.active_high == pressed) == wire.active_high if pressed or sensor.driven else False


def toggles(pin, ns, times_ms):
    return [(ns + from_ms(ms), pin, index % 2 == 0) for index, ms in enumerate(times_ms)]
