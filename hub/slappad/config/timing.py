"""How finely a table's pads can be judged."""

from pydantic import Field

from slappad.referee.signals import Sensor
from slappad.schema import Model
from slappad.units import from_ms

LONGEST_HOLD_BACK_MS = 50


class Timing(Model):
    #: A button cannot hit again until it has been released and still for this long.
    button_quiet_ms: float = Field(20, ge=1, le=500)
    #: The same for a piezo.
    piezo_quiet_ms: float = Field(50, ge=1, le=500)
    #: A second hit this soon is a rebound: a hand takes longer.
    repeat_ms: float = Field(180, ge=0, le=500)
    #: A piezo hit this soon after another pad's may be a ghost. The latest seen came after 39 ms.
    crosstalk_ms: float = Field(45, ge=0, le=100)
    #: A race this close is in doubt if an edge went missing just before it.
    doubt_ms: float = Field(1, ge=1, le=100)
    #: Button hits this close are a tie. Changed, it also replaces USB's own window.
    button_tie_ms: float = Field(0.05, ge=0.001, le=100)
    #: The same if either is a piezo.
    piezo_tie_ms: float = Field(1, ge=0.001, le=100)
    #: The same with software stamps.
    software_tie_ms: float = Field(5, ge=0.001, le=100)

    def quiet_ns(self, sensor: Sensor) -> int:
        return from_ms(self.piezo_quiet_ms if sensor is Sensor.PIEZO else self.button_quiet_ms)

    def tie_ns(self, sensor: Sensor, software_stamps: bool) -> int:
        own = self.piezo_tie_ms if sensor is Sensor.PIEZO else self.button_tie_ms
        return from_ms(max(own, self.software_tie_ms if software_stamps else 0))
