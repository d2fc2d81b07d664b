"""A scene of every kind, for the tests and for the pictures in the docs."""

from dataclasses import replace

from slappad.engine.why import Explanation
from slappad.games.slamwich.cards import SLAPS, Pattern
from slappad.games.slamwich.game import SlamwichView
from slappad.games.spit.view import ColumnView, Move, Phase, PileView, SideView, SpitView
from slappad.pile.events import Claim, PileReason, Slipped, Took
from slappad.pile.view import PileGameView
from slappad.plugins import GAMES
from slappad.referee.race import Doubt, Finish, Tie, Verdict
from slappad.table import scene as bodies
from slappad.table.scene import Option, Player, Scene, Standing
from slappad.units import MS

NAMES = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange")
MATCHED = {slap.name: tuple(-1 - place for place in slap.places) for slap in SLAPS}


def players(count=2, handicaps=()):
    handicaps = dict(enumerate(handicaps, 1))
    return tuple(Player(name, seat, handicap_ms=handicaps.get(seat, 0)) for seat, name in enumerate(NAMES[:count], 1))


def changed(scene, **fields):
    return replace(scene, body=replace(scene.body, **fields))


def race(margin_ms=14, tie=None, doubt=None, ghost=False):
    second = Finish(2, round(margin_ms * MS), 426 * MS, ghost=ghost, tied=bool(tie))
    return Verdict((Finish(1, 0, 412 * MS, tied=bool(tie)), second), tie, doubt)


def slamwich(*top, counts=(17, 14, 15), handicaps=(), **fields):
    fields = {"turn": 2, "pile_size": 9 if top else 0, "laid": 9, "ban_flips": (0,) * len(counts)} | fields
    return Scene(SlamwichView(game="slamwich", counts=counts, top=top, **fields), players(len(counts), handicaps))


def playing_cards(game, *top, **fields):
    fields = {"turn": 2, "pile_size": 9, "laid": 9, "ban_flips": (0, 0, 0)} | fields
    return Scene(PileGameView(game=game, counts=(17, 14, 12), top=top, **fields), players(3))


def taken(*top, pattern=None, verdict=None, claim=Claim.SLAP):
    take = Took(0, 1, 9, claim, top, pattern, verdict)
    return slamwich(counts=(26, 14, 15), turn=1, take=take, verdict=verdict, matched=MATCHED.get(pattern, ()))


def side(ranks, stock=11, **fields):
    """Ranks as in "K 6 9x2 - 8": a stack of two nines, and a gap."""
    columns = []
    for depth, word in enumerate(ranks.split()):
        rank, _, stacked = word.partition("x")
        columns.append(ColumnView(None, 0, 0) if rank == "-" else ColumnView(rank, int(stacked or 1), depth))
    return SideView(tuple(columns), stock, **fields)


def spit(phase=Phase.PLAY, near=None, far=None, piles=(("7", 9), ("J", 21)), handicaps=(), **fields):
    sides = (near or side("K 6 9x2 - 8"), far or side("A 10 Q 6 9", stock=8))
    piles = tuple(PileView(*pile) for pile in piles)
    view = SpitView(game="spit", counts=(21, 23), phase=phase, controls="select", sides=sides, piles=piles, **fields)
    return Scene(view, players(2, handicaps))


SANDWICH = ("cheese", "pickle", "cheese")
SIX = (12, 9, 21, 0, 5, 2)
STANDINGS = (
    Standing("Zoë", 9, 5, 312.4, 480, 3),
    Standing("Grandpa Joe", 7, 3, 455, 690, 1),
    Standing("Blue", 4, 1, 398, 560, 6),
    Standing("Green", 2, 0, None, None, 0),
)
OPTIONS = tuple(Option(kind.TITLE, kind.BLURB) for kind in GAMES.values())

SLAMWICH = {
    "lead": slamwich(),
    "play": slamwich("bacon", "egg", "hot-dog"),
    "double-decker": slamwich("jelly", "tomato", "tomato"),
    "sandwich": slamwich(*SANDWICH),
    "thief": slamwich("salad", "onion", "thief", call="honour"),
    "thief-by-pad": slamwich("salad", "onion", "thief", call="pad"),
    "muncher": slamwich("peanut-butter", "muncher-3", "lettuce", muncher_owner=1, owed=2),
    "muncher-due": slamwich("egg", "muncher-1", "jelly", muncher_owner=1, turn=None),
    "slip": slamwich("onion", "bacon", "jelly", slip=Slipped(0, 1, "jelly", False, False, 400 * MS, 0)),
    "penalty": slamwich("onion", "egg", "egg", penalties=(0,), slip=Slipped(0, 1, "egg", False, False, 400 * MS, 0)),
    "slip-early": slamwich("onion", "bacon", "jelly", slip=Slipped(0, 1, "jelly", False, True, 40 * MS, 0)),
    "mashing": slamwich("onion", "egg", slip=Slipped(0, 2, None, False, False, 0, 3), ban_flips=(0, 3, 0), locked=(2,)),
    "too-late": slamwich("egg", "egg", "pickle", too_late=3),
    "six": slamwich("muncher-2", "salad", "pickle", counts=SIX, out=(4,), locked=(2,), handicaps=(250, 0, 1200)),
    "party": slamwich("tomato", "lettuce", "egg", counts=(25, 21), seconds_left=154, handicaps=(250,), laid=8),
    "explained": slamwich("onion", "bacon", "jelly", explanations=(Explanation.of(3, PileReason.NOT_THEIR_TURN),)),
    "four": slamwich("pickle", "muncher-2", "tomato", counts=(12, 9, 16, 9), turn=3),
    "level": slamwich("tomato", "lettuce", "egg", counts=(23, 23), seconds_left=0),
    "verdict": taken(*SANDWICH, pattern=Pattern.SLAMWICH, verdict=race()),
    "tie": taken("egg", "bacon", "bacon", pattern=Pattern.DOUBLE_DECKER, verdict=race(0.02, Tie.BEHIND)),
    "doubt": taken("thief", pattern=Pattern.THIEF, verdict=race(3.1, doubt=Doubt.HOLE, ghost=True)),
    "alone": taken(*SANDWICH, pattern=Pattern.SLAMWICH, verdict=Verdict(race().finishes[:1])),
    "munched": taken("muncher-2", "egg", "jelly", claim=Claim.MUNCHER),
    "last-card": taken("onion", "egg", "jelly", claim=Claim.LAST_CARD),
}
SPIT = {
    "countdown": spit(Phase.COUNTDOWN, side("K 6 9 2 8"), piles=((None, 0), (None, 0)), countdown=3, new_round=True),
    "play": spit(),
    "select": spit(near=side("2 3 4 5 Jx3", selected=1), far=side("A 10 Q 6 9", hint=Move(2, pile=1)), rounds=3),
    "locked": spit(near=side("K 6 9 - 8", lock_seconds=2), locked=(1,), handicaps=(250,), tie_winner=2, round=12),
    "stuck": spit(Phase.COUNTDOWN, far=side("A - - 3 -", stock=0), countdown=2),
    "empty-table": spit(far=side("A 10 4 - -", stock=0), piles=(("9", 9), (None, 0, False))),
    "ready": spit(Phase.READY, far=side("A - - - -", lock_seconds=1), finisher=1, handicaps=(250,)),
    "slam": spit(Phase.SLAM, finisher=1),
    "slam-empty": spit(Phase.SLAM, finisher=2, piles=(("9", 30), (None, 0, False)), handicaps=(0, 120)),
    "verdict": spit(Phase.VERDICT, verdict=race(38), taken=(0, 1)),
    "no-slam": spit(Phase.VERDICT, taken=(1, 0), handicaps=(250,)),
}
CARDS = {
    "ratscrew": playing_cards("ratscrew", "4", "K", "9", muncher_owner=1, owed=2),
    "every-slap": playing_cards(
        "ratscrew", "10", "6", "A", "9", depth=4, needs_first=True, first="Q", seconds_left=154
    ),
    "top-bottom": playing_cards("ratscrew", "10", "6", "Q", needs_first=True, first="Q", laid=8),
    "paid": playing_cards("ratscrew", "7", "J", "3", muncher_owner=1, turn=None),
    "challenge-won": playing_cards("ratscrew", take=Took(0, 1, 9, Claim.MUNCHER, ("7", "J", "3"))),
    "run": playing_cards(
        "ratscrew", take=Took(0, 1, 9, Claim.SLAP, tuple("5678"), "run", race()), matched=(3, 2, 1, 0), depth=4
    ),
    "slapjack": playing_cards("slapjack", "8", "3", "J"),
    "slip": playing_cards("slapjack", "8", "Q", penalties=(1,), slip=Slipped(0, 1, "8", True, False, 0, 0)),
}
KIOSK = {
    "title": Scene(bodies.Title("slappad", "Slap to play"), players()),
    "join": Scene(bodies.Join((1, 3), 4), players(4)),
    "join-six": Scene(bodies.Join((1, 3), 4), players(6, (250,))),
    "menu": Scene(bodies.Menu("Game", OPTIONS, 0, 5, second_pad=True), players()),
    "lesson": Scene(bodies.Lesson("slamwich", "Slap a Slamwich", "Two, one apart", SANDWICH, 2, 5)),
    "lesson-spit": Scene(bodies.Lesson("spit", "Up or down", "Play a card one higher or one lower", ("6", "7", "8"))),
    "leaderboard": Scene(bodies.Leaderboard("Tonight", STANDINGS)),
    "no-scores": Scene(bodies.Leaderboard("Tonight", ())),
    "invite": Scene(bodies.Invite("http://192.168.1.23:8766/tv")),
    "paused": Scene(bodies.Paused("The pad board is unplugged", "Plug it in to play on"), players()),
    "resuming": Scene(bodies.Paused("Paused", countdown=3), players()),
    "game-over": Scene(bodies.GameOver(2, (0, 55, 0), "Slap for a rematch"), players(3)),
}
EVERY = {
    f"{kind}-{name}": scene
    for kind, scenes in {"slamwich": SLAMWICH, "spit": SPIT, "cards": CARDS, "kiosk": KIOSK}.items()
    for name, scene in scenes.items()
}
