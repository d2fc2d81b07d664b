"""One pause at a kiosk: its menu, and whether the game goes on."""

from collections.abc import Callable, Collection

from slappad.config import Settings
from slappad.table.equipment import Clock, Equipment, Speaker
from slappad.table.live_game import LiveGame
from slappad.table.scene import Option
from slappad.table.stages.base import Outcome
from slappad.table.stages.game import Deserted, PauseReason, Pausing
from slappad.table.stages.menus import Choosing, Confirming

_GO_ON, _QUIT, _NEW_GAME = Option("Go on"), Option("End the game"), Option("New game")
_SOUND_ON, _SOUND_OFF = Option("Sound on"), Option("Sound off")
#: Players who are not at the table this soon after a restart may have left.
_RESTART_S = 20


class KioskPause:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        equipment: Equipment,
        speaker: Speaker,
        live_game: LiveGame,
        takes_over: Callable[[Collection[int]], None],
    ) -> None:
        """`takes_over` is told of the places that want a new game in place of this one."""
        self._settings = settings
        self._clock = clock
        self._equipment = equipment
        self._speaker = speaker
        self._live_game = live_game
        self._takes_over = takes_over

    def sit_out(self, reason: PauseReason) -> Outcome[bool]:
        kiosk = self._settings.kiosk
        patience_s = kiosk.idle_s
        if reason is not PauseReason.IDLE:
            # For a while it is the players' own pause. After that, they may have left.
            restarted = reason is PauseReason.RESTARTED
            own_s = min(_RESTART_S if restarted else kiosk.idle_s, kiosk.blank_s)
            prompt = "Slap: go on or new game" if restarted else "Slap for the menu"
            yield (pausing := Pausing(self._clock, self._equipment, self._live_game, reason, prompt, own_s))
            if place := self._live_game.pauses.ender:
                return (yield from self._menu(place, restarted))
            if pausing.resumed:
                return True
            patience_s = kiosk.blank_s - own_s
        yield (deserted := Deserted(self._clock, self._equipment, self._live_game, patience_s))
        if deserted.takers and not deserted.resumed:
            self._takes_over(deserted.takers)
        return deserted.resumed

    def _menu(self, place: int, restarted: bool) -> Outcome[bool]:
        """Whatever a masher could land on takes a second step."""
        sound = _SOUND_ON if self._speaker.muted else _SOUND_OFF
        title = PauseReason.RESTARTED if restarted else PauseReason.ASKED
        options = (_GO_ON, _NEW_GAME) if restarted else (_GO_ON, sound, _QUIT)
        menu = Choosing(self._settings, self._clock, self._speaker, title, lambda: options, self._live_game.places)
        menu.asked = place
        yield menu
        choice = options[menu.index]
        if choice is _SOUND_ON:
            self._speaker.muted = False
        elif choice is _SOUND_OFF:
            self._speaker.muted |= yield from self._confirm(place, "Sound off?", "mute it", "Muted")
        elif choice is not _GO_ON and (yield from self._confirm(place, "End this game?", "end it", "Ends")):
            if restarted:
                self._takes_over({place})
            return False
        return True

    def _confirm(self, place: int, question: str, verb: str, then: str) -> Outcome[bool]:
        confirming = Confirming(self._clock, question, verb, then, self._live_game.places)
        confirming.asked = place
        yield confirming
        return confirming.confirmed
