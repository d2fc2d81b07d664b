"""Keeps this table's games and the other tables' the same, on the score keeper's thread.

The broker stores nothing. Each game is sent once as it ends, and each table says now and then what it has. One that
lacks something asks another for it, a page at a time, so no queue on the way ever holds more than a page for it.
"""

import json
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from slappad.config.mqtt import MqttSettings
from slappad.mqtt.connection import Connection, Packet
from slappad.mqtt.messages import (
    GROUP_SHIFT,
    GROUPS,
    MOST_GAMES,
    MOST_PLAYERS,
    OLDEST_S,
    Games,
    Have,
    Message,
    SharedGame,
    Summary,
    Want,
    parse_message,
)
from slappad.scores.file import Saved, ScoresFault, ScoresFile
from slappad.scores.keeper import RETRY_S, ScoreKeeper
from slappad.scores.night import JUMP_S, Moment
from slappad.scores.tables import AGE, Change, ScoreTables
from slappad.table.news import GameResult
from slappad.table.scene import Scores

HAVE_EVERY_S = 30
ANSWER_S = 10
#: How often it looks for an answer that is overdue.
_LOOK_S = 2.0
_MOST_TABLES = 100
_PAGE_BYTES = 128 * 1024
_CHECKSUMS = f"""
SELECT key >> {GROUP_SHIFT}, count(*), sum(key & 0xFFFFFFFF), sum(tonight), sum(tonight * (key & 0xFFFFFFFF))
FROM (SELECT key, number IN (SELECT value FROM json_each(?)) AS tonight FROM games) GROUP BY 1
"""
_STRANGERS = f"""
SELECT key >> {GROUP_SHIFT}, sum((key >> seat) & 0xFFFFFFFF) FROM players JOIN games ON number = players.game
WHERE stranger AND bot = 0 AND seat <= {MOST_PLAYERS} GROUP BY 1
"""


class SharedKeeper(ScoreKeeper):
    """A score keeper whose games are those of every table on the broker."""

    def __init__(
        self,
        settings: MqttSettings,
        folder: Path,
        on_scores: Callable[[Scores], None],
        on_fault: Callable[[str | None], None],
        *,
        clock: Callable[[], Moment] = Moment.now,
    ) -> None:
        super().__init__(folder, on_scores, on_fault, clock=clock, retry_s=_LOOK_S)
        self.connection = Connection(settings, self._worker.wake)
        self._file = SharedFile(self.connection, folder)

    def open(self) -> None:
        super().open()
        self.connection.open()

    def close(self) -> None:
        super().close()
        self.connection.close()


@dataclass
class _Download:
    sender: str
    theirs: Summary
    #: Of the next page. None after the last.
    start: int | None = 0
    #: None while that page has not been asked for.
    asked: Moment | None = None


class SharedFile(ScoresFile):
    def __init__(self, connection: Connection, folder: Path) -> None:
        super().__init__(folder)
        self._connection = connection
        self._me = connection.topics.run
        self._summary, self._groups = Summary(), tuple([0] * GROUPS)
        self._arrived: list[SharedGame] = []
        self._wants: dict[str, Want] = {}
        self._offers: dict[str, Summary] = {}
        self._download: _Download | None = None
        #: Their summary and ours after a whole download. While both stand, another would bring nothing.
        self._downloaded: deque[tuple[Summary, Summary]] = deque(maxlen=_MOST_TABLES)
        self._logins = 0
        self._announced: Moment | None = None
        self._tried = 0

    def due(self, now: Moment) -> bool:
        """Also reads the mail, and answers what needs no disk."""
        inbox = self._connection.inbox
        packets = [inbox.popleft() for _ in range(len(inbox))]
        if self._settled and self._is_failing():
            # What is passed over now is fetched once it can be stored.
            self._announced = None
            return len(self._unsaved) > self._tried or now.seconds_since(self._settled) >= RETRY_S
        if self._logins != self._connection.logins:
            self._logins, self._announced, self._download = self._connection.logins, None, None
        for packet in packets:
            self._hear(packet)
        if self._night_has_moved(now):
            self._announced = None
        if super().due(now) or self._arrived or self._wants:
            return True
        self._speak(now)
        return False

    def settle(self, now: Moment) -> list[Saved]:
        saved = super().settle(now)
        self._arrived, self._wants, self._tried = [], {}, len(self._unsaved)
        if self._is_failing():
            self._download = None
        else:
            self._speak(now)
        return saved

    def _is_failing(self) -> bool:
        return self.fault not in (None, ScoresFault.DAMAGED)

    def _hear(self, packet: Packet) -> None:
        try:
            message = parse_message(packet.payload)
        except ValueError as error:
            self._connection.warn(f"a message on {packet.topic[:80]} is dropped: {error}.")
            return
        if message.sender == self._me:
            return
        if packet.retained:
            # Nobody knows how long it has lain there.
            if isinstance(message, Games):
                self._arrived += (game.model_copy(update={"age_s": None}) for game in message.games)
        elif isinstance(message, Games):
            self._arrived += message.games
            download = self._download
            if message.kind == "page" and download and download.sender == message.sender:
                download.start, download.asked = message.next, None
        elif isinstance(message, Want):
            if len(self._wants) < _MOST_TABLES:
                self._wants[message.sender] = message
        else:
            theirs, ours = message.summary, self._summary
            if len(self._offers) < _MOST_TABLES:
                self._offers[message.sender] = theirs
            if (theirs.games, theirs.tonight) < (ours.games, ours.tonight):
                self._send(Have(sender=self._me, summary=ours), message.sender)

    def _speak(self, now: Moment) -> None:
        if download := self._download:
            if download.start is None:
                self._downloaded.append((download.theirs, self._summary))
                self._download = None
            elif download.asked and now.seconds_since(download.asked) >= ANSWER_S:
                self._download = None
            if self._download is None:
                self._announced = None
        if self._download is None:
            offers, self._offers = self._offers, {}
            if useful := [sender for sender, theirs in offers.items() if self._is_useful(theirs)]:
                best = max(useful, key=lambda sender: (offers[sender].games, offers[sender].tonight))
                self._download = _Download(best, offers.pop(best))
                self._offers = offers
        if download := self._download:
            if download.asked is None and download.start is not None:
                download.asked = now
                self._send(Want(sender=self._me, groups=self._groups, start=download.start), download.sender)
        elif self._announced is None or now.seconds_since(self._announced) >= HAVE_EVERY_S:
            self._announced = now
            self._send(Have(sender=self._me, summary=self._summary))

    def _is_useful(self, theirs: Summary) -> bool:
        """Of two tables, the one with fewer games fetches first. It then has the most, and few that others lack."""
        ours = self._summary
        return theirs != ours and theirs.games >= ours.games and (theirs, ours) not in self._downloaded

    def _send(self, message: Message, to: str | None = None) -> None:
        topics = self._connection.topics
        self._connection.publish(topics.to(to) if to else topics.to_all, message.model_dump_json())

    def _save(self, tables: ScoreTables, changes: Sequence[Change], now: Moment) -> None:
        def take_in(tables: ScoreTables) -> None:
            for game in self._arrived:
                _take_in(tables, game, now)
            tables.changed.clear()

        super()._save(tables, [take_in, *changes], now)
        with tables.sql:
            tables.sql.execute("BEGIN")
            self._summary, self._groups = _checksums(tables, now)
            for number in sorted(tables.changed):
                self._send(Games(sender=self._me, kind="games", games=(_to_send(tables, number, now),)))
            for sender, want in self._wants.items():
                differing = (group for group in range(GROUPS) if want.groups[group] != self._groups[group])
                page, start = _page(tables, differing, want.start, now)
                self._send(Games(sender=self._me, kind="page", games=tuple(page), next=start), sender)


def _take_in(tables: ScoreTables, game: SharedGame, now: Moment) -> None:
    """Of a game that is here already, only its age and the names of its strangers are taken."""
    if number := tables.number_of(game.id):
        for seat, each in enumerate(game.players, 1):
            if not (each.stranger or each.bot):
                tables.credit(number, seat, each.name, sent_as=each.name)
    else:
        # A rename here goes for games that had ended by then, however late they come.
        since = 0 if game.age_s is None else tables.people.renames_before(game.age_s, now)
        players = tuple(replace(each, name=tables.people.renamed(each.name, since)) for each in game.result.players)
        number = tables.store(GameResult(game.id, game.game, players), None, (each.name for each in game.players))
    if game.age_s is not None:
        # A clock that was not yet set can only have dated a game too early, so the least age is the truest.
        tables.sql.execute(
            "UPDATE games SET wall_s = :wall_s - :age_s, boot = :boot, uptime_s = :uptime_s - :age_s "
            f"WHERE number = :number AND coalesce({AGE} > :age_s + {JUMP_S}, TRUE)",
            asdict(now) | {"number": number, "age_s": game.age_s},
        )


def _to_send(tables: ScoreTables, number: int, now: Moment) -> SharedGame:
    """A game always travels with the names that it first had, so that a rename here changes no other table."""
    tables.sql.execute("UPDATE players SET sent_as = name WHERE game = ? AND sent_as IS NULL", (number,))
    query = f"SELECT id, game, min({AGE}, {OLDEST_S}) FROM games WHERE number = :number"
    game_id, game, age_s = tables.sql.execute(query, asdict(now) | {"number": number}).fetchone()
    return SharedGame.of(GameResult(game_id, game, tables.players(number, "sent_as")), age_s)


def _page(tables: ScoreTables, groups: Iterable[int], start: int, now: Moment) -> tuple[list[SharedGame], int | None]:
    """As many games of these groups as go in a message, and the key of the first that is left."""
    games: list[SharedGame] = []
    room = _PAGE_BYTES
    for group in groups:
        query = "SELECT number, key FROM games WHERE key >= ? AND key < ? ORDER BY key"
        bounds = max(start, group << GROUP_SHIFT), group + 1 << GROUP_SHIFT
        for number, key in tables.sql.execute(query, bounds).fetchall():
            game = _to_send(tables, number, now)
            room -= len(game.model_dump_json().encode())
            if games and (room < 0 or len(games) == MOST_GAMES):
                return games, key
            games.append(game)
    return games, None


def _checksums(tables: ScoreTables, now: Moment) -> tuple[Summary, tuple[int, ...]]:
    """Of all the games, and of each group. A group's also tells which of its games are tonight's."""
    rows = tables.sql.execute(_CHECKSUMS, (json.dumps(list(tables.latest_run(now))),)).fetchall()
    totals, groups = [sum(row[column] for row in rows) for column in (1, 2, 3, 4)], [0] * GROUPS
    for group, _, checksum, _, tonight_checksum in rows:
        groups[group] = checksum + tonight_checksum
    # So that a table which missed a stranger's name fetches that game again.
    for group, checksum in tables.sql.execute(_STRANGERS):
        groups[group] += checksum
        totals[1] += checksum
    return Summary(**dict(zip(Summary.model_fields, totals, strict=True))), tuple(each % 2**32 for each in groups)
