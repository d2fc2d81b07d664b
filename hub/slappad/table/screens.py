"""Which screen the players are taken to be watching, and so whose reports start the clock on a card."""

from enum import Enum, auto

from slappad.config.sections import TvSettings
from slappad.table.scene import Showing
from slappad.units import from_ms


class Screen(Enum):
    PANEL = auto()
    PAGE = auto()
    TV = auto()


class Screens:
    def __init__(self, tv: TvSettings) -> None:
        self._ranking = ((Screen.TV,) if tv.watched else ()) + (Screen.PANEL, Screen.PAGE, Screen.TV)
        self._tv_lag_ns = from_ms(tv.lag_ms)
        self.live: set[Screen] = set()
        self._latest: dict[Screen, Showing] = {}

    @property
    def lead(self) -> Screen | None:
        return next((screen for screen in self._ranking if screen in self.live), None)

    def set_live(self, screen: Screen, live: bool) -> None:
        if live:
            self.live.add(screen)
        else:
            self.live.discard(screen)
            self._latest.pop(screen, None)

    def report(self, screen: Screen, showing: Showing) -> None:
        self._latest[screen] = showing

    def in_sight(self, ns: int) -> tuple[Showing, int] | None:
        """What the lead screen has at `ns`, and when the players see it."""
        lead = self.lead
        if lead is None or lead not in self._latest:
            return None
        return self._latest[lead], ns + (self._tv_lag_ns if lead is Screen.TV else 0)
