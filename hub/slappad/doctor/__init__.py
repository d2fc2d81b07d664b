"""Checks what the settings describe. A check yields findings, or raises `UserError` if it can go no further."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack
from functools import partial

from slappad.config import Settings
from slappad.doctor import display, effects, extras, pads
from slappad.doctor.finding import Finding, State
from slappad.errors import UserError
from slappad.table.equipment import Equipment

Check = Callable[[Settings], Iterable[Finding]]


def examine(settings: Settings) -> Iterator[tuple[str, Finding]]:
    """Each finding with its topic, as soon as it is known."""
    # The test picture stays on the panel while the pads are heard.
    with ExitStack() as lit:
        reached = yield from _run("chip", pads.chip, settings)
        reached &= yield from _run("board", pads.board, settings)
        yield from _run("usb", pads.usb, settings)
        yield from _run("bus", display.bus, settings)
        yield from _run("panel", partial(display.panel, lit=lit), settings)
        if reached:
            yield from _run("pads", pads.at_rest, settings)
        else:
            yield "pads", Finding(State.SKIPPED, "they cannot be reached.")
    # After the pads, which a buzzer could shake.
    yield from _run("effects", effects.lights_and_buzzer, settings)
    yield from _run("microphone", extras.microphone, settings)
    yield from _without_hardware(settings)


def findings(settings: Settings, equipment: Equipment) -> list[tuple[str, Finding]]:
    """For a running kiosk, whose `equipment` speaks for the pads and the panel. Opens no device, but may block."""
    if equipment.outage:
        heard = Finding(State.BROKEN, f"{equipment.outage}. Check their cable.")
    else:
        heard = Finding(State.OK, "the kiosk is listening to them.")
    return [
        ("pads", heard),
        *_run("usb", pads.usb, settings),
        *_run("bus", display.bus, settings),
        *_run("panel", partial(display.in_use, screens=equipment.screens), settings),
        *_without_hardware(settings),
    ]


def _without_hardware(settings: Settings) -> Iterator[tuple[str, Finding]]:
    yield from _run("install", extras.installation, settings)
    yield from _run("data", extras.data, settings)
    yield from _run("games", extras.games, settings)
    yield from _run("broker", extras.broker, settings)


def _run(topic: str, check: Check, settings: Settings) -> Generator[tuple[str, Finding], None, bool]:
    """Returns whether the check ran to its end."""
    try:
        yield from ((topic, finding) for finding in check(settings))
    except UserError as error:
        yield topic, Finding(State.BROKEN, str(error).removesuffix(".") + ("" if str(error).endswith("?") else "."))
        return False
    return True
