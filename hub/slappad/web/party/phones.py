"""The guest's page. A phone is known by a secret cookie, speaks only for itself, and hears only about itself."""

import re
from collections import Counter
from functools import partial
from math import ceil
from typing import Literal

from aiohttp import web
from aiohttp.typedefs import Handler

from slappad.errors import UserError
from slappad.names import LONGEST_GUEST_NAME, guest_name, person
from slappad.schema import Model
from slappad.seating.places import CALLED, EMPTY, PLAYING, READY
from slappad.seating.value import Told
from slappad.table.directors.kiosk import Kiosk
from slappad.table.scene import Join, Scene
from slappad.units import SECOND
from slappad.web import messages
from slappad.web.audience import Audience, new_socket, one_key
from slappad.web.devices import device_of
from slappad.web.http_server import file, files
from slappad.web.party import Party
from slappad.web.party.keys import digest, new_secret
from slappad.web.party.updates import Lookups, PageUpdates

MOST_PHONE_PAGES = 128
PHONE_MESSAGES_A_SECOND = 10
PAGES_A_DEVICE = 6
NAMES_A_DEVICE = 4
COOKIE = "slappad_phone"
_YEAR_S = 365 * 86_400


class PhoneRequest(Model):
    """One message from a phone. It has one of these keys."""

    name: str | None = None
    claim: int | None = None
    action: Literal["queue", "leave", "cancel"] | None = None

    @staticmethod
    def read(text: str) -> "PhoneRequest":
        return one_key(text, PhoneRequest, '{"name": "Ada"}')


def obey_phone(kiosk: Kiosk, phone: str, request: PhoneRequest) -> None:
    """Raises `UserError`, for that phone."""
    kiosk.keep_awake()
    seating, guest = kiosk.seating, kiosk.seating.with_phone(phone)
    if request.name is not None:
        if person(guest_name(request.name)) in kiosk.scores.hidden:
            raise UserError("The host has put that name away. Choose another.")
        seating = seating.sign_in(phone, request.name)
    elif guest is None:
        raise UserError("Type your name first.")
    elif request.claim is not None:
        seating = seating.claim(guest.id, request.claim, kiosk.clock.now_ns)
    elif request.action == "queue":
        seating = seating.join_queue(guest.name)
    elif request.action:
        seating = (seating.leave if request.action == "leave" else seating.drop_claim)(guest.id)
    kiosk.seating = seating.heard_from(phone)


def phone_view(kiosk: Kiosk, phone: str, scene: Scene | None) -> dict[str, object]:
    """The message `you`, but for its `results`."""
    seating = kiosk.seating
    guest, note = seating.with_phone(phone), seating.notes.get(phone)
    you: dict[str, object] = {
        "name": guest and guest.name,
        "released": bool(not guest and note and note.told in (Told.FREED, Told.HIDDEN, Told.MERGED)),
        "note": note and note._asdict(),
        "longest_name": LONGEST_GUEST_NAME,
    }
    if guest is None:
        return you
    own, claim, seconds = seating.place_of(guest.id), seating.claim_of(guest.id), None
    place = seating.places[own] if own else None
    is_called = place is not None and place.state is CALLED
    if is_called:
        seconds = scene.body.seconds if scene and isinstance(scene.body, Join) else None
    elif claim and (asked := seating.places[claim].claim):
        seconds = ceil((asked.until_ns - kiosk.clock.now_ns) / SECOND)
    return you | {
        "place": None if is_called else own,
        "called": own if is_called else None,
        "claim": claim,
        "seconds": seconds,
        "booked": bool(place and place.state is READY),
        "leaving": bool(place and place.leaving),
        "finalist": guest.id in seating.final,
        "position": seating.waiting.index(guest.id) + 1 if guest.id in seating.waiting else None,
        "waiting": len(seating.waiting),
        "places": [
            {
                "name": label,
                "guest": seating.shown_at(number),
                "free": seating.can_claim(guest.id, number),
                "playing": seating.places[number].state is PLAYING,
                "state": seating.places[number].state,
            }
            for number, label in enumerate(kiosk.settings.names, 1)
        ],
    }


class Phones:
    def __init__(self, party: Party, updates: PageUpdates, lookups: Lookups) -> None:
        self.audience = Audience(MOST_PHONE_PAGES, PHONE_MESSAGES_A_SECOND)
        self._kiosk, self._scores = party.kiosk, party.scores
        self._updates = updates
        self._lookups = lookups
        self._page = file("join/index.html")
        self._open_pages: Counter[str] = Counter()
        #: Where each phone that has a name was last seen.
        self._devices: dict[str, str] = {}
        self.scene: Scene | None = None

    def routes(self) -> dict[str, Handler]:
        return {"/join": self._serve_page, "/join/socket": self._serve_socket} | files("join")

    def is_guest(self, request: web.Request) -> bool:
        has_name = self._kiosk.seating.with_phone(digest(_secret(request)))
        return bool(has_name or self._guests_on(device_of(request.transport)))

    async def _serve_page(self, request: web.Request) -> web.StreamResponse:
        _give_cookie(response := await self._page(request), _secret(request))
        return response

    async def _serve_socket(self, request: web.Request) -> web.StreamResponse:
        socket, secret, device = new_socket(), _secret(request), device_of(request.transport)
        if device and self._open_pages[device] >= PAGES_A_DEVICE:
            raise web.HTTPTooManyRequests(text=f"{PAGES_A_DEVICE} pages are open on this device already. Close one.")
        _give_cookie(socket, secret)
        page = Counter([device] if device else [])
        self._open_pages += page
        try:
            await self._talk(request, socket, digest(secret), device)
        finally:
            self._open_pages -= page
        return socket

    async def _talk(self, request: web.Request, socket: web.WebSocketResponse, phone: str, device: str | None) -> None:
        async with self.audience.admit(request, socket) as viewer:
            self._note_device(phone, device)
            with self._updates.follow(viewer, partial(self._state, phone)) as follower:
                async for text in viewer.texts():
                    try:
                        self._obey(PhoneRequest.read(text), phone, device)
                    except UserError as error:
                        viewer.offer(messages.error(str(error)))
                    follower.update()

    def _obey(self, request: PhoneRequest, phone: str, device: str | None) -> None:
        seating = self._kiosk.seating
        guest, on_device = seating.with_phone(phone), self._guests_on(device)
        if request.name is not None and not guest and len(on_device) >= NAMES_A_DEVICE:
            raise UserError(f"This device has {NAMES_A_DEVICE} names already. Ask the host to free one.")
        # Or one device could sit on every free place.
        if guest and request.claim in seating.at(EMPTY) and any(map(seating.claim_of, on_device - {guest.id})):
            raise UserError("Another guest on this device is claiming a place. Let them slap first.")
        obey_phone(self._kiosk, phone, request)
        self._note_device(phone, device)

    def _note_device(self, phone: str, device: str | None) -> None:
        if device and phone not in self._devices:
            # A phone counts where it was first seen, so that a name cannot be passed to another address to make room.
            devices = {phone: device} | self._devices
            self._devices = {each: at for each, at in devices.items() if self._kiosk.seating.with_phone(each)}

    def _guests_on(self, device: str | None) -> set[int]:
        phones = (phone for phone, at in self._devices.items() if at == device)
        return {guest.id for guest in map(self._kiosk.seating.with_phone, phones) if guest}

    def _state(self, phone: str) -> dict[str, dict[str, object]]:
        you = phone_view(self._kiosk, phone, self.scene)
        if isinstance(name := you["name"], str):
            you["results"] = self._lookups.get(name, partial(self._scores.results, name))
        return {"you": you}


def _secret(request: web.Request) -> str:
    secret = request.cookies.get(COOKIE, "")
    return secret if re.fullmatch("[0-9a-f]{32}", secret) else new_secret()


def _give_cookie(response: web.StreamResponse, secret: str) -> None:
    # Under "Strict", a visit by way of a link would come with no cookie, and be given a new one.
    response.set_cookie(COOKIE, secret, max_age=_YEAR_S, httponly=True, samesite="Lax")
