"""A pile game in time: what each hit means, and what the hub does when nobody acts.

Invariants: once the newest card has been shown, there is a deadline until the game is won, unless the rules have
the hub wait for a flip for ever. While a race is undecided or its verdict is up, no card moves.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from functools import partial
from typing import Any, ClassVar, TypeVar

from slappad.cards import DECK, RANKS
from slappad.engine.bots import Bot, Skill
from slappad.engine.chance import Chance
from slappad.engine.events import Dealt, Doubted, Reason
from slappad.engine.game import Game, Opening, Page
from slappad.engine.rules import Rules
from slappad.pile.bot import PileBot
from slappad.pile.events import Claim, Flipped, PileReason, Slipped, Took, WentOut
from slappad.pile.flow import Flow, deal
from slappad.pile.layers import Layer, Layers
from slappad.pile.patterns import Patterns, Slap, label
from slappad.pile.penalties import Penalties
from slappad.pile.rules import FLIP, SLAP, PileRules
from slappad.pile.view import PileGameView
from slappad.referee.race import Doubt, Race, Verdict
from slappad.referee.signals import Hit
from slappad.units import SECOND, from_ms, next_second, seconds_until

V = TypeVar("V", bound=PileGameView)
R = TypeVar("R", bound=PileRules)
Timer = tuple[int, Callable[[int], None]]


class TimeLimit:
    """The clock of a timed game, which stands still while a player stalls.

    `stall_ns` is when the wait for the coming flip turns into stalling, or None if no flip is awaited.
    """

    def __init__(self, limit_ns: int) -> None:
        self._up_ns = limit_ns
        self._wound_ns = 0

    def wind(self, now_ns: int, stall_ns: int | None) -> None:
        """Give back the time stalled so far. Call it before anything that may change `stall_ns`."""
        self._up_ns, self._wound_ns = self.up_ns(now_ns, stall_ns), max(now_ns, self._wound_ns)

    def up_ns(self, now_ns: int, stall_ns: int | None) -> int:
        """When time is up, if there is no more stalling after `now_ns`."""
        if stall_ns is None or self.runs_out_by(stall_ns):
            return self._up_ns
        return self._up_ns + max(0, now_ns - max(stall_ns, self._wound_ns))

    def runs_out_by(self, stall_ns: int) -> bool:
        return self._up_ns <= max(stall_ns, self._wound_ns)


class PileGame(Game[R]):
    """A whole game, given a `NAME`, a `TITLE` and `SLAPS`."""

    #: Unless the second is "flip", the hub flips for everyone.
    ROLES = (SLAP, FLIP)
    HAS_DEALER = True
    RULES: ClassVar[type[Rules]] = PileRules
    SCREEN = "slappad.pile.screen"
    CARDS: ClassVar[tuple[str, ...]] = RANKS
    DECK: ClassVar[Sequence[str]] = DECK
    #: Where several fit, the earliest counts.
    SLAPS: ClassVar[Sequence[Slap]] = ()
    #: How many flips each challenge card demands of the next player. A card of 0 cancels any challenge.
    CHALLENGES: ClassVar[Mapping[str, int]] = {}
    #: A helped child's slips are free up to this many strikes. The rarer the patterns that wipe them out, the more.
    FORGIVEN_STRIKES: ClassVar[int] = 8

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "DECK" in vars(cls) and "CARDS" not in vars(cls):
            cls.CARDS = tuple(dict.fromkeys(cls.DECK))

    def __init__(self, rules: R, opening: Opening) -> None:
        super().__init__(rules, opening)
        dealt = opening.deal or deal(self.deck(), len(self.seats), Chance(opening.seed, "deal"))
        self.events.append(Dealt(0, tuple(map(tuple, dealt.hands)), tuple(dealt.pile)))
        self._patterns = Patterns(self.slaps())
        self.flow = Flow(rules, dealt, opening.lead, self._patterns, self.CHALLENGES)
        self.layers = Layers(from_ms(rules.reaction_floor_ms), self._patterns)
        self.layers.restart(self.sights.add(0), self.flow.pile, self.flow.out)
        #: The take whose verdict is up.
        self.take: Took | None = None
        self._matched: tuple[int, ...] = ()
        self._verdict_end_ns = 0
        self._doubt: Doubt | None = None
        self._penalties = Penalties(rules, self.FORGIVEN_STRIKES)
        self._penalties_outlast_a_flip = opening.rulebook >= 4
        #: What each slap in the open race was judged on.
        self._slapped: dict[int, Layer] = {}
        self._pace = Chance(opening.seed, "pace")
        self._one_pad_wait_ns = self._draw_one_pad_wait()
        limit_ns = round(rules.time_limit_s * SECOND)
        self._limit = TimeLimit(limit_ns) if limit_ns else None
        #: In a timed game, the seats that left a flip to the hub and have not touched their flip pad since.
        self._stalling: set[int] = set()
        self._overtime = False
        self._laid = 0
        self._slip: Slipped | None = None
        self._too_late: int | None = None
        self._muzzled: int | None = None

    # What a game may replace.

    def deck(self) -> Sequence[str]:
        return self.DECK

    def slaps(self) -> Sequence[Slap]:
        return self.SLAPS

    def no_pattern(self) -> str:
        """Up to 17 letters for a player who has slipped, on the pile as it is."""
        return "No match"

    def has_won(self, seat: int) -> bool:
        """Asked as that seat takes a pile. The last player in wins in any case."""
        return self._limit is None and len(self.flow.hands[seat]) == sum(self.flow.counts)

    def challenge_pages(self) -> tuple[Page, ...]:
        """For the lesson."""
        cards = tuple(card for card, flips in self.CHALLENGES.items() if flips)
        flips = ", ".join(str(self.CHALLENGES[card]) for card in cards)
        return (Page("Challenge cards", f"win after {flips} flips", cards),) if cards else ()

    @classmethod
    def whole_minutes(cls, rules: R, seats: int) -> float | None:
        """How long medium bots take to play to the last card at the normal pace, if that is known."""
        return None

    # What the table asks.

    @classmethod
    def minutes(cls, rules: R, seats: int) -> float | None:
        limit, whole = rules.time_limit_s / 60 or None, cls.whole_minutes(rules, seats)
        if whole is None or not rules.knock_out:
            return limit
        whole *= 1.6 if rules.pace == "slow" else 1
        return min(whole, limit or whole)

    def lesson(self) -> tuple[Page, ...]:
        flip_pads = all(self.has_pad(seat, FLIP) for seat in self.seats)
        return (
            *(Page(slap.heading or f"Slap: {label(slap.name)}", slap.text, slap.example) for slap in self.slaps()),
            *self.challenge_pages(),
            Page("Tap flip button" if flip_pads else "Watch closely", "Bad slaps cost a card"),
        )

    def bot(self, seat: int, skill: Skill, chance: Chance) -> Bot:
        return PileBot(self, seat, skill, chance)

    def hit(self, hit: Hit) -> None:
        self._wind(hit.ns)
        role = hit.pad.role
        why_not = self._slap(hit) if role == self.ROLES[0] else self._flip_pad(hit) if role == FLIP else Reason.NO_USE
        if why_not:
            self.ignore(hit, why_not)

    def may_flip_from(self) -> int | None:
        """When a flip by the player on turn starts to count, if one can just now."""
        if self.winner or self.take or self.race or self.flow.last_in or self.flow.flipper is None:
            return None
        layer = self.layers.latest
        guard_ns = layer.sight.after(from_ms(self.rules.flip_guard_ms) if layer.in_play else 0)
        if guard_ns is None:
            return None
        return max(guard_ns, self._verdict_end_ns, self._held_until() or 0)

    def deadline(self) -> int | None:
        timer = self._timer()
        return timer[0] if timer else None

    def expire(self) -> None:
        if timer := self._timer():
            self._wind(timer[0])
            timer[1](timer[0])

    def is_settling(self) -> bool:
        return self.open_race is not None or (self.winner is None and self.flow.last_in is not None)

    def _held_until(self) -> int | None:
        """If a game's own rule holds up play on the newest card, until when."""
        return None

    def _flip_pad(self, hit: Hit) -> StrEnum | None:
        """Returns why the hit does nothing, if so."""
        seat = hit.pad.seat
        if hit.ghost:
            return Reason.GHOST
        self._stalling.discard(seat)
        from_ns = self.may_flip_from()
        if from_ns is None or seat != self.flow.flipper:
            return self._why_no_flip(seat)
        if hit.ns < from_ns:
            return PileReason.EARLY_FLIP
        self._flip(seat, hit.ns, automatic=False)
        return None

    def _why_no_flip(self, seat: int) -> PileReason:
        if not self.flow.hands[seat]:
            return PileReason.EMPTY_HAND
        if self.take or self.winner:
            return PileReason.RESULT_UP
        if self.flow.flipper is None:
            return PileReason.NOTHING_OWED
        return PileReason.UNSETTLED if seat == self.flow.flipper else PileReason.NOT_THEIR_TURN

    def _slap(self, hit: Hit) -> StrEnum | None:
        """Returns why the hit does nothing, if so."""
        seat, seen = hit.pad.seat, self.layers.seen(hit.stamp_ns)
        if self._penalties.is_banned(seat, self.flow.flips):
            return PileReason.BANNED
        if self.take:
            return self._slap_after_take(hit, self.take)
        if self._penalties.just_slipped(seat, self.flow.flips):
            return PileReason.JUST_SLIPPED
        if self.winner or seat in seen.out:
            return PileReason.OUT if seat in seen.out else Reason.GAME_OVER
        if not seen.in_play:
            return PileReason.DEALT if seen.top else PileReason.NO_CARD
        if self._penalties_outlast_a_flip and not self._penalties.may_slap(seat, seen.flips):
            return PileReason.BANNED if self._penalties.is_banned(seat, seen.flips) else PileReason.JUST_SLIPPED
        if hit.ghost and not (self.race and seen.pattern):
            return Reason.GHOST
        if seen.pattern:
            return self._slap_pattern(hit, seen)
        if self.race or (seen.covers_pattern and seen.sight.is_fresh(hit.stamp_ns, from_ms(self.rules.late_ms) + 1)):
            self._too_late = self._too_late if self.race else seat
            return PileReason.COVERED
        self._slip_up(hit, early=seen is not self.layers.latest)
        return None

    def _slap_after_take(self, hit: Hit, take: Took) -> StrEnum | None:
        if self.race and hit.pad.seat not in self._slapped[take.seat].out and not self.race.has_hit(hit.pad.seat):
            self._penalties.slapped_well(hit, self.flow.flips)
            self.enter(hit, self._slapped[take.seat].cue)
            return None
        if not self.race and hit.stamp_ns < take.ns and not hit.ghost:
            self.events.append(Doubted(hit.ns, Doubt.LATE))
        return PileReason.TAKEN

    def _slap_pattern(self, hit: Hit, seen: Layer) -> StrEnum | None:
        seat = hit.pad.seat
        if not hit.ghost:
            self._slapped.setdefault(seat, seen)
        rivals = [
            each for each in self.seats if each not in seen.out and self._penalties.may_slap(each, self.flow.flips)
        ]
        self._penalties.slapped_well(hit, self.flow.flips)
        self.enter(hit, seen.cue, rivals)
        return None

    def _slip_up(self, hit: Hit, early: bool) -> None:
        seat, latest = hit.pad.seat, self.layers.latest
        under, words = self.rules.penalty_under or latest.pattern is not None, self.no_pattern()
        forgiven = self.seat_help[seat].gentle and self._penalties.forgive(seat, self.flow.flips)
        card = None if forgiven else self.flow.pay(seat, under)
        ban_flips = 0 if forgiven else self._penalties.slip(seat, self.flow.flips, paid=card is not None)
        reaction_ns = self.judge.entry(hit, latest.sight.shown_ns).reaction_ns
        under = under and card is not None
        self._slip = Slipped(hit.ns, seat, card, under, early, reaction_ns, ban_flips, forgiven, words)
        self.events.append(self._slip)
        if card:
            put_out = self.flow.drop_out(seat)
            self._lay(hit.ns, under)
            self.events += [WentOut(hit.ns, other) for other in put_out]

    def _flip(self, seat: int, ns: int, automatic: bool = True) -> None:
        struck_out = self._penalties.has_struck_out(seat, self.flow.flips + 1)
        put_out = self.flow.flip(seat, munches=not struck_out)
        if automatic and self._limit and self.rules.stall_ms:
            self._stalling.add(seat)
        self._slip = None
        self._lay(ns, under=False)
        self._muzzled = seat if struck_out and self.CHALLENGES.get(self.flow.pile[-1]) else None
        self.events.append(Flipped(ns, seat, self.flow.pile[-1], automatic))
        self.events += [WentOut(ns, other) for other in put_out]
        # If the flip covered a pattern, a slap already on its way can still save the player that it put out.
        if (last := self.flow.last_in) and not self.layers.previous.pattern:
            self._outlast(last, ns)

    def _lay(self, ns: int, under: bool) -> None:
        self.layers.add(self.sights.add(ns), self.flow.pile, self.flow.out, under, self.flow.flips)
        self._laid += not under
        self._too_late = None
        self._one_pad_wait_ns = self._draw_one_pad_wait()

    def _draw_one_pad_wait(self) -> int:
        spread = self.rules.one_pad_spread
        return from_ms(self.rules.one_pad_flip_ms * self._pace.between(1 - spread, 1 + spread))

    def _timer(self) -> Timer | None:
        if race := self.open_race:
            return self._race_timer(race)
        timer = (self._verdict_end_ns, self._clear_verdict) if self.take else self._play_timer()
        if not self._limit or self._overtime or self.winner or not (timer or self.may_flip_from() is not None):
            return timer
        up_ns = self._limit.up_ns(0, None)
        if timer and timer[0] < up_ns:
            return timer
        if (stall_ns := self._stall_ns()) is None or self._limit.runs_out_by(stall_ns):
            return up_ns, self._call_time
        return timer

    def _stall_ns(self) -> int | None:
        """When the wait for a player's own flip stops the clock."""
        if not self.rules.stall_ms or (from_ns := self.may_flip_from()) is None:
            return None
        if not ((flipper := self.flow.flipper) and self.has_pad(flipper, FLIP)):
            return None
        return from_ns + from_ms(self.rules.stall_ms)

    def _wind(self, ns: int) -> None:
        if self._limit:
            self._limit.wind(ns, self._stall_ns())

    def _play_timer(self) -> Timer | None:
        layer, flipper = self.layers.latest, self.flow.flipper
        if self.winner or layer.sight.shown_ns is None:
            return None
        if last := self.flow.last_in:
            return layer.sight.shown_ns + from_ms(self.rules.reaction_floor_ms), partial(self._outlast, last)
        since_ns = max(layer.sight.shown_ns, self._verdict_end_ns)
        held_ns = self._held_until() or 0
        if flipper is None:
            return max(since_ns + from_ms(self.rules.munch_ms), held_ns), self._claim
        wait_ns = from_ms(self.rules.auto_flip_ms) if self.has_pad(flipper, FLIP) else self._one_pad_wait_ns
        if flipper in self._stalling:
            wait_ns = min(wait_ns, self._one_pad_wait_ns)
        return (max(since_ns + wait_ns, held_ns), partial(self._flip, flipper)) if wait_ns else None

    def _race_timer(self, race: Race) -> Timer:
        return race.closes_ns, partial(self._decide, race)

    def _decide(self, race: Race, _: int) -> None:
        verdict = self.judge.decide(race, {seat: -len(hand) for seat, hand in self.flow.hands.items()})
        layer = self._slapped[verdict.winner]
        self._take(max(race.beatable_until_ns, layer.calls.shout_ns or 0), verdict.winner, Claim.SLAP, layer, verdict)

    def _claim(self, ns: int) -> None:
        claim = Claim.MUNCHER if self.flow.challenge else Claim.LAST_CARD
        self._take(ns, self.flow.claimant, claim, self.layers.latest, None)

    def _take(self, ns: int, seat: int, claim: Claim, layer: Layer, verdict: Verdict | None) -> None:
        pattern, top = layer.pattern if verdict else None, layer.top
        places = self._patterns.by_name[pattern].places if pattern else ()
        if 0 in places and layer.first:
            top = (layer.first, *top[min(places) :]) if min(places) else (layer.first,)
        self._matched = tuple(-1 - place if place else len(top) - 1 for place in places)
        self.take = Took(ns, seat, len(self.flow.pile), claim, top, pattern, verdict)
        self._verdict_end_ns = ns + from_ms(self.rules.verdict_ms)
        self._slip = self._too_late = self._muzzled = None
        self.events.append(self.take)
        self.tell_finishes(ns, verdict)
        if layer.pattern and not verdict:
            self._doubt = self.doubt_silence(ns, layer.cue)
        self.events += [WentOut(ns, other) for other in self.flow.take(seat)]
        self.layers.restart(self.sights.add(ns), self.flow.pile, self.flow.out)
        if self.flow.last_in or self.has_won(seat):
            self.win(ns, seat)
        elif self._overtime:
            self._call_time(ns)

    def _clear_verdict(self, _: int) -> None:
        self.end_race()
        self.take = self._doubt = None
        self._slapped, self._matched = {}, ()

    def _outlast(self, seat: int, ns: int) -> None:
        self.flow.take(seat)
        self.win(ns, seat)

    def _call_time(self, ns: int) -> None:
        self._overtime = True
        if leader := self.flow.leader:
            self.win(ns, leader)

    def view(self, now_ns: int) -> PileGameView:
        return self._view_as(PileGameView, now_ns)

    def _view_as(self, kind: type[V], now_ns: int, **more: Any) -> V:
        """For a game whose view has `more` fields."""
        flips, challenge, pile, layer = self.flow.flips, self.flow.challenge, self.flow.pile, self.layers.latest
        return kind(
            game=self.NAME,
            counts=self.flow.counts,
            turn=None if self.winner else self.flow.flipper,
            locked=tuple(seat for seat in self.seats if self._penalties.is_banned(seat, flips)),
            verdict=self.verdict,
            doubt=self._doubt,
            resting=self.take is not None or not layer.in_play,
            top=layer.top,
            depth=self._patterns.depth,
            penalties=layer.penalties,
            needs_first=self._patterns.needs_first,
            first=layer.first if len(pile) - pile.first > len(layer.top) else None,
            pile_size=len(pile),
            laid=self._laid,
            out=tuple(sorted(self.flow.out)),
            muncher_owner=challenge.owner if challenge else None,
            owed=challenge.owed if challenge else 0,
            take=self.take,
            matched=self._matched,
            slip=self._slip,
            muzzled=self._muzzled,
            too_late=self._too_late,
            ban_flips=tuple(self._penalties.flips_left(seat, flips) for seat in self.seats),
            seconds_left=seconds_until(self._limit.up_ns(now_ns, self._stall_ns()), now_ns) if self._limit else None,
            **more,
        )

    def next_tick(self, now_ns: int) -> int | None:
        stall_ns = self._stall_ns() if self._limit else None
        if not self._limit or (stall_ns is not None and now_ns >= stall_ns):
            return None
        up_ns = self._limit.up_ns(now_ns, stall_ns)
        return next_second(up_ns, now_ns) if now_ns < up_ns else None

    def state(self) -> dict[str, Any]:
        return {
            "winner": self.winner,
            "cards": list(self.flow.counts),
            "hands": [list(hand) for hand in self.flow.hands.values()],
            "pile": list(self.flow.pile),
            "turn": None if self.winner else self.flow.turn,
            "out": sorted(self.flow.out),
        }
