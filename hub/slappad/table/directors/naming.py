"""A winner with no name picks one of tonight's, or enters initials, by pad."""

from collections.abc import Callable, Sequence

from slappad.config import Settings
from slappad.table.equipment import Clock, Speaker
from slappad.table.lineup import places_with_second_pad
from slappad.table.scene import Option
from slappad.table.stages.base import Outcome
from slappad.table.stages.menus import Choosing
from slappad.table.stages.winner import INITIALS, Spelling

#: The menu lasts this long at most, and a second more for each name that there is to slap through.
_SPARE_S = 20
#: It starts again if the name that is showing goes, but phones cannot keep that up.
_TRIES = 5
_SKIP, _SPELL = Option("Skip", "Slap to give your name"), Option("Initials", "Spell up to three")


def ask_who_won(
    settings: Settings, clock: Clock, speaker: Speaker, place: int, label: str, names: Callable[[], Sequence[Option]]
) -> Outcome[str]:
    """Waiting skips, so a phone can put its name first but cannot take the win."""

    def options() -> list[Option]:
        claimed = [option for option in names() if option.detail]
        return [_SKIP, *claimed, _SPELL, *(Option(o.label, "Tonight's guest") for o in names() if o not in claimed)]

    for _ in range(_TRIES):
        longest_s = _SPARE_S + len(options())
        yield (menu := Choosing(settings, clock, speaker, f"Who won at {label}?", options, [place], longest_s))
        if not menu.outdated:
            # What a masher stops at is nobody's name.
            choice = _SKIP if menu.was_mashed else menu.body().options[menu.index]
            if choice is _SPELL:
                return (yield from _spell(settings, clock, speaker, place))
            return "" if choice is _SKIP else choice.label
    return ""


def _spell(settings: Settings, clock: Clock, speaker: Speaker, place: int) -> Outcome[str]:
    initials, second_pad = "", place in places_with_second_pad(settings)
    while len(initials) < INITIALS:
        yield (spelling := Spelling(clock, speaker, settings.kiosk.choose_s, place, initials, second_pad))
        if not spelling.letter:
            break
        initials += spelling.letter
    return initials
