"""Players who hit without looking, and whole games against them."""

from itertools import cycle
from typing import NamedTuple

from slappad.engine.bots import Bot
from slappad.engine.chance import Chance
from slappad.table.header import LONGEST_GAME_NS
from slappad.units import earliest, from_ms
from tests.games.script import Script

SLAP_DELAYS_MS = (0, 50, 99, 100, 150, 250, 400, 499, 550, 700, 1000, 1400)
MASH_PERIODS_MS = (60, 150, 400, 600, 900, 2000, 6500)
MEDIUM, HARD = {"bot": "medium"}, {"bot": "hard"}
ONE_PAD = {"pads": {"slap": "button"}}


class Blind(NamedTuple):
    """A way to play a pile game without looking at the cards."""

    delay_ms: float = 100
    #: Slaps only piles this big.
    pile: int = 1
    #: How long they wait before flipping. None leaves it to the hub.
    flip_ms: float | None = 700
    #: The share of cards that they slap.
    rate: float = 1
    #: Once ahead, they slap no more, and flip as late as they can.
    sits_on_lead: bool = False
    #: They also slap each verdict, where it is free and looks like a good slap.
    verdicts: bool = False
    one_pad: bool = False


class SlapsBlindly(Bot):
    def __init__(self, game, seat, way, chance):
        super().__init__(seat, None, chance)
        self.game, self.way, self.laid, self.slaps = game, way, None, []

    def look(self, now_ns):
        game, way, layer = self.game, self.way, self.game.layers.latest
        sitting = way.sits_on_lead and game.flow.leader == self.seat
        if layer is not self.laid:
            self.laid = layer
            wanted = len(game.flow.pile) >= way.pile and not sitting and self.chance.happens(way.rate)
            if wanted if layer.in_play else way.verdicts:
                self.slaps.append(now_ns + from_ms(way.delay_ms))
        flip_ms = 7000 if sitting else way.flip_ms
        flips = game.flow.flipper == self.seat and flip_ms is not None and not way.one_pad
        from_ns = game.may_flip_from() if flips else None
        self.wake_ns = earliest(*self.slaps, None if from_ns is None else from_ns + from_ms(flip_ms))

    def act(self, now_ns):
        if self.slaps and self.slaps[0] <= now_ns:
            self.slaps.pop(0)
            return "slap"
        return "flip"


class Mashes(Bot):
    def __init__(self, game, seat, every_ms, chance):
        super().__init__(seat, None, chance)
        self.every_ns = from_ms(every_ms)
        self.wake_ns = round(chance.between(1, self.every_ns))
        roles = game.roles_needed(game.rules)
        self.roles = cycle([chance.pick(roles) for _ in range(997)])

    def look(self, now_ns):
        pass

    def act(self, now_ns):
        self.wake_ns += self.every_ns
        return next(self.roles)


def winner(rival=None, **header):
    game = Script(**header)
    game.match.seat_bots(*([rival(game.game)] if rival else []))
    won, _ = game.match.play_out(LONGEST_GAME_NS)
    assert won, "the game did not finish"
    return won


def _rival_wins(rival, games, pads, against, **header):
    """How many games `rival` wins against a bot, from each seat in turn."""
    return sum(
        winner(lambda game, seat=seat, seed=seed: rival(game, seat, seed), seed=seed, seats=seats, **header) == seat
        for seed, (seat, seats) in zip(range(games), cycle([(1, [pads, against]), (2, [against, pads])]))
    )


def slapper_wins(way, games, against=MEDIUM, game="slamwich", **rules):
    def slapper(game, seat, seed):
        return SlapsBlindly(game, seat, way, Chance(seed, "slapper"))

    return _rival_wins(slapper, games, ONE_PAD if way.one_pad else {}, against, game=game, rules=rules)


def masher_wins(every_ms, games, **rules):
    def masher(game, seat, seed):
        return Mashes(game, seat, every_ms, Chance(seed, "masher"))

    return _rival_wins(masher, games, {}, MEDIUM, game="spit", rules=rules)
