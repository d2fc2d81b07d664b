"""Runs one game on its own clock. Live play, bots, replay and resuming all go through here.

Invariant: what happens depends only on the inputs and their times, never on the order in which they were
submitted or on how `advance` was stepped. At one instant timers come first, then inputs in a fixed order.
"""

from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count

from slappad.deprecated import OldAttribute, old_keywords
from slappad.engine.bots import SKILLS, Bot
from slappad.engine.chance import Chance
from slappad.engine.events import Event, Won
from slappad.engine.view import GameView
from slappad.engine.why import Explanations
from slappad.referee.signals import Hit, Loss, Pad
from slappad.table.header import Header
from slappad.table.inputs import Input, Listening, NewHandicap, NewHelp, Shout, Shown
from slappad.units import earliest

_ORDER = {kind: rank for rank, kind in enumerate((Shown, Loss, Listening, NewHandicap, NewHelp, Shout, Hit))}
_NO_PAD = Pad(0, "")


class Match:
    terms = OldAttribute("header")

    @old_keywords(terms="header")
    def __init__(self, header: Header) -> None:
        self.header = header
        self.game = header.new_game()
        #: Everything up to this time has happened.
        self.now_ns = -1
        self._bots: list[Bot] = []
        self._waiting: list[tuple[int, int, Pad, int, Input]] = []
        self._arrivals = count()
        self.explanations = Explanations()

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

    def deadline(self) -> int | None:
        """When something next happens, if no input comes first."""
        due_ns = earliest(self.game.deadline(), self._waiting[0][0] if self._waiting else None, self._next_wake())
        return None if due_ns is None else max(due_ns, self.now_ns + 1)

    def view(self, now_ns: int) -> GameView:
        view, explanations = self.game.view(now_ns), self.explanations.at(now_ns)
        return replace(view, explanations=explanations) if explanations else view

    def next_tick(self, now_ns: int) -> int | None:
        """When the view next changes with time alone."""
        return earliest(self.game.next_tick(now_ns), self.explanations.next_tick(now_ns))

    def advance(self, until_ns: int) -> Iterator[Input | Event]:
        """Each input as it is applied, and each event as it happens."""
        game = self.game
        while True:
            if game.events:
                events, game.events = game.events, []
                self._explain(events)
                yield from events
            timer_ns, wake_ns = game.deadline(), self._next_wake()
            input_ns = self._waiting[0][0] if self._waiting else None
            ns = earliest(timer_ns, wake_ns, input_ns)
            if ns is None or ns > until_ns:
                break
            if ns == timer_ns:
                self.now_ns = max(self.now_ns, ns)
                game.expire()
            elif ns == wake_ns:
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
        for item in self.advance(limit_ns):
            if isinstance(item, Won):
                return item.seat, item.ns
        return None, limit_ns

    def _explain(self, events: list[Event]) -> None:
        for event in events:
            if event.fresh_start:
                self.explanations.clear()
            elif event.doer:
                self.explanations.withdraw(event.doer)
            # What a bot does for nothing is news to nobody.
            if (why := event.explain()) and (why.costly or not self.header.seated[why.seat].bot):
                self.explanations.add(event.ns, why)

    def _next_wake(self) -> int | None:
        if self.game.winner:
            return None
        return earliest(*[bot.wake_ns for bot in self._bots])

    def _wake_bots(self, ns: int) -> None:
        for bot in self._bots:
            if bot.wake_ns == ns:
                if role := bot.act(ns):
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
        return True
