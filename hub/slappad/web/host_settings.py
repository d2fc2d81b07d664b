"""The host's settings page: what would otherwise take a shell."""

import asyncio
from collections.abc import Callable, Iterator

from aiohttp import web
from aiohttp.typedefs import Handler

from slappad.config.sections import KioskSettings, TableSettings
from slappad.errors import UserError
from slappad.outputs import HubControls, Upkeep
from slappad.plugins import GAMES
from slappad.schema import LONGEST_NAME, Model
from slappad.supervisor import aside
from slappad.table.commands import Action
from slappad.web.audience import read_object
from slappad.web.http_server import file, files


class HostChoices(Model):
    """Whatever is left out stays as it is."""

    games: tuple[str, ...] | None = None
    style: str | None = None
    sound: bool | None = None
    name: str | None = None

    def values(self) -> Iterator[tuple[str, str, object]]:
        """Each as its section, key and value in the settings. Raises `UserError`."""
        if self.games == ():
            raise UserError("Offer at least one game.")
        if self.games:
            games = KioskSettings.parse({"games": self.games}, "Not saved").games
            # With no list, a game that is installed later is offered too.
            yield "kiosk", "games", () if games == tuple(GAMES) else games
        if self.style is not None:
            yield "kiosk", "style", KioskSettings.parse({"style": self.style}, "Not saved").style
        if self.sound is not None:
            yield "sound", "mute", not self.sound
        if self.name is not None:
            name = " ".join(self.name.split())
            yield "table", "name", TableSettings.parse({"name": name} if name else {}, "Not saved").name


class SettingsPage:
    def __init__(self, hub: HubControls, upkeep: Upkeep | None, is_muted: Callable[[], bool]) -> None:
        self._hub = hub
        self._upkeep = upkeep
        self._is_muted = is_muted
        self._saving, self._examining = asyncio.Lock(), asyncio.Lock()

    def routes(self, hosts_only: Callable[[Handler], Handler]) -> dict[str, Handler]:
        private = {
            "/host/settings.json": self._show,
            "POST /host/settings.json": self._save,
            "/host/doctor.json": self._examine,
        }
        page = {"/host/settings": file("settings/index.html")} | files("settings")
        return page | {route: hosts_only(handler) for route, handler in private.items()}

    async def _show(self, _request: web.Request) -> web.Response:
        settings = self._hub.settings
        offered = settings.kiosk.games or tuple(GAMES)
        installed = [GAMES[name] for name in dict.fromkeys((*offered, *GAMES))]
        return web.json_response(
            {
                "games": offered,
                "style": settings.kiosk.style,
                "sound": not self._is_muted(),
                "name": settings.table.name,
                "installed": [{"name": kind.NAME, "title": kind.TITLE, "blurb": kind.BLURB} for kind in installed],
                "longest_name": LONGEST_NAME,
            }
        )

    async def _save(self, request: web.Request) -> web.Response:
        upkeep = self._need_upkeep()
        try:
            choices = HostChoices.parse(read_object(await request.read()), "Not understood")
            values = list(choices.values())
        except UserError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        async with self._saving:
            try:
                if values:
                    await asyncio.wrap_future(aside(lambda: upkeep.save(values)))
            except UserError as error:
                raise web.HTTPConflict(text=f"Not saved: {error}") from None
            settings = self._hub.settings
            for section, key, value in values:
                settings = settings.changed(**{section: getattr(settings, section).model_copy(update={key: value})})
            self._hub.change_settings(settings)
            if choices.sound is not None:
                self._hub.command(Action.UNMUTE if choices.sound else Action.MUTE)
        return await self._show(request)

    async def _examine(self, _request: web.Request) -> web.Response:
        upkeep = self._need_upkeep()
        async with self._examining:
            found = await asyncio.wrap_future(aside(upkeep.examine))
        return web.json_response({"findings": [each._asdict() for each in found]})

    def _need_upkeep(self) -> Upkeep:
        if self._upkeep is None:
            raise web.HTTPConflict(text="Another program runs this table, and gives it its settings.")
        return self._upkeep
