"""The sections of the settings file. Each game adds one of its own: its rules."""

import re
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, SecretStr, field_validator, model_validator

from slappad.config.mending import seven_bit
from slappad.config.pins import OWN_INPUTS, PI_INPUTS, Inputs, PadPin, PiPin
from slappad.config.timing import LONGEST_HOLD_BACK_MS, Timing
from slappad.engine.rules import COLUMN_ROLES
from slappad.errors import UserError
from slappad.plugins import game_named
from slappad.referee.signals import Sensor
from slappad.schema import Handicap, Model, Name, Text, fold_word, quote

Active = Literal["low", "high"]
SourceName = Literal["auto", "gpiod", "gpiozero", "rpi-gpio", "board", "usb", "sim"]


class PadsSettings(Timing):
    #: Where hits come from. `auto` is `gpiod` on a Pi or with `chip`, else `sim`; but see [USB](pads.md#usb-buzzers).
    source: SourceName = "auto"
    #: For pads that do not say.
    sensor: Sensor = Sensor.BUTTON
    #: The pin's level while the contact is closed: `low` for a button to ground.
    active: Active = "low"
    #: Pressing opens the contact.
    normally_closed: bool = False
    #: The wait for an earlier edge. Left out, it is longer for gpiozero's lgpio and pigpio.
    hold_back_ms: float = Field(default=4, ge=0, le=LONGEST_HOLD_BACK_MS)
    #: For `gpiod`: a label or path, if the chip is not a Pi's.
    chip: Text | None = None
    #: For `gpiozero` and the lights: a name or "module:Class". Left out, lgpio or else rpigpio.
    pin_factory: Text | None = None
    #: The pad board's, if its USB id does not find it.
    port: Text | None = None

    @property
    def inputs(self) -> Inputs:
        return OWN_INPUTS.get(self.source, PI_INPUTS)

    @property
    def simulated(self) -> bool:
        """As `config.simulated` leaves them. Of settings that are fresh from a file, ask the source."""
        return self.source == "sim"


class DisplaySettings(Model):
    #: `terminal` only shows the picture.
    driver: Literal["ssd1306", "ssd1309", "sh1106", "terminal", "none"] = "ssd1306"
    bus: Literal["i2c", "spi"] = "i2c"
    #: The N of /dev/i2c-N.
    i2c_port: int = Field(default=1, ge=0, le=99)
    #: A module marked 0x78 is at 0x3C. A bare 78 is taken for that mark.
    address: int = Field(default=0x3C, ge=0x08, le=0x77)
    #: The N of /dev/spidevN.M.
    spi_port: int = Field(default=0, ge=0, le=9)
    #: Its M.
    spi_device: int = Field(default=0, ge=0, le=2)
    #: Left out, the controller's rating.
    spi_mhz: float | None = Field(default=None, ge=0.5, le=32)
    #: For SPI.
    dc_pin: PiPin = 24
    #: On I2C it is pulsed low only if it is written, and free.
    reset_pin: PiPin = 25
    #: Turns the picture.
    upside_down: bool = False
    #: How many of a pile's top cards show: three or one.
    cards: int = Field(default=3, ge=1, le=3)
    #: See [the panel](pads.md#the-panel). Left out, the simulator is `side-by-side`.
    seating: Literal["face-to-face", "side-by-side", "round"] = "face-to-face"

    @property
    def is_facing(self) -> bool:
        """Whether two players read the panel from opposite sides."""
        return self.seating != "side-by-side"

    _reset_pin_user: str | None = None

    @property
    def is_panel(self) -> bool:
        return self.driver not in ("terminal", "none")

    @property
    def reset_wire(self) -> int | None:
        """The pin to pulse. Most I2C modules have none, so there it must be written, and have no other use."""
        wanted = self.bus == "spi" or ("reset_pin" in self.model_fields_set and self._reset_pin_user is None)
        return self.reset_pin if self.is_panel and wanted else None

    @property
    def reset_trouble(self) -> str | None:
        if self._reset_pin_user is None:
            return None
        return (
            f"display.reset_pin is ignored, as GPIO{self.reset_pin} is used by {self._reset_pin_user}. "
            "Delete the line; or if the panel has a RES wire, move that to a free pin."
        )

    def without_reset(self, user: str) -> Self:
        """For an I2C panel whose reset pin is `user`'s."""
        copy = self.model_copy()
        copy._reset_pin_user = user
        return copy

    @field_validator("address", mode="before")
    @classmethod
    def _hexadecimal(cls, value: Any) -> Any:
        if isinstance(value, str):
            if not re.fullmatch(r"0x[0-9a-f]{1,2}|[0-9]{1,3}", value.strip().lower()):
                digits = re.fullmatch(r"([0-9a-f]{2})h?", value.strip().lower())
                meant = f"0x{seven_bit(int(digits[1], 16)):02X}" if digits else "one such as 0x3C"
                raise ValueError(f"{quote(value)} is not an I2C address. Write {meant}")
            value = int(value, 16 if "x" in value.lower() else 10)
        if value in (0x78, 0x7A):
            marked = int(value)
            raise ValueError(f"a panel that is marked 0x{marked:X} answers at 0x{seven_bit(marked):X}. Write that")
        return value

    @field_validator("cards")
    @classmethod
    def _one_or_three(cls, cards: int) -> int:
        if cards == 2:
            raise ValueError("show 3 cards or 1")
        return cards


class PadSettings(Model):
    pin: PadPin
    sensor: Sensor | None = None
    active: Active | None = None
    normally_closed: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_pin(cls, data: Any) -> Any:
        return data if isinstance(data, Mapping | PadSettings) else {"pin": data}


class PlayerSettings(Model):
    """Whatever is left out comes from the same place at the default table."""

    #: Left out, the place's colour.
    name: Name | None = None
    #: One or two: slap and flip, or left and right.
    pads: tuple[PadSettings, ...] | None = Field(default=None, min_length=1, max_length=2)
    #: Five pads, one for each column of cards.
    columns: tuple[PadSettings, ...] = ()
    #: Added to their time in a race.
    handicap_ms: Handicap = 0
    #: The Pi's pin for their light.
    led: PiPin | None = None

    @field_validator("pads", mode="before")
    @classmethod
    def _lone_pad(cls, value: Any) -> Any:
        return [value] if isinstance(value, int | str | Mapping) else value

    @field_validator("columns", mode="before")
    @classmethod
    def _five_or_none(cls, columns: Any) -> Any:
        if isinstance(columns, list | tuple) and len(columns) not in (0, len(COLUMN_ROLES)):
            raise ValueError(f"give five pins or none, not {len(columns)}")
        return columns


class TableSettings(Model):
    #: Heads the TV page and the kiosk's title screen.
    name: Name = "slappad"
    #: `auto` follows [reaction times](play.md#children).
    handicaps: Literal["fixed", "auto"] = "fixed"
    #: The most that `auto` gives; 0 turns all help off. Left out, With kids may give 2,000.
    most_handicap_ms: Handicap = 400


class SoundSettings(Model):
    #: The Pi's pin for it.
    buzzer: PiPin | None = None
    #: An `active` one only beeps.
    buzzer_type: Literal["passive", "active"] = "passive"
    #: Starts silent.
    mute: bool = False
    #: Part of its name, from `python -m sounddevice`. A kiosk has no default one.
    microphone: Text | None = None


class TvSettings(Model):
    #: Serves the TV's, guests' and host's pages to other devices.
    network: bool = False
    #: For those. 0 picks a free one.
    port: int = Field(default=8766, ge=0, le=65535)
    #: Players watch the TV, so a card counts as shown once the TV has it.
    watched: bool = False
    #: How long that TV takes to show a card.
    lag_ms: float = Field(default=0, ge=0, le=1000)
    #: The name or IPv4 address in the QR code. Your router must resolve a name.
    address: str | None = None

    @field_validator("address")
    @classmethod
    def _bare_host(cls, address: str | None) -> str | None:
        if address is None:
            return None
        host = address.strip().lower().removeprefix("http://").rstrip("/.")
        if len(host) > 253 or not re.fullmatch(r"([a-z0-9-]{1,63}\.)*[a-z0-9-]{1,63}", host):
            raise ValueError('should be a name or an IPv4 address with no port, such as "party.lan" or "10.42.0.1"')
        return host


class KioskSettings(Model):
    model_config = ConfigDict(hide_input_in_errors=True)

    #: Scores go by the names that guests give, not by those of the places.
    guest_names: bool = False
    #: 4 to 12 digits, for the host's page. Left out, one is made at start-up.
    host_pin: SecretStr | None = None
    #: The games on the menu, in order. With none, all.
    games: tuple[str, ...] = ()
    #: What waiting chooses. Left out, the game's `preset`, or else `party`.
    style: Literal["party", "classic", "kids", "strict"] | None = None
    #: From the first slap to the menus.
    join_s: int = Field(default=2, ge=1, le=600)
    #: Before a menu takes the choice that it shows.
    choose_s: int = Field(default=4, ge=1, le=600)
    #: Without play before a game pauses, and again before it is dropped.
    idle_s: int = Field(default=60, ge=5, le=86_400)
    #: Without news before the panel rests.
    blank_s: int = Field(default=300, ge=5, le=86_400)

    @field_validator("games")
    @classmethod
    def _installed(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        try:
            return tuple(dict.fromkeys(game_named(name).NAME for name in names))
        except UserError as error:
            raise ValueError(str(error).rstrip(".")) from None

    @field_validator("host_pin", mode="before")
    @classmethod
    def _digits(cls, pin: Any) -> Any:
        if pin is None or isinstance(pin, SecretStr):
            return pin
        is_number = isinstance(pin, int) and 0 <= pin < 10**12
        digits = fold_word(str(pin)).replace("-", "") if isinstance(pin, str) or is_number else ""
        if not re.fullmatch(r"[0-9]{4,12}", digits):
            raise ValueError("should be 4 to 12 digits")
        return digits


class StoreSettings(Model):
    #: For records and scores. Left out, ~/.local/share/slappad.
    folder: Text | None = None
    #: Past this, the oldest records go, unless renamed. A three-minute game takes 25 kB.
    records_mb: float = Field(default=200, ge=1, le=100_000)
