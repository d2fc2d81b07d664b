"""The table that the simulator page stands in for."""

from slappad.config import Settings
from slappad.config.pins import PI_PINS
from slappad.config.sections import PadSettings, PlayerSettings
from slappad.config.settings import NAMES
from slappad.engine.rules import COLUMN_ROLES, MAIN_ROLES
from slappad.referee.signals import Sensor


def simulated(settings: Settings, every_seat: bool, places: int | None = None) -> Settings:
    """No panel, lights or buzzer, and mock pins for the pads. With `every_seat`, enough for any line-up.

    Otherwise there are as many places as in the settings, or as `places` says.
    """
    display = settings.display
    seating = display.seating if "seating" in display.model_fields_set else "side-by-side"
    driver = "none" if display.is_panel else display.driver
    # Everyone's pads are numbered afresh, so that there are pins enough. Keys neither rebound nor shake the table.
    pads = iter(PadSettings(pin=pin, sensor=Sensor.BUTTON) for pin in PI_PINS)
    spare_names = [name for name in NAMES if name not in settings.names]
    count = len(NAMES) if every_seat else places or len(settings.player)
    players = [*settings.player, *(PlayerSettings(name=name) for name in spare_names)][:count]
    for index, player in enumerate(players):
        has_columns = index < 2 if every_seat else bool(player.columns)
        main = tuple(next(pads) for _ in player.pads or MAIN_ROLES)
        columns = tuple(next(pads) for _ in COLUMN_ROLES) if has_columns else ()
        players[index] = player.model_copy(update={"pads": main, "columns": columns, "led": None})
    return settings.changed(
        pads=settings.pads.model_copy(update={"source": "sim", "repeat_ms": 0}),
        display=display.model_copy(update={"driver": driver, "seating": seating}),
        player=tuple(players),
        sound=settings.sound.model_copy(update={"buzzer": None}),
    )
