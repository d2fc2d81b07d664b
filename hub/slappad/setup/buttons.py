"""Learns pads that are named buttons. They need no measuring, so a couple of presses will do."""

from collections.abc import Callable, Iterator, Sequence

from slappad.config import Settings, Wire
from slappad.config.buttons import UsbButton
from slappad.errors import UserError
from slappad.referee.signals import Sensor, WiredPad
from slappad.setup.interview import PATIENCE_NS, uses
from slappad.units import SECOND


def learn_buttons(
    settings: Settings, wanted: Sequence[WiredPad], presses: Iterator[UsbButton], say: Callable[[str], None]
) -> list[Wire]:
    owners: dict[UsbButton, WiredPad] = {}
    say("One player at a time: press each button twice. Ctrl-C changes nothing.")
    for pad in wanted:
        say(f"Press {settings.describe(pad)}{uses(pad)} twice.")
        # Twice in a row, so that a stray key is not taken for it.
        previous = None
        for button in presses:
            if button in owners:
                say(f"  That was {settings.describe(owners[button])}.")
            elif button == previous:
                owners[button] = pad
                say(f"  {button}")
                break
            previous = button
        else:
            raise UserError(
                f"no press was heard for {settings.describe(pad)} in {PATIENCE_NS // SECOND} s, so the settings are "
                "unchanged. Give the table's real size with --players and --pads."
            )
    return [Wire(pad, button.code, Sensor.BUTTON, active_high=False, usb=button) for button, pad in owners.items()]
