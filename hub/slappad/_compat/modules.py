"""Stands in for the modules of 1.0 that have gone, and finds each old name."""

import warnings
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

import slappad
from slappad._compat.moves import MOVED, RENAMED

#: Where a game added to 1.0 put its screen.
SCREENS = Path(__file__).parents[1] / "display" / "screens"


def spec_for(name: str) -> ModuleSpec | None:
    old = name.removeprefix("slappad.")
    is_package = any(other.startswith(f"{old}.") for other in MOVED)
    if not (is_package or old in MOVED):
        return None
    spec = ModuleSpec(name, _OldLoader(), is_package=is_package)
    if old == "display.screens":
        spec.submodule_search_locations = [str(SCREENS)]
    return spec


def find(module: str, name: str) -> object:
    """Call it from a module's `__getattr__`, so that the warning blames the program's own line."""
    old = module.removeprefix("slappad.")
    if f"{old}.{name}" in MOVED:
        return import_module(f"{module}.{name}")
    if f"{old}:{name}" in RENAMED:
        path, _, new_name = RENAMED[f"{old}:{name}"].partition(":")
        home, new_name = import_module(f"slappad.{path}"), new_name or name
    elif homes := [home for home in _homes(module) if name in vars(home)]:
        home, new_name = homes[0], name
    else:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    found = getattr(home, new_name)
    message = f"{module}.{name} is an old name in slappad. Use {_successor(home, new_name, found)}."
    warnings.warn(message, DeprecationWarning, stacklevel=3)
    return found


def _successor(home: ModuleType, name: str, found: object) -> str:
    """The public name if there is one. An adapter's is that of what it adapts."""
    module = home.__name__
    if module.startswith(str(__package__)):
        adapted = found.__bases__[0] if isinstance(found, type) else getattr(found, "__wrapped__", None)
        module, name = getattr(adapted, "__module__", ""), getattr(adapted, "__name__", "")
        if not module.startswith("slappad.") or module.startswith(str(__package__)):
            return "what slappad.__all__ and slappad.testing offer"
    is_public = name in slappad.__all__ and getattr(slappad, name) is getattr(import_module(module), name)
    return f"{'slappad' if is_public else module}.{name}"


def _homes(module: str) -> list[ModuleType]:
    return [import_module(f"slappad.{home}") for home in MOVED.get(module.removeprefix("slappad."), "").split()]


#: What each name was before a program replaced it through its old module.
_replaced: dict[tuple[ModuleType, str], object] = {}


class _OldModule(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name == "__all__":
            return [name for name in dir(self) if not name.startswith("_")]
        if name.startswith("__"):
            raise AttributeError(name)
        return find(self.__name__, name)

    def __setattr__(self, name: str, value: object) -> None:
        """A program that replaces a constant or a function expects slappad to use its own."""
        homes = [] if name.startswith("__") else [home for home in _homes(self.__name__) if name in vars(home)]
        for home in homes:
            _replaced.setdefault((home, name), vars(home)[name])
            setattr(home, name, value)
        if not homes:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        """This is how `mock.patch` puts back a name that is not in the module's own dictionary."""
        homes = [home for home in _homes(self.__name__) if (home, name) in _replaced]
        for home in homes:
            setattr(home, name, _replaced.pop((home, name)))
        if not homes:
            super().__delattr__(name)

    def __dir__(self) -> list[str]:
        prefix = self.__name__.removeprefix("slappad.") + ":"
        renamed = (key.removeprefix(prefix) for key in RENAMED if key.startswith(prefix))
        return sorted({*renamed, *(name for home in _homes(self.__name__) for name in vars(home))})


class _OldLoader(Loader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """It has no code of its own."""
