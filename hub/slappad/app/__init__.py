"""The one event loop, which joins pads, referee, table and outputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from slappad.config import Settings
from slappad.outputs import Upkeep
from slappad.pads.watch import PadWatch
from slappad.table.commands import Start
from slappad.table.equipment import Equipment
from slappad.table.news import Listener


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
