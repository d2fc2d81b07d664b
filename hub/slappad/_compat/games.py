"""A game written for 1.0 calls private methods and is put into a dictionary by hand. And 1.0's pile was Slamwich's."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from slappad import plugins
from slappad._compat.tools import Adapter
from slappad.engine.bots import Bot, Skill
from slappad.engine.chance import Chance
from slappad.engine.game import Deal, Game, Opening, Page, R
from slappad.engine.sight import Sight
from slappad.games.slamwich import cards
from slappad.games.slamwich.game import Slamwich
from slappad.games.slamwich.rules import SlamwichRules
from slappad.pile import flow
from slappad.pile.layers import Layers
from slappad.pile.patterns import Patterns, Pile
from slappad.referee.race import Entry, Judge, Race, Verdict
from slappad.referee.signals import Hit, Pad


def __getattr__(name: str) -> object:
    if name == "GAMES":
        return plugins.GAMES.loaded[0]
    raise AttributeError(name)


def _judge_of(game: "OldGame[Any]") -> Judge:
    judge: Judge = vars(Game)["judge"].fget(game)
    return judge


class OldGame(Game[R], metaclass=Adapter):
    """Its subclass may use any of today's names for something else, so nothing here looks one up on `self`."""

    # As properties, these could not be assigned to.
    judge: Any = None
    race: Any = None
    open_race: Any = None
    verdict: Any = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if hasattr(cls, "NAME"):
            cls.SCREEN = f"slappad._compat.screens:ADDED.{cls.NAME}"

    def __init__(self, rules: R, opening: Opening) -> None:
        super().__init__(rules, opening)
        judge = _judge_of(self)
        self._tie_ns, self._widest_tie_ns, self._draw = opening.tie_ns, judge.widest_tie_ns, judge.draw
        judge.draw = lambda seats: self._draw(seats)

    @property
    def _race(self) -> Race | None:
        return _judge_of(self).race

    @_race.setter
    def _race(self, race: Race | None) -> None:
        _judge_of(self).race = race

    @property
    def _undecided(self) -> Race | None:
        return _judge_of(self).undecided

    @property
    def _lost_until_ns(self) -> int:
        return _judge_of(self)._lost_until_ns

    def _entry(self, hit: Hit, cue: Sight) -> Entry:
        return _judge_of(self).entry(hit, cue.shown_ns)

    def _enter(self, hit: Hit, cue: Sight, rivals: Iterable[int] = ()) -> None:
        Game.enter(self, hit, cue, rivals)

    def _decide(self, race: Race, behind: Mapping[int, int]) -> Verdict:
        return _judge_of(self).decide(race, behind)

    def _tell_finishes(self, ns: int, verdict: Verdict | None) -> None:
        Game.tell_finishes(self, ns, verdict)

    def _ignore(self, hit: Hit, why: Any) -> None:
        Game.ignore(self, hit, why)

    def _win(self, ns: int, seat: int) -> None:
        Game.win(self, ns, seat)


class OldBot(Bot, metaclass=Adapter):
    def __init__(self, seat: int, skill: Skill, chance: Chance) -> None:
        self.seat, self.wake_ns, self._skill, self._chance = seat, None, skill, chance

    def _about(self, mean_ms: float) -> int:
        return self._chance.about(mean_ms)


def deal(players: int, munchers: bool, chance: Chance) -> Deal:
    return flow.deal(cards.deck(munchers), players, chance)


def lesson(rules: SlamwichRules, flip_pads: bool) -> tuple[Page, ...]:
    pads = {Pad(seat, role): 0 for seat in (1, 2) for role in Slamwich.ROLES[: 1 + flip_pads]}
    return Slamwich(rules, Opening(pads, {1: 0, 2: 0}, 0, None, 1, True)).lesson()


class OldFlow(flow.Flow, metaclass=Adapter):
    def __init__(self, rules: SlamwichRules, dealt: Deal, lead: int) -> None:
        super().__init__(rules, dealt, lead, Patterns(cards.SLAPS), Slamwich.CHALLENGES)


class OldLayers(Layers, metaclass=Adapter):
    def __init__(self, floor_ns: int) -> None:
        super().__init__(floor_ns, Patterns(cards.SLAPS))

    def add(self, sight: Sight, pile: Sequence[str], out: set[int], under: bool = False, flips: int = 0) -> None:
        super().add(sight, Pile(pile), out, under, flips)
