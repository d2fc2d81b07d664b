"""One session with the board, from greeting it until it is lost. Its methods block briefly."""

import logging
import secrets
from collections.abc import Callable, Sequence
from time import monotonic_ns

from serial import SerialTimeoutException

from slappad.config import Wire
from slappad.errors import UserError, printable
from slappad.pads.board import protocol
from slappad.pads.board.decoder import Decoder
from slappad.pads.board.ports import PortFinder, close_port, open_port
from slappad.pads.board.protocol import Identity, Message, Noise, OtherVersion, Parser, Report
from slappad.referee.clock_sync import ClockJumpError
from slappad.referee.signals import OutageReason, Signal
from slappad.units import MS, SECOND

#: Enough for a whole traceback.
_LINES_A_PERIOD = 10
_PERIOD_NS = 30 * SECOND
#: A Pico that has just been plugged in is still compiling its firmware.
ANSWER_NS = 3 * SECOND
SILENCE_NS = SECOND
_REPEAT_NS = 250 * MS
_INSTALL = "Run `slappad board install`"

_log = logging.getLogger("slappad")


class NoiseLog:
    """Reports what comes down the wire and is no part of the protocol."""

    def __init__(self) -> None:
        self.count = 0
        self._in_period = 0
        self._period_ends_ns = 0

    def add(self, text: str, now_ns: int) -> None:
        if now_ns >= self._period_ends_ns:
            self._period_ends_ns, self._in_period = now_ns + _PERIOD_NS, 0
        self.count += 1
        self._in_period += 1
        if self._in_period <= _LINES_A_PERIOD:
            more = "; more are only counted for now" if self._in_period == _LINES_A_PERIOD else ""
            _log.warning('pad board: ignored "%s" (%d so far%s)', printable(text), self.count, more)


class LinkLostError(Exception):
    @property
    def reason(self) -> OutageReason:
        reason: OutageReason = self.args[0]
        return reason


class Link:
    identity: Identity

    def __init__(self, port: str, wires: Sequence[Wire], noise: NoiseLog) -> None:
        self.port = port
        self.decoder = Decoder(wires)
        #: When the board last answered a greeting.
        self.answered_ns = 0
        self._noise = noise
        self._session = secrets.randbelow(protocol.COUNT_WRAP)
        self._greeting = protocol.start_line(self._session, wires)
        self._parser = Parser()
        self._reported_ns = 0
        self._hurried = False
        self._serial = open_port(port)

    def begin(self, cancelled: Callable[[], bool]) -> list[Signal]:
        """Greet the board and learn its clock. Returns the first signals, which give each pad's level."""
        try:
            self._await_answer(cancelled)
            while not (signals := self.read()):
                if monotonic_ns() - self.answered_ns > ANSWER_NS:
                    raise LinkLostError(OutageReason.BOARD_CLOCK_STOPPED)
        except LinkLostError as lost:
            raise self.user_error(lost) from None
        return signals

    def user_error(self, lost: LinkLostError) -> UserError:
        return UserError(f"{self.port}: {str(lost).lower()}. Check its cable, and plug it in again")

    def greet(self) -> None:
        """The board answers with its identity. Only the first greeting starts anything."""
        self._send(self._greeting)

    def hurry(self) -> None:
        """Have `read` ask for a report now. This alone never blocks, and may be called from another thread."""
        if not self._hurried:
            self._hurried = True
            self._serial.cancel_read()

    def read(self) -> list[Signal]:
        if self._hurried:
            self._hurried = False
            self._send(protocol.HURRY)
        messages, now_ns = self._receive()
        signals: list[Signal] = []
        for message in messages:
            if isinstance(message, Report):
                self._reported_ns = now_ns
                try:
                    signals += self.decoder.take(message, now_ns)
                except ClockJumpError:
                    raise LinkLostError(OutageReason.BOARD_RESTARTED) from None
            elif isinstance(message, Identity):
                self.identity, self.answered_ns = message, now_ns
            else:
                text = message.text if isinstance(message, Noise) else f"a line of protocol {message.version}"
                self._noise.add(text, now_ns)
        if now_ns - self._reported_ns > SILENCE_NS:
            raise LinkLostError(OutageReason.BOARD_SILENT)
        return signals

    def close(self) -> None:
        close_port(self._serial)

    def _send(self, data: bytes) -> None:
        try:
            self._serial.write(data)
        except SerialTimeoutException:
            raise LinkLostError(OutageReason.BOARD_NOT_LISTENING) from None
        except OSError:
            raise LinkLostError(OutageReason.BOARD_UNPLUGGED) from None

    def _receive(self) -> tuple[list[Message], int]:
        try:
            data = self._serial.read(1)
            data += self._serial.read(self._serial.in_waiting)
        except OSError:
            raise LinkLostError(OutageReason.BOARD_UNPLUGGED) from None
        now_ns = monotonic_ns()
        return self._parser.feed(data), now_ns

    def _await_answer(self, cancelled: Callable[[], bool]) -> None:
        """Whatever comes before the answer is left over from before, and matters only if no answer comes."""
        now_ns = greet_ns = monotonic_ns()
        end_ns, heard = now_ns + ANSWER_NS, ""
        while now_ns < end_ns and not cancelled():
            if now_ns >= greet_ns:
                self.greet()
                greet_ns = now_ns + _REPEAT_NS
            messages, now_ns = self._receive()
            for message in messages:
                if isinstance(message, Identity) and message.session == self._session:
                    self.identity, self.answered_ns, self._reported_ns = message, now_ns, now_ns
                    return
                if isinstance(message, OtherVersion):
                    raise UserError(
                        f"the pad board on {self.port} speaks protocol {message.version}, "
                        f"and this slappad speaks {protocol.VERSION}. {_INSTALL}"
                    )
                if isinstance(message, Noise):
                    heard = message.text
            if self._parser.unfinished.startswith(b">>> "):
                raise UserError(f"{self.port} has MicroPython, but the pad board's firmware is not running. {_INSTALL}")
        heard = heard or self._parser.unfinished.decode("ascii", "backslashreplace")
        what = f'sends "{heard[:60]}", so it is not a pad board' if heard else "does not answer as a pad board"
        raise UserError(f"{self.port} {what}. Name the right port as pads.port. Is it your Pico? {_INSTALL}")


def connect(
    finder: PortFinder, wires: Sequence[Wire], noise: NoiseLog, cancelled: Callable[[], bool] = lambda: False
) -> tuple[Link, list[Signal]]:
    """The first board that answers, and its first signals; or else `UserError`, for every port that was tried."""
    faults = []
    for port in finder.ports():
        try:
            link = Link(port, wires, noise)
            try:
                return link, link.begin(cancelled)
            except BaseException:
                link.close()
                raise
        except UserError as fault:
            faults.append(str(fault))
    raise UserError(". Also, ".join(faults))
