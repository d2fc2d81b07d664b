"""What tables send each other about the scores, and its limits."""

import unicodedata
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from slappad.errors import printable
from slappad.schema import LONGEST_NAME
from slappad.scores.tables import SHARED_ID, shared_id
from slappad.table.news import GameResult, PlayerResult

LARGEST_MESSAGE = 256 * 1024
MOST_GAMES = 500
MOST_PLAYERS = 8
MOST_REACTIONS = 1000
MOST_SLIPS = 10_000
SLOWEST_MS = 3_600_000
OLDEST_S = 4_000_000_000
#: Games are sorted by a key of 62 bits, and compared in groups that share its first 8.
GROUPS, GROUP_SHIFT = 256, 54


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    if printable(text) != text or not text.strip() or len(text) > LONGEST_NAME:
        raise ValueError(f"a name has 1 to {LONGEST_NAME} characters, and no control character")
    return text


def _made_plain(text: str) -> str:
    return unicodedata.normalize("NFC", printable(text)).strip()[:LONGEST_NAME] or "?"


_Plain = Annotated[str, Field(max_length=LONGEST_NAME), AfterValidator(_plain)]
_Number = Annotated[int, Field(ge=0, lt=2**62)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False)


class SharedPlayer(_Strict):
    name: _Plain
    bot: bool
    won: bool
    reactions_ms: tuple[Annotated[float, Field(ge=0, le=SLOWEST_MS)], ...] = Field(max_length=MOST_REACTIONS)
    slips: int = Field(ge=0, le=MOST_SLIPS)
    stranger: bool = False


class SharedGame(_Strict):
    id: str = Field(pattern=SHARED_ID)
    game: _Plain
    players: tuple[SharedPlayer, ...] = Field(max_length=MOST_PLAYERS)
    #: How long ago it ended, if the sender can be sure. An age needs no two clocks to agree.
    age_s: float | None = Field(default=None, ge=0, le=OLDEST_S)

    @classmethod
    def of(cls, result: GameResult, age_s: float | None = None) -> Self:
        """Cut to the limits, since a game that others refused would keep the tables apart for good."""
        players = tuple(
            SharedPlayer(
                name=_made_plain(each.name),
                bot=bool(each.bot),
                won=bool(each.won),
                reactions_ms=tuple(ms for ms in each.reactions_ms if 0 <= ms <= SLOWEST_MS)[:MOST_REACTIONS],
                slips=min(max(each.slips, 0), MOST_SLIPS),
                stranger=bool(each.stranger),
            )
            for each in result.players[:MOST_PLAYERS]
        )
        return cls(id=shared_id(result.id), game=_made_plain(result.game), players=players, age_s=age_s)

    @property
    def result(self) -> GameResult:
        players = (
            PlayerResult(each.name, each.bot, each.won, each.reactions_ms, each.slips, each.stranger)
            for each in self.players
        )
        return GameResult(self.id, self.game, tuple(players))


class Summary(_Strict):
    """How many games a table has, and a checksum of which; and the same for tonight's."""

    games: _Number = 0
    checksum: _Number = 0
    tonight: _Number = 0
    tonight_checksum: _Number = 0


class _Message(_Strict):
    sender: str = Field(pattern=SHARED_ID)


class Have(_Message):
    kind: Literal["have"] = "have"
    summary: Summary


class Want(_Message):
    """Asks for a page of the games with keys from `start` on, in the groups whose checksums differ from these."""

    kind: Literal["want"] = "want"
    groups: tuple[_Number, ...] = Field(min_length=GROUPS, max_length=GROUPS)
    start: _Number


class Games(_Message):
    """Games that have just ended, or the page that a `Want` asked for."""

    kind: Literal["games", "page"]
    games: tuple[SharedGame, ...] = Field(max_length=MOST_GAMES)
    #: Where the next page starts, if there is one.
    next: _Number | None = None


Message = Have | Want | Games
_MESSAGES: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="kind")])


def parse_message(payload: bytes) -> Message:
    """Raises `ValueError`, with a short reason."""
    if len(payload) > LARGEST_MESSAGE:
        raise ValueError(f"it is larger than {LARGEST_MESSAGE // 1024} KiB")
    try:
        return _MESSAGES.validate_json(payload)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise ValueError(f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}".lstrip(": ")[:160]) from None
