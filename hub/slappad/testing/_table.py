"""The test kit's table. Only the pads, the panel and the clock are stand-ins."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, Self, TypeVar, overload

from slappad import config
from slappad.app.loop import Hub, HubLoop
from slappad.app.party import PartyKeeper
from slappad.engine.chance import Chance
from slappad.engine.events import Event
from slappad.engine.view import GameView
from slappad.errors import UserError
from slappad.pads.hands import SHAPES, Contacts, Hands
from slappad.referee.signals import Pad, Sensor, WiredPad
from slappad.schema import quote
from slappad.scores.night import Moment
from slappad.table import scene as screens
from slappad.table.commands import Action, Start
from slappad.table.core import TableCore
from slappad.table.directors.base import Director
from slappad.table.directors.kiosk import Kiosk
from slappad.table.equipment import Clock, Equipment, NoScreen
from slappad.table.header import GivenDeal
from slappad.table.lineup import header_for
from slappad.table.live_game import LiveGame
from slappad.table.news import Listener
from slappad.table.scene import Scene, Scores
from slappad.table.screens import Screen
from slappad.testing._arguments import arrange, as_ns, check_event_name, one_of
from slappad.testing._disk import Disk
from slappad.testing._parts import Notebook, VirtualPads, VirtualScreen
from slappad.testing._world import StandIn, VirtualLoop, skill_of
from slappad.units import MS, SECOND, from_ms

if TYPE_CHECKING:
    from PIL.Image import Image

    from slappad.testing._phones import HostPhone, Phone
    from slappad.web.party import Party

E = TypeVar("E", bound=Event)

_START_NS = SECOND
_HELD_MS = 30
_THEN_MS = 1000
#: Longer than a new screen ignores hits for, and than a pad takes a second hit for a rebound.
_BETWEEN_SLAPS_MS = 500
_LAST_EVENTS = 8
_PATIENCE_S = 60
_SCREENS: dict[str, type] = {
    "blank": screens.Blank,
    "title": screens.Title,
    "leaderboard": screens.Leaderboard,
    "invite": screens.Invite,
    "join": screens.Join,
    "menu": screens.Menu,
    "lesson": screens.Lesson,
    "prompt": screens.Prompt,
    "game": GameView,
    "paused": screens.Paused,
    "game over": screens.GameOver,
}


class Verb(Protocol):
    def __call__(self, seat: int, *, held_ms: float = ..., then_ms: float = ...) -> "VirtualTable": ...


class VirtualTable:
    """A game that was dealt `then_ms` ago or, with no `game`, a kiosk that has just been switched on.

        table = VirtualTable(game, hands=[["egg", "bacon"], ["egg", "bacon"]])
        table.flip(1).flip(2).slap(2, then_ms=3).slap(1)
        assert table.events("take")[-1].seat == 2

    Time stands still between calls. Wrong use raises `UserError`, and a wait that is in vain `AssertionError`.
    """

    def __init__(
        self,
        game: str | None = None,
        *,
        players: int | None = None,
        bots: Sequence[str] = (),
        rules: Mapping[str, object] | None = None,
        hands: Sequence[Sequence[str | int]] | None = None,
        pile: Sequence[str | int] = (),
        seed: int = 1,
        settings: str = "",
        contacts: Contacts = "clean",
        spikes: bool = False,
        ghosts: bool = False,
        lag_ms: float = 20,
        folder: str | PathLike[str] | None = None,
        listener: Listener | None = None,
        then_ms: float = _THEN_MS,
    ) -> None:
        one_of("contacts", contacts, SHAPES)
        as_ns("then_ms", then_ms)
        if game is None and (bots or rules or hands or pile):
            raise UserError("bots, rules, hands and pile need a game. A kiosk's are chosen at its menus.")
        if pile and hands is None:
            raise UserError("a pile needs hands to go with it.")
        if isinstance(bots, str | int):
            raise UserError('bots is a list of levels, such as ["easy", "hard"].')
        if not isinstance(settings, str):
            raise UserError("settings is the text of a settings file. For a path, give path.read_text().")
        deal = None if hands is None else GivenDeal.parse({"hands": hands, "pile": pile}, "the deal")
        if deal and players is None:
            players = len(deal.hands) - len(bots)
        self._settings, lineup = arrange(config.parse(settings), game, players, bots, rules or {}, contacts)
        if lineup:
            header_for(lineup, self._settings, deal=deal)
        if ghosts and Sensor.PIEZO not in self._settings.sensors.values():
            raise UserError('only piezos feel ghosts. Add contacts="ringing".')
        self._contacts = contacts
        self._hands = Hands(self._settings.sensors, seed, spikes, ghosts)
        self._lag_ns, self._listener = as_ns("lag_ms", lag_ms), listener
        self._folder = None if folder is None else Path(folder)
        self._boots, self._cookies = count(1), count(1)
        self._off_s = 0.0
        self._switch_on(_START_NS, seed, lineup, Moment.now)
        self._director.deal = deal
        if lineup:
            self._driver.command(lineup)
            self.wait(then_ms)

    def _switch_on(self, now_ns: int, seed: int, lineup: Start | None, calendar: Callable[[], Moment]) -> None:
        settings = self._settings
        self._loop = loop = VirtualLoop(now_ns)
        self._driver = driver = HubLoop(settings, loop, lambda: loop.now_ns)
        self._pads = VirtualPads(loop, from_ms(settings.pads.hold_back_ms))
        self._screen = VirtualScreen(loop, driver, self._lag_ns)
        self._live_game: LiveGame | None = None
        self._guests: dict[tuple[int, str | float], StandIn] = {}
        self._closed = self._running = False
        self._disk = disk = Disk(self._folder, driver, lineup is None, calendar) if self._folder else None
        self._journal = Notebook(disk.records if disk else None, lineup is None)
        clock = Clock(loop.now_ns - self._pads.hold_back_ns)
        parts = settings, self._journal, clock, Equipment(settings.tv, "pin", NoScreen.PANEL_UNPLUGGED), seed
        self._director = director = Director(*parts, lineup) if lineup else Kiosk(*parts)
        self._keeper: PartyKeeper | None = None
        if isinstance(director, Kiosk) and disk and self._folder:
            director.scorebook = disk.scores
            self._keeper = PartyKeeper(director, disk.scores, driver, loop, self._folder, False, calendar)
        if self._listener:
            director.listeners.append(self._listener)
        found = disk.interrupted if disk else None
        self._hub = Hub(self._pads, TableCore(director, director.carry_on(found.match, found.history) if found else ()))
        self._hub.outputs.append(self._screen)
        self._pads.open(driver.turn)
        driver.start(self._hub)
        self.plug_in("panel")

    # Hands

    def hit(self, seat: int, role: str, *, held_ms: float = _HELD_MS, then_ms: float = _THEN_MS) -> Self:
        """The player in `seat` hits the pad that the game calls `role`. Then `then_ms` pass."""
        return self._strike(self._wired(Pad(seat, role)), held_ms, then_ms)

    def __getattr__(self, role: str) -> Verb:
        """Each of the game's roles is a verb: `table.slap(1)` is `table.hit(1, "slap")`."""
        if hasattr(type(self), role):
            # Python comes here when a property raises AttributeError, as a game's own code may. Let that be seen.
            object.__getattribute__(self, role)
        live_game = vars(self).get("_live_game")
        if live_game and role in live_game.header.roles:
            return partial(self.hit, role=role)
        verbs = f"The game's verbs are {', '.join(live_game.header.roles)}" if live_game else "No game has begun"
        raise AttributeError(f"a table has no {quote(role)}. {verbs}. Outside a game, use press(place).")

    def press(self, place: int, pad: int = 1, *, held_ms: float = _HELD_MS, then_ms: float = _THEN_MS) -> Self:
        """Hit the first or second pad of a `[[player]]` of the settings, whatever the screen."""
        wired = WiredPad(place, f"pad{pad}")
        if wired not in self._settings.sensors:
            raise UserError(f"place {quote(place)} has no pad {quote(pad)} at this table.")
        return self._strike(wired, held_ms, then_ms)

    def join(self, *places: int) -> Self:
        """Slap to join at a kiosk."""
        if self.screen not in ("blank", "title", "leaderboard", "invite", "join") or not self._director.has_menus:
            raise UserError(f"players join at a kiosk's title, and this is not one.\n{self}")
        for place in places:
            self.press(place, then_ms=100)
        return self

    def choose(self, label: str, place: int = 1) -> Self:
        """Wait for a menu, slap round to an option, and wait for it to be taken."""
        menu = self.until("menu").view
        labels = [option.label for option in menu.options]
        one_of(f"the {menu.title} menu", label, labels)
        self.wait(_BETWEEN_SLAPS_MS)
        for _ in range((labels.index(label) - menu.index) % len(labels)):
            self.press(place, then_ms=_BETWEEN_SLAPS_MS)
        if self.screen != "menu" or self.view.options[self.view.index].label != label:
            raise UserError(f"place {place} could not choose {quote(label)}. Has it joined?\n{self}")
        return self.until(lambda: self.screen != "menu" or self.view.title != menu.title, seconds=601)

    def play(self, guests: Mapping[int, str | float] | None = None, *, seconds: float | None = None) -> Self:
        """Guests play until the game leaves the screen, or for `seconds` at most. Without `guests`, everyone does.

        Each seat's guest is a bot's level, or the reaction in milliseconds of someone who makes no mistakes.
        """
        live_game, clock = self._game(), self._director.clock
        if self.screen != "game":
            raise UserError(f'guests play only while the game is on the screen. Try until("game") first.\n{self}')
        if guests is None:
            guests = dict.fromkeys(sorted({pad.seat for pad in live_game.pads.values()}), "medium")
        if not isinstance(guests, Mapping):
            raise UserError('guests gives each seat a level or a reaction, such as {1: "easy", 2: 400}.')
        playing = [self._guest(live_game, seat, guest) for seat, guest in guests.items()]

        def is_over() -> bool:
            if not isinstance(self._screen.scene.body, GameView):
                return True
            age_ns, news = live_game.age_ns, (len(self._journal.items), live_game.game.deadline())
            for guest in playing:
                if live_game.game.winner:
                    guest.rest()
                else:
                    guest.watch(clock.now_ns - age_ns, age_ns, news)
            return False

        try:
            if seconds is None:
                return self.until(is_over, seconds=4 * 3600)
            self._run(as_ns("seconds", seconds, SECOND), is_over)
            return self
        finally:
            for guest in playing:
                guest.rest()

    def command(self, action: Literal["pause", "resume", "rematch", "quit", "mute", "unmute"]) -> Self:
        """As from the page."""
        one_of("command", action, list(Action))
        self.wait(0)._driver.command(Action(action))
        return self.wait(0)

    # Phones

    def phone(self, name: str | None = None) -> "Phone":
        """Another guest opens their page, and gives this name."""
        from slappad.testing._phones import Phone

        def table() -> tuple[Kiosk, Scene]:
            if not (isinstance(self._director, Kiosk) and self._settings.kiosk.guest_names):
                raise UserError('phones need a kiosk with settings="kiosk.guest_names = true".')
            self._turn()
            return self._director, self.scene

        table()
        phone = Phone(f"phone {next(self._cookies)}", table)
        return phone if name is None else phone.sign_in(name)

    @property
    def host(self) -> "HostPhone":
        """The host's page."""
        from slappad.testing._phones import HostPhone

        def table() -> tuple[HubLoop, "Party"]:
            if self._keeper is None:
                raise UserError("the host's page needs a kiosk with a folder.")
            self.wait_for_disk()._turn()
            return self._driver, self._keeper.party

        return HostPhone(table)

    # Time

    def wait(self, ms: float) -> Self:
        self._run(as_ns("the wait", ms), lambda: False)
        return self

    def until(self, goal: str | Callable[[], object], *, seconds: float = 120) -> Self:
        """Wait for the screen of this name, or for a function to return something true."""
        if callable(goal):
            reached, wanted = goal, "That did not happen"
        else:
            kind = _SCREENS[one_of("screen", goal, _SCREENS)]
            reached, wanted = lambda: isinstance(self._screen.scene.body, kind), f"No {quote(goal)} screen came"
        if not self._run(as_ns("seconds", seconds, SECOND), reached):
            raise AssertionError(f"{wanted} in {seconds:g} s.\n{self}")
        return self

    def wait_for_disk(self) -> Self:
        """Records and scores are written by real threads, which virtual time leaves behind. No time passes."""
        if self._disk is None:
            raise UserError("this table keeps no records or scores. Give it a folder.")
        if not self._closed:
            self._disk.catch_up()
            if self._keeper and not self._keeper.saver.catch_up(_PATIENCE_S):
                raise TimeoutError(f"the guest list was not written in {_PATIENCE_S} s.")
            self._loop.hear_threads()
            self.wait(0)
        return self

    # Trouble

    def stall(self, ms: float) -> Self:
        """For the next `ms` the hub does nothing, while hands and the panel go on. No time passes in this call."""
        self._loop.stall(as_ns("the stall", ms))
        return self

    def restart(self, *, off_s: float = 0, has_clock: bool = True) -> Self:
        """Cut a kiosk's power, and start it again with only what it had handed to the disk.

        The calendar moves on by `off_s`, and `now_ms` does not. A Pi that has no clock cannot tell how long it was off.
        """
        if self._keeper is None or self._disk is None:
            raise UserError("only a kiosk with a folder can restart.")
        self._off_s += as_ns("off_s", off_s, SECOND) / SECOND * has_clock
        self.wait(0)
        self._keeper.saver.close()
        self._disk.close()
        boot = f"restart {next(self._boots)}"

        def calendar() -> Moment:
            now = Moment.now()
            return replace(now, wall_s=now.wall_s + self._off_s, boot=boot, uptime_s=0, trusted=has_clock)

        self._switch_on(self._loop.now_ns, self._director.seed, None, calendar)
        return self.wait_for_disk()

    def unplug(self, part: Literal["pads", "panel"]) -> Self:
        if one_of("part", part, ("pads", "panel")) == "pads":
            self._pads.unplug()
        else:
            self._screen.kind = None
            self._driver.screen_live(Screen.PANEL, False)
        return self._take_effect()

    def plug_in(self, part: Literal["pads", "panel"]) -> Self:
        if one_of("part", part, ("pads", "panel")) == "pads":
            self._pads.plug_in(self._settings.sensors)
        else:
            self._screen.kind = Screen.PANEL
            self._driver.screen_live(Screen.PANEL, True)
            self._hub.present_again()
        return self._take_effect()

    # What there is to see

    @property
    def now_ms(self) -> float:
        """Since the table was switched on."""
        return (self._loop.now_ns - _START_NS) / MS

    @property
    def screen(self) -> str:
        return next(name for name, kind in _SCREENS.items() if isinstance(self.view, kind))

    @property
    def view(self) -> Any:
        """What the screen shows, as data. In a game, the game's own view."""
        return self._screen.scene.body

    @property
    def scene(self) -> Scene:
        """All that the screens are given: the `view`, and `players`, `reply`, `booked`, `up_next` and `muted`."""
        return self._screen.scene

    @property
    def notice(self) -> str:
        """The fault at the foot of the screen, if any."""
        return self._screen.scene.notice

    @property
    def state(self) -> dict[str, Any]:
        """Where every card of the latest game is, as at the end of `slappad replay --json`."""
        return self._game().game.state()

    @property
    def scores(self) -> Scores:
        """`tonight` and `all_time`, as in the folder, with every game that has been won so far."""
        return self.wait_for_disk()._director.scores

    @overload
    def events(self, kind: type[E]) -> list[E]: ...

    @overload
    def events(self, kind: str | None = None) -> list[Any]: ...

    def events(self, kind: str | type[Event] | None = None) -> list[Any]:
        """Those of the latest game, oldest first: all, or those of one class or name."""
        events = [item for item in self._journal.items if isinstance(item, Event)]
        if isinstance(kind, str):
            if not (named := [event for event in events if event.name == kind]):
                check_event_name(kind)
            return named
        return [event for event in events if isinstance(event, kind or Event)]

    @property
    def panel(self) -> "Image":
        """The picture: 128×64, one bit a pixel."""
        from slappad.display.render import render

        return render(self._screen.scene, self._settings.display)

    def __repr__(self) -> str:
        return f"<VirtualTable at {self.now_ms / 1000:.3f} s: {self.screen}>"

    def __str__(self) -> str:
        """The panel in block characters, and the last few events."""
        from slappad.display.terminal import half_blocks

        rows = half_blocks(self.panel)
        rule = "─" * len(rows[0])
        names = self._live_game.header.names if self._live_game else {}
        story = [f"{event.ns / SECOND:9.3f} s  {event.tell(names)}" for event in self.events()[-_LAST_EVENTS:]]
        return "\n".join([repr(self), f"┌{rule}┐", *(f"│{row}│" for row in rows), f"└{rule}┘", *story])

    def close(self) -> None:
        """Switch off, and finish writing to the folder. As in life, a kiosk's game is left to be carried on with."""
        if self._closed:
            return
        if not self._director.has_menus:
            self._director.drop_game()
        if self._keeper:
            self._keeper.close()
        if self._disk:
            self._disk.close()
            self._loop.hear_threads()
        self._closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, ns: int, goal: Callable[[], object]) -> bool:
        if self._closed:
            raise UserError("this table has been closed.")
        if self._running:
            raise UserError("a listener, or a function given to until, can look at the table but not work it.")
        driver, director = self._driver, self._director

        def is_done() -> object:
            if driver.error:
                raise driver.error
            if director.live_game and director.live_game is not self._live_game:
                self._live_game, self._guests = director.live_game, {}
            return goal()

        self._running = True
        try:
            return bool(is_done() or self._loop.run(ns, is_done) or is_done())
        finally:
            self._running = False

    def _turn(self) -> None:
        """As the hub does once a second, and whenever a page has changed something."""
        self.wait(0)._driver.turn()
        self.wait(0)

    def _take_effect(self) -> Self:
        return self.wait(self._settings.pads.hold_back_ms + 1)

    def _game(self) -> LiveGame:
        if self._live_game is None:
            raise UserError(f"no game has begun.\n{self}")
        return self._live_game

    def _wired(self, pad: Pad) -> WiredPad:
        live_game = self._game()
        for wired, in_game in live_game.pads.items():
            if in_game == pad:
                return wired
        self._check_seat(pad.seat)
        one_of("role", pad.role, live_game.header.roles)
        raise UserError(f"seat {pad.seat} has no {quote(pad.role)} pad in the settings.")

    def _check_seat(self, seat: int) -> None:
        seated = self._game().header.seated
        if seat not in seated:
            raise UserError(f"there is no seat {quote(seat)}: this game has seats 1 to {len(seated)}.")
        if seated[seat].bot:
            raise UserError(f"seat {seat} is a bot's, and has no pads.")

    def _strike(self, pad: WiredPad, held_ms: float, then_ms: float) -> Self:
        as_ns("then_ms", then_ms)
        self._pads.send(self._hands.hit(pad, self._loop.now_ns, self._contacts, as_ns("held_ms", held_ms)))
        return self.wait(then_ms)

    def _guest(self, live_game: LiveGame, seat: int, guest: str | float) -> StandIn:
        """The same one throughout a game, so that it remembers what it was about to do."""

        def hit(pad: Pad) -> None:
            # A bot takes it that it has every pad. A guest who lacks one leaves that to the game's timers.
            if wired := wiring.get(pad):
                self._pads.send(self._hands.hit(wired, self._loop.now_ns, self._contacts, _HELD_MS * MS))

        self._check_seat(seat)
        skill, wiring = skill_of(guest), {pad: wired for wired, pad in live_game.pads.items()}
        if (seat, guest) not in self._guests:
            bot = live_game.game.bot(seat, skill, Chance(live_game.header.seed, f"guest {seat}"))
            self._guests[seat, guest] = StandIn(bot, self._loop, hit)
        return self._guests[seat, guest]
