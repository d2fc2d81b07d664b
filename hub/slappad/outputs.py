"""How the hub's event loop and its screens, lights and sound talk to each other."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from slappad.config import Settings
from slappad.referee.signals import WiredPad
from slappad.table.commands import Command, Start
from slappad.table.scene import Scene, Scores, Showing, Sound
from slappad.table.screens import Screen


class Output(Protocol):
    """Called on the event loop, so it must return at once."""

    def present(self, scene: Scene, sounds: Sequence[Sound]) -> None:
        """The scene has changed, or there is something to hear."""


class ScreenReports(Protocol):
    """Safe to call from any thread."""

    def screen_live(self, screen: Screen, live: bool) -> None:
        """This kind of screen can, or can no longer, show cards. Each starts as not live."""

    def shown(self, screen: Screen, showing: Showing) -> None:
        """The screen has this card as of now. Report it again whenever it is drawn afresh."""


class Checked(NamedTuple):
    """One of `doctor`'s findings."""

    topic: str
    state: str
    text: str


class Upkeep(Protocol):
    """What the host's page may do to the installation. Both are slow, so call them off the event loop."""

    def save(self, values: Sequence[tuple[str, str, object]]) -> None:
        """Writes each section, key and value into the settings' file, or raises `UserError` and leaves it as it was."""

    def examine(self) -> Sequence[Checked]: ...


class HubControls(ScreenReports, Protocol):
    """What the web pages may use of the hub. Call these on the event loop."""

    @property
    def settings(self) -> Settings: ...

    @property
    def scores(self) -> Scores:
        """Whenever these change, outputs are presented with the scene again."""

    @property
    def lineup(self) -> Start | None:
        """The game that a slap would start, or that was started last. None at a kiosk, whose menus choose it."""

    @property
    def press(self) -> Callable[[WiredPad, bool], None] | None:
        """Pushes a wired pad down or lets it up. None if the pads are real."""

    def set_least_tie(self, tie_ns: int) -> None:
        """From now on, hits that are closer than this tie. 0 leaves the next game to the settings."""

    def change_settings(self, settings: Settings) -> None:
        """The menus follow these from the next deal. What is wired, or open, stays as it is."""

    def command(self, command: Command) -> None:
        """Raises `UserError`, with a message for the page, if it cannot be done."""
