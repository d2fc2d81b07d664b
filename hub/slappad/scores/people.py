"""Who is who in the scores: one spelling for each person, who is hidden, and who has been renamed."""

import sqlite3

from slappad.names import person
from slappad.scores.night import Moment
from slappad.scores.tallies import Tallies

#: Picks the rows of `players` that count for somebody.
IS_PERSON = "NOT bot AND NOT stranger"


class People:
    def __init__(self, connection: sqlite3.Connection, tallies: Tallies) -> None:
        self.sql = connection
        self._tallies = tallies

    def find(self, name: str) -> str | None:
        """How the scores spell it."""
        row = self.sql.execute("SELECT name FROM people WHERE person = ?", (person(name),)).fetchone()
        return str(row[0]) if row else None

    def enter(self, name: str) -> str:
        """The first spelling stays."""
        if (spelt := self.find(name)) is None:
            self.sql.execute("INSERT INTO people VALUES (?, ?, FALSE)", (person(name), spelt := name))
        return spelt

    def hide(self, name: str, hidden: bool) -> None:
        if hidden:
            self.enter(name)
        self.sql.execute("UPDATE people SET hidden = ? WHERE person = ?", (hidden, person(name)))

    def hidden(self) -> frozenset[str]:
        query = "SELECT person FROM people INDEXED BY hidden_people WHERE hidden"
        return frozenset(key for (key,) in self.sql.execute(query))

    def rename(self, old: str, new: str, at: Moment) -> None:
        """If somebody has the new name, the two become one, spelt and hidden as that somebody was."""
        self.note_rename(old, new, at)
        query = "DELETE FROM people WHERE person = ? RETURNING name, hidden"
        for spelt, hidden in self.sql.execute(query, (person(old),)).fetchall():
            self.sql.execute("INSERT OR IGNORE INTO people VALUES (?, ?, ?)", (person(new), new, hidden))
            if (now_spelt := self.enter(new)) != spelt:
                self._tallies.move(spelt, now_spelt)
                self.sql.execute(f"UPDATE players SET name = ? WHERE name = ? AND {IS_PERSON}", (now_spelt, spelt))

    def note_rename(self, old: str, new: str, at: Moment) -> None:
        self.sql.execute("INSERT INTO renames VALUES (NULL, ?, ?, ?, ?, ?)", (person(old), new, *at.stored))

    def renames_so_far(self) -> int:
        return int(self.sql.execute("SELECT coalesce(max(number), 0) FROM renames").fetchone()[0])

    def renames_before(self, age_s: float, now: Moment) -> int:
        """How many had been made that long ago."""
        made = self.sql.execute("SELECT number, wall_s, boot, uptime_s FROM renames ORDER BY number DESC").fetchall()
        return next((number for number, *at in made if now.seconds_since(Moment(*at)) >= age_s), 0)

    def renamed(self, name: str, since: int) -> str:
        """What has become of a name that was given when `since` renames had been made."""
        for old, new in self.sql.execute("SELECT person, name FROM renames WHERE number > ? ORDER BY number", (since,)):
            if person(name) == old:
                name = new
        return name
