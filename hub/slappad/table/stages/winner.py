"""A kiosk's winner's screen."""

from collections.abc import Collection
from string import ascii_uppercase

from slappad.engine.events import Cue
from slappad.engine.rules import MAIN_ROLES
from slappad.referee.signals import Hit, WiredPad
from slappad.table.equipment import Clock, Speaker
from slappad.table.live_game import LiveGame
from slappad.table.scene import Body, GameOver, Menu, Option
from slappad.table.stages.base import Answer, Reply, TimedStage
from slappad.table.stages.game import AroundGame
from slappad.units import SECOND, earliest, seconds_until

INITIALS = 3
#: For one letter: time to go round the alphabet four times. The screen counts down the last of it.
_SPELLING_S, _WARNING_S = 120, 20


class Cheering(AroundGame):
    """Slaps go on for a while after a game's last race. The players' mean nothing yet."""

    def __init__(self, clock: Clock, live_game: LiveGame, seconds: float, prompt: str = "") -> None:
        super().__init__(clock, live_game, seconds)
        self._prompt = prompt

    def body(self) -> Body:
        live_game = self._live_game
        seconds = self.seconds if self._prompt else None
        return GameOver(live_game.game.winner or 1, live_game.view().counts, self._prompt, seconds)

    def pressed(self, hit: Hit[WiredPad]) -> None:
        self.reply = Reply(hit.pad.place, Answer.WAIT)


class ClaimingScore(Cheering):
    """The game ran out while nobody was touching a pad. It counts only if a player is still there."""

    def __init__(self, clock: Clock, live_game: LiveGame, seconds: float) -> None:
        super().__init__(clock, live_game, seconds, "Slap to keep the score")
        self._guard_ns = 0

    def pressed(self, hit: Hit[WiredPad]) -> None:
        self._live_game.score()
        self.done = True


class Offering(Cheering):
    """Ends as soon as one more place has `joined` for the next game."""

    def __init__(self, clock: Clock, live_game: LiveGame, seconds: float, prompt: str, joined: Collection[int]) -> None:
        super().__init__(clock, live_game, seconds, prompt)
        self._joined = joined
        self._before = len(joined)

    def heeds(self, place: int) -> bool:
        return False

    def advance(self) -> None:
        super().advance()
        self.done |= len(self._joined) > self._before


class Spelling(TimedStage):
    """One more letter after `initials`. A slap moves on, as often as it takes; waiting or a second pad chooses."""

    def __init__(
        self, clock: Clock, speaker: Speaker, seconds: float, place: int, initials: str, second_pad: bool
    ) -> None:
        super().__init__(clock, seconds, [place])
        self._speaker = speaker
        self._initials = initials
        self._second_pad = second_pad
        self._index = 0
        self._last_ns = clock.now_ns + _SPELLING_S * SECOND

    @property
    def letter(self) -> str:
        """None of them, if the slaps never stopped."""
        return ascii_uppercase[self._index - 1] if self._index and self.clock.now_ns < self._last_ns else ""

    def body(self) -> Body:
        initials, left_s = self._initials, seconds_until(self._last_ns, self.clock.now_ns)
        detail = f"Choose within {left_s} s" if left_s <= _WARNING_S else f"Letter {len(initials) + 1} of {INITIALS}"
        stop = Option(initials, "Done, or slap for A") if initials else Option("Skip", "Slap for A, B, C...")
        letters = (Option(initials + letter, detail) for letter in ascii_uppercase)
        return Menu("Your initials", (stop, *letters), self._index, self.seconds, self._second_pad)

    def invites(self, place: int) -> bool:
        return self.heeds(place)

    def pressed(self, hit: Hit[WiredPad]) -> None:
        self._speaker.play(Cue.MENU)
        self.done = hit.pad.role == MAIN_ROLES[1]
        if not self.done:
            self._index = (self._index + 1) % (len(ascii_uppercase) + 1)
            self._restart()
            self._end_ns = earliest(self._end_ns, self._last_ns)
