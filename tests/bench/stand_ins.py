"""Runs the real `slappad` command with stand-ins for the I2C bus and the kernel's queue of edges.

It imports nothing that the command would not, so that start-up and memory are the product's own.
"""

import json
import os
import sys
import time
from contextlib import suppress

import smbus2

#: Nine clock pulses a byte, at 400 kHz.
BYTE_S = 9 / 400_000
_DATA = 0x40


def report(what, ns=None, detail=None):
    """A line of `WHAT NS [JSON]`."""
    more = "" if detail is None else f" {json.dumps(detail)}"
    # The benchmark stops reading when it has enough.
    with suppress(BrokenPipeError):
        os.write(1, f"{what} {ns or time.monotonic_ns()}{more}\n".encode())


class TimedBus:
    """Takes as long as the wires would, and reports the first picture."""

    drawn = False
    #: When the latest byte of a picture left.
    sent_ns = 0

    def __init__(self, port):
        pass

    def write_i2c_block_data(self, address, control, data):
        self._send(control, bytes(data))

    def i2c_rdwr(self, message):
        self._send(bytes(message)[0], bytes(message)[1:])

    def read_byte_data(self, address, control):
        raise OSError

    def close(self):
        pass

    def _send(self, control, data):
        time.sleep((len(data) + 2) * BYTE_S)
        if control == _DATA:
            TimedBus.sent_ns = time.monotonic_ns()
        if control == _DATA and any(data) and not TimedBus.drawn:
            TimedBus.drawn = True
            report("frame")


class Stopwatch:
    """Reports each verdict as the outputs get it, each view of a game as the panel has it, and each refused hit."""

    def __init__(self, hub, driver):
        from slappad.display import worker

        self._up, self._drawn, self._director = False, None, hub.table.director
        self._render, worker.render = worker.render, self.render
        self._shown, driver.shown = driver.shown, self.shown
        self._write, self._director.journal.write = self._director.journal.write, self.write
        hub.outputs.insert(0, self)

    def present(self, scene, sounds):
        was_up, self._up = self._up, bool(getattr(scene.body, "verdict", None))
        if self._up and not was_up:
            report("verdict")

    def render(self, scene, settings):
        self._drawn = scene.body
        return self._render(scene, settings)

    def shown(self, screen, showing):
        self._shown(screen, showing)
        if screen is screen.PANEL and hasattr(view := self._drawn, "top"):
            seen = {name: getattr(view, name) for name in ("top", "turn", "counts", "resting", "locked")}
            report("panel", TimedBus.sent_ns, seen | {"card": showing.card, "verdict": bool(view.take)})

    def write(self, item):
        self._write(item)
        match getattr(item, "name", None):
            case "ignored" if item.role == "slap":
                report("refused", self._director.clock.now_ns, item.why)
            case "slip":
                report(
                    "refused", self._director.clock.now_ns, "it was too soon" if item.early else "there was no pattern"
                )


def take_edges_from_standard_input():
    """Lines of `SEAT ROLE DOWN NS`. As with the kernel, they are stamped outside the hub and queue until it reads."""
    import gpiod  # noqa: F401 - the real source would pay for this

    from slappad.app import loop as driver
    from slappad.pads import kernel
    from slappad.pads.source import Batch, Source
    from slappad.referee.signals import Edge, WiredPad
    from slappad.units import from_ms

    class Piped(Source):
        def __init__(self, settings):
            self.hold_back_ns = from_ms(settings.pads.hold_back_ms)

        def open(self, wake):
            os.set_blocking(0, False)

        def fileno(self):
            return 0

        def drain(self, now_ns):
            lines = map(str.split, (sys.stdin.buffer.raw.read(65536) or b"").decode().splitlines())
            edges = [Edge(WiredPad(int(place), role), int(ns), down == "1") for place, role, down, ns in lines]
            return Batch(edges, now_ns - self.hold_back_ns)

        def close(self):
            pass

    def start(self, hub, start=driver.HubLoop.start):
        Stopwatch(hub, self)
        start(self, hub)
        report("ready")

    kernel.GpiodSource, driver.HubLoop.start = Piped, start


if __name__ == "__main__":
    smbus2.SMBus = TimedBus
    from slappad import cli

    def with_stand_ins(arguments, app=cli._app):
        take_edges_from_standard_input()
        return app(arguments)

    cli._app = with_stand_ins
    cli.main()
