"""Changes the text of a settings file, and leaves its comments, order and spelling as they were."""

import json
from collections import Counter
from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit
from pydantic import SecretStr
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Item, Table, Whitespace

from slappad.config import Settings, Wire, parse, standard_toml
from slappad.config.syntax import comments
from slappad.engine.rules import COLUMN_ROLES, MAIN_ROLES
from slappad.errors import UserError
from slappad.schema import fold_word

_UNCHANGEABLE = "its layout cannot be changed without losing something, so it is as it was."


@dataclass(frozen=True, slots=True)
class Change:
    """A new value for one key."""

    section: str
    key: str
    value: object
    #: Which `[[player]]`, from 1.
    place: int | None = None

    @property
    def text(self) -> str:
        value = self.value.get_secret_value() if isinstance(self.value, SecretStr) else self.value
        return f"0x{value:02X}" if self.key == "address" else json.dumps(value, ensure_ascii=False)

    def __str__(self) -> str:
        return f"{self.section}{f'[{self.place}]' if self.place else ''}.{self.key} = {self.text}"


def with_values(text: str, name: str, changes: Sequence[Change]) -> str:
    """`text` with these changes. It is proved to mean that, and all else as before."""
    expected = parse(text, name).model_dump()
    try:
        document = tomlkit.parse(standard_toml(text))
        for change in changes:
            table, values = _child(document, change.section, tomlkit.table()), expected[change.section]
            if change.place:
                table, values = table[change.place - 1], values[change.place - 1]
            _put(table, change.key, tomlkit.value(change.text))
            values[change.key] = change.value
        result = tomlkit.dumps(document)
        if parse(result, name).model_dump() == expected and _keeps_comments(text, result):
            return result
    except (TOMLKitError, UserError, ValueError, TypeError, LookupError):
        pass
    raise UserError(f"{name}: {_UNCHANGEABLE}")


def edited(text: str, name: str, wires: Sequence[Wire], pads: Mapping[str, object]) -> str:
    """`text` with these wires and these values under `[pads]`. It is proved to mean that, and all else as before."""
    before = parse(text, name, unwired=True)
    try:
        document = tomlkit.parse(standard_toml(text))
        for key, value in pads.items():
            if getattr(before.pads, key) != value:
                _put(_child(document, "pads", tomlkit.table()), key, value)
        _put_wires(document, before, wires)
        result = tomlkit.dumps(document)
        after = parse(result, name)
        if _means(after, before, wires, pads) and _keeps_comments(text, result):
            return result
    except (TOMLKitError, UserError, ValueError, TypeError):
        pass
    raise UserError(f"{name}: {_UNCHANGEABLE}")


def fresh(before: Settings, wires: Sequence[Wire], pads: Mapping[str, object]) -> str:
    """Only these wires and values, as they would be written."""
    document = tomlkit.document()
    document["pads"] = dict(pads)
    _put_wires(document, before, wires)
    return tomlkit.dumps(document)


def _keeps_comments(before: str, after: str) -> bool:
    return not Counter(comments(before)) - Counter(comments(after))


def _means(after: Settings, before: Settings, wires: Sequence[Wire], pads: Mapping[str, object]) -> bool:
    players = min(len(before.player), len(after.player))

    def rest(settings: Settings) -> dict[str, Any]:
        values = settings.model_dump(exclude={"player": {"__all__": {"pads", "columns"}}})
        return values | {"player": values["player"][:players]}

    expected = before.changed(pads=before.pads.model_copy(update=pads))
    return after.wires == tuple(wires) and rest(after) == rest(expected)


def _put_wires(document: tomlkit.TOMLDocument, before: Settings, wires: Sequence[Wire]) -> None:
    if document.get(_spelling(document, "player")) == []:
        del document[_spelling(document, "player")]
    players = _child(document, "player", tomlkit.aot())
    for place in sorted({wire.pad.place for wire in wires}):
        if place > len(players):
            _add_player(players)
        player = players[place - 1]
        for key, roles in (("pads", MAIN_ROLES), ("columns", COLUMN_ROLES)):
            _put_pads(
                player, key, [wire for wire in wires if wire.pad.place == place and wire.pad.role in roles], before
            )


def _add_player(players: Any) -> None:
    tail = _lift_tail(players[-1]) if players else []
    players.append({})
    if isinstance(players[-1], Table):
        players[-1].trivia.indent = "\n"
    _restore_tail(players[-1], tail)


def _put_pads(player: MutableMapping[str, Any], key: str, wires: list[Wire], before: Settings) -> None:
    entries = player.get(_spelling(player, key))
    if not isinstance(entries, list) or len(entries) > len(wires):
        if wires or entries is not None:
            _put(player, key, _array([_entry(wire, before) for wire in wires], entries))
        return
    # One at a time, as there may be comments between them.
    for index, wire in enumerate(wires):
        if index == len(entries):
            entries.append(_facts(wire) if isinstance(entries, AoT) else _entry(wire, before))
        elif isinstance(entries[index], MutableMapping):
            _update_pad(entries[index], wire, before)
        elif wire not in before.wires:
            entries[index] = _entry(wire, before)


def _update_pad(entry: MutableMapping[str, Any], wire: Wire, before: Settings) -> None:
    if wire not in before.wires:
        for key, value in _facts(wire).items():
            if _spelling(entry, key) in entry or value != getattr(before.pads, key, None):
                _put(entry, key, value)


def _facts(wire: Wire) -> dict[str, object]:
    if wire.usb:
        return {"pin": str(wire.usb)}
    active = "high" if wire.active_high else "low"
    return {"pin": wire.pin, "sensor": wire.sensor.value, "active": active, "normally_closed": wire.normally_closed}


def _entry(wire: Wire, before: Settings) -> Any:
    """A bare pin, or a table if the pad differs from what `[pads]` says."""
    facts = {key: value for key, value in _facts(wire).items() if value != getattr(before.pads, key, None)}
    fields = ", ".join(f"{key} = {json.dumps(value)}" for key, value in facts.items())
    return facts["pin"] if len(facts) == 1 else tomlkit.value(f"{{ {fields} }}")


def _array(entries: list[Any], old: object) -> Any:
    """It takes over any comments from within the one that it replaces."""
    texts = [tomlkit.item(entry).as_string() for entry in entries]
    if notes := comments(old.as_string()) if isinstance(old, Array) else []:
        return tomlkit.value(
            "".join(("[", *(f"\n    {line}" for line in notes), *(f"\n    {text}," for text in texts), "\n]"))
        )
    return tomlkit.value(f"[{', '.join(texts)}]")


def _spelling(table: Mapping[str, Any], key: str) -> str:
    return next((name for name in table if fold_word(name) == fold_word(key)), key)


def _put(table: MutableMapping[str, Any], key: str, value: object) -> None:
    tail = _lift_tail(table)
    table[_spelling(table, key)] = value
    _restore_tail(table, tail)


def _lift_tail(table: object) -> list[Item]:
    """tomlkit counts the blank lines and comments above a heading as the end of the table before it."""
    body = table.value.body if isinstance(table, Table) else []
    last_key = max((index for index, (key, _) in enumerate(body) if key is not None), default=-1)
    blanks = (index for index in range(last_key + 1, len(body)) if isinstance(body[index][1], Whitespace))
    start = next(blanks, len(body))
    tail = [item for _, item in body[start:]]
    del body[start:]
    return tail


def _restore_tail(table: Any, tail: list[Item]) -> None:
    for item in tail:
        table.value.body.append((None, item))


def _child(table: MutableMapping[str, Any], key: str, empty: object) -> Any:
    if _spelling(table, key) not in table:
        table[key] = empty
    return table[_spelling(table, key)]
