"""Spit in time: countdown, play, slam and verdict, round after round.

Invariants: every phase has a deadline once its screen has been shown, except PLAY if `stuck_ms` is 0. The phase is
PLAY only while both players have cards in their columns and one of them has a useful move.
"""

from collections.abc import Sequence
from typing import Any

from slappad.cards import RANKS
from slappad.engine.bots import Bot, Skill
from slappad.engine.chance import Chance
from slappad.engine.events import Dealt, Reason
from slappad.engine.game import Deal, Game, Opening, Page
from slappad.engine.rules import COLUMN_ROLES
from slappad.games.spit.bot import SpitBot
from slappad.games.spit.controls import CONTROLS
from slappad.games.spit.events import Held, Ready, RoundEnded, SlamCalled, SpitReason, Stuck
from slappad.games.spit.layout import PILE_ROLES, Layout
from slappad.games.spit.locks import Lock
from slappad.games.spit.play import HitOrder, Play
from slappad.games.spit.rules import SpitRules
from slappad.games.spit.view import Ending, Phase, PileView, SpitView
from slappad.referee.race import Doubt, Race, Tie, Verdict, break_tie
from slappad.referee.signals import Hit
from slappad.units import earliest, from_ms, next_second, seconds_until

_OWN_PILES = (0, 1)
_HOW = {
    "piles": "Hit a pile that you can play on",
    "columns": "Press a card that fits",
    "select": "Tap a card, then a pile",
}
_TIDY = {
    "piles": "Done for you",
    "columns": "A card's button also stacks pairs and fills gaps",
    "select": "Move a card onto its pair, or into a gap",
}


def lesson(controls: str) -> tuple[Page, ...]:
    return (
        Page("Play your cards", "One higher or lower", ("5", "6", "7")),
        Page("Use one hand", _HOW[controls]),
        Page("Stack and fill", _TIDY[controls]),
        Page("At SLAM!", "Left or right pad: hit the smaller pile"),
    )


class Spit(Game[SpitRules]):
    NAME = "spit"
    TITLE = "Spit"
    BLURB = "Race to play out your cards"
    MENU_RANK = 2
    SEATS = range(2, 3)
    ROLES = PILE_ROLES
    MORE_ROLES = COLUMN_ROLES
    CARDS = RANKS
    RULES = SpitRules
    SCREEN = f"{__package__}.screen"

    def __init__(self, rules: SpitRules, opening: Opening) -> None:
        super().__init__(rules, opening)
        wired = all(self.has_pad(seat, COLUMN_ROLES[0]) for seat in self.seats)
        self.controls = ("columns" if wired else "piles") if rules.controls == "auto" else rules.controls
        self.locks = {seat: Lock(rules) for seat in self.seats}
        self._shuffle = Chance(opening.seed, "deal").shuffled
        self._waits_ns = {
            Phase.COUNTDOWN: from_ms(rules.countdown_ms),
            Phase.PLAY: from_ms(rules.stuck_ms),
            Phase.READY: from_ms(rules.slam_call_ms),
            Phase.SLAM: from_ms(rules.slam_wait_ms),
            Phase.VERDICT: from_ms(rules.verdict_ms),
        }
        self._order = HitOrder(
            self.judge.widest_tie_ns, self._tied, lambda: break_tie(self.seats, self._behind(), self.judge.draw)
        )
        self._round = 0
        self._doubt: Doubt | None = None
        deck = self._shuffle(RANKS * 4)
        self._deal(0, opening.deal.hands if opening.deal else (deck[::2], deck[1::2]))

    @classmethod
    def roles_needed(cls, rules: SpitRules) -> tuple[str, ...]:
        return PILE_ROLES + COLUMN_ROLES if rules.controls in ("columns", "select") else PILE_ROLES

    @classmethod
    def role(cls, seat: int, index: int, face_to_face: bool) -> str:
        """A player's first pad is on their own left, which across the table is seat 1's right."""
        return PILE_ROLES[1 - index if face_to_face and seat == 2 else index]

    @classmethod
    def check_deal(cls, deal: Deal) -> None:
        if deal.pile or not all(deal.hands):
            raise ValueError("in Spit each player needs a card, and there is no pile to deal")

    @classmethod
    def minutes(cls, rules: SpitRules, seats: int) -> float | None:
        # Means of games between bots.
        return min(12, 0.6 * rules.rounds or 12) * (1.35 if rules.pace == "slow" else 1)

    def lesson(self) -> tuple[Page, ...]:
        return lesson(self.controls)

    def bot(self, seat: int, skill: Skill, chance: Chance) -> Bot:
        return SpitBot(self, seat, skill, chance)

    def hit(self, hit: Hit) -> None:
        if self._order.waiting or self.phase is Phase.PLAY:
            self._order.wait_ns = self.judge.widest_tie_ns
            self._order.waiting.append(hit)
        else:
            self._rule_on(hit)

    def deadline(self) -> int | None:
        if self._order.waiting:
            return self._order.due_ns
        if race := self.open_race:
            return race.closes_ns
        return None if self.winner else self._phase_end()

    def expire(self) -> None:
        if self._order.waiting:
            self._rule_on_next()
        elif race := self.open_race:
            self._decide_slam(race)
        elif (ns := self._phase_end()) is not None:
            self._end_phase(ns)

    def is_settling(self) -> bool:
        return bool(self._order.waiting or self.open_race)

    def _phase_end(self) -> int | None:
        if self.phase is Phase.PLAY and not self.rules.stuck_ms:
            return None
        since = self.play.progress if self.phase is Phase.PLAY else self.phase_sight
        return since.after(self._waits_ns[self.phase])

    def _begin(self, phase: Phase, ns: int) -> None:
        self.phase, self.phase_sight = phase, self.sights.add(ns)
        self.play.controls.selected.clear()

    def _end_phase(self, ns: int) -> None:
        match self.phase:
            case Phase.COUNTDOWN:
                self._begin(Phase.PLAY, ns)
                self._new_round = False
                self.events.append(self.play.spit(ns))
                self._check_stuck(ns)
            case Phase.PLAY:
                self._get_unstuck(ns)
            case Phase.READY:
                self._begin(Phase.SLAM, ns)
                self._slam_call = self.phase_sight
                self.events.append(SlamCalled(ns))
            case Phase.SLAM:
                both_out = all(lock.is_mashing for lock in self.locks.values())
                self._end_round(ns, Ending.BOTH_OUT if both_out else Ending.NOBODY_SLAMMED, self._finisher)
                self._doubt = self.doubt_silence(ns, self._slam_call)
            case Phase.VERDICT:
                self._deal(ns, [self._shuffle(side.stock) for side in self.layout.sides.values()])

    def _deal(self, ns: int, hands: Sequence[Sequence[str]]) -> None:
        self.events.append(Dealt(ns, tuple(map(tuple, hands))))
        self.layout = Layout(hands, self.rules.ace_wraps, self.rules.fill == "top")
        self.play = Play(
            self.layout,
            CONTROLS[self.controls](),
            self.locks,
            self.sights,
            from_ms(self.rules.grace_ms),
            self.seat_help,
        )
        for lock in self.locks.values():
            lock.new_round()
        self._round += 1
        self._new_round = True
        self.end_race()
        self._doubt = None
        self._finisher: int | None = None
        self._ending: Ending | None = None
        self._taken: tuple[int, ...] = ()
        #: The piles as they were taken, for the verdict.
        self._last_piles: tuple[PileView, ...] = ()
        self._begin(Phase.COUNTDOWN, ns)

    def _rule_on_next(self) -> None:
        first, second, tie = self._order.pop()
        pile = self.play.pile_wanted(first) if second else None
        self._rule_on(first, tie if second and pile is not None and pile == self.play.pile_wanted(second) else None)
        if second:
            self._rule_on(second)

    def _tied(self, one: Hit, other: Hit) -> bool:
        return self.judge.entry(one, None).raw().ties(self.judge.entry(other, None).raw())

    def _rule_on(self, hit: Hit, tie: Tie | None = None) -> None:
        lock = self.locks[hit.pad.seat]
        if hit.ns < lock.until_ns:
            self.ignore(hit, SpitReason.HELD if lock.is_held(hit.ns) else SpitReason.LOCKED)
        elif self.race and hit.pad.role in PILE_ROLES and not lock.is_mashing:
            self.enter(hit, self._slam_call)
        elif hit.ghost:
            self.ignore(hit, Reason.GHOST)
        elif self.phase is Phase.PLAY and not self.phase_sight.is_fresh(hit.ns, 0):
            self._move(hit, tie)
        elif self.phase in (Phase.READY, Phase.SLAM) and hit.pad.role in PILE_ROLES:
            self._slam(hit)
        elif self.phase in (Phase.COUNTDOWN, Phase.PLAY):
            self.ignore(hit, SpitReason.NOT_IN_PLAY)
        elif lock.is_mashing and self._ending is not Ending.NO_STOCK:
            self.ignore(hit, SpitReason.SAT_OUT)
        else:
            self.ignore(hit, SpitReason.ROUND_OVER if self.phase is Phase.VERDICT else SpitReason.SLAM_PADS)

    def _move(self, hit: Hit, tie: Tie | None) -> None:
        progress = self.play.progress
        if event := self.play.hit(hit, tie):
            self.events.append(event)
        if not self.layout.sides[hit.pad.seat].in_columns:
            self._get_ready(hit.ns, hit.pad.seat)
        elif self.play.progress is not progress:
            self._check_stuck(hit.ns)

    def _check_stuck(self, ns: int) -> None:
        if not self.play.look_for_moves(ns):
            self._get_unstuck(ns)

    def _get_unstuck(self, ns: int) -> None:
        one, two = self.layout.sides.values()
        self.events.append(Stuck(ns, no_stock=not (one.stock or two.stock)))
        if one.stock or two.stock:
            self._begin(Phase.COUNTDOWN, ns)
        elif one.in_columns == two.in_columns:
            self._get_ready(ns, None)
        else:
            self._end_round(ns, Ending.NO_STOCK, 1 if one.in_columns < two.in_columns else 2)

    def _get_ready(self, ns: int, finisher: int | None) -> None:
        self._finisher = finisher
        self._begin(Phase.READY, ns)
        self.events.append(Ready(ns, finisher))
        for seat, lock in self.locks.items():
            lock.release(ns)
            if lock.is_mashing:
                self.events.append(Held(ns, seat, mashing=True))

    def _slam(self, hit: Hit) -> None:
        lock = self.locks[hit.pad.seat]
        if lock.is_mashing:
            self.ignore(hit, SpitReason.MASHING)
        elif self.phase is Phase.READY or self.phase_sight.is_fresh(hit.stamp_ns, 0):
            hold_ns = from_ms(self.rules.early_slam_hold_ms)
            lock.hold(hit.ns + hold_ns)
            self.events.append(Held(hit.ns, hit.pad.seat, mashing=False, hold_ns=hold_ns))
        else:
            self.enter(hit, self._slam_call, [seat for seat in self.seats if not self.locks[seat].is_mashing])

    def behind(self, ns: int) -> dict[int, int]:
        return self._behind()

    def _behind(self) -> dict[int, int]:
        return {seat: side.count for seat, side in self.layout.sides.items()}

    def _decide_slam(self, race: Race) -> None:
        verdict = self.judge.decide(race, self._behind())
        pile = PILE_ROLES.index(race.entries[verdict.winner].hit.pad.role)
        ending = Ending.UNOPPOSED if any(lock.is_mashing for lock in self.locks.values()) else Ending.SLAM
        self._end_round(race.beatable_until_ns, ending, verdict.winner, pile, verdict)

    def _end_round(
        self, ns: int, ending: Ending, seat: int | None, pile: int | None = None, verdict: Verdict | None = None
    ) -> None:
        """`seat` takes `pile`, or without one the smaller pile."""
        sizes = [len(cards) for cards in self.layout.piles]
        if pile is None and sizes[0] != sizes[1]:
            pile = sizes.index(min(sizes))
        own = seat is None or pile in (None, seat - 1)
        self._taken = _OWN_PILES if own else _OWN_PILES[::-1]
        self._last_piles = self.layout.pile_views()
        self.layout.gather(self._taken)
        roles, cards = tuple(PILE_ROLES[at] for at in self._taken), tuple(sizes[at] for at in self._taken)
        self._ending = ending
        self.events.append(RoundEnded(ns, seat, roles, cards, verdict, ending))
        self.tell_finishes(ns, verdict)
        self._begin(Phase.VERDICT, ns)
        for lock in self.locks.values():
            lock.release(ns)
        one, two = self._behind().values()
        if not (one and two) or (0 < self.rules.rounds <= self._round and one != two):
            self.win(ns, 1 if one < two else 2)

    def view(self, now_ns: int) -> SpitView:
        end_ns = self._phase_end()
        countdown = (
            seconds_until(self._waits_ns[Phase.COUNTDOWN], 0) if end_ns is None else seconds_until(end_ns, now_ns)
        )
        hinting = self.phase is Phase.PLAY and not self.play.progress.is_fresh(now_ns, from_ms(self.rules.hint_ms))
        slamming = self.phase in (Phase.READY, Phase.SLAM)
        return SpitView(
            game=self.NAME,
            counts=tuple(self._behind().values()),
            locked=tuple(
                s for s, lock in self.locks.items() if now_ns < lock.until_ns or (slamming and lock.is_mashing)
            ),
            verdict=self.verdict,
            doubt=self._doubt,
            countdown=max(1, countdown) if self.phase is Phase.COUNTDOWN else None,
            resting=self.phase in (Phase.COUNTDOWN, Phase.VERDICT),
            phase=self.phase,
            controls=self.controls,
            sides=tuple(self.play.side_view(seat, now_ns, hinting) for seat in self.seats),
            piles=self._last_piles or self.layout.pile_views(),
            round=self._round,
            rounds=self.rules.rounds,
            new_round=self._new_round,
            finisher=self._finisher,
            taken=self._taken,
            ending=self._ending,
            tie_winner=self.play.tie_winner,
        )

    def next_tick(self, now_ns: int) -> int | None:
        ends = [lock.until_ns for lock in self.locks.values()]
        if self.phase is Phase.COUNTDOWN:
            ends.append(self._phase_end() or 0)
        hint_ns = self.play.progress.after(from_ms(self.rules.hint_ms)) if self.phase is Phase.PLAY else None
        ticks = [next_second(end_ns, now_ns) for end_ns in ends if end_ns > now_ns]
        ticks += [lock.rest_until_ns for lock in self.locks.values() if lock.rest_until_ns > now_ns]
        return earliest(*ticks, hint_ns if hint_ns and hint_ns > now_ns else None)

    def state(self) -> dict[str, Any]:
        sides = self.layout.sides.values()
        return {
            "winner": self.winner,
            "cards": [side.count for side in sides],
            "columns": [[list(column.cards) for column in side.columns] for side in sides],
            "stocks": [list(side.stock) for side in sides],
            "piles": [list(pile) for pile in self.layout.piles],
            "phase": self.phase,
            "round": self._round,
        }
