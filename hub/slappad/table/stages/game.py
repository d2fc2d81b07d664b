"""The stages of a game: in play, paused, counting back in, and over."""

from enum import StrEnum

from slappad.deprecated import OldAttribute
from slappad.referee.signals import Hit, Loss, Release, WiredPad
from slappad.table.commands import Action
from slappad.table.equipment import Clock, Equipment
from slappad.table.header import LONGEST_GAME_NS
from slappad.table.live_game import LiveGame
from slappad.table.manners import is_hold
from slappad.table.scene import Body, GameOver, Paused, Player, Showing
from slappad.table.stages.base import Answer, Reply, Stage, TimedStage
from slappad.units import SECOND, earliest, from_ms, next_second, seconds_until

_COUNT_IN_S = 3
_GO_ON_OR_NOT = "Slap twice to go on, or once for a new game"
#: How long a pause waits for whoever asked for it, and a left game for its players once someone wants a new one.
_OWN_PAUSE_NS, _LAST_CALL_NS = 60 * SECOND, 10 * SECOND
#: Slaps go on for a while after a game's last race, and must not start the next game.
_REMATCH_GUARD_NS = 2 * SECOND


class PauseReason(StrEnum):
    """Each value is what the screens and the record say. For a fault they give the equipment's own words."""

    ASKED = "Paused"
    IDLE = "Anyone there?"
    RESTARTED = "Back again"
    FAULT = "Out of order"


class InPlay(Stage):
    running = OldAttribute("live_game")

    def __init__(self, clock: Clock, equipment: Equipment, live_game: LiveGame, idle_s: int | None) -> None:
        super().__init__(clock)
        self.live_game = live_game
        #: Why it stopped, if the game is to go on later.
        self.pause: PauseReason | None = None
        self._equipment = equipment
        self._idle_ns = None if idle_s is None else idle_s * SECOND
        #: When a player last hit a pad, and when the game last moved.
        self._active_ns = self._moved_ns = clock.now_ns
        self._moves = live_game.moves
        self._leave_ns: int | None = None
        self._pauses = live_game.pauses
        live_game.resume()

    def body(self) -> Body:
        return self.live_game.view()

    def players(self) -> tuple[Player, ...]:
        return self.live_game.players

    def heeds(self, place: int) -> bool:
        return place in self.live_game.places

    def showing(self) -> Showing:
        return self.live_game.showing

    def hit(self, hit: Hit[WiredPad]) -> None:
        if hit.pad not in self.live_game.pads:
            self.live_game.stray_hit(hit.pad.place)
            return
        if not hit.ghost:
            self._active_ns = hit.ns
        if self._pauses.is_last_knock(hit, lambda: self.live_game.view().resting):
            self._ask_to_pause(hit.pad.place)
        if not self.done:
            self.live_game.hit(hit)

    def notice(self, finding: Release | Loss) -> None:
        if isinstance(finding, Loss):
            self.live_game.loss(finding)
        elif is_hold(finding) and finding.pad in self.live_game.pads:
            if self._equipment.manners.has_say(finding.pad.place, finding.ns):
                self._ask_to_pause(finding.pad.place)
            else:
                self.reply = Reply(finding.pad.place, Answer.HANDS_OFF)

    def act(self, action: Action) -> None:
        if action is Action.PAUSE:
            self._stop(PauseReason.ASKED)

    def deadline(self) -> int | None:
        return earliest(self.live_game.deadline(), self._leave_ns or self._idle_due())

    def advance(self) -> None:
        if self.done:
            return
        self.live_game.advance()
        if self.live_game.moves > self._moves:
            self._moves, self._moved_ns = self.live_game.moves, self.clock.now_ns
        now_ns, idle_ns = self.clock.now_ns, self._idle_due()
        if self.live_game.game.winner:
            self._leave_ns = self._leave_ns or now_ns + from_ms(self.live_game.game.rules.verdict_ms)
            self.done = now_ns >= self._leave_ns
        elif self.live_game.age_ns >= LONGEST_GAME_NS:
            self.done = True
        elif self._equipment.blocker:
            self._stop(PauseReason.FAULT)
        elif idle_ns is not None and now_ns >= idle_ns:
            self._stop(PauseReason.IDLE)

    def _idle_due(self) -> int | None:
        if self._idle_ns is None:
            return None
        if self.live_game.game.PAUSES_WHEN_IDLE:
            # Hits that the game ignores must not keep a frozen one on the table.
            return min(self._active_ns, self._moved_ns) + self._idle_ns
        # Quiet alone means nothing in this game, but it gives way to someone who then wants the table.
        runs = (run for place, run in self._equipment.manners.runs.items() if not (self.heeds(place) or run.is_unruly))
        return earliest(*(run.still_ns for run in runs if run.last_ns >= self._active_ns + self._idle_ns))

    def _stop(self, reason: PauseReason) -> None:
        if not self.live_game.game.winner:
            self._pauses.pauser = None
            self.live_game.pause(str(self._equipment.blocker if reason is PauseReason.FAULT else reason))
            self.pause, self.done = reason, True

    def _ask_to_pause(self, place: int) -> None:
        if self._pauses.grant(place, self.clock.now_ns):
            self._stop(PauseReason.ASKED)
            self._pauses.pauser = place
            self._equipment.manners.runs[place].forgive()
        else:
            self.reply = Reply(place, Answer.PAUSES_TOO_MUCH)


class AroundGame(TimedStage):
    def __init__(self, clock: Clock, live_game: LiveGame, seconds: float | None) -> None:
        super().__init__(clock, seconds, live_game.places)
        self._live_game = live_game

    def players(self) -> tuple[Player, ...]:
        return self._live_game.players


class Pausing(AroundGame):
    """Waits for a slap, from whoever paused if that was lately. After a fault, it waits for that to be mended."""

    is_question = True

    def __init__(
        self,
        clock: Clock,
        equipment: Equipment,
        live_game: LiveGame,
        reason: PauseReason,
        prompt: str,
        patience_s: int | None,
    ) -> None:
        super().__init__(clock, live_game, patience_s)
        self.resumed = self.slapped = False
        self._equipment = equipment
        self._reason = reason
        self._prompt = prompt
        live_game.pauses.ender = None

    def body(self) -> Body:
        return Paused(self._equipment.blocker) if self._equipment.blocker else Paused(self._reason, self._prompt)

    def hit(self, hit: Hit[WiredPad]) -> None:
        self.asked = self._live_game.pauses.pauser if hit.ns - self._began_ns < _OWN_PAUSE_NS else None
        super().hit(hit)

    def pressed(self, hit: Hit[WiredPad]) -> None:
        self.act(Action.RESUME)
        if self.resumed:
            self.slapped, self._live_game.pauses.ender = True, hit.pad.place
        else:
            self.reply = Reply(hit.pad.place, Answer.WAIT)

    def notice(self, finding: Release | Loss) -> None:
        pauser = self._live_game.pauses.pauser
        is_pausers = isinstance(finding, Release) and finding.pad.place == pauser and is_hold(finding)
        if pauser and is_pausers and not self._equipment.manners.has_say(pauser, finding.ns):
            # They are leaning on the button, and never meant this pause.
            self.act(Action.RESUME)

    def act(self, action: Action) -> None:
        if action is Action.RESUME and not self._equipment.blocker:
            self.resumed = self.done = True

    def advance(self) -> None:
        if self._equipment.blocker:
            # Nobody could resume, so nobody has walked away.
            self._restart()
        elif self._reason is PauseReason.FAULT:
            self.act(Action.RESUME)
        super().advance()


class Deserted(Pausing):
    """The players may have gone, and newcomers may be at their pads.

    So it takes a double slap at a player's pad to go on. Any other slap asks for a new game, which comes once the
    players have let that pass.
    """

    def __init__(self, clock: Clock, equipment: Equipment, live_game: LiveGame, patience_s: int) -> None:
        super().__init__(clock, equipment, live_game, PauseReason.IDLE, "", patience_s)
        #: The places that want a new game, and when each gets it.
        self.takers: dict[int, int] = {}

    def body(self) -> Body:
        if self._equipment.blocker:
            return super().body()
        prompt = "Wait for a new game, or slap twice to go on" if self.takers else _GO_ON_OR_NOT
        return Paused(self._reason, prompt, seconds=seconds_until(self._ends_ns(), self.clock.now_ns))

    def hit(self, hit: Hit[WiredPad]) -> None:
        """No one slap is an answer. `advance` looks at whole runs of them."""

    def deadline(self) -> int | None:
        now_ns = self.clock.now_ns
        still = (run.still_ns for run in self._equipment.manners.runs.values() if run.still_ns > now_ns)
        return earliest(next_second(self._ends_ns(), now_ns), *still)

    def advance(self) -> None:
        super().advance()
        now_ns = self.clock.now_ns
        for place, run in self._equipment.manners.runs.items():
            is_player = self.heeds(place)
            if run.is_unruly or self._equipment.blocker:
                self.takers.pop(place, None)
            # Whoever slapped at a spare place during the pause need not ask again.
            elif run.last_ns >= self._began_ns or (not is_player and run.still_ns >= self._live_game.paused_ns):
                self.takers.setdefault(place, now_ns + _LAST_CALL_NS)
                if is_player and run.is_double_slap and now_ns >= min(run.still_ns, self._ends_ns()):
                    self.act(Action.RESUME)
        self.done |= now_ns >= self._ends_ns()

    def _ends_ns(self) -> int:
        return min([self._end_ns or 0, *self.takers.values()])


class CountingIn(AroundGame):
    def __init__(self, clock: Clock, live_game: LiveGame) -> None:
        super().__init__(clock, live_game, _COUNT_IN_S)
        self.paused_again = False

    def body(self) -> Body:
        return Paused("Get ready", countdown=self.seconds)

    def pressed(self, hit: Hit[WiredPad]) -> None:
        place, pauses = hit.pad.place, self._live_game.pauses
        has_say = pauses.manners.has_say(place, hit.ns)
        self.reply = Reply(place, Answer.READY if has_say else Answer.HANDS_OFF)
        if not has_say and place == pauses.ender != pauses.pauser:
            # What ended someone else's pause was only the first beat of a drum roll.
            self.act(Action.PAUSE)

    def act(self, action: Action) -> None:
        self.paused_again = self.done = action is Action.PAUSE


class Over(AroundGame):
    is_question = True

    def __init__(self, clock: Clock, live_game: LiveGame, winner: int, patience_s: int) -> None:
        super().__init__(clock, live_game, patience_s)
        self.rematch = False
        self._winner = winner
        self._guard_ns = _REMATCH_GUARD_NS

    def body(self) -> Body:
        guarded = self.clock.now_ns < self._began_ns + self._guard_ns
        return GameOver(self._winner, self._live_game.view().counts, "" if guarded else "Slap for a rematch")

    def pressed(self, hit: Hit[WiredPad]) -> None:
        self.rematch = self.done = True

    def deadline(self) -> int | None:
        prompt_ns = self._began_ns + self._guard_ns
        return prompt_ns if self.clock.now_ns < prompt_ns else self._end_ns
