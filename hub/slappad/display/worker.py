"""The thread that draws the newest scene, so that a slow bus never holds up the referee."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

from PIL.Image import Image

from slappad.config.sections import DisplaySettings
from slappad.display.lettering import TYPESETTER
from slappad.display.panel import Panel, open_panel
from slappad.display.render import render, render_fault
from slappad.display.trouble import Trouble, render_trouble
from slappad.errors import UserError
from slappad.outputs import ScreenReports
from slappad.supervisor import OnFailure, Part, Worker
from slappad.table.scene import Blank, Scene, Sound
from slappad.table.screens import Screen

#: How often a still panel is checked, and a lost one looked for.
CHECK_S = 0.5
#: A bus or a terminal that hangs must not keep the program from ending.
CLOSE_S = 3.0

DISPLAY = Part("The display", OnFailure.RESTART, notice="Display failed", needed=True)
#: In place of the picture, the panel says that it failed.
DRAWING = Part("Drawing the screen", OnFailure.SKIP)
WATCHER = Part("Passing the picture on", OnFailure.SKIP)

Watcher = Callable[[Scene, bytes], None]
log = logging.getLogger(__name__)


class Display:
    """An `Output`. Watchers are called on its thread with each scene and its picture, one bit a pixel, row by row."""

    def __init__(self, settings: DisplaySettings, reports: ScreenReports, watchers: Sequence[Watcher] = ()) -> None:
        #: Called on its thread when the panel has a scene.
        self.on_sent: Callable[[Scene], None] = lambda scene: None
        self._settings = settings
        self._reports = reports
        self._watchers = tuple(watchers)
        self._wants_panel = settings.driver != "none"
        self._worker = Worker(DISPLAY, idle=self._refresh, last=self._finish)
        self._latest: Scene | Trouble | None = None
        self._has_news = False
        # Once the worker has started, the rest is its alone.
        self._panel: Panel | None = None
        self._drawn: tuple[Scene | None, Image] | None = None

    def open(self, required: bool = True) -> None:
        """If the panel is missing, raises `UserError`; or, if it is not `required`, keeps looking for it."""
        if self._wants_panel:
            try:
                self._connect()
            except UserError as error:
                if required:
                    raise
                log.warning("%s", error)
        if self._wants_panel or self._watchers:
            TYPESETTER.listeners.append(self._draw_again)
            self._worker.start()

    def present(self, scene: Scene, sounds: Sequence[Sound] = ()) -> None:
        self._post(scene)

    def present_trouble(self, trouble: Trouble) -> None:
        """On the panel alone, until the next scene."""
        self._post(trouble)

    def close(self) -> None:
        self._worker.close(CLOSE_S)

    def _post(self, news: Scene | Trouble) -> None:
        self._latest = news
        self._draw_again()

    def _draw_again(self) -> None:
        """Also when a name that was shown as a colour has found its font."""
        self._has_news = True
        self._worker.wake()

    def _refresh(self) -> float | None:
        if self._worker.closing.is_set():
            return None
        try:
            if fresh := self._has_news:
                self._has_news = False
                if isinstance(news := self._latest, Trouble):
                    self._drawn = None, render_trouble(news)
                elif news:
                    self._draw(news)
            if self._wants_panel:
                self._drive(fresh)
        except BaseException:
            # Play must not wait for this panel, and the restart begins afresh.
            self._has_news = True
            self._disconnect()
            raise
        return CHECK_S if self._wants_panel else None

    def _finish(self) -> None:
        TYPESETTER.listeners.remove(self._draw_again)
        if self._panel:
            self._panel.close()

    def _draw(self, scene: Scene) -> None:
        try:
            image = render(scene, self._settings)
        except Exception as error:
            self._worker.supervisor.failed(DRAWING, error)
            # This picture holds no card, so none may be reported as shown.
            scene, image = replace(scene, showing=None), render_fault(error)
        self._drawn = scene, image
        for watcher in self._watchers:
            try:
                watcher(scene, image.tobytes())
            except Exception as error:
                self._worker.supervisor.failed(WATCHER, error)

    def _drive(self, fresh: bool) -> None:
        was_live = self._panel is not None
        try:
            panel = self._panel or self._connect()
            if self._drawn and (fresh or not was_live):
                self._show(panel, *self._drawn)
            else:
                panel.check()
        except UserError as error:
            if was_live:
                log.warning("%s", error)
            self._disconnect()

    def _show(self, panel: Panel, scene: Scene | None, image: Image) -> None:
        if scene and isinstance(scene.body, Blank):
            panel.sleep()
            return
        panel.show(image)
        if scene and scene.showing:
            self._reports.shown(Screen.PANEL, scene.showing)
            self.on_sent(scene)

    def _connect(self) -> Panel:
        self._panel = open_panel(self._settings)
        self._reports.screen_live(Screen.PANEL, True)
        return self._panel

    def _disconnect(self) -> None:
        panel, self._panel = self._panel, None
        if panel:
            self._reports.screen_live(Screen.PANEL, False)
            panel.close()
