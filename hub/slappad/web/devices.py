"""Keeps a crowd, or one device in it, from using up what all must share. A device is known by its address."""

import asyncio
from collections import Counter
from collections.abc import Callable
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from slappad.ratelimit import RateLimit

#: A browser opens six for a page's files, and one for each socket.
CONNECTIONS_A_DEVICE = 24
REQUESTS_A_DEVICE, REQUESTS_PERIOD_S = 200, 10


def device_of(transport: asyncio.BaseTransport | None) -> str | None:
    """None for this machine, which has no share to keep to."""
    if transport is None:
        return None
    theirs, ours = (transport.get_extra_info(end) or ("",) for end in ("peername", "sockname"))
    return None if theirs[0] == ours[0] else str(theirs[0])


class Shares:
    """Of one port. With `by_device`, each device has a limit of its own too."""

    def __init__(self, most_connections: int, by_device: bool) -> None:
        self._most = most_connections
        self._by_device = by_device
        self._connections: Counter[str | None] = Counter()
        self._requests = RateLimit(REQUESTS_A_DEVICE, REQUESTS_PERIOD_S)

    def admit(self, transport: asyncio.BaseTransport) -> Callable[[], None] | None:
        """Returns what to call when the connection ends, or None if there is no room for it."""
        device, counts = self._device(transport), self._connections
        if counts.total() >= self._most or (device and counts[device] >= CONNECTIONS_A_DEVICE):
            return None
        counts[device] += 1

        def leave() -> None:
            # Unlike subtracting one, this forgets a device that has none left.
            self._connections -= Counter([device])

        return leave

    @web.middleware
    async def pace(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if (device := self._device(request.transport)) and not self._requests.allows(device):
            raise web.HTTPTooManyRequests(text=f"Too many requests. Wait {REQUESTS_PERIOD_S} seconds.")
        return await handler(request)

    def _device(self, transport: asyncio.BaseTransport | None) -> str | None:
        return device_of(transport) if self._by_device else None


class Counted(asyncio.Protocol):
    """Passes a connection on to `http`, if there is room. It counts from now, even if it never says a word."""

    def __init__(self, http: asyncio.Protocol, shares: Shares) -> None:
        self._http = http
        self._shares = shares
        self._leave: Callable[[], None] | None = None

    def connection_made(self, transport: Any) -> None:
        self._leave = self._shares.admit(transport)
        if self._leave:
            self._http.connection_made(transport)
        else:
            transport.abort()

    def connection_lost(self, error: Exception | None) -> None:
        if self._leave:
            self._leave()
            self._http.connection_lost(error)

    def data_received(self, data: bytes) -> None:
        self._http.data_received(data)

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()
