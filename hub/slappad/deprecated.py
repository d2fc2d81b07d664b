"""For what is still here but had other words in an earlier release. Each old word warns, and says what to use."""

import warnings
from collections.abc import Callable
from functools import reduce, wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def warn(old: str, new: str) -> None:
    """Blames the caller of whatever calls this."""
    warnings.warn(f"{old} is an old name in slappad. Use {new}.", DeprecationWarning, stacklevel=3)


def old_keywords(**new_names: str) -> Callable[[F], F]:
    """The function or class also takes each of these old keywords, for the argument of the new name."""

    def decorate(function: Any) -> Any:
        if isinstance(function, type):
            cast(Any, function).__init__ = decorate(vars(function)["__init__"])
            return function

        @wraps(function)
        def call(*arguments: object, **keywords: object) -> object:
            for old in new_names.keys() & keywords.keys():
                warn(f"{old}=", f"{new_names[old]}=")
                keywords[new_names[old]] = keywords.pop(old)
            return function(*arguments, **keywords)

        vars(call)["old_keywords"] = new_names
        return call

    return decorate


class OldAttribute:
    """In a class's body, stands for another attribute, such as "clock.now_ns"."""

    def __init__(self, path: str) -> None:
        self._path = path
        *self._steps, self._last = path.split(".")

    def __set_name__(self, kind: type, name: str) -> None:
        self._old = f"{kind.__name__}.{name}"

    def __get__(self, instance: object, kind: type | None = None) -> Any:
        if instance is None:
            return self
        warn(self._old, self._path)
        return getattr(reduce(getattr, self._steps, instance), self._last)

    def __set__(self, instance: object, value: object) -> None:
        warn(self._old, self._path)
        setattr(reduce(getattr, self._steps, instance), self._last, value)
