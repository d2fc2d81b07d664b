"""The open pages. However slowly one reads, it holds only the newest message of each kind, and delays nobody."""

import asyncio
import json
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from aiohttp import WSCloseCode, WSMsgType, web

from slappad.engine.plain import plain
from slappad.errors import UserError
from slappad.ratelimit import RateLimit
from slappad.schema import Model
from slappad.supervisor import OnFailure, Part, start_task
from slappad.table.scene import Showing

M = TypeVar("M", bound=Model)

#: A quiet page is pinged after this long, and dropped if half as long again brings no answer.
PING_S = 4.0
LONGEST_MESSAGE = 4096
_PASSING_MESSAGES = 4
#: The message that failed has been taken off the queue, so the next goes out.
_SENDING = Part("Sending to a page", OnFailure.RESTART)


@dataclass(frozen=True)
class Message:
    """Serialised once, by the first viewer to send it: never on the way to a verdict, nor if nobody is watching."""

    kind: str
    content: Callable[[], Mapping[str, object]] = dict
    #: The card that a page has once it has this message.
    showing: Showing | None = None
    #: It is news, not state: the next of its kind does not replace it, and later viewers do not get it.
    passing: bool = False

    @cached_property
    def text(self) -> str:
        return json.dumps({"type": self.kind, **self.content()}, default=plain, separators=(",", ":"))


class Viewer:
    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport, most_a_second: int) -> None:
        self._socket = socket
        self._transport = transport
        self._limit = RateLimit(most_a_second, 1)
        self._newest: dict[str, Message] = {}
        self._passing: deque[Message] = deque(maxlen=_PASSING_MESSAGES)
        self._has_news = asyncio.Event()

    def offer(self, message: Message) -> None:
        if message.passing:
            self._passing.append(message)
        else:
            self._newest[message.kind] = message
        self._has_news.set()

    async def send_all(self, sent: Callable[[Message], None]) -> None:
        try:
            while await self._has_news.wait():
                while self._newest or self._passing:
                    message = self._newest.pop(next(iter(self._newest))) if self._newest else self._passing.popleft()
                    await self._socket.send_str(message.text)
                    sent(message)
                self._has_news.clear()
        except ConnectionError:
            self.drop()

    async def texts(self) -> AsyncIterator[str]:
        """What the page says, until it leaves, stalls or passes a limit."""
        with suppress(ConnectionError):
            async for message in self._socket:
                if not self._limit.allows():
                    await self.refuse("too many messages")
                elif message.type is WSMsgType.TEXT:
                    yield message.data
                elif message.type is WSMsgType.PING:
                    await self._socket.pong(message.data)
                elif message.type is WSMsgType.BINARY:
                    await self.refuse("messages are JSON text")

    async def refuse(self, why: str) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._socket.close(code=WSCloseCode.POLICY_VIOLATION, message=why.encode()), 1)

    def drop(self) -> None:
        """Unlike closing, this does not wait for the page to read what it has been sent."""
        self._transport.abort()


class Audience:
    """The pages of one kind. `shown` hears of each card as it goes out to the first of them."""

    def __init__(self, most: int, most_a_second: int, shown: Callable[[Showing], None] | None = None) -> None:
        self._viewers: set[Viewer] = set()
        self._most = most
        self._most_a_second = most_a_second
        self._shown = shown
        self._reported: Message | None = None
        self._state: dict[str, Message] = {}

    def publish(self, message: Message) -> None:
        if not message.passing:
            self._state[message.kind] = message
        for viewer in self._viewers:
            viewer.offer(message)

    @asynccontextmanager
    async def admit(self, request: web.Request, socket: web.WebSocketResponse) -> AsyncIterator[Viewer]:
        if len(self._viewers) >= self._most or request.transport is None:
            raise web.HTTPServiceUnavailable(text=f"{self._most} pages are open already. Close one.")
        if not socket.can_prepare(request):
            raise web.HTTPBadRequest(text="This address is a WebSocket.")
        viewer = Viewer(socket, request.transport, self._most_a_second)
        for message in self._state.values():
            viewer.offer(message)
        self._viewers.add(viewer)
        self._reported = None
        sender = None
        try:
            await socket.prepare(request)
            sender = start_task(_SENDING, lambda: viewer.send_all(self._sent))
            yield viewer
        finally:
            self._viewers.discard(viewer)
            viewer.drop()
            if sender:
                sender.cancel()

    def drop_all(self) -> None:
        for viewer in self._viewers:
            viewer.drop()

    def _sent(self, message: Message) -> None:
        # A slow viewer may only now be getting a card that has since been covered.
        is_news = message is self._state.get(message.kind) and message is not self._reported
        if self._shown and message.showing and is_news:
            self._reported = message
            self._shown(message.showing)


def new_socket() -> web.WebSocketResponse:
    # Pings are answered by `Viewer.texts`, so that they count against the limit too.
    return web.WebSocketResponse(heartbeat=PING_S, autoping=False, max_msg_size=LONGEST_MESSAGE, compress=False)


def read_object(text: str | bytes) -> object:
    """None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def one_key(text: str | bytes, kind: type[M], example: str) -> M:
    data = read_object(text)
    if not isinstance(data, dict) or len(data) != 1:
        raise UserError(f"A message is a JSON object with one key, such as {example}.")
    return kind.parse(data, "Not understood")
