"""kill -9, at moments that catch the record and the scores in every state."""

import multiprocessing
from itertools import count

import pytest

from slappad.engine.chance import Chance
from slappad.records.record import parse_record
from slappad.records.replay import Replay
from tests.records.kiosks import carry_on, games_scored, kiosk_in, replayed

pytestmark = pytest.mark.slow

SHORT_GAMES = "[slamwich]\ntime_limit_s = 12\n[spit]\nrounds = 1"


def play_until_killed(folder, seed, progress):
    kiosk = kiosk_in(folder, SHORT_GAMES, seed=seed)
    progress.send(None if kiosk.screen in ("title", "join") else kiosk.screen == "paused" and kiosk.state)
    games = Chance(seed, "games")
    for _ in count():
        carry_on(kiosk, games, seconds=2)
        progress.send(None)
        # Virtual time would otherwise leave the writer many games behind.
        kiosk.wait_for_disk()


def state_on_disk(folder):
    """Of the newest game, if it is unfinished."""
    newest = max((folder / "records").glob("*.jsonl"), default=None)
    whole_lines = newest.read_text().rpartition("\n")[0] if newest else ""
    if not whole_lines:
        return None
    replay = Replay(parse_record(whole_lines, newest.name))
    list(replay.run(settle=False))
    return None if replay.match.game.winner else replay.match.game.state()


def test_after_100_kills_every_game_resumed_where_it_was_and_was_counted_once(tmp_path):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.records.test_kills"])
    chance, resumed = Chance(1, "kills"), 0
    for seed in range(100):
        expected = state_on_disk(tmp_path)
        progress, theirs = context.Pipe(duplex=False)
        kiosk = context.Process(target=play_until_killed, args=(tmp_path, seed * 100, theirs))
        kiosk.start()
        theirs.close()
        try:
            assert progress.recv() == expected
            for _ in range(chance.pick(range(12))):
                progress.recv()
            progress.poll(chance.between(0, 0.004))
        finally:
            kiosk.kill()
            kiosk.join()
        resumed += expected is not None
    with kiosk_in(tmp_path, SHORT_GAMES) as last:
        pass
    records = [path for path in (tmp_path / "records").glob("*.jsonl") if b"\n" in path.read_bytes()]
    finished = sum(replayed(path)["winner"] is not None for path in records)
    assert resumed > 50
    assert games_scored(last) == finished >= len(records) - 1 > 20
