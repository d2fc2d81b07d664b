"""Sources of edges. Only the chosen one is imported, and nothing outside this package asks which that is."""

import pkgutil
from typing import Any

from slappad.config import Settings
from slappad.config.buttons import BUZZ
from slappad.config.sections import PadsSettings
from slappad.config.settings import USUAL_SEATS
from slappad.pads.chip import on_a_pi
from slappad.pads.source import Source
from slappad.pads.usb.devices import plugged_in

_SOURCES = {
    "gpiod": "kernel:GpiodSource",
    "gpiozero": "callbacks:GpiozeroSource",
    "rpi-gpio": "callbacks:GpiozeroSource",
    "board": "board:BoardSource",
    "usb": "usb.source:UsbSource",
    "sim": "sim:SimSource",
}


def source_name(settings: Settings) -> str:
    """The source to use, with "auto" resolved. A Pi whose pins cannot be had is an error, never a simulation."""
    if settings.pads.source != "auto":
        return settings.pads.source
    if not settings.describes_wiring and usb_table_plugged_in():
        return "usb"
    return "gpiod" if settings.pads.chip or on_a_pi() else "sim"


def prefers_page(settings: Settings) -> bool:
    """For one game on a PC, whose controllers may be there for anything, "auto" always means the simulator."""
    return settings.pads.source == "auto" and not settings.pads.chip and not on_a_pi()


def may_have_a_panel(pads: PadsSettings) -> bool:
    """Unless the settings insist. A PC has I2C buses too, with other things on them."""
    return not pads.simulated and (pads.source not in ("auto", "usb") or bool(pads.chip) or on_a_pi())


def usb_table_plugged_in() -> bool:
    """A Buzz! set or two controllers. A keyboard or a lone gamepad is most likely there for something else."""
    devices = plugged_in()
    return any(each.model == BUZZ for each in devices) or sum(bool(each.buttons) for each in devices) > 1


def source_type(settings: Settings) -> type[Source]:
    kind: type[Source] = pkgutil.resolve_name(f"{__name__}.{_SOURCES[source_name(settings)]}")
    return kind


def fitted(settings: Settings, seats: range = USUAL_SEATS) -> Settings:
    """With whatever the settings leave to the source filled in, such as the pads of what is plugged in now."""
    return source_type(settings).fit(settings, seats)


def seats_for(players: int | None) -> range:
    """For `fitted`, when this many want to play."""
    return range(max(players or 0, USUAL_SEATS[0]), USUAL_SEATS.stop)


def make_source(settings: Settings, factory: Any = None) -> Source:
    """For `fitted` settings. `factory` is a pin factory for the `gpiozero` source, and stays the caller's to close."""
    return source_type(settings).build(settings, factory)
