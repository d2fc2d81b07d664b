"""One open device of /dev/input. `struct` does what the `evdev` package would, which a Pi would have to compile."""

import errno
import os
import struct
import time
from array import array
from collections.abc import Collection, Iterator
from contextlib import suppress
from fcntl import ioctl
from typing import NamedTuple

from slappad.config.buttons import BUZZ, CODES
from slappad.errors import UserError
from slappad.pads.usb.devices import InputDevice
from slappad.units import SECOND

#: From linux/input.h: seconds, microseconds, type, code and value.
EVENT = struct.Struct("LLHHi")
EV_SYN, EV_KEY = 0, 1
SYN_REPORT, SYN_DROPPED = 0, 3
AUTO_REPEAT = 2
_BITMAP_BYTES = CODES.stop // 8
EVIOCGKEY = 0x80004518 | _BITMAP_BYTES << 16
EVIOCGRAB, EVIOCSMASK, EVIOCSCLOCKID = 0x40044590, 0x40104593, 0x400445A0
_EVENTS_A_READ = 1024


class Changes(NamedTuple):
    """What one report of the device changed."""

    ns: int
    down: dict[int, bool]


class EventReader:
    def __init__(self, device: InputDevice, codes: Collection[int]) -> None:
        """Hears only these buttons. Raises `UserError`, and then holds nothing."""
        self.fd = -1
        self._codes = codes
        self._changes: dict[int, bool] = {}
        self._is_torn = False
        try:
            self.fd = os.open(device.node, os.O_RDONLY | os.O_NONBLOCK)
            # Before the clock is set, which would report any events that were waiting as dropped.
            self._hear_only(EV_SYN, (EV_SYN, EV_KEY))
            self._hear_only(EV_KEY, codes)
            ioctl(self.fd, EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))
            # A keyboard may be the only way to stop the program, or to log in.
            if device.buttons or device.model == BUZZ:
                ioctl(self.fd, EVIOCGRAB, 1)
        except OSError as error:
            self.close()
            raise _cannot_open(device, error) from None

    def read(self) -> Iterator[Changes | None]:
        """The reports that are waiting, and None where the kernel dropped some. Raises `OSError` once unplugged."""
        try:
            data = os.read(self.fd, _EVENTS_A_READ * EVENT.size)
        except BlockingIOError:
            return
        if not data:
            raise OSError(errno.ENODEV, os.strerror(errno.ENODEV))
        for seconds, microseconds, kind, code, value in EVENT.iter_unpack(data):
            if kind == EV_KEY and value != AUTO_REPEAT and code in self._codes:
                self._changes[code] = bool(value)
            elif (kind, code) == (EV_SYN, SYN_DROPPED):
                self._is_torn = True
                yield None
            elif (kind, code) == (EV_SYN, SYN_REPORT):
                if self._changes and not self._is_torn:
                    yield Changes(seconds * SECOND + microseconds * 1000, self._changes)
                self._changes, self._is_torn = {}, False
        if len(data) == _EVENTS_A_READ * EVENT.size:
            yield from self.read()

    def held(self) -> set[int]:
        """The buttons that are down. The kernel discards any of their events that have yet to be read."""
        bits = int.from_bytes(ioctl(self.fd, EVIOCGKEY, bytes(_BITMAP_BYTES)), "little")
        return {code for code in self._codes if bits >> code & 1}

    def close(self) -> None:
        if self.fd >= 0:
            os.close(self.fd)
        self.fd = -1

    def _hear_only(self, kind: int, codes: Collection[int]) -> None:
        """The kernel's queue is short, and a twitching stick would fill it while the hub is stalled."""
        mask = array("B", sum(1 << code for code in codes).to_bytes(_BITMAP_BYTES, "little"))
        with suppress(OSError):
            ioctl(self.fd, EVIOCSMASK, struct.pack("IIQ", kind, len(mask), mask.buffer_info()[0]))


def _cannot_open(device: InputDevice, error: OSError) -> UserError:
    if isinstance(error, PermissionError):
        return UserError(
            f"no permission to read {device} ({device.node}). "
            "Run `sudo usermod -aG input $USER` to join the input group, then log in again."
        )
    if error.errno == errno.EBUSY:
        return UserError(
            f"{device} is busy: another program has it. Stop that; for the kiosk, `sudo systemctl stop slappad`."
        )
    return UserError(f"{device} ({device.node}) cannot be read: {error.strerror}. Plug it in again.")
