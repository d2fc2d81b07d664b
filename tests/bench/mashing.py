"""How often hitting without looking wins, in each preset, and how well "With kids" evens a game out."""

from tests.bench.row import Row
from tests.games.family import ADULT, CHILDREN_MS, child, sandbagger, share
from tests.games.rivals import (
    HARD,
    MASH_PERIODS_MS,
    SLAP_DELAYS_MS,
    Blind,
    Mashes,
    SlapsBlindly,
    masher_wins,
    slapper_wins,
)

GAMES = 200
#: For whole games, which are long and far from their targets.
FEWER_GAMES = 60
#: `strict` has no rule against mashing, so it has no target.
PRESETS = ("classic", "party", "strict")


def blind_ways(preset):
    """Each kind of blind play, its ways, and the most that the best of them may win."""
    # In `strict` the hub never flips, so a game against someone who does not flip has no end.
    flips = ({}, {"flip_ms": 1450 if preset == "strict" else None}, {"one_pad": True})
    every_card = [*map(Blind, SLAP_DELAYS_MS), *(Blind(**flip) for flip in flips[1:])]
    yield "slapping every card", every_card, 0.05
    five = [Blind(delay_ms, pile=5, **flip) for delay_ms in (100, 250) for flip in flips]
    yield "slapping piles of five or more", five, 0.1
    others = [Blind(pile=pile, flip_ms=1450) for pile in (3, 8, 12, 99)]
    others += [Blind(pile=5, **trick) for trick in ({"rate": 0.3}, {"sits_on_lead": True}, {"verdicts": True})]
    yield "other blind ways", others, 0.1


def at_most(what, ours, most, peer=""):
    return (
        Row(what, f"{ours:.1%}", peer, f"under {most:.0%}", ours < most)
        if most
        else Row(what, f"{ours:.1%}", peer, "", None)
    )


def _mashing():
    for preset in PRESETS:
        games, held = GAMES if preset == "party" else FEWER_GAMES, preset != "strict"
        for kind, ways, most in blind_ways(preset):
            best = max(slapper_wins(way, games, HARD, preset=preset) for way in ways) / games
            yield at_most(f"Slamwich `{preset}` games won by {kind}", best, held and most)
        # `strict` waits for a masher to hit on each move, which takes hours with seven pads.
        for controls in ("piles", "columns", "select") if held else ("piles",):
            count = games if held and controls == "piles" else 30
            best = max(masher_wins(ms, count, controls=controls, preset=preset) for ms in MASH_PERIODS_MS) / count
            yield at_most(f"Spit `{preset}` games won by mashing, `{controls}` controls", best, held and 0.1)


def about_half(what, shares):
    return Row(
        what, ", ".join(f"{each:.0%}" for each in shares), "", "30 to 70%", all(0.3 <= each <= 0.7 for each in shares)
    )


def _with_kids():
    blind = {
        "slamwich": lambda game, seat, chance: SlapsBlindly(game, seat, Blind(1200), chance),
        "spit": lambda game, seat, chance: Mashes(game, seat, 900, chance),
    }
    for game, one_pad in (("slamwich", False), ("slamwich", True), ("spit", False)):
        shares = [share(game, child(ms), [ADULT], GAMES, one_pad=one_pad) for ms in CHILDREN_MS]
        yield about_half(f"{game.title()}{', one pad' * one_pad}: a child at 800, 1,200 and 1,600 ms wins", shares)
    for game, masher in blind.items():
        name, kid = game.title(), child(1200)
        yield about_half(f"{name}: a child wins against an equal", [share(game, kid, [kid], GAMES)])
        yield at_most(f"{name}: doing nothing wins with kids", share(game, None, [ADULT], GAMES), 0.1)
        yield at_most(f"{name}: mashing wins with kids", share(game, masher, [ADULT], GAMES), 0.1)
        honest, *feigning = (share(game, sandbagger(seconds), [kid], GAMES) for seconds in (0, 30, 60, 120))
        yield at_most(f"{name}: an adult who feigns slowness wins", max(feigning), None, f"honest: {honest:.1%}")
    yield at_most("Slamwich: a child wins among three adults", share("slamwich", child(1200), [ADULT] * 3, GAMES), None)


def measure() -> list[Row]:
    return [*_mashing(), *_with_kids()]
