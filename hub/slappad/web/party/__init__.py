"""A kiosk's two pages for phones: the guest's and the host's."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from slappad.scores.keeper import ScoreKeeper
from slappad.table.directors.kiosk import Kiosk
from slappad.web.party.keys import HostKeys


@dataclass(frozen=True)
class Party:
    """What those pages may use of a kiosk, beyond its `HubControls`. Use it on the event loop."""

    kiosk: Kiosk
    scores: ScoreKeeper
    keys: HostKeys
    #: A verdict may be moments away.
    is_busy: Callable[[], bool]
    can_shut_down: bool
    #: Raises `UserError` if it cannot.
    shut_down: Callable[[], Awaitable[None]]
