"""What the adapters are made with."""

from abc import ABCMeta
from typing import Any


def forward(path: str) -> Any:
    """A property that stands for another attribute, such as "clock.now_ns"."""
    *steps, last = path.split(".")

    def owner(self: object) -> object:
        for step in steps:
            self = getattr(self, step)
        return self

    return property(lambda self: getattr(owner(self), last), lambda self, value: setattr(owner(self), last, value))


class Adapter(ABCMeta):
    """For a subclass that only takes older arguments: what slappad itself makes of its base counts as one too."""

    def __subclasscheck__(cls, subclass: type) -> bool:
        ours = cls.__module__.startswith("slappad._compat")
        return (cls.__bases__[0] if ours else cls) in subclass.__mro__

    def __instancecheck__(cls, instance: object) -> bool:
        return cls.__subclasscheck__(type(instance))
