"""A guest's phone and the host's page, without a browser. Their messages are read and obeyed by the hub's own code."""

import json
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, Self

from slappad.engine.plain import plain
from slappad.web.party.host_requests import HostRequest, host_view, obey_host
from slappad.web.party.phones import PhoneRequest, obey_phone, phone_view

if TYPE_CHECKING:
    from slappad.outputs import HubControls
    from slappad.table.directors.kiosk import Kiosk
    from slappad.table.scene import Scene
    from slappad.web.party import Party

_PATIENCE_S = 60


def _as_sent(message: object) -> dict[str, Any]:
    return dict(json.loads(json.dumps(message, default=plain)))


class Phone:
    """It outlasts a restart, as a cookie does. What the hub refuses raises `UserError`, with the page's words."""

    def __init__(self, cookie: str, table: Callable[[], tuple["Kiosk", "Scene"]]) -> None:
        self._cookie = cookie
        self._table = table

    @property
    def sees(self) -> dict[str, Any]:
        """The message `you`."""
        kiosk, scene = self._table()
        return _as_sent(phone_view(kiosk, self._cookie, scene))

    def send(self, **message: object) -> Self:
        obey_phone(self._table()[0], self._cookie, PhoneRequest.read(json.dumps(message)))
        self._table()
        return self

    def sign_in(self, name: str) -> Self:
        return self.send(name=name)

    def claim(self, place: int) -> Self:
        return self.send(claim=place)

    def queue(self) -> Self:
        return self.send(action="queue")

    def leave(self) -> Self:
        return self.send(action="leave")


class HostPhone:
    """Signed in already. What the hub refuses raises `UserError`, with the page's words."""

    def __init__(self, table: Callable[[], tuple["HubControls", "Party"]]) -> None:
        self._table = table

    @property
    def sees(self) -> dict[str, Any]:
        """The message `party`."""
        return _as_sent(host_view(self._table()[1]))

    def send(self, **message: object) -> Self:
        async def wait(answer: Future[Any]) -> object:
            return answer.result(_PATIENCE_S)

        # Nothing in it gives way to an event loop, so one step runs it to its end.
        next(obey_host(*self._table(), HostRequest.read(json.dumps(message)), wait).__await__(), None)
        self._table()
        return self

    def do(self, action: str) -> Self:
        return self.send(action=action)

    def queue(self, name: str) -> Self:
        return self.send(queue=name)

    def seat(self, name: str, place: int) -> Self:
        return self.send(seat={"name": name, "place": place})

    def remove(self, name: str) -> Self:
        return self.send(remove=name)

    def rename(self, old: str, new: str) -> Self:
        return self.send(rename={"old": old, "new": new})

    def merge(self, old: str, new: str) -> Self:
        return self.send(merge={"old": old, "new": new})

    def hide(self, name: str) -> Self:
        return self.send(hide=name)

    def final(self, *names: str) -> Self:
        return self.send(finalists=names) if names else self.do("final")
