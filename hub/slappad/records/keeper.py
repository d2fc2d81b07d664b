"""Writes records on a thread of its own, because an SD card can stall for seconds."""

import logging
from collections.abc import Callable
from concurrent.futures import CancelledError, wait
from datetime import datetime
from enum import StrEnum
from functools import partial
from pathlib import Path
from time import monotonic
from typing import NamedTuple
from uuid import uuid4

from slappad import __version__
from slappad.deprecated import old_keywords
from slappad.engine.events import Event
from slappad.records.file import RecordFile
from slappad.records.folder import RecordFolder
from slappad.records.lines import to_json
from slappad.records.recovery import Interrupted, Scorer
from slappad.scores.keeper import RETRY_S
from slappad.supervisor import OnFailure, Part, Worker
from slappad.table.header import Header, Live
from slappad.table.inputs import Input, Pause
from slappad.table.news import GameResult
from slappad.units import to_ms

RECORDS = Part("Recording the game", OnFailure.SKIP, notice="Game not fully saved")
#: Of ended games that wait in memory for the disk: about 400 of them.
MOST_UNSAVED_BYTES = 10_000_000
_CLOSE_WAIT_S = 10

log = logging.getLogger("slappad")


class RecordFault(StrEnum):
    """Each value is what the screens say."""

    CANNOT_SAVE = "Cannot save games"
    FULL = "Record is full"


class LatestRecord(NamedTuple):
    path: Path
    #: Its game may still go on.
    is_live: bool


class RecordKeeper:
    """The table's `Journal`. A game stays marked as unfinished until it is abandoned, or won and in the scores."""

    @old_keywords(shelf="folder")
    def __init__(
        self,
        folder: RecordFolder,
        scores: Scorer,
        on_fault: Callable[[RecordFault | None], None],
        kiosk: bool,
        *,
        retry_s: float = RETRY_S,
        soon: Callable[[Callable[[], None]], object] = lambda call: call(),
    ) -> None:
        """The worker is woken through `soon`. If that waits a moment, a race's lines cannot hold up its verdict."""
        self._soon = soon
        self._is_waking = False
        self._folder = folder
        self._scores = scores
        self._on_fault = on_fault
        self._kiosk = kiosk
        self._tasks = Worker(RECORDS, idle=self._rest, last=self._last_try)
        self._file: RecordFile | None = None
        self._latest: RecordFile | None = None
        self._won = False
        self._unsaved: list[RecordFile] = []
        self._retry_s = retry_s
        self._retry_at = 0.0
        self._fault: RecordFault | None = None

    def open(self) -> None:
        self._tasks.start()

    def close(self) -> None:
        self._tasks.close(_CLOSE_WAIT_S)

    def catch_up(self, patience_s: float) -> bool:
        """Wait until every line so far has been written, or has failed to be."""
        return not wait([self._tasks.ask(self._flush)], patience_s).not_done

    def latest(self, patience_s: float) -> LatestRecord | None:
        """The game that was begun last, if it is on the disk. This waits for the disk: keep it off the event loop."""

        def answer() -> LatestRecord | None:
            self._flush()
            path = self._latest.path if self._latest else None
            return LatestRecord(path, self._file is not None and not self._won) if path else None

        try:
            return self._tasks.ask(answer).result(patience_s)
        except (TimeoutError, CancelledError):
            return None

    def new_mark(self) -> Live:
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        return Live(id=str(uuid4()), release=__version__, started=started, kiosk=self._kiosk)

    @old_keywords(terms="header")
    def begin(self, header: Header) -> None:
        self._tasks.put(partial(self._switch, RecordFile(self._folder, header.game)))
        self._tasks.put(lambda: self._add(header.model_dump(mode="json", exclude_none=True)))

    def carry_on(self, game: Interrupted) -> None:
        self._tasks.put(partial(self._switch, RecordFile(self._folder, game.match.header.game, game.path, game.size)))
        for event in game.unrecorded:
            self.write(event)

    def write(self, item: Input | Pause | Event) -> None:
        if not isinstance(item, Event) or item.ruling:
            self._tasks.put(lambda: self._add(to_json(item)), quietly=True)
            if not self._is_waking:
                self._is_waking = True
                self._soon(self._wake)

    def finish(self, result: GameResult) -> None:
        self._tasks.put(partial(self._score, result))

    def end(self, ns: int) -> None:
        self._tasks.put(partial(self._end, ns))

    def _wake(self) -> None:
        self._is_waking = False
        self._tasks.wake()

    def _rest(self) -> float | None:
        self._flush()
        # With no news, the disk may still have been mended.
        return self._retry_s if self._fault is RecordFault.CANNOT_SAVE else None

    def _last_try(self) -> None:
        self._retry_at = 0.0
        try:
            self._flush()
        finally:
            self._folder.close()

    def _switch(self, file: RecordFile) -> None:
        self._file, self._latest, self._won = file, file, False

    def _add(self, line: object) -> None:
        if self._file:
            self._file.add(line)

    def _score(self, result: GameResult) -> None:
        # The record first: if the scores had the game and the record did not, a restart would play its end again.
        self._flush()
        self._won = True
        self._scores.add(result, self._file.settle if self._file else lambda: None)

    def _end(self, ns: int) -> None:
        self._add({"ms": to_ms(ns)})
        file, self._file = self._file, None
        if file is None:
            return
        if not self._save(file):
            self._keep_for_later(file)
        elif self._won and not file.is_full:
            log.info("Recorded in %s", file.path)
        if not self._won:
            file.settle()

    def _keep_for_later(self, file: RecordFile) -> None:
        self._unsaved.append(file)
        while sum(each.bytes_held for each in self._unsaved) > MOST_UNSAVED_BYTES:
            del self._unsaved[0]
            log.warning("The oldest unsaved record is dropped: %d newer ones are waiting too.", len(self._unsaved))

    def _flush(self) -> None:
        if self._unsaved and monotonic() >= self._retry_at:
            self._retry_at = monotonic() + self._retry_s
            self._unsaved = [file for file in self._unsaved if not self._save(file)]
        file = self._file
        if (file is None or self._save(file)) and not self._unsaved:
            self._report(RecordFault.FULL if file and file.is_full else None)

    def _save(self, file: RecordFile) -> bool:
        try:
            file.flush()
        except OSError as error:
            if self._fault is not RecordFault.CANNOT_SAVE:
                log.warning(
                    "Cannot write records in %s (%s). Play goes on. Free some space, or set store.folder.",
                    self._folder.path,
                    error.strerror,
                )
            self._report(RecordFault.CANNOT_SAVE)
            return False
        return True

    def _report(self, fault: RecordFault | None) -> None:
        if fault != self._fault:
            self._fault = fault
            self._on_fault(fault)
