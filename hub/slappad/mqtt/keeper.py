"""The score keeper of tables that share a broker."""

from slappad.mqtt.sharing import SharedKeeper

__all__ = ["SharedKeeper"]
