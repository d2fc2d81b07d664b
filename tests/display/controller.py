"""OLED controllers that obey the bytes on their bus, behind stand-ins for smbus2, spidev and the GPIO lines.

Everything above those three is real: luma's transports and drivers, and all of slappad's display.
"""

import errno
import random
import sys
import threading
from importlib import import_module
from types import SimpleNamespace

import gpiod
import smbus2
from PIL import Image, ImageOps

from slappad.pads import chip

#: How many bytes follow each command that takes any.
_SHARED = {0x81: 1, 0xA8: 1, 0xD3: 1, 0xD5: 1, 0xD9: 1, 0xDA: 1, 0xDB: 1}
_ARGUMENTS = {"sh1106": _SHARED | {0xAD: 1}, "ssd1306": _SHARED | {0x20: 1, 0x21: 2, 0x22: 2, 0x8D: 1}}
_ARGUMENTS["ssd1309"] = _ARGUMENTS["ssd1306"]


class Controller:
    def __init__(self, kind="ssd1306", address=0x3C, status="true"):
        """`status` is how a read is answered: "true", "refused", or always with one number."""
        self.kind, self.address, self.status = kind, address, status
        self.plugged = True
        #: Such a module ignores its bus until its reset pin has been pulsed.
        self.awaits_reset = False
        #: Each request for GPIO lines.
        self.requests = []
        #: As on I2C, where each transfer starts with an address and a control byte.
        self.bytes_sent = 0
        self.times_darkened = 0
        self.held = set()
        self.spi_hz = None
        self.lock = threading.RLock()
        self.power_on()

    def power_on(self):
        with self.lock:
            self.columns = 132 if self.kind == "sh1106" else 128
            self.memory = bytearray(random.Random(1).randbytes(self.columns * 8))
            self.lit = self.mirrored = self.flipped = self.horizontal = False
            self.pumped = self.kind != "ssd1306"
            self.column = self.page = 0
            self.window = [0, 127, 0, 7]
            self._pending = []
            self.plugged = True

    def picture(self):
        """What the glass shows, or None if it is dark."""
        with self.lock:
            if not (self.plugged and self.lit and self.pumped):
                return None
            margin = (self.columns - 128) // 2
            pixels = bytes(
                self.memory[y // 8 * self.columns + margin + x] >> y % 8 & 1 for y in range(64) for x in range(128)
            )
            image = Image.frombytes("1", (128, 64), pixels, "raw", "1;8")
            # Modules are built so that both scan directions must be reversed.
            image = image if self.mirrored else ImageOps.mirror(image)
            return image if self.flipped else ImageOps.flip(image)

    def shows(self, image):
        picture = self.picture()
        return picture is not None and picture.tobytes() == image.tobytes()

    def receive(self, data, is_data):
        with self.lock:
            self.bytes_sent += 2 + len(data)
            for byte in data:
                (self._store if is_data else self._command_byte)(byte)

    def _store(self, byte):
        self.memory[self.page * self.columns + self.column] = byte
        left, right, first, last = self.window
        if self.horizontal and self.column == right:
            self.column, self.page = left, first if self.page == last else self.page + 1
        else:
            self.column = (self.column + 1) % self.columns

    def _command_byte(self, byte):
        self._pending.append(byte)
        if len(self._pending) > _ARGUMENTS[self.kind].get(self._pending[0], 0):
            command, self._pending = self._pending, []
            self._obey(*command)

    def _obey(self, code, *arguments):
        match code, arguments:
            case 0x20, [mode]:
                self.horizontal = mode == 0
            case 0x21, [left, right]:
                self.window[:2], self.column = (left, right), left
            case 0x22, [first, last]:
                self.window[2:], self.page = (first, last), first
            case 0x8D, [pump]:
                self.pumped = bool(pump & 4)
            case 0xA0 | 0xA1, []:
                self.mirrored = code == 0xA1
            case 0xC0 | 0xC8, []:
                self.flipped = code == 0xC8
            case 0xAE | 0xAF, []:
                self.times_darkened += self.lit and code == 0xAE
                self.lit = code == 0xAF
            case _ if code < 0x10:
                self.column = self.column & 0xF0 | code
            case _ if code < 0x20:
                self.column = self.column & 0x0F | (code & 0x0F) << 4
            case _ if 0xB0 <= code <= 0xB7:
                self.page = code & 7


class I2cBus:
    def __init__(self, controller):
        self._controller = controller
        controller.held.add(self)

    def write_i2c_block_data(self, address, control, data):
        assert len(data) <= 32
        self._find(address).receive(data, is_data=control == 0x40)

    def i2c_rdwr(self, message):
        control, *data = bytes(message)
        self._find(message.addr).receive(data, is_data=control == 0x40)

    def read_byte_data(self, address, control):
        controller = self._find(address)
        controller.bytes_sent += 4
        if controller.status == "refused":
            raise OSError(errno.EIO, "Input/output error")
        return (0x06 if controller.lit else 0x46) if controller.status == "true" else controller.status

    def close(self):
        self._controller.held.discard(self)

    def _find(self, address):
        if not self._controller.plugged or self._controller.awaits_reset or address != self._controller.address:
            raise OSError(errno.EREMOTEIO, "Remote I/O error")
        return self._controller


class SpiWires:
    """Both the SPI device and the request for the DC and reset lines."""

    def __init__(self, controller, dc_pin=24, reset_pin=25):
        self._controller, self._dc_pin, self._reset_pin = controller, dc_pin, reset_pin
        self._levels = {}

    max_speed_hz = property(fset=lambda self, hz: setattr(self._controller, "spi_hz", hz))

    def open(self, port, device):
        self._controller.held.add("spi")

    def close(self):
        self._controller.held.discard("spi")

    def writebytes(self, data):
        assert isinstance(data, list) and len(data) <= 4096
        if self._controller.plugged and self._levels[self._reset_pin]:
            self._controller.receive(data, is_data=self._levels[self._dc_pin])

    def request_lines(self, path, consumer, config):
        [(pins, settings)] = config.items()
        assert settings.direction is gpiod.line.Direction.OUTPUT
        self._levels = dict.fromkeys(pins, settings.output_value is gpiod.line.Value.ACTIVE)
        self._controller.held.add("pins")
        self._controller.requests.append((pins, settings))
        return self

    def set_value(self, pin, value):
        assert pin in self._levels
        self._levels[pin] = value is gpiod.line.Value.ACTIVE
        if pin == self._reset_pin:
            self._controller.awaits_reset = not self._levels[pin]
            if not self._levels[pin]:
                self._controller.power_on()

    def release(self):
        self._controller.held.discard("pins")


def wire_up(monkeypatch, controller):
    """Connect the controller to both buses."""
    wires = SpiWires(controller)
    monkeypatch.setattr(smbus2, "SMBus", lambda port: I2cBus(controller))
    monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=lambda: wires))
    # Or these, if first imported during the test, would keep the stand-in for good.
    for module in ("doctor.pads", "pads.factories", "pads.kernel"):
        import_module(f"slappad.{module}")
    monkeypatch.setattr(chip, "find_chip", lambda: "/dev/gpiochip0")
    monkeypatch.setattr(gpiod, "request_lines", wires.request_lines)
    return controller
