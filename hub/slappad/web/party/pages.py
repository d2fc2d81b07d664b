"""Joins the guest's page and the host's to the server."""

from aiohttp import web
from aiohttp.typedefs import Handler

from slappad.outputs import HubControls
from slappad.table.scene import Scene
from slappad.web.http_server import files
from slappad.web.party import Party
from slappad.web.party.host_page import Addresses, HostPage
from slappad.web.party.phones import Phones
from slappad.web.party.updates import Lookups, PageUpdates


class PartyPages:
    def __init__(self, hub: HubControls, party: Party, addresses: Addresses) -> None:
        self._updates = updates = PageUpdates(party.is_busy)
        self._kiosk = party.kiosk
        self._lookups = lookups = Lookups(updates.changed)
        self._host = HostPage(hub, party, updates, lookups, addresses)
        self._phones = Phones(party, updates, lookups) if hub.settings.kiosk.guest_names else None
        self._scores = party.kiosk.scores
        party.kiosk.watchers.append(updates.changed)

    def routes(self) -> dict[str, Handler]:
        return files("party") | self._host.routes() | (self._phones.routes() if self._phones else {})

    def is_guest(self, request: web.Request) -> bool:
        return self._phones is not None and self._phones.is_guest(request)

    def present(self, scene: Scene) -> None:
        """A card is no news to these pages."""
        if self._phones:
            self._phones.scene = scene
        if scene.notice != self._host.notice or self._kiosk.scores is not self._scores:
            self._host.notice, self._scores = scene.notice, self._kiosk.scores
            self._lookups.outdate()

    def close(self) -> None:
        self._lookups.close()
        self._host.audience.drop_all()
        if self._phones:
            self._phones.audience.drop_all()
