"""An LED for each player and a buzzer, driven from a thread so that no pin can hold up a verdict."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from slappad.config import Settings
from slappad.effects.lights import Lights
from slappad.effects.tunes import Tunes
from slappad.errors import UserError
from slappad.supervisor import OnFailure, Part, Worker
from slappad.table.scene import Scene, Sound
from slappad.units import SECOND, earliest

if TYPE_CHECKING:
    from slappad.effects.pins import Pins, WiredEffect

EFFECTS = Part("Driving the lights and buzzer", OnFailure.RESTART, notice="No lights or buzzer")
_MOST_SCENES_WAITING = 32
_CLOSE_WAIT_S = 2

log = logging.getLogger("slappad")


def has_effects(settings: Settings) -> bool:
    return settings.sound.buzzer is not None or any(player.led is not None for player in settings.player)


class Effects:
    def __init__(
        self,
        settings: Settings,
        factory: Callable[[], Any],
        *,
        clock: Callable[[], int] = time.monotonic_ns,
        on_fault: Callable[[str, str | None], None] | None = None,
        lamps: Callable[[frozenset[int]], None] | None = None,
    ) -> None:
        """`factory` returns a gpiozero pin factory, which stays the caller's to close.

        `on_fault` gets a subject and a few words for the screen, or None once that works again, from any thread.
        With it, `open` carries on with whatever works. Without it, `open` raises `UserError`.
        `lamps` is told which places are lit, for pads that have lights of their own.
        """
        self._settings = settings
        self._factory = factory
        self._clock = clock
        self._on_fault = on_fault
        self._lamps = lamps
        self._logged: set[str] = set()
        # These two are the worker's alone.
        self._lights = Lights()
        self._tunes = Tunes()
        self._worker: Worker | None = None

    def open(self) -> None:
        pins = None
        try:
            pins = self._open_pins() if has_effects(self._settings) else None
        except UserError as error:
            if self._on_fault is None:
                raise
            self._tell("effects", "No lights or buzzer", str(error))
        if pins or self._lamps:
            drive, last = partial(self._drive, pins), pins.close if pins else lambda: None
            self._worker = Worker(EFFECTS, idle=drive, last=last, most=_MOST_SCENES_WAITING).start()

    def present(self, scene: Scene, sounds: Sequence[Sound]) -> None:
        if self._worker:
            self._worker.put(partial(self._follow, scene, sounds, self._clock()))

    def close(self) -> None:
        """Leaves the lights dark, the buzzer silent and the pins free."""
        if self._worker:
            self._worker.close(_CLOSE_WAIT_S)

    def _open_pins(self) -> "Pins":
        try:
            from slappad.effects.pins import Pins

            return Pins(self._settings, self._factory(), self._report, partly=self._on_fault is not None)
        except UserError:
            raise
        except Exception as error:  # Each pin library has errors of its own.
            raise UserError(
                f"the lights and buzzer cannot reach the pins: {error}. On a Pi, install python3-lgpio and join the "
                "gpio group; elsewhere, take led and buzzer out of the settings"
            ) from None

    def _report(self, effect: "WiredEffect", fault: str | None) -> None:
        self._tell(effect.key, f"{effect.name} failed", fault)

    def _tell(self, subject: str, notice: str, fault: str | None) -> None:
        if fault and fault not in self._logged:
            self._logged.add(fault)
            log.warning("%s, and play goes on: %s", notice, fault)
        if self._on_fault:
            self._on_fault(subject, fault and notice)

    def _follow(self, scene: Scene, sounds: Sequence[Sound], now_ns: int) -> None:
        self._lights.present(scene, sounds, now_ns)
        self._tunes.present(scene, sounds, now_ns)

    def _drive(self, pins: "Pins | None") -> float | None:
        """Returns the seconds until a light or the note next changes."""
        lit, lights_ns = self._lights.at(self._clock())
        if self._lamps:
            self._lamps(lit)
        if pins:
            pins.light(lit)
        next_ns = earliest(lights_ns, self._play(pins) if pins else None)
        return None if next_ns is None else (next_ns - self._clock()) / SECOND

    def _play(self, pins: "Pins") -> int | None:
        """Returns when the note ends."""
        # A tune starts once the buzzer is ready, as a tick could be over by then.
        if self._tunes.waiting:
            pins.warm_up()
        now_ns = self._clock()
        self._tunes.begin(now_ns)
        hz, note_ns = self._tunes.at(now_ns)
        pins.sound(hz, more_to_come=note_ns is not None)
        return note_ns
