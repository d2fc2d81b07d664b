"""A whole table on virtual time, for the tests of games and of programs that build on slappad."""

from slappad.testing._game_check import check_game
from slappad.testing._table import VirtualTable

__all__ = ["VirtualTable", "check_game"]
