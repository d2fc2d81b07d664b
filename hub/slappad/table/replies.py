"""What the table says to a slap that the screen itself does not answer."""

from enum import StrEnum
from typing import NamedTuple


class Answer(StrEnum):
    """Each value is what the screens say, once it has the name at that place."""

    JOINED = "{} is in"
    BOOKED = "{} plays next"
    KEPT = "Kept for {}"
    FINAL_FIRST = "The final is next"
    READY = "{} is ready"
    WAIT = "One moment, {}"
    HANDS_OFF = "Hands off, {}"
    UP_TO = "It is up to {}"
    PAUSES_TOO_MUCH = "No more pauses, {}"


class Reply(NamedTuple):
    place: int
    answer: Answer
