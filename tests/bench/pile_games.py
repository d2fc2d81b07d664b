"""Ratscrew and Slapjack: how often blind slapping beats the medium bot, whether seats are even, and With kids."""

from collections import Counter
from math import sqrt

from tests.bench.mashing import about_half, at_most, blind_ways
from tests.bench.row import Row
from tests.games.family import ADULT, CHILDREN_MS, child, share
from tests.games.rivals import MEDIUM, Blind, SlapsBlindly, slapper_wins, winner

GAMES = ("ratscrew", "slapjack")
#: Each blind way gets a few games, and the best of its kind then gets many.
FEW, MANY = 50, 500
GAMES_BY_SEATS = {2: 1000, 3: 600, 6: 600}
KIDS_GAMES = 200


def _blind(game, label, **rules):
    # What the cards alone give: challenges win piles too.
    luck = slapper_wins(Blind(pile=99, flip_ms=1450), MANY, game=game, **rules) / MANY
    for kind, ways, _ in blind_ways(rules["preset"]):
        best = max(ways, key=lambda way: slapper_wins(way, FEW, game=game, **rules))
        won = slapper_wins(best, MANY, game=game, **rules) / MANY
        yield at_most(f"{label} `{rules['preset']}` games won by {kind}", won, 0.1, f"never slapping: {luck:.1%}")


def _seats(game):
    """Seat 1 always leads, so any gain from leading counts too."""
    for seats, games in GAMES_BY_SEATS.items():
        rules = {"preset": "classic" if seats < 6 else "party"}
        wins = Counter(winner(game=game, seed=seed, seats=[MEDIUM] * seats, rules=rules) for seed in range(games))
        shares, error = [wins[seat] / games for seat in range(1, seats + 1)], 3 * sqrt((seats - 1) / games) / seats
        is_even = all(abs(each - 1 / seats) <= error for each in shares)
        what, target = f"{game.title()} `{rules['preset']}`: wins of {seats} seats", f"{1 / seats:.1%} ± {error:.1%}"
        yield Row(what, ", ".join(f"{each:.1%}" for each in shares), "", target, is_even)


def _masher(game, seat, chance):
    return SlapsBlindly(game, seat, Blind(1200), chance)


def measure() -> list[Row]:
    rows = []
    for game in GAMES:
        for preset in ("classic", "party"):
            rows += _blind(game, game.title(), preset=preset)
        rows += _seats(game)
        shares = [share(game, child(ms), [ADULT], KIDS_GAMES) for ms in CHILDREN_MS]
        rows.append(about_half(f"{game.title()}: a child at 800, 1,200 and 1,600 ms wins", shares))
        for what, rival in (("doing nothing", None), ("mashing", _masher)):
            rows.append(
                at_most(f"{game.title()}: {what} wins with kids", share(game, rival, [ADULT], KIDS_GAMES), None)
            )
    return rows
