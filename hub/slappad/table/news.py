"""What those who listen to a table hear of each game.

First `GameStarted`; then each `Hit` and `Event`, on the game's own clock, with a `GameResult` straight after `Won`;
last `GameEnded`, whether the game was won or not.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from slappad.engine.events import Event
from slappad.referee.signals import Hit
from slappad.table.header import Header
from slappad.units import to_ms


@dataclass(frozen=True, slots=True)
class GameStarted:
    header: Header
    #: Above 0 for a game that a kiosk carries on with after a restart. What came before is not told again.
    ns: int = 0


@dataclass(frozen=True, slots=True)
class PlayerResult:
    name: str
    bot: bool
    won: bool
    reactions_ms: tuple[float, ...]
    slips: int
    #: A person who gave no name. `name` is only their place's, and earns nothing on the leaderboard.
    stranger: bool = False


@dataclass(frozen=True, slots=True)
class GameResult:
    #: The same each time this game is reported, so that it is counted once.
    id: str
    game: str
    players: tuple[PlayerResult, ...]


@dataclass(frozen=True, slots=True)
class GameEnded:
    ns: int
    #: `winner`, `cards`, and whatever else the game says of where the cards are.
    state: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Dropped:
    """Stands where this many items were left out, because their reader fell too far behind."""

    count: int


News = GameStarted | Hit | Event | GameResult | GameEnded
#: The table calls it in mid-play. One that might raise or stall goes behind an `app.Relay`.
Listener = Callable[[News], object]


def as_json(news: News | Dropped) -> dict[str, Any]:
    """The line that `--json` prints."""
    match news:
        case Event():
            return news.to_json()
        case Hit():
            return {"event": "hit", **hit_json(news)}
        case GameStarted(header, ns):
            seats = [
                {"seat": seat, "name": header.names[seat], "place": seated.place, "bot": seated.bot}
                for seat, seated in header.seated.items()
            ]
            game_id = header.live.id if header.live else ""
            return {"event": "start", "ms": to_ms(ns), "id": game_id, "game": header.game, "seats": seats}
        case GameResult():
            players = [asdict(player) | {"reactions_ms": list(player.reactions_ms)} for player in news.players]
            return {"event": "result", "id": news.id, "game": news.game, "players": players}
        case GameEnded(ns, state):
            return {"event": "state", "ms": to_ms(ns), **state}
        case Dropped(count):
            return {"event": "dropped", "lines": count}
    raise TypeError(f"as_json takes what a table or a replay gives, not {type(news).__name__}.")


def hit_json(hit: Hit) -> dict[str, Any]:
    marks = {"bot": hit.bot, "ghost": hit.ghost, "after_hole": hit.after_hole, "late_ms": to_ms(hit.late_ns)}
    return {"ms": to_ms(hit.ns), "pad": str(hit.pad), **{key: value for key, value in marks.items() if value}}
