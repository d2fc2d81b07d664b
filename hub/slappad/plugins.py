"""The games that are installed: each entry point of the group `slappad.games` names a subclass of `Game`."""

import json
import logging
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from itertools import product
from pathlib import Path
from typing import Any, get_args

from slappad.engine.game import Game, Variant
from slappad.engine.rules import COLUMN_ROLES, Pace, Preset, Rules
from slappad.errors import UserError
from slappad.schema import Model, fold_key, quote, suggest

GROUP = "slappad.games"
#: What `Settings` has. A game's rules are one more attribute of it.
SETTINGS_NAMES = frozenset(
    (
        *("version", "pads", "display", "player", "table", "sound", "tv", "kiosk", "store", "mqtt"),
        *("rules", "names", "wires", "sensors", "describe", "changed", "pin_name", "pins_in_use"),
        *("describes_wiring", "input_name", "names_pads", "with_pads", "with_source"),
    )
)
#: What `Timing` has. A record keeps these among the game's rules.
TIMING_NAMES = frozenset(
    (
        *("button_quiet_ms", "piezo_quiet_ms", "repeat_ms", "crosstalk_ms", "doubt_ms"),
        *("button_tie_ms", "piezo_tie_ms", "software_tie_ms"),
    )
)
_NAME = re.compile(r"(?=.{1,40}$)[a-z][a-z0-9]*([_-][a-z0-9]+)*")
_ROLE = re.compile(r"[a-z][a-z0-9]*")
_MOST_SEATS = 6

log = logging.getLogger("slappad")
Kind = type[Game[Any]]


@dataclass(frozen=True, slots=True)
class Failure:
    """A game that is installed, and cannot be played."""

    name: str
    entry: EntryPoint
    error: BaseException

    def __str__(self) -> str:
        kind = "" if isinstance(self.error, _Unfit | UserError) else f"{type(self.error).__name__}: "
        cause = f"{kind}{' '.join(str(self.error).split())[:300]}".rstrip(".: ")
        package = self.entry.dist and self.entry.dist.name
        remedy = f"Mend it, or run `pip uninstall {package}`." if package else "Mend it, or uninstall it."
        return f"the game {quote(self.name)} ({self.entry.value}) did not load: {cause}. {remedy}"


class _Unfit(Exception):
    pass


class InstalledGames(Mapping[str, Kind]):
    """By `NAME`, in the menus' order. They are loaded on first use, so a game's module can import any of slappad."""

    def __getitem__(self, name: str) -> Kind:
        return self.loaded[0][name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.loaded[0])

    def __len__(self) -> int:
        return len(self.loaded[0])

    @property
    def failures(self) -> list[Failure]:
        return self.loaded[1]

    @cached_property
    def loaded(self) -> tuple[dict[str, Kind], list[Failure]]:
        games: dict[str, Kind] = {}
        failures = []
        for entry in sorted(_entries(), key=lambda entry: (not _is_ours(entry), entry.name, entry.value)):
            name = entry.name
            try:
                kind = entry.load()
                name = _name_of(kind)
                _check_name(name, games)
                _check_parts(kind)
                # This one takes time at every start, and our own games have tests.
                if not _is_ours(entry):
                    _check_rules(kind.RULES)
                    _try_menus(kind)
                games[name] = kind
            except (Exception, SystemExit) as error:
                failures.append(Failure(name, entry, error))
                log.warning("%s", failures[-1])
        if not games:
            raise UserError("no game is installed, not even slappad's own. Install slappad again with pip.")
        return dict(sorted(games.items(), key=lambda item: item[1].MENU_RANK)), failures


GAMES = InstalledGames()


def game_named(name: str) -> Kind:
    """However it is spelt: "Rat Screw", "rat-screw" and "rat_screw" are one game."""
    key = fold_key(name)
    for known, kind in GAMES.items():
        if fold_key(known) == key:
            return kind
    for failure in GAMES.failures:
        if key in (fold_key(failure.name), fold_key(failure.entry.name)):
            raise UserError(str(failure))
    hint = suggest(name, GAMES)
    stop = "" if hint.endswith("?") else "."
    raise UserError(f"there is no game called {quote(name)}. {hint}{stop} Any other must be installed first, with pip.")


def idle_sections() -> set[str]:
    """The settings sections of games that did not load, where nothing else has that name."""
    names = {fold_key(name) for failure in GAMES.failures for name in (failure.name, failure.entry.name)}
    return {name for name in names if name not in SETTINGS_NAMES} - set(map(fold_key, GAMES))


def _is_ours(entry: EntryPoint) -> bool:
    return entry.value.startswith(f"{GROUP}.{entry.name}.")


def _entries() -> list[EntryPoint]:
    entries = list(entry_points(group=GROUP))
    project = Path(__file__).parents[2] / "pyproject.toml"
    if project.is_file():
        # A checkout may have gained games since it was installed.
        declared = tomllib.loads(project.read_text("utf-8")).get("project", {}).get("entry-points", {}).get(GROUP, {})
        installed = {entry.name for entry in entries if _is_ours(entry)}
        missing = (EntryPoint(name, value, GROUP) for name, value in declared.items() if name not in installed)
        entries += filter(_is_ours, missing)
    return entries


def _name_of(kind: object) -> str:
    if not (isinstance(kind, type) and issubclass(kind, Game)):
        raise _Unfit("it is not a subclass of slappad.Game")
    name = getattr(kind, "NAME", None)
    if not isinstance(name, str):
        raise _Unfit("it has no NAME")
    return name


def _check_name(name: str, games: Mapping[str, Kind]) -> None:
    key = fold_key(name)
    if not _NAME.fullmatch(name):
        raise _Unfit('its NAME should be up to 40 small letters and digits, such as "rat_screw"')
    if key in map(fold_key, games):
        raise _Unfit("another game has that name")
    if key in SETTINGS_NAMES or key in dir(Model) or hasattr(type(Model), key) or key.startswith("model_"):
        raise _Unfit("the settings already use that name")


def _check_parts(kind: Any) -> None:
    no_bot = ["bot"] if kind.HAS_BOTS and kind.bot is Game.bot else []
    if missing := sorted([*kind.__abstractmethods__, *no_bot]):
        raise _Unfit(f"it has no method {' or '.join(missing)}")
    seats, roles = kind.SEATS, kind.ROLES
    wanted = {
        "TITLE should be text": isinstance(getattr(kind, "TITLE", None), str) and kind.TITLE,
        "BLURB should be text": isinstance(kind.BLURB, str),
        f"SEATS should be a range within 1 to {_MOST_SEATS}": (
            isinstance(seats, range) and seats and 1 <= seats[0] <= seats[-1] <= _MOST_SEATS
        ),
        "ROLES should be two different words in small letters": (
            _are_texts(roles) and len(roles) == len(set(roles)) == 2 and all(map(_ROLE.fullmatch, roles))
        ),
        "MORE_ROLES should be some of col1 to col5": (
            _are_texts(kind.MORE_ROLES) and set(kind.MORE_ROLES) <= set(COLUMN_ROLES)
        ),
        "CARDS should be a tuple of names": _are_texts(kind.CARDS),
        "VARIANTS should be a tuple of slappad.Variant": (
            isinstance(kind.VARIANTS, tuple | list) and all(isinstance(each, Variant) for each in kind.VARIANTS)
        ),
        "MENU_RANK should be a whole number": isinstance(kind.MENU_RANK, int),
        "RULES should be a subclass of slappad.Rules": isinstance(kind.RULES, type) and issubclass(kind.RULES, Rules),
    }
    for demand, met in wanted.items():
        if not met:
            raise _Unfit(f"its {demand}")


def _check_rules(rules: type[Rules]) -> None:
    """Bad ones would stop every game's settings, or keep this game off the kiosk's menu without a word."""
    for key, field in rules.model_fields.items():
        if field.is_required():
            raise _Unfit(f"its rule {key} has no default")
        if key in TIMING_NAMES:
            raise _Unfit(f"its rule {key} has the name of a setting under [pads]")
    for preset, pace in product(get_args(Preset), get_args(Pace)):
        for key, value in rules().resolved(preset=preset, pace=pace).model_dump().items():
            try:
                json.dumps(value)
            except TypeError:
                raise _Unfit(f"its rule {key} cannot be kept in a record, which is JSON") from None


def _try_menus(kind: Kind) -> None:
    """What a menu asks of the class, before there is any match to guard."""
    for choices in ({}, *(variant.rules for variant in kind.VARIANTS)):
        rules = kind.RULES().resolved(**choices)
        kind.roles_needed(rules)
        for seats in kind.SEATS:
            kind.minutes(rules, seats)
            kind.role(seats, 0, False)


def _are_texts(items: object) -> bool:
    return isinstance(items, tuple | list) and all(isinstance(item, str) for item in items)
