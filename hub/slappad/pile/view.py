"""What a pile game shows."""

from dataclasses import dataclass

from slappad.engine.view import GameView
from slappad.pile.events import Slipped, Took


@dataclass(frozen=True, slots=True, kw_only=True)
class PileGameView(GameView):
    #: Up to `depth` cards, top card last.
    top: tuple[str, ...] = ()
    depth: int = 3
    #: Those of `top` that are penalty cards, by how far down they are: 0 is the top card.
    penalties: tuple[int, ...] = ()
    #: Whether a pattern needs the pile's first card; and that card, once it has left `top`. Shown twice, it would look
    #: like a match.
    needs_first: bool = False
    first: str | None = None
    pile_size: int = 0
    #: How many cards have been laid on top so far: it tells a new card from an equal one.
    laid: int = 0
    out: tuple[int, ...] = ()
    #: Whose challenge is open, and the flips that `turn` still owes it. It is due when nobody has the turn.
    muncher_owner: int | None = None
    owed: int = 0
    #: The take whose verdict is up. `verdict` gains the later slaps; `take.verdict` does not.
    take: Took | None = None
    #: The cards of `take.top` that made its pattern, by how far down they are.
    matched: tuple[int, ...] = ()
    #: The latest slip, until the next flip or take. Play goes on meanwhile, so the cards must stay in sight.
    slip: Slipped | None = None
    #: A seat whose slap just missed a covered pattern.
    too_late: int | None = None
    #: A seat whose challenge card, just flipped, opens nothing because they are sitting out.
    muzzled: int | None = None
    #: For each seat, the coming flips that it sits out for mashing.
    ban_flips: tuple[int, ...] = ()
    #: In a timed game. At 0 the players are level and the next take decides.
    seconds_left: int | None = None
