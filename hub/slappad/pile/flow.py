"""Where the cards are and whose turn it is: a pile game without time.

Invariants: every card is in a hand or on the pile; `flipper` has a card; a challenge's owner is never its payer.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from slappad.engine.chance import Chance
from slappad.engine.game import Deal
from slappad.pile.patterns import Patterns, Pile
from slappad.pile.rules import PileRules


def deal(deck: Sequence[str], players: int, chance: Chance) -> Deal:
    cards = chance.shuffled(deck)
    each = len(cards) // players
    return Deal([cards[seat * each : (seat + 1) * each] for seat in range(players)], cards[each * players :])


@dataclass(slots=True)
class Challenge:
    owner: int
    owed: int
    #: The card that opened it.
    card: str = ""


class Flow:
    def __init__(
        self, rules: PileRules, dealt: Deal, lead: int, patterns: Patterns, challenges: Mapping[str, int]
    ) -> None:
        self.hands = {seat: deque(hand) for seat, hand in enumerate(dealt.hands, 1)}
        self.pile = Pile(dealt.pile)
        self.out: set[int] = set()
        self.challenge: Challenge | None = None
        self.turn = self._next(lead - 1)
        self.flips = 0
        self._rules = rules
        self._patterns = patterns
        self._challenges = challenges
        self._top_by = lead

    @property
    def flipper(self) -> int | None:
        """Who may flip. If nobody may, `claimant` takes the pile after a wait."""
        if self.turn is None or not self.hands[self.turn] or (self.challenge and not self.challenge.owed):
            return None
        return self.turn

    @property
    def claimant(self) -> int:
        return self.challenge.owner if self.challenge else self._top_by

    @property
    def counts(self) -> tuple[int, ...]:
        return tuple(len(hand) for hand in self.hands.values())

    @property
    def last_in(self) -> int | None:
        if len(self.out) < len(self.hands) - 1:
            return None
        return next(seat for seat in self.hands if seat not in self.out)

    @property
    def leader(self) -> int | None:
        """Who holds the most cards, unless two are level."""
        counts = self.counts
        return counts.index(max(counts)) + 1 if counts.count(max(counts)) == 1 else None

    def flip(self, seat: int, munches: bool = True) -> list[int]:
        """Returns the seats that this puts out. Without `munches`, a challenge card counts as a plain one."""
        put_out = self._put_out(spared={seat, self.challenge.owner if self.challenge else seat})
        card = self.hands[seat].popleft()
        self.pile.append(card)
        self._top_by = seat
        self.flips += 1
        rules, challenge, demand = self._rules, self.challenge, self._challenges.get(card)
        if demand and munches and not (rules.equal_muncher_pays and challenge and card == challenge.card):
            self.challenge = Challenge(seat, demand, card)
            payer = self._next(seat)
            self.turn = None if payer == seat else payer
        elif challenge and demand != 0 and not (rules.pattern_stops_muncher and self._patterns.find(self.pile)):
            challenge.owed -= 1
        else:
            self.challenge = None
            self.turn = self._next(seat)
        return put_out + self.drop_out(seat)

    def pay(self, seat: int, under: bool) -> str | None:
        """The penalty for a slip, if there is a card to pay it with."""
        card = self.hands[seat].popleft() if self.hands[seat] else None
        if card:
            self.pile.pay(card, under)
            self._top_by = self._top_by if under else seat
        if not self.challenge and (self._rules.slip_moves_turn or self.flipper is None):
            self.turn = self._next(seat)
        return card

    def drop_out(self, seat: int) -> list[int]:
        """This seat has just laid a card. Returns it, if that puts it out at once."""
        rules = self._rules
        if self.hands[seat] or not (rules.out_at_once and rules.knock_out) or self.last_in or seat in self.out:
            return []
        self.out.add(seat)
        if self.challenge and self.challenge.owner == seat:
            self.challenge, self.turn = None, self._next(seat)
        return [seat]

    def take(self, seat: int) -> list[int]:
        """Returns the seats that this puts out."""
        self.hands[seat].extend(self.pile)
        self.pile.clear()
        self.challenge = None
        self.turn = seat
        # A slap made before the latest flip could be seen undoes that flip's knock-out.
        self.out.discard(seat)
        return self._put_out(spared={seat})

    def _put_out(self, spared: set[int]) -> list[int]:
        if not self._rules.knock_out:
            return []
        seats = [seat for seat, hand in self.hands.items() if not hand and seat not in spared and seat not in self.out]
        self.out.update(seats)
        return seats

    def _next(self, seat: int) -> int | None:
        players = len(self.hands)
        clockwise = ((seat + step) % players + 1 for step in range(players))
        return next((other for other in clockwise if self.hands[other]), None)
