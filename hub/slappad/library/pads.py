"""Fair races without a game."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import inf
from random import Random
from threading import Condition
from time import monotonic, monotonic_ns
from typing import Any, NamedTuple, overload

from slappad import config
from slappad.config import Settings
from slappad.config.sections import PadsSettings
from slappad.config.settings import USUAL_SEATS
from slappad.errors import UserError
from slappad.library.background import Background, Callback, caller_of, check_seconds, seconds_to_wait
from slappad.library.lockout import Lockout
from slappad.library.settings import SettingsLike, settings_from, with_factory
from slappad.pads import fitted, make_source, source_name, source_type
from slappad.pads.loop import SourceLoop, exact_loop
from slappad.pads.monitor import judge_for
from slappad.pads.source import Source
from slappad.referee.race import Doubt, Race
from slappad.referee.race_finder import RaceFinder
from slappad.referee.referee import Referee
from slappad.referee.signals import Finding, Hit, Loss, OutageReason, PadHealth
from slappad.schema import quote
from slappad.table.news import Dropped
from slappad.units import MS, SECOND, earliest

_LONGEST_WINDOW_S = 60
_LONGEST_WAIT_S = 86_400
_PLAYERS = range(USUAL_SEATS[0], 16 + 1)

log = logging.getLogger("slappad")


@dataclass(frozen=True, slots=True)
class Finisher:
    """One player's part in a race."""

    #: From 1, in the order of the pins or of the settings.
    player: int
    name: str
    #: For a USB button, the kernel's code.
    pin: int
    #: When it came, on the clock of `time.monotonic_ns`.
    ns: int
    #: Behind the earliest, handicaps included.
    behind_ms: float
    tied: bool
    #: A piezo may only have felt another's hit through the table. It cannot win or tie.
    ghost: bool


@dataclass(frozen=True, slots=True)
class RaceResult:
    #: The winner, then the others by margin.
    finishers: tuple[Finisher, ...]
    #: It was too close to call, so the winner was drawn from those who tied.
    tie: bool
    #: Why the winner may be wrong.
    doubt: Doubt | None

    @property
    def winner(self) -> Finisher:
        return self.finishers[0]

    @property
    def margin_ms(self) -> float | None:
        """Between the winner and the runner-up. None if nobody else pressed."""
        second = next((each for each in self.finishers[1:] if not each.ghost), None)
        return None if second is None else abs(second.behind_ms - self.winner.behind_ms)


class Pads(Background[RaceResult]):
    """Says who was first: `Pads(17, 27)` for a player on each pin, or `Pads()` for those of the settings.

    A race is over once everyone has pressed, or `window` seconds after the first did. `options` are the keys
    of the settings' `[pads]`, such as `sensor="piezo"`. `Pads(source="usb")` has a player for each handset or gamepad.
    A press before `clear()` locks that player out for `lockout` seconds, and each further one starts the lock again.
    """

    def __init__(
        self,
        *pins: int | str,
        window: float = 0.5,
        pin_factory: Any = None,
        settings: SettingsLike = None,
        when_raced: Callback[RaceResult] | None = None,
        lockout: float = 0,
        **options: str | float,
    ) -> None:
        check_seconds("window", window, _LONGEST_WINDOW_S)
        check_seconds("lockout", lockout, _LONGEST_WINDOW_S)
        asked, self._factory = with_factory(_wiring(pins, options, settings), pin_factory)
        self._settings = fitted(asked, _PLAYERS)
        if source_type(self._settings).simulated:
            raise UserError(
                'there are no real pads here. Use a Raspberry Pi, USB buzzers with source="usb", a pad board with '
                'source="board", or mock pins '
                "with gpiozero's `Device.pin_factory = MockFactory()` and no source."
            )
        self._window_ns = round(window * SECOND)
        self._lockout_ns = round(lockout * SECOND)
        #: Taken from the backlog, but it began too late for that wait.
        self._put_back: RaceResult | None = None
        self.when_raced = when_raced
        self._racing: _Racing
        super().__init__()

    def __repr__(self) -> str:
        pins = ", ".join(str(wire.usb or wire.pin) for wire in self._settings.wires)
        return f"<slappad.Pads on pins {pins} by {source_name(self._settings)}{', closed' if self.closed else ''}>"

    @property
    def when_raced(self) -> Callback[RaceResult] | None:
        """Called with each race, on a thread that judges nothing. What it raises is logged."""
        return self._when_raced

    @when_raced.setter
    def when_raced(self, callback: Callback[RaceResult] | None) -> None:
        self._caller = caller_of("when_raced", callback)
        self._when_raced = callback

    @overload
    def wait_for_race(self, timeout: None = None, *, within: None = None) -> RaceResult: ...

    @overload
    def wait_for_race(self, timeout: float | None = None, *, within: float | None = None) -> RaceResult | None: ...

    def wait_for_race(self, timeout: float | None = None, *, within: float | None = None) -> RaceResult | None:
        """The oldest race that it has not yet given, or None after `timeout` seconds.

        With `within` instead, a race that begins in that many seconds counts, even if it is decided later.
        """
        if within is None:
            race = self._next_race(seconds_to_wait(timeout))
        elif timeout is None:
            check_seconds("within", within, _LONGEST_WAIT_S)
            race = self._race_begun_by(monotonic_ns() + round(within * SECOND))
        else:
            raise UserError("wait_for_race takes timeout or within, not both.")
        if race is None and self.closed:
            raise self._closed_error()
        return race

    def clear(self, without: Iterable[int | Finisher] = ()) -> None:
        """Forget every press so far, as before a question. These players sit out until the next `clear`."""
        everyone = range(1, len(self._settings.player) + 1)
        if not isinstance(without, Iterable):
            raise UserError("without takes a list of players, as in clear(without=[race.winner]).")
        out = [each.player if isinstance(each, Finisher) else each for each in without]
        if strangers := [each for each in out if each not in everyone]:
            raise UserError(f"without: the players are 1 to {len(everyone)}, and {quote(strangers[0])} is not one.")
        self._racing.question = _Question(monotonic_ns(), frozenset(everyone) - set(out))

    def __iter__(self) -> Iterator[RaceResult]:
        """Each race, until the pads are closed."""
        while race := self._next_race(None):
            yield race

    def _race_begun_by(self, ns: int) -> RaceResult | None:
        race = self._next_race(max(0, ns - monotonic_ns()) / SECOND)
        if race is None:
            # Once the loop has ended, the wait is for its error, or for the pads to close.
            race = self._next_race(0 if self._racing.wait_until_told(ns) else None)
        if race and min(each.ns for each in race.finishers) > ns:
            self._put_back, race = race, None
        return race

    def _next_race(self, timeout: float | None) -> RaceResult | None:
        kept, self._put_back = self._put_back, None
        if kept and self._wanted(kept):
            return kept
        end = None if timeout is None else monotonic() + timeout
        while item := self._next(None if end is None else max(0, end - monotonic())):
            if race := self._wanted(item):
                return race
        return None

    def _call_back(self, item: RaceResult | Dropped) -> None:
        if (call := self._caller) and (race := self._wanted(item)):
            call(race)

    def _wanted(self, item: RaceResult | Dropped) -> RaceResult | None:
        if isinstance(item, Dropped):
            log.warning("%d races were dropped, since so many later ones were waiting.", item.count)
            return None
        return item if all(each.ns >= self._racing.question.since_ns for each in item.finishers) else None

    def _serve(self) -> None:
        async def serve() -> None:
            source = make_source(self._settings, self._factory)
            racing = self._racing = _Racing(self._settings, source, self._window_ns, self._lockout_ns, self._tell)
            with racing.attached(source, asyncio.get_running_loop()):
                racing.turn()
                self._ready(racing)
                try:
                    await racing.run()
                finally:
                    racing.tell_waiters(inf)

        with asyncio.Runner(loop_factory=exact_loop) as runner:
            runner.run(serve())


class _Question(NamedTuple):
    #: Earlier presses count for nothing.
    since_ns: int
    players: frozenset[int]


class _Racing(SourceLoop):
    def __init__(
        self, settings: Settings, source: Source, window_ns: int, lockout_ns: int, tell: Callable[[RaceResult], None]
    ) -> None:
        """Opens the source, since only then is it known how finely it stamps."""
        super().__init__(clock=monotonic_ns)
        source.open(self.wake)
        #: Any thread may set it.
        self.question = _Question(0, frozenset(range(1, len(settings.player) + 1)))
        self._settings = settings
        self._source = source
        self._tell = tell
        self._referee = Referee(settings.sensors, settings.pads, source.software_stamps)
        self._judge = judge_for(settings, source.software_stamps, handicaps=True, draw=Random().choice)
        self._races = RaceFinder(self._judge, self.question.players, window_ns)
        self._lockout = Lockout(lockout_ns)
        self._pins = {tuple(wire.pad): wire.pin for wire in settings.wires}
        self._outage: OutageReason | None = None
        #: Every race that began by then has been told.
        self._told_ns: float = -1
        self._progress = Condition()
        self._awaited_ns = -1

    def wait_until_told(self, ns: int) -> bool:
        """On another thread: until every race that began by then has been told. False if the loop has ended."""
        with self._progress:
            self._awaited_ns = max(self._awaited_ns, ns)
            self.wake()
            self._progress.wait_for(lambda: self._told_ns >= ns)
            return self._told_ns < inf

    def tell_waiters(self, told_ns: float) -> None:
        with self._progress:
            self._told_ns = told_ns
            self._progress.notify_all()

    def _step(self, now_ns: int) -> int | None:
        referee, races = self._referee, self._races
        batch = self._source.drain(now_ns)
        referee.submit(batch.signals)
        self._lockout.hear(batch.signals)
        if batch.outage or self._outage:
            # Nothing pauses a race, so all of an outage is a loss.
            referee.submit([Loss(referee.settled_ns + 1, batch.complete_ns)])
        self._outage = batch.outage
        findings, question = referee.release(batch.complete_ns), self.question
        races.forget(question.since_ns, question.players)
        counted = [finding for finding in findings if self._counts(finding, question)]
        self._lockout.advance(referee.settled_ns, question.since_ns)
        for race in races.advance(referee.settled_ns, counted):
            self._tell(self._result(race))
        self.tell_waiters(referee.settled_ns if races.opened_ns is None else races.opened_ns - 1)
        for finding in findings:
            if isinstance(finding, PadHealth) and finding.fault:
                log.warning("%s is %s, and is set aside for now.", self._settings.describe(finding.pad), finding.fault)
        awaited_ns = self._awaited_ns if self._awaited_ns > referee.settled_ns else None
        due_ns = referee.proving_ns or earliest(referee.deadline(), races.deadline(), awaited_ns)
        return None if due_ns is None else due_ns + self._source.hold_back_ns

    def _counts(self, finding: Finding, question: _Question) -> bool:
        if not isinstance(finding, Hit):
            return True
        return self._lockout.allows(finding, question.since_ns) and finding.pad.place in question.players

    def _result(self, race: Race) -> RaceResult:
        assert race.verdict
        finishers = []
        for finish in race.verdict.finishes:
            hit, name = race.entries[finish.seat].hit, self._settings.names[finish.seat - 1]
            pin, behind_ms = self._pins[hit.pad], finish.margin_ns / MS
            finishers.append(Finisher(finish.seat, name, pin, hit.stamp_ns, behind_ms, finish.tied, finish.ghost))
        return RaceResult(tuple(finishers), race.verdict.tie is not None, race.verdict.doubt)


def _wiring(pins: tuple[int | str, ...], options: dict[str, str | float], settings: SettingsLike) -> Settings:
    if not pins and not options:
        return settings_from(settings)
    if pins and settings is not None:
        raise UserError("Pads takes pins or settings, not both.")
    if len(pins) > _PLAYERS[-1]:
        raise UserError(f"Pads takes up to {_PLAYERS[-1]} pins, not {len(pins)}.")
    if any(isinstance(pin, list | tuple) for pin in pins):
        raise UserError("Pads takes each pin by itself: Pads(17, 27), or Pads(*pins).")
    # A source that has no pins to start with finds its own pads.
    if not pins and (settings is not None or PadsSettings.parse(options, "Pads").inputs.starter):
        raise UserError(f"Pads: {next(iter(options))} needs pins beside it. Without them, the settings decide.")
    sections = {"pads": options, "display": {"driver": "none"}, "player": [{"pads": [pin]} for pin in pins]}
    return config.from_sections(sections, "Pads", places=_PLAYERS[-1])
