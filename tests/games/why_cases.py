"""Every way that a hit can do nothing or cost something: how to bring it about, and what its player is then told."""

from slappad.engine.game import Help
from slappad.table.inputs import NewHelp
from tests.games.script import flipped, slamwich, spit, tableau

PLAIN = ("egg jelly onion bacon tomato", "pickle cheese salad lettuce hot-dog")
PAIR = ("egg jelly onion bacon tomato", "egg cheese salad lettuce hot-dog")
THIEF = ("thief jelly onion", "pickle cheese salad")
SLOWED = [{"handicap_ms": 400}, {}]


def plain(flips=2, **options):
    return flipped(*PLAIN, flips=flips, **options)


def pair(**options):
    return flipped(*PAIR, flips=2, **options)


def thief(call):
    return flipped(*THIEF, flips=1, rules={"thief_call": call})


def banned():
    return plain().tap(2500, "1.slap").tap(3500, "2.flip").tap(4000, "1.slap")


def helped(game, help):
    return game.send(NewHelp(0, 1, help))


def table(controls="select", tops="4 8 K 2 J", **options):
    """In play, with piles of 9 and 7. Seat 2 always has a move."""
    return spit(tableau(tops, "9 9"), tableau("10 3 3 5 A", "7 7"), controls, **options).at(3000)


def gap(controls):
    """Seat 1's last two columns are empty, and only seat 2 has a pile, a 7."""
    return spit("4 8 K", tableau("8 3 3 5 A", "7 7"), controls).at(3000)


def last_card(**rules):
    """Seat 2 can play out with its right pad."""
    return spit(tableau("4 4 K 2 J", "7 7"), "8", "piles", rules).at(3000)


def slam(**rules):
    """Seat 2 played out at 4 s."""
    return last_card(**rules).tap(4000, "2.left")


def mashed():
    return last_card(mash_misses=1).tap(3100, "1.left").tap(4000, "2.left")


#: The words, the reason, and a game in which seat 1 has just earned them.
SLAMWICH = [
    ("Flipped out of turn", "not-their-turn", lambda: plain(1).tap(1900, "1.flip")),
    ("Flipped too soon", "early-flip", lambda: plain().tap(2300, "1.flip")),
    ("Flipped too soon", "unsettled", lambda: pair(seats=SLOWED[::-1]).tap(2600, "2.slap").tap(2700, "1.flip")),
    ("Flipped during the result", "result-up", lambda: pair().tap(2500, "2.slap").tap(3000, "1.flip")),
    ("No card to flip", "empty-hand", lambda: flipped("egg", "jelly onion", flips=1).tap(1600, "1.flip")),
    ("No flip was owed", "nothing-owed", lambda: flipped("muncher-1 egg", "jelly egg", flips=2).tap(2600, "1.flip")),
    ("Slapped an empty pile", "no-card", lambda: plain(0).tap(500, "1.slap")),
    ("Dealt cards don't count", "dealt", lambda: slamwich(*PLAIN, pile="thief").tap(500, "1.slap")),
    ("No match. Pays a card", "no-pattern", lambda: plain().tap(2500, "1.slap")),
    ("No match. No card lost", "no-pattern", lambda: helped(plain(), Help(gentle=True)).tap(2500, "1.slap")),
    ("Too soon. Pays a card", "too-soon", lambda: plain().tap(2050, "1.slap")),
    ("No match. Sits out 3 flips", "no-pattern", banned),
    ("Already slipped", "just-slipped", lambda: plain().tap(2500, "1.slap").tap(4500, "1.slap")),
    ("Sitting out for mashing", "banned", lambda: banned().tap(6000, "1.slap")),
    ("Out of this game", "out", lambda: flipped("egg", *PLAIN[::-1], flips=2).tap(2500, "1.slap")),
    ("Too late: covered", "covered", lambda: pair().tap(3000, "1.flip").tap(3300, "1.slap")),
    ("Too late: pile taken", "taken", lambda: pair().tap(2500, "2.slap").tap(2600, "1.slap").tap(2900, "1.slap")),
    ("The game is over", "game-over", lambda: flipped("egg jelly onion", "bacon", flips=3).tap(4000, "1.slap")),
    ("Felt through the table?", "ghost", lambda: plain().tap(2500, "1.slap", ghost=True)),
    ("Handicap adds 400 ms", "handicap", lambda: pair(seats=SLOWED).tap(2500, "1.slap")),
    (
        "First hit already counted",
        "counted",
        lambda: pair(seats=[{"handicap_ms": 1000}, {}]).tap(2500, "1.slap").tap(3400, "1.slap"),
    ),
    ("Tap flip first, then slap", "no-call", lambda: thief("pad").tap(1500, "1.slap")),
    ("Too late to call", "call-missed", lambda: thief("pad").tap(3500, "1.slap")),
    ("Called! Now slap", "called", lambda: thief("pad").tap(1500, "1.slap").tap(1700, "1.flip")),
    ('Now shout "Stop Thief!"', "await-shout", lambda: thief("mic").tap(1500, "1.slap")),
    ("No shout was heard", "no-shout", lambda: thief("mic").tap(1500, "1.slap").at(3000)),
    (
        "Thief: shout, don't flip",
        "shout-first",
        lambda: flipped(PLAIN[0], THIEF[0], flips=2, rules={"thief_call": "mic"}).tap(2800, "1.flip"),
    ),
]
SPIT = [
    ("4 doesn't fit 9 or 7. Locked 1 s. Next: 2 s", "no-fit", lambda: table("columns").tap(3500, "1.col1")),
    ("4 doesn't fit 7. Locked 1 s. Next: 2 s", "no-fit", lambda: table().tap(3300, "1.col1").tap(3500, "1.right")),
    ("4 can't go on K. Locked 1 s. Next: 2 s", "no-stack", lambda: table().tap(3300, "1.col1").tap(3500, "1.col3")),
    ("No card fits 9. Locked 1 s. Next: 2 s", "no-card-fits", lambda: table("piles", "4 5 K 2 J").tap(3500, "1.left")),
    ("No pile there. Locked 1 s. Next: 2 s", "no-pile", lambda: gap("piles").tap(3500, "1.left")),
    ("No card there. Locked 1 s. Next: 2 s", "no-card", lambda: gap("columns").tap(3500, "1.col5")),
    (
        "4 doesn't fit 9 or 7. Locked 2 s. Next: 4 s",
        "no-fit",
        lambda: table("columns").tap(3500, "1.col1").tap(4600, "1.col1"),
    ),
    (
        "4 doesn't fit 9 or 7. Locked 0.5 s",
        "no-fit",
        lambda: helped(table("columns"), Help(gentle=True)).tap(3500, "1.col1"),
    ),
    (
        "4 doesn't fit 9 or 7. Locked 1 s. Next miss: no slam",
        "no-fit",
        lambda: table("columns", rules={"mash_misses": 2}).tap(3500, "1.col1"),
    ),
    (
        "4 doesn't fit 9 or 7. Locked 1 s. Sits out the slam",
        "no-fit",
        lambda: table("columns", rules={"mash_misses": 1}).tap(3500, "1.col1"),
    ),
    (
        "Locked for a miss",
        "locked",
        lambda: table("columns", rules={"lock_ms": 8000}).tap(3500, "1.col1").tap(7000, "1.col2"),
    ),
    (
        "Rest after each card",
        "resting",
        lambda: helped(table("columns"), Help(rest_ns=10**9)).tap(3500, "1.col2").tap(3700, "1.col1"),
    ),
    ("Too soon to play", "not-in-play", lambda: spit(tableau("4 8 K 2 J", "9"), "8").tap(1000, "1.left")),
    ("Tap a card first", "no-move", lambda: table().tap(3500, "1.left")),
    ("That column is empty", "empty-column", lambda: gap("select").tap(3500, "1.col5")),
    ("Play with left or right pad", "pile-pads", lambda: table("piles").tap(3500, "1.col1")),
    ("Play with a card's button", "column-pads", lambda: table("columns").tap(3500, "1.left")),
    (
        "Beaten to that pile",
        "pile-lost",
        lambda: table().tap(3300, "1.col2", "2.col1").tap(3500, "2.left").tap(3600, "1.left"),
    ),
    ("Slammed before the call. Held 0.5 s", "held", lambda: slam().tap(4200, "1.left")),
    ("Slam with left or right pad", "slam-pads", lambda: slam().tap(4600, "1.col1")),
    ("Too many misses: no slam", "mashing", mashed),
    ("Too many misses: no slam", "sat-out", lambda: mashed().tap(6000, "2.left").tap(6100, "1.left")),
    ("The round was over", "round-over", lambda: slam().tap(4600, "2.left").tap(4700, "1.col1")),
]
