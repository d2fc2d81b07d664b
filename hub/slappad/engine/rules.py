"""What the rules of every game have in common."""

from collections.abc import Mapping
from typing import ClassVar, Literal, Self

from slappad.schema import Millis, Model

Preset = Literal["classic", "party", "strict"]
Pace = Literal["normal", "slow"]
#: The pads that a place can have. Each game gives the first two names of its own.
MAIN_ROLES = ("pad1", "pad2")
COLUMN_ROLES = ("col1", "col2", "col3", "col4", "col5")


class Rules(Model):
    """Defaults are the classic game at normal pace. A value that was written out beats the preset and the pace."""

    PARTY: ClassVar[Mapping[str, object]] = {}
    STRICT: ClassVar[Mapping[str, object]] = {}
    SLOW: ClassVar[Mapping[str, object]] = {}
    #: For each rulebook, the values that keep its new rules out of older records, whatever their preset.
    BEFORE: ClassVar[Mapping[int, Mapping[str, object]]] = {}
    #: For each setting that the lobby offers, a sentence on each of its values.
    MEANINGS: ClassVar[Mapping[str, Mapping[str, str]]] = {}

    preset: Preset = "classic"
    pace: Pace = "normal"
    verdict_ms: Millis = 1500

    @property
    def wants_shouts(self) -> bool:
        return False

    def meanings(self, key: str) -> Mapping[str, str]:
        """The game's own words, or else those that suit any game."""
        usual = {
            "preset": {
                "classic": "The full game.",
                "party": "A short game." if self.PARTY else "The same as Classic, in this game.",
                "strict": "The printed rules, to the letter." if self.STRICT else "The same as Classic, in this game.",
            },
            "pace": {
                "normal": "The usual speed.",
                "slow": "More time for everyone." if self.SLOW else "The same as Normal, in this game.",
            },
        }
        return {**usual.get(key, {}), **self.MEANINGS.get(key, {})}

    def resolved(self, /, **choices: object) -> Self:
        """These rules with every value filled in, after `choices` made at the table."""
        chosen = self.parse(choices, "rules")
        given = self.model_dump(exclude_unset=True) | chosen.model_dump(exclude_unset=True)
        party = self.PARTY if given.get("preset") == "party" else {}
        strict = self.STRICT if given.get("preset") == "strict" else {}
        slow = self.SLOW if given.get("pace") == "slow" else {}
        return self.parse(type(self)().model_dump() | {**party, **slow, **strict, **given}, "rules")
