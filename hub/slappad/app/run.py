"""Opens every part, runs the table until it is told to stop, and closes them all again."""

import asyncio
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

from slappad.app import RunOptions
from slappad.app.loop import AfterPanel, Hub, HubLoop
from slappad.config import data_folder
from slappad.deprecated import old_keywords
from slappad.display.worker import Display
from slappad.errors import UserError
from slappad.outputs import Upkeep
from slappad.pads import make_source, usb_table_plugged_in
from slappad.pads.loop import exact_loop
from slappad.pads.source import Source
from slappad.records.locks import holder, only_kiosk
from slappad.supervisor import OnFailure, Part, PartThread, Supervisor
from slappad.table.scene import Scene, Title

if TYPE_CHECKING:
    from slappad.web.server import Web

#: How long a drawing thread may keep the referee waiting. Python's own 5 ms would add that much to a verdict.
_SWITCH_INTERVAL_S = 0.0005
#: Few enough that a collection is too short to hold up a verdict.
_YOUNG_OBJECTS = 2000

log = logging.getLogger("slappad")

#: Called on the event loop, once everything is open.
Ready = Callable[[HubLoop, Source, "Web | None"], None]


@old_keywords(plan="options")
def run(options: RunOptions, say: Callable[[str], None], on_ready: Ready | None = None) -> None:
    """As a command, which has the process to itself."""

    def ready(hub_loop: HubLoop, source: Source, web: "Web | None") -> None:
        # Left to the collector, what has been built so far would be searched again and again, in mid-race.
        gc.freeze()
        gc.set_threshold(_YOUNG_OBJECTS)
        if on_ready:
            on_ready(hub_loop, source, web)
        for line in (*_greeting(source, web), *_host_greeting(hub_loop, web)):
            say(line)
        if web and options.browse and (source.simulated or options.settings.display.driver == "none"):
            _browse(web.url)

    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    serve(options, ready)


def serve(options: RunOptions, ready: Ready) -> None:
    """Returns when the loop has been stopped, and all is closed."""
    alone = only_kiosk(data_folder(options.settings)) if options.lineup is None else nullcontext()
    with alone, asyncio.Runner(loop_factory=exact_loop) as runner:
        runner.run(_serve(options, ready))


async def _serve(options: RunOptions, ready: Ready) -> None:
    settings, loop = options.settings, asyncio.get_running_loop()
    hub_loop = HubLoop(settings)
    for number in () if options.embedded else (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(number, hub_loop.stop)
    async with AsyncExitStack() as parts:
        parts.enter_context(Supervisor(hub_loop.fail)).watch_callbacks(loop)
        parts.callback(hub_loop.stop)
        source = make_source(settings, options.pin_factory)
        # Only a kiosk has nobody to start it again.
        patient = source.patient = source.unpluggable and options.lineup is None and not options.embedded
        if not patient:
            _open_source(options, source, hub_loop)
            _listen(source, hub_loop, parts)
        web: Web | None = None

        def show_on_page(scene: Scene, frame: bytes) -> None:
            if web:
                web.frame(scene, frame)

        display = Display(settings.display, hub_loop, [show_on_page] if options.web else [])
        parts.callback(display.close)
        # A Pi Zero takes seconds over the imports that follow, so the panel first gives a sign of life.
        display.present(Scene(Title("slappad", "Starting", plain=True)))
        display.open(required=options.lineup is not None)
        from slappad.app.parts import Housekeeping, open_table
        from slappad.effects import Effects

        if patient:
            from slappad.appliance.waiting import wait_for_board

            # This blocks on purpose: the event loop must not run before there is a hub to turn.
            if not wait_for_board(partial(source.open, hub_loop.look), display.present_trouble):
                return
            _listen(source, hub_loop, parts)
        effects = Effects(
            settings, partial(_pin_factory, options, parts), on_fault=hub_loop.disk_fault, lamps=source.light
        )
        effects.open()
        parts.callback(effects.close)
        hub = Hub(source, open_table(options, source, hub_loop, parts))
        hub.outputs += [display, effects]
        hub_loop.start(hub)
        if options.web:
            web = await _open_web(options, hub_loop, options.upkeep and options.upkeep(hub.table.equipment), parts)
            pages = AfterPanel(web, hub, loop)
            display.on_sent = pages.panel_has
            hub.outputs.append(pages)
            hub.present_again()
        housekeeping = Housekeeping(hub.table, hub_loop, web, tell_systemd=not options.embedded, watch=options.watch)
        parts.callback(housekeeping.close)
        housekeeping.open()
        for line in _host_greeting(hub_loop, web) if options.embedded else ():
            log.info("%s", line)
        ready(hub_loop, source, web)
        await hub_loop.run()


def _open_source(options: RunOptions, source: Source, hub_loop: HubLoop) -> None:
    try:
        source.open(hub_loop.look)
    except UserError as error:
        if options.lineup and (kiosk := holder(data_folder(options.settings))):
            raise UserError(f"{str(error).removesuffix('.')}. A kiosk is running: {kiosk}") from None
        raise


def _listen(source: Source, hub_loop: HubLoop, parts: AsyncExitStack) -> None:
    parts.enter_context(hub_loop.attached(source, asyncio.get_running_loop()))
    hub_loop.press = getattr(source, "press", None)


def _pin_factory(options: RunOptions, parts: AsyncExitStack) -> Any:
    from slappad.pads.factories import close_factory, mock_in_use, pin_factory

    if theirs := options.pin_factory or mock_in_use(options.settings):
        return theirs
    factory = pin_factory(options.settings)
    parts.callback(close_factory, factory)
    return factory


async def _open_web(options: RunOptions, hub_loop: HubLoop, upkeep: Upkeep | None, parts: AsyncExitStack) -> "Web":
    from slappad.web.server import Web

    port_setting = "port=" if options.embedded else "--port"
    web = Web(
        hub_loop,
        options.port,
        party=hub_loop.party,
        tell_story=hub_loop.tell_story,
        port_setting=port_setting,
        upkeep=upkeep,
    )
    await web.start()
    parts.push_async_callback(web.close)
    return web


def _browse(url: str) -> None:
    import webbrowser

    # With no desktop, a text browser would take over the terminal.
    if sys.platform == "darwin" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        PartThread(Part("Opening the browser", OnFailure.SKIP), partial(webbrowser.open, url)).start()


def _greeting(source: Source, web: "Web | None") -> Iterable[str]:
    if web and source.simulated:
        yield f"The pads are simulated. Play at {web.url}"
        if usb_table_plugged_in():
            yield "To play on the USB pads that are plugged in, add --usb."
    else:
        yield "The pads are ready. Slap one to start." + (f" The page is at {web.url}" if web else "")
        yield from source.introduce()
    if web and web.tv_url:
        yield f"The TV page is at {web.tv_url}"
    if web and web.join_url:
        yield f"Guests join at {web.join_url}"


def _host_greeting(hub_loop: HubLoop, web: "Web | None") -> Iterable[str]:
    if web and hub_loop.party:
        keys = hub_loop.party.keys
        pin = f"Its PIN is {keys.made_pin}" if keys.made_pin else "Its PIN is in the settings"
        earlier = ", and tonight's first PIN still works" if keys.has_earlier_pin else ""
        yield f"The host's page is at {web.host_url}"
        yield f"{pin}{earlier}."
