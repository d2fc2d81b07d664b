"""Each name's totals and reactions, for each night and for all time."""

import sqlite3
from collections.abc import Iterable

from slappad.scores.answers import Ranked
from slappad.table.result import PlayerResult
from slappad.table.scene import Standing

#: Stands in for a night's number.
ALL_TIME = 0
_ADD = """
INSERT INTO tallies VALUES (?, ?, ?, ?, ?, 0, NULL, NULL, 0, 0) ON CONFLICT
DO UPDATE SET games = games + excluded.games, wins = wins + excluded.wins, slips = slips + excluded.slips
"""
_ADD_REACTION = """
INSERT INTO reactions SELECT :night, :name, :ms, coalesce(max(serial) + 1, 0)
FROM reactions WHERE night = :night AND name = :name AND ms = :ms
"""
_REACTIONS = "FROM reactions WHERE night = ? AND name = ?"
_STANDING = "SELECT name, games, wins, fastest_ms, median_ms, slips"
_SHOWN = "FROM tallies WHERE night = ? AND name NOT IN (SELECT name FROM people INDEXED BY hidden_people WHERE hidden)"


class Tallies:
    """Every name is spelt as `People` has it."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.sql = connection

    def standings(self, night: int, rows: int | None) -> tuple[Standing, ...]:
        """Tonight's winners are never cut off, since a tie for the final may reach them all."""
        found: list[Standing] = []
        query = f"{_STANDING} {_SHOWN} ORDER BY wins DESC, games, name"
        for name, games, wins, fastest_ms, median_ms, slips in self.sql.execute(query, (night,)):
            if rows is not None and len(found) >= rows and (night == ALL_TIME or not wins):
                break
            is_level = found and (found[-1].wins, found[-1].games) == (wins, games)
            rank = found[-1].rank if is_level else len(found) + 1
            found.append(Standing(name, games, wins, fastest_ms, median_ms, slips, rank))
        return tuple(found)

    def ranked(self, night: int, name: str) -> Ranked | None:
        row = self.sql.execute(f"{_STANDING} FROM tallies WHERE night = ? AND name = ?", (night, name)).fetchone()
        if row is None:
            return None
        own = Standing(*row)
        ahead, is_shown, out_of = self.sql.execute(
            f"SELECT sum((wins, -games) > (?, ?)), sum(name = ?), count(*) {_SHOWN}",
            (own.wins, -own.games, name, night),
        ).fetchone()
        return Ranked(own, ahead + 1 if is_shown else None, out_of)

    def count(self, night: int, players: Iterable[PlayerResult]) -> None:
        names = set()
        for each in players:
            if not (each.bot or each.stranger):
                names.add(each.name)
                self.sql.execute(_ADD, (night, each.name, 1, each.won, each.slips))
                self.sql.executemany(
                    _ADD_REACTION, [{"night": night, "name": each.name, "ms": ms} for ms in each.reactions_ms]
                )
        for name in names:
            self._find_median(night, name)

    def move(self, old: str, new: str) -> None:
        """Add all of one name's to another's, night by night."""
        query = "DELETE FROM tallies WHERE name = ? RETURNING night, games, wins, slips"
        for night, *totals in self.sql.execute(query, (old,)).fetchall():
            self.sql.execute(_ADD, (night, new, *totals))
            (free,) = self.sql.execute(f"SELECT coalesce(max(serial) + 1, 0) {_REACTIONS}", (night, new)).fetchone()
            self.sql.execute(
                "UPDATE reactions SET name = ?, serial = serial + ? WHERE night = ? AND name = ?",
                (new, free, night, old),
            )
            self._find_median(night, new)

    def clear(self, night: int) -> None:
        for table in ("tallies", "reactions"):
            self.sql.execute(f"DELETE FROM {table} WHERE night = ?", (night,))

    def _find_median(self, night: int, name: str) -> None:
        """Reactions are stored in order, so this is a walk to the middle. Its answer is kept, so reading is quick."""
        (count,) = self.sql.execute(f"SELECT count(*) {_REACTIONS}", (night, name)).fetchone()
        (fastest_ms,) = self.sql.execute(f"SELECT min(ms) {_REACTIONS}", (night, name)).fetchone()
        middle = self.sql.execute(
            f"SELECT ms, serial {_REACTIONS} ORDER BY ms, serial LIMIT ? OFFSET ?",
            (night, name, 2 - count % 2, (count - 1) // 2),
        ).fetchall()
        median_ms = (middle[0][0] + middle[-1][0]) / 2 if middle else None
        # Nothing here reads the `middle` columns, but release 1.0 needs them to add to this file.
        self.sql.execute(
            "UPDATE tallies SET (reactions, fastest_ms, median_ms, middle_ms, middle_serial) = (?, ?, ?, ?, ?) "
            "WHERE night = ? AND name = ?",
            (count, fastest_ms, median_ms, *(middle[0] if middle else (0, 0)), night, name),
        )
