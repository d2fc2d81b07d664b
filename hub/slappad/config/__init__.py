"""Finds and reads the settings."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_config_path, user_data_path
from pydantic import Field, create_model

from slappad.config.pins import OWN_INPUTS
from slappad.config.settings import USUAL_SEATS, VERSION, Settings, Wire
from slappad.config.syntax import is_written, read_toml, standard_toml
from slappad.errors import UserError
from slappad.plugins import GAMES, idle_sections
from slappad.schema import fold_key, fold_word, quote, suggest
from slappad.textfile import is_absent, read_text

__all__ = [
    "LIMIT_BYTES",
    "Settings",
    "Wire",
    "data_folder",
    "default_path",
    "from_sections",
    "load",
    "parse",
    "standard_toml",
]

LIMIT_BYTES = 64 * 1024

log = logging.getLogger("slappad")


def default_path() -> Path:
    return user_config_path("slappad") / "settings.toml"


def data_folder(settings: Settings) -> Path:
    """Where scores and records are kept. It may not exist yet."""
    folder = settings.store.folder
    if folder is None:
        return user_data_path("slappad")
    try:
        return Path(folder).expanduser()
    except RuntimeError:
        raise UserError(f'store.folder: "{folder}" names a home folder that does not exist. Give a full path') from None


def load(path: Path | None = None) -> Settings:
    """The settings in `path`; without one, the user's own file if there is one, or else the defaults."""
    if path is None and is_absent(default_path()):
        return parse("")
    path = path or default_path()
    text = read_text(path, LIMIT_BYTES)
    data = read_toml(text, str(path), _would_load)
    if _mend_address(data, text):
        log.warning(
            "%s: display.address: 78 is taken for a panel marked 0x78, which answers at 0x3C. Write address = 0x3C, "
            "or 0x4E if you meant the decimal number.",
            path,
        )
    for section in idle_sections() & set(map(fold_key, data)):
        log.warning("%s: [%s] is skipped, since that game did not load.", path, section)
    settings = _validate(data, str(path), unwired=False)
    if trouble := settings.display.reset_trouble:
        log.warning("%s: %s", path, trouble)
    return settings


def parse(text: str, name: str = "settings", *, unwired: bool = False) -> Settings:
    """With `unwired`, the pads' pins may be missing, wrong or taken, and are not to be trusted."""
    data = read_toml(text, name, _would_load)
    _mend_address(data, text)
    return _validate(data, name, unwired)


def from_sections(sections: Mapping[str, Any], name: str = "settings", places: int = USUAL_SEATS[-1]) -> Settings:
    """What a program gives in place of a file. It may have up to this many `places`."""
    return _validate({str(key): value for key, value in sections.items()}, name, unwired=False, places=places)


def _mend_address(data: dict[str, Any], text: str) -> bool:
    """A bare 78 was copied from a module's "0x78": as a decimal it is 0x4E, where none of these panels can answer."""
    display = _lookup(data, "display")
    if not isinstance(display, dict):
        return False
    for key, value in display.items():
        is_78 = value.strip() == "78" if isinstance(value, str) else value == 78 and not is_written("0x0*4e", text)
        if is_78 and fold_word(key) == "address":
            display[key] = 0x3C
            return True
    return False


def _validate(data: dict[str, Any], name: str, unwired: bool, places: int = USUAL_SEATS[-1]) -> Settings:
    # A later version's new keys would otherwise be reported as misspellings.
    if isinstance(version := _lookup(data, "version"), int) and version > VERSION:
        raise UserError(f"{name}: version: this slappad reads settings up to version {VERSION}. Upgrade slappad.")
    source = _lookup(_lookup(data, "pads"), "source")
    context = {"source": fold_word(str(source)), "unwired": unwired, "places": places}
    idle = idle_sections()
    data = {key: value for key, value in data.items() if fold_key(key) not in idle}
    _refuse_absent_games(data, name)
    settings = _with_games().parse(data, name, context)
    # No error, since 1.0's `slappad check` wrote reset_pin = 25 into files whether or not it was free.
    display, users = settings.display, dict(settings.pins_in_use(pads=not unwired))
    if display.bus == "i2c" and (other := users.get(f"GPIO{display.reset_wire}")):
        return settings.changed(display=display.without_reset(other))
    return settings


def _would_load(data: dict[str, Any]) -> bool:
    """One line under its heading. A player's pads may be any source's."""
    for others in ({}, *({"pads": {"source": source}} for source in OWN_INPUTS)):
        with suppress(UserError):
            return bool(_validate(others | data, "", unwired="player" not in data))
    return False


def _refuse_absent_games(data: Mapping[str, Any], name: str) -> None:
    """A section that is like no other is most likely left from a game that was uninstalled."""
    known = _with_games().model_fields
    for key, value in data.items():
        if isinstance(value, Mapping) and not (hint := suggest(fold_key(key), known)).endswith("?"):
            raise UserError(
                f"{name}: unknown key {quote(key)}. {hint}. If it is a game's, install that game or remove the section."
            )


def _lookup(table: object, key: str) -> object:
    items = table.items() if isinstance(table, Mapping) else ()
    return next((value for name, value in items if fold_word(name) == key), None)


@cache
def _with_games() -> type[Settings]:
    sections: dict[str, Any] = {
        fold_key(name): (game.RULES, Field(default_factory=game.RULES)) for name, game in GAMES.items()
    }
    return create_model("Settings", __base__=Settings, **sections)
