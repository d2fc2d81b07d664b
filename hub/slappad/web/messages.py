"""What the pages are told."""

import base64
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Literal, get_args, get_origin

from slappad.config import Settings
from slappad.engine.bots import BotLevel
from slappad.engine.events import tell_verdict
from slappad.engine.rules import Preset, Rules
from slappad.engine.view import GameView
from slappad.plugins import GAMES, game_named
from slappad.referee.race import Verdict, margin_text
from slappad.schema import LONGEST_NAME
from slappad.table.commands import Start
from slappad.table.scene import GameOver, Invite, Menu, Paused, Player, Prompt, Scene, Scores, Sound, Wifi
from slappad.units import to_ms
from slappad.web.audience import Message

LEADERS = 10


class LatestRace:
    """The race that the photo finish shows. It stands until its game is cleared away."""

    def __init__(self) -> None:
        self.verdict: Verdict | None = None
        #: Of the latest game. None until there has been one.
        self.match: int | None = None
        self.players: Sequence[Player] = ()

    def follow(self, scene: Scene) -> None:
        body = scene.body
        if isinstance(body, GameView):
            match = scene.showing.match if scene.showing else 0
            self.verdict = body.verdict or (self.verdict if match == self.match else None)
            self.match = match
            self.players = scene.players if body.verdict else self.players
        if isinstance(body, GameView | Paused | GameOver):
            # The host may have changed a name.
            self.players = scene.players if len(scene.players) == len(self.players) else self.players
        # A kiosk has menus and prompts within a game. They list its places, so can only tell that a name has gone.
        elif not isinstance(body, Menu | Prompt) or self._has_lost_a_name(scene.players):
            self.verdict = None

    def _has_lost_a_name(self, here: Sequence[Player]) -> bool:
        names = {player.name for player in here}
        return bool(names) and any(player.name not in names for player in self.players if not player.bot)


def hello(settings: Settings, drawn: Collection[str]) -> Message:
    content = {
        "name": settings.table.name,
        "cards": settings.display.cards,
        "seating": "face-to-face" if settings.display.is_facing else "side-by-side",
        "drawn": [name for name in GAMES if name in drawn] + sorted(set(drawn) - set(GAMES)),
    }
    return Message("hello", lambda: content)


def table(settings: Settings, lineup: Start | None, has_pads: bool) -> Message:
    """For the simulator alone: the wiring, and what its lobby can offer."""

    def content() -> dict[str, object]:
        wires = settings.wires
        places = [
            {
                "name": player.name,
                "handicap_ms": player.handicap_ms,
                "pads": [wire.pad.role for wire in wires if wire.pad.place == place and has_pads],
            }
            for place, player in enumerate(settings.player, 1)
        ]
        return {
            "places": places,
            "games": {name: _game(name, settings) for name in GAMES},
            "lineup": lineup and lineup.model_dump() | {"game": game_named(lineup.game).NAME},
            "handicaps": settings.table.handicaps,
            "bots": list(BotLevel),
            "longest_name": LONGEST_NAME,
        }

    return Message("table", content)


def _game(name: str, settings: Settings) -> dict[str, object]:
    game, rules = GAMES[name], settings.rules(name)
    presets = {preset: rules.resolved(preset=preset) for preset in get_args(Preset)}
    choices = {
        key: {
            "options": options,
            "several": get_origin(field.annotation) is tuple,
            "value": getattr(rules, key),
            "by_preset": {preset: getattr(each, key) for preset, each in presets.items()},
            "meanings": rules.meanings(key),
        }
        for key, field in game.RULES.model_fields.items()
        if (options := _options(field.annotation)) and (game.HAS_STYLES or key not in Rules.model_fields)
    }
    return {
        "title": game.TITLE,
        "blurb": game.BLURB,
        "seats": [min(game.SEATS), max(game.SEATS)],
        "roles": game.ROLES,
        "dealer": game.HAS_DEALER,
        "columns": bool(game.MORE_ROLES),
        "choices": choices,
        "variants": [variant._asdict() | {"rules": dict(variant.rules)} for variant in game.VARIANTS],
        "bots": game.HAS_BOTS,
        "styles": game.HAS_STYLES,
        "scores": game.HAS_SCORES,
    }


def _options(kind: object) -> tuple[object, ...]:
    """Of a `Literal`, or of a tuple of any number of them."""
    if get_origin(kind) is tuple and get_args(kind)[1:] == (...,):
        kind = get_args(kind)[0]
    return get_args(kind) if get_origin(kind) is Literal else ()


def scene(scene: Scene, has_cards: bool, race: LatestRace | None = None) -> Message:
    """`has_cards`: the page can draw this scene's cards without the panel's frame."""
    race = race or LatestRace()
    has_race, has_story = race.verdict is not None, race.match is not None

    def content() -> dict[str, object]:
        body = scene.body
        verdict = body.verdict if isinstance(body, GameView) else None
        return {
            "kind": "game" if isinstance(body, GameView) else type(body).__name__.lower(),
            "body": body,
            "margins": [margin_text(each, verdict.winner_late_ns) for each in verdict.finishes] if verdict else [],
            "players": scene.players,
            "notice": scene.notice,
            "showing": scene.showing,
            "muted": scene.muted,
            "reply": scene.reply,
            "booked": scene.booked,
            "up_next": scene.up_next,
            "has_race": has_race,
            "has_story": has_story,
            "qr": _qr(body.url) if isinstance(body, Invite) else _qr(body.code) if isinstance(body, Wifi) else None,
        }

    return Message("scene", content, scene.showing if has_cards else None)


def frame(scene: Scene, pixels: bytes) -> Message:
    return Message(
        "frame", lambda: {"pixels": base64.b64encode(pixels).decode(), "showing": scene.showing}, scene.showing
    )


def sounds(sounds: Sequence[Sound]) -> Message:
    heard = tuple(sounds)
    return Message("sounds", lambda: {"sounds": heard}, passing=True)


def race(verdict: Verdict, players: Sequence[Player]) -> Message:
    def content() -> dict[str, object]:
        finishes = [
            {
                "seat": finish.seat,
                "margin_ms": to_ms(finish.margin_ns),
                "margin": margin_text(finish, verdict.winner_late_ns),
                "reaction_ms": to_ms(finish.reaction_ns),
                "handicap_ms": to_ms(finish.handicap_ns),
                "ghost": finish.ghost,
            }
            for finish in verdict.finishes
        ]
        return {"finishes": finishes, "players": players, "note": tell_verdict(verdict).strip()}

    return Message("race", content)


def scores(scores: Scores) -> Message:
    return Message("scores", lambda: {"tonight": scores.tonight[:LEADERS], "all_time": scores.all_time[:LEADERS]})


def invite(url: str | None, tv_url: str | None = None, wifi: Wifi | None = None) -> Message:
    """With a `tv_url`, `url` is the guest's page."""

    def content() -> dict[str, object]:
        hotspot = wifi and {"name": wifi.name, "password": wifi.password, "qr": _qr(wifi.code)}
        return {"url": url, "qr": url and _qr(url), "tv": tv_url or url, "wifi": hotspot}

    return Message("invite", content)


def error(text: str) -> Message:
    return Message("error", lambda: {"text": text}, passing=True)


@lru_cache(maxsize=2)
def _qr(text: str) -> str:
    import segno

    return segno.make_qr(text).svg_data_uri(light="#fff", omitsize=True)
