"""The GPIO chip, the pad board, and the pads at rest."""

from collections import Counter
from collections.abc import Iterable, Iterator

from slappad.config import Settings, Wire
from slappad.doctor.finding import Finding, State, logged
from slappad.errors import UserError
from slappad.pads import fitted, make_source, source_type
from slappad.pads.chip import find_chip
from slappad.pads.listen import listen
from slappad.pads.source import Batch, Remark
from slappad.pads.usb.survey import survey
from slappad.pads.wording import SPIKE_REMEDY, spikes_text
from slappad.referee.referee import Referee
from slappad.referee.signals import Edge, Hit, Loss, Muted, Sensor, WiredPad
from slappad.setup.pins import holders, refuse_if_running
from slappad.units import SECOND

LISTEN_NS = 2 * SECOND
#: A knock on the table sets a pad off for one or two tenths of a second. One that moves in more is chattering.
SLOT_NS = SECOND // 10
CHATTER_SLOTS = 6


def chip(settings: Settings) -> Iterator[Finding]:
    source = source_type(settings)
    if source.simulated:
        why = 'pads.source is "sim"' if settings.pads.simulated else "this is not a Raspberry Pi"
        yield Finding(State.SKIPPED, f"{why}, so the pads are simulated. For a pad board, run `slappad setup --board`.")
        return
    try:
        path, lines = find_chip(settings.pads.chip), holders(settings)
    except UserError:
        if source.needs_chip:
            raise
        yield Finding(State.SKIPPED, "none was found, and these pads may not need one.")
        return
    refuse_if_running(lines.values())
    yield Finding(State.OK, f"{path} is there, and you have permission to use it.")
    outputs = {player.led: f"{player.name}'s light" for player in settings.player} | {
        settings.sound.buzzer: "the buzzer"
    }
    for pin, holder in lines.items():
        if holder and pin in outputs:
            text = (
                f"GPIO{pin} ({outputs[pin]}) is busy: {holder} has it. Stop that program or overlay, or move the wire."
            )
            yield Finding(State.BROKEN, text)


def board(settings: Settings) -> Iterator[Finding]:
    """The device that the pads are on, if that is not the Pi itself."""
    with logged():  # The pads' check hears the same warnings, and reports them.
        remarks = list(source_type(settings).examine(settings))
    yield from map(_finding, remarks)


def usb(settings: Settings) -> Iterator[Finding]:
    """Whatever could be played on, in use or not."""
    yield from map(_finding, survey(fitted(settings)))


def _finding(remark: Remark) -> Finding:
    return Finding(State.WARNING if remark.is_warning else State.OK, remark.text)


def at_rest(settings: Settings) -> Iterator[Finding]:
    if source_type(settings).simulated:
        return
    settings = fitted(settings)
    source = make_source(settings)
    with logged() as warnings, listen(source) as batches:
        findings = list(judge(settings, batches, source.software_stamps))
    yield from findings
    yield from (Finding(State.WARNING, text) for text in dict.fromkeys(record.getMessage() for record in warnings))
    if source.software_stamps:
        yield Finding(
            State.WARNING,
            f"hits are stamped in software, so any within {settings.pads.software_tie_ms:g} ms are a tie. "
            'For exact races, set pads.source = "gpiod".',
        )


def judge(settings: Settings, batches: Iterable[Batch], software_stamps: bool = False) -> Iterator[Finding]:
    """Listen to pads that nobody is touching."""
    down: dict[WiredPad, bool] = {}
    moves: set[tuple[WiredPad, int]] = set()
    muted: set[WiredPad] = set()
    hit: set[WiredPad] = set()
    referee = Referee(settings.sensors, settings.pads, software_stamps)
    start_ns = None
    for batch in batches:
        if batch.outage:
            raise UserError(f"{batch.outage}. Check the cable or the chip, then run the doctor again.")
        referee.submit(batch.signals)
        hit |= {found.pad for found in referee.release(batch.complete_ns) if isinstance(found, Hit)}
        for signal in sorted(batch.signals, key=lambda signal: signal.ns):
            start_ns = signal.ns if start_ns is None else start_ns
            if isinstance(signal, Muted):
                muted.add(signal.pad)
            elif not isinstance(signal, Loss):
                down[signal.pad] = signal.down
            if isinstance(signal, Edge):
                moves.add((signal.pad, (signal.ns - start_ns) // SLOT_NS))
        if start_ns is not None and batch.complete_ns - start_ns >= LISTEN_NS:
            break
    slots = Counter(pad for pad, _ in moves)
    still = 0
    for wire in settings.wires:
        name = f"{settings.describe(wire.pad)} ({settings.input_name(wire)})"
        if (spikes := referee.spikes[wire.pad]) and wire.pad not in hit | muted:
            yield Finding(State.WARNING, f"{name} {spikes_text(spikes)} in {LISTEN_NS // SECOND} s. {SPIKE_REMEDY}")
        elif wire.pad in muted or slots[wire.pad] >= CHATTER_SLOTS:
            yield Finding(State.BROKEN, f"{name} is chattering. {_chatter_remedy(wire)}")
        elif slots[wire.pad]:
            yield Finding(State.WARNING, f"{name} moved. If nobody touched it: {_chatter_remedy(wire)}")
        elif down.get(wire.pad):
            yield Finding(State.BROKEN, f"{name} is stuck down. {_stuck_remedy(wire)}")
        else:
            still += 1
    if still:
        yield Finding(State.OK, f"{still} of {len(settings.wires)} are up and still. `slappad pads` shows their hits.")


def _stuck_remedy(wire: Wire) -> str:
    if wire.usb:
        return "Free it, or check its switch: an encoder needs the contact that is normally open."
    if wire.normally_closed:
        return "Free it, or look for a broken wire. If it is not normally closed, `slappad setup` will find that."
    other = "low" if wire.active_high else "high"
    return (
        f'Free it, or look for a short. If it is wired active = "{other}", or is normally closed, '
        "`slappad setup` will find that."
    )


def _chatter_remedy(wire: Wire) -> str:
    if wire.sensor is Sensor.PIEZO:
        return "Turn its threshold up, and check its wires and its ground."
    return "Look for a loose wire, and keep long wires away from power leads."
