"""USB controllers for the kernel rig. /dev/uhid hands their reports to the kernel's real HID drivers.

The descriptors have the layouts of the real devices, and nothing more. There is no USB bus, so there is no polling:
a report is stamped when it is sent, and `phys` stands for the socket.
"""

import os
import struct
import threading
import time
from pathlib import Path

_DESTROY, _STOP, _CREATE, _INPUT, _SET_REPORT, _SET_REPORT_REPLY, _BUS_USB = 1, 3, 11, 12, 13, 14, 3


def _joystick(buttons: int) -> bytes:
    axes = "0501 0904 a101 a102 0930 0931 1500 26ff00 7508 9502 8102"
    keys = f"0509 1901 29{buttons:02x} 1500 2501 7501 95{buttons:02x} 8102 9504 8101 c0"
    lights_or_rumble = "a102 0600ff 0902 1500 26ff00 7508 9507 9102 c0"
    return bytes.fromhex(axes + keys + lights_or_rumble + "c0")


class Controller:
    def __init__(self, name: str, ids: tuple[int, int], descriptor: bytes, socket: int) -> None:
        self.phys, self.down = f"usb-0000:01:00.0-1.{socket}/input0", set()
        #: What the kernel has sent it, such as the state of its lights.
        self.outputs: list[bytes] = []
        self._fd = os.open("/dev/uhid", os.O_RDWR)
        fields = name.encode(), self.phys.encode(), b"", len(descriptor), _BUS_USB, *ids, 0x110, 0, descriptor
        os.write(self._fd, struct.pack("<I128s64s64sHHIIII4096s", _CREATE, *fields))
        self._plugged = True
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        give_up = time.monotonic() + 10
        while not self.node:
            if time.monotonic() > give_up:
                raise TimeoutError(f"no driver took {name}")
            time.sleep(0.05)

    @property
    def node(self) -> str | None:
        nodes = Path("/sys/class/input").glob("event*")
        return next(
            (f"/dev/input/{n.name}" for n in nodes if (n / "device/phys").read_text().strip() == self.phys), None
        )

    def report(self, press: tuple[int, ...] = (), release: tuple[int, ...] = ()) -> int:
        """Sends one report, and returns the time on CLOCK_MONOTONIC just before."""
        self.down = (self.down | set(press)) - set(release)
        data, ns = self._encode(), time.monotonic_ns()
        os.write(self._fd, struct.pack("<IH", _INPUT, len(data)) + data)
        return ns

    def unplug(self) -> None:
        self._plugged = False
        os.write(self._fd, struct.pack("<I", _DESTROY))
        self._listener.join()
        os.close(self._fd)

    def _encode(self) -> bytes:
        raise NotImplementedError

    def _listen(self) -> None:
        while True:
            event = os.read(self._fd, 4380)
            kind, request = struct.unpack_from("<II", event)
            if kind == _STOP and not self._plugged:
                return
            if kind == _SET_REPORT:
                self.outputs.append(event[12 : 12 + struct.unpack_from("<H", event, 10)[0]])
                os.write(self._fd, struct.pack("<IIH", _SET_REPORT_REPLY, request, 0))


class Encoder(Controller):
    """An arcade encoder, with buttons 1 to 12. Every one has the same name and ids, and no serial number."""

    def __init__(self, socket: int) -> None:
        super().__init__("DragonRise Inc.   Generic   USB  Joystick  ", (0x0079, 0x0006), _joystick(12), socket)

    def _encode(self) -> bytes:
        return b"\x7f\x7f" + sum(1 << button - 1 for button in self.down).to_bytes(2, "little")


class Gamepad(Encoder):
    """Like the encoder, but of a model that is not known to be slow."""

    def __init__(self, socket: int) -> None:
        Controller.__init__(self, "USB Gamepad", (0x081F, 0xE401), _joystick(12), socket)


class Buzz(Controller):
    """Four wired Buzz! handsets. Their big red buttons are 1, 6, 11 and 16, and four small ones follow each."""

    def __init__(self, socket: int) -> None:
        super().__init__("Logitech Logitech Buzz(tm) Controller V1", (0x054C, 0x0002), _joystick(20), socket)

    def _encode(self) -> bytes:
        return b"\x7f\x7f" + sum(1 << button - 1 for button in self.down).to_bytes(3, "little")


class Keyboard(Controller):
    """Keys are HID usages: A is 4, and Z is 29. With more than six down it reports a roll-over, as real ones do."""

    def __init__(self, socket: int) -> None:
        modifiers = "0501 0906 a101 0507 19e0 29e7 1500 2501 7501 9508 8102 7508 9501 8101"
        keys = "9506 7508 1500 2565 0507 1900 2965 8100 c0"
        super().__init__("USB Keyboard", (0x1A2C, 0x2124), bytes.fromhex(modifiers + keys), socket)

    def _encode(self) -> bytes:
        keys = sorted(self.down) if len(self.down) <= 6 else [1] * 6
        return bytes([0, 0, *keys]).ljust(8, b"\0")
