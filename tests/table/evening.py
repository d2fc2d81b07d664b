"""Kiosks at some point of an evening, and what their screens say."""

from slappad.testing import VirtualTable

#: So that a whole game is soon played.
SHORT = "[slamwich]\ntime_limit_s = 20\n"


def in_game(*places, settings="", style=None, **options):
    table = VirtualTable(settings=settings + SHORT, **({"players": 4} | options)).join(*(places or (1, 2)))
    if style:
        while table.until("menu").view.title != "Style":
            table.wait(500)
        table.choose(style, (places or (1,))[0])
    return table.until("game")


def won(table, winner=1):
    """Played to the moment that the winner's screen appears."""
    people = [seat for seat, player in enumerate(scene(table).players, 1) if player.place]
    table.play({seat: 300 if seat == winner else 900 for seat in people})
    if table.view.prompt == "Slap to keep the score":
        table.press(scene(table).players[winner - 1].place, then_ms=100)
    assert (table.screen, table.view.winner) == ("game over", winner)
    return table


def prompted(table):
    return table.until(lambda: table.screen == "game over" and table.view.prompt)


def paused(table, place=1):
    table.press(place, 2, held_ms=3000, then_ms=3600)
    assert table.screen == "paused"
    return table


def slap_twice(table, place):
    return table.press(place, then_ms=400).press(place)


def scene(table):
    return table._screen.scene


def seated(table):
    return [player.place for player in scene(table).players]


def names(table):
    return [player.name for player in scene(table).players]


def labels(table):
    return [option.label for option in table.until("menu").view.options]
