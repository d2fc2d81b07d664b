"""What every source of edges offers the hub."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple

from slappad.config import Settings
from slappad.config.buttons import UsbButton
from slappad.referee.signals import OutageReason, Signal


@dataclass(frozen=True, slots=True)
class Batch:
    #: In any order, stamped on the clock of `time.monotonic_ns`.
    signals: Sequence[Signal]
    #: Everything stamped up to this time has now been handed over.
    complete_ns: int
    #: Play pauses until it is None again. While it lasts, `complete_ns` follows the clock.
    #: One that began and ended between two drains still has a batch, complete up to when it was noticed.
    outage: OutageReason | None = None


class Remark(NamedTuple):
    """What a source has to say of its hardware."""

    text: str
    is_warning: bool = False


class Source(ABC):
    """Built from `Settings` with no I/O. All methods are called from one thread."""

    #: There is no hardware: a page presses the pads.
    simulated = False
    #: It may be plugged in after the hub has started.
    unpluggable = False
    #: The pads are on the Pi's own pins, which it may have no way to but the GPIO chip.
    on_header = needs_chip = False
    #: Stamps are taken by a program, not at the pin, which widens ties. Valid after `open`.
    software_stamps = False
    #: How long after a moment `drain` can be expected to be complete up to it.
    hold_back_ns = 0
    #: When to call `drain` again, even if there is no news.
    due_ns: int | None = None
    #: Set before `open` if nobody could start the hub again. A source that can then opens in an outage, not fails.
    patient = False
    #: If the pads have lamps: lights those of these places, and no others. Any thread may call it.
    light: Callable[[frozenset[int]], None] | None = None

    @classmethod
    def fit(cls, settings: Settings, seats: range) -> Settings:
        """Fill in what the settings leave to the source. If that is the places, as many as it can of `seats`."""
        return settings

    @classmethod
    def build(cls, settings: Settings, factory: Any) -> "Source":
        make: Callable[[Settings], Source] = cls
        return make(settings)

    @classmethod
    def examine(cls, settings: Settings) -> Iterable[Remark]:
        """Look at the device that the pads are on, or raise `UserError`."""
        return ()

    @classmethod
    def hear_any_button(cls, patience_s: float) -> AbstractContextManager[Iterator[UsbButton]] | None:
        """For set-up, if its inputs are named buttons and not pins."""
        return None

    def introduce(self) -> Iterable[str]:
        """What players should know of these pads. Valid after `open`."""
        return ()

    @abstractmethod
    def open(self, wake: Callable[[], None]) -> None:
        """Claim the pads, or raise `UserError` and hold nothing. The first batch has a `Level` for each pad.

        The source calls `wake`, from any thread, whenever `drain` has news that `fileno` would not announce.
        """

    def fileno(self) -> int | None:
        """A descriptor that is readable when `drain` has news. It stays the same from `open` to `close`."""
        return None

    @abstractmethod
    def drain(self, now_ns: int) -> Batch:
        """Hand over what has arrived, without blocking. `now_ns` was read just before the call."""

    @abstractmethod
    def close(self) -> None:
        """Free the pins."""
