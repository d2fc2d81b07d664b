"""Real records and scores, in a folder, with their real threads."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from slappad.app.loop import HubLoop
from slappad.records.folder import RecordFolder
from slappad.records.keeper import RecordKeeper
from slappad.records.recovery import recover
from slappad.scores.keeper import ScoreKeeper
from slappad.scores.night import Moment

_PATIENCE_S = 60


class Disk:
    def __init__(self, folder: Path, driver: HubLoop, kiosk: bool, calendar: Callable[[], Moment] = Moment.now) -> None:
        settings = driver.settings
        self.scores = ScoreKeeper(folder, driver.new_scores, partial(driver.disk_fault, "scores"), clock=calendar)
        self.scores.open()
        self.record_folder = record_folder = RecordFolder(folder, round(settings.store.records_mb * 1_000_000))
        self.interrupted = recover(record_folder, self.scores, settings, kiosk)
        self.records = RecordKeeper(record_folder, self.scores, partial(driver.disk_fault, "records"), kiosk)
        self.records.open()
        if self.interrupted:
            self.records.carry_on(self.interrupted)
            self.scores.resume(self.interrupted.match.header)

    def catch_up(self) -> None:
        if not (self.records.catch_up(_PATIENCE_S) and self.scores.catch_up(_PATIENCE_S)):
            raise TimeoutError(f"the records and scores were not written in {_PATIENCE_S} s.")

    def close(self) -> None:
        self.records.close()
        self.scores.close()
