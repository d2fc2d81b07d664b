"""The lights and the buzzer. No pin can tell what is wired to it, so the user must look and listen."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress

from slappad.config import Settings
from slappad.doctor.finding import Finding, State
from slappad.effects import has_effects
from slappad.errors import UserError
from slappad.pads import source_type
from slappad.setup.pins import holders, is_running

TRIAL_S = 0.5
_BEEP_HZ = 1760


def lights_and_buzzer(settings: Settings) -> Iterator[Finding]:
    """Works each in turn, through the same library as a game would."""
    if not has_effects(settings):
        return
    if source_type(settings).simulated:
        yield Finding(State.SKIPPED, "the simulator has no lights or buzzer.")
        return
    with suppress(UserError):
        if is_running(holders(settings).values()):
            yield Finding(State.SKIPPED, "another slappad is driving them.")
            return
    from slappad.effects.pins import Pins, WiredEffect, parts
    from slappad.pads.factories import close_factory, pin_factory

    faults: dict[WiredEffect, str] = {}

    def note(part: WiredEffect, fault: str | None) -> None:
        if fault:
            faults.setdefault(part, fault)

    factory = pin_factory(settings)
    try:
        with closing(Pins(settings, factory, note, partly=True)) as pins:
            for part in parts(settings):
                if part not in faults:
                    pins.light(frozenset({part.place} if part.place else ()))
                    pins.sound(0 if part.place else _BEEP_HZ, more_to_come=True)
                    time.sleep(TRIAL_S)
                    pins.light(frozenset())
                    pins.sound(0, more_to_come=False)
                if part in faults:
                    yield Finding(State.BROKEN, f"{faults[part]}.")
                    continue
                check = "lit. If not, check its resistor and which way round it is"
                if part.place is None:
                    check = "beeped. If not, check its wires and sound.buzzer_type"
                yield Finding(State.OK, f"{part.name} (GPIO{part.pin}) should just have {check}.")
    finally:
        close_factory(factory)
