"""Each name's totals, tonight and for all time. They follow from the games, and are kept so that reading is quick."""

import sqlite3
from collections.abc import Iterable

from slappad.scores.answers import Ranked
from slappad.table.news import PlayerResult
from slappad.table.scene import Standing

ALL_TIME, TONIGHT = 0, 1
_ADD = """
INSERT INTO tallies VALUES (?, ?, ?, ?, NULL, NULL, ?) ON CONFLICT
DO UPDATE SET games = games + excluded.games, wins = wins + excluded.wins, slips = slips + excluded.slips
"""
_ADD_REACTION = """
INSERT INTO reactions SELECT :period, :name, :ms, coalesce(max(serial) + 1, 0)
FROM reactions WHERE period = :period AND name = :name AND ms = :ms
"""
_REACTIONS = "FROM reactions WHERE period = ? AND name = ?"
_STANDING = "SELECT name, games, wins, fastest_ms, median_ms, slips"
_SHOWN = "FROM tallies WHERE period = ? AND name NOT IN (SELECT name FROM people INDEXED BY hidden_people WHERE hidden)"


class Tallies:
    """Every name is spelt as `People` has it. After any change, call `find_medians`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.sql = connection
        self._changed: set[tuple[int, str]] = set()

    def standings(self, period: int, rows: int | None) -> tuple[Standing, ...]:
        """Tonight's winners are never cut off, since a tie for the final may reach them all."""
        found: list[Standing] = []
        query = f"{_STANDING} {_SHOWN} ORDER BY wins DESC, games, name"
        for name, games, wins, fastest_ms, median_ms, slips in self.sql.execute(query, (period,)):
            if rows is not None and len(found) >= rows and (period == ALL_TIME or not wins):
                break
            is_level = found and (found[-1].wins, found[-1].games) == (wins, games)
            rank = found[-1].rank if is_level else len(found) + 1
            found.append(Standing(name, games, wins, fastest_ms, median_ms, slips, rank))
        return tuple(found)

    def ranked(self, period: int, name: str) -> Ranked | None:
        row = self.sql.execute(f"{_STANDING} FROM tallies WHERE period = ? AND name = ?", (period, name)).fetchone()
        if row is None:
            return None
        shown = self.standings(period, None)
        own = next((each for each in shown if each.name == name), Standing(*row))
        return Ranked(own, own.rank or None, len(shown))

    def count(self, period: int, players: Iterable[PlayerResult]) -> None:
        for each in players:
            if not (each.bot or each.stranger):
                self._add(period, each.name, (1, each.won, each.slips), each.reactions_ms)

    def move(self, old: str, new: str) -> None:
        """Add all of one name's to another's."""
        query = "DELETE FROM tallies WHERE name = ? RETURNING period, games, wins, slips"
        for period, *totals in self.sql.execute(query, (old,)).fetchall():
            times = self.sql.execute(f"DELETE {_REACTIONS} RETURNING ms", (period, old)).fetchall()
            self._add(period, new, totals, (ms for (ms,) in times))

    def clear(self, period: int) -> None:
        for table in ("tallies", "reactions"):
            self.sql.execute(f"DELETE FROM {table} WHERE period = ?", (period,))

    def find_medians(self) -> None:
        """Reactions are stored in order, so each is a walk to the middle."""
        while self._changed:
            whose = self._changed.pop()
            (count,) = self.sql.execute(f"SELECT count(*) {_REACTIONS}", whose).fetchone()
            self.sql.execute(
                f"UPDATE tallies SET fastest_ms = (SELECT min(ms) {_REACTIONS}), "
                f"median_ms = (SELECT avg(ms) FROM (SELECT ms {_REACTIONS} ORDER BY ms LIMIT ? OFFSET ?)) "
                "WHERE period = ? AND name = ?",
                (*whose, *whose, 2 - count % 2, (count - 1) // 2, *whose),
            )

    def _add(self, period: int, name: str, totals: Iterable[int], times: Iterable[float]) -> None:
        self.sql.execute(_ADD, (period, name, *totals))
        self.sql.executemany(_ADD_REACTION, ({"period": period, "name": name, "ms": ms} for ms in times))
        self._changed.add((period, name))
