"""The names that were last typed in the simulator's lobby, kept for the next `slappad play`."""

from typing import Literal

from pydantic import Field

from slappad.config import Settings, data_folder
from slappad.errors import UserError
from slappad.saved import Saver, read_saved
from slappad.schema import Model, Name
from slappad.table.commands import SeatChoice, Start
from slappad.table.lineup import header_for

FILE_NAME = "lobby.json"


class SavedNames(Model):
    version: Literal[1] = 1
    #: By what the settings call each place, so that a new name there wins.
    names: dict[str, Name] = Field(default_factory=dict)


class LobbyNames:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._saver: Saver[SavedNames] | None = None

    def remember(self, start: Start) -> None:
        usual = self._settings.names
        names = {usual[place - 1]: seat.name for place, seat in _people(start).items() if seat.name}
        self._saver = self._saver or Saver(data_folder(self._settings) / FILE_NAME, "the players' names")
        self._saver.save(SavedNames(names=names))

    def close(self) -> None:
        if self._saver:
            self._saver.close()


def with_names(lineup: Start, settings: Settings, add_people: bool) -> Start:
    """With `add_people`, everyone who had a name gets their seat back too, as far as the game has room."""
    file = read_saved(data_folder(settings) / FILE_NAME, SavedNames, "The players have their usual names.")
    saved = file.names if file else {}
    names = {place: saved[usual] for place, usual in enumerate(settings.names, 1) if usual in saved}
    people = _people(lineup)
    seats = [
        seat.model_copy(update={"name": names.get(seat.place or number)}) if not seat.bot else seat
        for number, seat in enumerate(lineup.seats, 1)
    ]
    tries = [tuple(seats)]
    for place in sorted(names.keys() - people.keys()) if add_people else ():
        seats += [lineup.seats[-1]] * (place - len(seats))
        seats[place - 1] = SeatChoice(place=place, name=names[place])
        tries.append(tuple(seats))
    for each in reversed(tries) if names else ():
        named = lineup.model_copy(update={"seats": each})
        try:
            header_for(named, settings)
        except UserError:
            continue
        return named
    return lineup


def _people(lineup: Start) -> dict[int, SeatChoice]:
    """By place."""
    return {seat.place or number: seat for number, seat in enumerate(lineup.seats, 1) if not seat.bot}
