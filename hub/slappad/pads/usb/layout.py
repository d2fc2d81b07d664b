"""Who gets which buttons, when the settings do not say."""

from collections.abc import Iterator

from slappad.config import Settings
from slappad.config.buttons import BUZZ, HANDSETS, KEYBOARD, DeviceName, UsbButton
from slappad.config.timing import Timing
from slappad.pads.chip import on_a_pi
from slappad.pads.usb.devices import InputDevice, by_name, called, tie_ms

#: To slap and to flip, as in the simulator.
KEYS = (("a", "s"), ("k", "l"), ("v", "b"), ("left", "right"), ("1", "2"), ("9", "0"))


def controller_seats(devices: list[InputDevice]) -> list[tuple[str, ...]]:
    """Each Buzz! handset, and then each encoder or gamepad."""
    named = by_name(devices)
    seats = [seat for name in named if name.model == BUZZ for seat in _handsets(name)]
    for name, device in named.items():
        if device.buttons:
            seats.append(tuple(str(UsbButton(name, code)) for code in device.buttons[:2]))
    return seats


def fit(settings: Settings, devices: list[InputDevice], seats: range) -> Settings:
    """With pads for as many of `seats` as there are controllers, and the ties that those devices call for."""
    if not settings.names_pads:
        layout = controller_seats(devices)
        if not layout and any(device.is_keyboard for device in devices):
            keys = KEYS[: max(seats[0], len(settings.player))]
            layout = [tuple(f"{KEYBOARD}.{key}" for key in pair) for pair in keys]
        # With nothing plugged in, a kiosk still needs places, so that its screens can say so.
        settings = settings.with_pads((layout or list(_handsets(DeviceName(BUZZ))))[: seats[-1]])
    names = dict.fromkeys(wire.usb.device for wire in settings.wires if wire.usb)
    pads: dict[str, object] = {"source": "usb"}
    if settings.pads.button_tie_ms == Timing().button_tie_ms:
        pads["button_tie_ms"] = tie_ms([device for name in names for device in called(name, devices)])
    display = settings.display
    if "driver" not in display.model_fields_set and not on_a_pi():
        # A PC has I2C buses too, with other things on them. Its own screen is read from one side.
        seating = display.seating if "seating" in display.model_fields_set else "side-by-side"
        display = display.model_copy(update={"driver": "none", "seating": seating})
    return settings.changed(pads=settings.pads.model_copy(update=pads), display=display)


def _handsets(name: DeviceName) -> Iterator[tuple[str, ...]]:
    first = (name.nth - 1) * HANDSETS + 1
    return ((f"{BUZZ}{number}.red", f"{BUZZ}{number}.blue") for number in range(first, first + HANDSETS))
