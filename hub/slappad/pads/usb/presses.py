"""Hears any button of any device, for set-up to learn."""

import select
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from slappad.config.buttons import BUZZ, UsbButton
from slappad.errors import UserError
from slappad.pads.usb.devices import NOTHING_PLUGGED_IN, by_name, plugged_in
from slappad.pads.usb.evdev import EventReader

#: A finger on a touchpad, which nobody means for a button.
_TOUCHES = frozenset(range(0x140, 0x150))


@contextmanager
def any_presses(patience_s: float) -> Iterator[Iterator[UsbButton]]:
    """They end once nothing has been pressed for this long."""
    with ExitStack() as stack:
        readers = {}
        for name, device in by_name(plugged_in()).items():
            try:
                reader = stack.enter_context(closing(EventReader(device, device.codes - _TOUCHES)))
            except UserError:
                # A power button or a mouse need not be readable.
                if device.model == BUZZ or device.buttons or device.is_keyboard:
                    raise
            else:
                readers[reader.fd] = reader, name, device
        if not readers:
            raise UserError(NOTHING_PLUGGED_IN)

        def presses() -> Iterator[UsbButton]:
            while ready := select.select(list(readers), [], [], patience_s)[0]:
                for reader, name, device in map(readers.__getitem__, ready):
                    try:
                        reports = list(filter(None, reader.read()))
                    except OSError:
                        raise UserError(f"{device} was unplugged, so the settings are unchanged.") from None
                    yield from (UsbButton(name, code) for each in reports for code, down in each.down.items() if down)

        yield presses()
