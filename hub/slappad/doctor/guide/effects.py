"""Finds whose each light is, and which kind the buzzer is."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum

from slappad.config import Settings
from slappad.doctor.guide.builder import Builder, Progress
from slappad.effects.pins import Pins, WiredEffect, parts
from slappad.errors import UserError
from slappad.pads import factories
from slappad.setup.edit import Change

NOTE_S = 0.3
_NOTES_HZ = (1047, 1568, 2637)


class Glow(StrEnum):
    NONE = "none"
    SEVERAL = "more than one"


class BuzzerSound(StrEnum):
    TUNE = "three notes, each higher than the last"
    BEEPS = "three beeps or rasps, all at about one pitch"
    CLICKS = "only clicks"
    NOTHING = "nothing"
    AGAIN = "play it again"


#: For each kind of buzzer, what it gives when it is driven as that kind, and what the other kind would give.
_NOISES = {"passive": (BuzzerSound.TUNE, BuzzerSound.BEEPS), "active": (BuzzerSound.BEEPS, BuzzerSound.CLICKS)}


def try_lights(settings: Settings, builder: Builder, progress: Progress) -> None:
    lights = {part.place: part for part in parts(settings) if part.place}
    if not lights:
        builder.say("  None to try: no player has an led.")
        return
    answers: dict[int | Glow, str] = {place: settings.names[place - 1] for place in lights}
    answers |= {glow: glow.value for glow in Glow}
    seen: dict[WiredEffect, int | Glow] = {}
    with _pins(settings.changed(sound=settings.sound.model_copy(update={"buzzer": None}))) as pins:
        for number, (place, light) in enumerate(lights.items(), 1):
            pins.light(frozenset({place}))
            seen[light] = builder.choose(f"Light {number} of {len(lights)}, on GPIO{light.pin}. Whose is on?", answers)
    # If every light came on once, other pins in the settings mend any mix-up with no wire moved.
    only_mixed = set(seen.values()) == set(lights)
    for light, whose in seen.items():
        if whose == light.place:
            continue
        if only_mixed and isinstance(whose, int):
            progress.changes.append(Change("player", "led", light.pin, whose))
        else:
            progress.give_up(builder, light.name, _light_remedy(settings, light, whose))
    if only_mixed:
        in_order = all(whose == light.place for light, whose in seen.items())
        builder.say("  The lights work." if in_order else "  The lights work, but some are on each other's pins.")


def try_buzzer(settings: Settings, builder: Builder, progress: Progress) -> None:
    if settings.sound.buzzer is None:
        builder.say("  None to try: sound.buzzer is not set.")
        return
    kind: str = settings.sound.buzzer_type
    noise = _listen(settings, kind, builder)
    if noise is _NOISES[kind][1]:
        kind = next(other for other in _NOISES if other != kind)
        builder.say(f"  It may be the {kind} kind, so here it is driven as one.")
        noise = _listen(settings, kind, builder)
    if noise not in (BuzzerSound.TUNE, _NOISES[kind][0]):
        raise UserError(
            f"check that the buzzer goes from GPIO{settings.sound.buzzer} to ground, with any + towards the pin, "
            "and that it works at 3.3 V. Peel off any sticker"
        )
    if kind != settings.sound.buzzer_type:
        progress.changes.append(Change("sound", "buzzer_type", kind))
    builder.say("  The buzzer works." + " Games will not use it while sound.mute is set." * settings.sound.mute)


def _light_remedy(settings: Settings, light: WiredEffect, whose: int | Glow) -> str:
    if whose is Glow.NONE:
        return f"{light.name} is dark. Check its wire to GPIO{light.pin}, its resistor, and which way round it is"
    if whose is Glow.SEVERAL:
        return f"look for a short between GPIO{light.pin} and another light's wire, or a light that is always on"
    return f"GPIO{light.pin} lights {settings.names[whose - 1]}'s light. Move that wire to {light.name}"


def _listen(settings: Settings, kind: str, builder: Builder) -> BuzzerSound:
    sound = settings.sound.model_copy(update={"buzzer_type": kind})
    players = tuple(player.model_copy(update={"led": None}) for player in settings.player)
    noise = BuzzerSound.AGAIN
    with _pins(settings.changed(sound=sound, player=players)) as pins:
        while noise is BuzzerSound.AGAIN:
            builder.say("  Listen.")
            for hertz in _NOTES_HZ:
                time.sleep(NOTE_S)
                pins.sound(hertz, more_to_come=True)
                time.sleep(NOTE_S)
                pins.sound(0, more_to_come=hertz != _NOTES_HZ[-1])
            noise = builder.choose("What did you hear?", {noise: noise.value for noise in BuzzerSound})
    return noise


@contextmanager
def _pins(settings: Settings) -> Iterator[Pins]:
    def refuse(part: WiredEffect, fault: str | None) -> None:
        if fault:
            raise UserError(fault)

    factory = factories.pin_factory(settings)
    try:
        with closing(Pins(settings, factory, refuse)) as pins:
            yield pins
    finally:
        factories.close_factory(factory)
