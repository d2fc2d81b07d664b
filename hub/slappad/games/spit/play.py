"""The part of a round in which cards are played: moves, misses, and the grace for a pile just lost."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import NamedTuple

from slappad.engine.events import Event, Ignored
from slappad.engine.game import Help
from slappad.engine.sight import Sight, Sights
from slappad.games.spit.controls import Controls
from slappad.games.spit.events import Misfit, Missed, Played, Shifted, Spat, SpitReason
from slappad.games.spit.layout import PILE_ROLES, Layout
from slappad.games.spit.locks import Lock
from slappad.games.spit.view import ColumnView, Move, SideView
from slappad.referee.race import Tie
from slappad.referee.signals import Hit
from slappad.units import seconds_until


class _Covering(NamedTuple):
    seat: int
    covered: str | None
    sight: Sight


class Play:
    def __init__(
        self,
        layout: Layout,
        controls: Controls,
        locks: Mapping[int, Lock],
        sights: Sights,
        grace_ns: int,
        seat_help: Mapping[int, Help] | None = None,
    ) -> None:
        self.layout = layout
        self.controls = controls
        #: The latest spit or useful move, which the hint and the stuck timer count from.
        self.progress = sights.latest
        self.tie_winner: int | None = None
        self._locks = locks
        self._sights = sights
        self._grace_ns = grace_ns
        self._help = seat_help or dict.fromkeys(locks, Help())
        #: Since when each player who has a move to make could have been looking for it.
        self._looking_ns: dict[int, int] = {}
        #: The column of each player's latest miss.
        self._missed: dict[int, int | None] = {}
        self._coverings: tuple[deque[_Covering], ...] = (deque(), deque())

    def spit(self, ns: int) -> Event:
        event = Spat(ns, self.layout.spit())
        for seat in self.layout.sides if self.controls.tidies else ():
            self.layout.tidy(seat)
        self._coverings = (deque(), deque())
        self.progress, self.tie_winner = self._sights.add(ns), None
        self._looking_ns = {}
        return event

    def look_for_moves(self, ns: int) -> bool:
        """The cards have changed. Returns whether either player has a useful move."""
        seats = [seat for seat in self.layout.sides if self.layout.useful_moves(seat)]
        self._looking_ns = {seat: self._looking_ns.get(seat, ns) for seat in seats}
        return bool(seats)

    def pile_wanted(self, hit: Hit) -> int | None:
        """The pile that this hit would play on, as things stand."""
        seat = hit.pad.seat
        move = self._first_legal(seat, self.controls.attempts(self.layout, seat, hit.pad.role))
        lock = self._locks[seat]
        return move.pile if move and hit.ns >= max(lock.until_ns, lock.rest_until_ns) else None

    def hit(self, hit: Hit, tie: Tie | None) -> Event | None:
        seat, role = hit.pad
        attempts = self.controls.attempts(self.layout, seat, role)
        if not attempts:
            acted = self.controls.free_hit(self.layout, seat, role)
            return None if acted else Ignored.of(hit, self.controls.why_no_move(role))
        if hit.ns < self._locks[seat].rest_until_ns:
            return Ignored(hit.ns, seat, role, SpitReason.RESTING)
        move = self._first_legal(seat, attempts)
        if move is None and any(self._just_lost(hit, attempt) for attempt in attempts):
            return Ignored(hit.ns, seat, role, SpitReason.PILE_LOST)
        self.controls.selected.pop(seat, None)
        if move is None:
            return self._miss(hit.ns, seat, attempts)
        return self._make(hit.ns, seat, move, tie)

    def side_view(self, seat: int, now_ns: int, hinting: bool) -> SideView:
        side, lock = self.layout.sides[seat], self._locks[seat]
        return SideView(
            tuple(ColumnView(side.rank(at), each.face_up, each.face_down) for at, each in enumerate(side.columns)),
            len(side.stock),
            self.controls.selected.get(seat),
            next(iter(self.layout.useful_moves(seat)), None) if hinting else None,
            seconds_until(lock.until_ns, now_ns),
            now_ns < lock.rest_until_ns,
            self._missed.get(seat) if now_ns < lock.until_ns and not lock.is_held(now_ns) else None,
            lock.next_miss(self._help[seat].gentle)[1],
        )

    def _miss(self, ns: int, seat: int, attempts: list[Move]) -> Missed:
        side, lock, gentle, move = self.layout.sides[seat], self._locks[seat], self._help[seat].gentle, attempts[0]
        self._missed[seat] = move.column if self.controls.picks_card else None
        card = side.rank(move.column) if self.controls.picks_card else None
        piles = sorted({attempt.pile for attempt in attempts if attempt.pile is not None})
        tops = [self.layout.top(pile) for pile in piles] or [side.rank(move.onto or 0)]
        if self.controls.picks_card and not card:
            reason = Misfit.NO_CARD
        elif not any(tops):
            reason = Misfit.NO_PILE
        else:
            reason = Misfit.NO_STACK if not piles else Misfit.NO_FIT if card else Misfit.NO_CARD_FITS
        lock_ns = lock.miss(ns, gentle)
        return Missed(ns, seat, lock_ns, reason, card, tuple(filter(None, tops)), *lock.next_miss(gentle))

    def _first_legal(self, seat: int, moves: list[Move]) -> Move | None:
        return next((move for move in moves if self.layout.is_legal(seat, move)), None)

    def _just_lost(self, hit: Hit, move: Move) -> bool:
        seat = hit.pad.seat
        rank = self.layout.sides[seat].rank(move.column)
        return move.pile is not None and any(
            by != seat and sight.is_fresh(hit.stamp_ns, self._grace_ns) and self.layout.fits(rank, covered)
            for by, covered, sight in self._coverings[move.pile]
        )

    def _make(self, ns: int, seat: int, move: Move, tie: Tie | None) -> Event:
        side = self.layout.sides[seat]
        card = side.columns[move.column].cards[-1]
        lock, looking_ns = self._locks[seat], self._looking_ns.pop(seat, None)
        # A wait for a lock or a rest says nothing about how quick a player is.
        took_ns = None if looking_ns is None or looking_ns < max(lock.until_ns, lock.rest_until_ns) else ns - looking_ns
        if move.pile is None:
            onto = move.onto or 0
            if side.rank(onto) or side.columns[move.column].face_down:
                self.progress = self._sights.add(ns)
            self.layout.make(seat, move)
            return Shifted(ns, seat, card, move.column + 1, onto + 1)
        self.progress, self.tie_winner = self._sights.add(ns), seat if tie else None
        coverings = self._coverings[move.pile]
        while coverings and not coverings[0].sight.is_fresh(ns, self._grace_ns):
            coverings.popleft()
        coverings.append(_Covering(seat, self.layout.top(move.pile), self.progress))
        self.layout.make(seat, move)
        lock.played()
        lock.rest_until_ns = ns + self._help[seat].rest_ns
        if self.controls.tidies:
            self.layout.tidy(seat)
        return Played(ns, seat, card, PILE_ROLES[move.pile], tie, took_ns)


class Turn(NamedTuple):
    first: Hit
    #: The other player's hit, if it tied with `first` and lost.
    second: Hit | None = None
    tie: Tie | None = None


class HitOrder:
    """Plays hits by stamp, and by the tie rule if the pads cannot tell: each waits until no other can tie with it."""

    def __init__(
        self, wait_ns: int, tied: Callable[[Hit, Hit], bool], break_tie: Callable[[], tuple[int, Tie]]
    ) -> None:
        self.waiting: list[Hit] = []
        self.wait_ns = wait_ns
        self._tied = tied
        self._break_tie = break_tie

    @property
    def due_ns(self) -> int:
        return self.waiting[0].ns + self.wait_ns

    def pop(self) -> Turn:
        first = self.waiting.pop(0)
        for rival in self.waiting:
            if rival.pad.seat != first.pad.seat and not (first.ghost or rival.ghost) and self._tied(first, rival):
                self.waiting.remove(rival)
                seat, tie = self._break_tie()
                return Turn(first, rival, tie) if seat == first.pad.seat else Turn(rival, first, tie)
        return Turn(first)
