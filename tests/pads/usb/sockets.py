"""Devices as sysfs and /dev/input present them, made of files and FIFOs. tests/rig/test_usb.py has the real ones."""

import errno
import os
import shutil
import struct
import time
from itertools import count
from pathlib import Path

from slappad.pads.usb import devices, evdev
from slappad.pads.usb.evdev import EV_KEY, EV_SYN, EVENT, EVIOCGKEY, EVIOCGRAB, SYN_DROPPED, SYN_REPORT

BUZZ = "Logitech Buzz(tm) Controller V1", "054c:0002", range(0x2C0, 0x2D4)
ENCODER = "DragonRise Inc.   Generic   USB  Joystick  ", "0079:0006", range(0x120, 0x12C)
GAMEPAD = "Xbox 360 pad", "045e:028e", (0x130, 0x131, 0x133, 0x134)
KEYBOARD = "USB Keyboard", "1a2c:2124", range(1, 120)
MOUSE = "Gaming mouse", "046d:c08b", range(0x110, 0x124)


def red(handset):
    return 0x2C0 + 5 * (handset - 1)


class Plugged:
    def __init__(self, root, number, model, socket, interval):
        name, ids, codes = model
        self.down, self.grabbed = set(), False
        self.node, self._link = devices.NODES / f"event{number}", devices.INPUTS / f"event{number}"
        self._hid = root / f"interface{number}" / "hid"
        folder, bits, width = self._hid / f"input{number}", sum(1 << code for code in codes), 8 * struct.calcsize("L")
        words = " ".join(f"{bits >> shift & (1 << width) - 1:x}" for shift in reversed(range(0, 768, width)))
        vendor, product = ids.split(":")
        files = {"name": name, "phys": f"usb-1.{socket}/input0", "uniq": "", "capabilities/key": words}
        files |= {"id/vendor": vendor, "id/product": product, "../../ep_81/interval": interval}
        files |= {f"../leds/hid::buzz{handset}/brightness": "0" for handset in range(1, 5) if model == BUZZ}
        for path, text in files.items():
            (path := (folder / path).resolve()).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n")
        (folder / "device").symlink_to(self._hid)
        os.mkfifo(self.node)
        self._fd = os.open(self.node, os.O_RDWR)
        self._link.mkdir()
        (self._link / "device").symlink_to(folder)

    @property
    def lamps(self):
        return [int(path.read_text() or 0) for path in sorted(self._hid.glob("leds/*/brightness"))]

    def report(self, values, ns=None, after_a_drop=False):
        """By code: 1 for a press, 0 for a release and 2 for auto-repeat."""
        seconds, microseconds = divmod((ns or time.monotonic_ns()) // 1000, 10**6)
        events = [(EV_SYN, SYN_DROPPED, 0)] * after_a_drop + [(EV_KEY, *each) for each in sorted(values.items())]
        self.down = {code for code in self.down | set(values) if values.get(code, 1)}
        os.write(self._fd, b"".join(EVENT.pack(seconds, microseconds, *e) for e in (*events, (EV_SYN, SYN_REPORT, 0))))

    def tap(self, *codes, ns=None):
        ns = ns or time.monotonic_ns()
        self.report(dict.fromkeys(codes, 1), ns)
        self.report(dict.fromkeys(codes, 0), ns + 8_000_000)

    def unplug(self):
        if self.node.exists():
            os.close(self._fd)
            self.node.unlink()
            shutil.rmtree(self._link)
            shutil.rmtree(self._hid)


class Sockets:
    def __init__(self, root, monkeypatch):
        self._root, self._numbers, self._plugged = root, count(), []
        for name in ("INPUTS", "NODES"):
            (root / name).mkdir(parents=True)
            monkeypatch.setattr(devices, name, root / name)
        monkeypatch.setattr(evdev, "ioctl", self._ioctl)

    def plug(self, model, socket, interval="8ms"):
        self._plugged.append(Plugged(self._root, next(self._numbers), model, socket, interval))
        return self._plugged[-1]

    def close(self):
        for device in self._plugged:
            device.unplug()

    def _ioctl(self, fd, request, argument):
        device = next(each for each in self._plugged if each.node == Path(f"/proc/self/fd/{fd}").readlink())
        if request == EVIOCGRAB:
            if device.grabbed and sum(path.resolve() == device.node for path in Path("/proc/self/fd").iterdir()) > 2:
                raise OSError(errno.EBUSY, "Device or resource busy")
            device.grabbed = True
        return sum(1 << code for code in device.down).to_bytes(96, "little") if request == EVIOCGKEY else 0
