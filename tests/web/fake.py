"""A hub that only writes down what it is asked, and scenes to show on it."""

from slappad import config
from slappad.errors import UserError
from slappad.games.slamwich.game import SlamwichView
from slappad.games.spit.view import ColumnView, Phase, PileView, SideView, SpitView
from slappad.referee.race import Finish, Verdict
from slappad.table.commands import SeatChoice, Start
from slappad.table.scene import Player, Scene, Scores, Showing
from slappad.table.screens import Screen
from slappad.units import MS, from_ms

FULL_TABLE = """
player = [
    { pads = [0, 1], columns = [2, 3, 4, 5, 6] },
    { pads = [7, 8], columns = [9, 10, 11, 12, 13] },
    { pads = [14, 15] },
    { pads = [16, 17] },
    { pads = [18, 19] },
    { pads = [20, 21] },
]
display = { driver = "none", seating = "side-by-side" }
"""
NETWORK_TV = "tv = { network = true, port = 0 }\n"
LINEUP = Start(game="slamwich", seats=(SeatChoice(), SeatChoice(bot="easy"), SeatChoice(bot="medium")))
PLAYERS = (Player("Red", 1), Player("Blue", 2))


class FakeHub:
    def __init__(self, settings=FULL_TABLE, lineup=LINEUP, real_pads=False):
        self.settings = config.parse(settings)
        self.scores = Scores()
        self.lineup = lineup
        self.press = None if real_pads else lambda pad, down: self.presses.append((str(pad), down))
        self.presses, self.commands, self.cards = [], [], []
        self.live = dict.fromkeys(Screen, False)
        self.refusal = None
        self.least_tie_ns = 0

    def command(self, command):
        if self.refusal:
            raise UserError(self.refusal)
        self.commands.append(command)

    def set_least_tie(self, tie_ns):
        self.least_tie_ns = tie_ns

    def screen_live(self, screen, live):
        self.live[screen] = live

    def shown(self, screen, showing):
        self.cards.append((screen, showing))


def race(*margins_ms, **notes):
    """Seat 1 wins, and the others follow in order."""
    margins = [from_ms(ms) for ms in (0, *margins_ms)]
    return Verdict(tuple(Finish(seat, ns, 412 * MS + ns) for seat, ns in enumerate(margins, 1)), **notes)


def slamwich(*top, players=PLAYERS, laid=1, **view):
    view = {"counts": (26,) * len(players), "turn": 1, "pile_size": len(top)} | view
    return Scene(SlamwichView(game="slamwich", top=top, laid=laid, **view), players, showing=Showing(1, laid))


def side(ranks, **more):
    columns = tuple(ColumnView(rank, 1, depth) for depth, rank in enumerate(ranks.split()))
    return SideView(columns, stock=10, **more)


def spit(phase=Phase.PLAY, players=PLAYERS, **view):
    usual = {
        "counts": (25, 25),
        "controls": "select",
        "sides": (side("A 2 3 4 5"), side("9 10 J Q K")),
        "piles": (PileView("6", 13), PileView("8", 19)),
    }
    return Scene(SpitView(game="spit", phase=phase, **usual | view), players, showing=Showing(1, 1))
