"""What `play` and `kiosk` share."""

import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import randrange
from typing import TYPE_CHECKING, Annotated

import typer

from slappad import config
from slappad.app import RunOptions
from slappad.app.run import run
from slappad.cli.console import say
from slappad.cli.json_lines import Tell, json_lines
from slappad.config.simulated import simulated
from slappad.errors import UserError
from slappad.outputs import Checked
from slappad.pads import prefers_page, source_type
from slappad.pads.watch import PadWatch
from slappad.table.commands import Start
from slappad.table.equipment import Equipment

if TYPE_CHECKING:
    from slappad.web.server import Web

SimOption = Annotated[bool, typer.Option("--sim", help="Simulate the pads and the panel in the browser.")]
SeedOption = Annotated[int | None, typer.Option(metavar="N", help="Deal the same cards each time.", show_default=False)]
PortOption = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, max=65535, help="The page's port. Without it 8765, or any that is free."),
]
WebOption = Annotated[bool, typer.Option("--web/--no-web", help="Serve the pages.")]
EventsOption = Annotated[bool, typer.Option("--json", help="Print events as they happen, as JSON Lines.")]


@dataclass(frozen=True)
class FileUpkeep:
    """Lends the host's page what only commands can do. With no `path`, the settings are the user's own file."""

    path: Path | None
    settings: config.Settings
    equipment: Equipment

    def save(self, values: Sequence[tuple[str, str, object]]) -> None:
        from slappad.setup.edit import Change, with_values
        from slappad.setup.run import rewrite

        path = self.path or config.default_path()
        rewrite(path, lambda text: with_values(text, str(path), [Change(*each) for each in values]))

    def examine(self) -> list[Checked]:
        from slappad.doctor import findings

        found = findings(self.settings, self.equipment)
        return [Checked(topic, finding.state.lower(), finding.text) for topic, finding in found]


def events(as_json: bool) -> AbstractContextManager[Tell | None]:
    return json_lines() if as_json else nullcontext()


def settings_for(
    path: Path | None,
    sim: bool,
    every_seat: bool,
    places: int | None = None,
    usb: bool = False,
    page_first: bool = False,
) -> config.Settings:
    """Unless they are simulated, they have yet to be `fitted`."""
    if sim and usb:
        raise UserError("--sim and --usb are two kinds of pads. Leave one out.")
    settings = config.load(path).with_source("usb") if usb else config.load(path)
    if sim or source_type(settings).simulated or (page_first and prefers_page(settings)):
        return simulated(settings, every_seat, places)
    if places and not usb:
        raise UserError("--players is for simulated pads, so add --sim. Real ones are listed in the settings.")
    return settings


def host(
    settings: config.Settings,
    lineup: Start | None,
    seed: int | None,
    web: bool,
    port: int | None,
    browse: bool = False,
    tell: Tell | None = None,
    path: Path | None = None,
    watch: PadWatch | None = None,
) -> None:
    if settings.pads.simulated and not web:
        raise UserError("Simulated pads are on the page, so they cannot be played with --no-web. Leave it out.")
    logging.getLogger("slappad").setLevel(logging.INFO)

    def ready(driver: object, source: object, pages: "Web | None") -> None:
        if tell:
            tell({"event": "ready", "page": pages and pages.url, "tv": pages and pages.tv_url})

    seed = randrange(10**9) if seed is None else seed
    upkeep = partial(FileUpkeep, path, settings)
    listeners = [tell] if tell else []
    run(RunOptions(settings, lineup, seed, web, port, browse, listeners, upkeep=upkeep, watch=watch), say, ready)
