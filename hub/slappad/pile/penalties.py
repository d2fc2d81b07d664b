"""Whose slaps are ignored after a slip, and for how long."""

from collections import Counter

from slappad.pile.rules import PileRules
from slappad.referee.signals import Hit

#: Each slip is a strike, and a good slap wipes out this many: only blind slapping keeps adding them up.
_STRIKES_A_SLAP = 2
_MOST_DOUBLINGS = 3


class Penalties:
    """`flips` is always how many flips the game has had."""

    def __init__(self, rules: PileRules, forgiven: int = 3) -> None:
        self._forgiven = forgiven
        self._rules = rules
        self._slipped_at: dict[int, int] = {}
        self._banned_through: dict[int, int] = {}
        self._strikes: Counter[int] = Counter()
        self._slapped_well_at: dict[int, int] = {}

    def forgive(self, seat: int, flips: int) -> bool:
        """Count a helped player's slip as free, unless they have had too many."""
        if self._strikes[seat] >= self._forgiven:
            return False
        self._strikes[seat] += 1
        self._slipped_at[seat] = flips
        return True

    def slip(self, seat: int, flips: int, paid: bool) -> int:
        """Returns how many flips the slipper must sit out."""
        rules = self._rules
        last, self._slipped_at[seat] = self._slipped_at.get(seat), flips
        self._strikes[seat] += 1
        doublings = self._strikes[seat] - rules.mash_strikes + 1 if rules.mash_strikes else 0
        again = last is not None and flips - last <= rules.mash_window_flips
        if not rules.mash_ban_flips or (paid and not again and doublings <= 0):
            return 0
        ban_flips = rules.mash_ban_flips << min(max(doublings, 0), _MOST_DOUBLINGS)
        self._banned_through[seat] = flips + ban_flips
        return ban_flips

    def slapped_well(self, hit: Hit, flips: int) -> None:
        seat = hit.pad.seat
        if not hit.ghost and self._slapped_well_at.get(seat) != flips:
            self._slapped_well_at[seat] = flips
            self._strikes[seat] = max(0, self._strikes[seat] - _STRIKES_A_SLAP)

    def just_slipped(self, seat: int, flips: int) -> bool:
        # A take need not end this: once its verdict is down, there is nothing to slap until the next flip.
        return self._slipped_at.get(seat) == flips

    def is_banned(self, seat: int, flips: int) -> bool:
        return flips <= self._banned_through.get(seat, -1)

    def has_struck_out(self, seat: int, flips: int) -> bool:
        """Banned for too many strikes, and not just for two slips close together."""
        return 0 < self._rules.mash_strikes <= self._strikes[seat] and self.is_banned(seat, flips)

    def may_slap(self, seat: int, flips: int) -> bool:
        return not (self.just_slipped(seat, flips) or self.is_banned(seat, flips))

    def flips_left(self, seat: int, flips: int) -> int:
        return max(0, self._banned_through.get(seat, 0) - flips)
