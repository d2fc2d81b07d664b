"""`slappad kiosk`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from slappad.cli.console import ConfigOption, UsbOption
from slappad.cli.hosting import EventsOption, PortOption, SeedOption, SimOption, WebOption, events, host, settings_for
from slappad.cli.json_lines import Tell
from slappad.cli.unit import install, uninstall, unit
from slappad.config.settings import USUAL_SEATS
from slappad.errors import UserError
from slappad.pads.watch import PadsChanged, PadWatch
from slappad.records.locks import KioskRunning

app = typer.Typer()
app.command()(unit)
app.command()(install)
app.command()(uninstall)


@app.callback(invoke_without_command=True)
def kiosk(
    context: typer.Context,
    sim: SimOption = False,
    config: ConfigOption = None,
    seed: SeedOption = None,
    port: PortOption = None,
    web: WebOption = True,
    as_json: EventsOption = False,
    players: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=6, help="How many places, with --sim or --usb."),
    ] = None,
    usb: UsbOption = False,
) -> None:
    """Run unattended, worked by the pads alone."""
    if context.invoked_subcommand is None:
        with events(as_json) as tell:
            _host_unattended(config, sim, usb, players, seed, web, port, tell)
    elif config:
        context.default_map = {context.invoked_subcommand: {"config": config}}


def _host_unattended(
    path: Path | None,
    sim: bool,
    usb: bool,
    places: int | None,
    seed: int | None,
    web: bool,
    port: int | None,
    tell: Tell | None,
) -> None:
    try:
        asked = settings_for(path, sim, every_seat=False, places=places, usb=usb)
    except UserError as fault:
        if not sim:
            from slappad.appliance.out_of_order import leave_on_panel, panel_despite

            leave_on_panel(panel_despite(fault, path), fault)
        raise
    while True:
        watch = PadWatch(asked, range(places, places + 1) if places else USUAL_SEATS)
        settings = watch.settings
        try:
            host(settings, None, seed, web, port, tell=tell, path=path, watch=watch)
            break
        except PadsChanged:
            logging.getLogger("slappad").info("Other pads are plugged in now, so the kiosk opens again.")
        except KioskRunning:
            raise
        except Exception as fault:
            from slappad.appliance.out_of_order import leave_on_panel

            leave_on_panel(settings.display, fault)
            raise
    from slappad.appliance import power

    if power.shutting_down.is_set():
        from slappad.appliance.out_of_order import leave_goodbye

        leave_goodbye(settings.display)
