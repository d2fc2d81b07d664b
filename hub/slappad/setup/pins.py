"""Which pins set-up may listen to."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from slappad.config import Settings
from slappad.config.pins import I2C_PINS, PI_PINS, SPI_PINS
from slappad.config.sections import PadSettings, PlayerSettings
from slappad.errors import UserError
from slappad.pads import chip, source_type

KERNEL_OPTIONS = Path("/proc/cmdline")
_HAT_PINS = (0, 1)
_SERIAL_PINS = (14, 15)


def free_pins(settings: Settings) -> tuple[list[int], dict[int, str]]:
    """The pins to listen to, and who has each of the others."""
    source = source_type(settings)
    if source.simulated:
        raise UserError(
            'there are no real pads to learn: this is not a Raspberry Pi, or pads.source is "sim". '
            "With a pad board plugged in, run `slappad setup --board`; for USB buttons, `slappad setup --usb`."
        )
    if not source.on_header:
        return list(settings.pads.inputs.numbers), {}
    pads = {wire.pin for wire in settings.wires}
    taken = {pin: user for pin, user in _system_pins().items() if pin not in pads}
    try:
        taken |= _busy_lines(settings)
    except UserError:
        # A pin factory may reach its pins some other way.
        if source.needs_chip:
            raise
    refuse_if_running(taken.values())
    taken |= {int(name.removeprefix("GPIO")): user for name, user in settings.pins_in_use(pads=False)}
    free = [pin for pin in PI_PINS if pin not in taken]
    if not free:
        raise UserError("no pin is free for a pad. `gpioinfo` shows what has them.")
    return free, taken


def probe(settings: Settings, active_high: Mapping[int, bool]) -> Settings:
    """Settings whose source listens to these pins, each as a player of its own."""
    pads = (
        PadSettings(pin=pin, active="high" if high else "low", normally_closed=False)
        for pin, high in active_high.items()
    )
    return settings.changed(player=tuple(PlayerSettings(name="set-up", pads=(pad,)) for pad in pads))


def holders(settings: Settings) -> dict[int, str | None]:
    """Each of the header's lines that the chip has, and what holds it."""
    path = chip.find_chip(settings.pads.chip)
    with chip.import_gpiod().Chip(path) as device:
        lines = [device.get_line_info(pin) for pin in PI_PINS[: device.get_info().num_lines]]
    return {
        line.offset: (f'"{line.consumer}"' if line.consumer else "a kernel driver") if line.used else None
        for line in lines
    }


def is_running(users: Iterable[str | None]) -> bool:
    """Whether one of these holders is another slappad."""
    return f'"{chip.CONSUMER}"' in users


def refuse_if_running(users: Iterable[str | None]) -> None:
    if is_running(users):
        raise UserError("another slappad has the pads. Stop it; for the kiosk, run `sudo systemctl stop slappad`.")


def _busy_lines(settings: Settings) -> dict[int, str]:
    lines = holders(settings)
    return {pin: holder for pin in PI_PINS if (holder := lines.get(pin, "not on this chip"))}


def _system_pins() -> dict[int, str]:
    """The kernel may not mark a bus's pins as used, and making them inputs would stop the bus until a reboot."""
    taken = dict.fromkeys(_HAT_PINS, "kept for a HAT's memory")
    for port, pins in I2C_PINS.items():
        if (chip.DEVICES / f"i2c-{port}").exists():
            taken |= dict.fromkeys(pins, "I2C is turned on")
    for port, spi_pins in SPI_PINS.items():
        if (chip.DEVICES / f"spidev{port}.0").exists():
            taken |= dict.fromkeys(spi_pins, "SPI is turned on")
    with suppress(OSError):
        if re.search(rb"\bconsole=(serial0|ttyS0|ttyAMA0)\b", KERNEL_OPTIONS.read_bytes()):
            taken |= dict.fromkeys(_SERIAL_PINS, "the serial console")
    return taken
