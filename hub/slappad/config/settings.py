"""A whole settings file, and the wiring that it describes."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from slappad.config import pins
from slappad.config.buttons import UsbButton
from slappad.config.mqtt import MqttSettings
from slappad.config.sections import (
    DisplaySettings,
    KioskSettings,
    PadSettings,
    PadsSettings,
    PlayerSettings,
    SoundSettings,
    SourceName,
    StoreSettings,
    TableSettings,
    TvSettings,
)
from slappad.engine.rules import COLUMN_ROLES, MAIN_ROLES, Rules
from slappad.names import is_blank, told_apart
from slappad.referee.signals import Sensor, WiredPad
from slappad.schema import LONGEST_NAME, Model, fold_key, quote

VERSION = 1
NAMES = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange")
STARTER_PINS = pins.STARTER_PINS
#: How many places a table has if nothing says, and at most.
USUAL_SEATS = range(len(STARTER_PINS), len(NAMES) + 1)

log = logging.getLogger("slappad")


@dataclass(frozen=True, slots=True)
class Wire:
    """One pad and how it is connected."""

    pad: WiredPad
    #: For a USB button, the kernel's code.
    pin: int
    sensor: Sensor
    #: The level of a closed contact. The pin is pulled the other way.
    active_high: bool
    normally_closed: bool = False
    usb: UsbButton | None = None

    @property
    def pressed_high(self) -> bool:
        return self.active_high != self.normally_closed


class Settings(Model):
    """`slappad.config.load` returns a subclass that has a field for each game's rules."""

    version: int = Field(default=VERSION, ge=1, le=VERSION)
    pads: PadsSettings = Field(default_factory=PadsSettings)
    display: DisplaySettings = Field(default_factory=DisplaySettings)
    player: tuple[PlayerSettings, ...] = Field(default=(), validate_default=True)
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
            self._wire(WiredPad(place, role), pad)
            for place, player in enumerate(self.player, 1)
            for roles, pads in ((MAIN_ROLES, player.pads or ()), (COLUMN_ROLES, player.columns))
            for role, pad in zip(roles, pads, strict=False)
        )

    @property
    def sensors(self) -> dict[WiredPad, Sensor]:
        return {wire.pad: wire.sensor for wire in self.wires}

    @property
    def names_pads(self) -> bool:
        """Whether the players' pads were written, and not left to the defaults."""
        return any(player.columns or (player.pads and "pads" in player.model_fields_set) for player in self.player)

    @property
    def describes_wiring(self) -> bool:
        defaults, keys = PadsSettings(), ("sensor", "active", "normally_closed", "chip", "pin_factory")
        return self.names_pads or any(getattr(self.pads, key) != getattr(defaults, key) for key in keys)

    def with_pads(self, layout: Sequence[Sequence[int | str]]) -> Self:
        """A place for each of these lists of inputs. Those that there were keep all but their pads."""
        players = _named([*self.player, *[PlayerSettings()] * len(layout)][: len(layout)])
        pads = (tuple(PadSettings.model_construct(pin=pin) for pin in inputs) or None for inputs in layout)
        changed = (
            each.model_copy(update={"pads": own, "columns": ()}) for each, own in zip(players, pads, strict=True)
        )
        return self.changed(player=tuple(changed))

    def with_source(self, source: SourceName) -> Self:
        """Pads that belong to another kind of source are left out."""
        changed = self.changed(pads=self.pads.model_copy(update={"source": source}))
        return changed if changed.pads.inputs is self.pads.inputs else changed.with_pads([()] * len(self.player))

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
        return f"{self.pads.inputs.prefix}{pin}"

    def input_name(self, wire: Wire) -> str:
        """Its pin, or a USB button such as "buzz1.red"."""
        return str(wire.usb or self.pin_name(wire.pin))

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
            yield self.input_name(wire), f"{self.describe(wire.pad)} (player[{wire.pad.place}].{key})"
        for place, player in enumerate(self.player, 1):
            if player.led is not None:
                yield f"GPIO{player.led}", f"{player.name}'s light (player[{place}].led)"
        if self.sound.buzzer is not None:
            yield f"GPIO{self.sound.buzzer}", "the buzzer (sound.buzzer)"

    def _wire(self, wired: WiredPad, pad: PadSettings) -> Wire:
        if isinstance(pad.pin, str):
            button = UsbButton.parse(pad.pin)
            return Wire(wired, button.code, Sensor.BUTTON, active_high=False, usb=button)
        closed = self.pads.normally_closed if pad.normally_closed is None else pad.normally_closed
        return Wire(wired, pad.pin, pad.sensor or self.pads.sensor, (pad.active or self.pads.active) == "high", closed)

    @field_validator("player", mode="before")
    @classmethod
    def _double_brackets(cls, players: Any) -> Any:
        if isinstance(players, Mapping):
            raise ValueError("write [[player]], with double brackets, above each player")
        return players

    @field_validator("player")
    @classmethod
    def _fill_players(cls, players: tuple[PlayerSettings, ...], info: ValidationInfo) -> tuple[PlayerSettings, ...]:
        most, starter = (info.context or {}).get("places", USUAL_SEATS[-1]), pins.inputs_in(info).starter
        if len(players) > most:
            raise ValueError(f"should have at most {most} items, not {len(players)}")
        filled: list[PlayerSettings] = []
        for index, player in enumerate(_named(players or (PlayerSettings(),) * USUAL_SEATS[0])):
            if player.pads or not (starter or any(each.pads or each.columns for each in players)):
                pads = player.pads
            elif index < len(starter):
                pads = tuple(PadSettings(pin=pin) for pin in starter[index])
            elif pins.is_unwired(info):
                count = len(filled[-1].pads or ()) if filled else len(MAIN_ROLES)
                pads = (PadSettings.model_construct(pin=pins.UNKNOWN),) * count
            else:
                example = "such as pads = [5, 6]" if starter else "if anyone has them"
                raise ValueError(f"player {index + 1} needs pads, {example}. `slappad setup` learns them")
            # It still shows whether the pads were written.
            fields: dict[str, Any] = dict(player, pads=pads)
            filled.append(PlayerSettings.model_construct(player.model_fields_set, **fields))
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
                    "player[%d].name: %s is another player's name too, but for case, spacing or look-alikes. "
                    "It plays as %s. Rename one.",
                    *(place, quote(old), quote(new)),
                )
        return tuple(player.model_copy(update={"name": name}) for player, name in zip(players, apart, strict=True))

    @model_validator(mode="after")
    def _no_clashes(self, info: ValidationInfo) -> Self:
        wired = not pins.is_unwired(info)
        owner, numbers = self.pads.inputs.owner, self.pads.inputs.numbers
        if wired and any(wire.pin not in numbers for wire in self.wires):
            raise ValueError(
                f'player: {owner} has "{self.pin_name(numbers[0])}" to "{self.pin_name(numbers[-1])}". '
                "Give each [[player]] such pads, or run `slappad setup`"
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


def _named(players: Sequence[PlayerSettings]) -> Iterator[PlayerSettings]:
    """Whoever has no name gets their place's, or else the first that is spare."""
    usual = [*NAMES, *(f"Player {place}" for place in range(len(NAMES) + 1, len(players) + 1))]
    spare = [name for name in usual if all(player.name != name for player in players)]
    for place, (own, player) in enumerate(zip(usual, players, strict=False), 1):
        if (name := player.name) is None or is_blank(name):
            name = spare.pop(spare.index(own) if own in spare else 0)
            if player.name:
                log.warning("player[%d].name has nothing that can be seen. It plays as %s.", place, quote(name))
        yield player.model_copy(update={"name": name})
