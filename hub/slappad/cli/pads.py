"""`slappad pads`: the pad test."""

from contextlib import suppress
from random import randrange
from typing import Annotated

import typer

from slappad.cli.console import ConfigOption, JsonOption, UsbOption, say, say_json
from slappad.errors import UserError

app = typer.Typer()


@app.command()
def pads(
    config: ConfigOption = None,
    as_json: JsonOption = False,
    sim: Annotated[bool, typer.Option("--sim", help="Have modelled hands race, with no hardware.")] = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="With --sim: the same races each time.", show_default=False)
    ] = None,
    usb: UsbOption = False,
) -> None:
    """Show hits on the pads as they come, with their margins."""
    from slappad.config import load
    from slappad.pads import fitted, make_source, source_type, wording
    from slappad.pads.listen import listen
    from slappad.pads.monitor import Monitor
    from slappad.pads.racing import RacingSource, with_a_piezo

    if seed is not None and not sim:
        raise UserError("--seed is for the modelled hands of --sim. Add that, or leave it out.")
    if sim and usb:
        raise UserError("--sim and --usb are two kinds of pads. Leave one out.")
    settings = fitted(load(config).with_source("usb") if usb else load(config))
    if sim:
        settings = with_a_piezo(settings)
    elif source_type(settings).simulated and not settings.pads.simulated:
        raise UserError(
            "there are no pads to test: this computer is not a Raspberry Pi. "
            'For USB buzzers or a keyboard, add --usb. For a pad board, set pads.source = "board". '
            "To watch modelled pads, add --sim. "
            "To play without pads, run `slappad play --sim`."
        )
    source = RacingSource(settings, randrange(10**9) if seed is None else seed) if sim else make_source(settings)
    monitor = None
    with suppress(KeyboardInterrupt), listen(source) as batches:
        monitor = Monitor(settings, source.software_stamps)
        if as_json:
            say_json({"event": "ready"})
        else:
            for line in wording.introduction(settings, source.software_stamps, sim, source.introduce()):
                say(line)
        for batch in batches:
            for report in monitor.feed(batch):
                if as_json:
                    say_json(wording.as_json(report, settings))
                else:
                    say(wording.as_text(report, settings))
    if monitor and monitor.spikes and not as_json:
        for pad, count in monitor.spikes.items():
            say(f"In all, {settings.describe(pad)} {wording.spikes_text(count)}.")
    if monitor and monitor.holes and not as_json:
        say(f"Gaps in the numbering of edges: {monitor.holes}. Bounce causes them, and only a close race minds.")
