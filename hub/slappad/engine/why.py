"""Why a hit did nothing or cost something: the reasons, their words, and how long the screens keep them up."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from slappad.units import MS

#: Long enough to read a short line. A longer one gets so much a letter.
SHOWN_NS, _LETTER_NS = 1500 * MS, 50 * MS
#: Nothing but a penalty displaces words sooner than this, so that a masher cannot make them flicker.
STEADY_NS = 750 * MS


class Why(StrEnum):
    """A reason. Its value ends a sentence in `replay`; `words` and `tag` are for its `Explanation`."""

    words: str
    tag: str
    _kind_of: str

    def __new__(cls, value: str, words: str = "", tag: str = "", kind_of: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_, member.words, member.tag, member._kind_of = value, words, tag, kind_of
        return member

    @property
    def broadly(self) -> "Why":
        """The wider reason that this is a case of, or else itself. One of the same enum is given by its name."""
        if isinstance(self._kind_of, Why):
            return self._kind_of
        return type(self)[self._kind_of] if self._kind_of else self


@dataclass(frozen=True, slots=True)
class Explanation:
    """What to tell one player about their hit. Draw it as "Red: " + `words`, and never over the cards."""

    seat: int
    #: Such as "not-their-turn": the `reason` in the event's JSON.
    reason: str
    #: Without the player's name: "Flipped out of turn". They outlast the moment, so they tell of the hit, not of now.
    words: str
    #: Up to five letters, to stand in for the seat's name where the words have no room: "wait".
    tag: str = "no"
    #: It cost a card, a lock or a turn. The rest did nothing, and give way to a verdict or a call.
    costly: bool = False

    @classmethod
    def of(cls, seat: int, reason: StrEnum, costly: bool = False) -> Self:
        """Any enum will do: without words of its own, its value is shown."""
        words, tag = (reason.words, reason.tag) if isinstance(reason, Why) else ("", "")
        # A game may have passed plain text, which has no name.
        key = getattr(reason, "name", reason).lower().replace("_", "-")
        return cls(seat, key, words or reason[:1].upper() + reason[1:], tag or "no", costly)


@dataclass(slots=True)
class _Posted:
    explanation: Explanation
    since_ns: int
    until_ns: int


class Explanations:
    """Those that are up: one for each seat at most."""

    def __init__(self) -> None:
        self._posted: list[_Posted] = []
        #: When the one at the front was put there.
        self._first_ns = 0

    def add(self, ns: int, new: Explanation) -> None:
        self._posted = posted = [each for each in self._posted if ns < each.until_ns]
        until_ns = ns + max(SHOWN_NS, len(new.words) * _LETTER_NS)
        was_first = False
        if old := next((each for each in posted if each.explanation.seat == new.seat), None):
            if old.explanation == new:
                old.until_ns = until_ns
                return
            was_first = old is posted[0]
            if not new.costly and (old.explanation.costly or ns < old.since_ns + STEADY_NS):
                return
            posted.remove(old)
        waits = posted and not new.costly and (posted[0].explanation.costly or ns < self._first_ns + STEADY_NS)
        if not waits or was_first:
            self._first_ns = ns
        posted.insert(1 if waits and not was_first else 0, _Posted(new, ns, until_ns))

    def withdraw(self, seat: int) -> None:
        """That player has since done something, so the words would seem to be about that."""
        self._posted = [each for each in self._posted if each.explanation.seat != seat]

    def clear(self) -> None:
        self._posted = []

    def at(self, now_ns: int) -> tuple[Explanation, ...]:
        return tuple(each.explanation for each in self._posted if now_ns < each.until_ns)

    def next_tick(self, now_ns: int) -> int | None:
        return min((each.until_ns for each in self._posted if now_ns < each.until_ns), default=None)
