"""A fair referee for slap-pad card games. Other programs are offered `__all__` and `slappad.testing`."""

from importlib import import_module

from slappad import _compat

__version__ = "1.2.0"

# Not typing's own, which takes longer to load than all of this.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from slappad.cards import DECK, RANKS
    from slappad.cards.art import card_picture, card_sideways
    from slappad.config.sections import DisplaySettings
    from slappad.display.canvas import Canvas
    from slappad.display.game_screen import draw_seats
    from slappad.display.pen import Pen
    from slappad.display.roster import Roster
    from slappad.engine.bots import Bot, ReflexBot, Skill
    from slappad.engine.chance import Chance
    from slappad.engine.events import Cue, Event, Finished, Reason, Won
    from slappad.engine.game import Deal, Game, Opening, Page, Variant
    from slappad.engine.rules import Rules
    from slappad.engine.view import GameView
    from slappad.engine.why import Explanation
    from slappad.errors import UserError
    from slappad.library.pads import Finisher, Pads, RaceResult
    from slappad.library.table import Table
    from slappad.pile.events import Flipped, Slipped, Took
    from slappad.pile.game import PileGame
    from slappad.pile.patterns import Pile, Slap
    from slappad.pile.rules import PileRules
    from slappad.pile.screen import PileScreen
    from slappad.pile.view import PileGameView
    from slappad.records.recording import Recording
    from slappad.referee.race import Doubt
    from slappad.referee.signals import Hit, Pad
    from slappad.table.header import Header
    from slappad.table.news import Dropped, GameEnded, GameResult, GameStarted, News, PlayerResult, as_json

__all__ = [
    "DECK",
    "RANKS",
    "Bot",
    "Canvas",
    "Chance",
    "Cue",
    "Deal",
    "DisplaySettings",
    "Doubt",
    "Dropped",
    "Event",
    "Explanation",
    "Finished",
    "Finisher",
    "Flipped",
    "Game",
    "GameEnded",
    "GameResult",
    "GameStarted",
    "GameView",
    "Header",
    "Hit",
    "News",
    "Opening",
    "Pad",
    "Pads",
    "Page",
    "Pen",
    "Pile",
    "PileGame",
    "PileGameView",
    "PileRules",
    "PileScreen",
    "PlayerResult",
    "RaceResult",
    "Reason",
    "Recording",
    "ReflexBot",
    "Roster",
    "Rules",
    "Skill",
    "Slap",
    "Slipped",
    "Table",
    "Took",
    "UserError",
    "Variant",
    "Won",
    "as_json",
    "card_picture",
    "card_sideways",
    "draw_seats",
]

#: Each module is loaded when one of its names is first used.
_HOMES = {
    "cards": "DECK RANKS",
    "cards.art": "card_sideways card_picture",
    "config.sections": "DisplaySettings",
    "display.canvas": "Canvas",
    "display.pen": "Pen",
    "display.game_screen": "draw_seats",
    "display.roster": "Roster",
    "engine.bots": "Bot ReflexBot Skill",
    "engine.chance": "Chance",
    "engine.events": "Cue Event Finished Reason Won",
    "engine.game": "Deal Game Opening Page Variant",
    "engine.rules": "Rules",
    "engine.view": "GameView",
    "engine.why": "Explanation",
    "errors": "UserError",
    "library.pads": "Finisher Pads RaceResult",
    "library.table": "Table",
    "pile.events": "Flipped Slipped Took",
    "pile.game": "PileGame",
    "pile.patterns": "Pile Slap",
    "pile.rules": "PileRules",
    "pile.screen": "PileScreen",
    "pile.view": "PileGameView",
    "records.recording": "Recording",
    "referee.race": "Doubt",
    "referee.signals": "Hit Pad",
    "table.header": "Header",
    "table.news": "Dropped GameEnded GameResult GameStarted News PlayerResult as_json",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                globals()[name] = found = getattr(import_module(f"{__name__}.{home}"), name)
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


_compat.install()
