"""The guided first power-up: works each part in turn, and asks the builder what no pin can tell."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from slappad.config import Settings
from slappad.doctor.guide import effects, panel, thresholds
from slappad.doctor.guide.builder import Builder, Progress
from slappad.errors import UserError
from slappad.pads import source_type
from slappad.setup.edit import with_values
from slappad.setup.pins import holders, refuse_if_running
from slappad.setup.run import rewrite

Step = Callable[[Settings, Builder, Progress], None]


def guide(settings: Settings, path: Path, builder: Builder) -> list[str]:
    """Returns the parts that are still to be mended."""
    _need_a_free_table(settings)
    progress = Progress()

    def take(title: str, step: Step) -> None:
        builder.say("")
        builder.say(title)
        try:
            step(settings, builder, progress)
        except UserError as fault:
            progress.give_up(builder, f"the {title.lower()}", str(fault))

    builder.say("This tries each part in turn. Answer, then press Enter. Ctrl-C stops it.")
    builder.say("Shut the Pi down and unplug it before you move a wire.")
    take("Panel", panel.try_panel)
    take("Lights", effects.try_lights)
    take("Buzzer", effects.try_buzzer)
    # Before the long part, which may well be cut short.
    _offer_to_save(path, builder, progress)
    take("Piezo pads", thresholds.set_thresholds)
    return progress.unmended


def _need_a_free_table(settings: Settings) -> None:
    if source_type(settings).simulated:
        raise UserError(
            'there is nothing to power up: this is not a Raspberry Pi, or pads.source is "sim". '
            "With a pad board plugged in, run `slappad setup --board` first."
        )
    users: list[str | None] = []
    with suppress(UserError):
        users += holders(settings).values()
    refuse_if_running(users)


def _offer_to_save(path: Path, builder: Builder, progress: Progress) -> None:
    if not progress.changes:
        return
    builder.say("")
    builder.say("Your answers call for these settings:")
    for change in progress.changes:
        builder.say(f"  {change}")
    if builder.agrees(f"Write them to {path}?"):
        try:
            rewrite(path, lambda text: with_values(text, str(path), progress.changes))
        except UserError as fault:
            progress.give_up(builder, "the settings", f"{fault} Make those changes by hand")
        else:
            builder.say("  Saved.")
    else:
        progress.unmended.append("the settings")
