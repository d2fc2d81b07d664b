"""One pad's state: when a movement is a new hit, and when the pad is too faulty to play."""

from collections import deque

from slappad.referee.signals import Fault
from slappad.referee.stamps import MS, SECOND

STUCK_NS = 5 * SECOND
#: Ringing dies in about 120 ms, and nobody keeps up 15 hits a second for long.
CHATTER_NS = 2 * SECOND
CHATTER_HITS = 30
RECOVERY_NS = SECOND
#: A hand keeps a button closed for this long. A contact that scrapes as it is slowly let go does not.
FIRM_NS = 30 * MS
_SLOW_RELEASE_NS = 150 * MS
#: A contact can reopen for 43 ms under a hand. A hand that leaves is away for longer, the more so after resting.
_AWAY_DRUMMING_NS, _AWAY_RESTED_NS = 48 * MS, 70 * MS


class Debouncer:
    """A movement begins with the first edge after a quiet time, and makes at most one hit.

    With no `repeat_ns` the contact is taken to be a clean one, like a key's. `holds`: a hand can hold it closed.
    """

    def __init__(self, quiet_ns: int, repeat_ns: int = 0, holds: bool = False) -> None:
        self.fault: Fault | None = None
        self.pressed_ns: int | None = None
        self.down = False
        self._quiet_ns = quiet_ns
        self._repeat_ns = repeat_ns
        self._holds = holds and repeat_ns > 0
        self._muted = False
        self._changed_ns: int | None = None
        self._closed_ns = self._noisy_since_ns = 0
        #: When the hand came down. Openings too short for it to have left do not count.
        self._rested_ns = 0
        self._armed_ns: int | None = None
        #: The latest press was held firmly, so its release may be a slow one.
        self._was_held = False
        self._movements: deque[int] = deque(maxlen=CHATTER_HITS)

    def begins(self, ns: int, down: bool) -> bool:
        """Whether this edge may begin a press. On a pad that is up, either direction may: the kernel can misread it."""
        return self._is_quiet(ns) and not self._muted and (down or not self.down)

    def is_armed(self, ns: int) -> bool:
        """Whether a press now would be a new movement of the hand, and not a rebound or a contact closing again."""
        return self._armed_ns is None or ns >= self._armed_ns

    def is_letting_go(self, ns: int) -> bool:
        """Whether an edge now may be part of a release, so that only a firm press is a new one."""
        lately = self._changed_ns is not None and ns - self._changed_ns < _SLOW_RELEASE_NS
        return self._holds and (self.down or (self._was_held and lately))

    def is_firm(self, ns: int) -> bool:
        return self.down and ns - self._closed_ns >= FIRM_NS

    def edge(self, ns: int, down: bool, hit: bool | None = None) -> bool:
        """Take in an edge, and return whether it is a hit. Unless told, it asks for no proof."""
        quiet, begins = self._is_quiet(ns), self.begins(ns, down)
        if hit is None:
            hit = begins and self.is_armed(ns)
        if self._holds and not down and self._is_under_a_hand(ns):
            away_ns = min(max((ns - self._rested_ns) // 4, _AWAY_DRUMMING_NS), _AWAY_RESTED_NS)
            self._armed_ns, self._was_held = max(self._armed_ns or 0, ns + away_ns), True
        if hit or (down and not self.down):
            self._closed_ns = ns
            if hit or ns - (self._changed_ns or 0) >= _AWAY_DRUMMING_NS:
                self._rested_ns = ns
        self.down, self._changed_ns = down, ns
        if quiet:
            self._noisy_since_ns = ns
        if hit:
            self.pressed_ns, self._armed_ns, self._was_held = ns, ns + self._repeat_ns, False
            # Its release had been lost.
            self.fault = None if self.fault is Fault.STUCK and down else self.fault
        if begins:
            self._movements.append(ns)
        rattling = begins and len(self._movements) == CHATTER_HITS and ns - self._movements[0] < CHATTER_NS
        if rattling or ns - self._noisy_since_ns >= CHATTER_NS:
            self.fault = Fault.CHATTERING
        return hit

    def rearm(self) -> None:
        """The latest hit may have been no movement of a hand at all."""
        self._armed_ns = None

    def level(self, ns: int, down: bool) -> None:
        if down != self.down or self._muted:
            self._changed_ns = self._closed_ns = self._rested_ns = self._noisy_since_ns = ns
            self.pressed_ns = None
        self.down, self._muted = down, False

    def mute(self) -> None:
        self._muted, self.fault = True, Fault.CHATTERING

    def deadline(self) -> int | None:
        """When the pad's health changes if no edge comes first."""
        if self._changed_ns is None or self._muted:
            return None
        if self.down:
            return None if self.fault is Fault.STUCK else self._changed_ns + STUCK_NS
        return self._changed_ns + RECOVERY_NS if self.fault else None

    def expire(self) -> None:
        self.fault = Fault.STUCK if self.down else None
        self._movements.clear()

    def _is_under_a_hand(self, ns: int) -> bool:
        """Closed firmly, or closed again before the hand that held it could have left, however briefly."""
        return self.is_firm(ns) or (self.down and self._was_held and not self.is_armed(self._closed_ns))

    def _is_quiet(self, ns: int) -> bool:
        return self._changed_ns is None or ns - self._changed_ns >= self._quiet_ns
