"""Serves the simulator to this machine, and the other pages to the network too if the settings ask for it."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from aiohttp import web
from aiohttp.typedefs import Handler

from slappad.engine.view import GameView
from slappad.errors import UserError
from slappad.outputs import HubControls, Upkeep
from slappad.supervisor import OnFailure, Part, aside, start_task
from slappad.table.scene import Invite, Scene, Sound, Wifi
from slappad.table.screens import Screen
from slappad.web import guard, messages
from slappad.web.address import lan_host, mdns_name
from slappad.web.audience import Audience, Message, new_socket
from slappad.web.controls import SimulatorControls
from slappad.web.http_server import HttpServer, PortRefused, drawing_files, file, files
from slappad.web.lobby_names import LobbyNames

if TYPE_CHECKING:
    from slappad.web.party import Party
    from slappad.web.party.pages import PartyPages

USUAL_PORT = 8765
LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"
MOST_SIMULATORS = 8
#: On each port, so that a crowd on the network cannot shut out the TV that is plugged into the hub.
MOST_TV_VIEWERS = 64
MOST_ONLOOKERS = 16
SIMULATOR_MESSAGES_A_SECOND = 500
TV_MESSAGES_A_SECOND = 10
#: A script cannot see pings, so this is how a page learns that the hub has lost power.
BEAT_S = 2.0
_BEAT = Part("The pages' beat", OnFailure.RESTART)


class Web:
    """An `Output`. With no `port`, it takes the usual one, or any that is free.

    `port_setting` is how the user gave the port, for the message if it cannot be had.
    """

    def __init__(
        self,
        hub: HubControls,
        port: int | None,
        tv_address: str = EVERY_INTERFACE,
        party: "Party | None" = None,
        tell_story: Callable[[], str] = str,
        port_setting: str = "--port",
        upkeep: Upkeep | None = None,
    ) -> None:
        #: The kiosk's own hotspot, while it is up.
        self.wifi: Wifi | None = None
        self._hub = hub
        self._port = port
        self._port_setting = port_setting
        self._tv_address = tv_address
        self._names = LobbyNames(hub.settings)
        self._controls = SimulatorControls(hub, self._names.remember)
        self._race = messages.LatestRace()
        self._tell_story, self._telling = tell_story, asyncio.Lock()
        self._simulators = Audience(MOST_SIMULATORS, SIMULATOR_MESSAGES_A_SECOND)
        tv = partial(Audience, MOST_TV_VIEWERS, TV_MESSAGES_A_SECOND, partial(hub.shown, Screen.TV))
        self._local_tvs, self._network_tvs = tv(), tv()
        #: Guests who watch the TV page on their phones. They are no screen, and have room of their own.
        self._onlookers = Audience(MOST_ONLOOKERS, TV_MESSAGES_A_SECOND)
        self._tvs = (self._local_tvs, self._network_tvs, self._onlookers)
        self._everyone = (self._simulators, *self._tvs)
        self._tv_viewers = 0
        found = drawing_files()
        self._drawn = {name.removesuffix(".js") for name in found if name.endswith(".js")}
        self._drawings = {f"/static/games/{name}": file(path) for name, path in found.items()}
        self._published: dict[str, object] = {}
        self._party: PartyPages | None = None
        self._party_routes: dict[str, Handler] = {}
        self._muted = False
        if party:
            from slappad.web.host_settings import SettingsPage
            from slappad.web.party import host_door, pages

            self._party = pages.PartyPages(hub, party, self._addresses)
            settings_page = SettingsPage(hub, upkeep, lambda: self._muted)
            self._party_routes = self._party.routes() | settings_page.routes(host_door.HostDoor(party.keys).hosts_only)
        self._has_guests = party is not None and hub.settings.kiosk.guest_names
        routes = self._simulator_routes() | self._tv_routes(self._local_tvs) | self._party_routes
        self._local = HttpServer(routes, guard.is_loopback)
        self._network: HttpServer | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._beat: asyncio.Task[None] | None = None
        self._latest_frame: tuple[Scene, bytes] | None = None

    async def start(self) -> None:
        try:
            await self._listen()
        except UserError:
            await self.close()
            raise
        self._loop = asyncio.get_running_loop()
        if self._latest_frame:
            self._show_frame(*self._latest_frame)
        self._publish_slow_state()
        self._publish_invite()
        self._beat = start_task(_BEAT, self._keep_beat)

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self._local.port}/"

    @property
    def tv_url(self) -> str | None:
        """None unless the TV page is served to the network, and there is a network."""
        if self._network is None or not self._network.port:
            return None
        host = lan_host() if self._tv_address == EVERY_INTERFACE else self._tv_address
        host = self._hub.settings.tv.address or host
        return host and f"http://{host}:{self._network.port}/tv"

    @property
    def join_url(self) -> str | None:
        """On the network if it is served there. None unless guests have names."""
        return self._page_url("join") if self._has_guests else None

    @property
    def host_url(self) -> str | None:
        """On the network if it is served there. None unless this is a kiosk."""
        return self._page_url("host") if self._party else None

    @property
    def invite(self) -> Invite | None:
        """What the QR code opens."""
        if (tv_url := self.tv_url) is None:
            return None
        return Invite(tv_url.removesuffix("tv") + "join", to_play=True) if self._has_guests else Invite(tv_url)

    def present(self, scene: Scene, sounds: Sequence[Sound]) -> None:
        if self._party:
            self._party.present(scene)
        self._muted = scene.muted
        self._publish_slow_state()
        race = self._race
        race.follow(scene)
        self._publish_change("scene", scene, lambda: messages.scene(scene, self._can_draw(scene), race), self._everyone)
        if verdict := race.verdict:
            news = race.match, verdict, [player.name for player in race.players]
            self._publish_change("race", news, lambda: messages.race(verdict, race.players), self._everyone)
        if sounds and not scene.muted:
            self._publish(messages.sounds(sounds), self._everyone)

    def frame(self, scene: Scene, frame: bytes) -> None:
        """The panel's picture of `scene`, 128×64, a bit a pixel. Safe to call from any thread."""
        self._latest_frame = (scene, frame)
        if self._loop:
            with suppress(RuntimeError):  # The loop has closed: the hub is stopping.
                self._loop.call_soon_threadsafe(self._show_frame, scene, frame)

    async def close(self) -> None:
        if self._beat:
            self._beat.cancel()
        servers = [server for server in (self._local, self._network) if server]
        for server in servers:
            server.stop_listening()
        for audience in self._everyone:
            audience.drop_all()
        if self._party:
            self._party.close()
        for server in servers:
            await server.close()
        self._names.close()

    async def _listen(self) -> None:
        try:
            await self._local.open(LOOPBACK, USUAL_PORT if self._port is None else self._port, self._port_setting)
        except PortRefused:
            if self._port is not None:
                raise
            await self._local.open(LOOPBACK, 0, self._port_setting)
        tv = self._hub.settings.tv
        if tv.network:
            routes = {"/": file("tv.html")} | self._tv_routes(self._network_tvs) | self._party_routes
            self._network = HttpServer(
                routes, lambda host: host == tv.address or guard.is_this_machine(host), has_guests=self._has_guests
            )
            await self._network.open(self._tv_address, tv.port, "tv.port in the settings")

    def _page_url(self, page: str) -> str:
        return (self.tv_url or self.url).removesuffix("tv") + page

    def _addresses(self) -> dict[str, str | None]:
        return {"tv": self._page_url("tv"), "join": self.join_url}

    def _simulator_routes(self) -> dict[str, Handler]:
        routes = {"/": file("sim/index.html"), "/socket": self._serve_simulator, "/story": self._serve_story}
        return routes | files("sim")

    def _tv_routes(self, audience: Audience) -> dict[str, Handler]:
        async def socket(request: web.Request) -> web.StreamResponse:
            is_guest = audience is self._network_tvs and self._party and self._party.is_guest(request)
            return await self._serve_tv(request, self._onlookers if is_guest else audience)

        async def name(request: web.Request) -> web.Response:
            """What a page can try if its socket to an address hangs."""
            helps = audience is self._network_tvs and guard.is_address(guard.host_name(request))
            given = self._hub.settings.tv.address
            other = given if given and not guard.is_address(given) else mdns_name()
            return web.json_response({"name": other if helps else None})

        return {"/tv": file("tv.html"), "/tv/socket": socket, "/name": name} | files(".") | self._drawings

    async def _serve_simulator(self, request: web.Request) -> web.StreamResponse:
        socket = new_socket()
        async with self._simulators.admit(request, socket) as viewer:
            await self._controls.serve(viewer)
        return socket

    async def _serve_story(self, _request: web.Request) -> web.Response:
        try:
            async with self._telling:
                return web.Response(text=await asyncio.wrap_future(aside(self._tell_story)))
        except UserError as error:
            raise web.HTTPNotFound(text=str(error)) from None

    async def _serve_tv(self, request: web.Request, audience: Audience) -> web.StreamResponse:
        socket, screens = new_socket(), int(audience is not self._onlookers)
        async with audience.admit(request, socket) as viewer:
            self._count_tv(screens)
            try:
                async for _ in viewer.texts():
                    await viewer.refuse("the TV page is read-only")
            finally:
                self._count_tv(-screens)
        return socket

    def _count_tv(self, change: int) -> None:
        was_live = self._tv_viewers > 0
        self._tv_viewers += change
        if was_live != (self._tv_viewers > 0):
            self._hub.screen_live(Screen.TV, not was_live)

    def _can_draw(self, scene: Scene) -> bool:
        return not isinstance(scene.body, GameView) or scene.body.game in self._drawn

    def _show_frame(self, scene: Scene, frame: bytes) -> None:
        self._publish(messages.frame(scene, frame), (self._simulators,) if self._can_draw(scene) else self._everyone)

    async def _keep_beat(self) -> None:
        while True:
            await asyncio.sleep(BEAT_S)
            self._publish(Message("beat", passing=True), self._everyone)
            self._publish_invite()

    def _publish_invite(self) -> None:
        invite = self.invite
        url, tv_url = (invite.url, self.tv_url if invite.to_play else None) if invite else (None, None)
        news = url, tv_url, self.wifi
        self._publish_change("invite", news, lambda: messages.invite(*news), self._everyone)

    def _publish_slow_state(self) -> None:
        hub = self._hub
        scores, lineup = hub.scores, hub.lineup
        table = partial(messages.table, hub.settings, lineup, hub.press is not None)
        hello = partial(messages.hello, hub.settings, self._drawn)
        self._publish_change("hello", hub.settings.table.name, hello, self._everyone)
        self._publish_change("table", lineup, table, (self._simulators,))
        self._publish_change("scores", scores, lambda: messages.scores(scores), self._tvs)

    def _publish_change(self, kind: str, value: Any, message: Callable[[], Message], to: Sequence[Audience]) -> None:
        if kind not in self._published or self._published[kind] != value:
            self._published[kind] = value
            self._publish(message(), to)

    @staticmethod
    def _publish(message: Message, to: Sequence[Audience]) -> None:
        for audience in to:
            audience.publish(message)
