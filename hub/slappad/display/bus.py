"""Opens luma's I2C or SPI transport, and turns each way that can fail into its remedy."""

import ctypes
import errno
import fcntl
import logging
import time
from contextlib import ExitStack
from functools import cache, cached_property
from typing import Any

from luma.core import error as luma_error
from luma.core.interface import serial
from smbus2 import i2c_msg

from slappad.config.sections import DisplaySettings
from slappad.display import HEIGHT, WIDTH
from slappad.errors import UserError

#: luma reports a failed command as its own error, and failed data as the system's.
BUS_ERRORS = (OSError, luma_error.Error)
RATED_SPI_MHZ = {"ssd1306": 10, "ssd1309": 10, "sh1106": 4}
_RESET_S = 0.001
#: A module may have a capacitor on its reset pin.
_I2C_RESET_S = 0.01
_COMMANDS, _DATA = 0x00, 0x40
_NO_PANEL = 'To play without a panel, set driver = "terminal" or "none" under [display]'

log = logging.getLogger(__name__)


class NoAnswer(UserError):
    """The I2C bus is there, but nothing on it acknowledged."""


class I2c(serial.i2c):  # type: ignore[misc]
    @cached_property
    def _buffer(self) -> "ctypes.Array[ctypes.c_char]":
        return ctypes.create_string_buffer(1 + WIDTH * HEIGHT // 8)

    def data(self, data: list[int]) -> None:
        """luma's has ctypes make a new class for each write, which on a Pi takes as long as sending ten bytes."""
        if not self._managed:
            super().data(data)
            return
        self._buffer.raw = message = bytes([_DATA, *data])
        self._bus.i2c_rdwr(i2c_msg(addr=self._addr, flags=0, len=len(message), buf=self._buffer))

    def status(self) -> int:
        return int(self._bus.read_byte_data(self._addr, _COMMANDS))

    def claim(self) -> bool:
        """False if another slappad has this panel. I2C itself lets any number of programs write at once."""
        try:
            if (descriptor := getattr(self._bus, "fd", None)) is not None:
                # One byte of the device stands for each address. The lock ends when the bus is closed.
                fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, self._addr)
        except OSError as error:
            return error.errno not in (errno.EAGAIN, errno.EACCES)
        return True


class OutputPins:
    """As much of RPi.GPIO as luma needs for the DC and reset pins, on gpiod, which also works on a Pi 5."""

    LOW, HIGH, OUT = 0, 1, 0

    def __init__(
        self, pins: tuple[int, ...], keys: str = "display.dc_pin and display.reset_pin", open_drain: bool = False
    ) -> None:
        """`keys` are the settings that name the pins."""
        from slappad.pads import chip

        path, gpiod = chip.find_chip(), chip.import_gpiod()
        self._values = (gpiod.line.Value.INACTIVE, gpiod.line.Value.ACTIVE)
        output = gpiod.LineSettings(direction=gpiod.line.Direction.OUTPUT, output_value=self._values[self.HIGH])
        if open_drain:
            output.drive, output.bias = gpiod.line.Drive.OPEN_DRAIN, gpiod.line.Bias.PULL_UP
        try:
            self._lines = gpiod.request_lines(path, consumer=chip.CONSUMER, config={pins: output})
        except PermissionError:
            raise chip.no_permission(path) from None
        except (OSError, ValueError) as error:
            names = " and ".join(f"GPIO{pin}" for pin in pins)
            raise UserError(
                f"cannot take {names} for the display: {error}. Stop the program that `gpioinfo` shows on them, "
                f"or change {keys}"
            ) from None

    def setup(self, pin: int, direction: int) -> None:
        """The pins were requested as outputs."""

    def output(self, pin: int, level: int) -> None:
        self._lines.set_value(pin, self._values[level])

    def close(self) -> None:
        self._lines.release()


def open_bus(settings: DisplaySettings, held: ExitStack) -> Any:
    """luma's transport. Closing `held` frees what it took, even if this fails part of the way."""
    path = device_path(settings)
    try:
        return _open_i2c(settings, held) if settings.bus == "i2c" else _open_spi(settings, held)
    except (PermissionError, luma_error.DevicePermissionError):
        raise UserError(
            f"no permission to open {path} for the display. "
            f"Run `sudo usermod -aG {settings.bus} $USER`, then log in again"
        ) from None
    except luma_error.DeviceNotFoundError:
        raise UserError(
            f"the display needs {path}, which does not exist. Turn {settings.bus.upper()} on with "
            f"`sudo raspi-config nonint do_{settings.bus} 0`, or check display.{settings.bus}_port. {_NO_PANEL}"
        ) from None
    except BUS_ERRORS as error:
        raise lost(settings, error) from None


def lost(settings: DisplaySettings, error: Exception) -> UserError:
    path = device_path(settings)
    if settings.bus == "spi":
        return UserError(f"cannot drive the display on {path}: {error}. Check display.spi_port and display.spi_mhz")
    place = f"address 0x{settings.address:02X} of {path}"
    if isinstance(error, OSError) and error.errno == errno.EBUSY:
        return UserError(f"a kernel driver holds {place}. Remove its line from config.txt")
    return NoAnswer(
        f"no display answers at {place}. Check its four wires, and set display.address to what "
        f"`i2cdetect -y {settings.i2c_port}` shows. {_NO_PANEL}"
    )


def device_path(settings: DisplaySettings) -> str:
    if settings.bus == "i2c":
        return f"/dev/i2c-{settings.i2c_port}"
    return f"/dev/spidev{settings.spi_port}.{settings.spi_device}"


def _open_i2c(settings: DisplaySettings, held: ExitStack) -> I2c:
    bus = I2c(port=settings.i2c_port, address=settings.address)
    held.callback(bus.cleanup)
    if not bus.claim():
        raise UserError(
            f"another slappad is using the display at address 0x{settings.address:02X} of {device_path(settings)}. "
            "Stop it; for the kiosk, `sudo systemctl stop slappad`"
        )
    if settings.reset_wire is not None:
        try:
            _reset(settings.reset_wire, held)
        except (UserError, OSError) as error:
            _warn_once(f"The display is tried without a reset: {error}")
    return bus


def _reset(pin: int, held: ExitStack) -> None:
    # Never driven high: 1.0 wrote this pin into files unasked, so it may have a forgotten button on it.
    line = OutputPins((pin,), "display.reset_pin", open_drain=True)
    held.callback(line.close)
    for level in (line.LOW, line.HIGH):
        line.output(pin, level)
        time.sleep(_I2C_RESET_S)


@cache
def _warn_once(text: str) -> None:
    """A missing panel is looked for twice a second."""
    log.warning("%s", text)


def _open_spi(settings: DisplaySettings, held: ExitStack) -> Any:
    try:
        import spidev
    except ImportError:
        raise UserError("a display on SPI needs the spidev package. Install it with `pip install spidev`") from None
    if settings.dc_pin == 0:
        raise UserError("display.dc_pin: luma takes GPIO0 to mean no pin. Move the DC wire to another")
    pins = OutputPins((settings.dc_pin, settings.reset_pin))
    held.callback(pins.close)
    device = spidev.SpiDev()
    held.callback(device.close)
    bus = serial.spi(
        spi=device,
        gpio=pins,
        port=settings.spi_port,
        device=settings.spi_device,
        gpio_DC=settings.dc_pin,
        gpio_RST=settings.reset_pin,
        reset_hold_time=_RESET_S,
        reset_release_time=_RESET_S,
    )
    # luma itself accepts only a short list of speeds.
    device.max_speed_hz = round((settings.spi_mhz or RATED_SPI_MHZ[settings.driver]) * 1e6)
    return bus
