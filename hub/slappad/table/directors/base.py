"""The order of a table's stages. Each step of the evening is a generator that yields a stage and reads its outcome."""

from collections.abc import Iterator, Sequence

from slappad.config import Settings
from slappad.deprecated import OldAttribute
from slappad.engine.events import Event
from slappad.plugins import game_named
from slappad.referee.signals import Hit, WiredPad
from slappad.table.commands import Start
from slappad.table.equipment import Clock, Equipment, Speaker
from slappad.table.header import GivenDeal
from slappad.table.journal import Journal
from slappad.table.lineup import header_for, lineup_of, wired_players
from slappad.table.live_game import LiveGame
from slappad.table.match import Match
from slappad.table.news import Listener
from slappad.table.scene import Body, Player, Scores
from slappad.table.stages.base import Outcome, Stage
from slappad.table.stages.game import CountingIn, InPlay, Over, PauseReason, Pausing
from slappad.table.stages.menus import Attract
from slappad.table.tally import Leveller

Stages = Iterator[Stage]
#: Stages that end in a yes or a no.
Question = Outcome[bool]


class Director:
    """Runs `slappad play`: one line-up, until the page asks for another."""

    running = OldAttribute("live_game")
    has_menus = False
    #: Without a hit for this long, a game pauses itself.
    idle_s: int | None = None

    def __init__(
        self, settings: Settings, journal: Journal, clock: Clock, equipment: Equipment, seed: int, lineup: Start | None
    ) -> None:
        """Raises `UserError` if the line-up cannot be played here."""
        if lineup:
            header_for(lineup, settings)
        self.settings = settings
        self.journal = journal
        self.clock = clock
        self.equipment = equipment
        self.speaker = Speaker(settings.sound.mute)
        self.listeners: list[Listener] = []
        #: Of the next game.
        self.seed = seed
        #: For the next game only, in place of a shuffle.
        self.deal: GivenDeal | None = None
        #: For a kiosk to show between games.
        self.scores = Scores()
        #: What the QR code opens.
        self.tv_url: str | None = None
        #: What an idle kiosk shows before its invitation, such as how to join its hotspot.
        self.signs: tuple[Body, ...] = ()
        self.lineup = lineup
        #: How long the winner's screen waits for a rematch.
        self.rematch_s = settings.kiosk.blank_s
        self.live_game: LiveGame | None = None
        self._players = wired_players(settings)
        self._lead = 1
        self._leveller = Leveller.of(settings)

    def evening(self) -> Stages:
        while self.lineup:
            kind = game_named(self.lineup.game)
            yield Attract(self.settings, self.clock, self.speaker, kind.TITLE, game=kind.NAME)
            yield from self.series(self.lineup)

    def series(self, lineup: Start, rematch: bool = False) -> Stages:
        """A game and its rematches."""
        if not rematch:
            self._start_afresh(lineup)
        self.lineup = lineup
        while lineup := self.lineup:
            self._lead = self._lead % len(lineup.seats) + 1
            particulars = {"seed": self.seed, "lead": self._lead, "stamps": self.equipment.stamps}
            header = header_for(lineup, self.settings, live=self.journal.new_mark(), deal=self.deal, **particulars)
            self.seed, self.deal = self.seed + 1, None
            match = Match(header)
            self.journal.begin(header)
            if not (yield from self._play(self._go_live(match), None)):
                return

    def carry_on(self, match: Match, history: Sequence[Event]) -> Stages:
        """A game that a crash cut short, and its rematches."""
        self.lineup, self._lead = lineup_of(match.header), match.header.lead
        live_game = self._go_live(match, history)
        live_game.cut_off()
        live_game.pause(PauseReason.RESTARTED)
        if (yield from self._play(live_game, PauseReason.RESTARTED)):
            yield from self.series(self.lineup, rematch=True)

    def drop_game(self) -> None:
        if self.live_game:
            self.live_game.end()
            self.live_game = None

    def dismiss(self, everyone: bool) -> None:
        """The players are being sent away, perhaps with `everyone` who is waiting. `drop_game` follows."""

    def pass_on(self, hit: Hit[WiredPad], stage: Stage) -> None:
        stage.hit(hit)

    def at_places(self) -> tuple[Player, ...]:
        """Whoever is at each place."""
        return self._players

    def as_named(self, players: tuple[Player, ...]) -> tuple[Player, ...]:
        """The latest game's players, under the names that they have now."""
        return players

    def advance(self) -> None:
        """Time has moved on, or the game has."""

    def booked(self) -> tuple[int, ...]:
        return ()

    def up_next(self) -> tuple[str, ...]:
        return ()

    def _start_afresh(self, lineup: Start) -> None:
        self._lead, self._leveller = lineup.dealer or 0, Leveller.of(self.settings)

    def _go_live(self, match: Match, history: Sequence[Event] = ()) -> LiveGame:
        return LiveGame(
            self.settings,
            self.journal,
            self.clock,
            self.equipment,
            self.speaker,
            match,
            self._leveller,
            history,
            self.listeners,
        )

    def _play(self, live_game: LiveGame, pause: PauseReason | None) -> Question:
        """Whether the players want a rematch."""
        self.live_game = live_game
        while pause is None or (yield from self._sit_out(live_game, pause)):
            yield (in_play := InPlay(self.clock, self.equipment, live_game, self.idle_s))
            if (pause := in_play.pause) is None:
                break
        if live_game.game.winner is None:
            self.drop_game()
            return False
        return (yield from self._after(live_game, live_game.game.winner))

    def _after(self, live_game: LiveGame, winner: int) -> Question:
        """Whether `lineup` is to play next."""
        self.drop_game()
        yield (over := Over(self.clock, live_game, winner, self.rematch_s))
        return over.rematch

    def _sit_out(self, live_game: LiveGame, reason: PauseReason) -> Question:
        """Whether the game goes on."""
        while (yield from self._paused(live_game, reason)):
            yield (counting := CountingIn(self.clock, live_game))
            if not counting.paused_again:
                return True
            reason = PauseReason.ASKED
        return False

    def _paused(self, live_game: LiveGame, reason: PauseReason) -> Question:
        yield (pausing := Pausing(self.clock, self.equipment, live_game, reason, "Slap to go on", None))
        return pausing.resumed
