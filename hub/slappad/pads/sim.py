"""The `sim` source: gpiozero's mock pins, pressed by the simulator page."""

from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin

from slappad.config import Settings, Wire
from slappad.config.pins import PI_4_REVISION
from slappad.pads.callbacks import GpiozeroSource
from slappad.referee.signals import WiredPad


class SimSource(GpiozeroSource):
    simulated = software_stamps = True
    on_header = False

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        # PWM pins, so that a buzzer can be simulated on the same factory.
        self.factory = MockFactory(f"{PI_4_REVISION:x}", MockPWMPin)

    @classmethod
    def build(cls, settings: Settings, factory: Any) -> "SimSource":
        return cls(settings)

    def press(self, pad: WiredPad, down: bool) -> None:
        """Push or release a pad. Does nothing to one that is not wired, or while the source is closed."""
        if pin := self._pins.get(pad):
            _drive(pin, high=down == self._wires[pad].pressed_high)

    def _prepare(self, pin: Any, wire: Wire) -> None:
        super()._prepare(pin, wire)
        _drive(pin, high=not wire.pressed_high)

    def _free(self) -> None:
        factory = self.factory
        super()._free()
        self.factory = factory


def _drive(pin: Any, high: bool) -> None:
    if high:
        pin.drive_high()
    else:
        pin.drive_low()
    # A mock pin would remember every change for ever.
    pin.clear_states()
