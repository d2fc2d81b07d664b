"""The lights and the buzzer as gpiozero devices. Each works or fails on its own."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from gpiozero import LED, Buzzer, PinPWMUnsupported

from slappad.config import Settings
from slappad.errors import UserError

_TRIAL_HZ = 1000
#: lgpio's PWM thread, when it has nothing to do, looks for work every 20 ms.
_WARM_UP_S = 0.022
#: However late a note began, it lasts this long.
_SHORTEST_NOTE_S = 0.012


@dataclass(frozen=True, slots=True)
class WiredEffect:
    """A light, or the buzzer."""

    #: Such as "Red's light".
    name: str
    #: Where the settings give its pin.
    key: str
    pin: int
    #: Its player's place. The buzzer has none.
    place: int | None = None


def parts(settings: Settings) -> Iterator[WiredEffect]:
    for place, player in enumerate(settings.player, 1):
        if player.led is not None:
            yield WiredEffect(f"{player.name}'s light", f"player[{place}].led", player.led, place)
    if settings.sound.buzzer is not None:
        yield WiredEffect("The buzzer", "sound.buzzer", settings.sound.buzzer)


class Pins:
    def __init__(
        self,
        settings: Settings,
        factory: Any,
        report: Callable[[WiredEffect, str | None], None] | None = None,
        partly: bool = False,
    ) -> None:
        """`report` hears of each part that fails, and with None that it works again. Without it, faults are raised.

        A part that cannot be claimed raises `UserError`, unless it is enough to work `partly`.
        """
        self._passive = settings.sound.buzzer_type == "passive"
        self._report = report
        self._devices: dict[WiredEffect, Any] = {}
        self._failing: set[WiredEffect] = set()
        self._lit: set[WiredEffect] = set()
        self._hz = 0
        self._pwm = False
        self._note_from_s = 0.0
        for part in parts(settings):
            try:
                self._devices[part] = self._claim(part, factory)
            except UserError as error:
                if report is None or not partly:
                    self.close()
                    raise
                report(part, str(error))
        self._buzzer = next((part for part in self._devices if part.place is None), None)

    def light(self, lit: frozenset[int]) -> None:
        for part, led in self._devices.items():
            if part.place and (part.place in lit) != (part in self._lit):
                with self._writing(part):
                    led.value = part.place in lit
                    self._lit ^= {part}

    def warm_up(self) -> None:
        """Start the PWM in silence, and wait until a note would be heard at once."""
        if self._buzzer and self._passive and not self._pwm:
            with self._writing(self._buzzer):
                self._devices[self._buzzer].pin.frequency = _TRIAL_HZ
                self._pwm = True
                time.sleep(_WARM_UP_S)

    def sound(self, hz: int, more_to_come: bool) -> None:
        if self._buzzer is None:
            return
        buzzer = self._devices[self._buzzer]
        if hz != self._hz:
            if self._hz:
                time.sleep(max(0, self._note_from_s + _SHORTEST_NOTE_S - time.monotonic()))
            with self._writing(self._buzzer):
                if hz and self._passive:
                    buzzer.pin.frequency = hz
                    self._pwm = True
                    buzzer.pin.state = 0.5
                else:
                    buzzer.value = bool(hz)
                self._hz, self._note_from_s = hz, time.monotonic()
        # Software PWM keeps a thread busy even while it is silent, so it runs only during a tune.
        if not more_to_come and self._pwm:
            with self._writing(self._buzzer):
                buzzer.pin.frequency = None
                buzzer.off()
                self._pwm = False

    def close(self) -> None:
        """The pins are freed even if their chip has gone."""
        devices, self._devices, self._buzzer = self._devices, {}, None
        for device in devices.values():
            with suppress(Exception), device:
                if device.pin.frequency is not None:
                    device.pin.frequency = None
                device.off()

    def _claim(self, part: WiredEffect, factory: Any) -> Any:
        device = None
        try:
            device = (LED if part.place else Buzzer)(part.pin, pin_factory=factory)
            if part.place is None and self._passive:
                device.pin.frequency = _TRIAL_HZ
                device.pin.frequency = None
            return device
        except PinPWMUnsupported:
            fault = (
                "a passive buzzer needs PWM, which this pin factory lacks. "
                'Install lgpio, or fit an active buzzer and set buzzer_type = "active"'
            )
        except Exception as error:  # Each pin library has errors of its own.
            fault = (
                f"GPIO{part.pin} cannot be driven: {error}. Stop any other program that uses it, "
                "such as the kiosk, or choose another pin"
            )
        if device is not None:
            with suppress(Exception):
                device.close()
        raise UserError(f"{part.key}: {fault}")

    @contextmanager
    def _writing(self, part: WiredEffect) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._report is None:
                raise
            if part not in self._failing:
                self._failing.add(part)
                self._report(part, f"{part.key}: GPIO{part.pin} cannot be written: {error}. Check the GPIO chip")
        else:
            if self._report and part in self._failing:
                self._failing.remove(part)
                self._report(part, None)
