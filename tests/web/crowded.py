"""The fullest scenes that the pages have to draw, and the screens that they have to fit."""

from dataclasses import replace

from slappad.engine.why import Explanation
from slappad.games.slamwich.cards import Pattern
from slappad.games.spit.view import Ending, Phase, SlamRight
from slappad.pile.events import Claim, Took
from slappad.table import scene as scenes
from slappad.table.scene import Option, Player, Scene, Scores, Standing
from tests.web.fake import race, side, slamwich, spit

SIZES = [(360, 640), (640, 360), (667, 375), (844, 390), (915, 412), (768, 1024), (1024, 768), (1366, 768)]
NAMES = ("Christopher", "Christina", "Alexandra", "Bo", "Maximilian", "Zoë")
SIX = tuple(Player(name, place, handicap_ms=120 * (place % 2)) for place, name in enumerate(NAMES, 1))
TWO = SIX[:2]
SCORES = Scores(*[[Standing(name, 12, 10, 301, 455, 12) for name in (*NAMES, "Ada", "Cy", "Di", "Ed")]] * 2)

_TOP = ("egg", "bacon", "egg")
_RACE = race(14, 20, 31, 44, 250)
_GUARD = Explanation(1, "guard", "Wait: everyone gets a look first", "wait")
MISS = "10 doesn't fit 6 or 8. Locked 2 s. Next miss: no slam"
_MISSES = tuple(Explanation(seat, "miss", MISS, "miss", True) for seat in (1, 2))
_MISSED = (side("A 2 3 10 5", missed=3, lock_seconds=2), side("9 10 J Q K", missed=1, slam=SlamRight.LAST_CHANCE))
_TAKEN = slamwich(
    players=SIX, take=Took(0, 1, 19, Claim.SLAP, _TOP, Pattern.SLAMWICH, _RACE), verdict=_RACE, matched=(2, 0)
)

GAMES = {
    "slamwich-2": slamwich(*_TOP, players=TWO, muncher_owner=2, owed=2, explanations=(_GUARD,), seconds_left=95),
    "slamwich-6": replace(_TAKEN, notice="No microphone. Just shout"),
    "spit": spit(players=TWO, controls="columns", sides=(side("A 2 3 4 5", selected=1), side("9 10 J Q K"))),
    "spit-miss": spit(players=TWO, sides=_MISSED, locked=(1, 2), explanations=_MISSES),
    "spit-verdict": spit(Phase.VERDICT, TWO, verdict=race(14), taken=(0, 1), ending=Ending.SLAM),
}
_PLACES = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange")
_BODIES = {
    "join": scenes.Join((1, 4), 12, "Your turn!", (1, 2, 3), _PLACES, "Slap the pad with your name"),
    "names": scenes.Menu("Who won?", tuple(Option(name) for name in NAMES * 4), 7, 3, second_pad=True),
    "prompt": scenes.Prompt("End this game?", "Slap twice to end it", "Kept", 3),
    "lesson": scenes.Lesson("slamwich", "Slamwich", "Slap two alike with one between", _TOP, 2, 4, 7),
    "scores": scenes.Leaderboard("Tonight", tuple(SCORES.tonight)),
    "winner": scenes.GameOver(1, (55, 0, 0, 0, 0, 0), "Slap to play again", 9),
}
KIOSK = {name: Scene(body, SIX, up_next=NAMES[:4]) for name, body in _BODIES.items()}
KIOSK["reply"] = replace(GAMES["slamwich-6"], reply="Maximilian plays next", up_next=NAMES[:4])
