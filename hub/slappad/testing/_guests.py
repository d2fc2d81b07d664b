"""Guests: a game's own bots, with hands. They press the wired pads, and so wait for the referee as people do."""

from collections.abc import Callable

from slappad.engine.bots import SKILLS, Bot, BotLevel, Skill
from slappad.errors import UserError
from slappad.referee.signals import Pad
from slappad.schema import quote
from slappad.testing._clock import Call, VirtualLoop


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
