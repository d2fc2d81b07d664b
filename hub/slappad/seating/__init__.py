"""Who is where at a kiosk, as one pure value. `places.py` has the invariants, and every transition of a place."""

from slappad.seating.places import Claim, Place, State
from slappad.seating.value import NIGHT_GAP_S, Deal, Guest, Note, Seating, Told

__all__ = ["NIGHT_GAP_S", "Claim", "Deal", "Guest", "Note", "Place", "Seating", "State", "Told"]
