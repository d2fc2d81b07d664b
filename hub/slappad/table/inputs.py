"""Everything besides hits and losses that can change the course of a game. Each is a line of the record."""

from dataclasses import dataclass

from slappad.engine.game import Help
from slappad.referee.signals import Hit, Loss


@dataclass(frozen=True, slots=True)
class Shown:
    """The screen has had the card with this serial number, and all before it, since `ns`."""

    ns: int
    card: int


@dataclass(frozen=True, slots=True)
class Shout:
    ns: int


@dataclass(frozen=True, slots=True)
class Listening:
    """The microphone failed, or came back."""

    ns: int
    on: bool


@dataclass(frozen=True, slots=True)
class NewHandicap:
    ns: int
    seat: int
    handicap_ns: int


@dataclass(frozen=True, slots=True)
class NewHelp:
    ns: int
    seat: int
    help: Help


@dataclass(frozen=True, slots=True)
class WiderTies:
    """A pad that is less exact than the header's has come into play: a gamepad, in a browser."""

    ns: int
    tie_ns: int


Input = Hit | Loss | Shown | Shout | Listening | NewHandicap | NewHelp | WiderTies


@dataclass(frozen=True, slots=True)
class Pause:
    """Only a note for the story: a game's clock stands still while it is paused. With no reason, play resumed."""

    ns: int
    reason: str | None
