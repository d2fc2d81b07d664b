"""A replay in words, to settle a disputed slap."""

import json
from collections import deque
from collections.abc import Iterator

from slappad.engine.events import Decided, Doubted, Event, Finished, Names
from slappad.errors import UserError
from slappad.records.keeper import RecordKeeper
from slappad.records.record import read_so_far
from slappad.records.replay import Difference, Replay
from slappad.referee.race import Verdict
from slappad.referee.signals import Hit, Loss
from slappad.table.inputs import Input, Listening, NewHandicap, NewHelp, Pause, WiderTies
from slappad.units import MS, SECOND

#: Half an hour of mashing. A page is slow to lay out more.
MOST_LINES = 5000
_DISK_PATIENCE_S = 5.0


def latest_story(records: RecordKeeper) -> str:
    """Raises `UserError`. This waits for the disk and replays the game: keep it off the event loop."""
    latest = records.latest(_DISK_PATIENCE_S)
    if latest is None:
        raise UserError("There is no story to tell: no game has reached the disk.")
    record = read_so_far(latest.path)
    lines = story(Replay(record), record.end_ns, cards=not latest.is_live)
    heading, kept = next(lines), deque(lines, MOST_LINES)
    notes = ["Only the end is shown. `slappad replay` tells it all."] if len(kept) == MOST_LINES else []
    ending = "The cards are left out until the game is over." if latest.is_live else f"Recorded in {latest.path}"
    return "\n".join((heading, *notes, *kept, ending))


def story(replay: Replay, end_ns: int, cards: bool = True) -> Iterator[str]:
    """Cards that were played come round again, so a game that is still on is told without `cards`."""
    header, game = replay.match.header, replay.match.game
    names = header.names
    when = f", {header.live.started}" if header.live and header.live.started else ""
    yield f"{header.kind.TITLE} ({header.game_rules.preset}): {', '.join(names.values())}{when}."
    for seat, seated in header.seated.items():
        if seated.handicap_ms:
            yield f"{names[seat]} has a handicap of {seated.handicap_ms:g} ms."
    if header.stamps == "software":
        yield f"Hits were stamped in software, so those within {header.timing.software_tie_ms:g} ms are a tie."
    for item in replay.run():
        if words := _tell(item, names) if cards or not isinstance(item, Event) else _tell_hits(item, names):
            yield f"{item.ns / SECOND:10.4f} s  {words}"
    held = ", ".join(f"{name} {count}" for name, count in zip(names.values(), game.state()["cards"], strict=True))
    outcome = f"{names[game.winner]} has won" if game.winner else "nobody has won yet"
    yield f"At {end_ns / SECOND:.1f} s {outcome}. Cards: {held}."
    if replay.difference and cards:
        yield from _tell_difference(replay.difference, names)


def _tell(item: Input | Pause | Event, names: Names) -> str | None:
    match item:
        case Event():
            return item.tell(names)
        case Hit() if item.late_ns:
            return f"{names[item.pad.seat]}'s hit reaches the referee {item.late_ns / MS:.2f} ms late."
        case Loss():
            return f"Edges may have been lost, up to {item.until_ns / SECOND:.4f} s."
        case Listening():
            return "The microphone is listening." if item.on else "No microphone: calls are on the players' honour."
        case NewHandicap():
            return f"{names[item.seat]}'s handicap is now {item.handicap_ns / MS:g} ms."
        case NewHelp(_, seat, (gentle, rest_ns)):
            rest = f" They rest {rest_ns / SECOND:g} s after each card." if rest_ns else ""
            return f"{names[seat]}'s mistakes {'are treated gently' if gentle else 'count in full'}.{rest}"
        case WiderTies():
            return f"Gamepads are in play, so hits within {item.tie_ns / MS:g} ms are a tie."
        case Pause():
            return "Play resumes." if item.reason is None else f"The clock stops: {item.reason}"
    return None


def _tell_hits(event: Event, names: Names) -> str | None:
    """Races and mistakes, and no more of them than the screens said."""
    if isinstance(event, Finished | Doubted):
        return event.tell(names)
    if isinstance(verdict := getattr(event, "verdict", None), Verdict):
        return Decided(event.ns, verdict.winner, verdict).tell(names)
    why = event.explain()
    return f"{names[why.seat]}: {why.words}" if why else None


def _tell_difference(difference: Difference, names: Names) -> Iterator[str]:
    yield "This release judges the game differently from the record."
    recorded = f"Line {difference.line} says {json.dumps(difference.recorded)}" if difference.line else None
    yield f"  {recorded or 'The record has no more rulings'}."
    now = difference.now
    yield f"  Now, at {now.ns / SECOND:.4f} s: {now.tell(names)}" if now else "  Now there is no such ruling."
