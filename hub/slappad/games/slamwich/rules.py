"""Slamwich's settings."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pydantic import field_validator

from slappad.pile.rules import PileRules
from slappad.schema import Millis

ThiefCall = Literal["honour", "pad", "mic"]
_OTHER_SPELLINGS = {"honor": "honour", "microphone": "mic"}


class SlamwichRules(PileRules):
    PARTY: ClassVar[Mapping[str, object]] = {**PileRules.PARTY, "penalty_under": True, "slip_moves_turn": False}
    SLOW: ClassVar[Mapping[str, object]] = {**PileRules.SLOW, "call_ms": 3000}
    BEFORE: ClassVar[Mapping[int, Mapping[str, object]]] = {3: {"mash_strikes": 0, "stall_ms": 0}}
    MEANINGS: ClassVar[Mapping[str, Mapping[str, str]]] = {
        **PileRules.MEANINGS,
        "preset": {
            **PileRules.MEANINGS["preset"],
            "strict": "The printed rules, to the letter: out as your last card lands, and nobody flips for you.",
        },
        "thief_call": {
            "honour": "Shout “Stop Thief!” as you slap a thief. The table takes your word for it.",
            "pad": "To catch a thief, tap your flip button and then slap.",
            "mic": "The microphone must hear “Stop Thief!” for a slap on a thief to count.",
        },
    }

    penalty_under: bool = False
    slip_moves_turn: bool = True
    munchers: bool = True
    thief_call: ThiefCall = "honour"
    call_ms: Millis = 2000

    @property
    def wants_shouts(self) -> bool:
        return self.thief_call == "mic"

    @field_validator("thief_call", mode="before")
    @classmethod
    def _either_spelling(cls, call: object) -> object:
        return _OTHER_SPELLINGS.get(call, call) if isinstance(call, str) else call
