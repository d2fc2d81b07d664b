"""Keeps a kiosk's seating and the host's keys on the disk, and gives them back after a power cut."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from slappad.app.loop import HubLoop
from slappad.appliance import power
from slappad.errors import UserError
from slappad.pads.loop import Loop, Timer
from slappad.saved import Saver, read_saved
from slappad.schema import Model, Name
from slappad.scores.keeper import ScoreKeeper
from slappad.scores.night import Moment, SameNight, same_night
from slappad.seating.value import Note, Seating, Told
from slappad.table.directors.kiosk import Kiosk
from slappad.units import SECOND
from slappad.web.party import Party
from slappad.web.party.keys import HostKeys, SavedKeys

FILE_NAME = "guests.json"
#: Changes that come together make one write, and none starts in mid-race for the hit that caused it.
GATHER_NS = SECOND // 5


class NamesOnly(Model):
    """All that version 1 kept of its guests."""

    phones: dict[str, Name] = Field(default_factory=dict)
    places: dict[int, Name] = Field(default_factory=dict)
    queue: tuple[Name, ...] = ()


class SavedParty(Model):
    version: Literal[1, 2] = 2
    seating: Seating | None = None
    #: When a guest last did something. Each half has its own time, so that neither keeps the other's night going.
    guests_at: Moment | None = None
    keys: SavedKeys = SavedKeys()
    keys_at: Moment | None = None
    guests: NamesOnly = Field(NamesOnly(), exclude=True)
    released: tuple[str, ...] = Field((), exclude=True)

    @model_validator(mode="after")
    def _knows_its_guests(self) -> Self:
        if self.seating and self.seating.mentioned - {key for key, g in self.seating.guests.items() if key == g.id}:
            raise ValueError("it places a guest who is not on its list")
        return self

    def migrated(self, places: int) -> Seating:
        if self.seating:
            return self.seating
        seating = replace(Seating.empty(places), notes=dict.fromkeys(self.released, Note(Told.FREED)))
        # Two names of then may be one person now.
        for phone, name in self.guests.phones.items():
            with suppress(UserError):
                seating = seating.sign_in(phone, name)
        seating = seating.dealt("", {n: name for n, name in self.guests.places.items() if n in seating.places}).result()
        for name in self.guests.queue:
            with suppress(UserError):
                seating = seating.join_queue(name)
        return seating


class PartyKeeper:
    """Make it before the kiosk's first screen, which may be the PIN."""

    def __init__(
        self,
        kiosk: Kiosk,
        scores: ScoreKeeper,
        hub: HubLoop,
        loop: Loop,
        folder: Path,
        has_pages: bool,
        clock: Callable[[], Moment] | None = None,
    ) -> None:
        self._kiosk, self._hub, self._loop, self._clock = kiosk, hub, loop, clock or Moment.now
        settings, now, places = kiosk.settings, self._clock(), len(kiosk.settings.player)
        earlier = read_saved(folder / FILE_NAME, SavedParty, "The guest list starts empty.") or SavedParty()
        guests_night, keys_night = (
            same_night(then, now) if then else SameNight.NO for then in (earlier.guests_at, earlier.keys_at)
        )
        seating = earlier.migrated(places).restarted(places, kiosk.clock.now_ns, guests_night is not SameNight.SURELY)
        has_lost_phones = not settings.kiosk.guest_names and any(guest.phone for guest in seating.guests.values())
        if guests_night is SameNight.NO or has_lost_phones:
            seating = replace(Seating.empty(places), notes=seating.new_night().notes)
        kiosk.restore(seating)
        pin = settings.kiosk.host_pin
        kept = earlier.keys if keys_night is SameNight.SURELY else SavedKeys()
        self._keys = HostKeys(pin.get_secret_value() if pin else None, has_pages and settings.tv.network, kept)
        self.party = Party(kiosk, scores, self._keys, hub.is_about_to_turn, power.can_shut_down(), power.shut_down)
        # A restart alone does not make a night longer.
        self._guests_at = earlier.guests_at if guests_night is not SameNight.NO else now
        self._keys_at = earlier.keys_at if keys_night is SameNight.SURELY else now
        self._seen = kiosk.heard_ns, self._keys.saved()
        self._timer: Timer | None = None
        self.saver = Saver[SavedParty](folder / FILE_NAME, "the guest list", self._on_fault, private=True)
        kiosk.watchers.append(self._changed)
        self._keys.listeners.append(self._changed)
        self._changed()

    def close(self) -> None:
        self._save()
        self.saver.close()

    def _changed(self) -> None:
        self._timer = self._timer or self._loop.call_at((self._kiosk.clock.now_ns + GATHER_NS) / SECOND, self._save)

    def _save(self) -> None:
        if self._timer:
            self._timer.cancel()
        seating, self._timer = self._kiosk.seating, None
        seen, self._seen = self._seen, (self._kiosk.heard_ns, self._keys.saved())
        if seen != self._seen:
            self._keys_at = self._clock()
            # Or one more restart would turn a doubt into a certainty.
            if not seating.in_doubt and seen[0] != self._seen[0]:
                self._guests_at = self._keys_at
        self.saver.save(
            SavedParty.model_construct(
                seating=seating, guests_at=self._guests_at, keys=self._seen[1], keys_at=self._keys_at
            )
        )

    def _on_fault(self, unsaved: SavedParty | None) -> None:
        has_phones = unsaved and unsaved.seating and any(guest.phone for guest in unsaved.seating.guests.values())
        self._hub.disk_fault("guests", "Guests not saved" if has_phones else None)
