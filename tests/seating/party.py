"""What guests and hosts do in several steps."""

from uuid import uuid4

from slappad.table.news import GameResult, PlayerResult

SHORT = "[slamwich]\ntime_limit_s = 12\n"
NAMED = SHORT + "[kiosk]\nguest_names = true\n"


def sit(table, guest, place):
    """`guest` is a phone, or a name for a new one."""
    phone = (table.phone(guest) if isinstance(guest, str) else guest).claim(place)
    table.press(place, then_ms=300)
    return phone


def playing(table, *names):
    phones = [sit(table, name, place) for place, name in enumerate(names, 1)]
    table.until("game")
    return phones


def queue(table, *names):
    return [table.phone(name).queue() for name in names]


def waiting(table):
    return [row["name"] for row in table.host.sees["queue"]]


def called(table, heading="Up next"):
    return table.until(lambda: table.screen == "join" and table.view.heading == heading)


def earlier_game(table, winner, *losers):
    players = tuple(PlayerResult(name, False, name == winner, (), 0) for name in (winner, *losers))
    table._disk.scores.add(GameResult(str(uuid4()), "slamwich", players), lambda: None)
    return table.wait_for_disk()


def results(table):
    """Each name's wins and games."""
    return {row.name: (row.wins, row.games) for row in table.scores.all_time}


def told(phone):
    return phone.sees["note"] and phone.sees["note"]["told"]
