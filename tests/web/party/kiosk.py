"""A real kiosk on a thread of its own, and phones without a browser."""

import asyncio
from concurrent.futures import Future
from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp

import slappad
from slappad import config
from slappad.referee.signals import WiredPad
from slappad.table.commands import SeatChoice, Start
from slappad.table.news import GameResult, PlayerResult
from slappad.web.server import LOOPBACK
from tests.web.client import PATIENCE_S, hear

PIN = "0420"
#: No menu moves on by itself, so a slow machine sees the same screens.
SETTINGS = """
pads = { source = "sim", button_quiet_ms = 1 }
tv = { network = true, port = 0 }
[kiosk]
join_s = 600
choose_s = 600
"""
NAMES = SETTINGS + "guest_names = true\n"
PARTY = NAMES + f"host_pin = {PIN}\n"


class RealKiosk:
    def __init__(self, settings, port=0):
        self._table = slappad.Table(kiosk=True, settings=config.parse(settings), web=True, port=port)
        self._games = 0
        self.driver = self._table._hub_loop
        self.party, self.kiosk = self.driver.party, self.driver.party.kiosk
        self.web = self.driver._hub.outputs[-1]._output
        self.url = (self.web.tv_url or self.web.url).removesuffix("tv")

    def close(self):
        self._table.close()

    def do(self, work):
        """On its event loop."""
        done = Future()

        def run():
            try:
                done.set_result(work())
            except Exception as error:
                done.set_exception(error)

        self.driver.wake(run)
        return done.result(PATIENCE_S)

    @property
    def scene(self):
        return self.do(lambda: self.driver.turn() or self.driver._hub._scene)

    @property
    def names(self):
        """Of the guests who have phones."""
        return self.do(lambda: [guest.name for guest in self.kiosk.seating.guests.values() if guest.phone])

    def slap(self, place):
        pad, press = WiredPad(place, "pad1"), self.driver.press
        self.do(lambda: (press(pad, True), asyncio.get_running_loop().call_later(0.03, press, pad, False)))

    def deal(self, *names):
        seats = tuple(SeatChoice(name=name) for name in names)
        self.do(lambda: self.driver.command(Start(game="slamwich", seats=seats)))

    def score(self, winner, *losers):
        players = [PlayerResult(name, False, name == winner, (321.0,), 1) for name in (winner, *losers)]
        self._games += 1
        self.party.scores.add(GameResult(f"game {self._games}", "slamwich", tuple(players)), lambda: None)
        assert self.party.scores.catch_up(PATIENCE_S)
        self.do(lambda: None)


class Page:
    """One end of a socket, with the newest message of each type."""

    def __init__(self, http, socket):
        self.http, self.socket, self.state = http, socket, {}

    async def sees(self, kind, /, **wanted):
        while not (kind in self.state and all(_matches(self.state[kind].get(key), to) for key, to in wanted.items())):
            message = await self.socket.receive_json()
            assert message["type"] != "error", message
            self.state[message["type"]] = message
        return self.state[kind]

    async def ask(self, **request):
        await self.socket.send_json(request)

    async def refused(self, **request):
        await self.ask(**request)
        while (message := await self.socket.receive_json())["type"] != "error":
            self.state[message["type"]] = message
        return message["text"]

    async def done(self, **request):
        await self.ask(**request)
        return (await hear(self.socket, "done"))["text"]


def _matches(value, wanted):
    return wanted(value) if callable(wanted) else value == wanted


class WiFi:
    """Device N has the loopback address 127.0.0.N. Device 1 is the kiosk's own machine."""

    def __init__(self, kiosk, stack):
        self.kiosk, self._stack = kiosk, stack
        #: A socket that nothing holds is closed.
        self._pages = []

    async def browser(self, device=1):
        connector = aiohttp.TCPConnector(local_addr=(f"{LOOPBACK[:-1]}{device}", 0))
        session = aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.CookieJar(unsafe=True))
        return await self._stack.enter_async_context(session)

    async def open(self, http, path):
        self._pages.append(page := Page(http, await http.ws_connect(self.kiosk.url + path)))
        return page

    async def phone(self, name=None, device=1, http=None):
        page = await self.open(http or await self.browser(device), "join/socket")
        if name:
            await page.ask(name=name)
            await page.sees("you", name=name)
        return page

    async def try_pin(self, http, pin):
        async with http.post(self.kiosk.url + "host/sign-in", json={"pin": pin}) as response:
            return response.status

    async def host(self, pin=PIN):
        http = await self.browser()
        assert await self.try_pin(http, pin) == 200
        return await self.open(http, "host/socket")

    async def status(self, http, path, method="GET", **options):
        async with http.request(method, self.kiosk.url + path, **options) as response:
            return response.status


@asynccontextmanager
async def wifi(kiosk):
    async with AsyncExitStack() as stack:
        yield WiFi(kiosk, stack)
