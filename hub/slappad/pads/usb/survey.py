"""Says what is plugged in, and what would be made of it."""

from collections.abc import Iterator

from slappad.config import Settings
from slappad.config.buttons import BUZZ
from slappad.pads.source import Remark
from slappad.pads.usb.devices import InputDevice, by_name, called, plugged_in


def survey(settings: Settings) -> Iterator[Remark]:
    """A line for each device that is in use or looks like a pad. The settings have been fitted."""
    devices = plugged_in()
    for name, device in by_name(devices).items():
        own = (wire for wire in settings.wires if wire.usb and device in called(wire.usb.device, devices))
        players = ", ".join(dict.fromkeys(settings.names[wire.pad.place - 1] for wire in own))
        if kind := _kind(device) or (players and "a device"):
            use = f"it has the pads of {players}" if players else "it is not in use"
            where = f"{name} at {device.socket or 'no socket'}, polled every {device.interval_ms:g} ms"
            yield Remark(f'"{device.product}" is {kind} ({where}), and {use}.')
    if any(wire.usb for wire in settings.wires):
        yield Remark(f"presses within {settings.pads.button_tie_ms:g} ms are a tie.")


def _kind(device: InputDevice) -> str | None:
    if device.model == BUZZ:
        return "a Buzz! set"
    if device.buttons:
        return f"a controller with {len(device.buttons)} buttons"
    return "a keyboard" if device.is_keyboard else None
