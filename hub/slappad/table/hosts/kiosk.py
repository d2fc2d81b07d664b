"""The unattended table: guests join, choose and learn a game, and hand the table on, with their pads alone."""

from collections.abc import Sequence
from dataclasses import replace

from slappad.config import Settings
from slappad.engine.events import Cue, Event
from slappad.errors import UserError
from slappad.names import person
from slappad.referee.signals import Hit, WiredPad
from slappad.table.clock import Clock
from slappad.table.commands import Start
from slappad.table.equipment import Equipment
from slappad.table.guests import GuestList
from slappad.table.hosts.choices import PARTY, Choices
from slappad.table.hosts.hand_over import HandOver
from slappad.table.hosts.host import Host, Stages
from slappad.table.hosts.naming import Naming
from slappad.table.hosts.pause import KioskPause
from slappad.table.journal import Journal
from slappad.table.lineup import lineup_of
from slappad.table.live_game import LiveGame
from slappad.table.match import Match
from slappad.table.replies import Answer, Reply
from slappad.table.scene import Body, Invite, Leaderboard, Option, Player, Scores
from slappad.table.scorebook import Scorebook
from slappad.table.stages.base import Outcome, Stage
from slappad.table.stages.game import InPlay, PauseReason
from slappad.table.stages.menus import Attract, Choosing, Joining, ShowingPin
from slappad.table.stages.winner import Cheering, Offering, Witnessing
from slappad.units import SECOND

_CHEER_S, _REMATCH_S, _WITNESS_S = 2, 13, 10
#: How long the winner's screen asks for a rematch when others are waiting.
_HURRY_S = 4
#: After the first slap at the winner's screen, for the others'.
_REJOIN_S = 5
#: A game that ends this long after the last hit may have been left.
_DESERTED_NS = 8 * SECOND
#: A reply takes room from the cards, so a child at a spare pad gets one only this often.
_REMINDER_NS = 20 * SECOND
_LEADERS, _FINALISTS, _UP_NEXT = 5, 4, 3
_SAME_PARTY = Option("Same party")
_NIGHTS = (Option("New party"), _SAME_PARTY)


class Kiosk(Host):
    has_menus = True

    def __init__(self, settings: Settings, journal: Journal, clock: Clock, equipment: Equipment, seed: int) -> None:
        super().__init__(settings, journal, clock, equipment, seed, None)
        self.rematch_s = _REMATCH_S
        self.idle_s = settings.kiosk.idle_s
        self.guests = GuestList(len(settings.player), clock)
        self.scorebook: Scorebook | None = None
        #: A PIN for the host, to show on the panel alone before anything else.
        self.new_pin: str | None = None
        self._next = HandOver(settings, clock, self.guests)
        self._naming = Naming(settings, clock, self.speaker, self.guests)
        self._reminded_ns: dict[int, int] = {}

    # What the host's page can ask

    def new_night(self) -> None:
        self.scores = replace(self.scores, tonight=(), night_in_doubt=False)
        self.guests.new_night()
        if self.scorebook:
            self.scorebook.new_night()

    def keep_night(self) -> None:
        if self.scorebook and self.scores.night_in_doubt:
            self.scorebook.keep_night()
        self.scores = replace(self.scores, night_in_doubt=False)
        self.guests.keep_night()

    def call_final(self) -> None:
        """After the game that is on. Raises `UserError` if there are not two leaders and two places."""
        tonight = self.scores.tonight[: min(_FINALISTS, len(self.settings.player))]
        leaders = [row.name for rank, row in enumerate(tonight) if row.wins or rank < 2]
        if len(leaders) < 2:
            raise UserError("A final needs two places, and two people on tonight's leaderboard.")
        self.guests.set_finalists(leaders)

    def dismiss(self, everyone: bool) -> None:
        if everyone or not self.live_game:
            self._next.dealt(())
            self._next.joined.clear()
            self.guests.set_finalists(())

    # What the table asks

    def pass_on(self, hit: Hit[WiredPad], stage: Stage) -> None:
        place = hit.pad.place
        self.guests.keep_awake()
        if not hit.ghost and (self.guests.slapped(place) or not stage.heeds(place)):
            self._book(place, stage)
        else:
            super().pass_on(hit, stage)

    def at_places(self) -> tuple[Player, ...]:
        if not (self.guests.places or self.guests.called):
            return super().at_places()
        return tuple(replace(each, name=self._next.name_at(place)) for place, each in enumerate(super().at_places(), 1))

    def booked(self) -> tuple[int, ...]:
        return tuple(sorted(self._next.joined))

    def up_next(self) -> tuple[str, ...]:
        return self.guests.finalists or tuple(self.guests.queue[:_UP_NEXT])

    def drop_game(self) -> None:
        if live_game := self.live_game:
            if live_game.game.winner and not live_game.unscored:
                self.guests.deal(())
            else:
                # Whoever comes next must not play under these players' names.
                self._next.dealt(())
        super().drop_game()

    # The order of the evening

    def evening(self) -> Stages:
        yield from self._show_pin()
        while True:
            if not self._next.is_wanted:
                yield from self._attract()
            if self._night_options():
                yield from self._ask_about_night()
            if lineup := (yield from self._next_lineup(None)):
                yield from self.series(lineup)

    def _show_pin(self) -> Stages:
        if pin := self.new_pin:
            self.new_pin = None
            yield (showing := ShowingPin(self.clock, pin))
            if showing.place and not self.live_game:
                self._next.slap(showing.place)

    def _attract(self) -> Stages:
        self._next.dealt(())
        self._naming.last.clear()
        attract = Attract(
            self.settings,
            self.clock,
            self.speaker,
            "slappad",
            lambda: attract_pages(self.scores, self.tv_url, self.settings.kiosk.guest_names),
            scores_first=self.lineup is not None,
            is_wanted=lambda: self._next.is_wanted,
        )
        yield attract
        if attract.place:
            self._next.slap(attract.place)

    def _night_options(self) -> Sequence[Option]:
        """None once the host's page or a clock has given the answer."""
        return _NIGHTS if self.scores.night_in_doubt or self.guests.in_doubt else ()

    def _ask_about_night(self) -> Stages:
        menu = Choosing(self.settings, self.clock, self.speaker, "Back again", self._night_options, ())
        yield menu
        if menu.outdated:
            return
        if _NIGHTS[menu.index] is _SAME_PARTY:
            self.keep_night()
        else:
            self.new_night()

    def _next_lineup(self, last: LiveGame | None) -> Outcome[Start | None]:
        """With no `last` game, or with anyone new, the menus and the lesson come first."""
        joined = self._next.joined
        choices = Choices(self.settings, self.clock, self.speaker, joined, self._next.name_at, self.lineup)
        if self.guests.finalists and (yield from self._next.gather_finalists()):
            self._start_afresh(final := choices.usual(PARTY))
            return self._next.named(final)
        if last and (winner := last.game.winner):
            yield from self._next.gather(_REJOIN_S, last.places, last.header.seated[winner].place)
        else:
            yield from self._next.gather(self.settings.kiosk.join_s)
        if not joined:
            return None
        if last and (lineup := self._rematch(last)):
            return self._next.named(lineup)
        if not (chosen := (yield from choices.ask())):
            joined.clear()
            return None
        self._start_afresh(chosen)
        return self._next.named(chosen)

    def _rematch(self, last: LiveGame) -> Start | None:
        """The last line-up without those who have left, if nobody is new and there are enough."""
        lineup, joined = lineup_of(last.header), self._next.joined
        stayers = {
            seat.place
            for seat in lineup.seats
            if seat.place and (seat.stranger or person(str(seat.name)) == person(self._next.name_at(seat.place)))
        }
        seats = tuple(seat for seat in lineup.seats if seat.bot or seat.place in joined)
        if joined - stayers or self._next.newcomers or len(seats) not in last.header.kind.SEATS:
            return None
        return lineup.model_copy(update={"seats": seats})

    def _go_live(self, match: Match, history: Sequence[Event] = ()) -> LiveGame:
        live_game = super()._go_live(match, history)
        live_game.deserted_ns = _DESERTED_NS
        self._naming.last = {place: name for place, name in self._naming.last.items() if place in live_game.places}
        self._next.dealt(live_game.places)
        return live_game

    def _after(self, live_game: LiveGame, winner: int) -> Outcome[bool]:
        if live_game.unscored:
            yield Witnessing(self.clock, live_game, _WITNESS_S)
        self.drop_game()
        if live_game.unscored:
            return False
        yield Cheering(self.clock, live_game, _CHEER_S)
        yield from self._name_winner(live_game, winner)
        seconds, prompt = (
            (_HURRY_S, "Slap to play next") if self._next.is_wanted else (self.rematch_s, "Slap for a rematch")
        )
        yield Offering(self.clock, live_game, seconds, prompt, self._next.joined)
        lineup = (yield from self._next_lineup(live_game)) if self._next.is_wanted else None
        self.lineup = lineup or self.lineup
        return lineup is not None

    def _name_winner(self, live_game: LiveGame, winner: int) -> Stages:
        header, seated = live_game.header, live_game.header.seated[winner]
        # A loser's pad often changes hands unseen, and waiting must not give its next win to them.
        self._naming.last = {place: name for place, name in self._naming.last.items() if place == seated.place}
        if seated.stranger and seated.place:
            rivals = [str(each.name) for each in header.seated.values() if each.place and not each.stranger]
            name = yield from self._naming.ask(seated.place, [row.name for row in self.scores.tonight], rivals)
            if name and header.live and self.scorebook:
                self.scorebook.name_player(header.live.id, winner, name)

    def _paused(self, live_game: LiveGame, reason: PauseReason) -> Outcome[bool]:
        yield from self._show_pin()
        pause = KioskPause(self.settings, self.clock, self.equipment, self.speaker, live_game, self._next.takes_over)
        # New guests may well go on with last week's game.
        goes_on = yield from pause.sit_out(reason)
        if goes_on and self._night_options():
            yield from self._ask_about_night()
        return goes_on

    def _book(self, place: int, stage: Stage) -> None:
        is_new, now_ns = place not in self._next.joined, self.clock.now_ns
        answer = self._next.slap(place)
        if is_new and place in self._next.joined:
            self.speaker.play(Cue.MENU, None if stage.players() else place)
        elif isinstance(stage, InPlay) and now_ns < self._reminded_ns.get(place, 0) + _REMINDER_NS:
            return
        self._reminded_ns[place] = now_ns
        if answer is Answer.JOINED and (self.live_game or stage.players()):
            answer = Answer.BOOKED
        if answer is not Answer.JOINED or not isinstance(stage, Joining):
            stage.reply = Reply(place, answer)


def attract_pages(scores: Scores, tv_url: str | None, to_play: bool = False) -> list[Body]:
    boards = (("Tonight", scores.tonight), ("All time", scores.all_time))
    pages: list[Body] = [Leaderboard(title, tuple(rows[:_LEADERS])) for title, rows in boards if rows]
    return [*pages, Invite(tv_url, to_play)] if tv_url else pages
