"""Turns a scene into the panel's picture."""

from PIL.Image import Image

from slappad.config.sections import DisplaySettings
from slappad.display import HEIGHT, WIDTH, between_games, game_screen
from slappad.display.canvas import DARK, Canvas
from slappad.display.font import BOLD, REGULAR, TINY, is_lettered, sheet, standing_in
from slappad.display.roster import Roster
from slappad.engine.view import GameView
from slappad.plugins import GAMES
from slappad.table.scene import Blank, Body, GameOver, Paused, Scene

NOTICE_HEIGHT = 7
_TALL_NOTICE_HEIGHT = 12


def render(scene: Scene, settings: DisplaySettings) -> Image:
    """128×64, one bit a pixel, and the right way up however the panel is mounted."""
    roster = Roster(scene.players, scene.places)
    with standing_in(roster.stand_ins):
        return _draw(scene, roster, settings)


def _draw(scene: Scene, roster: Roster, settings: DisplaySettings) -> Image:
    frame = Canvas(WIDTH, HEIGHT)
    if isinstance(scene.body, Blank):
        return frame.image
    if scene.dozing:
        _doze(frame, roster.retell(scene.notice or _gist(scene.body)), scene.dozing)
        return frame.image
    foot = roster.retell(scene.reply or scene.notice) or _up_next(scene, roster)
    # Between games there is room for a name in another script.
    is_tall = not isinstance(scene.body, GameView) and is_lettered(foot) and REGULAR.width(foot) <= WIDTH - 2
    # A notice takes its room from the screen, so that it can cover nothing.
    canvas = Canvas(WIDTH, HEIGHT - (_TALL_NOTICE_HEIGHT if is_tall else NOTICE_HEIGHT)) if foot else frame
    if isinstance(scene.body, GameView):
        game_screen.screen_of(scene.body.game).draw(canvas, scene.body, roster, settings)
    else:
        between_games.draw(canvas, scene.body, roster, scene.pin)
    if foot:
        frame.stamp(canvas.image, 0, 0)
        if is_tall:
            frame.fill(0, canvas.height, WIDTH, 1)
            frame.text(foot, canvas.height + 3, [REGULAR], x=1)
        else:
            frame.fill(0, canvas.height, WIDTH, NOTICE_HEIGHT)
            frame.text(foot, canvas.height + 1, [TINY], x=1, ink=DARK)
    if scene.muted:
        frame.stamp(sheet("icons")["mute"], 0, 0)
    return frame.image


def _gist(body: Body) -> str:
    if isinstance(body, GameView) and body.game in GAMES:
        return GAMES[body.game].TITLE
    return body.reason if isinstance(body, Paused) else "slappad"


def _doze(frame: Canvas, words: str, beat: int) -> None:
    """Both steps are primes, so the words go all over the panel."""
    font = REGULAR if REGULAR.width(words) < WIDTH - 16 else TINY
    spare = max(1, WIDTH - font.width(words))
    frame.text(words, 2 + beat * 23 % (HEIGHT - 12), [font], x=beat * 131 % spare, width=WIDTH, align="left")


def _up_next(scene: Scene, roster: Roster) -> str:
    """A game needs all its room, and the call itself names them."""
    if not (scene.up_next and isinstance(scene.body, GameOver)):
        return ""
    names = [roster.guest(name) for name in scene.up_next]
    lines = ["Up next: " + ", ".join(names[:count]) for count in range(len(names), 0, -1)]
    # Fewer names are better than a part of one.
    fitting = (line for line in lines if (REGULAR if is_lettered(line) else TINY).width(line) <= WIDTH - 2)
    return next(fitting, lines[-1])


def render_fault(error: Exception) -> Image:
    """What to show when `render` fails."""
    canvas = Canvas(WIDTH, HEIGHT)
    canvas.text("Cannot draw this", 8, [BOLD])
    canvas.paragraph(f"{type(error).__name__}. The hub's log has the details.", 0, 22, WIDTH, 36)
    return canvas.image
