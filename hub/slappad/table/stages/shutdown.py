"""Switching the Pi off by pads: a rhythm that no screen tells of, and then the step that ends a game."""

from collections.abc import Callable, Iterator

from slappad.referee.signals import Hit, WiredPad
from slappad.table.equipment import Clock
from slappad.table.scene import Prompt
from slappad.table.stages.base import Stage
from slappad.table.stages.menus import Confirming, Telling
from slappad.units import MS, SECOND

#: Slaps on one pad, with a rest after each group. They are the digits of pi.
_GROUPS = [3, 1, 4, 1, 5]
_SHORTEST_REST_NS, _LONGEST_REST_NS = 800 * MS, 4 * SECOND
#: The kiosk is stopped long before, unless the system refuses.
_STOPPING_S = 10


class ShutdownRhythm:
    def __init__(self) -> None:
        self._groups: list[int] = []
        self._last: Hit[WiredPad] | None = None

    def is_completed_by(self, hit: Hit[WiredPad], at_title: bool) -> bool:
        """It can begin only at the title, so it never costs anyone a game."""
        if hit.ghost:
            return False
        last, self._last = self._last, hit
        if at_title:
            self._groups = [1]
        elif not (self._groups and last and last.pad == hit.pad and hit.ns - last.ns <= _LONGEST_REST_NS):
            self._groups = []
        elif hit.ns - last.ns < _SHORTEST_REST_NS:
            self._groups[-1] += 1
        elif self._groups == _GROUPS[: len(self._groups)]:
            self._groups.append(1)
        else:
            self._groups = []
        if self._groups != _GROUPS:
            return False
        self._groups = []
        return True


def shutting_down(clock: Clock, shut_down: Callable[[], object]) -> Iterator[Stage]:
    yield (confirming := Confirming(clock, "Shut down?", "switch off", "Off"))
    if confirming.confirmed:
        shut_down()
        yield Telling(clock, Prompt("Shutting down", "Leave the power on for now", "Stopping", _STOPPING_S))
