"""The scores' tables: the games of this table and of any others, who played them, and which are tonight's."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from hashlib import sha256
from typing import NamedTuple, Self

from slappad.scores.answers import KnownName, OwnResults, PlayedGame
from slappad.scores.night import GAP_S, JUMP_S, Moment, Night
from slappad.scores.people import IS_PERSON, People
from slappad.scores.tallies import ALL_TIME, TONIGHT, Tallies
from slappad.scores.version_1 import OldScores
from slappad.table.news import GameResult, PlayerResult
from slappad.table.scene import Scores

VERSION = 2
LATEST_GAMES = 10
#: What an id must look like to go to another table.
SHARED_ID = r"^[A-Za-z0-9_-]{1,64}$"
_TABLES = f"""
CREATE TABLE IF NOT EXISTS games (
    number INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE, id TEXT NOT NULL, game TEXT NOT NULL, night INTEGER,
    wall_s REAL, boot TEXT, uptime_s REAL
) STRICT;
CREATE INDEX IF NOT EXISTS nights ON games (night, wall_s);
CREATE TABLE IF NOT EXISTS players (
    game INTEGER REFERENCES games, seat INTEGER, name TEXT NOT NULL, bot INTEGER NOT NULL, won INTEGER NOT NULL,
    reactions TEXT NOT NULL, slips INTEGER NOT NULL, stranger INTEGER NOT NULL, sent_as TEXT, PRIMARY KEY (game, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS players_by_name ON players (name);
CREATE INDEX IF NOT EXISTS strangers ON players (bot) WHERE stranger;
CREATE TABLE IF NOT EXISTS people (
    person TEXT PRIMARY KEY, name TEXT NOT NULL, hidden INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS hidden_people ON people (name) WHERE hidden;
CREATE TABLE IF NOT EXISTS renames (
    number INTEGER PRIMARY KEY, person TEXT NOT NULL, name TEXT NOT NULL,
    wall_s REAL NOT NULL, boot TEXT NOT NULL, uptime_s REAL NOT NULL
) STRICT;
CREATE TABLE IF NOT EXISTS awaited (
    id TEXT, seat INTEGER, name TEXT, renames INTEGER NOT NULL, PRIMARY KEY (id, seat)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS resumed (id TEXT PRIMARY KEY, new_id TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS tonight (night INTEGER NOT NULL, closed INTEGER NOT NULL) STRICT;
INSERT INTO tonight SELECT 1, 0 WHERE NOT EXISTS (SELECT * FROM tonight);
CREATE TABLE IF NOT EXISTS tallies (
    period INTEGER, name TEXT, games INTEGER NOT NULL, wins INTEGER NOT NULL, fastest_ms REAL, median_ms REAL,
    slips INTEGER NOT NULL, PRIMARY KEY (period, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS ranking ON tallies (period, wins DESC, games, name);
CREATE TABLE IF NOT EXISTS reactions (
    period INTEGER, name TEXT, ms REAL, serial INTEGER, PRIMARY KEY (period, name, ms, serial)
) STRICT, WITHOUT ROWID;
PRAGMA user_version = {VERSION}"""
SCHEMA = f"BEGIN IMMEDIATE; {_TABLES}; COMMIT;"
#: How long ago a game ended, at a `Moment`. NULL unless it is certain, which across a reboot takes a trusted clock.
AGE = f"""CASE
    WHEN boot = :boot AND boot != '' THEN max(:uptime_s - uptime_s, 0)
    WHEN :trusted AND wall_s < :wall_s + {JUMP_S} THEN max(:wall_s - wall_s, :uptime_s)
END"""
_IS_TONIGHTS = "night = (SELECT night FROM tonight)"
#: In `awaited`, stands for all of a game's seats.
_EVERY_SEAT = 0
_NAMES = f"""
SELECT people.name, hidden, coalesce(ever.games, 0), tonight.games NOT NULL FROM people
LEFT JOIN tallies AS ever ON (ever.period, ever.name) = ({ALL_TIME}, people.name)
LEFT JOIN tallies AS tonight ON (tonight.period, tonight.name) = ({TONIGHT}, people.name)
WHERE hidden OR ever.games ORDER BY person
"""
_LATEST = f"""
SELECT games.game, won, slips, (SELECT count(*) FROM players AS seats WHERE seats.game = number), {_IS_TONIGHTS}
FROM players JOIN games ON number = players.game WHERE name = :name AND {IS_PERSON}
ORDER BY {AGE} NULLS LAST, number DESC LIMIT {LATEST_GAMES}
"""


class FinishedGame(NamedTuple):
    result: GameResult
    ended: Moment


#: It may be made more than once: on copies in memory, until the file can be written.
Edit = Callable[["ScoreTables"], None]
Change = FinishedGame | Edit


def shared_id(game_id: str) -> str:
    return game_id if re.fullmatch(SHARED_ID, game_id) else sha256(game_id.encode()).hexdigest()


def key_of(game_id: str) -> int:
    """62 bits, and the same at every table."""
    return int.from_bytes(sha256(shared_id(game_id).encode()).digest()[:8]) >> 2


class ScoreTables:
    """Change them through `write`, and ask of them in a `view`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.sql = connection
        self._tallies = Tallies(connection)
        self.people = People(connection, self._tallies)
        #: The numbers of the games that have been stored, or had a stranger named, through this object.
        self.changed: set[int] = set()

    def write(self, entries: Iterable[Change], now: Moment) -> None:
        """In order, all or nothing, and durable on return. A game that is already stored is passed over."""
        with self.sql:
            self.sql.execute("BEGIN IMMEDIATE")
            if self._is_old():
                self._upgrade()
            for entry in entries:
                if isinstance(entry, FinishedGame):
                    self._add(*entry)
                else:
                    entry(self)
            self._gather_tonight(now)
            self._tallies.find_medians()

    def read(self, now: Moment, rows: int | None = None, unsaved: Iterable[Change] = ()) -> tuple[Scores, Night]:
        """The best `rows` players as they would stand with `unsaved` written too, and the latest night."""
        with self.view(now, unsaved) as tables:
            return tables.scores(now, rows), tables.night()

    @contextmanager
    def view(self, now: Moment, unsaved: Iterable[Change] = ()) -> Iterator[Self]:
        """One instant of the tables, with `unsaved` in them. It writes no file, whatever ails that."""
        with self.sql:
            self.sql.execute("BEGIN")
            # This also takes a read lock, without which a backup waits for ever on a locked file.
            is_old = self._is_old()
            if not (unsaved := list(unsaved)) and not is_old:
                yield self
                return
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as memory:
                self.sql.backup(memory)
                (copy := type(self)(memory)).write(unsaved, now)
                yield copy

    # Questions

    def scores(self, now: Moment, rows: int | None = None) -> Scores:
        tonight = self._tallies.standings(TONIGHT, rows) if self._goes_on(now) else ()
        all_time = self._tallies.standings(ALL_TIME, rows)
        return Scores(tonight, all_time, self.night().in_doubt(now), self.people.hidden())

    def names(self, now: Moment) -> tuple[KnownName, ...]:
        goes_on, rows = self._goes_on(now), self.sql.execute(_NAMES)
        return tuple(KnownName(name, bool(hidden), games, goes_on and bool(came)) for name, hidden, games, came in rows)

    def results(self, name: str, now: Moment) -> OwnResults:
        if (spelt := self.people.find(name)) is None:
            return OwnResults(name)
        goes_on, rows = self._goes_on(now), self.sql.execute(_LATEST, asdict(now) | {"name": spelt})
        latest = (PlayedGame(game, bool(won), slips, of, goes_on and bool(ours)) for game, won, slips, of, ours in rows)
        tonight = self._tallies.ranked(TONIGHT, spelt) if goes_on else None
        return OwnResults(spelt, tonight, self._tallies.ranked(ALL_TIME, spelt), tuple(latest))

    def number_of(self, game_id: str) -> int | None:
        row = self.sql.execute("SELECT number FROM games WHERE key = ?", (key_of(game_id),)).fetchone()
        return int(row[0]) if row else None

    def players(self, game: int, names: str = "name") -> tuple[PlayerResult, ...]:
        """`names` is the column, or expression, that names them."""
        query = f"SELECT {names}, bot, won, reactions, slips, stranger FROM players WHERE game = ? ORDER BY seat"
        return tuple(
            PlayerResult(name, bool(bot), bool(won), tuple(json.loads(times)), slips, bool(stranger))
            for name, bot, won, times, slips, stranger in self.sql.execute(query, (game,))
        )

    # Games and their players

    def store(self, result: GameResult, ended: Moment | None, sent_as: Iterable[str | None] = ()) -> int:
        """A game that is not there yet. `sent_as` has the names that other tables know its players by."""
        row = key_of(result.id), result.id, result.game, *(ended.stored if ended else [None] * 3)
        number = self.sql.execute("INSERT INTO games VALUES (NULL, ?, ?, ?, NULL, ?, ?, ?)", row).lastrowid or 0
        sent = iter(sent_as)
        for seat, each in enumerate(result.players, 1):
            name = each.name if each.bot or each.stranger else self.people.enter(each.name)
            played = each.bot, each.won, json.dumps(each.reactions_ms), each.slips, each.stranger
            self.sql.execute(
                "INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (number, seat, name, *played, next(sent, None)),
            )
        self._tallies.count(ALL_TIME, self.players(number))
        self.changed.add(number)
        return number

    def credit(self, game: int, seat: int, name: str, sent_as: str | None = None) -> None:
        """Only a stranger's seat can be named, and only once."""
        here = "WHERE game = ? AND seat = ? AND stranger AND NOT bot"
        if self.sql.execute(f"SELECT 1 FROM players {here}", (game, seat)).fetchone():
            row = self.people.enter(name), sent_as, game, seat
            self.sql.execute(f"UPDATE players SET name = ?, sent_as = ?, stranger = FALSE {here}", row)
            (is_tonights,) = self.sql.execute(f"SELECT {_IS_TONIGHTS} FROM games WHERE number = ?", (game,)).fetchone()
            for period in (ALL_TIME, TONIGHT) if is_tonights else (ALL_TIME,):
                self._tallies.count(period, [self.players(game)[seat - 1]])
            self.changed.add(game)

    def name_player(self, game_id: str, seat: int, name: str) -> None:
        if number := self.number_of(self._stored_id(game_id)):
            self.credit(number, seat, name)
        elif seat != _EVERY_SEAT:
            self._await(game_id, seat, name)

    def rename(self, old: str, new: str, at: Moment, under_way: Iterable[str]) -> None:
        for game_id in under_way:
            if not self.number_of(self._stored_id(game_id)):
                self._await(game_id, _EVERY_SEAT, None)
        self.people.rename(old, new, at)

    def resume(self, game_id: str, new_id: str) -> None:
        if not self.number_of(self._stored_id(game_id)):
            self.sql.execute("REPLACE INTO resumed VALUES (?, ?)", (game_id, new_id))

    def _stored_id(self, game_id: str) -> str:
        row = self.sql.execute("SELECT new_id FROM resumed WHERE id = ?", (game_id,)).fetchone()
        return str(row[0]) if row else game_id

    def _await(self, game_id: str, seat: int, name: str | None) -> None:
        row = game_id, seat, name, self.people.renames_so_far()
        self.sql.execute("INSERT OR IGNORE INTO awaited VALUES (?, ?, ?, ?)", row)

    def _add(self, result: GameResult, ended: Moment) -> None:
        if not self.number_of(game_id := self._stored_id(result.id)):
            self.store(replace(result, id=game_id, players=tuple(self._named(result))), ended)

    def _named(self, result: GameResult) -> Iterator[PlayerResult]:
        """Its players, with the names and renames that came before the result did."""
        query = "DELETE FROM awaited WHERE id = ? RETURNING seat, name, renames"
        awaited = {seat: (name, since) for seat, name, since in self.sql.execute(query, (result.id,)).fetchall()}
        for seat, each in enumerate(result.players, 1):
            if each.stranger and not each.bot and seat in awaited:
                yield replace(each, name=self.people.renamed(*awaited[seat]), stranger=False)
            elif not (each.stranger or each.bot) and _EVERY_SEAT in awaited:
                yield replace(each, name=self.people.renamed(each.name, awaited[_EVERY_SEAT][1]))
            else:
                yield each

    # Tonight

    def night(self) -> Night:
        (number,) = self.sql.execute("SELECT night FROM tonight").fetchone()
        query = "SELECT wall_s, boot, uptime_s FROM games WHERE night = ? ORDER BY wall_s DESC"
        last = self.sql.execute(query, (number,)).fetchone()
        return Night(number, Moment(*last) if last else None)

    def latest_run(self, now: Moment) -> set[int]:
        """The games of any table that surely lead up to now with no long gap."""
        run, later_s = set(), 0.0
        query = f"SELECT number, {AGE} AS age_s FROM games WHERE age_s NOT NULL ORDER BY age_s"
        for number, age_s in self.sql.execute(query, asdict(now)):
            if age_s - later_s >= GAP_S:
                break
            run.add(number)
            later_s = age_s
        return run

    def keep_night(self, at: Moment) -> None:
        self._gather_tonight(at)
        if self.night().in_doubt(at):
            self._carry_over(at)

    def start_night(self, at: Moment) -> None:
        self._gather_tonight(at)
        self._end_night()
        self.sql.execute("UPDATE tonight SET closed = night - 1")

    def _goes_on(self, now: Moment) -> bool:
        night = self.night()
        return night.number_at(now) == night.number

    def _gather_tonight(self, now: Moment) -> None:
        """Tonight is the latest run, less the games of any night that the host has closed."""
        # If the clock has been set since a game, its date is mended for the sake of later boots.
        self.sql.execute(
            "UPDATE games SET wall_s = :wall_s - :uptime_s + uptime_s "
            f"WHERE boot = :boot AND boot != '' AND abs(:wall_s - :uptime_s + uptime_s - wall_s) >= {JUMP_S}",
            asdict(now),
        )
        run = self.latest_run(now) - self._games("night <= (SELECT closed FROM tonight)")
        counted = self._games(_IS_TONIGHTS)
        if counted & run or self._goes_on(now):
            self._carry_over(now)
        elif run or not self.night().in_doubt(now):
            self._end_night()
            counted.clear()
        self._join_tonight(run - counted)

    def _games(self, where: str) -> set[int]:
        return {number for (number,) in self.sql.execute(f"SELECT number FROM games WHERE {where}")}

    def _join_tonight(self, games: Iterable[int]) -> None:
        for number in games:
            self.sql.execute(f"UPDATE games SET {_IS_TONIGHTS} WHERE number = ?", (number,))
            self._tallies.count(TONIGHT, self.players(number))

    def _carry_over(self, now: Moment) -> None:
        """Date by this boot those of tonight's games whose ages are not certain."""
        age_s = "max(:wall_s - wall_s, :uptime_s)"
        self.sql.execute(
            f"UPDATE games SET wall_s = :wall_s - {age_s}, boot = :boot, uptime_s = :uptime_s - {age_s} "
            f"WHERE {_IS_TONIGHTS} AND {AGE} IS NULL",
            asdict(now),
        )

    def _end_night(self) -> None:
        self.sql.execute("UPDATE tonight SET night = night + 1")
        self._tallies.clear(TONIGHT)

    # Earlier releases

    def _is_old(self) -> bool:
        return bool(self.sql.execute("PRAGMA user_version").fetchone()[0] < VERSION)

    def _upgrade(self) -> None:
        """Within one transaction, so a power cut leaves the file as it was or as it should be."""
        old = OldScores(self.sql)
        for statement in (*(f'DROP TABLE "{name}"' for name in old.tables), *_TABLES.split(";")):
            self.sql.execute(statement)
        for name, hidden in old.people:
            self.people.enter(name)
            if hidden:
                self.people.hide(name, hidden=True)
        for _, was, name, *at in old.renames:
            self.people.note_rename(was, name, Moment(*at))
        self.sql.executemany("INSERT INTO awaited VALUES (?, ?, ?, ?)", old.awaited)
        for game in old.games:
            if not self.number_of(game.result.id):
                number = self.store(game.result, game.ended, game.sent_as)
                self.sql.execute("UPDATE games SET night = ? WHERE number = ?", (game.night, number))
        self.sql.execute("UPDATE tonight SET night = ?, closed = ?", (old.night, old.night - 1))
        self._join_tonight(self._games(_IS_TONIGHTS))
        if old.kept:
            self._carry_over(replace(old.kept, trusted=False))
