"""Gives a kiosk back tonight's guests and the host's PIN, and sees that they are saved as they change."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial

from slappad.app.guest_file import GuestFile, SavedParty, read_party
from slappad.app.loop import HubLoop
from slappad.appliance import power
from slappad.config.folder import data_folder
from slappad.scores.keeper import ScoreKeeper
from slappad.scores.night import Moment, SameNight, same_night
from slappad.table.guests import MOST_PHONES
from slappad.table.hosts.kiosk import Kiosk
from slappad.web.party import Party
from slappad.web.party.keys import HostKeys, SavedKeys


def open_party(kiosk: Kiosk, scores: ScoreKeeper, driver: HubLoop, parts: AsyncExitStack) -> Party:
    """Before the kiosk's first screen, which may be the PIN."""
    folder = data_folder(kiosk.settings)
    keeper = PartyKeeper(kiosk, read_party(folder), Moment.now)
    file = GuestFile(folder, keeper.saved, partial(driver.disk_fault, "guests"))
    parts.callback(file.close)
    kiosk.guests.listeners += (driver.wake, file.changed)
    keeper.keys.listeners.append(file.changed)
    file.changed()
    return Party(
        kiosk, scores, keeper.keys, keeper.released, driver.is_about_to_turn, power.can_shut_down(), power.shut_down
    )


class PartyKeeper:
    """Takes from the file what belongs to this night, and dates what goes back into it."""

    def __init__(self, kiosk: Kiosk, earlier: SavedParty, clock: Callable[[], Moment]) -> None:
        settings, now = kiosk.settings, clock()
        self._guests = kiosk.guests
        self._clock = clock
        guests_night, keys_night = (
            same_night(then, now) if then else SameNight.NO for then in (earlier.guests_at, earlier.keys_at)
        )
        self.released: set[str] = set()
        if settings.kiosk.guest_names and guests_night is not SameNight.NO:
            self._guests.restore(earlier.guests, in_doubt=guests_night is SameNight.PERHAPS)
            self.released.update(earlier.released)
        pin = settings.kiosk.host_pin
        kept = earlier.keys if keys_night is SameNight.SURELY else SavedKeys()
        self.keys = HostKeys(pin.get_secret_value() if pin else None, settings.tv.network, kept)
        kiosk.new_pin = self.keys.panel_pin
        # A restart alone does not make a night longer.
        self._guests_at = earlier.guests_at if guests_night is not SameNight.NO else None
        self._keys_at = earlier.keys_at if keys_night is SameNight.SURELY else now
        self._seen = self._activity()

    def saved(self) -> SavedParty:
        seen, self._seen = self._seen, self._activity()
        if seen != self._seen:
            self._keys_at = self._clock()
            # Or one more restart would turn a doubt into a certainty.
            if not self._guests.in_doubt and seen[0] != self._seen[0]:
                self._guests_at = self._keys_at
        return SavedParty.model_construct(
            guests=self._guests.saved(),
            released=tuple(sorted(self.released)[:MOST_PHONES]),
            guests_at=self._guests_at,
            keys=self.keys.saved(),
            keys_at=self._keys_at,
        )

    def _activity(self) -> tuple[object, object]:
        guests = self._guests
        return (guests.saved(), guests.playing, guests.in_doubt), self.keys.saved()
