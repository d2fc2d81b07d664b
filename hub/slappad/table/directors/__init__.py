"""The order of the stages, for `slappad play` and for the kiosk."""
