"""What sources tell the referee, and what the referee tells the table."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar


class Sensor(StrEnum):
    BUTTON = "button"
    PIEZO = "piezo"


class WiredPad(NamedTuple):
    """A pad as it is wired. A place is one `[[player]]` of the settings, from 1, whether or not anyone sits there."""

    place: int
    role: str

    def __str__(self) -> str:
        return f"{self.place}.{self.role}"

    @property
    def seat(self) -> int:
        """In 1.0 this and `Pad` were one class."""
        return self.place


class Pad(NamedTuple):
    """A pad in a game. Seats are that game's players, from 1, bots included."""

    seat: int
    role: str

    def __str__(self) -> str:
        return f"{self.seat}.{self.role}"

    @property
    def place(self) -> int:
        """In 1.0 this and `WiredPad` were one class."""
        return self.seat


if TYPE_CHECKING:
    import typing_extensions

    P = typing_extensions.TypeVar("P", default=Pad, covariant=True)
else:
    P = TypeVar("P")


@dataclass(frozen=True, slots=True)
class Edge:
    """A pad changed level. `sequence` counts up across all pads, on sources that number their edges."""

    pad: WiredPad
    ns: int
    down: bool
    sequence: int | None = None


@dataclass(frozen=True, slots=True)
class Level:
    """A pad's level as read directly: at start-up, after a loss and after muting. It is never a hit."""

    pad: WiredPad
    ns: int
    down: bool


@dataclass(frozen=True, slots=True)
class Muted:
    """The source stopped listening to a chattering pad. A `Level` follows when it listens again."""

    pad: WiredPad
    ns: int


@dataclass(frozen=True, slots=True)
class Loss:
    """Edges from `ns` to `until_ns` may be missing, so any verdict that they could have changed is in doubt."""

    ns: int
    until_ns: int


class OutageReason(StrEnum):
    """Why a source cannot hear the pads. Each value is what the screens and the record say."""

    CHIP_GONE = "GPIO chip is gone"
    BOARD_UNPLUGGED = "Pad board unplugged"
    BOARD_SILENT = "Pad board silent"
    BOARD_RESTARTED = "Pad board restarted"
    BOARD_NOT_LISTENING = "Pad board not listening"
    BOARD_CLOCK_STOPPED = "Pad board's clock has stopped"
    USB_UNPLUGGED = "USB pads unplugged"
    USB_AWAITED = "Plug in USB buzzers"


Signal = Edge | Level | Muted | Loss


@dataclass(frozen=True, slots=True)
class Hit(Generic[P]):
    """A debounced hit, judged at `ns`. The referee finds it on a `WiredPad`, and a game gets it on a `Pad`."""

    pad: P
    ns: int
    ghost: bool = False
    #: An edge went missing just before this one.
    after_hole: bool = False
    #: It arrived after its moment had been judged, and really came this much before `ns`.
    late_ns: int = 0
    bot: bool = False

    @property
    def stamp_ns(self) -> int:
        return self.ns - self.late_ns

    def on(self, pad: Pad, origin_ns: int = 0) -> "Hit[Pad]":
        """As a game sees it, whose clock started at `origin_ns`."""
        return Hit(pad, self.ns - origin_ns, self.ghost, self.after_hole, self.late_ns, self.bot)


@dataclass(frozen=True, slots=True)
class Release:
    """A pad that had been held down was let go."""

    pad: WiredPad
    ns: int
    held_ns: int


class Fault(StrEnum):
    STUCK = "stuck"
    CHATTERING = "chattering"


@dataclass(frozen=True, slots=True)
class PadHealth:
    """A pad should be set aside, or (with no fault) is fit to play again."""

    pad: WiredPad
    ns: int
    fault: Fault | None


if TYPE_CHECKING:
    Finding = Hit[WiredPad] | Release | Loss | PadHealth
else:
    # `isinstance` takes no type with an argument.
    Finding = Hit | Release | Loss | PadHealth
