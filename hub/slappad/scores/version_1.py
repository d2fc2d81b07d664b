"""Reads the file of releases 1.0 and 1.1. The second added tables, and kept the games that MQTT shared in its own."""

import json
import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from slappad.scores.night import Moment
from slappad.table.news import GameResult, PlayerResult


@dataclass
class OldGame:
    id: str
    game: str
    night: int | None
    ended: Moment | None
    players: list[PlayerResult] = field(default_factory=list)
    #: Empty unless it has been shared.
    sent_as: list[str | None] = field(default_factory=list)

    @property
    def result(self) -> GameResult:
        return GameResult(self.id, self.game, tuple(self.players))


class OldScores:
    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql
        query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        self.tables = [name for (name,) in sql.execute(query)]
        self.renames, self.awaited = self._added("renames"), self._added("awaited")
        games = dict(sql.execute("SELECT name, games FROM tallies WHERE night = 0"))
        hidden = {name: bool(is_hidden) for _, name, is_hidden in self._added("people")}
        names = sorted(games | hidden, key=lambda name: (name not in hidden, -games.get(name, 0), name))
        #: Where several are now one person, the first is the spelling to keep.
        self.people = [(name, hidden.get(name, False)) for name in names]
        own = self._own_games()
        self.night = max((game.night or 1 for game in own.values()), default=1)
        #: When somebody last said that the night goes on.
        self.kept: Moment | None = None
        for last_game, night, *at in self._added("latest"):
            if night and last_game == max(own, default=0):
                self.night, self.kept = night, _moment(at)
        shared = self._shared_games(own)
        self._deal_reactions(list(own.values()))
        # The file has one "tonight" with MQTT and another without. The last game played here tells which was in use.
        if all(game.sent_as for game in own.values()):
            for game, night, ended in shared:
                game.night, game.ended = night, ended
        self.games = [*own.values(), *(game for game, _, _ in shared)]

    def _added(self, table: str) -> list[Any]:
        """The rows of a table that the file may lack."""
        return self._sql.execute(f"SELECT * FROM {table}").fetchall() if table in self.tables else []

    def _own_games(self) -> dict[int, OldGame]:
        """Only strangers have their reactions."""
        rows = self._sql.execute("SELECT * FROM games ORDER BY number")
        games = {number: OldGame(game_id, game, night, _moment(at)) for number, game_id, game, night, *at in rows}
        strangers = {(game, seat): tuple(json.loads(times)) for game, seat, times in self._added("strangers")}
        query = "SELECT players.* FROM players JOIN games ON number = players.game ORDER BY number, seat"
        for game, seat, name, bot, won, slips in self._sql.execute(query):
            times = strangers.get((game, seat))
            games[game].players.append(PlayerResult(name, bot, won, times or (), slips, stranger=times is not None))
        return games

    def _shared_games(self, own: dict[int, OldGame]) -> list[tuple[OldGame, int | None, Moment | None]]:
        """Each with its night and its end, as the tables agreed them. This table's own gain their reactions."""
        names = {(key, seat): name for key, seat, name in self._added("shared_players")}
        past, in_doubt = ({key for (key,) in self._added(table)} for table in ("shared_past", "shared_in_doubt"))
        shared = []
        for key, number, tonight, *at, text in self._added("shared"):
            sent = json.loads(text)
            players = [PlayerResult(**each | {"reactions_ms": tuple(each["reactions_ms"])}) for each in sent["players"]]
            game = own.get(number) or OldGame(sent["id"], sent["game"], 0, _moment(at))
            game.sent_as = [None if each.stranger else each.name for each in players]
            for seat, each in enumerate(players, 1):
                if number in own:
                    game.players[seat - 1] = replace(game.players[seat - 1], reactions_ms=each.reactions_ms)
                else:
                    game.players.append(replace(each, name=names.get((key, seat)) or each.name))
            shared.append((game, 0 if key in past else self.night if tonight or key in in_doubt else None, _moment(at)))
        return shared

    def _deal_reactions(self, own: list[OldGame]) -> None:
        """They were stored by night, not by game. Dealing them out among the night's games keeps every total."""
        spare: defaultdict[tuple[int | None, str], Counter[float]] = defaultdict(Counter)
        for night, name, ms in self._sql.execute("SELECT night, name, ms FROM reactions WHERE night > 0"):
            spare[night, name][ms] += 1
        seats = defaultdict(list)
        for game in own:
            for index, each in enumerate(game.players):
                if not (each.bot or each.stranger):
                    spare[game.night, each.name].subtract(each.reactions_ms)
                    seats[game.night, each.name].append((game, index))
        for whose, played in seats.items():
            times = list(spare[whose].elements())
            takers = [(game, index) for game, index in played if not game.sent_as] or played
            for turn, (game, index) in enumerate(takers):
                each = game.players[index]
                game.players[index] = replace(each, reactions_ms=(*each.reactions_ms, *times[turn :: len(takers)]))


def _moment(stored: list[Any]) -> Moment | None:
    return None if stored[0] is None else Moment(*stored)
