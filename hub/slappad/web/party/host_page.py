"""The host's page: what it is told, and its socket and download, which are both behind the PIN."""

import asyncio
from collections.abc import Callable, Mapping

from aiohttp import web
from aiohttp.typedefs import Handler

from slappad.errors import UserError
from slappad.names import person
from slappad.outputs import HubControls
from slappad.scores.answers import KnownName
from slappad.web import messages
from slappad.web.audience import Audience, Message, Viewer, new_socket
from slappad.web.http_server import file, files
from slappad.web.party import Party
from slappad.web.party.host_door import HostDoor
from slappad.web.party.host_requests import HostRequest, host_view, obey_host
from slappad.web.party.updates import Lookups, PageUpdates

MOST_HOST_PAGES = 8
HOST_MESSAGES_A_SECOND = 20
#: Besides the hidden. Tonight's come first, and then those with the most games.
MOST_NAMES = 500

#: The TV page's and the guest's, by "tv" and "join".
Addresses = Callable[[], Mapping[str, str | None]]


class HostPage:
    def __init__(
        self, hub: HubControls, party: Party, updates: PageUpdates, lookups: Lookups, addresses: Addresses
    ) -> None:
        self.audience = Audience(MOST_HOST_PAGES, HOST_MESSAGES_A_SECOND)
        #: The fault that the table is showing.
        self.notice = ""
        self._hub = hub
        self._party = party
        self._updates = updates
        self._lookups = lookups
        self._addresses = addresses
        self._door = HostDoor(party.keys)
        self._listed: tuple[object, dict[str, object]] = (None, {})

    def routes(self) -> dict[str, Handler]:
        private = {"/host/socket": self._serve_socket, "/host/scores.csv": self._serve_scores}
        guarded = {path: self._door.hosts_only(handler) for path, handler in private.items()}
        return {"/host": file("host/index.html")} | files("host") | self._door.routes() | guarded

    async def _serve_scores(self, _request: web.Request) -> web.Response:
        try:
            text = await asyncio.wrap_future(self._party.scores.csv())
        except UserError as error:
            raise web.HTTPServiceUnavailable(text=str(error)) from None
        headers = {"Content-Disposition": 'attachment; filename="slappad-scores.csv"'}
        # Without a byte order mark, Excel takes "Zoë" for "ZoÃ«".
        return web.Response(body=text.encode("utf-8-sig"), content_type="text/csv", charset="utf-8", headers=headers)

    async def _serve_socket(self, request: web.Request) -> web.StreamResponse:
        def state() -> dict[str, dict[str, object]]:
            if self._door.is_host(request):
                party = host_view(self._party) | {"notice": self.notice, "addresses": self._addresses()}
                return {"party": party, "names": self._names()}
            viewer.drop()
            return {}

        socket = new_socket()
        async with self.audience.admit(request, socket) as viewer:
            with self._updates.follow(viewer, state) as follower:
                async for text in viewer.texts():
                    if self._door.is_host(request):
                        await self._obey(text, viewer)
                    follower.update()
        return socket

    async def _obey(self, text: str, viewer: Viewer) -> None:
        try:
            request = HostRequest.read(text)
            if request.action == "shut-down" and self._party.can_shut_down:
                # Said first, since the kiosk may be stopped before it hears the answer.
                viewer.offer(Message("off", passing=True))
            if done := await obey_host(self._hub, self._party, request, asyncio.wrap_future):
                self._lookups.outdate()
                viewer.offer(Message("done", lambda: {"text": done}, passing=True))
        except UserError as error:
            viewer.offer(messages.error(str(error)))

    def _names(self) -> dict[str, object]:
        """Made afresh only when a name has changed, since it can be long."""
        scored, guests = self._lookups.get(None, self._party.scores.names) or (), self._party.kiosk.seating.guests
        if self._listed[0] != (scored, guests):
            here = {person(guest.name): guest for guest in guests.values()}
            known = {key: KnownName(guest.name, guest.hidden, 0, True) for key, guest in here.items()}
            known |= {person(each.name): each for each in scored}
            keys = sorted(known, key=lambda key: (not (key in here or known[key].tonight), -known[key].games))
            rows = [
                {
                    "name": known[key].name,
                    "games": known[key].games,
                    "hidden": known[key].hidden,
                    "tonight": key in here or known[key].tonight,
                    "phone": key in here and here[key].phone is not None,
                }
                for key in sorted({*keys[:MOST_NAMES], *(key for key in keys if known[key].hidden)})
            ]
            self._listed = (scored, guests), {"names": rows}
        return self._listed[1]
