"""What a short talk with the board tells about it."""

from dataclasses import dataclass
from time import monotonic_ns

from slappad.config import Settings, Wire
from slappad.config.pins import BOARD_PINS
from slappad.pads.board.link import Link, LinkLostError, NoiseLog, connect
from slappad.pads.board.ports import PortFinder
from slappad.pads.board.protocol import VERSION
from slappad.referee.signals import Sensor, WiredPad
from slappad.units import SECOND

_ROUND_TRIPS = 20


@dataclass(frozen=True, slots=True)
class BoardInfo:
    port: str
    #: Of the firmware.
    version: str
    protocol: int
    chip: str
    micropython: str
    #: The most by which the hub's idea of the board's time can be out.
    clock_error_ns: int
    #: Since the board was plugged in.
    overruns: int
    #: Missing or damaged during this talk.
    lost_lines: int
    #: Pads that are down, and pads that the board has muted for chattering.
    held: tuple[Wire, ...]
    muted: tuple[Wire, ...]


def board_info(settings: Settings, finder: PortFinder | None = None) -> BoardInfo:
    """Takes about a second, and raises `UserError` as `BoardSource.open` does.

    If the settings put the pads elsewhere, all 16 inputs are read as active-low, and their pads have seat 0.
    """
    wires = settings.wires if settings.pads.source == "board" else _bare_inputs()
    link, _ = connect(finder or PortFinder(settings.pads.port), wires, NoiseLog())
    try:
        clock_error_ns = _clock_error_ns(link)
    except LinkLostError as lost:
        raise link.user_error(lost) from None
    finally:
        link.close()
    identity, report = link.identity, link.decoder.latest
    assert report
    return BoardInfo(
        port=link.port,
        version=identity.firmware,
        protocol=VERSION,
        chip=identity.chip,
        micropython=identity.micropython,
        clock_error_ns=clock_error_ns,
        overruns=identity.overruns,
        lost_lines=link.decoder.lost_lines,
        held=tuple(wire for wire in wires if (report.down & ~report.muted) >> wire.pin & 1),
        muted=tuple(wire for wire in wires if report.muted >> wire.pin & 1),
    )


def _bare_inputs() -> tuple[Wire, ...]:
    return tuple(Wire(WiredPad(0, f"GP{pin}"), pin, Sensor.BUTTON, active_high=False) for pin in BOARD_PINS)


def _clock_error_ns(link: Link) -> int:
    """The board read its clock between each greeting and its answer, which bounds the estimate from both sides."""
    late_by, early_by = [], []
    for _ in range(_ROUND_TRIPS):
        sent_ns = monotonic_ns()
        link.greet()
        while link.answered_ns < sent_ns and monotonic_ns() - sent_ns < SECOND:
            link.read()
        if link.answered_ns < sent_ns:
            # An answer that came later still would be taken for the next greeting's.
            break
        estimate_ns = link.decoder.clock.estimate(link.identity.time_us)
        late_by.append(estimate_ns - sent_ns)
        early_by.append(link.answered_ns - estimate_ns)
    if not late_by:
        raise LinkLostError("Pad board not listening")
    return max(min(late_by), min(early_by))
