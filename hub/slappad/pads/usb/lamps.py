"""The lamps in Buzz! handsets, which the kernel offers as LEDs."""

import logging
from collections.abc import Mapping
from pathlib import Path
from threading import Lock

from slappad.pads.usb.devices import InputDevice

#: Without it, only root may light them.
UDEV_RULE = (
    'ACTION=="add", SUBSYSTEM=="leds", KERNEL=="*::buzz[1-4]", '
    'RUN+="/bin/chgrp input /sys%p/brightness", RUN+="/bin/chmod g+w /sys%p/brightness"'
)
RULE_FILE = "/etc/udev/rules.d/70-slappad-buzz.rules"

log = logging.getLogger("slappad")


def lamp_of(device: InputDevice, handset: int) -> Path | None:
    return next(device.folder.glob(f"device/leds/*::buzz{handset}/brightness"), None)


class Lamps:
    """Any thread may call it. The kernel sends the change later, so a write does not wait for the bus."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._handsets: Mapping[int, tuple[InputDevice, int]] = {}
        self._lit: frozenset[int] = frozenset()
        self._written: dict[int, bool] = {}
        self._warned = False

    def connect(self, handsets: Mapping[int, tuple[InputDevice, int]]) -> None:
        """Each place's set, and which of its handsets. One that has been away lights up as it should."""
        with self._lock:
            self._handsets, self._written = handsets, {}
            self._write()

    def light(self, places: frozenset[int]) -> None:
        with self._lock:
            self._lit = places
            self._write()

    def _write(self) -> None:
        for place, handset in self._handsets.items():
            lit = place in self._lit
            if self._written.get(place) == lit:
                continue
            try:
                if lamp := lamp_of(*handset):
                    lamp.write_text(str(int(lit)))
                    self._written[place] = lit
            except PermissionError:
                self._warn()
            except OSError:  # It has been unplugged, which the source is about to hear.
                continue

    def _warn(self) -> None:
        if not self._warned:
            self._warned = True
            log.warning(
                "No permission to light the Buzz! lamps, so play goes on without. Put this line in %s, "
                "and plug the set in again: %s",
                *(RULE_FILE, UDEV_RULE),
            )
