"""The one encoder: a game's events, views and state as JSON data, for records, listeners and pages."""

import json
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from math import isfinite
from typing import Any

_AS_THEY_ARE = frozenset((str, int, bool, type(None)))


class NotPlain(TypeError):
    """`path` leads to a value that JSON cannot hold."""

    def __init__(self, value: object) -> None:
        self.path = ""
        self._what = repr(value) if isinstance(value, float) else f"of type {type(value).__name__}"

    def __str__(self) -> str:
        return (
            f"{self.path} is {self._what}, which JSON cannot hold. "
            "Use text, numbers, enums and None, in tuples, sets, mappings and dataclasses"
        )


def plain(value: Any) -> Any:
    """An enum becomes its value, a set a sorted list, and a dataclass a dictionary. Raises `NotPlain`."""
    kind: type = type(value)
    if kind in _AS_THEY_ARE:
        return value
    if isinstance(value, tuple | list):
        return [item if type(item) in _AS_THEY_ARE else plain(item) for item in value]
    if (names := _field_names(kind)) is not None:
        # Every view and event comes this way before its verdict is shown, so the common case makes no call.
        return {
            name: item if type(item := getattr(value, name)) in _AS_THEY_ARE else _part(kind, name, item)
            for name in names
        }
    if isinstance(value, str | int) or (isinstance(value, float) and isfinite(value)):
        return value
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, Mapping):
        return {_key(key): _part(kind, key, item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted(map(plain, value), key=lambda item: (0, item) if isinstance(item, int) else (1, json.dumps(item)))
    raise NotPlain(value)


@cache
def _field_names(kind: type) -> tuple[str, ...] | None:
    return tuple(field.name for field in fields(kind)) if is_dataclass(kind) else None


def _part(owner: type, name: object, value: object) -> Any:
    try:
        return plain(value)
    except NotPlain as error:
        error.path = error.path or f"{owner.__name__}.{name}"
        raise


def _key(key: object) -> object:
    if isinstance(found := plain(key), list | dict):
        raise NotPlain(key)
    return found
