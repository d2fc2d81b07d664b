"""What "tonight" means: a run of games with no six-hour gap, whatever the date says.

Most Pis have no clock chip. At boot, fake-hwclock or systemd-timesyncd moves the clock on to the last time that it
saved, so the date looks right and is out by however long the Pi was off. Neither marks the clock as synchronised.
"""

import sys
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from pathlib import Path

from slappad.seating.value import NIGHT_GAP_S

GAP_S = NIGHT_GAP_S
JUMP_S = 60
_CHIP = Path("/sys/class/rtc/rtc0/since_epoch")
#: timesyncd makes it on its first answer of this boot. The kernel forgets within hours of losing the network.
_SYNCHRONISED = Path("/run/systemd/timesync/synchronized")
#: A chip may be kept in local time.
_CHIP_OFF_BY_S = 15 * 3600
_TIME_ERROR = 5
#: More than any `struct timex`. All zeros asks, and changes nothing.
_TIMEX_BYTES = 512


@dataclass(frozen=True, slots=True)
class Moment:
    wall_s: float
    #: Names this run of the kernel. Empty on a system that has no such name.
    boot: str
    uptime_s: float
    #: Whether a clock chip or NTP has set `wall_s`. If not, it is behind by however long the machine was off.
    trusted: bool = True

    @classmethod
    def now(cls) -> "Moment":
        # Unlike the monotonic clock, BOOTTIME goes on while a laptop sleeps.
        uptime_s = time.clock_gettime(time.CLOCK_BOOTTIME) if _boot() else 0.0
        # With no name for the boot, every moment would look like one after a reboot.
        return cls(time.time(), _boot(), uptime_s, not _boot() or clock_is_set())

    @property
    def stored(self) -> tuple[float, str, float]:
        """All that need be kept of it: only the later of two moments is asked whether it is trusted."""
        return self.wall_s, self.boot, self.uptime_s

    def same_boot(self, other: "Moment") -> bool:
        return bool(self.boot) and self.boot == other.boot

    def seconds_since(self, earlier: "Moment") -> float:
        """The wall clock is asked only across a reboot, where nothing else knows."""
        if self.same_boot(earlier):
            return self.uptime_s - earlier.uptime_s
        return max(self.wall_s - earlier.wall_s, self.uptime_s)


class SameNight(Enum):
    SURELY = auto()
    #: The machine has restarted, and cannot tell a power cut from a week away.
    PERHAPS = auto()
    NO = auto()


def same_night(earlier: Moment, now: Moment) -> SameNight:
    # A clock that has not been set can only make the gap look shorter.
    if now.seconds_since(earlier) >= GAP_S:
        return SameNight.NO
    return SameNight.SURELY if now.trusted or now.same_boot(earlier) else SameNight.PERHAPS


@dataclass(frozen=True, slots=True)
class Night:
    #: From 1.
    number: int = 1
    #: None before its first game.
    last_game: Moment | None = None

    def number_at(self, now: Moment) -> int:
        """A night that is in doubt counts as over."""
        over = self.last_game is not None and same_night(self.last_game, now) is not SameNight.SURELY
        return self.number + over

    def in_doubt(self, now: Moment) -> bool:
        return self.last_game is not None and same_night(self.last_game, now) is SameNight.PERHAPS

    def after_game(self, ended: Moment) -> "Night":
        return Night(self.number_at(ended), ended)

    def corrected(self, now: Moment) -> "Night":
        """Redate the last game if the wall clock has been set since, so that a reboot does not see a false gap."""
        last = self.last_game
        if last is None or not now.same_boot(last):
            return self
        wall_s = now.wall_s - now.seconds_since(last)
        return self if abs(wall_s - last.wall_s) < JUMP_S else Night(self.number, replace(last, wall_s=wall_s))


@cache
def _boot() -> str:
    with suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return ""


def clock_is_set() -> bool:
    """By a clock chip or by NTP. A computer that is not Linux is taken to have a chip."""
    return sys.platform != "linux" or _chip_agrees() or _timesyncd_has_set_it() or _kernel_is_synchronised()


@cache
def _chip_agrees() -> bool:
    """Having a chip is not enough: a Pi 5's has no battery unless one is added, and starts again from 1970."""
    try:
        return abs(int(_CHIP.read_text()) - time.time()) < _CHIP_OFF_BY_S
    except (OSError, ValueError):
        return False


def _timesyncd_has_set_it() -> bool:
    try:
        return _SYNCHRONISED.exists()
    except OSError:
        return False


def _kernel_is_synchronised() -> bool:
    import ctypes

    return ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(_TIMEX_BYTES)) in range(_TIME_ERROR)
