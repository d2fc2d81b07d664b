"""Everything that screens, lights and sound present, as one value that can be compared."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from slappad.engine.events import Cue
from slappad.engine.view import GameView


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    #: Which `[[player]]` of the settings, from 1: whose pads, light and colour. None for a bot.
    place: int | None
    bot: str | None = None
    handicap_ms: int = 0
    #: With kids: the odd mistake is forgiven, and the wait after each card that they play.
    gentle: bool = False
    rest_ms: int = 0


@dataclass(frozen=True, slots=True)
class Standing:
    """One row of the scores."""

    name: str
    games: int
    wins: int
    fastest_ms: float | None
    median_ms: float | None
    slips: int
    #: From 1, and shared by those with the same wins and games: 1, 1, 3. 0 for a row that is on no leaderboard.
    rank: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Blank:
    """Nobody is near: the panel is dark."""


@dataclass(frozen=True, slots=True)
class Title:
    """The lobby and the attract screen. `beat` counts up, to move the picture so that it cannot burn in."""

    heading: str
    prompt: str
    beat: int = 0
    #: The game that the heading names, whose cards go with it. Without one, every game's do.
    game: str | None = field(default=None, compare=False)
    #: With no cards, so that no game's drawing has to load.
    plain: bool = False


@dataclass(frozen=True, slots=True)
class Join:
    """Slap to join. The scene's players are all the wired places."""

    joined: tuple[int, ...]
    seconds: int
    heading: str = "Slap to join"
    #: The places that are being kept for the guests who are named at them.
    called: tuple[int, ...] = ()
    #: What the settings call each place, if guests have names of their own.
    places: tuple[str, ...] = ()
    #: What those who are called must do.
    prompt: str = ""


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Menu:
    """A slap moves on to the next option, and the one that is showing is taken when `seconds` run out."""

    title: str
    options: tuple[Option, ...]
    index: int
    seconds: int
    #: A second pad takes the option at once.
    second_pad: bool = False


@dataclass(frozen=True, slots=True)
class Lesson:
    """A page of the how-to-play: up to three cards as an example, and a line or two of text."""

    game: str
    heading: str
    text: str
    cards: tuple[str, ...] = ()
    page: int = 1
    pages: int = 1
    #: Until the deal.
    seconds: int | None = None


@dataclass(frozen=True, slots=True)
class Prompt:
    """Words alone: a question, and what happens when `seconds` run out."""

    heading: str
    text: str
    then: str
    seconds: int


@dataclass(frozen=True, slots=True)
class Leaderboard:
    title: str
    rows: tuple[Standing, ...]


@dataclass(frozen=True, slots=True)
class Invite:
    """Where to find the TV page, or the guest's page if it is `to_play`, as a QR code."""

    url: str
    to_play: bool = False


@dataclass(frozen=True, slots=True)
class Wifi:
    """How to join the kiosk's own hotspot."""

    name: str
    password: str

    @property
    def code(self) -> str:
        """The text of a QR code that a phone joins by."""
        from segno.helpers import make_wifi_data

        return make_wifi_data(self.name, self.password, "WPA")


@dataclass(frozen=True, slots=True)
class Paused:
    """The cards are hidden. `countdown` runs just before play resumes."""

    reason: str
    prompt: str = ""
    countdown: int | None = None
    #: Until the game is dropped, if nobody slaps.
    seconds: int | None = None


@dataclass(frozen=True, slots=True)
class GameOver:
    winner: int
    counts: tuple[int, ...]
    prompt: str = ""
    #: How long the prompt stands, at a kiosk.
    seconds: int | None = None


Body = Blank | Title | Join | Menu | Lesson | Prompt | Leaderboard | Invite | Wifi | Paused | GameOver | GameView


class Showing(NamedTuple):
    """Names the newest card in a scene, so that a screen can report when it had it."""

    match: int
    card: int


@dataclass(frozen=True, slots=True)
class Scene:
    body: Body
    #: Seat 1 first.
    players: tuple[Player, ...] = ()
    #: A fault that play goes on through, such as "Blue's pad 1 is stuck".
    notice: str = ""
    showing: Showing | None = None
    muted: bool = False
    #: A passing answer to a slap, such as "Green plays next".
    reply: str = ""
    #: The places that are in for the next deal.
    booked: tuple[int, ...] = ()
    #: The head of the queue.
    up_next: tuple[str, ...] = ()
    #: The host's PIN, in place of a `Prompt`'s text. It is for the panel alone, and must never reach the network.
    pin: str = field(default="", repr=False)
    #: The name at each wired place, whether or not they are playing.
    places: tuple[str, ...] = field(default=(), compare=False)
    #: Counts up while nothing has happened for minutes. The panel then shows a few wandering words, and cannot burn in.
    dozing: int = 0


@dataclass(frozen=True, slots=True)
class Sound:
    cue: Cue
    #: The seat that it is about, in the scene that comes with it.
    seat: int | None = None


@dataclass(frozen=True, slots=True)
class Scores:
    #: The best few, and everyone else who has won.
    tonight: Sequence[Standing] = ()
    all_time: Sequence[Standing] = ()
    #: The hub has restarted with no clock to tell it whether the last night is still going on.
    night_in_doubt: bool = False
    #: The `person` of each name that the host has hidden.
    hidden: frozenset[str] = frozenset()
