"""The settings that every pile game has."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import Field

from slappad.engine.rules import Rules
from slappad.schema import Millis, Wait, WaitOrNever

SLAP, FLIP = "slap", "flip"


class PileRules(Rules):
    PARTY: ClassVar[Mapping[str, object]] = {
        "time_limit_s": 180,
        "knock_out": False,
        "mash_strikes": 3,
        "stall_ms": 1500,
    }
    STRICT: ClassVar[Mapping[str, object]] = {
        "pattern_stops_muncher": True,
        "equal_muncher_pays": True,
        "out_at_once": True,
        "mash_ban_flips": 0,
        "auto_flip_ms": 0,
    }
    SLOW: ClassVar[Mapping[str, object]] = {
        "auto_flip_ms": 12_000,
        "one_pad_flip_ms": 2500,
        "munch_ms": 2500,
        "flip_guard_ms": 1200,
        "late_ms": 900,
        "verdict_ms": 2500,
    }
    MEANINGS: ClassVar[Mapping[str, Mapping[str, str]]] = {
        "preset": {
            "classic": "Play until one player has every card. Mashers sit out, and the table flips for dawdlers.",
            "party": "A short game: nobody is knocked out, and most cards wins when time is up.",
            "strict": "No allowances: out as your last card lands, and nobody flips for you.",
        },
        "pace": {"slow": "Cards and verdicts stay up longer. Good for children."},
    }

    auto_flip_ms: WaitOrNever = 8000
    one_pad_flip_ms: Wait = 1500
    one_pad_spread: float = Field(0.2, ge=0, le=0.5)
    munch_ms: Wait = 1500
    reaction_floor_ms: Millis = 100
    late_ms: Millis = 500
    flip_guard_ms: Millis = 500
    mash_window_flips: int = Field(5, ge=0, le=100)
    mash_ban_flips: int = Field(3, ge=0, le=100)
    mash_strikes: int = Field(0, ge=0, le=100)
    time_limit_s: float = Field(0, ge=0, le=7200)
    stall_ms: WaitOrNever = 0
    knock_out: bool = True
    penalty_under: bool = True
    slip_moves_turn: bool = False
    pattern_stops_muncher: bool = False
    equal_muncher_pays: bool = False
    out_at_once: bool = False
