"""A kiosk has nobody to restart it when USB pads are plugged in, so it looks for that itself."""

from slappad.config import Settings
from slappad.pads import fitted, source_type
from slappad.pads.usb import devices
from slappad.referee.signals import OutageReason
from slappad.units import SECOND

#: Time to plug in the next one, and for udev to hand this one over.
SETTLE_NS = 2 * SECOND
#: A device that is away for less keeps its place.
GIVE_UP_NS = 30 * SECOND


class PadsChanged(Exception):
    """The kiosk should open again, with the pads that are there now."""


class PadWatch:
    def __init__(self, asked: Settings, seats: range) -> None:
        self.settings = fitted(asked, seats)
        self._asked = asked
        self._seats = seats
        self._listing: set[str] | None = None
        self._changed_ns: int | None = None
        self._is_on_pins = source_type(self.settings).on_header
        self._pins_were_played = False

    def has_changed(self, now_ns: int, outage: OutageReason | None, playing: bool) -> bool:
        """Ask it every second or so. It never ends a game that its pads could finish."""
        self._pins_were_played |= playing and self._is_on_pins
        is_away = outage is OutageReason.USB_UNPLUGGED
        if self._pins_were_played or (playing and outage is not OutageReason.USB_AWAITED):
            return False
        if is_away and self._asked.names_pads:
            return False
        listing = {path.name for path in devices.INPUTS.glob("*")}
        if listing != self._listing:
            self._listing, now = listing, fitted(self._asked, self._seats)
            is_same = (now.wires, now.pads.button_tie_ms) == (self.settings.wires, self.settings.pads.button_tie_ms)
            self._changed_ns = None if is_same else now_ns
        return self._changed_ns is not None and now_ns - self._changed_ns >= (GIVE_UP_NS if is_away else SETTLE_NS)
