"""The table: takes the referee's findings and the screens' reports, and says what to show and play."""

from collections.abc import Callable, Iterable
from functools import wraps
from itertools import chain
from typing import Concatenate, ParamSpec, TypeVar

from slappad.deprecated import OldAttribute
from slappad.engine.events import Cue
from slappad.engine.view import GameView
from slappad.errors import UserError
from slappad.referee.signals import Fault, Finding, Hit, OutageReason, PadHealth, Release, WiredPad
from slappad.table.commands import Action, Command, Start
from slappad.table.directors.base import Director, Stages
from slappad.table.guard import GameFailed
from slappad.table.lineup import header_for
from slappad.table.scene import Blank, Body, Paused, Player, Scene, Showing, Sound
from slappad.table.screens import Screen
from slappad.table.stages.base import SPILL_NS, Answer, Reply, Stage
from slappad.table.stages.game import InPlay
from slappad.table.stages.menus import Attract
from slappad.table.stages.shutdown import ShutdownRhythm, shutting_down
from slappad.units import SECOND, earliest

#: Several notices take turns.
_NOTICE_NS = 3 * SECOND
_REPLY_NS, _FAILURE_NS = 2 * SECOND, 10 * SECOND
#: The same order to deal again so soon is a double click.
_DOUBLE_CLICK_NS = SECOND
_SOONEST_DOZE_S, _DOZE_BEAT_NS = 60, 5 * SECOND

P = ParamSpec("P")
T = TypeVar("T")


def _outlasts_a_game(method: Callable[Concatenate["TableCore", P], T]) -> Callable[Concatenate["TableCore", P], T]:
    """If the game fails, it is set aside, and the call is made again without it."""

    @wraps(method)
    def call(self: "TableCore", /, *arguments: P.args, **keywords: P.kwargs) -> T:
        while True:
            try:
                return method(self, *arguments, **keywords)
            except GameFailed as failure:
                self._set_game_aside(failure)

    return call


def _raise(failure: GameFailed) -> None:
    raise failure.raised or failure


class TableCore:
    host, room = OldAttribute("director"), OldAttribute("director.room")

    def __init__(
        self, director: Director, first: Iterable[Stage] = (), on_failure: Callable[[GameFailed], None] | None = None
    ) -> None:
        """Without `on_failure`, as in a test, what a game raises is not caught."""
        self.director = director
        #: Asks the system to switch off. Without it, the pads cannot.
        self.shut_down: Callable[[], object] | None = None
        self._on_failure = on_failure or _raise
        self.settings, self.clock, self.equipment = director.settings, director.clock, director.equipment
        self._screens = director.equipment.screens
        self._countdown: int | None = None
        self._reply: Reply | str = ""
        self._reply_ends_ns = 0
        self._notices: dict[object, str] = {}
        self._set_aside: dict[WiredPad, Fault] = {}
        self._rhythm = ShutdownRhythm()
        #: The latest hit, if it ended a screen.
        self._answer: Hit[WiredPad] | None = None
        #: The latest order to deal, and until when a repeat of it is ignored.
        self._dealing: tuple[Command | None, int] = None, 0
        #: What the panel shows, apart from clocks, and since when.
        self._picture: object = None
        self._picture_ns = self.clock.now_ns
        self._follow(first)

    @_outlasts_a_game
    def present(self) -> tuple[Scene, list[Sound]]:
        """What to show now, and what there has been to hear since the last call."""
        director, stage, body = self.director, self._stage, self._stage.body()
        sounds = self.director.speaker.take()
        countdown = body.countdown if isinstance(body, GameView | Paused) else None
        if countdown not in (None, self._countdown):
            sounds.append(Sound(Cue.COUNTDOWN))
        self._countdown = countdown
        players = director.as_named(stage.players())
        scene = Scene(
            body,
            players or director.at_places(),
            self._notice(),
            stage.showing(),
            director.speaker.muted,
            reply=self._reply_in_words(players),
            booked=director.booked(),
            up_next=director.up_next(),
            pin=stage.pin(),
            places=tuple(player.name for player in director.at_places()),
            dozing=self._dozing(body),
        )
        return scene, sounds

    @_outlasts_a_game
    def deadline(self) -> int | None:
        turn_ns = (
            (self.clock.now_ns // _NOTICE_NS + 1) * _NOTICE_NS
            if len(self._notices) + len(self._set_aside) > 1
            else None
        )
        reply_ns = self._reply_ends_ns if self._reply_ends_ns > self.clock.now_ns else None
        return earliest(self._stage.deadline(), turn_ns, reply_ns, self._next_doze())

    def advance(self, until_ns: int, findings: Iterable[Finding] = ()) -> None:
        """`findings` are all that the referee has up to `until_ns`, in order."""
        for finding in findings:
            # Stopping just short lets a game have all the hits of one instant before it judges any.
            self._run_to(finding.ns - 1)
            try:
                self._take(finding)
            except GameFailed as failure:
                self._set_game_aside(failure)
            self._move_on()
        self._run_to(until_ns)

    def command(self, command: Command) -> None:
        director, now_ns = self.director, self.clock.now_ns
        if command == self._dealing[0] and now_ns < self._dealing[1]:
            return
        self._dealing = None, 0
        if isinstance(command, Start):
            header_for(command, self.settings)
            self._dealing = command, now_ns + _DOUBLE_CLICK_NS
            self._follow(director.series(command))
        elif command is Action.REMATCH:
            if director.lineup is None:
                raise UserError("There has been no game to play again.")
            self._dealing = command, now_ns + _DOUBLE_CLICK_NS
            self._follow(director.series(director.lineup, rematch=True))
        elif command in (Action.QUIT, Action.SKIP):
            director.dismiss(everyone=command is Action.QUIT)
            self._follow(())
        elif command in (Action.MUTE, Action.UNMUTE):
            self.director.speaker.muted = command is Action.MUTE
        else:
            self._stage.act(command)
            self._move_on()

    def screen_live(self, screen: Screen, live: bool, ns: int) -> None:
        self._screens.set_live(screen, live)
        self._start_clock(ns)

    def shown(self, screen: Screen, showing: Showing, ns: int) -> None:
        self._screens.report(screen, showing)
        if screen is self._screens.lead:
            self._start_clock(ns)

    def shout(self, ns: int) -> None:
        if isinstance(self._stage, InPlay):
            self._stage.live_game.shout(ns)

    def set_outage(self, outage: OutageReason | None) -> None:
        """Takes effect at once, before time moves on."""
        if outage != self.equipment.outage:
            self.equipment.outage = outage
            if outage and isinstance(self._stage, InPlay):
                self._stage.live_game.cut_off()
            self._run_to(self.clock.now_ns)

    def notify(self, subject: object, text: str | None) -> None:
        """Show a fault that play goes on through, until it is taken back with None."""
        if text:
            self._notices[subject] = text
        else:
            self._notices.pop(subject, None)

    def _reply_in_words(self, players: tuple[Player, ...]) -> str:
        reply = self._reply if self.clock.now_ns < self._reply_ends_ns else ""
        if isinstance(reply, str):
            return reply
        # These are about the next game, and the place may have changed hands since the last.
        if reply.answer in (Answer.BOOKED, Answer.KEPT):
            players = ()
        named = (each.name for each in (*players, *self.director.at_places()) if each.place == reply.place)
        return reply.answer.format(next(named))

    def _notice(self) -> str:
        # A game names the outage as it pauses.
        if self.equipment.outage and not self.director.live_game:
            return self.equipment.outage
        notices = [
            *self._notices.values(),
            *(f"{self.settings.describe(pad)} is {fault}" for pad, fault in self._set_aside.items()),
        ]
        return notices[self.clock.now_ns // _NOTICE_NS % len(notices)] if notices else ""

    def _dozing(self, body: Body) -> int:
        picture = self._stage, isinstance(body, GameView) and body, self.equipment.blocker, set(self._notices.values())
        if picture != self._picture or isinstance(body, Blank):
            self._picture, self._picture_ns = None if isinstance(body, Blank) else picture, self.clock.now_ns
        return max(0, (self.clock.now_ns - self._dozes_ns()) // _DOZE_BEAT_NS + 1)

    def _dozes_ns(self) -> int:
        return self._picture_ns + max(_SOONEST_DOZE_S, self.settings.kiosk.blank_s) * SECOND

    def _next_doze(self) -> int | None:
        if self._picture is None:
            return None
        now_ns, from_ns = self.clock.now_ns, self._dozes_ns()
        return max(from_ns, now_ns + _DOZE_BEAT_NS - (now_ns - from_ns) % _DOZE_BEAT_NS)

    def _start_clock(self, ns: int) -> None:
        if isinstance(self._stage, InPlay) and (seen := self._screens.in_sight(ns)):
            self._stage.live_game.shown(*seen)

    def _take(self, finding: Finding) -> None:
        manners = self.equipment.manners
        if isinstance(finding, PadHealth):
            if release := manners.release_after(self._set_aside.pop(finding.pad, None), finding):
                self._take(release)
            if finding.fault:
                self._set_aside[finding.pad] = finding.fault
        elif not isinstance(finding, Hit):
            if isinstance(finding, Release):
                manners.hear_release(finding)
            self._stage.notice(finding)
        elif finding.pad not in self._set_aside:
            self._take_hit(finding)
        if reply := self._stage.reply:
            self._stage.reply = None
            self._reply, self._reply_ends_ns = reply, self.clock.now_ns + _REPLY_NS

    def _take_hit(self, hit: Hit[WiredPad]) -> None:
        stage, manners, place = self._stage, self.equipment.manners, hit.pad.place
        manners.hear(hit, stage.invites(place))
        self._picture_ns = hit.ns
        if self.shut_down and self._rhythm.is_completed_by(hit, isinstance(stage, Attract)):
            self.director.dismiss(everyone=False)
            self._follow(shutting_down(self.clock, self.shut_down))
        elif stage.is_question and stage.heeds(place) and not manners.has_say(place, hit.ns):
            stage.reply = Reply(place, Answer.HANDS_OFF)
        elif not (isinstance(stage, InPlay) and stage.heeds(place) and self._repeats_answer(hit)):
            self.director.pass_on(hit, stage)
            self._answer = hit if stage.done else None

    def _repeats_answer(self, hit: Hit[WiredPad]) -> bool:
        """If a slap dealt, the second of a double slap must not flip a card."""
        return self._answer is not None and hit.pad == self._answer.pad and hit.ns < self._answer.ns + SPILL_NS

    @_outlasts_a_game
    def _run_to(self, until_ns: int) -> None:
        clock = self.clock
        while True:
            due_ns = self._stage.deadline()
            clock.now_ns = max(clock.now_ns, until_ns if due_ns is None else min(due_ns, until_ns))
            self._stage.advance()
            self.director.advance()
            self._move_on()
            if clock.now_ns >= until_ns:
                return

    def _follow(self, stages: Iterable[Stage]) -> None:
        self.director.drop_game()
        self._stages: Stages = chain(stages, self.director.evening())
        try:
            self._stage = next(self._stages)
            self._stage.advance()
        except GameFailed as failure:
            self._set_game_aside(failure)
        self._move_on()

    def _set_game_aside(self, failure: GameFailed) -> None:
        self._on_failure(failure)
        self.command(Action.SKIP)
        self._reply, self._reply_ends_ns = f"{failure.title} failed: no score", self.clock.now_ns + _FAILURE_NS

    @_outlasts_a_game
    def _move_on(self) -> None:
        while self._stage.done:
            self._stage = next(self._stages)
            if self._stage.players():
                # A game starts with all its room.
                self._reply_ends_ns = 0
            self._stage.advance()
