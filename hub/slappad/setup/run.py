"""`slappad setup` from start to finish."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from slappad.config import LIMIT_BYTES, Settings, parse
from slappad.config.sections import PlayerSettings
from slappad.config.settings import NAMES
from slappad.engine.rules import COLUMN_ROLES, MAIN_ROLES
from slappad.errors import UserError
from slappad.pads import fitted, make_source, source_name, source_type
from slappad.pads.listen import listen
from slappad.pads.source import Batch
from slappad.referee.signals import WiredPad
from slappad.setup.buttons import learn_buttons
from slappad.setup.edit import edited, fresh
from slappad.setup.interview import PATIENCE_NS, Interview
from slappad.setup.measure import Learnt, echoes, timings
from slappad.setup.pins import free_pins, probe
from slappad.textfile import decode, encode_like, is_absent, read_bytes, replace_file
from slappad.units import MS, SECOND

#: How many players `--columns` gives column buttons to.
PLAYERS_WITH_COLUMNS = 2

Say = Callable[[str], None]
OpenPads = Callable[[Settings], AbstractContextManager[Iterable[Batch]]]


@dataclass(frozen=True, slots=True)
class Shape:
    """What is on the table. Whatever is None is as the settings have it."""

    players: int | None = None
    pads: int | None = None
    columns: bool | None = None
    board: bool = False
    usb: bool = False


def listen_to_pins(settings: Settings) -> AbstractContextManager[Iterable[Batch]]:
    return listen(make_source(settings))


def set_up(path: Path, shape: Shape, say: Say, listener: OpenPads = listen_to_pins) -> None:
    settings = parse(decode(_read(path), str(path)), str(path), unwired=True)
    if shape.board and shape.usb:
        raise UserError("--board and --usb are two kinds of pads. Leave one out.")
    chosen = settings.with_source("board" if shape.board else "usb") if shape.board or shape.usb else settings
    source = source_type(chosen)
    # Inputs that are not the Pi's mean nothing without their source.
    values: dict[str, object] = {} if source.on_header or source.simulated else {"source": source_name(chosen)}
    shape = replace(shape, players=shape.players or max(len(settings.player), len(fitted(chosen).player)))
    settings = _seated(settings, shape, path).changed(pads=settings.pads.model_copy(update=values))
    _check_writable(path)
    wanted = list(_wanted(settings, shape))
    if hearing := source.hear_any_button(PATIENCE_NS / SECOND):
        with hearing as presses:
            wires = learn_buttons(settings, wanted, presses, say)
    else:
        table = _learn(settings, wanted, say, listener)
        values |= timings(table)
        for line in _findings(settings, table, values):
            say(line)
        wires = [learnt.wire for learnt in table]
    try:
        rewrite(path, lambda text: edited(text, str(path), wires, values))
    except UserError:
        say("These are the settings that were learnt, to copy by hand:")
        for line in fresh(settings, wires, values).splitlines():
            say(line)
        raise
    say(f"Saved to {path}. Try the pads with `slappad pads`.")


def _learn(settings: Settings, wanted: Sequence[WiredPad], say: Say, listener: OpenPads) -> list[Learnt]:
    pins, taken = free_pins(settings)
    if len(wanted) > len(pins):
        raise UserError(f"{len(wanted)} pads will not fit on {len(pins)} free pins. Try --pads 1 or --no-columns.")
    users = defaultdict(list)
    for pin, user in sorted(taken.items()):
        users[user].append(f"GPIO{pin}")
    for user, names in users.items():
        say(f"Not listening to {', '.join(names)}: {user}.")
    interview = Interview(settings, wanted, say)
    say("One player at a time: hit each pad as hard as in a game, about once a second. Ctrl-C changes nothing.")
    while not interview.is_done:
        known = {learnt.wire.pin: learnt.wire.active_high for learnt in interview.table}
        listening = probe(settings, dict.fromkeys(pins, interview.pull_down) | known)
        with listener(listening) as batches:
            interview.listen(listening.wires, batches)
    return interview.table


def _seated(settings: Settings, shape: Shape, path: Path) -> Settings:
    """With any players that are to be added, each with pads like the last one's."""
    players, count = settings.player, shape.players or len(settings.player)
    if count < len(players) and "player" in settings.model_fields_set:
        raise UserError(f"{path} has {len(players)} players, and set-up removes nobody. Delete a [[player]] first.")
    for index in range(len(players), count):
        name = next(name for name in (NAMES[index], *NAMES) if all(name != player.name for player in players))
        players += (PlayerSettings(name=name).model_copy(update={"pads": players[-1].pads}),)
    return settings.changed(player=players[:count])


def _wanted(settings: Settings, shape: Shape) -> Iterator[WiredPad]:
    for place, player in enumerate(settings.player, 1):
        columns = bool(player.columns) if shape.columns is None else shape.columns and place <= PLAYERS_WITH_COLUMNS
        roles = MAIN_ROLES[: shape.pads or len(player.pads or MAIN_ROLES)] + (COLUMN_ROLES if columns else ())
        yield from (WiredPad(place, role) for role in roles)


def _findings(settings: Settings, table: Sequence[Learnt], values: Mapping[str, object]) -> Iterator[str]:
    for echo in echoes(table):
        yield (
            f"A hit on {settings.describe(echo.source)} sets off {settings.describe(echo.wire.pad)} "
            f"up to {echo.delay_ns / MS:.1f} ms later"
            + ("." if echo.is_covered else ", which WILL count as a hit. Put foam under the pads, or part their wires.")
        )
    yield "Under [pads]: " + ", ".join(f"{key} = {value}" for key, value in values.items()) + "."


def _read(path: Path) -> bytes:
    return b"" if is_absent(path) else read_bytes(path, LIMIT_BYTES)


def _check_writable(path: Path) -> None:
    """Before anyone has spent minutes hitting pads."""
    real = path.resolve()
    folder = next(parent for parent in real.parents if not is_absent(parent))
    if not (folder.is_dir() and os.access(folder, os.W_OK) and (is_absent(real) or os.access(real, os.W_OK))):
        raise UserError(f"{path}: cannot write it. Check its permissions and its folder's, or use another --config.")


def rewrite(path: Path, edit: Callable[[str], str]) -> None:
    # Read again, in case it was edited meanwhile.
    original = _read(path)
    data = encode_like(edit(decode(original, str(path))), original)
    if len(data) > LIMIT_BYTES:
        raise UserError(f"{path}: it would pass the limit of {LIMIT_BYTES // 1024} KiB, so it is as it was.")
    try:
        replace_file(path, data)
    except OSError as error:
        raise UserError(f"{path}: cannot write it ({error.strerror}), so it is as it was.") from None
