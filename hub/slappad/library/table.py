"""A whole table, run from another program."""

from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from random import SystemRandom
from typing import TYPE_CHECKING, Any, overload

from pydantic import Field

from slappad.app import RunOptions
from slappad.app.loop import HubLoop
from slappad.app.run import serve
from slappad.config.simulated import simulated
from slappad.engine.bots import BotLevel
from slappad.errors import UserError
from slappad.library.background import Background, Callback, caller_of, seconds_to_wait
from slappad.library.settings import SettingsLike, settings_from, with_factory
from slappad.pads import fitted, prefers_page, seats_for, source_type
from slappad.pads.factories import is_mock
from slappad.pads.source import Source
from slappad.plugins import GAMES
from slappad.schema import Model
from slappad.table.commands import Action, Command
from slappad.table.lineup import header_for, usual_lineup
from slappad.table.news import Dropped, News

if TYPE_CHECKING:
    from slappad.web.server import Web


class _Arguments(Model):
    game: str | None
    players: int | None = Field(ge=0, le=6)
    bots: int | None = Field(ge=0, le=6)
    level: BotLevel
    rules: dict[str, Any]
    seed: int | None
    port: int | None = Field(ge=0, le=65535)


class Table(Background[News]):
    """Runs what `slappad play GAME` does or, with `kiosk=True` in place of a game, what `slappad kiosk` does.

    The pads are live once it is made, and a slap or `start` deals.
    """

    #: The page's address, if it is served.
    url: str | None = None

    def __init__(
        self,
        game: str | None = None,
        *,
        kiosk: bool = False,
        players: int | None = None,
        bots: int | None = None,
        level: str = "medium",
        rules: Mapping[str, str | float | bool] | None = None,
        seed: int | None = None,
        settings: SettingsLike = None,
        pin_factory: Any = None,
        web: bool | None = None,
        port: int | None = None,
        when_news: Callback[News | Dropped] | None = None,
    ) -> None:
        given = {"game": game, "players": players, "bots": bots, "level": level, "seed": seed, "port": port}
        asked = _Arguments.parse(given | {"rules": rules or {}}, "Table")
        if kiosk and (game, players, bots, rules) != (None,) * 4:
            raise UserError("a kiosk's guests choose their game, players, bots and rules. Leave those out.")
        if not kiosk and game is None:
            raise UserError(f'Table needs a game, as in Table("{next(iter(GAMES))}"), or kiosk=True.')
        chosen, factory = with_factory(settings_from(settings), pin_factory)
        if is_mock(factory) and "driver" not in chosen.display.model_fields_set:
            chosen = chosen.changed(display=chosen.display.model_copy(update={"driver": "none"}))
        if sim := source_type(chosen).simulated or prefers_page(chosen):
            chosen = simulated(chosen, every_seat=not kiosk)
        chosen = fitted(chosen, seats_for(asked.players))
        lineup = None
        if asked.game is not None:
            lineup = usual_lineup(asked.game, chosen, asked.players, asked.bots, asked.level, asked.rules)
            header_for(lineup, chosen)
        #: Nobody could slap to start it.
        self._starts_itself = lineup is not None and all(seat.bot for seat in lineup.seats)
        needs_page = sim and not self._starts_itself
        if needs_page and web is False:
            raise UserError("simulated pads are on the page, so web cannot be False. Or use gpiozero's MockFactory.")
        self._options = RunOptions(
            chosen,
            lineup,
            SystemRandom().randrange(10**9) if asked.seed is None else asked.seed,
            web=bool(web or needs_page or (web is None and port is not None)),
            port=asked.port,
            listeners=[self._tell],
            embedded=True,
            pin_factory=factory,
        )
        self.when_news = when_news
        self._ended: Future[None] = Future()
        super().__init__()

    @property
    def when_news(self) -> Callback[News | Dropped] | None:
        """Called with all that happens, in order, on a thread that judges nothing. What it raises is logged."""
        return self._when_news

    @when_news.setter
    def when_news(self, callback: Callback[News | Dropped] | None) -> None:
        self._caller = caller_of("when_news", callback)
        self._when_news = callback

    def start(self) -> None:
        """Deal a new game now, in place of any that is going on."""
        if self._options.lineup is None:
            raise UserError("a kiosk's games are started by its guests, with the pads.")
        self._starts_itself = False
        self._command(self._options.lineup)

    def pause(self) -> None:
        self._command(Action.PAUSE)

    def resume(self) -> None:
        self._command(Action.RESUME)

    @overload
    def wait_for_news(self, timeout: None = None) -> News | Dropped: ...

    @overload
    def wait_for_news(self, timeout: float) -> News | Dropped | None: ...

    def wait_for_news(self, timeout: float | None = None) -> News | Dropped | None:
        """The oldest news that it has not yet given, or None after `timeout` seconds."""
        news = self._next_news(seconds_to_wait(timeout))
        if news is None and self.closed:
            raise self._closed_error()
        return news

    def __iter__(self) -> Iterator[News | Dropped]:
        """All that happens, game after game, until the table is closed."""
        while (news := self._next_news(None)) is not None:
            yield news

    def _next_news(self, timeout: float | None) -> News | Dropped | None:
        if self._starts_itself and not self.closed:
            self.start()
        return self._next(timeout)

    def _tell(self, item: News) -> None:
        self._starts_itself = False
        super()._tell(item)

    def _call_back(self, item: News | Dropped) -> None:
        if call := self._caller:
            call(item)

    def _command(self, command: Command) -> None:
        done: Future[None] = Future()

        def obey() -> None:
            try:
                self._hub_loop.command(command)
                done.set_result(None)
            except Exception as error:
                done.set_exception(error)

        self._hub_loop.wake(obey)
        wait([done, self._ended], return_when=FIRST_COMPLETED)
        if not done.done():
            raise self._closed_error()
        done.result()

    def _serve(self) -> None:
        def ready(hub_loop: HubLoop, source: Source, web: "Web | None") -> None:
            self._hub_loop, self.url = hub_loop, web.url if web else None
            self._ready(hub_loop)

        try:
            serve(self._options, ready)
        finally:
            self._ended.set_result(None)
