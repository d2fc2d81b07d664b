"""What an idle kiosk tells people who have not played at it yet: how to join its hotspot, and what to plug in."""

import os
from pathlib import Path

from slappad.config import Settings, data_folder
from slappad.config.pins import STARTER_PINS
from slappad.pads import source_type
from slappad.table.scene import Body, Title, Wifi

#: hotspot.sh keeps the name and the password here while the hotspot is up.
HOTSPOT_PATH = Path("/run/slappad-hotspot/hotspot")
_PINS = ", ".join(str(pin) for pads in STARTER_PINS for pin in pads)
NO_PADS = Title("No pads?", f"Plug in USB buzzers, or wire GPIO {_PINS}", plain=True)


class Signs:
    def __init__(self, settings: Settings) -> None:
        # A pin cannot tell whether a button is on it, so this goes by whether a game was ever played.
        has_played = os.path.lexists(data_folder(settings) / "records")
        self._may_lack_pads = source_type(settings).on_header and not settings.describes_wiring and not has_played

    def current(self, playing: bool) -> tuple[Body, ...]:
        self._may_lack_pads &= not playing
        return tuple(filter(None, (NO_PADS if self._may_lack_pads else None, wifi())))


def wifi() -> Wifi | None:
    """None unless the hotspot is up."""
    try:
        name, password, *_ = map(str.strip, HOTSPOT_PATH.read_text(encoding="utf-8").splitlines())
    except (OSError, ValueError):
        return None
    return Wifi(name, password)
