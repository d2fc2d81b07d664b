"""The scores' tables: stores games and edits, and answers questions about them."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import NamedTuple, Self

from slappad.scores.answers import KnownName, OwnResults, PlayedGame
from slappad.scores.edits import Edit, HidePerson, KeepNight, NameStranger, RenamePerson, StartNight
from slappad.scores.night import Moment, Night
from slappad.scores.people import People, has_table
from slappad.scores.tallies import ALL_TIME, Tallies
from slappad.table.result import GameResult, PlayerResult
from slappad.table.scene import Scores

VERSION = 1
LATEST_GAMES = 10
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, game TEXT NOT NULL, night INTEGER NOT NULL,
    wall_s REAL NOT NULL, boot TEXT NOT NULL, uptime_s REAL NOT NULL
) STRICT;
CREATE TABLE IF NOT EXISTS players (
    game INTEGER REFERENCES games, seat INTEGER, name TEXT NOT NULL,
    bot INTEGER NOT NULL, won INTEGER NOT NULL, slips INTEGER NOT NULL,
    PRIMARY KEY (game, seat)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS reactions (
    night INTEGER, name TEXT, ms REAL, serial INTEGER,
    PRIMARY KEY (night, name, ms, serial)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS tallies (
    night INTEGER, name TEXT, games INTEGER NOT NULL, wins INTEGER NOT NULL, slips INTEGER NOT NULL,
    reactions INTEGER NOT NULL, fastest_ms REAL, median_ms REAL,
    middle_ms REAL NOT NULL, middle_serial INTEGER NOT NULL,
    PRIMARY KEY (night, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS ranking ON tallies (night, wins DESC, games, name);
PRAGMA user_version = {VERSION};
COMMIT;
"""
#: Release 1.0 passes these by, so it can still read the file and add to it, and the version stays.
_ADDED = (
    "TABLE people (person TEXT PRIMARY KEY, name TEXT NOT NULL, hidden INTEGER NOT NULL) STRICT, WITHOUT ROWID",
    "INDEX hidden_people ON people (name) WHERE hidden",
    "INDEX players_by_name ON players (name, game)",
    """TABLE renames (
        number INTEGER PRIMARY KEY, person TEXT NOT NULL, name TEXT NOT NULL,
        wall_s REAL NOT NULL, boot TEXT NOT NULL, uptime_s REAL NOT NULL
    ) STRICT""",
    """TABLE strangers (
        game INTEGER REFERENCES games, seat INTEGER, reactions TEXT NOT NULL, PRIMARY KEY (game, seat)
    ) STRICT, WITHOUT ROWID""",
    """TABLE awaited (
        id TEXT, seat INTEGER, name TEXT, renames INTEGER NOT NULL, PRIMARY KEY (id, seat)
    ) STRICT, WITHOUT ROWID""",
    "TABLE latest (game INTEGER NOT NULL, night INTEGER, wall_s REAL, boot TEXT, uptime_s REAL) STRICT",
)
#: In `awaited`, stands for all of a game's seats.
_EVERY_SEAT = 0
_LAST_GAME = "(SELECT coalesce(max(number), 0) FROM games)"
_NAMES = f"""
SELECT people.name, hidden, coalesce(ever.games, 0), tonight.games NOT NULL FROM people
LEFT JOIN tallies AS ever ON (ever.night, ever.name) = ({ALL_TIME}, people.name)
LEFT JOIN tallies AS tonight ON (tonight.night, tonight.name) = (?, people.name)
WHERE hidden OR ever.games ORDER BY person
"""
_LATEST = f"""
SELECT games.game, won, slips, (SELECT count(*) FROM players AS seats WHERE seats.game = number), night = ?
FROM players JOIN games ON number = players.game WHERE name = ? AND NOT bot
ORDER BY players.game DESC LIMIT {LATEST_GAMES}
"""


class FinishedGame(NamedTuple):
    result: GameResult
    ended: Moment


Change = FinishedGame | Edit


class ScoreTables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.sql = connection
        self.people = People(connection)
        self._tallies = Tallies(connection)

    def night(self) -> Night:
        """The night of the latest game, unless somebody has since kept it going or started another."""
        row = None
        if self._is_migrated():
            row = self.sql.execute("SELECT night, wall_s, boot, uptime_s FROM latest WHERE night").fetchone()
        row = row or self.sql.execute("SELECT night, wall_s, boot, uptime_s FROM games ORDER BY number DESC").fetchone()
        return Night(row[0], None if row[1] is None else Moment(*row[1:])) if row else Night()

    def write(self, entries: Iterable[Change], now: Moment) -> None:
        """In order, all or nothing, and durable on return. A game that is already stored is passed over."""
        with self._transaction():
            games: list[FinishedGame] = []
            for entry in entries:
                if isinstance(entry, Edit):
                    self._write(games, now)
                    games = []
                    self._edit(entry, now)
                else:
                    games.append(entry)
            self._write(games, now)

    def read(self, now: Moment, rows: int | None = None, unsaved: Iterable[Change] = ()) -> tuple[Scores, Night]:
        """The best `rows` players as they would stand with `unsaved` written too, and the latest game's night."""
        with self.view(now, unsaved) as tables:
            return tables.scores(now, rows), tables.night()

    @contextmanager
    def view(self, now: Moment, unsaved: Iterable[Change] = ()) -> Iterator[Self]:
        """For `scores`, `names` and `results`: one instant of the tables, with `unsaved` in them. It writes no file."""
        if not (unsaved := list(unsaved)):
            with self.sql:
                self.sql.execute("BEGIN")
                if self._is_up_to_date():
                    yield self
                    return
        with self.copy() as copy:
            copy.write(unsaved, now)
            yield copy

    def scores(self, now: Moment, rows: int | None = None) -> Scores:
        tonight, all_time = (self._tallies.standings(night, rows) for night in (self._tonight(now), ALL_TIME))
        hidden = frozenset(
            key for (key,) in self.sql.execute("SELECT person FROM people INDEXED BY hidden_people WHERE hidden")
        )
        return Scores(tonight, all_time, self._in_doubt(now), hidden)

    def names(self, now: Moment) -> tuple[KnownName, ...]:
        rows = self.sql.execute(_NAMES, (self._tonight(now),))
        return tuple(KnownName(name, bool(hidden), games, bool(tonight)) for name, hidden, games, tonight in rows)

    def results(self, name: str, now: Moment) -> OwnResults:
        if (spelt := self.people.find(name)) is None:
            return OwnResults(name)
        tonight, all_time = (self._tallies.ranked(night, spelt) for night in (self._tonight(now), ALL_TIME))
        return OwnResults(spelt, tonight, all_time, tuple(self._latest(spelt, now)))

    @contextmanager
    def copy(self) -> Iterator[Self]:
        """In memory, where it can be written whatever ails the file."""
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as memory:
            with self.sql:
                # Without a read lock in hand, a backup waits for ever on a locked file.
                self.sql.execute("BEGIN")
                self.night()
                self.sql.backup(memory)
            yield type(self)(memory)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """Migrates first, in the same transaction, so a power cut leaves the file as it was or as it should be."""
        with self.sql:
            self.sql.execute("BEGIN IMMEDIATE")
            if not has_table(self.sql, "latest"):
                for statement in _ADDED:
                    self.sql.execute(f"CREATE {statement}")
            if not self._is_migrated():
                self.people.take_in_old_names()
                self._note_latest()
            yield

    def _is_migrated(self) -> bool:
        """Not if release 1.0 wrote the last game."""
        query = f"SELECT 1 FROM latest WHERE game = {_LAST_GAME}"
        return has_table(self.sql, "latest") and self.sql.execute(query).fetchone() is not None

    def _is_up_to_date(self) -> bool:
        return self._is_migrated()

    def _note_latest(self, night: Night | None = None) -> None:
        """Without `night`, the last game tells which night it is."""
        moment = night.last_game.stored if night and night.last_game else (None,) * 3
        self.sql.execute("DELETE FROM latest")
        self.sql.execute(f"INSERT INTO latest VALUES ({_LAST_GAME}, ?, ?, ?, ?)", (night and night.number, *moment))

    def _tonight(self, now: Moment) -> int:
        return self.night().number_at(now)

    def _in_doubt(self, now: Moment) -> bool:
        return self.night().in_doubt(now)

    def _latest(self, name: str, now: Moment) -> Iterator[PlayedGame]:
        for game, won, slips, players, tonight in self.sql.execute(_LATEST, (self._tonight(now), name)):
            yield PlayedGame(game, bool(won), slips, players, bool(tonight))

    def _has(self, game_id: str) -> bool:
        return self.sql.execute("SELECT 1 FROM games WHERE id = ?", (game_id,)).fetchone() is not None

    def _write(self, games: Sequence[FinishedGame], now: Moment) -> list[tuple[int, FinishedGame]]:
        """Returns those that were new, each with its number, and with the names that it was counted under."""
        new = []
        nights: dict[int, list[PlayerResult]] = {}
        for result, ended in games:
            if not self._has(result.id):
                game = FinishedGame(replace(result, players=tuple(self._named(result))), ended)
                night = self.night().number_at(ended)
                new.append((self._insert(game, night), game))
                for number in (night, ALL_TIME):
                    nights.setdefault(number, []).extend(game.result.players)
        for number, players in nights.items():
            self._tallies.count(number, players)
        self._redate(now)
        return new

    def _named(self, result: GameResult) -> Iterator[PlayerResult]:
        """Its players, with the names and renames that came before the result did."""
        query = "DELETE FROM awaited WHERE id = ? RETURNING seat, name, renames"
        awaited = {seat: (name, since) for seat, name, since in self.sql.execute(query, (result.id,)).fetchall()}
        for seat, each in enumerate(result.players, 1):
            if each.bot or (each.stranger and seat not in awaited):
                yield each
                continue
            name = each.name
            if each.stranger:
                name = self.people.renamed(*awaited[seat])
            elif _EVERY_SEAT in awaited:
                name = self.people.renamed(name, awaited[_EVERY_SEAT][1])
            yield replace(each, name=self.people.enter(name), stranger=False)

    def _insert(self, game: FinishedGame, night: int) -> int:
        result, ended = game
        query = "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        number = self.sql.execute(query, (result.id, result.game, night, *ended.stored)).lastrowid or 0
        for seat, each in enumerate(result.players, 1):
            row = number, seat, "" if each.stranger else each.name, each.bot, each.won, each.slips
            self.sql.execute("INSERT INTO players VALUES (?, ?, ?, ?, ?, ?)", row)
            if each.stranger and not each.bot:
                self.sql.execute("INSERT INTO strangers VALUES (?, ?, ?)", (*row[:2], json.dumps(each.reactions_ms)))
        self._note_latest()
        return number

    def _redate(self, now: Moment) -> None:
        night = self.night()
        if (corrected := night.corrected(now)) == night or corrected.last_game is None:
            return
        wall_s = (corrected.last_game.wall_s,)
        if not self.sql.execute("UPDATE latest SET wall_s = ? WHERE night", wall_s).rowcount:
            self.sql.execute(f"UPDATE games SET wall_s = ? WHERE number = {_LAST_GAME}", wall_s)

    def _edit(self, edit: Edit, now: Moment) -> None:
        match edit:
            case NameStranger(game_id, seat, name) if seat != _EVERY_SEAT:
                self._await(game_id, seat, name)
                for (number,) in self.sql.execute("SELECT number FROM games WHERE id = ?", (game_id,)).fetchall():
                    self._credit(number, seat, name)
            case RenamePerson(old, new, at, under_way):
                for game_id in under_way:
                    self._await(game_id, _EVERY_SEAT, None)
                self.people.rename(old, new, at)
            case HidePerson(name, hidden):
                self.people.hide(name, hidden)
            case KeepNight(at) if (night := self.night()).in_doubt(at):
                self._note_latest(Night(night.number, at))
            case StartNight() if (night := self.night()).last_game:
                self._note_latest(Night(night.number + 1))

    def _await(self, game_id: str, seat: int, name: str | None) -> None:
        if not self._has(game_id):
            row = game_id, seat, name, self.people.renames_so_far()
            self.sql.execute("INSERT OR IGNORE INTO awaited VALUES (?, ?, ?, ?)", row)

    def _credit(self, game: int, seat: int, name: str) -> None:
        """Only a stranger's seat can be named, and only once."""
        here = "WHERE game = ? AND seat = ?"
        for (text,) in self.sql.execute(f"DELETE FROM strangers {here} RETURNING reactions", (game, seat)).fetchall():
            name = self.people.enter(name)
            query = f"UPDATE players SET name = ? {here} RETURNING won, slips"
            ((won, slips),) = self.sql.execute(query, (name, game, seat)).fetchall()
            (night,) = self.sql.execute("SELECT night FROM games WHERE number = ?", (game,)).fetchone()
            for number in (night, ALL_TIME):
                self._tallies.count(number, [PlayerResult(name, False, won, self._reactions(text), slips)])

    def _reactions(self, text: str) -> tuple[float, ...]:
        # By SQLite, so that text which is not JSON is a damaged file like any other.
        return tuple(ms for (ms,) in self.sql.execute("SELECT value FROM json_each(?)", (text,)))
