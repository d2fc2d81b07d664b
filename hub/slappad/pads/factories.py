"""gpiozero's pin factories, always chosen explicitly: its own default falls back to another with only a warning."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import Any

from slappad.config import Settings
from slappad.errors import UserError
from slappad.pads.chip import find_chip
from slappad.schema import quote, suggest

FACTORIES = {
    "lgpio": "gpiozero.pins.lgpio:LGPIOFactory",
    "rpigpio": "gpiozero.pins.rpigpio:RPiGPIOFactory",
    "pigpio": "gpiozero.pins.pigpio:PiGPIOFactory",
    "native": "gpiozero.pins.native:NativeFactory",
    "mock": "gpiozero.pins.mock:MockFactory",
}
#: Both own the package RPi, so only one may be there. From pip, rpi-lgpio may need a compiler for lgpio.
_GET_RPI_LGPIO = "remove RPi.GPIO, then `sudo apt install python3-rpi-lgpio`"
_REMEDIES = {
    "lgpio": "It needs a Raspberry Pi, and `sudo apt install python3-lgpio` for a venv with --system-site-packages",
    "rpigpio": f"It needs a Raspberry Pi and rpi-lgpio: {_GET_RPI_LGPIO}",
    "pigpio": "It needs `pip install pigpio` and a running pigpiod",
}


def pin_factory(settings: Settings) -> Any:
    """A new factory, which the caller closes."""
    name = _chosen(settings)
    try:
        factory = _build(name, settings)
    except UserError:
        raise
    except Exception as error:  # Each library has errors of its own, even on import.
        remedy = _REMEDIES.get(name, 'Check pads.pin_factory, or leave it out to use "lgpio"')
        raise UserError(
            f"gpiozero's pin factory {quote(name)} cannot start: {str(error).rstrip('.!')}. {remedy}."
        ) from None
    # Local factories share one table of pins, so that closing the lights' factory would close the pads too.
    factory.pins = {}
    return factory


def pin_remedy(error: Exception) -> str:
    """For a pin that its factory could not listen to."""
    # Only the real RPi.GPIO says this. It takes a pin's number for the one in /sys/class/gpio, where it is 512 more.
    if "Failed to add edge detection" in str(error):
        return (
            "RPi.GPIO hears no edges on Linux 6.6 or later, which numbers the pins differently. "
            f'Use pads.source = "gpiod", or rpi-lgpio in its place: {_GET_RPI_LGPIO}.'
        )
    return 'Stop any program that has it and check that you are in the gpio group, or use pads.source = "gpiod".'


def is_mock(factory: Any) -> bool:
    # A program that has one has loaded its module, so no other need pay for that.
    mock = sys.modules.get("gpiozero.pins.mock")
    return mock is not None and isinstance(factory, mock.MockFactory)


def takes_a_factory(settings: Settings) -> bool:
    """Whether a program's own may stand in for the source."""
    return settings.pads.source in ("auto", "gpiozero")


def mock_in_use(settings: Settings) -> Any:
    """gpiozero's `Device.pin_factory`, if that is a mock and the settings ask for no other. It is not ours to close."""
    if settings.pads.source == "rpi-gpio" or (settings.pads.pin_factory and _chosen(settings) != "mock"):
        return None
    gpiozero = sys.modules.get("gpiozero")
    factory = gpiozero and gpiozero.Device.pin_factory
    return factory if is_mock(factory) else None


def close_factory(factory: Any) -> None:
    """Even if its chip has gone."""
    with suppress(Exception):
        factory.close()


def _chosen(settings: Settings) -> str:
    if settings.pads.source == "rpi-gpio":
        return "rpigpio"
    wanted = (settings.pads.pin_factory or "").strip()
    if not wanted:
        return "rpigpio" if not find_spec("lgpio") and find_spec("RPi") else "lgpio"
    if ":" in wanted:
        return wanted
    name = "".join(filter(str.isalnum, wanted.lower()))
    if name not in FACTORIES:
        raise UserError(f"pads.pin_factory: {quote(wanted)} is unknown. {suggest(name, [*FACTORIES, 'module:Class'])}")
    return name


def _build(name: str, settings: Settings) -> Any:
    from gpiozero import Factory

    module, _, attribute = FACTORIES.get(name, name).partition(":")
    with _scratch_directory():
        kind = getattr(import_module(module), attribute)
    if not (isinstance(kind, type) and issubclass(kind, Factory)):
        raise TypeError("it is not a subclass of gpiozero.Factory")
    if FACTORIES["lgpio"] in (name, FACTORIES.get(name)):
        return _on_chip(kind, _chip_number(settings))
    if name == "rpigpio" and settings.pads.chip:
        os.environ["RPI_LGPIO_CHIP"] = str(_chip_number(settings))
    return kind()


def _on_chip(kind: Any, chip: int) -> Any:
    """Up to 2.0.1, gpiozero's LGPIOFactory ignores `chip`: it opens chip 4 on a Pi 5, and chip 0 on the rest."""
    import lgpio
    from gpiozero.pins.lgpio import LGPIOPin
    from gpiozero.pins.local import LocalPiFactory

    with suppress(lgpio.error):
        factory = kind(chip=chip)
        if factory.chip == chip:
            return factory
        # Until it has a table of its own, closing it would close other factories' pins.
        factory.pins = {}
        factory.close()
    factory = kind.__new__(kind)
    LocalPiFactory.__init__(factory)
    factory._handle, factory._chip, factory.pin_class = lgpio.gpiochip_open(chip), chip, LGPIOPin
    return factory


def _chip_number(settings: Settings) -> int:
    return int(os.path.realpath(find_chip(settings.pads.chip)).rpartition("gpiochip")[2])


@contextmanager
def _scratch_directory() -> Iterator[None]:
    """Importing lgpio makes a FIFO in the working directory. It opens both ends at once, so the name need not last."""
    with TemporaryDirectory(prefix="slappad-") as scratch:
        # By descriptor, as the directory may have no name left; one that cannot be entered is of no use to return to.
        before = os.open("." if os.access(".", os.X_OK) else "/", getattr(os, "O_PATH", os.O_RDONLY))
        os.chdir(scratch)
        try:
            yield
        finally:
            os.chdir(before)
            os.close(before)
