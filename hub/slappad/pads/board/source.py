"""The pad board as a source. A thread reads the port, so that arrivals are timed well however busy the hub is."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from threading import Lock
from time import monotonic_ns

from slappad.config import Settings
from slappad.errors import UserError, printable
from slappad.pads.board.info import board_info
from slappad.pads.board.link import Link, LinkLostError, NoiseLog, connect
from slappad.pads.board.ports import PortFinder
from slappad.pads.source import Batch, Remark, Source
from slappad.referee.signals import Loss, OutageReason, Signal
from slappad.supervisor import OnFailure, Part, PartThread
from slappad.units import MS

#: Beyond this, the 100 ms reaction floor and the reaction times are noticeably out. The order of hits never is.
CLOCK_ERROR_NS = 5 * MS
# Unplugging is an outage, not a failure. After anything else, edges may have been lost unnoticed.
_PART = Part("The pad board's reader", OnFailure.STOP)
_RETRY_S = 0.5
#: Mere progress wakes the hub only this often, unless it has just had a signal or is waiting for something.
_IDLE_WAKE_NS = 90 * MS
_AFTER_SIGNAL_NS = 20 * MS

_log = logging.getLogger("slappad")


class BoardSource(Source):
    unpluggable = True
    #: Reports come this often after an edge. At other times `drain` asks for one, which wakes the hub soon after.
    hold_back_ns = MS

    def __init__(self, settings: Settings) -> None:
        self.noise = NoiseLog()
        self._wires = settings.wires
        self._port = settings.pads.port
        self._reader = PartThread(_PART, lambda: None)
        self._lock = Lock()
        self._signals: list[Signal] = []
        self._complete_ns = 0
        self._outage: OutageReason | None = None
        #: What came up to each outage that the hub has yet to hear of. It may be over before a stalled hub looks.
        self._untold: deque[Batch] = deque()
        self._wake: Callable[[], None] = lambda: None
        self._link: Link | None = None
        self._woken = False
        self._woken_at_ns = self._awaited_ns = 0

    @classmethod
    def examine(cls, settings: Settings) -> Iterator[Remark]:
        info = board_info(settings)
        error_ms = info.clock_error_ns / MS
        yield Remark(f"{info.chip} on {info.port}, firmware {info.version}, clock error at most {error_ms:.2f} ms.")
        if info.clock_error_ns > CLOCK_ERROR_NS:
            yield Remark("it answers slowly, which blurs reaction times. Plug it in without a USB hub.", True)
        if info.lost_lines:
            yield Remark(f"{info.lost_lines} of its lines were lost or damaged. Try another USB cable.", True)
        if info.overruns:
            yield Remark(f"overruns since power-on: {info.overruns}. Look for a pad that chatters.", True)

    def open(self, wake: Callable[[], None]) -> None:
        finder = PortFinder(self._port)
        link, levels = connect(finder, self._wires, self.noise)
        if link.identity.chip == "RP2350" and any(wire.active_high for wire in self._wires):
            _log.warning("pad board: on a Pico 2, an active-high button needs its own pull-down of 8.2 kΩ or less")
        self._publish(link, levels)
        self._wake = wake
        self._reader = PartThread(_PART, lambda: self._run(finder, link, wake))
        self._reader.start()

    def drain(self, now_ns: int) -> Batch:
        with self._lock:
            if self._untold:
                batch = self._untold.popleft()
                if self._untold or not self._outage:
                    self._wake()
                    return batch
                self._signals += batch.signals
            signals, self._signals = self._signals, []
            if self._outage:
                self._complete_ns = max(self._complete_ns, now_ns)
            elif self._link and not self._woken:
                # The hub came of its own accord, so a timer is waiting for this moment.
                self._awaited_ns = max(self._awaited_ns, now_ns)
                self._link.hurry()
            self._woken = False
            return Batch(signals, min(self._complete_ns, now_ns), self._outage)

    def close(self) -> None:
        self._reader.close(None)

    def _run(self, finder: PortFinder, link: Link | None, wake: Callable[[], None]) -> None:
        while link:
            try:
                while not self._reader.closing.is_set():
                    if self._publish(link, link.read()):
                        wake()
            except LinkLostError as lost:
                self._begin_outage(lost.reason)
                wake()
            finally:
                with self._lock:
                    self._link = None
                link.close()
            link = self._reconnect(finder, wake)

    def _reconnect(self, finder: PortFinder, wake: Callable[[], None]) -> Link | None:
        reported = None
        while not self._reader.closing.wait(_RETRY_S):
            try:
                link, levels = connect(finder, self._wires, self.noise, self._reader.closing.is_set)
            except UserError as fault:
                # Another device's words differ each time, and are no reason to say it all again.
                reason = str(fault).partition('"')[0]
                if reason != reported and not self._reader.closing.is_set():
                    _log.warning("%s", printable(str(fault)))
                reported = reason
            else:
                self._publish(link, levels)
                wake()
                return link
        return None

    def _publish(self, link: Link, signals: Sequence[Signal]) -> bool:
        """Returns whether to wake the hub."""
        with self._lock:
            before_ns = self._complete_ns
            self._signals += signals
            self._complete_ns = max(before_ns, link.decoder.complete_ns or 0)
            self._link, self._outage = link, None
            if signals:
                self._awaited_ns = self._complete_ns + _AFTER_SIGNAL_NS
            awaited = before_ns < min(self._complete_ns, self._awaited_ns)
            if signals or awaited or self._complete_ns - self._woken_at_ns >= _IDLE_WAKE_NS:
                self._woken, self._woken_at_ns = True, self._complete_ns
                return True
            return False

    def _begin_outage(self, reason: OutageReason) -> None:
        _log.warning("%s: waiting for it to come back", reason)
        with self._lock:
            loss = Loss(self._complete_ns + 1, max(self._complete_ns + 1, monotonic_ns()))
            self._untold.append(Batch([*self._signals, loss], loss.until_ns, reason))
            self._signals = []
            self._outage = reason
