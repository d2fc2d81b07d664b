"""The `gpiozero` and `rpi-gpio` sources: any pin factory, whose own thread reports edges to a callback."""

import time
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from slappad.config import Settings, Wire
from slappad.errors import UserError
from slappad.pads.factories import mock_in_use, pin_factory, pin_remedy
from slappad.pads.wired import WiredSource
from slappad.referee.signals import Edge, WiredPad
from slappad.units import MS, SECOND

#: Crystals 100 ppm apart drift by a millisecond in this time.
ANCHOR_LIFE_NS = 10 * SECOND
_READINGS = 3
_ROUNDING_NS = 1_000

QUEUE_EDGES = 4096
#: Factories whose ticks come from the kernel's interrupt handler or from DMA. The rest read the clock in a thread.
_STAMPED_AT_THE_PIN = {"LGPIOFactory", "PiGPIOFactory"}
#: Their edges reach us through two threads, one of which waits for the interpreter, so they need a longer hold-back.
RELAYED_HOLD_BACK_NS = 20 * MS


class TickClock:
    """Maps a gpiozero factory's ticks, whose unit and origin are its own, onto the hub's clock."""

    def __init__(self, factory: Any) -> None:
        self._factory = factory
        self._anchor_ticks: Any = None
        self._anchor_ns = 0
        self._is_monotonic = False
        self._anchor()

    def to_ns(self, ticks: Any, now_ns: int) -> int:
        if self._is_monotonic:
            return min(now_ns, round(ticks * SECOND))
        if now_ns - self._anchor_ns > ANCHOR_LIFE_NS:
            self._anchor()
        # A counter that wraps has no negative differences, so try both ways round.
        after: float = self._factory.ticks_diff(ticks, self._anchor_ticks)
        before: float = self._factory.ticks_diff(self._anchor_ticks, ticks)
        return min(now_ns, self._anchor_ns + round(min(after, -before, key=abs) * SECOND))

    def _anchor(self) -> None:
        readings = [(time.monotonic_ns(), self._factory.ticks(), time.monotonic_ns()) for _ in range(_READINGS)]
        start_ns, ticks, end_ns = min(readings, key=lambda reading: reading[2] - reading[0])
        self._anchor_ticks, self._anchor_ns = ticks, (start_ns + end_ns) // 2
        self._is_monotonic = isinstance(ticks, float) and (
            start_ns - _ROUNDING_NS <= ticks * SECOND <= end_ns + _ROUNDING_NS
        )


class _Reserver:
    """Stands for the pads among the devices of a factory that is not ours."""

    def _conflicts_with(self, other: object) -> bool:
        return True

    def __repr__(self) -> str:
        return "slappad's pads"


class GpiozeroSource(WiredSource):
    def __init__(self, settings: Settings, factory: Any = None) -> None:
        """A `factory` stays the caller's, as does a mock that it finds in `Device.pin_factory`."""
        super().__init__(settings)
        self.factory: Any = None
        self._given = factory
        self._reserver: _Reserver | None = None
        self._pins: dict[WiredPad, Any] = {}
        # gpiozero holds callbacks weakly.
        self._callbacks: dict[WiredPad, Callable[[Any, int], None]] = {
            pad: partial(self._changed, wire) for pad, wire in self._wires.items()
        }
        self._queue: deque[tuple[Wire, Any, int]] = deque(maxlen=QUEUE_EDGES)
        self._muted: frozenset[WiredPad] = frozenset()
        self._overrun = self._woken = False

    @classmethod
    def build(cls, settings: Settings, factory: Any) -> "GpiozeroSource":
        return cls(settings, factory)

    def introduce(self) -> Iterator[str]:
        if self.software_stamps:
            yield f"Hits are stamped in software, so those within {self._settings.pads.software_tie_ms:g} ms are a tie."

    def _claim(self) -> None:
        if not self.factory and (theirs := self._given or mock_in_use(self._settings)):
            self.factory, self._reserver = theirs, _Reserver()
        self.factory = self.factory or pin_factory(self._settings)
        self._clock = TickClock(self.factory)
        self.software_stamps = _STAMPED_AT_THE_PIN.isdisjoint(kind.__name__ for kind in type(self.factory).__mro__)
        if not self.software_stamps and "hold_back_ms" not in self._settings.pads.model_fields_set:
            self.hold_back_ns = RELAYED_HOLD_BACK_NS
        for pad, wire in self._wires.items():
            self._reserve(wire)
            try:
                pin = self._pins[pad] = self.factory.pin(wire.pin)
                self._prepare(pin, wire)
                pin.when_changed = self._callbacks[pad]
            except Exception as error:  # Each library has errors of its own.
                raise UserError(
                    f"GPIO{wire.pin} ({self._settings.describe(pad)}) cannot be used: {error}. {pin_remedy(error)}"
                ) from None

    def _reserve(self, wire: Wire) -> None:
        if self._reserver is None:
            return
        from gpiozero import GPIOPinInUse

        try:
            self.factory.reserve_pins(self._reserver, wire.pin)
        except GPIOPinInUse:
            raise UserError(
                f"GPIO{wire.pin} ({self._settings.describe(wire.pad)}) is in use by another device of this program. "
                "Close that first, or choose another pin."
            ) from None

    def _prepare(self, pin: Any, wire: Wire) -> None:
        pin.function = "input"
        # GPIO2 and GPIO3 have resistors on the board, which gpiozero will not pull against.
        pin.pull = pin.info.pull or ("down" if wire.active_high else "up")
        pin.edges = "both"

    def _free(self) -> None:
        # RPi.GPIO's clean-up is global: if the lights' factory closed first, these pins are free and object to this.
        for pin in self._pins.values():
            with suppress(Exception):
                pin.when_changed = None
                if self._reserver is not None:
                    pin.close()
        if self._reserver is not None:
            self.factory.release_all(self._reserver)
            self._reserver = None
        elif self.factory:
            with suppress(Exception):
                self.factory.close()
        self._pins, self.factory, self._muted = {}, None, frozenset()
        self._queue.clear()
        self._woken = False

    def _changed(self, wire: Wire, ticks: Any, state: int) -> None:
        if wire.pad in self._muted:
            return
        if len(self._queue) == QUEUE_EDGES:
            self._overrun = True
        self._queue.append((wire, ticks, state))
        if not self._woken:
            self._woken = True
            # An exception here, such as from a loop that has closed, would end the factory's thread for every pad.
            with suppress(Exception):
                self._wake()

    def _take(self) -> tuple[list[Edge], bool]:
        self._woken = False
        changes = [self._queue.popleft() for _ in range(len(self._queue))]
        overrun = self._overrun
        if overrun:
            self._overrun = False
        now_ns = time.monotonic_ns()
        edges = [
            Edge(wire.pad, self._clock.to_ns(ticks, now_ns), bool(state) == wire.pressed_high)
            for wire, ticks, state in changes
        ]
        return edges, overrun

    def _is_down(self, pad: WiredPad) -> bool:
        return bool(self._pins[pad].state) == self._wires[pad].pressed_high

    def _listen(self, muted: Collection[WiredPad]) -> None:
        # Not by clearing `when_changed`: gpiozero raises in the factory's thread if that happens as an edge comes in.
        self._muted = frozenset(muted)
