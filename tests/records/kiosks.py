"""What the tests of records ask of the kit's kiosk, again and again."""

from slappad.records.record import read_record
from slappad.records.replay import Replay
from slappad.testing import VirtualTable

GUESTS = {1: 400, 2: 500}


def kiosk_in(folder, settings="", cap=None, seed=1):
    kiosk = VirtualTable(folder=folder, settings=settings, seed=seed)
    if cap:
        # The settings allow none under a megabyte.
        kiosk._disk.record_folder.cap_bytes = cap
    return kiosk


def start(kiosk, game="Slamwich"):
    return kiosk.join(1, 2).choose(game).until("game")


def carry_on(kiosk, chance, seconds):
    """Play the game that is on, or else a new one, for a while."""
    if kiosk.screen == "paused":
        kiosk.wait(500).press(1).until("game")
    # Whoever had joined before a restart is still in.
    elif kiosk.until(lambda: kiosk.screen in ("title", "game")).screen == "title":
        start(kiosk, chance.pick(["Slamwich", "Spit"]))
    return kiosk.play(GUESTS, seconds=seconds)


def notices(kiosk):
    """Two take turns."""
    return {kiosk.notice, kiosk.wait(3000).notice} - {""}


def games_scored(kiosk):
    return kiosk.scores.all_time[0].games if kiosk.scores.all_time else 0


def replayed(path):
    replay = Replay(read_record(path))
    list(replay.run())
    assert replay.difference is None
    return replay.match.game.state()
