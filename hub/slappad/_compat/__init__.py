"""Keeps programs that import an old path working. `moves.py` is the table, and this is its import hook.

Nothing here changes one of today's classes or functions. The rest of the folder loads only when an old name is used.
"""

import sys
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from slappad._compat.moves import MOVED, RENAMED

_IN_THE_TABLE = frozenset(f"slappad.{key.partition(':')[0]}" for key in (*MOVED, *RENAMED))


def _on_disk(name: str, path: list[str]) -> ModuleSpec | None:
    # A folder with no source is what an upgrade leaves of a package that has gone.
    spec = PathFinder.find_spec(name, path)
    return spec if spec and spec.origin else None


def _lost_name(module: ModuleType, name: str) -> object:
    if name.startswith("_") or _on_disk(f"{module.__name__}.{name}", vars(module).get("__path__", [])):
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
    from slappad._compat.modules import find

    return find(module.__name__, name)


class _WithLostNames(SourceFileLoader):
    """For a module that is still there, but has lost some of its names."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module).setdefault("__getattr__", partial(_lost_name, module))


class _Finder:
    def find_spec(self, name: str, path: list[str], target: object = None) -> ModuleSpec | None:
        if not name.startswith("slappad."):
            return None
        if (spec := _on_disk(name, path)) is None:
            from slappad._compat.modules import spec_for

            return spec_for(name)
        if name in _IN_THE_TABLE:
            spec.loader = _WithLostNames(name, str(spec.origin))
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder())  # type: ignore[arg-type]
