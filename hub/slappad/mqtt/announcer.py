"""Publishes a table's events and results, each with the colour of the player whom it is about."""

import json
from typing import Any

from slappad.engine.events import Dealt, Event, Finished, Won
from slappad.mqtt.connection import Connection
from slappad.table.header import Header
from slappad.table.news import GameEnded, GameResult, GameStarted, as_json

#: By place, as on the pages, but stronger: a lamp shows a pale colour as white.
COLOURS = ("#ff0000", "#0040ff", "#00ff00", "#ffd000", "#9000ff", "#ff6000")


class Announcer:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._players: dict[int, dict[str, Any]] = {}

    def hear(self, news: object) -> None:
        topics = self._connection.topics
        match news:
            case Dealt():
                # It would show everyone on the network the cards to come.
                pass
            case GameStarted(header):
                self._players = _players(header)
                self._publish(topics.event, as_json(news))
            case GameEnded():
                self._publish(topics.event, as_json(news))
            case GameResult():
                seat = next((seat for seat, player in enumerate(news.players, 1) if player.won), 0)
                self._publish(topics.result, as_json(news) | {"winner": self._players.get(seat)})
            case Event():
                player = self._players.get(news.finish.seat if isinstance(news, Finished) else news.about or 0)
                self._publish(topics.event, as_json(news) | ({"player": player} if player else {}))
                if player and (isinstance(news, Won) or (isinstance(news, Finished) and news.won)):
                    self._connection.publish(topics.colour, player["colour"])

    def _publish(self, topic: str, fields: dict[str, Any]) -> None:
        self._connection.publish(topic, json.dumps(fields | {"table": self._connection.topics.table}))


def _players(header: Header) -> dict[int, dict[str, Any]]:
    """People keep their place's colour. A bot has its seat's, or else a spare one."""
    colours = {seat: COLOURS[seated.place - 1] for seat, seated in header.seated.items() if seated.place}
    for seat in header.seated:
        if COLOURS[seat - 1] not in colours.values():
            colours.setdefault(seat, COLOURS[seat - 1])
    for seat in sorted(header.seated.keys() - colours.keys()):
        colours[seat] = next(colour for colour in COLOURS if colour not in colours.values())
    return {
        seat: {"seat": seat, "name": header.names[seat], "colour": colour, "rgb": list(bytes.fromhex(colour[1:]))}
        for seat, colour in colours.items()
    }
