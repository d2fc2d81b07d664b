"""What the panel shows of a pile game in either layout."""

from collections.abc import Callable

from PIL.Image import Image

from slappad.display.canvas import DARK, Canvas
from slappad.display.font import TINY
from slappad.display.roster import Roster
from slappad.display.seats import Caption, Seat, explain, explanation, with_explanations
from slappad.pile.events import Claim, Slipped, Took
from slappad.pile.patterns import label
from slappad.pile.view import PileGameView

Picture = Callable[[str, int], Image]


class Wording:
    """A game may have words of its own."""

    DUE, DUE_TAG, CHALLENGE_WON, MUZZLED = "{} will take it…", "paid!", "Challenge won", "No challenges in a ban"

    def news(self, view: PileGameView, roster: Roster, width: int) -> Caption | None:
        """The line to show, unless play is simply going on."""
        if view.take:
            return Caption(_how_taken(view, view.take, roster, width))
        if why := explanation(view):
            return why
        if view.slip:
            return Caption(_slip(view.slip, roster))
        if view.too_late:
            return Caption(f"{roster.name(view.too_late)} was too late")
        if view.muzzled:
            return Caption(self.MUZZLED)
        return self.debt(view, roster) or (Caption("Level! Next take wins") if view.seconds_left == 0 else None)

    def debt(self, view: PileGameView, roster: Roster) -> Caption | None:
        if not view.muncher_owner:
            return None
        owner = roster.name(view.muncher_owner)
        return Caption(f"{roster.name(view.turn)} owes {view.owed} to {owner}" if view.turn else self.DUE.format(owner))

    def heading(self, take: Took) -> str:
        unslapped = self.CHALLENGE_WON if take.claim is Claim.MUNCHER else "Last card"
        return f"{label(take.pattern) if take.pattern else unslapped}!"


def lay(canvas: Canvas, card: Image, x: int, y: int, is_penalty: bool) -> None:
    """A penalty card has a tag at its foot, so that a pattern which it made is not taken for the one slapped."""
    canvas.stamp(card, x, y)
    if is_penalty:
        x, y = x + (card.width - 19) // 2, y + card.height - 7
        canvas.fill(x, y, 19, 7, DARK)
        canvas.text("slip", y + 2, [TINY], x=x, width=19)


def seats(view: PileGameView, line: Caption) -> list[Seat]:
    """A count is lit on the player's turn."""

    def seat(number: int, count: int) -> Seat:
        if number in view.out:
            return Seat(None)
        flips = view.ban_flips[number - 1] if view.ban_flips else 0
        return Seat(count, number == view.turn, f"ban {flips or ''}".strip() if number in view.locked else "")

    return with_explanations([seat(*each) for each in enumerate(view.counts, 1)], view, line)


def clock(view: PileGameView) -> str:
    return "" if view.seconds_left is None else "{}:{:02}".format(*divmod(view.seconds_left, 60))


def _how_taken(view: PileGameView, take: Took, roster: Roster, width: int) -> str:
    if verdict := view.verdict or take.verdict:
        return explain(verdict, roster, width)
    if view.doubt:
        return "In doubt! A slap may be lost"
    return "Nobody slapped in time" if take.claim is Claim.MUNCHER else "Nobody has a card to flip"


def _slip(slip: Slipped, roster: Roster) -> str:
    if slip.forgiven:
        return f"Oops, {roster.name(slip.seat)}! No card lost"
    reason = "too soon" if slip.early else slip.words.lower()
    return f"{roster.name(slip.seat)} {'mashes' if slip.ban_flips else 'slips'}: {reason}"
