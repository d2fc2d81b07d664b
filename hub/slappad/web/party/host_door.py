"""Lets the host in, by the PIN, and nobody else."""

from math import ceil
from time import monotonic
from typing import NamedTuple

from aiohttp import web
from aiohttp.typedefs import Handler

from slappad.errors import UserError
from slappad.schema import Model
from slappad.web.audience import one_key
from slappad.web.devices import device_of
from slappad.web.party.keys import HostKeys

COOKIE = "slappad_host"
_WEEK_S = 7 * 86_400
FREE_TRIES = 3
LONGEST_WAIT_S = 60
#: Added for each other device that has been wrong, since one guesser can take many addresses.
_CROWD_S = 5
LONGEST_CROWD_WAIT_S = 300
_FORGET_S = 3600
_MOST_DEVICES = 1024


class PinRequest(Model):
    pin: str


class _Wrong(NamedTuple):
    tries: int
    until_s: float


class WrongPins:
    """Each device waits only for its own, so a guest cannot keep the host out."""

    def __init__(self) -> None:
        self._devices: dict[str, _Wrong] = {}

    def wait_s(self, device: str, now_s: float) -> float:
        """Until this device's next try is looked at."""
        wrong = self._devices.get(device)
        return max(0, wrong.until_s - now_s) if wrong else 0

    def wrong(self, device: str, now_s: float) -> None:
        recent = [(key, each) for key, each in self._devices.items() if now_s < each.until_s + _FORGET_S]
        self._devices = dict(recent[-_MOST_DEVICES:])
        count = self._devices.pop(device, _Wrong(0, 0)).tries + 1
        own_s = 0 if count < FREE_TRIES else min(LONGEST_WAIT_S, 2 << min(count - FREE_TRIES, 8))
        crowd_s = min(LONGEST_CROWD_WAIT_S, _CROWD_S * (len(self._devices) - FREE_TRIES))
        self._devices[device] = _Wrong(count, now_s + max(own_s, crowd_s))

    def right(self, device: str) -> None:
        self._devices.pop(device, None)


class HostDoor:
    def __init__(self, keys: HostKeys) -> None:
        self._keys = keys
        self._wrong = WrongPins()

    def routes(self) -> dict[str, Handler]:
        return {"/host/session": self._session, "POST /host/sign-in": self._sign_in, "POST /host/sign-out": self._leave}

    def is_host(self, request: web.Request) -> bool:
        return self._keys.is_host(request.cookies.get(COOKIE, ""))

    def hosts_only(self, handler: Handler) -> Handler:
        async def check(request: web.Request) -> web.StreamResponse:
            if not self.is_host(request):
                raise web.HTTPUnauthorized(text="This is for the host. Give the PIN at /host.")
            return await handler(request)

        return check

    async def _session(self, request: web.Request) -> web.Response:
        return web.json_response({"host": self.is_host(request), "made_pin": self._keys.made_pin is not None})

    async def _sign_in(self, request: web.Request) -> web.Response:
        # The address is read first: a guesser who hung up would have none.
        device = device_of(request.transport) or ""
        try:
            asked = one_key(await request.read(), PinRequest, '{"pin": "123456"}')
        except UserError as error:
            return web.json_response({"text": str(error)}, status=400)
        # Nothing is awaited from here on, so tries that come together are still counted one by one.
        if self._wrong.wait_s(device, monotonic()):
            return self._refusal(device, "Too many wrong PINs.", 429)
        if (secret := self._keys.sign_in(asked.pin)) is None:
            self._wrong.wrong(device, monotonic())
            return self._refusal(device, "That is not the PIN.", 403)
        self._wrong.right(device)
        response = web.json_response({"host": True})
        response.set_cookie(COOKIE, secret, path="/host", max_age=_WEEK_S, httponly=True, samesite="Strict")
        return response

    def _refusal(self, device: str, text: str, status: int) -> web.Response:
        return web.json_response({"text": text, "wait_s": ceil(self._wrong.wait_s(device, monotonic()))}, status=status)

    async def _leave(self, request: web.Request) -> web.Response:
        if self.is_host(request):
            self._keys.sign_out(request.cookies[COOKIE])
        response = web.json_response({"host": False})
        response.del_cookie(COOKIE, path="/host")
        return response
