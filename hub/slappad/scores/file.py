"""The scores' file: opens it, tells what is wrong with it, and holds games back until it can be written."""

import errno
import json
import logging
import math
import os
import shutil
import sqlite3
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from enum import Enum
from itertools import count
from pathlib import Path

from slappad.scores.night import Moment, Night
from slappad.scores.tables import SCHEMA, VERSION, Change, Edit, FinishedGame, ScoreTables
from slappad.table.news import GameResult, PlayerResult
from slappad.table.scene import Scores

FILE_NAME = "scores.sqlite3"
ROWS = 20
MOST_UNSAVED = 500
#: How long the screens say that a damaged file was set aside.
DAMAGE_SHOWN_S = 60
_LOCK_WAIT_S = 0.5
#: SQLite cannot so much as open a WAL database with less room than this.
_LEAST_ROOM = 64 * 1024
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)

Saved = Callable[[], None]

log = logging.getLogger("slappad")


class ScoresFault(Enum):
    FULL = "Scores: disk full", "Free some space"
    READ_ONLY = "Scores: read-only", "Make the folder writable, or set store.folder to one that is"
    LOCKED = "Scores: file locked", "Close the program that has it open"
    NEWER = "Scores: file too new", "Upgrade slappad"
    DAMAGED = "Scores were damaged", "The next game played sets it aside and starts afresh"
    DISK = "Scores: disk error", "Check the disk, and that store.folder is a folder"

    def __init__(self, notice: str, remedy: str) -> None:
        #: Few enough words for the panel.
        self.notice = notice
        self.remedy = remedy


class ScoresError(Exception):
    def __init__(self, fault: ScoresFault, cause: object) -> None:
        super().__init__(str(cause))
        self.fault = fault


class ScoresFile:
    """The scores as players see them: what is in the file, and what could not be written yet.

    It does its I/O in `settle`, on the caller's thread, and holds no file open in between.
    """

    def __init__(self, folder: Path) -> None:
        self.scores = Scores()
        self.fault: ScoresFault | None = None
        self._path = folder / FILE_NAME
        #: In order. A game is under its id, and an edit under a number.
        self._unsaved: dict[str | int, tuple[Change, list[Saved]]] = {}
        self._edits = count()
        self._checked = False
        self._night = Night()
        self._settled: Moment | None = None
        self._set_aside: Moment | None = None

    def add(self, result: GameResult, ended: Moment, saved: Saved) -> None:
        game = FinishedGame(replace(result, players=tuple(map(_storable, result.players))), ended)
        self._unsaved.setdefault(result.id, (game, []))[1].append(saved)

    def edit(self, edit: Edit) -> None:
        """Like a game, it shows after the next `settle`, and waits in memory if it cannot be written."""
        self._unsaved[next(self._edits)] = edit, []

    @contextmanager
    def view(self, now: Moment) -> Iterator[ScoreTables]:
        """The file's tables, with all that is unsaved. Raises `ScoresError` if it cannot be read."""
        with reading(self._path) as tables, tables.view(now, self._waiting()) as view:
            yield view

    def due(self, now: Moment) -> bool:
        """Whether `settle` has anything to do. It spares an idle table's SD card."""
        return bool(self._unsaved) or self.fault is not self._recent_damage(now) or self._night_has_moved(now)

    def settle(self, now: Moment) -> list[Saved]:
        """Write what can be written, bring `scores` and `fault` up to date, and return the calls that are now owed."""
        self._settled = now
        try:
            self._write_or_start_afresh(now)
        except ScoresError as error:
            if error.fault is not self.fault:
                log.warning("Scores cannot be saved in %s: %s. %s.", self._path, error, error.fault.remedy)
            self.fault = error.fault
            self._show_unsaved(now)
            return []
        self.fault = self._recent_damage(now)
        written, self._unsaved = self._unsaved, {}
        return [saved for _, calls in written.values() for saved in calls]

    def _night_has_moved(self, now: Moment) -> bool:
        """Whether, by the clock alone, tonight may no longer be the same games."""
        night, then = self._night, self._settled
        if then is None or then.trusted != now.trusted or night.corrected(now) != night:
            return True
        return (night.number_at(then), night.in_doubt(then)) != (night.number_at(now), night.in_doubt(now))

    def _recent_damage(self, now: Moment) -> ScoresFault | None:
        is_recent = self._set_aside and now.seconds_since(self._set_aside) < DAMAGE_SHOWN_S
        return ScoresFault.DAMAGED if is_recent else None

    def _write_or_start_afresh(self, now: Moment) -> None:
        try:
            self._write(now)
        except ScoresError as error:
            if error.fault is not ScoresFault.DAMAGED:
                raise
            aside, self._set_aside = set_aside(self._path), now
            log.warning("%s is damaged: %s. It is kept as %s, and scores start afresh.", self._path, error, aside.name)
            self._write(now)

    def _write(self, now: Moment) -> None:
        with writing(self._path, check=not self._checked) as tables:
            self._checked = True
            self._save(tables, self._waiting(), now)

    def _waiting(self) -> list[Change]:
        return [change for change, _ in self._unsaved.values()]

    def _save(self, tables: ScoreTables, changes: Sequence[Change], now: Moment) -> None:
        tables.write(changes, now)
        self.scores, self._night = tables.read(now, ROWS)

    def _show_unsaved(self, now: Moment) -> None:
        for oldest in list(self._unsaved)[:-MOST_UNSAVED]:
            what = f"Game {oldest}" if isinstance(oldest, str) else "An edit"
            log.warning("%s is dropped from the scores: %d newer ones are waiting too.", what, MOST_UNSAVED)
            del self._unsaved[oldest]
        try:
            with reading(self._path) as tables:
                self.scores, self._night = tables.read(now, ROWS, self._waiting())
        except ScoresError:
            with empty() as tables:
                self.scores, self._night = tables.read(now, ROWS, self._waiting())


def storable_name(name: str) -> str:
    """One spelling for each accent, and nothing that UTF-8 cannot hold."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _storable(player: PlayerResult) -> PlayerResult:
    """Nothing that SQLite would refuse, which would hold up every later game."""
    reactions_ms = tuple(float(ms) for ms in player.reactions_ms if math.isfinite(ms))
    return replace(player, name=storable_name(player.name), reactions_ms=reactions_ms)


@contextmanager
def writing(path: Path, check: bool) -> Iterator[ScoreTables]:
    """Creates the file if need be. `check` reads all of it first. A damaged one is left as it was found."""
    with _diagnosing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        # The last writer to close folds the WAL into the file, which must not happen to a newer or damaged one.
        with _connect_to_read(path) as reader:
            if check and (verdict := reader.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise ScoresError(ScoresFault.DAMAGED, verdict)
        with closing(_connect(path, "mode=rwc")) as sql:
            sql.execute("PRAGMA journal_mode = WAL")
            sql.execute("PRAGMA synchronous = FULL")
            if _version(sql) == 0:
                sql.executescript(SCHEMA)
            yield ScoreTables(sql)


@contextmanager
def reading(path: Path) -> Iterator[ScoreTables]:
    """A file that is not there reads as an empty one."""
    with _diagnosing(path), ExitStack() as stack:
        try:
            sql = stack.enter_context(_connect_to_read(path))
        except sqlite3.OperationalError:
            # Even a reader needs to create a WAL index, which a full or read-only disk refuses.
            sql = stack.enter_context(_connect_to_read(path, "immutable=1"))
        yield ScoreTables(sql)


@contextmanager
def empty() -> Iterator[ScoreTables]:
    with closing(_blank()) as sql:
        yield ScoreTables(sql)


def set_aside(path: Path) -> Path:
    """Rename the file and its WAL, which stay a pair that SQLite can open."""
    with _diagnosing(path):
        names = (path.with_stem(f"{path.stem}-damaged-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        # The file goes last, so that a power cut cannot leave its WAL to a new one.
        for suffix in ("-wal", "-shm", "-journal", ""):
            with suppress(FileNotFoundError):
                Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
        return aside


def _connect(path: Path, options: str) -> sqlite3.Connection:
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?{options}", timeout=_LOCK_WAIT_S, isolation_level=None, uri=True
    )


def _blank() -> sqlite3.Connection:
    sql = sqlite3.connect(":memory:", isolation_level=None)
    sql.executescript(SCHEMA)
    return sql


@contextmanager
def _connect_to_read(path: Path, options: str = "mode=ro") -> Iterator[sqlite3.Connection]:
    if _size(path):
        with closing(_connect(path, options)) as sql:
            if _version(sql):
                yield sql
                return
    elif path.exists() and _size(Path(f"{path}-wal")):
        # SQLite would delete this WAL, which may hold all that is left.
        raise ScoresError(ScoresFault.DAMAGED, "it is empty")
    with closing(_blank()) as sql:
        yield sql


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _version(sql: sqlite3.Connection) -> int:
    """0 for a database with nothing in it."""
    version, tables = sql.execute(
        "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version"
    ).fetchone()
    if version > VERSION:
        raise ScoresError(ScoresFault.NEWER, f"its schema is version {version}, and this slappad knows {VERSION}")
    if version < 1 and tables:
        raise ScoresError(ScoresFault.DAMAGED, "it is some other database")
    return max(int(version), 0)


@contextmanager
def _diagnosing(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeDecodeError, json.JSONDecodeError) as error:
        raise ScoresError(_fault(error, path), getattr(error, "strerror", None) or error) from error


def _fault(error: Exception, path: Path) -> ScoresFault:
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return ScoresFault.FULL
        return ScoresFault.READ_ONLY if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM) else ScoresFault.DISK
    # An error with no code is about what was read, such as text that is not UTF-8.
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    if code in _DAMAGE:
        return ScoresFault.DAMAGED
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return ScoresFault.LOCKED
    with suppress(OSError):
        if code == sqlite3.SQLITE_READONLY or not os.access(path.parent, os.W_OK):
            return ScoresFault.READ_ONLY
        if code == sqlite3.SQLITE_FULL or shutil.disk_usage(path.parent).free < _LEAST_ROOM:
            return ScoresFault.FULL
    return ScoresFault.DISK
