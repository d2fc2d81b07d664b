"""Keeps the phones' pages up to date one at a time and between races, so that a verdict does not wait for them."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from slappad.errors import UserError
from slappad.supervisor import OnFailure, Part, start_task
from slappad.web.audience import Message, Viewer

UPDATES = Part("Updating the phones", OnFailure.RESTART)

#: What a page should be showing now, by the type of message.
State = Callable[[], Mapping[str, Mapping[str, object]]]
T = TypeVar("T")

_BETWEEN_PAGES_S = 0.002
#: The scores' worker shares the interpreter with the referee.
_BETWEEN_QUESTIONS_S = 0.02
_MOST_ANSWERS = 256
#: A chattering pad keeps the table busy for good, so a page gives way only this often.
_PUT_OFF_S, _MOST_PUT_OFF = 0.01, 3
#: So that the table has dealt with a change before the pages do, and several changes make one round.
_SETTLE_S = 0.05
#: Time alone ends a claim.
_LONGEST_REST_S = 1
_QUIET_S = 2
_BEAT = Message("beat", passing=True)


class Follower:
    def __init__(self, viewer: Viewer, state: State) -> None:
        self._viewer = viewer
        self._state = state
        self._sent: dict[str, Mapping[str, object]] = {}
        self._sent_s = 0.0

    def update(self) -> None:
        news = {kind: content for kind, content in self._state().items() if content != self._sent.get(kind)}
        self._sent |= news
        for kind, content in news.items():
            self._send(Message(kind, partial(dict, content)))
        if monotonic() - self._sent_s >= _QUIET_S:
            self._send(_BEAT)

    def _send(self, message: Message) -> None:
        self._sent_s = monotonic()
        self._viewer.offer(message)


class PageUpdates:
    def __init__(self, is_busy: Callable[[], bool]) -> None:
        self._is_busy = is_busy
        self._followers: set[Follower] = set()
        self._changed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def changed(self) -> None:
        """Cheap enough for the middle of a race."""
        self._changed.set()

    @contextmanager
    def follow(self, viewer: Viewer, state: State) -> Iterator[Follower]:
        follower = Follower(viewer, state)
        follower.update()
        self._followers.add(follower)
        self._task = self._task or start_task(UPDATES, self._go_round)
        try:
            yield follower
        finally:
            self._followers.discard(follower)
            if not self._followers and self._task:
                self._task.cancel()
                self._task = None

    async def _give_way(self) -> None:
        for _ in range(_MOST_PUT_OFF):
            if not self._is_busy():
                return
            await asyncio.sleep(_PUT_OFF_S)

    async def _go_round(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_REST_S):
                    await self._changed.wait()
            await asyncio.sleep(_SETTLE_S)
            self._changed.clear()
            for follower in [*self._followers]:
                await self._give_way()
                follower.update()
                await asyncio.sleep(_BETWEEN_PAGES_S)


class Lookups:
    """Asks the scores one question at a time. An old answer stands until the new one has come."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._answers: dict[object, Any] = {}
        self._asked: set[object] = set()
        self._waiting: dict[object, Callable[[], Future[Any]]] = {}
        self._task: asyncio.Task[None] | None = None

    def get(self, key: object, ask: Callable[[], Future[T]]) -> T | None:
        if key not in self._asked:
            self._asked.add(key)
            self._waiting[key] = ask
            if self._task is None or self._task.done():
                self._task = start_task(UPDATES, self._work)
        return self._answers.get(key)

    def outdate(self) -> None:
        self._asked.clear()
        self._changed()

    def close(self) -> None:
        if self._task:
            self._task.cancel()

    async def _work(self) -> None:
        while self._waiting:
            if len(self._answers) > _MOST_ANSWERS:
                self._answers.clear()
                self._asked = set(self._waiting)
            key = next(iter(self._waiting))
            # The table's own screens say what is wrong with the scores.
            with suppress(UserError):
                self._answers[key] = await asyncio.wrap_future(self._waiting.pop(key)())
                self._changed()
            await asyncio.sleep(_BETWEEN_QUESTIONS_S)
