"""The one event loop, which joins pads, referee, table and outputs. Here is what its callers hand it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from slappad.config import Settings
from slappad.outputs import Upkeep
from slappad.pads.watch import PadWatch
from slappad.supervisor import OnFailure, Part, Worker
from slappad.table.commands import Start
from slappad.table.equipment import Equipment
from slappad.table.news import Dropped, Listener

T = TypeVar("T")

LISTENER = Part("A listener", OnFailure.SKIP)
#: Several whole games, in a few megabytes.
MOST_WAITING = 10_000


class Relay(Generic[T]):
    """Call it in place of `listener`, which hears on a thread of its own and so cannot disturb play."""

    def __init__(self, listener: Callable[[T | Dropped], object], most: int = MOST_WAITING) -> None:
        self._listener = listener
        self._worker = Worker(LISTENER, most=most, on_dropped=lambda count: listener(Dropped(count))).start()

    def __call__(self, item: T) -> None:
        self._worker.put(partial(self._listener, item))

    def close(self, patience_s: float = 0.2) -> None:
        """Gives the listener this long to hear what is waiting."""
        self._worker.close(patience_s)


@dataclass(frozen=True)
class RunOptions:
    settings: Settings
    #: None for a kiosk.
    lineup: Start | None
    seed: int
    web: bool
    port: int | None
    #: Show the page in the desktop's browser, if there is no other way to play or to see.
    browse: bool = False
    #: Called on the event loop, so each is a `Relay` or as quick and safe as one.
    listeners: Sequence[Listener] = ()
    #: The process is another program's, and so are its signals and its word to systemd.
    embedded: bool = False
    #: That program's gpiozero pin factory, for the pads, lights and buzzer.
    pin_factory: Any = None
    #: For the host's page, if the settings came from a file.
    upkeep: Callable[[Equipment], Upkeep] | None = None
    #: For a kiosk that its caller would open again, should it raise `PadsChanged`.
    watch: PadWatch | None = None
