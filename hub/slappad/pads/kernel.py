"""The `gpiod` source: one request for all pads, whose edges the kernel stamps and numbers as they interrupt."""

import errno
import select
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from slappad.config import Settings
from slappad.errors import UserError
from slappad.pads.chip import CONSUMER, check_lines, find_chip, import_gpiod, no_permission
from slappad.pads.source import Batch
from slappad.pads.wired import WiredSource
from slappad.referee.signals import Edge, Loss, OutageReason, WiredPad
from slappad.units import SECOND

if TYPE_CHECKING:
    from gpiod import LineRequest

#: The most that the kernel will queue. Past that it drops the oldest.
BUFFER_EVENTS = 1024
RETRY_NS = SECOND
OUTAGE = OutageReason.CHIP_GONE


class GpiodSource(WiredSource):
    needs_chip = True

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._pads = {wire.pin: wire.pad for wire in settings.wires}
        self._lines: LineRequest | None = None
        # The hub watches this, so that its descriptor outlives a request whose chip has gone.
        self._poller: select.epoll | None = None
        self._sequence_base = self._last_sequence = 0

    def open(self, wake: Callable[[], None]) -> None:
        super().open(wake)
        self._poller = select.epoll()
        self._poller.register(self._request.fd, select.EPOLLIN)

    def fileno(self) -> int | None:
        return self._poller.fileno() if self._poller else None

    def drain(self, now_ns: int) -> Batch:
        try:
            if self._lines or self._reclaim(now_ns):
                return super().drain(now_ns)
        except OSError:
            super().close()
            self.due_ns = now_ns + RETRY_NS
            return Batch([Loss(self._complete_ns, now_ns)], now_ns, OUTAGE)
        self._complete_ns = now_ns
        return Batch([], now_ns, OUTAGE)

    def close(self) -> None:
        super().close()
        if self._poller:
            self._poller.close()
            self._poller = None

    @property
    def _request(self) -> "LineRequest":
        assert self._lines, "the source is not open"
        return self._lines

    def _claim(self) -> None:
        path = find_chip(self._settings.pads.chip)
        try:
            check_lines(path, self._settings)
            self._lines = import_gpiod().request_lines(
                path, self._config(muted=()), consumer=CONSUMER, event_buffer_size=BUFFER_EVENTS
            )
        except OSError as error:
            if error.errno == errno.EACCES:
                raise no_permission(path) from None
            raise UserError(
                f"{path} cannot report edges on the pads' pins: {error.strerror}. "
                "Check that no other program or overlay uses them, or choose other pins."
            ) from None
        # Each request numbers its edges from 1.
        self._sequence_base = self._last_sequence

    def _free(self) -> None:
        if self._lines:
            self._lines.release()
        self._lines = None

    def _take(self) -> tuple[list[Edge], bool]:
        if not self._request.wait_edge_events(0):
            return [], False
        edges = [
            Edge(
                self._pads[event.line_offset],
                event.timestamp_ns,
                event.event_type is event.Type.RISING_EDGE,
                self._sequence_base + event.global_seqno,
            )
            for event in self._request.read_edge_events(BUFFER_EVENTS)
        ]
        self._last_sequence = max(self._last_sequence, *(edge.sequence or 0 for edge in edges))
        return edges, len(edges) == BUFFER_EVENTS

    def _is_down(self, pad: WiredPad) -> bool:
        return bool(self._request.get_value(self._wires[pad].pin).value)

    def _listen(self, muted: Collection[WiredPad]) -> None:
        # Older kernels reset any line that is left out, and all leave alone a line whose settings are the same.
        self._request.reconfigure_lines(self._config(muted))

    def _config(self, muted: Collection[WiredPad]) -> dict[Any, Any]:
        """With `active_low`, the kernel reports a press as rising and active however the pad is wired."""
        gpiod = import_gpiod()
        return {
            wire.pin: gpiod.LineSettings(
                direction=gpiod.line.Direction.INPUT,
                edge_detection=gpiod.line.Edge.NONE if pad in muted else gpiod.line.Edge.BOTH,
                bias=gpiod.line.Bias.PULL_DOWN if wire.active_high else gpiod.line.Bias.PULL_UP,
                active_low=not wire.pressed_high,
                event_clock=gpiod.line.Clock.MONOTONIC,
            )
            for pad, wire in self._wires.items()
        }

    def _reclaim(self, now_ns: int) -> bool:
        if now_ns < (self.due_ns or 0) or not self._poller:
            return False
        with suppress(UserError):
            self._claim()
            self._poller.register(self._request.fd, select.EPOLLIN)
            self._unsent = self._levels(self._wires)
            return True
        self.due_ns = now_ns + RETRY_NS
        return False
