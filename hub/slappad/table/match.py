"""Runs one game on its own clock. Live play, bots, replay and resuming all go through here.

Invariant: what happens depends only on the inputs and their times, never on the order in which they were
submitted or on how `advance` was stepped. At one instant timers come first, then inputs in a fixed order.
Whatever goes wrong in a game or its bots leaves here as `GameFailed`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import wraps
from heapq import heappop, heappush
from itertools import count
from typing import Any, Concatenate, ParamSpec, TypeVar

from slappad.deprecated import OldAttribute, old_keywords
from slappad.engine.bots import SKILLS, Bot
from slappad.engine.chance import Chance
from slappad.engine.events import Event, Won
from slappad.engine.game import Page
from slappad.engine.plain import plain
from slappad.engine.view import GameView
from slappad.engine.why import Explanations
from slappad.referee.signals import Hit, Loss, Pad
from slappad.table.guard import GameFailed, Mistake, StepLimit, check_event, check_seat, check_view
from slappad.table.header import Header
from slappad.table.inputs import Input, Listening, NewHandicap, NewHelp, Shout, Shown, WiderTies
from slappad.units import SECOND, earliest

_ORDER = {kind: rank for rank, kind in enumerate((Shown, Loss, Listening, NewHandicap, NewHelp, WiderTies, Shout, Hit))}
_NO_PAD = Pad(0, "")
#: A hundred times what the longest of our own games takes.
_MOST_STEPS_TO_END = 1_000_000

P = ParamSpec("P")
T = TypeVar("T")


def _guarded(method: Callable[Concatenate["Match", P], T]) -> Callable[Concatenate["Match", P], T]:
    @wraps(method)
    def call(self: "Match", /, *arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return method(self, *arguments, **keywords)
        except (Exception, SystemExit) as error:
            raise self._failure(error) from error

    return call


class Match:
    terms = OldAttribute("header")

    @old_keywords(terms="header")
    def __init__(self, header: Header) -> None:
        self.header = header
        #: Everything up to this time has happened.
        self.now_ns = -1
        self._bots: list[Bot] = []
        self._waiting: list[tuple[int, int, Pad, int, Input]] = []
        self._arrivals = count()
        self.explanations = Explanations()
        self._steps = StepLimit()
        self._view_checked = self._won = False
        try:
            self.game = header.new_game()
        except (Exception, SystemExit) as error:
            raise GameFailed(header.kind, error) from error

    @_guarded
    def seat_bots(self, *bots: Bot) -> None:
        """Let bots play: these, and the header's. A replay has their hits already, and does not call this."""
        for seat, seated in self.header.seated.items():
            if seated.bot:
                skill = SKILLS[seated.bot].at(self.game.rules.pace)
                self._bots.append(self.game.bot(seat, skill, Chance(self.header.seed, f"bot {seat}")))
        self._bots += bots
        for bot in self._bots:
            bot.look(max(0, self.now_ns))

    def submit(self, item: Input) -> None:
        """An input whose moment has passed happens next instead."""
        ns = max(item.ns, self.now_ns + 1)
        if ns != item.ns:
            item = replace(item, ns=ns, late_ns=ns - item.stamp_ns) if isinstance(item, Hit) else replace(item, ns=ns)
        pad = item.pad if isinstance(item, Hit) else _NO_PAD
        heappush(self._waiting, (ns, _ORDER[type(item)], pad, next(self._arrivals), item))

    @_guarded
    def deadline(self) -> int | None:
        """When something next happens, if no input comes first."""
        due_ns = earliest(self.game.deadline(), self._waiting[0][0] if self._waiting else None, self._next_wake())
        return None if due_ns is None else max(due_ns, self.now_ns + 1)

    @_guarded
    def view(self, now_ns: int) -> GameView:
        view, explanations = self.game.view(now_ns), self.explanations.at(now_ns)
        if not self._view_checked:
            check_view(view, self.header.seated)
            self._view_checked = True
        return replace(view, explanations=explanations) if explanations else view

    @_guarded
    def next_tick(self, now_ns: int) -> int | None:
        """When the view next changes with time alone."""
        if (tick_ns := self.game.next_tick(now_ns)) is not None and tick_ns <= now_ns:
            raise Mistake("`next_tick` must give a later time than it is given, or None")
        return earliest(tick_ns, self.explanations.next_tick(now_ns))

    @_guarded
    def state(self) -> dict[str, Any]:
        return dict(plain(self.game.state()))

    @_guarded
    def lesson(self) -> tuple[Page, ...]:
        return tuple(self.game.lesson())

    @_guarded
    def behind(self, now_ns: int) -> Mapping[int, int]:
        behind = self.game.behind(now_ns)
        return {seat: behind[seat] for seat in self.header.seated}

    def advance(self, until_ns: int) -> Iterator[Input | Event]:
        """Each input as it is applied, and each event as it happens."""
        try:
            yield from self._advance(until_ns)
        except (Exception, SystemExit) as error:
            raise self._failure(error) from error

    def _advance(self, until_ns: int) -> Iterator[Input | Event]:
        game = self.game
        while True:
            if game.events:
                events, game.events = game.events, []
                self._take(events)
                yield from events
            if game.winner is not None:
                check_seat(game.winner, self.header.seated, "the winner")
            timer_ns, wake_ns = game.deadline(), self._next_wake()
            input_ns = self._waiting[0][0] if self._waiting else None
            ns = earliest(timer_ns, wake_ns, input_ns)
            if ns is None or ns > until_ns:
                break
            self._view_checked = False
            if ns == timer_ns:
                self.now_ns = max(self.now_ns, ns)
                self._steps.step(self.now_ns, by_bot=False)
                game.expire()
            elif ns == wake_ns:
                self._steps.step(ns, by_bot=True)
                self._wake_bots(ns)
                continue
            else:
                self.now_ns = ns
                item = heappop(self._waiting)[-1]
                if self._apply(item):
                    yield item
            for bot in self._bots:
                self._look(bot, self.now_ns)
        self.now_ns = max(self.now_ns, until_ns)

    def settle(self) -> Iterator[Input | Event]:
        """No more hits will come: decide whatever was only waiting for one."""
        while self.game.is_settling() and (due_ns := self.deadline()) is not None:
            yield from self.advance(due_ns)

    def play_out(self, limit_ns: int) -> tuple[int | None, int]:
        """Let the bots play to the end. Returns the winner, and how long it took."""
        while (due_ns := self.deadline()) is not None and due_ns <= limit_ns:
            for item in self.advance(min(due_ns + 60 * SECOND, limit_ns)):
                if isinstance(item, Won):
                    return item.seat, item.ns
            if self._steps.total > _MOST_STEPS_TO_END:
                break
        return None, limit_ns

    def _failure(self, error: BaseException) -> GameFailed:
        if not self._won:
            # Nobody is to take it for a game that was won.
            self.game.winner = None
        return error if isinstance(error, GameFailed) else GameFailed(self.header.kind, error)

    def _take(self, events: list[Event]) -> None:
        for event in events:
            check_event(event, self.header.seated)
            if event.fresh_start:
                self.explanations.clear()
            elif event.doer:
                self.explanations.withdraw(event.doer)
            # What a bot does for nothing is news to nobody.
            if why := event.explain():
                check_seat(why.seat, self.header.seated, "the seat of an explanation")
                if why.costly or not self.header.seated[why.seat].bot:
                    self.explanations.add(event.ns, why)
        self._won = self._won or any(isinstance(event, Won) for event in events)

    def _next_wake(self) -> int | None:
        if self.game.winner:
            return None
        return earliest(*[bot.wake_ns for bot in self._bots])

    def _wake_bots(self, ns: int) -> None:
        for bot in self._bots:
            if bot.wake_ns == ns:
                if role := bot.act(ns):
                    if role not in self.header.roles:
                        raise Mistake(f"a bot hit {role!r}, which is not one of its ROLES")
                    self.submit(Hit(Pad(bot.seat, role), ns, bot=True))
                    # It looks again once its hit has landed.
                    if bot.wake_ns == ns:
                        bot.wake_ns = None
                else:
                    self._look(bot, ns)

    @staticmethod
    def _look(bot: Bot, ns: int) -> None:
        bot.look(ns)
        if bot.wake_ns is not None and bot.wake_ns <= ns:
            bot.wake_ns = ns + 1

    def _apply(self, item: Input) -> bool:
        """Returns whether it is worth recording."""
        game = self.game
        match item:
            case Hit():
                game.hit(item)
            case Shown(ns, card):
                if not game.sights.is_news(card):
                    return False
                game.sights.shown(card, ns)
            case Loss():
                game.loss(item)
            case Shout(ns):
                game.shout(ns)
            case Listening(on=on):
                game.hears_shouts = on
            case NewHandicap(_, seat, handicap_ns):
                game.handicaps_ns[seat] = handicap_ns
            case NewHelp():
                game.seat_help[item.seat] = item.help
            case WiderTies():
                game.judge.widen_ties(item.tie_ns)
        return True
