"""What every stage works with: the time, the sounds, and whether the pads can be heard and the cards seen."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from slappad.config.sections import TvSettings
from slappad.engine.events import Cue
from slappad.referee.signals import OutageReason
from slappad.table.manners import Manners
from slappad.table.scene import Sound
from slappad.table.screens import Screens


@dataclass
class Clock:
    """Only `TableCore` moves it."""

    #: Every hit up to this time has been judged.
    now_ns: int


class Speaker:
    """What there is to hear, until the outputs take it."""

    def __init__(self, muted: bool) -> None:
        #: Sounds are passed on even so, since lights follow them too.
        self.muted = muted
        self.waiting: list[Sound] = []

    def play(self, cue: Cue, seat: int | None = None) -> None:
        self.waiting.append(Sound(cue, seat))

    def take(self) -> list[Sound]:
        sounds, self.waiting = self.waiting, []
        return sounds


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
