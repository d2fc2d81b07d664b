"""Drains the pads, judges and presents, whenever a pad, a screen, a page or a timer has news.

Invariant: the table hears everything that has a stamp in stamp order, however the turns fall.
"""

from bisect import insort
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from operator import itemgetter
from threading import Lock
from time import monotonic_ns
from typing import TYPE_CHECKING

from slappad.config import Settings
from slappad.outputs import Output
from slappad.pads.loop import Loop, SourceLoop, Timer
from slappad.pads.source import Source
from slappad.referee.referee import Referee
from slappad.referee.signals import Finding, Loss, OutageReason, WiredPad
from slappad.table.commands import Command, Start
from slappad.table.scene import Scene, Scores, Showing, Sound
from slappad.table.screens import Screen
from slappad.units import MS, SECOND, earliest

if TYPE_CHECKING:
    from slappad.microphone import MicFault
    from slappad.table.core import TableCore
    from slappad.web.party import Party

_SOON_NS = 8 * MS
#: How long a game's picture may wait for a press that is being judged.
_LONGEST_DELAY_NS = 5 * MS
#: A whole picture takes 23 ms at 400 kHz. The pages are not kept waiting for a slower bus.
_LONGEST_PANEL_NS = 30 * MS


class Hub:
    def __init__(self, source: Source, table: "TableCore") -> None:
        self.table = table
        self.outputs: list[Output] = []
        self._source = source
        self._referee = Referee(table.settings.sensors, table.settings.pads, source.software_stamps)
        self._reports: list[tuple[int, Callable[[], None]]] = []
        self._outage: OutageReason | None = None
        self._scene: Scene | None = None
        self._table_due_ns: int | None = None
        #: The table may have changed, and the outputs are to hear of it by this time.
        self._present_by_ns: int | None = None
        self._findings_unshown = False

    def report(self, ns: int, tell: Callable[[], None]) -> None:
        """A screen or the microphone had news at `ns`. `tell` passes it on when the table's clock gets there."""
        insort(self._reports, (ns, tell), key=itemgetter(0))

    def catch_up(self) -> None:
        """Pass on every report now, ahead of the table's clock."""
        while self._reports:
            self._reports.pop(0)[1]()

    def turn(self, now_ns: int, touched: bool = True) -> int | None:
        """Returns when to turn again, if no pad or screen has news before.

        Most turns only take in an edge. Unless the table was `touched` from outside, those leave it alone.
        """
        table, referee = self.table, self._referee
        batch = self._source.drain(now_ns)
        referee.submit(batch.signals)
        findings = deque(referee.release(batch.complete_ns))
        has_findings = bool(findings)
        moves = touched or has_findings or batch.outage != self._outage or self._is_due(referee.settled_ns)
        if moves:
            if batch.outage and not self._outage:
                # Play up to where the pads fell silent, and pause there.
                silent_ns = max((signal.ns for signal in batch.signals if isinstance(signal, Loss)), default=0)
                self._advance(min(silent_ns - 1, referee.settled_ns), findings)
                self.catch_up()
                table.set_outage(batch.outage)
            self._advance(referee.settled_ns, findings)
            table.set_outage(batch.outage)
            self._outage = batch.outage
            # Any other cause may have changed nothing, and must not use up the time that a hit's picture can wait.
            if self._present_by_ns is None or (has_findings and not self._findings_unshown):
                self._present_by_ns, self._findings_unshown = now_ns + _LONGEST_DELAY_NS, has_findings
        if shows := self._present_by_ns and (now_ns >= self._present_by_ns or not self.is_verdict_near()):
            self._present()
        if moves or shows:
            self._table_due_ns = table.deadline()
        due_ns = referee.proving_ns or earliest(referee.deadline(), self._due_ns())
        return earliest(None if due_ns is None else due_ns + self._source.hold_back_ns, self._present_by_ns)

    def present_again(self) -> None:
        """Have the next turn present the scene even if it has not changed."""
        self._scene = None

    def _due_ns(self) -> int | None:
        return earliest(self._table_due_ns, self._reports[0][0]) if self._reports else self._table_due_ns

    def _is_due(self, until_ns: int) -> bool:
        return (due_ns := self._due_ns()) is not None and due_ns <= max(until_ns, self.table.clock.now_ns)

    def _advance(self, until_ns: int, findings: deque[Finding]) -> None:
        def up_to(ns: int) -> Iterator[Finding]:
            while findings and findings[0].ns <= ns:
                yield findings.popleft()

        while self._reports and self._reports[0][0] <= max(until_ns, self.table.clock.now_ns):
            ns, tell = self._reports.pop(0)
            self.table.advance(ns - 1, up_to(ns - 1))
            tell()
        self.table.advance(until_ns, up_to(until_ns))

    def is_verdict_near(self) -> bool:
        """Making, drawing and sending a picture that a press is about to outdate would only hold up its verdict."""
        live = self.table.director.live_game
        if live is None or live.is_paused or live.game.verdict:
            return False
        return live.game.is_racing or self._referee.expects_hit()

    def _present(self) -> None:
        self._present_by_ns = None
        scene, sounds = self.table.present()
        if sounds or scene != self._scene:
            self._scene = scene
            for output in self.outputs:
                output.present(scene, sounds)


class AfterPanel:
    """An `Output` that holds a game's scenes back from another until the panel has them, if players watch the panel.

    Python runs one thread at a time, and sending to a few pages takes longer than drawing the picture.
    """

    def __init__(self, output: Output, hub: Hub, loop: Loop) -> None:
        self._output, self._hub, self._loop = output, hub, loop
        self._held: list[tuple[Scene, Sequence[Sound]]] = []
        self._timer: Timer | None = None

    def present(self, scene: Scene, sounds: Sequence[Sound]) -> None:
        self._held.append((scene, sounds))
        if scene.showing is None or self._hub.table.equipment.screens.lead is not Screen.PANEL:
            self._release()
        elif self._timer is None:
            self._timer = self._loop.call_at((monotonic_ns() + _LONGEST_PANEL_NS) / SECOND, self._release)

    def panel_has(self, scene: Scene) -> None:
        """From any thread."""

        def release_if_newest() -> None:
            if self._held and self._held[-1][0] is scene and not self._hub.is_verdict_near():
                self._release()

        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(release_if_newest)

    def _release(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._timer = self._held, [], None
        for scene, sounds in held:
            self._output.present(scene, sounds)


class HubLoop(SourceLoop):
    """The `HubControls`. Other threads may call it at any time: what they ask waits for the event loop."""

    def __init__(self, settings: Settings, loop: Loop | None = None, clock: Callable[[], int] = monotonic_ns) -> None:
        super().__init__(loop, clock)
        self.settings = settings
        self.press: Callable[[WiredPad, bool], None] | None = None
        #: Only at a kiosk that serves its pages.
        self.party: Party | None = None
        self.tell_story: Callable[[], str] = str
        self.microphone_fault: MicFault | None = None
        #: Held while the clock is read, so that no report can be stamped before a turn and handed in after it.
        self._stamping = Lock()
        self._reports: list[tuple[int, Callable[[], None]]] = []
        self._due_ns: int | None = None
        self._hub: Hub

    @property
    def scores(self) -> Scores:
        return self._hub.table.director.scores

    @property
    def lineup(self) -> Start | None:
        director = self._hub.table.director
        return None if director.has_menus else director.lineup

    def is_about_to_turn(self) -> bool:
        """As it is from a race's first edge to its verdict. Work that can wait should."""
        return self._due_ns is not None and self._due_ns - self._clock() < _SOON_NS

    def start(self, hub: Hub) -> None:
        """Call this before the event loop next runs."""
        self._hub = hub
        self.turn()

    def command(self, command: Command) -> None:
        self.turn()
        self._hub.catch_up()
        self._hub.table.command(command)
        self._hub.present_again()
        self.turn()

    def screen_live(self, screen: Screen, live: bool) -> None:
        self._report(lambda ns: self._hub.table.screen_live(screen, live, ns))

    def shown(self, screen: Screen, showing: Showing) -> None:
        self._report(lambda ns: self._hub.table.shown(screen, showing, ns))

    def set_least_tie(self, tie_ns: int) -> None:
        self._report(lambda _: setattr(self._hub.table.equipment, "least_tie_ns", tie_ns))

    def change_settings(self, settings: Settings) -> None:
        table = self._hub.table
        self.settings = table.settings = table.director.settings = settings
        self._hub.present_again()
        self.turn()

    def shout(self) -> None:
        self._report(lambda ns: self._hub.table.shout(ns))

    def microphone_report(self, fault: "MicFault | None") -> None:
        def tell(_: int) -> None:
            self._hub.table.equipment.listening = fault is None
            self.microphone_fault = fault

        self._report(tell)

    def disk_fault(self, subject: str, fault: str | None) -> None:
        self.wake(lambda: self._hub.table.notify(subject, fault))

    def new_scores(self, scores: Scores) -> None:
        def change() -> None:
            self._hub.table.director.scores = scores
            self._hub.present_again()

        self.wake(change)

    def _read_clock(self) -> int:
        with self._stamping:
            now_ns, reports, self._reports = self._clock(), self._reports, []
        for ns, tell in reports:
            self._hub.report(ns, tell)
        return now_ns

    def _step(self, now_ns: int) -> int | None:
        self._due_ns = self._hub.turn(now_ns, self._touched)
        return self._due_ns

    def _report(self, tell: Callable[[int], None]) -> None:
        with self._stamping:
            ns = self._clock()
            self._reports.append((ns, partial(tell, ns)))
        self.look()
