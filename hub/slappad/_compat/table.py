"""In 1.0 every part of a table was built from one `Room`. Here it is a view of the parts that own its fields now."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, wraps
from types import SimpleNamespace
from typing import Any, Literal, cast

from slappad._compat.tools import Adapter, forward
from slappad.app import parts
from slappad.config import Settings
from slappad.engine.events import Cue, Event
from slappad.engine.game import Page
from slappad.referee.signals import Hit, WiredPad
from slappad.table.commands import Start
from slappad.table.core import TableCore
from slappad.table.directors.base import Director
from slappad.table.directors.kiosk import Kiosk, attract_pages
from slappad.table.equipment import Clock, Equipment, Speaker
from slappad.table.journal import Journal
from slappad.table.lineup import wired_players
from slappad.table.live_game import LiveGame
from slappad.table.match import Match
from slappad.table.scene import Lesson, Option, Player, Scores, Sound
from slappad.table.stages.base import Stage, TimedStage
from slappad.table.stages.game import CountingIn, InPlay, Over, PauseReason, Pausing
from slappad.table.stages.menus import Attract, Choosing, Joining, Teaching
from slappad.table.tally import Leveller
from slappad.units import SECOND

PAUSED, IDLE, RESTARTED = (reason.value for reason in (PauseReason.ASKED, PauseReason.IDLE, PauseReason.RESTARTED))


class Room:
    settings, journal, seed = forward("_director.settings"), forward("_director.journal"), forward("_director.seed")
    scores, tv_url = forward("_director.scores"), forward("_director.tv_url")
    now_ns, muted, sounds = forward("clock.now_ns"), forward("speaker.muted"), forward("speaker.waiting")
    stamps, listening = forward("equipment.stamps"), forward("equipment.listening")

    def __init__(
        self,
        settings: Settings,
        journal: Journal,
        seed: int,
        stamps: Literal["pin", "software"] = "pin",
        now_ns: int = 0,
        blocker: str | None = None,
        headless: bool = False,
        listening: bool = False,
        muted: bool = False,
        scores: Scores | None = None,
        tv_url: str | None = None,
        sounds: list[Sound] | None = None,
    ) -> None:
        own = {"clock": Clock(now_ns), "equipment": Equipment(settings.tv, stamps), "speaker": Speaker(muted)}
        self.show(SimpleNamespace(settings=settings, journal=journal, seed=seed, tv_url=tv_url, **own))
        self.blocker, self.headless, self.listening = blocker, headless, listening
        self.scores, self.sounds = scores or Scores(), [] if sounds is None else sounds

    def show(self, host: Any) -> "Room":
        """Be the view of this host from now on."""
        self._director = host
        self.clock: Clock = host.clock
        self.equipment: Equipment = host.equipment
        self.speaker: Speaker = host.speaker
        host.room = host.clock.room = self
        return self

    @property
    def blocker(self) -> str | None:
        return self.equipment.blocker or None

    @blocker.setter
    def blocker(self, reason: Any) -> None:
        self.equipment.outage = reason

    @property
    def headless(self) -> bool:
        return self.equipment.headless

    @headless.setter
    def headless(self, headless: bool) -> None:
        self.equipment.no_screen = None if headless else cast(Any, "")


def room_of(director: Director) -> Room:
    return Room.__new__(Room).show(director)


@wraps(parts.open_table)
def open_table(*arguments: Any, **keywords: Any) -> TableCore:
    table = parts.open_table(*arguments, **keywords)
    room_of(table.director)
    return table


class _InRoom:
    """What every stage of 1.0 had. A subclass may set `room` before it calls its base."""

    clock: Any

    @cached_property
    def room(self) -> Room:
        return cast(Room, self.clock.room)


def _players(self: _InRoom) -> tuple[Player, ...]:
    director = self.room._director
    return director.at_places() if isinstance(director, Director) else wired_players(self.room.settings)


def _move_in(host: Director, room: Room) -> None:
    host.speaker, host.scores, host.tv_url = room.speaker, room.scores, room.tv_url
    room.show(host)


class OldHost(Director, metaclass=Adapter):
    room = cached_property(room_of)

    def __init__(self, room: Room, lineup: Start | None) -> None:
        super().__init__(room.settings, room.journal, room.clock, room.equipment, room.seed, lineup)
        _move_in(self, room)


class OldKiosk(Kiosk, metaclass=Adapter):
    room = cached_property(room_of)

    def __init__(self, room: Room) -> None:
        super().__init__(room.settings, room.journal, room.clock, room.equipment, room.seed)
        _move_in(self, room)


class OldTable(TableCore, metaclass=Adapter):
    def __init__(self, host: Director, no_screen: Any, first: Iterable[Stage] = ()) -> None:
        host.equipment.no_screen = no_screen
        super().__init__(host, first)


class RunningGame(LiveGame, metaclass=Adapter):
    def __init__(self, room: Room, match: Match, leveller: Leveller, history: Iterable[Event] = ()) -> None:
        super().__init__(
            room.settings, room.journal, room.clock, room.equipment, room.speaker, match, leveller, history
        )


class OldStage(Stage, _InRoom, metaclass=Adapter):
    players = _players

    def __init__(self, room: Room) -> None:
        super().__init__(room.clock)


class OldTimedStage(TimedStage, _InRoom, metaclass=Adapter):
    players = _players

    def __init__(self, room: Room, seconds: float | None, places: Collection[int] = ()) -> None:
        super().__init__(room.clock, seconds, places)


class OldAttract(Attract, _InRoom, metaclass=Adapter):
    players = _players

    def __init__(self, room: Room, heading: str, extras: bool = False, scores_first: bool = False) -> None:
        pages = (lambda: attract_pages(room.scores, room.tv_url)) if extras else list
        super().__init__(room.settings, room.clock, room.speaker, heading, pages, scores_first)


class OldJoining(Joining, _InRoom, metaclass=Adapter):
    players = _players

    joined: set[int]

    def __init__(self, room: Room, first: int) -> None:
        joined, wired = {first}, len(room.settings.player)
        super().__init__(room.clock, room.settings.kiosk.join_s, joined, lambda: len(joined) == wired)
        self._speaker, self._guard_ns = room.speaker, 0

    def heeds(self, place: int) -> bool:
        return True

    def pressed(self, hit: Hit[WiredPad]) -> None:
        if hit.pad.place not in self.joined:
            self.joined.add(hit.pad.place)
            self._speaker.play(Cue.MENU, hit.pad.place)
            self._restart()


class OldChoosing(Choosing, _InRoom, metaclass=Adapter):
    players = _players

    def __init__(self, room: Room, title: str, options: Sequence[Option], places: Collection[int]) -> None:
        super().__init__(room.settings, room.clock, room.speaker, title, lambda: options, places)


class OldTeaching(Teaching, _InRoom, metaclass=Adapter):
    """One page, which any slap turns."""

    players = _players

    def __init__(self, room: Room, game: str, pages: Sequence[Page], index: int, places: Collection[int]) -> None:
        super().__init__(room.clock, game, pages, places, lambda: True)
        lengths, page = [len(page.heading + page.text) for page in pages], pages[index]
        self._lesson = Lesson(game, page.heading, page.text, page.cards, index + 1, len(pages))
        self._wait_ns, self._turns_ns = 10 * SECOND * lengths[index] // sum(lengths), []
        self._restart()

    def body(self) -> Lesson:
        return self._lesson

    def pressed(self, hit: Hit[WiredPad]) -> None:
        self.done = True


class OldPlaying(InPlay, _InRoom, metaclass=Adapter):
    def __init__(self, room: Room, running: LiveGame, idle_s: int | None) -> None:
        super().__init__(room.clock, room.equipment, running, idle_s)

    def _stop(self, reason: PauseReason) -> None:
        super()._stop(reason)
        if self.pause is PauseReason.FAULT:
            vars(self)["pause"] = self._equipment.blocker


class OldPausing(Pausing, _InRoom, metaclass=Adapter):
    def __init__(self, room: Room, running: LiveGame, reason: Any, prompt: str, patience_s: int | None) -> None:
        reason = PauseReason.FAULT if reason == room.blocker else reason
        super().__init__(room.clock, room.equipment, running, reason, prompt, patience_s)


class OldCountingIn(CountingIn, _InRoom, metaclass=Adapter):
    def __init__(self, room: Room, running: LiveGame) -> None:
        super().__init__(room.clock, running)


class OldOver(Over, _InRoom, metaclass=Adapter):
    def __init__(self, room: Room, running: LiveGame, winner: int, patience_s: int) -> None:
        super().__init__(room.clock, running, winner, patience_s)
