"""One listening port, the files that it serves, and its limits."""

import asyncio
import errno
import logging
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from slappad.errors import UserError
from slappad.plugins import GAMES
from slappad.web import guard
from slappad.web.audience import LONGEST_MESSAGE
from slappad.web.devices import Counted, Shares

STATIC = Path(__file__).parent / "static"
#: Well under the usual 1,024 open files, so that a crowd cannot keep the hub from writing its records.
MOST_CONNECTIONS = 256
_IDLE_S = 5
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

_log = logging.getLogger(__name__)
# A phone that tries https first, or drops off in mid-request, is no fault of ours, and is worth no traceback.
_PHONES_FAULTS = (HttpProcessingError, ConnectionError)
_log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], _PHONES_FAULTS)))


class PortRefused(UserError):
    def __init__(self, port: int, error: OSError, setting: str) -> None:
        why = "another program is using it" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        super().__init__(f"Cannot serve on port {port}: {why}. Choose another with {setting}; 0 picks a free one.")


def file(name: str | Path) -> Handler:
    """Read once, now: a request never waits for the SD card, and never names a path."""
    path = STATIC / name
    body = path.read_bytes()

    async def serve(_request: web.Request) -> web.Response:
        return web.Response(body=body, content_type=_TYPES[path.suffix], charset="utf-8")

    return serve


def files(*folders: str) -> dict[str, Handler]:
    paths = (path for folder in folders for path in (STATIC / folder).iterdir() if path.suffix in _TYPES)
    names = (path.relative_to(STATIC).as_posix() for path in paths)
    return {f"/static/{name}": file(name) for name in names}


def drawing_files() -> dict[str, Path]:
    """Each game's NAME.js, NAME.css and NAME.svg, which lie beside its class. Nothing else there is ever served."""
    # A game that was added to 1.0 has them among the pages' own files.
    found = {path.name: path for path in (STATIC / "games").glob("*") if path.suffix in _TYPES}
    for name, kind in GAMES.items():
        if source := getattr(sys.modules.get(kind.__module__), "__file__", None):
            paths = (Path(source).with_name(name + suffix) for suffix in (".js", ".css", ".svg"))
            found |= {path.name: path for path in paths if path.is_file()}
    return found


class HttpServer:
    def __init__(self, routes: Mapping[str, Handler], is_ours: Callable[[str], bool], has_guests: bool = False) -> None:
        """A route is a path to GET, or "POST" and a path."""
        self._shares = Shares(MOST_CONNECTIONS, by_device=has_guests)
        middlewares = [self._shares.pace, guard.same_site(is_ours)]
        app = web.Application(middlewares=middlewares, client_max_size=LONGEST_MESSAGE)
        app.on_response_prepare.append(guard.add_headers)
        for route, handler in routes.items():
            (app.router.add_post if route.startswith("POST ") else app.router.add_get)(route.split()[-1], handler)
        self._runner = web.AppRunner(app, access_log=None, logger=_log, keepalive_timeout=_IDLE_S, shutdown_timeout=1)
        self._server: asyncio.Server | None = None
        self.port = 0

    async def open(self, address: str, port: int, setting: str) -> None:
        """`setting` is what the user would change if the port cannot be had."""
        if self._runner.server is None:
            await self._runner.setup()
        http, loop = self._runner.server, asyncio.get_running_loop()
        assert http is not None
        try:
            self._server = await loop.create_server(lambda: Counted(http(), self._shares), address, port, backlog=64)
        except OSError as error:
            raise PortRefused(port, error, setting) from None
        self.port = self._server.sockets[0].getsockname()[1]

    def stop_listening(self) -> None:
        if self._server:
            self._server.close()

    async def close(self) -> None:
        await self._runner.cleanup()
