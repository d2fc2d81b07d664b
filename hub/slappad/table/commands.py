"""What the simulator page can ask of the table."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Literal

from pydantic import Field, field_validator

from slappad.engine.bots import BotLevel
from slappad.schema import Handicap, Model, Name, quote


class SeatChoice(Model):
    """The `[[player]]` whose pads a person plays on gives the default name and handicap."""

    #: Which `[[player]]`, from 1. Without it, seat N plays on the Nth.
    place: int | None = Field(None, ge=1, le=6)
    name: Name | None = None
    bot: BotLevel | None = None
    handicap_ms: Handicap | None = None
    #: A guest who has given no name, and so stays off the leaderboard.
    stranger: bool = False


class Start(Model):
    game: str
    seats: tuple[SeatChoice, ...]
    #: Choices that beat the settings, such as `preset` or `pace`.
    rules: dict[str, str] = Field(default_factory=dict)
    handicaps: Literal["fixed", "auto"] | None = None
    #: The seat that deals the first game, from 1. Without it, the last. The next seat leads.
    dealer: int | None = Field(None, ge=1, le=6)

    @field_validator("rules", mode="before")
    @classmethod
    def _as_text(cls, rules: object) -> object:
        """JSON's numbers and booleans mean what they would in quotes, and a list of words what it would with commas."""
        if not isinstance(rules, Mapping):
            return rules
        rules = {key: ",".join(value) if _are_words(value) else value for key, value in rules.items()}
        for key, value in rules.items():
            if not isinstance(value, str | int | float):
                raise ValueError(f"{quote(key)} should be text, a number, true or false")
        return {key: value if isinstance(value, str) else str(value).lower() for key, value in rules.items()}


def _are_words(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)


def with_bots(places: Sequence[int], bots: int, level: BotLevel) -> tuple[SeatChoice, ...]:
    people, others = [SeatChoice(place=place) for place in places], [SeatChoice(bot=level)] * bots
    # Someone alone on the far side of the table keeps the far seat, whose cards face them.
    return (*others[:1], *people, *others[1:]) if list(places) == [2] else (*people, *others)


class Action(StrEnum):
    PAUSE = "pause"
    RESUME = "resume"
    REMATCH = "rematch"
    QUIT = "quit"
    #: Drop the game, and hand the table to whoever is next.
    SKIP = "skip"
    MUTE = "mute"
    UNMUTE = "unmute"


Command = Start | Action
