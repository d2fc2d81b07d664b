"""Virtual time, and guests who live in it: a game's own bots, with hands that press the wired pads."""

from collections import deque
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count

from slappad.engine.bots import SKILLS, Bot, BotLevel, Skill
from slappad.errors import UserError
from slappad.referee.signals import Pad
from slappad.schema import quote
from slappad.units import SECOND

Callback = Callable[[], object]


class Call:
    __slots__ = ("callback",)

    def __init__(self, callback: Callback) -> None:
        self.callback: Callback | None = callback

    def cancel(self) -> None:
        self.callback = None


class VirtualLoop:
    def __init__(self, now_ns: int) -> None:
        self.now_ns = now_ns
        self._calls: list[tuple[int, int, bool, Call]] = []
        self._from_threads: deque[Call] = deque()
        self._order = count()
        self._stalled_until_ns = 0

    def call_at(self, when: float, callback: Callback, /) -> Call:
        return self._add(round(when * SECOND), Call(callback), True)

    def call_soon(self, callback: Callback, /) -> Call:
        return self._add(self.now_ns, Call(callback), True)

    def call_soon_threadsafe(self, callback: Callback, /) -> Call:
        self._from_threads.append(call := Call(callback))
        return call

    def outside(self, ns: int, callback: Callback) -> Call:
        """Have a screen, or a player's hand, do this at `ns`."""
        return self._add(ns, Call(callback), False)

    def stall(self, ns: int) -> None:
        self._stalled_until_ns = max(self._stalled_until_ns, self.now_ns + ns)

    def hear_threads(self) -> None:
        """Do at once what other threads have asked for, even in a stall."""
        while self._from_threads:
            if callback := self._from_threads.popleft().callback:
                callback()

    def run(self, ns: int, done: Callable[[], object]) -> bool:
        """Let `ns` pass, or stop as soon as `done`, which is asked after each of the loop's calls."""
        end_ns, calls = self.now_ns + ns, self._calls
        while True:
            while self._from_threads:
                self._add(self.now_ns, self._from_threads.popleft(), True)
            if not calls or calls[0][0] > end_ns:
                self.now_ns = end_ns
                return False
            due_ns, _, on_the_loop, call = heappop(calls)
            if call.callback is None:
                continue
            self.now_ns = due_ns
            if on_the_loop and due_ns < self._stalled_until_ns:
                self._add(self._stalled_until_ns, call, True)
                continue
            call.callback()
            if on_the_loop and done():
                return True

    def _add(self, ns: int, call: Call, on_the_loop: bool) -> Call:
        heappush(self._calls, (max(ns, self.now_ns), next(self._order), on_the_loop, call))
        return call


def skill_of(guest: str | float) -> Skill:
    """A bot's level, or the reaction in milliseconds of someone who makes no mistakes."""
    if isinstance(guest, int | float) and 0 < guest < 60_000:
        return Skill(reaction_ms=guest, move_ms=guest, notices=1, blunders=0)
    if guest not in tuple(BotLevel):
        raise UserError(f'a guest is "easy", "medium", "hard" or a reaction in milliseconds, not {quote(guest)}.')
    return SKILLS[BotLevel(str(guest))]


class StandIn:
    """Its bot lives on the game's clock, which began at `origin_ns` on the loop's."""

    def __init__(self, bot: Bot, loop: VirtualLoop, hit: Callable[[Pad], None]) -> None:
        self._bot = bot
        self._loop = loop
        self._hit = hit
        self._origin_ns = 0
        self._news: object = None
        self._hand: Call | None = None
        self._due_ns: int | None = None
        self._landing_ns = 0

    def watch(self, origin_ns: int, age_ns: int, news: object) -> None:
        """The game has got to `age_ns`. `news` differs from the last if anything has happened in it."""
        if news != self._news and age_ns >= self._landing_ns:
            self._origin_ns, self._news = origin_ns, news
            self._look(age_ns)

    def rest(self) -> None:
        self._news = None
        self._aim(None)

    def _look(self, age_ns: int) -> None:
        self._bot.look(age_ns)
        wake_ns = self._bot.wake_ns
        self._aim(None if wake_ns is None else self._origin_ns + max(wake_ns, age_ns + 1))

    def _aim(self, due_ns: int | None) -> None:
        if due_ns != self._due_ns:
            if self._hand:
                self._hand.cancel()
            self._due_ns = due_ns
            self._hand = None if due_ns is None else self._loop.outside(due_ns, self._act)

    def _act(self) -> None:
        bot, age_ns, woke_ns = self._bot, self._loop.now_ns - self._origin_ns, self._bot.wake_ns
        self._due_ns = None
        if role := bot.act(age_ns):
            # As in a match, it looks again once its hit has landed.
            if bot.wake_ns == woke_ns:
                bot.wake_ns = None
            self._landing_ns, self._news = age_ns, None
            self._hit(Pad(bot.seat, role))
        else:
            self._look(age_ns)
