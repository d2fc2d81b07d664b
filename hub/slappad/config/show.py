"""Writes settings out in full, as a file that reads back the same."""

import json
from collections.abc import Iterator

from pydantic import BaseModel, SecretStr

from slappad.config.sections import DisplaySettings, PadsSettings, PlayerSettings
from slappad.config.settings import Settings, Wire
from slappad.engine.rules import MAIN_ROLES, Rules
from slappad.errors import printable
from slappad.schema import Model


def as_toml(settings: Settings) -> Iterator[str]:
    yield _line("version", settings.version)
    for name in type(settings).model_fields:
        section = getattr(settings, name)
        if isinstance(section, Model):
            yield from ("", f"[{name}]")
            yield from _section(section)
        elif name == "player":
            for place, player in enumerate(settings.player, 1):
                yield from ("", "[[player]]")
                yield from _player(player, [wire for wire in settings.wires if wire.pad.place == place], settings.pads)


def _section(section: Model) -> Iterator[str]:
    leaders = {"hold_back_ms": "source"}
    if isinstance(section, Rules):
        leaders = dict.fromkeys(section.SLOW, "pace") | dict.fromkeys((*section.PARTY, *section.STRICT), "preset")
    for key, value in section.resolved() if isinstance(section, Rules) else section:
        # Written out, such a value would stop following, as when another preset is chosen at the table.
        follows = key in leaders and key not in section.model_fields_set
        if follows:
            yield f"# {_line(key, value)}  (follows the {leaders[key]})"
        elif key == "most_handicap_ms" and key not in section.model_fields_set:
            yield f"# {_line(key, value)}  (2000 with kids)"
        elif key == "reset_pin" and isinstance(section, DisplaySettings) and section.reset_wire is None:
            # Written out, it would be driven.
            yield f"# {_line(key, value)}  (not in use)"
        else:
            yield _line(key, value)


def _player(player: PlayerSettings, wires: list[Wire], usual: PadsSettings) -> Iterator[str]:
    for key, value in player:
        if key not in ("pads", "columns"):
            yield _line(key, value)
        elif not value:
            yield "# pads follow what is plugged in" if value is None else f"{key} = []"
        else:
            yield f"{key} = ["
            yield from (_pad(wire, usual) for wire in wires if (wire.pad.role in MAIN_ROLES) == (key == "pads"))
            yield "]"


def _pad(wire: Wire, usual: PadsSettings) -> str:
    if wire.usb:
        return f'    "{wire.usb}",'
    active = "high" if wire.active_high else "low"
    closed = (
        "" if wire.normally_closed == usual.normally_closed else f", {_line('normally_closed', wire.normally_closed)}"
    )
    return f'    {{ pin = {wire.pin}, sensor = "{wire.sensor}", active = "{active}"{closed} }},'


def _line(key: str, value: object) -> str:
    if value is None:
        return f"# {key} is not set"
    if isinstance(value, SecretStr):
        # Stars in quotes would be taken for the password once this is saved.
        return f"# {key} is set, but never shown. If you save this as your settings, write it here again."
    if key == "address":
        return f"{key} = 0x{value:02X}"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return f"{key} = " + "".join(char if printable(char) == char else f"\\u{ord(char):04X}" for char in _value(value))


def _value(value: object) -> str:
    if isinstance(value, BaseModel | dict):
        pairs = (f"{_value(str(key))} = {_value(item)}" for key, item in dict(value).items() if item is not None)
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    # JSON spells strings, numbers and booleans as TOML does.
    return json.dumps(value, ensure_ascii=False)
