"""Pin names as people write them, and the pins that each bus takes."""

import re
from functools import cache
from typing import Annotated

from pydantic import BeforeValidator, ValidationInfo

from slappad.config.buttons import CODES, UsbButton
from slappad.schema import quote

PI_PINS = range(28)
BOARD_PINS = range(16)
STARTER_PINS = ((17, 22), (27, 23))
#: Stands for a pin that set-up has yet to learn.
UNKNOWN = -1
I2C_PINS = {0: (0, 1), 1: (2, 3)}
#: The kernel's SPI driver claims both chip selects and MISO, used or not.
SPI_PINS = {0: (7, 8, 9, 10, 11), 1: (18, 19, 20, 21)}
#: The chip selects that SPI 1 takes as well, to reach its devices 1 and 2.
SPI_1_SELECTS = (17, 16)

PI_4_REVISION = 0xC03111
_HEADER_PINS = 40
_SPELLING = re.compile(r"(?:(GPIO|BCM|GP|BOARD|J8:)[ _-]?)?(\d{1,3})", re.ASCII)


class Inputs:
    """How a source's pads are written in the settings. These are the Pi's own pins."""

    owner = "the Pi"
    prefix = "GPIO"
    numbers = PI_PINS
    examples = '17, "GPIO17", "BCM17" or "BOARD11"'
    #: The first players' pads, if the settings give none. Without these, the source finds its own.
    starter: tuple[tuple[int, int], ...] = STARTER_PINS

    def parse(self, value: object) -> int | str:
        return self.number(value)

    def number(self, value: object) -> int:
        text = value if isinstance(value, str) else quote(value) if isinstance(value, int) else ""
        spelt = _SPELLING.fullmatch(text.strip().upper())
        if spelt is None:
            usb = '. A USB button needs source = "usb" under [pads]' if re.search(r"\w\.[a-z]", text) else ""
            raise ValueError(f"{quote(value)} is not a pin. Write {self.examples}{usb}")
        return self._checked(value, int(spelt[2]), by_position=spelt[1] in ("BOARD", "J8:"))

    def _checked(self, value: object, number: int, by_position: bool) -> int:
        if by_position:
            return _header_pin(number)
        if number not in self.numbers:
            position = f'. For a position on the header, write "BOARD{number}"' if number <= _HEADER_PINS else ""
            raise ValueError(f"a Pi has GPIO0 to GPIO27, not {number}{position}")
        return number


class _BoardInputs(Inputs):
    owner = "the pad board"
    prefix = "GP"
    numbers = BOARD_PINS
    examples = '5 or "GP5"'

    def _checked(self, value: object, number: int, by_position: bool) -> int:
        if by_position or number not in self.numbers:
            raise ValueError(f'{quote(value)} is not an input of the pad board. Use "GP0" to "GP15"')
        return number


class _UsbInputs(Inputs):
    numbers = CODES
    starter = ()

    def parse(self, value: object) -> int | str:
        return str(UsbButton.parse(value))


#: The settings are read before any source is loaded, so those whose inputs are not the Pi's say so here.
OWN_INPUTS = {"board": _BoardInputs(), "usb": _UsbInputs()}
PI_INPUTS = Inputs()


@cache
def _header_pin(position: int) -> int:
    from gpiozero.pins.pi import PiBoardInfo

    # Every Pi with a 40-pin header has the same layout.
    pin = PiBoardInfo.from_revision(PI_4_REVISION).headers["J8"].pins.get(position)
    if pin is None:
        raise ValueError(f"the header has pins 1 to {_HEADER_PINS}, not {position}")
    if not pin.name.startswith("GPIO"):
        raise ValueError(f"header pin {position} is {pin.name}, not a GPIO. Choose another")
    return int(pin.name.removeprefix("GPIO"))


def _pad_pin(value: object, info: ValidationInfo) -> int | str:
    try:
        return inputs_in(info).parse(value)
    except ValueError:
        if is_unwired(info):
            return UNKNOWN
        raise


def inputs_in(info: ValidationInfo) -> Inputs:
    """Those of the source that the settings being read name."""
    return OWN_INPUTS.get((info.context or {}).get("source", ""), PI_INPUTS)


def is_unwired(info: ValidationInfo) -> bool:
    """Set-up is about to learn the pads' pins, so until then they may be wrong or missing."""
    return bool(info.context and info.context.get("unwired"))


PiPin = Annotated[int, BeforeValidator(PI_INPUTS.number)]
#: One of the source's inputs: a pin's number, or a USB button's name.
PadPin = Annotated[int | str, BeforeValidator(_pad_pin)]
