"""The `usb` source. The kernel stamps each report as it arrives, so a stalled hub changes no stamp."""

import logging
import select
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from random import shuffle

from slappad.config import Settings
from slappad.config.buttons import BUZZ, KEYBOARD, DeviceName, UsbButton
from slappad.engine.rules import MAIN_ROLES
from slappad.errors import UserError
from slappad.pads.chip import on_a_pi
from slappad.pads.source import Batch, Source
from slappad.pads.usb import layout
from slappad.pads.usb.devices import NOTHING_PLUGGED_IN, SLOW_MS, InputDevice, called, plugged_in
from slappad.pads.usb.evdev import Changes, EventReader
from slappad.pads.usb.lamps import Lamps
from slappad.pads.usb.presses import any_presses
from slappad.referee.signals import Edge, Level, Loss, OutageReason, Signal, WiredPad
from slappad.units import MS, from_ms

RETRY_NS = 500 * MS

log = logging.getLogger("slappad")


@dataclass
class _Connection:
    """The pads on one device. It remembers the socket while the device is away."""

    name: DeviceName
    pads: dict[int, WiredPad]
    device: InputDevice
    reader: EventReader | None = None
    down: set[int] = field(default_factory=set)
    was_pressed: bool = False

    def suits(self, device: InputDevice) -> bool:
        return device.is_a(self.name.model) and device.codes >= self.pads.keys() & self.device.codes


class UsbSource(Source):
    unpluggable = True

    def __init__(self, settings: Settings) -> None:
        self.hold_back_ns = from_ms(settings.pads.hold_back_ms)
        self._settings = settings
        self._pads: dict[DeviceName, dict[int, WiredPad]] = defaultdict(dict)
        #: For each place that slaps with a Buzz! handset.
        self._handsets: dict[int, tuple[DeviceName, int]] = {}
        for wire in settings.wires:
            assert wire.usb, "the settings have not been fitted"
            self._pads[wire.usb.device][wire.pin] = wire.pad
            if wire.usb.handset and wire.pad.role == MAIN_ROLES[0]:
                self._handsets[wire.pad.place] = wire.usb.device, wire.usb.handset
        self._lamps = Lamps()
        self.light = self._lamps.light if self._handsets else None
        #: Empty until every device has been there at once, as only then is it known which twin is which.
        self._connections: list[_Connection] = []
        #: The sockets of devices that were there all along, and so are not a missing one in another socket.
        self._bystanders: set[str] = set()
        self._poller: select.epoll | None = None
        self._unsent: list[Signal] = []
        self._complete_ns = 0
        self._complaint = ""

    @classmethod
    def fit(cls, settings: Settings, seats: range) -> Settings:
        return layout.fit(settings, plugged_in(), seats)

    @classmethod
    def hear_any_button(cls, patience_s: float) -> AbstractContextManager[Iterator[UsbButton]]:
        return any_presses(patience_s)

    def introduce(self) -> Iterator[str]:
        if not self._connections:
            yield "They will be heard as soon as they are plugged in."
            return
        for connection in self._connections:
            places = dict.fromkeys(self._settings.names[pad.place - 1] for pad in connection.pads.values())
            yield f"On {connection.device}: {', '.join(places)}."
        if KEYBOARD in (name.model for name in self._pads):
            slaps = (wire for wire in self._settings.wires if wire.pad.role == MAIN_ROLES[0])
            yield f"The keys that slap: {', '.join(str(wire.usb).partition('.')[2].upper() for wire in slaps)}."
        yield f"USB cannot tell apart presses within {self._settings.pads.button_tie_ms:g} ms, so they tie."
        if on_a_pi():
            yield 'Pads on the pins are not heard. To use those instead, set pads.source = "gpiod".'

    def open(self, wake: Callable[[], None]) -> None:
        if not hasattr(select, "epoll"):
            raise UserError("USB pads need Linux. Elsewhere, `slappad play --sim` takes gamepads in the browser.")
        self._complete_ns = time.monotonic_ns()
        self._poller = select.epoll()
        try:
            devices = plugged_in()
            if missing := self._missing(devices):
                if not self.patient:
                    raise UserError(missing)
                self._complain(missing)
                self.due_ns = self._complete_ns
            else:
                self._connect_all(devices)
        except BaseException:
            self.close()
            raise
        wake()

    def fileno(self) -> int | None:
        return self._poller.fileno() if self._poller else None

    def drain(self, now_ns: int) -> Batch:
        if self.due_ns is not None and now_ns >= self.due_ns:
            self._look_again(now_ns)
        signals, self._unsent = self._unsent, []
        for connection in list(self._connections):
            try:
                self._hear(connection, signals)
            except OSError:
                signals += self._lose(connection, now_ns)
        self._complete_ns = max(self._complete_ns, now_ns - self.hold_back_ns)
        return Batch(signals, min(self._complete_ns, now_ns), self._outage)

    def close(self) -> None:
        self._lamps.light(frozenset())
        self._lamps.connect({})
        self._disconnect_all()
        self.due_ns = None
        if self._poller:
            self._poller.close()
            self._poller = None

    @property
    def _outage(self) -> OutageReason | None:
        if not self._connections:
            return OutageReason.USB_AWAITED
        return None if all(each.reader for each in self._connections) else OutageReason.USB_UNPLUGGED

    def _hear(self, connection: _Connection, signals: list[Signal]) -> None:
        lost = False
        for changes in connection.reader.read() if connection.reader else ():
            if changes:
                signals += self._edges(connection, changes)
            else:
                lost = True
        if lost:
            signals += self._levels(connection)
            signals.append(Loss(self._complete_ns + 1, time.monotonic_ns()))

    def _edges(self, connection: _Connection, changes: Changes) -> list[Signal]:
        edges: list[Signal] = []
        for code, down in changes.down.items():
            # A release whose press was dropped is only news of the level.
            kind = Edge if down or code in connection.down else Level
            edges.append(kind(connection.pads[code], changes.ns, down))
            (connection.down.add if down else connection.down.discard)(code)
        connection.was_pressed = True
        # The kernel lists a report's buttons by number, which must not decide anything.
        shuffle(edges)
        return edges

    def _levels(self, connection: _Connection) -> list[Signal]:
        connection.down = connection.reader.held() if connection.reader else set()
        ns = time.monotonic_ns()
        return [Level(pad, ns, code in connection.down) for code, pad in connection.pads.items()]

    def _lose(self, connection: _Connection, now_ns: int) -> list[Signal]:
        self._disconnect(connection)
        is_one_of_several = sum(each.name == connection.name for each in self._connections) > 1
        if is_one_of_several and not connection.was_pressed:
            # A keyboard that nobody plays on.
            self._connections.remove(connection)
            return []
        log.warning("%s: waiting for %s to come back", OutageReason.USB_UNPLUGGED, connection.device)
        self.due_ns = now_ns + RETRY_NS
        return [Loss(self._complete_ns + 1, time.monotonic_ns()), *self._levels(connection)]

    def _look_again(self, now_ns: int) -> None:
        devices = plugged_in()
        try:
            if self._connections:
                self._reconnect(devices)
            elif not self._missing(devices):
                self._connect_all(devices)
        except UserError as fault:
            self._complain(str(fault))
        self.due_ns = now_ns + RETRY_NS if self._outage else None

    def _missing(self, devices: list[InputDevice]) -> str | None:
        absent = [name for name in self._pads if not called(name, devices)]
        if not absent:
            return None
        if not layout.controller_seats(devices) and absent[0].model in (BUZZ, KEYBOARD):
            return NOTHING_PLUGGED_IN
        wire = next(wire for wire in self._settings.wires if wire.usb and wire.usb.device == absent[0])
        return (
            f"{self._settings.describe(wire.pad)} ({wire.usb}) is on a device that is not plugged in. "
            "Plug it in, or run `slappad setup`. `slappad doctor` lists what is there."
        )

    def _connect_all(self, devices: list[InputDevice]) -> None:
        self._connections = [
            _Connection(name, pads, device) for name, pads in self._pads.items() for device in called(name, devices)
        ]
        try:
            for connection in self._connections:
                self._connect(connection, connection.device)
        except UserError:
            self._disconnect_all()
            raise
        used = [connection.device for connection in self._connections]
        self._bystanders = {each.socket for each in devices} - {each.socket for each in used}
        if slow := next((device for device in used if device.ids in SLOW_MS), None):
            log.warning(
                "%s (%s) is a kind of encoder whose delay varies by up to %d ms, so close races cannot be judged. "
                "A Buzz! set, a gamepad or the pad board is fairer.",
                *(slow, slow.ids, SLOW_MS[slow.ids]),
            )

    def _reconnect(self, devices: list[InputDevice]) -> None:
        """A device goes by its socket. Twins that have moved wait for each other, and keep their order."""
        taken = {each.device.node for each in self._connections if each.reader}
        free = [device for device in devices if device.node not in taken and device.socket not in self._bystanders]
        moved = []
        for connection in (each for each in self._connections if not each.reader):
            back = (each for each in free if connection.suits(each) and each.socket == connection.device.socket)
            if device := next(back, None):
                free.remove(device)
                self._connect(connection, device)
            else:
                moved.append(connection)
        for connection in sorted(moved, key=lambda each: each.name):
            found = [device for device in free if connection.suits(device)]
            if len(found) >= sum(not each.reader and each.name.model == connection.name.model for each in moved):
                free.remove(found[0])
                self._connect(connection, found[0])

    def _connect(self, connection: _Connection, device: InputDevice) -> None:
        assert self._poller, "the source is not open"
        connection.reader, connection.device = EventReader(device, connection.pads.keys()), device
        self._poller.register(connection.reader.fd, select.EPOLLIN)
        # If it has gone again already, the next read says so.
        with suppress(OSError):
            self._unsent += self._levels(connection)
        sets = {each.name: each.device for each in self._connections if each.reader}
        self._lamps.connect({place: (sets[name], n) for place, (name, n) in self._handsets.items() if name in sets})

    def _disconnect(self, connection: _Connection) -> None:
        if connection.reader and self._poller:
            self._poller.unregister(connection.reader.fd)
            connection.reader.close()
        connection.reader = None

    def _disconnect_all(self) -> None:
        for connection in self._connections:
            self._disconnect(connection)
        self._connections, self._unsent = [], []

    def _complain(self, text: str) -> None:
        if text != self._complaint:
            self._complaint = text
            log.warning("Waiting for the pads: %s", text)
