"""Buzz! handsets, arcade encoders, gamepads and keyboards, through Linux's /dev/input."""
