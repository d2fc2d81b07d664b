"""One race after another, with no deal and no end."""

from dataclasses import dataclass
from typing import Any

from slappad.engine.events import Reason
from slappad.engine.game import Deal, Game, Opening, Page
from slappad.engine.rules import COLUMN_ROLES, Rules
from slappad.engine.sight import Sight
from slappad.engine.view import GameView
from slappad.referee.race import Doubt
from slappad.referee.signals import Hit
from slappad.units import from_ms

#: The table sees no card, so it times no reaction.
_NO_CARD = Sight(0, None)


@dataclass(frozen=True, slots=True, kw_only=True)
class RealCardsView(GameView):
    #: How many there have been, so that a result can be told from one just like it.
    races: int


class RealCards(Game[Rules]):
    NAME = "real_cards"
    TITLE = "Real cards"
    BLURB = "Your own deck. The table says who was first."
    ROLES = ("slap", "flip")
    MORE_ROLES = COLUMN_ROLES
    HAS_BOTS = HAS_SCORES = HAS_STYLES = PAUSES_WHEN_IDLE = False
    MENU_RANK = 90
    SCREEN = "slappad.games.real_cards.screen"

    def __init__(self, rules: Rules, opening: Opening) -> None:
        super().__init__(rules, opening)
        self._races = 0
        #: Until then, a hit belongs to the latest race.
        self._closes_ns = 0

    @classmethod
    def check_deal(cls, deal: Deal) -> None:
        raise ValueError(f'{cls.TITLE} has none. Give "players"')

    def lesson(self) -> tuple[Page, ...]:
        return (Page("Real cards", "Play with your own deck. Slap your pad, not the pile"),)

    def hit(self, hit: Hit) -> None:
        if self.open_race or hit.ns < self._closes_ns:
            self.enter(hit, _NO_CARD)
        elif hit.ghost:
            self.ignore(hit, Reason.GHOST)
        else:
            window_ns = from_ms(self.rules.verdict_ms)
            self.end_race()
            self.enter(hit, _NO_CARD)
            # A hit that went unheard since then would have opened this race.
            if self.race and self.judge.may_have_missed(max(self._closes_ns, hit.ns - window_ns)):
                self.race.doubt(Doubt.LOSS)
            self._races, self._closes_ns = self._races + 1, hit.ns + window_ns

    def race_won(self, ns: int, seat: int) -> None:
        """The result stays up until the next race."""

    def view(self, now_ns: int) -> RealCardsView:
        counts = (0,) * len(self.seats)
        return RealCardsView(game=self.NAME, counts=counts, verdict=self.verdict, resting=True, races=self._races)

    def state(self) -> dict[str, Any]:
        return {**super().state(), "races": self._races, "first": self.verdict and self.verdict.winner}
