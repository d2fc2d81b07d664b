"""At start-up: scores the games that a crash left uncounted, and finds the one that it cut short."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from slappad.config import Settings
from slappad.deprecated import old_keywords
from slappad.engine.events import Event
from slappad.errors import UserError
from slappad.records.file import mend
from slappad.records.folder import RecordFolder
from slappad.records.record import LIMIT_BYTES, BrokenRecord, Record, parse_record
from slappad.records.replay import Replay
from slappad.table.inputs import Pause
from slappad.table.lineup import header_for, lineup_of
from slappad.table.live_game import UNCLAIMED
from slappad.table.match import Match
from slappad.table.news import GameResult
from slappad.table.tally import Tally
from slappad.textfile import read_bytes

log = logging.getLogger("slappad")


class Scorer(Protocol):
    def add(self, result: GameResult, saved: Callable[[], None]) -> None: ...


class Interrupted(NamedTuple):
    match: Match
    history: list[Event]
    unrecorded: list[Event]
    path: Path
    size: int
    #: It ran out with nobody there, and nobody has slapped since.
    is_unclaimed: bool = False


@old_keywords(shelf="folder")
def recover(folder: RecordFolder, scores: Scorer, settings: Settings, kiosk: bool) -> Interrupted | None:
    """Only a kiosk carries on, and only with a kiosk's game. Another hub's game is left alone. Never raises."""
    interrupted = None
    for path in filter(folder.claim, reversed(folder.unfinished())):
        try:
            found = _replayed(path)
            header, winner = found.match.header, found.match.game.winner
            if found.is_unclaimed:
                folder.settle(path)
            elif winner:
                tally = Tally(header)
                for event in found.history:
                    tally.count(event)
                scores.add(tally.result(winner), partial(folder.settle, path))
            elif interrupted or not (header.live and header.live.kiosk):
                folder.settle(path)
            elif kiosk:
                if header.sensors.keys() - header_for(lineup_of(header), settings).sensors.keys():
                    raise UserError("some of its pads are no longer in the settings.")
                interrupted = found
            else:
                folder.release(path)
        except UserError as error:
            log.warning("Cannot carry on with %s: %s", path.name, error)
            folder.settle(path)
        except Exception:
            # A bug in a game would otherwise stop the kiosk again at every start.
            log.exception("Cannot carry on with %s: its game failed.", path.name)
            folder.settle(path)
    return interrupted


def _replayed(path: Path) -> Interrupted:
    record, size = _mended(path)
    if record.header.live is None:
        raise UserError("the hub did not write it.")
    replay = Replay(record)
    history = [item for item in replay.run(settle=False) if isinstance(item, Event)]
    if replay.difference:
        raise UserError("this release would judge it differently.")
    pauses = [item.reason for item in record.items if isinstance(item, Pause)]
    return Interrupted(replay.match, history, replay.unrecorded, path, size, pauses[-1:] == [UNCLAIMED])


def _mended(path: Path) -> tuple[Record, int]:
    """The record up to its first bad line. The file is cut to match, and the original kept beside it."""
    data = read_bytes(path, LIMIT_BYTES)
    # The hub writes ASCII, so whatever else a power cut left fails on its own line.
    text = data.decode("latin-1")
    try:
        record, sound = parse_record(text, path.name), data.removesuffix(b"\n") + b"\n"
    except BrokenRecord as broken:
        record, sound = broken.sound_part, b"\n".join(data.split(b"\n")[: broken.line - 1]) + b"\n"
        log.warning("%s Carrying on from the line before.", broken)
    if sound != data:
        try:
            mend(path, data, sound)
        except OSError as error:
            # If its game carries on, `RecordFile` tries again before it adds to it.
            log.warning("Cannot mend %s (%s).", path, error.strerror)
    return record, len(sound)
