"""What the pad test prints, for people and for programs."""

from collections.abc import Iterable, Iterator

from slappad.config import Settings, Wire
from slappad.pads import source_name
from slappad.pads.monitor import InDoubt, Outage, Placed, Report, Spikes
from slappad.referee.race import Doubt, margin_text
from slappad.referee.signals import Fault, PadHealth, WiredPad

_DOUBTS = {
    Doubt.LOSS: "edges were lost, so hits may be missing or out of order",
    Doubt.LATE: "that hit arrived after its moment had been judged. If this recurs, raise pads.hold_back_ms",
    Doubt.HOLE: "an edge went missing just before this close race, so its order may be wrong",
}
_FAULTS = {
    Fault.STUCK: "is stuck down. Look for a jammed button or a short, or check its `active` setting",
    Fault.CHATTERING: "is chattering. Look for a loose wire, or make its piezo less sensitive",
    None: "works again",
}
SPIKE_REMEDY = (
    "Spikes are ignored. To be rid of them, twist each pad's wire with its own ground, away from the others and from "
    "power leads, or put 1 nF from every pad's pin to ground."
)


def introduction(
    settings: Settings, software_stamps: bool, modelled: bool = False, facts: Iterable[str] = ()
) -> Iterator[str]:
    """`facts` are the source's own."""
    source = "modelled hands, on buttons that bounce and piezos that ring" if modelled else source_name(settings)
    yield f"Source: {source}" + (" (simulated pins, which only the page of `slappad play` can hit)" * (source == "sim"))
    if software_stamps:
        yield f"Hits are stamped in software, so any within {settings.pads.software_tie_ms:g} ms of each other tie."
    else:
        yield from list(facts) or ["Hits are stamped at the pin."]
    for wire in settings.wires:
        yield f"  {_label(wire.pad, settings)}  {'' if wire.usb else _wiring(wire)}".rstrip()
    yield ("There is a race every second." if modelled else "Hit the pads.") + " Ctrl-C ends the test."


def as_text(report: Report, settings: Settings) -> str:
    match report:
        case Placed(hit, finish, tied):
            margin = margin_text(finish) if finish else "" if hit.ghost else "first"
            note = "too close to call: a tie" if tied else "may be a ghost, felt through the table" * hit.ghost
            return "  ".join(filter(None, (_label(hit.pad, settings), margin, note)))
        case InDoubt(_, reason):
            return f"Doubt: {_DOUBTS[reason]}."
        case PadHealth(pad, _, fault):
            return f"{settings.describe(pad)} ({_pin_name(pad, settings)}) {_FAULTS[fault]}."
        case Spikes(pad, _, count):
            return f"{settings.describe(pad)} ({_pin_name(pad, settings)}) {spikes_text(count)} so far. {SPIKE_REMEDY}"
        case Outage(_, reason):
            return f"The pads cannot be heard: {reason}." if reason else "The pads can be heard again."


def as_json(report: Report, settings: Settings) -> dict[str, object]:
    match report:
        case Placed(hit):
            return {"event": "hit", **_whose(hit.pad, settings), "ns": hit.stamp_ns}
        case InDoubt(ns):
            return {"event": "doubt", "ns": ns}
        case PadHealth(pad, ns, fault):
            return {"event": "health", **_whose(pad, settings), "ns": ns, "fault": fault}
        case Spikes(pad, ns, count):
            return {"event": "spikes", **_whose(pad, settings), "ns": ns, "count": count}
        case Outage(ns, reason):
            return {"event": "outage", "ns": ns, "reason": reason}


def spikes_text(count: int) -> str:
    return f"picked up {count} spike{'s' * (count != 1)}"


def _wiring(wire: Wire) -> str:
    return f"{wire.sensor}, active {'high' if wire.active_high else 'low'}" + ", normally closed" * wire.normally_closed


def _wire(pad: WiredPad, settings: Settings) -> Wire:
    return next(wire for wire in settings.wires if wire.pad == pad)


def _whose(pad: WiredPad, settings: Settings) -> dict[str, object]:
    wire = _wire(pad, settings)
    return {"seat": pad.place, "pin": wire.pin, **({"button": str(wire.usb)} if wire.usb else {})}


def _pin_name(pad: WiredPad, settings: Settings) -> str:
    return settings.input_name(_wire(pad, settings))


def _label(pad: WiredPad, settings: Settings) -> str:
    width = max(len(settings.describe(wire.pad)) for wire in settings.wires)
    return f"{settings.describe(pad):{width}}  {_pin_name(pad, settings):6}"
