"""The lines of a record after its first: each input as JSON, and back."""

import re
from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from slappad.engine.events import Event
from slappad.engine.game import Help
from slappad.referee.signals import Edge, Hit, Loss, Pad, WiredPad
from slappad.schema import Handicap, Millis, Model, fold_word, quote
from slappad.table.header import LONGEST_GAME_NS
from slappad.table.inputs import Input, Listening, NewHandicap, NewHelp, Pause, Shout, Shown, WiderTies
from slappad.table.news import hit_json
from slappad.units import MS, SECOND, from_ms, to_ms

Item = Input | Edge | Pause
#: The hub ends a game at the first step it takes past the limit, so a line can be a little later.
Time = Annotated[float, Field(ge=0, le=(LONGEST_GAME_NS + 3600 * SECOND) // MS)]

_PAD = re.compile(r"(\d{1,2})\.([a-z0-9]+)", re.ASCII)
#: The key that makes each kind of line, and those that may come with it.
_KINDS = {
    "pad": {"level", "bot", "ghost", "after_hole", "late_ms"},
    "shown": set(),
    "lost_until_ms": set(),
    "shout": set(),
    "microphone": set(),
    "handicap_ms": {"seat"},
    "gentle": {"seat", "rest_ms"},
    "tie_ms": set(),
    "pause": set(),
    "resume": set(),
}


def to_json(item: Input | Pause | Event) -> dict[str, Any]:
    line: dict[str, Any]
    match item:
        case Event():
            return item.to_json()
        case Hit():
            return hit_json(item)
        case Shown():
            line = {"shown": item.card}
        case Loss():
            line = {"lost_until_ms": to_ms(item.until_ns)}
        case Shout():
            line = {"shout": True}
        case Listening():
            line = {"microphone": item.on}
        case NewHandicap():
            line = {"seat": item.seat, "handicap_ms": to_ms(item.handicap_ns)}
        case NewHelp():
            line = {"seat": item.seat, "gentle": item.help.gentle, "rest_ms": to_ms(item.help.rest_ns)}
        case WiderTies():
            line = {"tie_ms": to_ms(item.tie_ns)}
        case Pause():
            line = {"resume": True} if item.reason is None else {"pause": item.reason}
    return {"ms": to_ms(item.ns), **line}


class Line(Model):
    ms: Time
    pad: str | None = None
    level: Literal["down", "up"] | None = None
    bot: bool = False
    ghost: bool = False
    after_hole: bool = False
    late_ms: Time = 0
    shown: int | None = Field(None, ge=0)
    lost_until_ms: Time | None = None
    shout: bool | None = None
    microphone: bool | None = None
    seat: int | None = None
    handicap_ms: Handicap | None = None
    gentle: bool | None = None
    rest_ms: Millis = 0
    tie_ms: float | None = Field(None, ge=0.001, le=100)
    pause: str | None = Field(None, max_length=200)
    resume: bool | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        given = {key for key in self.model_fields_set - {"ms"} if getattr(self, key) is not None}
        kind = next((kind for kind in _KINDS if kind in given), None)
        if extra := sorted(given - {kind} - _KINDS.get(kind or "", set())):
            home = next((kind for kind, keys in _KINDS.items() if extra[0] in keys), None)
            raise ValueError(f'"{extra[0]}" needs ' + (f'"{home}" beside it' if home else "a line of its own"))
        return self

    def item(self, seats: Collection[int], roles: Collection[str]) -> Item | None:
        """None if it only lets time pass. Raises `ValueError`."""
        ns = from_ms(self.ms)
        if self.pad is not None:
            pad = _pad(self.pad, seats, roles)
            if self.level:
                return Edge(WiredPad(*pad), ns, self.level == "down")
            return Hit(pad, ns, self.ghost, self.after_hole, from_ms(self.late_ms), self.bot)
        if self.handicap_ms is not None:
            if self.seat is None or self.seat not in seats:
                raise ValueError(f'a handicap needs a "seat" from 1 to {len(seats)}.')
            return NewHandicap(ns, self.seat, from_ms(self.handicap_ms))
        if self.gentle is not None:
            if self.seat is None or self.seat not in seats:
                raise ValueError(f'help needs a "seat" from 1 to {len(seats)}.')
            return NewHelp(ns, self.seat, Help(self.gentle, from_ms(self.rest_ms)))
        if self.tie_ms is not None:
            return WiderTies(ns, from_ms(self.tie_ms))
        if self.shown is not None:
            return Shown(ns, self.shown)
        if self.lost_until_ms is not None:
            return Loss(ns, from_ms(self.lost_until_ms))
        if self.microphone is not None:
            return Listening(ns, self.microphone)
        if self.pause is not None or self.resume:
            return Pause(ns, self.pause)
        return Shout(ns) if self.shout else None


def _pad(text: str, seats: Collection[int], roles: Collection[str]) -> Pad:
    spelt = _PAD.fullmatch(fold_word(text[:40]))
    if spelt is None or spelt[2] not in roles:
        raise ValueError(f"{quote(text)} is not a pad of this game. Use SEAT.{', SEAT.'.join(roles)}.")
    if int(spelt[1]) not in seats:
        raise ValueError(f"{quote(text)} is at no seat. This game has seats 1 to {len(seats)}.")
    return Pad(int(spelt[1]), spelt[2])
