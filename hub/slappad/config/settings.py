"""A whole settings file, and the wiring that it describes."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from slappad.config import pins
from slappad.config.mqtt import MqttSettings
from slappad.config.sections import (
    DisplaySettings,
    KioskSettings,
    PadSettings,
    PadsSettings,
    PlayerSettings,
    SoundSettings,
    StoreSettings,
    TableSettings,
    TvSettings,
)
from slappad.engine.roles import COLUMN_ROLES, MAIN_ROLES
from slappad.engine.rules import Rules
from slappad.names import told_apart
from slappad.referee.signals import Sensor, WiredPad
from slappad.schema import LONGEST_NAME, Model, fold_key, quote

VERSION = 1
NAMES = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange")
STARTER_PINS = ((17, 22), (27, 23))

log = logging.getLogger("slappad")


@dataclass(frozen=True, slots=True)
class Wire:
    """One pad and how it is connected."""

    pad: WiredPad
    pin: int
    sensor: Sensor
    active_high: bool


class Settings(Model):
    """`slappad.config.load` returns a subclass that has a field for each game's rules."""

    version: int = Field(default=VERSION, ge=1, le=VERSION)
    pads: PadsSettings = Field(default_factory=PadsSettings)
    display: DisplaySettings = Field(default_factory=DisplaySettings)
    player: tuple[PlayerSettings, ...] = Field(default=(), max_length=len(NAMES), validate_default=True)
    table: TableSettings = Field(default_factory=TableSettings)
    sound: SoundSettings = Field(default_factory=SoundSettings)
    tv: TvSettings = Field(default_factory=TvSettings)
    kiosk: KioskSettings = Field(default_factory=KioskSettings)
    store: StoreSettings = Field(default_factory=StoreSettings)
    mqtt: MqttSettings = Field(default_factory=MqttSettings)

    def rules(self, game: str) -> Rules:
        rules: Rules = getattr(self, fold_key(game))
        return rules

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(str(player.name) for player in self.player)

    @cached_property
    def wires(self) -> tuple[Wire, ...]:
        return tuple(
            Wire(
                WiredPad(place, role),
                pad.pin,
                pad.sensor or self.pads.sensor,
                (pad.active or self.pads.active) == "high",
            )
            for place, player in enumerate(self.player, 1)
            for roles, pads in ((MAIN_ROLES, player.pads or ()), (COLUMN_ROLES, player.columns))
            for role, pad in zip(roles, pads, strict=False)
        )

    @property
    def sensors(self) -> dict[WiredPad, Sensor]:
        return {wire.pad: wire.sensor for wire in self.wires}

    def describe(self, pad: WiredPad) -> str:
        """Such as "Blue's pad 1" or "Red's column 4"."""
        return f"{self.names[pad.place - 1]}'s {'pad' if pad.role in MAIN_ROLES else 'column'} {pad.role[-1]}"

    def changed(self, **sections: Any) -> Self:
        """A copy with whole sections replaced. Unlike `model_copy`, it does not keep the old wires."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        kind: Any = type(self)
        copy: Self = kind.model_construct(self.model_fields_set | sections.keys(), **fields | sections)
        return copy

    def pin_name(self, pin: int) -> str:
        """A pad's pin: "GPIO17" on the Pi, "GP5" on the pad board."""
        return f"{'GP' if self.pads.source == 'board' else 'GPIO'}{pin}"

    def pins_in_use(self, pads: bool = True) -> Iterator[tuple[str, str]]:
        """Each pin's name, and what it is used for. An I2C panel's reset pin gives way to all, and is left out."""
        display = self.display
        if display.is_panel and display.bus == "i2c":
            yield from ((f"GPIO{pin}", "the display (I2C)") for pin in pins.I2C_PINS.get(display.i2c_port, ()))
        elif display.is_panel:
            selects = pins.SPI_1_SELECTS[: display.spi_device] if display.spi_port == 1 else ()
            for pin in pins.SPI_PINS.get(display.spi_port, ()) + selects:
                yield f"GPIO{pin}", "the display (SPI)"
            yield f"GPIO{display.dc_pin}", "the display (display.dc_pin)"
            yield f"GPIO{display.reset_pin}", "the display (display.reset_pin)"
        for wire in self.wires if pads else ():
            key = "pads" if wire.pad.role in MAIN_ROLES else "columns"
            yield self.pin_name(wire.pin), f"{self.describe(wire.pad)} (player[{wire.pad.place}].{key})"
        for place, player in enumerate(self.player, 1):
            if player.led is not None:
                yield f"GPIO{player.led}", f"{player.name}'s light (player[{place}].led)"
        if self.sound.buzzer is not None:
            yield f"GPIO{self.sound.buzzer}", "the buzzer (sound.buzzer)"

    @field_validator("player", mode="before")
    @classmethod
    def _double_brackets(cls, players: Any) -> Any:
        if isinstance(players, Mapping):
            raise ValueError("write [[player]], with double brackets, above each player")
        return players

    @field_validator("player")
    @classmethod
    def _fill_players(cls, players: tuple[PlayerSettings, ...], info: ValidationInfo) -> tuple[PlayerSettings, ...]:
        filled: list[PlayerSettings] = []
        spare = [name for name in NAMES if all(player.name != name for player in players)]
        for index, player in enumerate(players or (PlayerSettings(),) * len(STARTER_PINS)):
            if player.pads or index < len(STARTER_PINS):
                pads = player.pads or tuple(PadSettings(pin=pin) for pin in STARTER_PINS[index])
            elif pins.is_unwired(info):
                pads = (PadSettings.model_construct(pin=pins.UNKNOWN),) * len(filled[-1].pads or ())
            else:
                raise ValueError(f"player {index + 1} needs pads, such as pads = [5, 6]. `slappad setup` learns them")
            name = player.name or spare.pop(spare.index(NAMES[index]) if NAMES[index] in spare else 0)
            filled.append(player.model_copy(update={"name": name, "pads": pads}))
        return tuple(filled)

    @field_validator("player")
    @classmethod
    def _tell_players_apart(cls, players: tuple[PlayerSettings, ...]) -> tuple[PlayerSettings, ...]:
        names = [str(player.name) for player in players]
        if len(set(names)) < len(names):
            # The very same name twice is refused.
            return players
        apart = told_apart(names, LONGEST_NAME)
        for place, (old, new) in enumerate(zip(names, apart, strict=True), 1):
            if old != new:
                log.warning(
                    "player[%d].name: %s is another player's name too, since case and spacing do not count. "
                    "It plays as %s. Rename one.",
                    *(place, quote(old), quote(new)),
                )
        return tuple(player.model_copy(update={"name": name}) for player, name in zip(players, apart, strict=True))

    @model_validator(mode="after")
    def _no_clashes(self, info: ValidationInfo) -> Self:
        wired = not pins.is_unwired(info)
        if wired and self.pads.source == "board" and any(wire.pin not in pins.BOARD_PINS for wire in self.wires):
            raise ValueError(
                'player: the pad board has "GP0" to "GP15". Give each [[player]] such pads, or run `slappad setup`'
            )
        users: dict[str, str] = {}
        for pin, user in self.pins_in_use(pads=wired):
            if pin in users:
                raise ValueError(f"{pin} is used twice: by {users[pin]} and by {user}. Move one to a free pin")
            users[pin] = user
        for name in self.names:
            if self.names.count(name) > 1:
                raise ValueError(f'player: two players have the name "{name}", and would share scores. Rename one')
        return self
