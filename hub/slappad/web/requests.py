"""Reads what a page asks for."""

import json
from typing import TypeVar

from slappad.errors import UserError
from slappad.schema import Model

M = TypeVar("M", bound=Model)


def read_object(text: str | bytes) -> object:
    """None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def one_key(text: str | bytes, kind: type[M], example: str) -> M:
    data = read_object(text)
    if not isinstance(data, dict) or len(data) != 1:
        raise UserError(f"A message is a JSON object with one key, such as {example}.")
    return kind.parse(data, "Not understood")
