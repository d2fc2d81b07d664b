"""The stages that show no game, all worked by pads alone."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import accumulate

from slappad.config import Settings
from slappad.engine.events import Cue
from slappad.engine.game import Page
from slappad.engine.rules import MAIN_ROLES
from slappad.referee.signals import Hit, WiredPad
from slappad.table.equipment import Clock, Speaker
from slappad.table.lineup import places_with_second_pad
from slappad.table.manners import DOUBLE_SLAP_NS, STILL_NS
from slappad.table.scene import Blank, Body, Join, Lesson, Menu, Option, Prompt, Title
from slappad.table.stages.base import Answer, Reply, Stage, TimedStage
from slappad.units import MS, SECOND, earliest, seconds_until

#: From the places that have joined, and the seconds that are left.
JoinScreen = Callable[[tuple[int, ...], int], Join]

_LESSON_NS = 9500 * MS
#: Taking in a new page, or its cards, takes as long as reading this many letters.
_LOOK = 12
_PIN_S = 60
_BEAT_NS = SECOND
#: How long the attract screen shows each of its pages.
_PAGE_BEATS = 6
#: Time for the last to join to see their name.
_ALL_IN_NS = SECOND
#: Slaps by different guests this close together mean one step of a menu.
_TOGETHER_NS = 400 * MS
#: How many times round a menu each guest may go, and how many of its waits it may last in all.
_LAPS, _WAITS = 2, 4
_ASKING_S, _LAST_CHANCE_S = 4, 3


class Attract(Stage):
    """Invites a slap, in turn with `extras` such as the scores, and goes dark if none comes.

    It also ends if the table `is_wanted` by someone who has not slapped yet.
    """

    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        speaker: Speaker,
        heading: str | Callable[[], str],
        extras: Callable[[], Sequence[Body]] = list,
        scores_first: bool = False,
        game: str | None = None,
        is_wanted: Callable[[], bool] = bool,
    ) -> None:
        super().__init__(clock)
        #: Who slapped.
        self.place = 0
        self._speaker = speaker
        self._heading = heading if callable(heading) else lambda: heading
        self._game = game
        self._extras = extras
        self._is_wanted = is_wanted
        self._first_page = int(scores_first)
        self._dark_ns = clock.now_ns + settings.kiosk.blank_s * SECOND

    def body(self) -> Body:
        now_ns = self.clock.now_ns
        if now_ns >= self._dark_ns:
            return Blank()
        beat = (now_ns - self._began_ns) // _BEAT_NS
        title = Title(self._heading(), "Slap to play", beat, self._game)
        pages = [page for extra in self._extras() for page in (title, extra)] or [title]
        return pages[(beat // _PAGE_BEATS + self._first_page) % len(pages)]

    def hit(self, hit: Hit[WiredPad]) -> None:
        if not hit.ghost:
            self.place, self.done = hit.pad.place, True
            self._speaker.play(Cue.MENU)

    def deadline(self) -> int | None:
        now_ns = self.clock.now_ns
        return None if now_ns >= self._dark_ns else now_ns + _BEAT_NS - (now_ns - self._began_ns) % _BEAT_NS

    def advance(self) -> None:
        self.done |= self._is_wanted()


class ShowingPin(TimedStage):
    def __init__(self, clock: Clock, pin: str) -> None:
        super().__init__(clock, _PIN_S)
        #: Who slapped.
        self.place = 0
        self._pin = pin
        self._guard_ns = 0

    def body(self) -> Body:
        return Prompt("The host's PIN", "It is on the table's panel", "Slap, or hidden", self.seconds)

    def pin(self) -> str:
        return self._pin

    def pressed(self, hit: Hit[WiredPad]) -> None:
        self.place, self.done = hit.pad.place, True


class Joining(TimedStage):
    """Shows who has `joined`, as the host fills that in. It ends early once `all_in`."""

    def __init__(
        self,
        clock: Clock,
        seconds: float,
        joined: Collection[int],
        all_in: Callable[[], bool],
        screen: JoinScreen = Join,
    ) -> None:
        super().__init__(clock, seconds)
        self.joined = joined
        self._all_in = all_in
        self._screen = screen

    def body(self) -> Body:
        return self._screen(tuple(sorted(self.joined)), self.seconds)

    def heeds(self, place: int) -> bool:
        return False

    def pressed(self, hit: Hit[WiredPad]) -> None:
        """The host takes every slap."""

    def advance(self) -> None:
        if self._all_in():
            self._end_ns = earliest(self._end_ns, self.clock.now_ns + _ALL_IN_NS)
        super().advance()


class Choosing(TimedStage):
    """`options` may change while it is up. If the one that is showing goes, it ends `outdated`."""

    is_question = True

    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        speaker: Speaker,
        title: str,
        options: Callable[[], Sequence[Option]],
        places: Collection[int],
        longest_s: float | None = None,
    ) -> None:
        super().__init__(clock, settings.kiosk.choose_s, places)
        self.index = 0
        self.outdated = False
        #: Whoever has slapped.
        self.moves: Counter[int] = Counter()
        self._settings = settings
        self._speaker = speaker
        self._title = title
        self._find_options = options
        self._options = tuple(options())
        self._last_ns = clock.now_ns + round((longest_s or _WAITS * settings.kiosk.choose_s) * SECOND)
        self._last_move: Hit[WiredPad] | None = None
        self.done = len(self._options) == 1

    @property
    def was_mashed(self) -> bool:
        return self.clock.now_ns >= self._last_ns or self.moves.total() >= _LAPS * len(self._options)

    def body(self) -> Menu:
        second_pad = any(map(self.heeds, places_with_second_pad(self._settings)))
        return Menu(self._title, self._options, self.index, self.seconds, second_pad)

    def invites(self, place: int) -> bool:
        return self.heeds(place) and self.asked in (None, place) and self.moves[place] < _LAPS * len(self._options)

    def pressed(self, hit: Hit[WiredPad]) -> None:
        place, last = hit.pad.place, self._last_move
        if not self.invites(place):
            self.reply = Reply(place, Answer.HANDS_OFF)
        elif hit.pad.role == MAIN_ROLES[1]:
            self._speaker.play(Cue.MENU)
            self.done = True
        elif last is None or last.pad.place == place or hit.ns - last.ns >= _TOGETHER_NS:
            self._speaker.play(Cue.MENU)
            self.index = (self.index + 1) % len(self._options)
            self.moves[place] += 1
            self._last_move = hit
            self._restart()
            self._end_ns = earliest(self._end_ns, self._last_ns)

    def advance(self) -> None:
        options = tuple(self._find_options())
        labels, before = ([option.label for option in each] for each in (options, self._options))
        if labels == before:
            self._options = options
        elif before and before[self.index] in labels:
            self._options, self.index = options, labels.index(before[self.index])
        else:
            self.outdated = self.done = True
        super().advance()


class Confirming(TimedStage):
    """A step that neither mashing nor waiting can take: stillness, one pad slapped twice, and stillness again."""

    def __init__(self, clock: Clock, question: str, verb: str, then: str, places: Collection[int] = ()) -> None:
        super().__init__(clock, STILL_NS / SECOND + _ASKING_S, places)
        self._guard_ns = 0
        self._words = question, verb, then
        self._asks_ns = clock.now_ns + STILL_NS
        self._slaps: list[Hit[WiredPad]] = []

    @property
    def confirmed(self) -> bool:
        slaps = self._slaps
        if len(slaps) != 2 or slaps[0].ns < self._asks_ns:
            return False
        return slaps[0].pad == slaps[1].pad and slaps[1].ns - slaps[0].ns <= DOUBLE_SLAP_NS

    def body(self) -> Body:
        question, verb, then = self._words
        if self.confirmed:
            return Prompt(question, "Any slap keeps it", then, self.seconds)
        if wait_s := seconds_until(self._asks_ns, self.clock.now_ns):
            return Prompt(question, "Hands off the pads", "Ready", wait_s)
        return Prompt(question, "Once more" if self._slaps else f"Slap twice to {verb}", "Kept", self.seconds)

    def pressed(self, hit: Hit[WiredPad]) -> None:
        self._slaps.append(hit)
        if self.confirmed:
            self._wait_ns = _LAST_CHANCE_S * SECOND
            self._restart()
        else:
            self.done = hit.ns < self._asks_ns or len(self._slaps) > 1


class Telling(TimedStage):
    """Shows a prompt for its `seconds`, or `until` it no longer holds."""

    def __init__(
        self, clock: Clock, prompt: Prompt, places: Collection[int] = (), until: Callable[[], bool] = bool
    ) -> None:
        super().__init__(clock, prompt.seconds, places)
        self._prompt = prompt
        self._until = until

    def body(self) -> Body:
        return replace(self._prompt, seconds=self.seconds)

    def pressed(self, hit: Hit[WiredPad]) -> None:
        """There is nothing to answer."""

    def advance(self) -> None:
        super().advance()
        self.done |= self._until()


class Teaching(TimedStage):
    """The how-to-play. It ends early once everyone has slapped, or if the game no longer `suits` those who are in."""

    def __init__(
        self, clock: Clock, game: str, pages: Sequence[Page], places: Collection[int], suits: Callable[[], bool]
    ) -> None:
        super().__init__(clock, _LESSON_NS / SECOND, places)
        self._game = game
        self._pages = pages
        self._suits = suits
        self._ready: set[int] = set()
        read = list(accumulate(len(page.heading + page.text) + _LOOK * (1 + bool(page.cards)) for page in pages))
        self._turns_ns = [clock.now_ns + _LESSON_NS * letters // read[-1] for letters in read[:-1]]

    def body(self) -> Body:
        index = bisect(self._turns_ns, self.clock.now_ns)
        page = self._pages[index]
        return Lesson(self._game, page.heading, page.text, page.cards, index + 1, len(self._pages), self.seconds)

    def pressed(self, hit: Hit[WiredPad]) -> None:
        self._ready.add(hit.pad.place)
        self.done = self._ready.issuperset(self._places)
        if not self.done:
            self.reply = Reply(hit.pad.place, Answer.READY)

    def deadline(self) -> int | None:
        return earliest(super().deadline(), *(ns for ns in self._turns_ns if ns > self.clock.now_ns))

    def advance(self) -> None:
        super().advance()
        self.done |= not self._suits()
