"""What a simulator page may do: press pads, give commands, and say what it shows."""

from collections import Counter
from collections.abc import Callable
from random import sample
from typing import Annotated

from pydantic import Field

from slappad.errors import UserError
from slappad.outputs import HubControls
from slappad.referee.signals import WiredPad
from slappad.schema import Model, quote
from slappad.table.commands import Action, Start
from slappad.table.scene import Showing
from slappad.table.screens import Screen
from slappad.units import MS
from slappad.web import messages
from slappad.web.audience import Viewer, one_key

#: A Buzz! reports every 8 ms, the browser looks every 4 ms, and so does the page.
GAMEPAD_TIE_NS = 16 * MS

Count = Annotated[int, Field(ge=0, lt=2**53)]


class Press(Model):
    place: int
    role: str
    down: bool


class Request(Model):
    """One message from a page. It has one of these keys."""

    pad: Press | None = None
    #: Changes that a page found at one look, and so in no order.
    pads: tuple[Press, ...] | None = None
    gamepads: bool | None = None
    start: Start | None = None
    action: Action | None = None
    visible: bool | None = None
    shown: tuple[Count, Count] | None = None


class SimulatorControls:
    """Several pages may be open: a pad is down while any holds it, and the screen is live while any is visible."""

    def __init__(self, hub: HubControls, started: Callable[[Start], None] = lambda _: None) -> None:
        self._hub = hub
        self._started = started
        self._holders: Counter[WiredPad] = Counter()
        self._visible: set[Viewer] = set()
        self._with_gamepads: set[Viewer] = set()

    async def serve(self, viewer: Viewer) -> None:
        held: set[WiredPad] = set()
        try:
            async for text in viewer.texts():
                try:
                    self._obey(one_key(text, Request, '{"action": "pause"}'), viewer, held)
                except UserError as error:
                    viewer.offer(messages.error(str(error)))
        finally:
            for pad in sorted(held):
                self._hold(pad, False, held)
            self._set_visible(viewer, False)
            self._set_gamepads(viewer, False)

    def _obey(self, request: Request, viewer: Viewer, held: set[WiredPad]) -> None:
        if presses := (request.pad,) if request.pad else request.pads:
            # They are stamped microseconds apart, and a menu goes by the first.
            for pad, down in [(self._wired(press), press.down) for press in sample(presses, len(presses))]:
                self._hold(pad, down, held)
        elif request.gamepads is not None:
            self._set_gamepads(viewer, request.gamepads)
        elif command := request.start or request.action:
            self._hub.command(command)
            if request.start:
                self._started(request.start)
        elif request.visible is not None:
            self._set_visible(viewer, request.visible)
        elif request.shown and viewer in self._visible:
            self._hub.shown(Screen.PAGE, Showing(*request.shown))

    def _wired(self, press: Press) -> WiredPad:
        if self._hub.press is None:
            raise UserError("This table has real pads. Start slappad with --sim to play on the page.")
        if (pad := WiredPad(press.place, press.role)) not in self._hub.settings.sensors:
            raise UserError(f"No pad {quote(str(pad))} is wired.")
        return pad

    def _hold(self, pad: WiredPad, down: bool, held: set[WiredPad]) -> None:
        if down == (pad in held):
            return
        held ^= {pad}
        self._holders[pad] += 1 if down else -1
        if self._hub.press and self._holders[pad] == int(down):
            self._hub.press(pad, down)

    def _set_gamepads(self, viewer: Viewer, has_some: bool) -> None:
        had_any = bool(self._with_gamepads)
        # Real pads keep their own tie window, whatever is plugged into a browser that watches.
        (self._with_gamepads.add if has_some and self._hub.press else self._with_gamepads.discard)(viewer)
        if had_any != bool(self._with_gamepads):
            self._hub.set_least_tie(0 if had_any else GAMEPAD_TIE_NS)

    def _set_visible(self, viewer: Viewer, visible: bool) -> None:
        was_live = bool(self._visible)
        (self._visible.add if visible else self._visible.discard)(viewer)
        if was_live != bool(self._visible):
            self._hub.screen_live(Screen.PAGE, not was_live)
