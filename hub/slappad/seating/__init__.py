"""Who is where at a kiosk, as one pure value. `places.py` has the invariants, and every transition of a place."""
