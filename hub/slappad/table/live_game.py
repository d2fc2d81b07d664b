"""A game at the table: a match, tied to the hub's clock, the wired pads, the record and the sounds."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count

from slappad.config import Settings
from slappad.deprecated import OldAttribute
from slappad.engine.events import Event, Ignored, Reason, Won
from slappad.engine.view import GameView
from slappad.engine.why import Explanation
from slappad.referee.signals import Hit, Loss, WiredPad
from slappad.table.equipment import Clock, Equipment, Speaker
from slappad.table.guard import GameFailed
from slappad.table.inputs import Input, Listening, NewHandicap, NewHelp, Pause, Shout, Shown, WiderTies
from slappad.table.journal import Journal
from slappad.table.lineup import seat_pads
from slappad.table.manners import Pauses
from slappad.table.match import Match
from slappad.table.news import GameEnded, GameResult, GameStarted, Listener, News
from slappad.table.scene import Player, Showing
from slappad.table.tally import Leveller, Tally
from slappad.units import MS, earliest

#: A won game whose record ends in this pause has not been claimed, and is not to be scored.
UNCLAIMED = "Nobody is at the pads"
_numbers = count(1)
#: Every scene has the players, and they seldom change.
_player = lru_cache(maxsize=64)(Player)


class LiveGame:
    """Its clock stands still, except from `resume` to `pause`. Times given to it and by it are the hub's."""

    terms = OldAttribute("header")

    def __init__(
        self,
        settings: Settings,
        journal: Journal,
        clock: Clock,
        equipment: Equipment,
        speaker: Speaker,
        match: Match,
        leveller: Leveller,
        history: Iterable[Event] = (),
        listeners: Sequence[Listener] = (),
    ) -> None:
        self.header = match.header
        self.game = match.game
        self.pads = {
            wired: pad
            for seat, seated in self.header.seated.items()
            if seated.place and not seated.bot
            for wired, pad in seat_pads(settings, self.header.kind, seat, seated.place).items()
        }
        self.sensors = {wired: settings.sensors[wired] for wired in self.pads}
        self.places = {wired.place for wired in self.pads}
        self.pauses = Pauses(self.sensors, equipment.manners)
        #: Goes up with each event, and each hit that the game does not ignore.
        self.moves = 0
        #: A game that is won this long after anyone's last hit is not scored until `score` is called.
        self.deserted_ns: int | None = None
        self.unscored: GameResult | None = None
        #: When the latest pause began.
        self.paused_ns = 0
        self._hit_ns = max(0, match.now_ns)
        self._journal = journal
        self._listeners = listeners
        self._clock = clock
        self._equipment = equipment
        self._speaker = speaker
        self._match = match
        self._number = next(_numbers)
        self._leveller = leveller
        self._tally = Tally(self.header)
        self._origin_ns = self._shown_ns = 0
        self._paused = self._has_bots = False
        self._handicaps_stale = True
        self._listening = self.game.hears_shouts
        self._least_tie_ns = 0
        leveller.meet(self.header)
        for event in history:
            self._count(event)
        self._tell(GameStarted(self.header, self.age_ns))

    @property
    def age_ns(self) -> int:
        return max(0, self._match.now_ns)

    @property
    def is_paused(self) -> bool:
        return self._paused

    @property
    def players(self) -> tuple[Player, ...]:
        handicaps_ns, seat_help = self.game.handicaps_ns, self.game.seat_help
        return tuple(
            _player(
                self.header.names[seat],
                seated.place,
                seated.bot,
                round(handicaps_ns[seat] / MS),
                gentle=seat_help[seat].gentle,
                rest_ms=round(seat_help[seat].rest_ns / MS),
            )
            for seat, seated in self.header.seated.items()
        )

    @property
    def showing(self) -> Showing:
        return Showing(self._number, self.game.sights.latest.serial)

    def view(self) -> GameView:
        return self._match.view(self.age_ns)

    def resume(self) -> None:
        self._origin_ns = self._clock.now_ns - self.age_ns
        if self._paused:
            self._journal.write(Pause(self.age_ns, None))
            self._hit_ns = self.age_ns
        self._paused = False
        if not self._has_bots:
            # Only now, so that if one fails there is a game at the table to set aside.
            self._has_bots = True
            self._match.seat_bots()
        self.advance()

    def pause(self, reason: str) -> None:
        self._paused, self.paused_ns = True, self._clock.now_ns
        self._journal.write(Pause(self.age_ns, reason))

    def end(self) -> None:
        self._journal.end(self.age_ns)
        try:
            state = self._match.state()
        except GameFailed:
            state = {"winner": self.game.winner, "cards": []}
        self._tell(GameEnded(self.age_ns, state))

    def hit(self, hit: Hit[WiredPad]) -> None:
        self._match.submit(hit.on(self.pads[hit.pad], self._origin_ns))
        if not hit.ghost:
            self._hit_ns = hit.ns - self._origin_ns
            self.score()

    def stray_hit(self, place: int) -> None:
        """On a pad that the game has no use for, and so never hears of."""
        for seat, seated in self.header.seated.items():
            if seated.place == place and not seated.bot:
                self._match.explanations.add(self.age_ns, Explanation.of(seat, Reason.NOT_IN_GAME))

    def score(self) -> None:
        if result := self.unscored:
            self._journal.write(Pause(self.age_ns, None))
            self._finish(result)

    def _finish(self, result: GameResult) -> None:
        self.unscored = None
        self._journal.finish(result)
        self._tell(result)

    def loss(self, loss: Loss) -> None:
        self._match.submit(Loss(loss.ns - self._origin_ns, max(self.age_ns, loss.until_ns - self._origin_ns)))

    def cut_off(self) -> None:
        """The pads went unheard from now until the pause hid the cards, so a slap on them may be missing."""
        self._match.submit(Loss(self.age_ns + 1, max(self.age_ns + 1, self._shown_ns)))

    def shown(self, showing: Showing, ns: int) -> None:
        if showing.match == self._number and self.game.sights.is_news(showing.card):
            self._shown_ns = ns - self._origin_ns
            self._match.submit(Shown(self._shown_ns, showing.card))

    def shout(self, ns: int) -> None:
        if self.game.rules.wants_shouts:
            self._match.submit(Shout(ns - self._origin_ns))

    def deadline(self) -> int | None:
        due_ns = earliest(self._match.deadline(), self._match.next_tick(self.age_ns))
        return None if due_ns is None else due_ns + self._origin_ns

    def advance(self) -> None:
        for item in self._match.advance(self._clock.now_ns - self._origin_ns):
            self._note(item)
        self._keep_game_informed()

    def _keep_game_informed(self) -> None:
        game, equipment, ns = self.game, self._equipment, self.age_ns
        if equipment.headless:
            self.shown(self.showing, self._clock.now_ns)
        if game.rules.wants_shouts and self._listening != equipment.listening:
            self._listening = equipment.listening
            self._match.submit(Listening(ns, equipment.listening))
        if self._least_tie_ns < equipment.least_tie_ns:
            self._least_tie_ns = equipment.least_tie_ns
            self._match.submit(WiderTies(ns, equipment.least_tie_ns))
        # Changing a handicap while a race is up would shift its later margins.
        if self.header.handicaps == "auto" and self._handicaps_stale and not (game.is_racing or game.winner):
            self._handicaps_stale = False
            levels = self._leveller.level(self.header, lambda: self._match.behind(ns))
            for seat, (handicap_ns, seat_help) in levels.items():
                if handicap_ns != game.handicaps_ns[seat]:
                    self._match.submit(NewHandicap(ns, seat, handicap_ns))
                if seat_help != game.seat_help[seat]:
                    self._match.submit(NewHelp(ns, seat, seat_help))

    def _note(self, item: Input | Event) -> None:
        self._journal.write(item)
        if isinstance(item, Hit | Event):
            self.moves += -1 if isinstance(item, Ignored) else 1
            self._tell(item)
        if isinstance(item, Event):
            self._count(item)
            if item.cue:
                self._speaker.play(item.cue, item.about)
            if isinstance(item, Won):
                self.unscored = result = self._tally.result(item.seat)
                if self.deserted_ns is None or item.ns - self._hit_ns < self.deserted_ns:
                    self._finish(result)
                else:
                    self._journal.write(Pause(item.ns, UNCLAIMED))

    def _tell(self, news: News) -> None:
        for listener in self._listeners:
            listener(news)

    def _count(self, event: Event) -> None:
        self._tally.count(event)
        self._leveller.count(event)
        self._handicaps_stale = True
