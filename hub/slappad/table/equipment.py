"""Whether the pads can be heard and the cards can be seen."""

from enum import StrEnum
from typing import Literal

from slappad.config.sections import TvSettings
from slappad.referee.signals import OutageReason
from slappad.table.manners import Manners
from slappad.table.screens import Screens


class NoScreen(StrEnum):
    """Why the cards cannot be seen. Each value is what the record and the other screens say."""

    PANEL_UNPLUGGED = "Display unplugged"
    PAGE_HIDDEN = "The page is hidden"


class Equipment:
    """`TableCore` keeps it up to date, and games only read it."""

    def __init__(self, tv: TvSettings, stamps: Literal["pin", "software"], no_screen: NoScreen | None = None) -> None:
        self.stamps = stamps
        self.screens = Screens(tv)
        self.manners = Manners()
        #: What it means when no screen is live. Without it, play needs none.
        self.no_screen = no_screen
        self.outage: OutageReason | None = None
        #: A microphone is listening for shouts.
        self.listening = False
        #: Hits closer than this tie, whatever the settings say. A game keeps the widest that it has known.
        self.least_tie_ns = 0

    @property
    def blocker(self) -> OutageReason | NoScreen | None:
        """Why nobody can play just now."""
        return self.outage or (self.no_screen if self.screens.lead is None else None)

    @property
    def headless(self) -> bool:
        """With no screen to wait for, each card counts as shown at once."""
        return self.no_screen is None and self.screens.lead is None
