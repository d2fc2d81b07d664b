"""Helps to set each piezo's threshold: low enough for a soft slap, and too high for a neighbour's hard one."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from slappad.config import Settings, Wire
from slappad.doctor.guide.builder import Builder, Progress
from slappad.errors import UserError
from slappad.pads.source import Batch
from slappad.referee.referee import Referee
from slappad.referee.signals import Edge, Hit, Level, Muted, Sensor, WiredPad
from slappad.setup.run import OpenPads, listen_to_pins
from slappad.units import MS, SECOND

SLAPS = 5
REST_NS = 1500 * MS
#: After Enter, for the last slap and its ghosts to be judged.
TAIL_NS = SECOND // 5


class Reading(Enum):
    GOOD = auto()
    #: It has ghosts, but all came soon enough after the real hit for the referee to know them.
    FORGIVEN = auto()
    UNTRIED = auto()
    RESTLESS = auto()
    MISWIRED = auto()
    DEAF = auto()
    MISSES = auto()
    DOUBLES = auto()
    GHOSTS = auto()
    MISSES_AND_GHOSTS = auto()


_ADVICE = {
    Reading.FORGIVEN: "It will do: a game would forgive those ghosts. To be rid of them, raise its threshold a little.",
    Reading.UNTRIED: "Then its ghosts are still to be counted.",
    Reading.RESTLESS: "It fires with nobody touching it. Raise its threshold; if that fails, check its ground wire.",
    Reading.MISWIRED: "Another pad felt those slaps instead. Swap their cables, or run `slappad setup`.",
    Reading.DEAF: "It felt nothing. Lower its threshold; if a hard slap does nothing either, check its wires and pin.",
    Reading.MISSES: "It misses soft slaps. Lower its threshold a little.",
    Reading.DOUBLES: "It counted too many. Raise its threshold a little, or let `slappad setup` measure its ringing.",
    Reading.GHOSTS: "Those ghosts would count as slaps in a game. Raise its threshold a little.",
    Reading.MISSES_AND_GHOSTS: (
        "It misses soft slaps and has ghosts too, which no threshold can mend. "
        "Put foam under the pads, and check that its disc is glued flat."
    ),
}


@dataclass(slots=True)
class FeltHits:
    """What each pad felt while the builder did one thing."""

    hits: Counter[WiredPad] = field(default_factory=Counter)
    #: Not among the hits.
    forgiven: Counter[WiredPad] = field(default_factory=Counter)


class HitCounter:
    """Counts as the referee would in a game."""

    def __init__(self, settings: Settings, batches: Iterable[Batch]) -> None:
        #: Pads that are down, or that chatter so much that their source has given up on them.
        self.held: set[WiredPad] = set()
        self._referee = Referee(settings.sensors, settings.pads)
        self._batches = iter(batches)

    def count(
        self, is_done: Callable[[], bool], tail_ns: int, on_hit: Callable[[Hit[WiredPad], FeltHits], None]
    ) -> FeltHits:
        tally, end_ns = FeltHits(), None
        for batch in self._batches:
            if batch.outage:
                raise UserError(f"{batch.outage}. Check the cable or the chip")
            for signal in sorted(batch.signals, key=lambda signal: signal.ns):
                if isinstance(signal, Edge | Level | Muted):
                    (self.held.add if isinstance(signal, Muted) or signal.down else self.held.discard)(signal.pad)
            self._referee.submit(batch.signals)
            for hit in self._referee.release(batch.complete_ns):
                if isinstance(hit, Hit):
                    (tally.forgiven if hit.ghost else tally.hits)[hit.pad] += 1
                    on_hit(hit, tally)
            # A pad board's time stands still until it has first reported.
            if end_ns is None and batch.complete_ns > 0 and is_done():
                end_ns = batch.complete_ns + tail_ns
            if end_ns is not None and batch.complete_ns >= end_ns:
                break
        return tally


def set_thresholds(
    settings: Settings, builder: Builder, progress: Progress, listener: OpenPads = listen_to_pins
) -> None:
    piezos = [wire for wire in settings.wires if wire.sensor is Sensor.PIEZO]
    if not piezos:
        builder.say("  None to set: the settings have only buttons.")
        return
    builder.say("  A lower threshold feels softer slaps. A higher one feels fewer ghosts: hits through the table.")
    retried = False
    for wire in piezos:
        name = settings.describe(wire.pad)
        builder.say("")
        question = f"Try {name} ({settings.pin_name(wire.pin)}) now?"
        while builder.agrees(question):
            question = f"Try {name} again?"
            with listener(settings) as batches:
                reading = _measure(settings, wire, builder, HitCounter(settings, batches))
            builder.say(f"  {_ADVICE.get(reading, f'{name} is set.')}")
            if reading is Reading.GOOD or (reading is Reading.FORGIVEN and builder.agrees("Leave it as it is?")):
                break
            retried |= wire != piezos[0]
        else:
            progress.unmended.append(name)
    if retried:
        builder.say("  If one trimmer serves several pads, turning it changed them all: run this again.")


def read_soft_slaps(pad: WiredPad, soft: FeltHits) -> Reading | None:
    """What is plain from them alone."""
    felt = soft.hits[pad] + soft.forgiven[pad]
    if any(count > SLAPS // 2 >= soft.hits[pad] for count in soft.hits.values()):
        return Reading.MISWIRED
    if felt > SLAPS:
        return Reading.DOUBLES
    return None if felt else Reading.DEAF


def read_both(pad: WiredPad, soft: FeltHits, hard: FeltHits) -> Reading:
    if soft.hits[pad] + soft.forgiven[pad] < SLAPS:
        return Reading.MISSES_AND_GHOSTS if hard.hits[pad] else Reading.MISSES
    if hard.hits[pad]:
        return Reading.GHOSTS
    return Reading.FORGIVEN if hard.forgiven[pad] else Reading.GOOD


def _measure(settings: Settings, wire: Wire, builder: Builder, counter: HitCounter) -> Reading:
    pad, name = wire.pad, settings.describe(wire.pad)

    def count(task: str, noun: str) -> FeltHits:
        def tell(hit: Hit[WiredPad], tally: FeltHits) -> None:
            if hit.pad == pad:
                builder.say(f"    {noun} {tally.hits[pad] + tally.forgiven[pad]}")

        def has_pressed_enter() -> bool:
            if pressed := builder.keyboard.has_line():
                builder.keyboard.line()
            return pressed

        builder.keyboard.forget()
        builder.say(f"  {task}, {SLAPS} times, a second apart. Then press Enter.")
        return counter.count(has_pressed_enter, TAIL_NS, tell)

    builder.say("  Hands off the table for a moment.")
    rest = counter.count(lambda: True, REST_NS, lambda hit, tally: None)
    # A pad that is stuck down feels no slap, and would be taken for one whose threshold is too high.
    if rest.hits[pad] or rest.forgiven[pad] or pad in counter.held:
        return Reading.RESTLESS
    soft = count(f"Slap {name} as softly as a small child would", "slap")
    builder.say(f"  It felt {soft.hits[pad] + soft.forgiven[pad]} of {SLAPS}.")
    if reading := read_soft_slaps(pad, soft):
        return reading
    nearest = "the nearest other pad" if len(settings.wires) > 1 else "the table beside it"
    hard = count(f"Now slap {nearest} as hard as anyone will", "ghost")
    builder.say(f"  Ghosts: {hard.hits[pad] + hard.forgiven[pad]}.")
    # An Enter too soon would pass for a pad with no ghosts.
    if len(settings.wires) > 1 and not hard.hits and not builder.agrees("No pad felt anything. Did you slap one?"):
        return Reading.UNTRIED
    return read_both(pad, soft, hard)
