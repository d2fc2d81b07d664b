"""A kiosk has no terminal, so it leaves the reason why it stopped on its panel."""

import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from random import randrange
from typing import Any

from slappad import config
from slappad.config.sections import DisplaySettings, PadsSettings
from slappad.config.syntax import read_toml
from slappad.display.oled import Oled
from slappad.display.trouble import Trouble, render_trouble
from slappad.errors import PartFailed, UserError
from slappad.pads import may_have_a_panel
from slappad.schema import fold_keys
from slappad.textfile import read_text

#: A panel may go dark once its reset pin is let go. systemd's next try would come too soon to read it.
_HOLD_S = 10
_GOODBYE_HOLD_S = 4
#: Nothing is left running to say when the Pi is off, so this points to what does.
GOODBYE = Trouble("Shutting down", "Pull the plug once the Pi's green light has been off for 10 seconds.")
_PIN_LINE = re.compile(r"^[^#\n]*(?:dc|reset).?pin", re.IGNORECASE | re.MULTILINE)


def leave_on_panel(settings: DisplaySettings, fault: Exception) -> None:
    mendable = isinstance(fault, UserError)
    message = (
        str(fault)
        if isinstance(fault, UserError | PartFailed)
        else f"{type(fault).__name__}. The hub's log has the details."
    )
    hold_s = _HOLD_S if mendable and "NOTIFY_SOCKET" in os.environ else 0
    _leave(settings, Trouble("Out of order", message, beat=randrange(100)), hold_s)


def leave_goodbye(settings: DisplaySettings) -> None:
    _leave(settings, GOODBYE._replace(beat=randrange(100)), _GOODBYE_HOLD_S)


def _leave(settings: DisplaySettings, words: Trouble, hold_s: float) -> None:
    """Does nothing if there is no panel, or another hub has it."""
    if not settings.is_panel:
        return
    with suppress(UserError):
        panel = Oled(settings)
        try:
            panel.show(render_trouble(words))
            if hold_s and settings.reset_wire is not None:
                time.sleep(hold_s)
        finally:
            panel.let_go()


def panel_despite(fault: UserError, path: Path | None) -> DisplaySettings:
    """The panel of settings that were refused with `fault`, from whichever of their lines are sound."""
    path = path or config.default_path()
    try:
        text = read_text(path, config.LIMIT_BYTES)
    except UserError:
        text = ""
    pads = PadsSettings.parse(_sound_keys(text, "pads", PadsSettings), "pads")
    panel = DisplaySettings.parse(_sound_keys(text, "display", DisplaySettings), "display")
    # Driving a pin that is really a button's would short it.
    unread = len(_PIN_LINE.findall(text)) > len(panel.model_fields_set & {"dc_pin", "reset_pin"})
    pins_in_doubt = panel.bus == "spi" and (unread or "display" in str(fault).replace(str(path), ""))
    if pins_in_doubt or not may_have_a_panel(pads):
        return DisplaySettings(driver="none")
    # The rest of the file cannot be trusted to show whether an I2C panel's reset pin is free.
    return panel.without_reset("a pad, perhaps") if panel.bus == "i2c" and panel.reset_wire is not None else panel


def _sound_keys(text: str, section: str, model: type[DisplaySettings | PadsSettings]) -> dict[str, Any]:
    sound, header = {}, ""
    for line in text.splitlines():
        if line.lstrip().startswith("["):
            header = line
            continue
        with suppress(UserError, ValueError):
            table = fold_keys(read_toml(f"{header}\n{line}", section)).get(section)
            for key, value in fold_keys(table).items() if isinstance(table, Mapping) else ():
                with suppress(UserError):
                    model.parse({key: value}, section)
                    sound[key] = value
    return sound
