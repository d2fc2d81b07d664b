"""The unattended table: guests join, choose and learn a game, and hand the table on, with their pads alone.

Who is where is all in `seating`. The kiosk only decides which screen comes next, and tells the seating what happened.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Protocol

from slappad.config import Settings
from slappad.engine.events import Cue, Event
from slappad.errors import UserError
from slappad.names import person
from slappad.referee.signals import Hit, WiredPad
from slappad.seating.places import CALLED, HELD, PLAYING, READY
from slappad.seating.value import NIGHT_GAP_S, Seating
from slappad.table.commands import SeatChoice, Start
from slappad.table.directors.base import Director, Stages
from slappad.table.directors.choices import PARTY, Choices
from slappad.table.directors.naming import ask_who_won
from slappad.table.directors.pause import KioskPause
from slappad.table.equipment import Clock, Equipment
from slappad.table.journal import Journal
from slappad.table.lineup import lineup_of
from slappad.table.live_game import LiveGame
from slappad.table.match import Match
from slappad.table.scene import Body, Invite, Join, Leaderboard, Option, Player, Scores, Standing
from slappad.table.stages.base import Answer, Outcome, Reply, Stage
from slappad.table.stages.game import InPlay, PauseReason
from slappad.table.stages.menus import Attract, Choosing, Joining, ShowingPin
from slappad.table.stages.winner import Cheering, ClaimingScore, Offering
from slappad.units import SECOND

_CHEER_S, _REMATCH_S, _CLAIM_SCORE_S = 2, 13, 10
#: How long the winner's screen asks for a rematch when others are waiting.
_HURRY_S = 4
#: After the first slap at the winner's screen, or after calls that nobody answered, for the others'.
_REJOIN_S = 5
_CALL_S, _FINAL_S = 20, 30
#: Those who are playing on get this long to say so, however soon the others come.
_SHORTEST_CALL_NS = 4 * SECOND
#: Before this, a slap at a call is not yet an answer to it.
_READING_NS = 3 * SECOND // 2
#: A game that ends this long after the last hit may have been left.
_DESERTED_NS = 8 * SECOND
#: A reply takes room from the cards, so a child at a spare pad gets one only this often.
_REMINDER_NS = 20 * SECOND
_LEADERS, _FINALISTS, _UP_NEXT = 5, 4, 3
_SAME_PARTY = Option("Same party")
_NIGHTS = (Option("New party"), _SAME_PARTY)


class Scorebook(Protocol):
    """What a kiosk needs of the scores, beyond the results that go through its journal. Every call returns at once."""

    def name_player(self, game_id: str, seat: int, name: str) -> None: ...

    def keep_night(self) -> object: ...

    def new_night(self) -> object: ...


class Kiosk(Director):
    has_menus = True

    def __init__(self, settings: Settings, journal: Journal, clock: Clock, equipment: Equipment, seed: int) -> None:
        super().__init__(settings, journal, clock, equipment, seed, None)
        self.rematch_s = _REMATCH_S
        self.idle_s = settings.kiosk.idle_s
        self.scorebook: Scorebook | None = None
        #: A PIN for the host, to show on the panel alone before anything else.
        self.new_pin: str | None = None
        #: Each is called when `seating` has changed, perhaps in mid-race, and must return at once.
        self.watchers: list[Callable[[], object]] = []
        #: When anyone last touched a pad or a page.
        self.heard_ns = clock.now_ns
        self._slapped_ns: dict[int, int] = {}
        self._answered_ns: dict[int, int] = {}
        self._call_read_ns = 0
        self._followed = self.scores
        self._menu: Stage | None = None
        #: The places that are Ready. Stages watch this very set.
        self._ready: set[int] = set()
        self._hidden: Collection[str] = ()
        self.seating = Seating.empty(len(settings.player))

    @property
    def seating(self) -> Seating:
        return self._seating

    @seating.setter
    def seating(self, seating: Seating) -> None:
        """What every scene needs is worked out here, once."""
        self._seating = seating = seating.hide(self._hidden).tidied()
        self._ready.clear()
        self._ready.update(seating.at(READY))
        places = zip(super().at_places(), seating.places.items(), strict=True)
        self._at_places = tuple(replace(each, name=self._name(number, at.guest)) for each, (number, at) in places)
        self._dealt_to = {number: self._name(number, guest) for number, guest in seating.deal.guests.items()}
        if self._menu and (not self._ready or seating.has_room_for_final):
            self._menu.done = True
        for watcher in self.watchers:
            watcher()

    def restore(self, seating: Seating) -> None:
        """Before the first screen."""
        self._hidden = {person(guest.name) for guest in seating.guests.values() if guest.hidden}
        self.speaker.muted = self.speaker.muted if seating.muted is None else seating.muted
        self.seating = seating

    # What the pages can ask, besides a change of `seating`

    def keep_awake(self) -> None:
        self.heard_ns = self.clock.now_ns

    def new_night(self) -> None:
        self.scores = replace(self.scores, tonight=(), night_in_doubt=False)
        self.seating = self.seating.new_night()
        if self.scorebook:
            self.scorebook.new_night()

    def keep_night(self) -> None:
        if self.scorebook and self.scores.night_in_doubt:
            self.scorebook.keep_night()
        self.scores = replace(self.scores, night_in_doubt=False)
        self.seating = self.seating.keep_night()

    def names(self) -> dict[str, str]:
        """Tonight's, by `person`."""
        names = (*(row.name for row in self.scores.tonight), *self.seating.names(self.seating.guests))
        return {person(name): name for name in names}

    def contenders(self) -> tuple[list[Standing], int]:
        """Tonight's leaders, and how many of them a final takes. There are more if the last of those has equals."""
        tonight = self.scores.tonight
        size = min(_FINALISTS, len(self.settings.player), max(2, sum(row.wins > 0 for row in tonight)), len(tonight))
        return [row for row in tonight if row.rank <= tonight[size - 1].rank], size

    def call_final(self, names: Sequence[str] | None = None) -> None:
        """After the game that is on. Without `names`, tonight's leaders, unless the host must choose among them."""
        rows, size = self.contenders()
        if names is None and size < 2:
            raise UserError("A final needs two places, and two people on tonight's leaderboard.")
        if names is None and len(rows) > size:
            level = ", ".join(row.name for row in rows if row.rank == rows[-1].rank)
            raise UserError(f"These guests are level: {level}. Choose the finalists, or let them play on.")
        names = [row.name for row in rows] if names is None else names
        if not 2 <= len(set(map(person, names))) <= len(self.settings.player):
            raise UserError(f"A final needs two people or more, and this table has {len(self.settings.player)} places.")
        self.seating = self.seating.set_final(names)

    def dismiss(self, everyone: bool) -> None:
        seating = self.seating.set_final(()) if everyone else self.seating
        self.seating = seating.dropped() if self.live_game and not everyone else seating.clear_table()

    # What the table asks

    def pass_on(self, hit: Hit[WiredPad], stage: Stage) -> None:
        number = hit.pad.place
        place = self._seating.places[number]
        if not hit.ghost:
            self.heard_ns = self._slapped_ns[number] = hit.ns
        is_claimed = place.claim and place.state is not HELD
        if not hit.ghost and place.state is not PLAYING and (is_claimed or not stage.heeds(number)):
            self._book(number, stage)
        else:
            super().pass_on(hit, stage)

    def advance(self) -> None:
        now_ns, live_game = self.clock.now_ns, self.live_game
        seating = self._seating.at_time(now_ns)
        muted = None if self.speaker.muted == self.settings.sound.mute else self.speaker.muted
        if muted != seating.muted:
            seating = replace(seating, muted=muted)
        if now_ns - self.heard_ns >= NIGHT_GAP_S * SECOND:
            seating, self.heard_ns = seating.new_night(), now_ns
        if live_game and (winner := live_game.game.winner) and not live_game.unscored and seating.at(PLAYING):
            seated = live_game.header.seated[winner]
            to_ask = seated.stranger and self.settings.kiosk.guest_names and live_game.header.kind.HAS_SCORES
            seating = seating.result(seated.place, winner if to_ask else None).call(self.settings.names)
        if seating is not self._seating or self.scores is not self._followed:
            if self.scores is not self._followed:
                self._followed, self._hidden = self.scores, self.scores.hidden
            self.seating = seating

    def at_places(self) -> tuple[Player, ...]:
        return self._at_places

    def as_named(self, players: tuple[Player, ...]) -> tuple[Player, ...]:
        names = (self._dealt_to.get(each.place or 0, each.name) for each in players)
        return tuple(p if name == p.name else replace(p, name=name) for p, name in zip(players, names, strict=True))

    def booked(self) -> tuple[int, ...]:
        return tuple(sorted(self._ready))

    def up_next(self) -> tuple[str, ...]:
        return self._seating.names(self._seating.final or self._seating.waiting[:_UP_NEXT])

    # The order of the evening

    def evening(self) -> Stages:
        # A game that was on when the power went may have been won, or lost with its record.
        self.seating = seating = self.seating.result()
        labels = () if self.settings.kiosk.guest_names else self.settings.names
        guests = {seating.shown_at(number) for number in seating.places} - {None, *labels}
        if not (guests or seating.is_wanted or seating.deal.unnamed):
            self.seating = seating.nobody_came()
        yield from self._show_pin()
        while True:
            if not (self.seating.is_wanted or (self.seating.at(HELD) and not self.seating.in_doubt)):
                yield from self._attract()
            yield from self._ask_about_night()
            yield from self._name_winner()
            if lineup := (yield from self._next_lineup(None)):
                yield from self.series(lineup, rematch=True)

    def series(self, lineup: Start, rematch: bool = False) -> Stages:
        """A line-up from the page, for whoever is at its places."""
        yield from super().series(self._named(lineup), rematch)

    def _show_pin(self) -> Stages:
        if pin := self.new_pin:
            self.new_pin = None
            yield (showing := ShowingPin(self.clock, pin))
            if showing.place:
                self._slap(showing.place)

    def _attract(self) -> Stages:
        attract = Attract(
            self.settings,
            self.clock,
            self.speaker,
            lambda: self.settings.table.name,
            lambda: attract_pages(self.scores, self.tv_url, self.settings.kiosk.guest_names, self.signs),
            scores_first=self.lineup is not None,
            is_wanted=lambda: self.seating.is_wanted,
        )
        yield attract
        if attract.place:
            self._slap(attract.place)

    def _ask_about_night(self) -> Stages:
        def options() -> Sequence[Option]:
            """None once the host's page or a clock has given the answer."""
            return _NIGHTS if self.scores.night_in_doubt or self.seating.in_doubt else ()

        if options():
            yield (menu := Choosing(self.settings, self.clock, self.speaker, "Back again", options, ()))
            if not menu.outdated:
                (self.keep_night if _NIGHTS[menu.index] is _SAME_PARTY else self.new_night)()

    def _next_lineup(self, last: LiveGame | None) -> Outcome[Start | None]:
        """With no `last` game, or with anyone new, the menus and the lesson come first."""

        def choices(places: Collection[int]) -> Choices:
            def name_at(place: int) -> str:
                return self._at_places[place - 1].name

            return Choices(self.settings, self.clock, self.speaker, places, name_at, self.lineup)

        if finalists := (yield from self._gather(last)):
            self.seating = self.seating.final_begins()
            chosen: Start | None = choices(finalists).usual(PARTY)
        elif last and not self.seating.has_room_for_final and (rematch := self._rematch(last)):
            self._leveller.rename(self._dealt_to)
            return self._named(rematch)
        else:
            chosen = yield from self._while_anyone_is_in(choices(self._ready).ask())
        if chosen is None:
            if not self.seating.has_room_for_final:
                self.seating = self.seating.clear_table().nobody_came()
            return None
        self._start_afresh(chosen)
        return self._named(chosen)

    def _gather(self, last: LiveGame | None) -> Outcome[list[int]]:
        """Calls whoever is waiting, or else lets anyone slap. Returns the finalists' places, if a final is next."""
        is_open = True
        while True:
            self.seating = before = self.seating.call(self.settings.names)
            if not (before.at(CALLED) or before.has_room_for_final):
                break
            yield self._calling(before.final)
            if self.seating.final != before.final:
                continue
            is_open = bool(self.seating.at(CALLED)) or not self._ready
            self.seating = after = self.seating.calls_over()
            finalists = [number for number in sorted(self._ready) if after.places[number].guest in after.final]
            if finalists and len(finalists) == len(after.final):
                return finalists
            self.seating = after if before.final else after.offer_over()
        if is_open:
            held = self.seating.at(HELD)
            seconds = _REJOIN_S if last or self.seating.calls else _REMATCH_S if held else self.settings.kiosk.join_s
            everyone = set(last.places if last and not self.seating.calls else self.seating.places)
            yield Joining(self.clock, seconds, self._ready, lambda: self._ready >= everyone, self._join_screen)
        self.seating = self.seating.offer_over()
        return []

    def _calling(self, final: Collection[int]) -> Stage:
        self._call_read_ns = self.clock.now_ns + _READING_NS
        earliest_ns = self.clock.now_ns + (0 if final else _SHORTEST_CALL_NS)

        def all_in() -> bool:
            return self.seating.final != final or not (self.seating.at(CALLED) or self.clock.now_ns < earliest_ns)

        return Joining(self.clock, _FINAL_S if final else _CALL_S, self._ready, all_in, self._join_screen)

    def _join_screen(self, joined: tuple[int, ...], seconds: int) -> Join:
        seating, labels = self.seating, self.settings.names if self.settings.kiosk.guest_names else ()
        if seating.has_room_for_final and (kept := sorted(filter(None, map(seating.place_of, seating.final)))):
            return Join(joined, seconds, "The final", tuple(kept), labels, "Slap your pad")
        if kept := seating.at(CALLED):
            by_phone = any(seating.guests[seating.places[number].guest or 0].phone for number in kept)
            prompt = "Tap your phone, then slap" if by_phone else "Slap your pad"
            return Join(joined, seconds, "Up next", tuple(kept), labels, prompt)
        return Join(joined, seconds, places=labels)

    def _while_anyone_is_in(self, menus: Outcome[Start | None]) -> Outcome[Start | None]:
        """A final goes first, and those who are in stay in for the game after."""
        try:
            while self._ready and not self.seating.has_room_for_final:
                self._menu = next(menus)
                yield self._menu
        except StopIteration as chosen:
            return chosen.value  # type: ignore[no-any-return]
        return None

    def _rematch(self, last: LiveGame) -> Start | None:
        """The last line-up without those who have left, if nobody is new and there are enough."""
        lineup = self.lineup or lineup_of(last.header)
        seats = tuple(seat for seat in lineup.seats if seat.bot or seat.place in self._ready)
        stayers = {number for number in last.places if self.seating.places[number].games_in_a_row}
        if not self._ready or self._ready - stayers or len(seats) not in last.header.kind.SEATS:
            return None
        return lineup.model_copy(update={"seats": seats})

    def _go_live(self, match: Match, history: Sequence[Event] = ()) -> LiveGame:
        live_game, header = super()._go_live(match, history), match.header
        live_game.deserted_ns = _DESERTED_NS
        lineup, game_id = lineup_of(header), header.live.id if header.live else ""
        if self.seating.deal.id != game_id or set(self.seating.at(PLAYING)) != live_game.places:
            people = (seat for seat in lineup.seats if not seat.bot)
            names = {seat.place: None if seat.stranger else seat.name for seat in people if seat.place}
            self.seating = self.seating.dealt(game_id, names)
        # A rematch is for whoever is at these places by then.
        seats = tuple(seat if seat.bot else seat.model_copy(update={"name": None}) for seat in lineup.seats)
        self.lineup = lineup.model_copy(update={"seats": seats})
        return live_game

    def _after(self, live_game: LiveGame, winner: int) -> Outcome[bool]:
        if live_game.unscored:
            began_ns = self.clock.now_ns
            yield ClaimingScore(self.clock, live_game, _CLAIM_SCORE_S)
            if live_game.unscored:
                self._game_was_left(began_ns)
        self.advance()
        self.drop_game()
        if live_game.unscored:
            return False
        yield Cheering(self.clock, live_game, _CHEER_S)
        yield from self._name_winner()
        self.seating = self.seating.call(self.settings.names)
        is_wanted = self.seating.is_wanted
        seconds, prompt = (_HURRY_S, "Slap to play next") if is_wanted else (self.rematch_s, "Slap for a rematch")
        yield Offering(self.clock, live_game, seconds, prompt, self._ready)
        if not self.seating.is_wanted:
            self.seating = self.seating.nobody_came()
            return False
        lineup = yield from self._next_lineup(live_game)
        self.lineup = lineup or self.lineup
        return lineup is not None

    def _name_winner(self) -> Stages:
        deal = self.seating.deal
        if not (deal.unnamed and (place := deal.winner)):
            return

        def is_possible(name: str) -> bool:
            guest = self.seating.named(name)
            return person(name) not in self._hidden and not (guest and guest.id in self.seating.deal.guests.values())

        def options() -> list[Option]:
            claim = self.seating.places[place].claim
            by_phone = {self.seating.guests[claim.guest].name: "On your phone?"} if claim else {}
            return [
                Option(name, by_phone.get(name, "")) for _, name in sorted(self.names().items()) if is_possible(name)
            ]

        label = self._name(place, None)
        name = yield from ask_who_won(self.settings, self.clock, self.speaker, place, label, options)
        name = self.names().get(person(name), name) if is_possible(name) else ""
        self.seating = self.seating.name_winner(name)
        if name and self.scorebook:
            self.scorebook.name_player(deal.id, deal.unnamed, name)

    def _paused(self, live_game: LiveGame, reason: PauseReason) -> Outcome[bool]:
        began_ns, takers = self.clock.now_ns, set[int]()
        yield from self._show_pin()
        pause = KioskPause(self.settings, self.clock, self.equipment, self.speaker, live_game, takers.update)
        if not (yield from pause.sit_out(reason)):
            self._game_was_left(max(began_ns, self.clock.now_ns - self.settings.kiosk.idle_s * SECOND))
            for place in takers:
                self._slap(place)
            return False
        # New guests may well go on with last week's game.
        yield from self._ask_about_night()
        return True

    def _game_was_left(self, since_ns: int) -> None:
        still_here = [place for place, ns in self._slapped_ns.items() if ns >= since_ns]
        self.seating = self.seating.dropped().bookings_lapse(but=still_here)

    def _slap(self, place: int, has_read_call: bool = False) -> None:
        if (seating := self._seating.slap(place, has_read_call)) is not self._seating:
            self.seating = seating

    def _book(self, place: int, stage: Stage) -> None:
        was_in, now_ns = place in self._ready, self.clock.now_ns
        self._slap(place, isinstance(stage, Joining) and now_ns >= self._call_read_ns)
        if place in self._ready and not was_in:
            self.speaker.play(Cue.MENU, None if stage.players() else place)
        elif isinstance(stage, InPlay) and now_ns < self._answered_ns.get(place, 0) + _REMINDER_NS:
            return
        self._answered_ns[place], seating = now_ns, self._seating
        if place not in self._ready:
            stage.reply = Reply(place, Answer.KEPT if place in seating.at(CALLED) else Answer.FINAL_FIRST)
        elif self.live_game or stage.players() or (seating.final and seating.places[place].guest not in seating.final):
            stage.reply = Reply(place, Answer.BOOKED)
        elif not isinstance(stage, Joining):
            stage.reply = Reply(place, Answer.JOINED)

    # Names

    def _name(self, place: int, guest: int | None, taken: Collection[str] = ()) -> str:
        """For a stranger, or a guest who is hidden, the place's own name, unless that is somebody's."""
        seating, labels = self._seating, self.settings.names
        if guest and not seating.guests[guest].hidden:
            return seating.guests[guest].name

        def is_free(name: str) -> bool:
            # With no guests' names, whoever slaps at Red's place is Red.
            other = seating.named(name)
            is_theirs = other and (self.settings.kiosk.guest_names or seating.place_of(other.id) not in (None, place))
            return not is_theirs and person(name) not in self._hidden and person(name) not in taken

        spares = (f"Player {number}" for number in count(place, len(labels)))
        return next(filter(is_free, chain([labels[place - 1]], (name for name in spares if name not in labels))))

    def _named(self, lineup: Start) -> Start:
        """Every seat that the line-up does not name gets whoever is at its place."""
        seating = self.seating
        given = {person(seat.name) for seat in lineup.seats if seat.name and not (seat.bot or seat.stranger)}

        def named(number: int, seat: SeatChoice) -> SeatChoice:
            if seat.bot or (seat.name and not seat.stranger):
                return seat
            place = seat.place or number
            guest = None if place in seating.at(CALLED) else seating.places[place].guest
            guest = guest if guest and person(seating.guests[guest].name) not in given else None
            guest = None if seating.places[place].leaving else guest
            name = self._name(place, guest, given)
            stranger = not guest and (self.settings.kiosk.guest_names or name != self.settings.names[place - 1])
            return seat.model_copy(update={"name": name, "stranger": stranger})

        return lineup.model_copy(update={"seats": tuple(named(*each) for each in enumerate(lineup.seats, 1))})


def attract_pages(scores: Scores, tv_url: str | None, to_play: bool = False, signs: Sequence[Body] = ()) -> list[Body]:
    boards = (("Tonight", scores.tonight), ("All time", scores.all_time))
    pages: list[Body] = [Leaderboard(title, tuple(rows[:_LEADERS])) for title, rows in boards if rows]
    return [*pages, *signs, *([Invite(tv_url, to_play)] if tv_url else [])]
