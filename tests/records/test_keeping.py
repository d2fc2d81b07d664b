"""Records on a disk that fills, and a hub that is killed."""

import errno
import os
import resource
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import pytest

from slappad.engine.chance import Chance
from slappad.records.record import parse_record
from slappad.records.replay import Replay
from slappad.table.scene import Paused
from tests.records.kiosks import GUESTS, games_scored, kiosk_in, notices, replayed, start


@pytest.mark.parametrize("game", ["Slamwich", "Spit"])
def test_replay_reproduces_a_live_game_exactly(game, tmp_path):
    with kiosk_in(tmp_path, "[table]\nhandicaps = 'auto'\n[pads]\nsensor = 'piezo'\ncrosstalk_ms = 9") as hub:
        start(hub, game).play(GUESTS, seconds=30).command("pause").wait(5000).command("resume")
        hub.until("game")
        hub.play(GUESTS)
    (path,) = (tmp_path / "records").glob("*.jsonl")
    assert hub.state["winner"]
    assert replayed(path) == hub.state


@pytest.mark.parametrize("game", ["Slamwich", "Spit"])
@pytest.mark.slow
def test_cut_off_at_50_random_bytes_a_game_comes_back_paused_and_is_counted_once(game, tmp_path):
    with kiosk_in(tmp_path / "whole") as hub:
        start(hub, game).play(GUESTS)
    (path,) = (tmp_path / "whole/records").glob("*.jsonl")
    data, chance = path.read_bytes(), Chance(1, "cuts")
    for number in range(50):
        # The last few fall among the lines around the win.
        cut = int(chance.between(data.index(b"\n"), len(data))) if number < 44 else len(data) - (number - 44) * 40
        folder = tmp_path / str(number)
        (folder / "records/open").mkdir(parents=True)
        (folder / "records/open" / path.name).touch()
        (folder / "records" / path.name).write_bytes(data[:cut] + b"\0" * 99 * (number % 3 == 0))
        # A last line that lacks only its newline counts, unless zeros follow it.
        expected = Replay(parse_record(data[: cut + (number % 3 != 0)].rpartition(b"\n")[0].decode(), "cut"))
        list(expected.run(settle=False))
        with kiosk_in(folder) as hub:
            if expected.match.game.winner is None:
                assert hub.view == Paused("Back again", "Slap: go on or new game")
                assert hub.state == expected.match.game.state()
                hub.wait(500).press(1).until("game")
                assert hub.play(GUESTS).screen == "game over"
        with kiosk_in(folder) as again:
            assert again.screen == "title"
        assert (games_scored(hub), games_scored(again)) == (1, 1)
        assert replayed(folder / "records" / path.name)["winner"]
        shutil.rmtree(folder)


def test_a_game_that_was_scored_just_before_the_crash_is_not_counted_again(tmp_path):
    with kiosk_in(tmp_path) as hub:
        start(hub).play(GUESTS)
    (tmp_path / "records/open/000001-slamwich.jsonl").touch()
    with kiosk_in(tmp_path) as again:
        pass
    assert (games_scored(again), list((tmp_path / "records/open").iterdir())) == (1, [])


def test_damage_in_the_middle_is_kept_and_the_game_goes_on_from_before_it(tmp_path):
    with kiosk_in(tmp_path) as hub:
        start(hub).play(GUESTS, seconds=60)
    path = tmp_path / "records/000001-slamwich.jsonl"
    damaged = path.read_bytes()[:3000] + b"\xff" * 512 + path.read_bytes()[3512:]
    path.write_bytes(damaged)
    with kiosk_in(tmp_path) as again:
        assert isinstance(again.view, Paused)
    assert path.with_suffix(".damaged").read_bytes() == damaged


@pytest.mark.parametrize("contents", [b"", b'{"slappad": 1, "ga', b"\0" * 4096, None])
def test_a_record_with_no_first_line_does_not_stop_the_kiosk(contents, tmp_path):
    (tmp_path / "records/open").mkdir(parents=True)
    (tmp_path / "records/open/000007-spit.jsonl").touch()
    if contents is not None:
        (tmp_path / "records/000007-spit.jsonl").write_bytes(contents)
    with kiosk_in(tmp_path) as hub:
        start(hub).play(GUESTS)
    assert games_scored(hub) == 1


@pytest.mark.parametrize("now_wired", ["", "[[player]]\npads = [5]\n[[player]]\npads = [6]"])
def test_a_game_that_the_wiring_can_no_longer_play_is_not_resumed(now_wired, tmp_path):
    with kiosk_in(tmp_path, "[[player]]\ncolumns = [4, 5, 6, 7, 8]\n[[player]]\ncolumns = [9, 10, 11, 12, 13]") as hub:
        start(hub, "Spit").wait(10_000)
    with kiosk_in(tmp_path, now_wired) as rewired:
        assert rewired.screen == "title"


@contextmanager
def files_limited_to(size):
    """The kernel then writes part of a line and fails, as it does on a full disk."""
    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_full_disk_stops_nothing_and_the_record_catches_up(tmp_path):
    with kiosk_in(tmp_path) as hub:
        start(hub)
        with files_limited_to(2500):
            hub.play(GUESTS, seconds=60)
            hub.wait_for_disk()
            assert "Cannot save games" in notices(hub)
        assert notices(hub.play(GUESTS).wait_for_disk()) == set()
    assert (replayed(tmp_path / "records/000001-slamwich.jsonl"), games_scored(hub)) == (hub.state, 1)


def test_a_read_only_disk_stops_nothing(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(Path, "mkdir", refuse)
    with kiosk_in(tmp_path / "read-only") as hub:
        assert start(hub).play(GUESTS).screen == "game over"
        assert ("Cannot save games" in notices(hub.wait_for_disk()), hub.scores.tonight[0].games) == (True, 1)


def test_a_stalled_disk_stops_nothing(tmp_path, monkeypatch):
    mended = Event()
    monkeypatch.setattr(os, "fsync", lambda _: mended.wait(60))
    with kiosk_in(tmp_path) as hub:
        assert start(hub).play(GUESTS).screen == "game over"
        mended.set()
    assert games_scored(hub) == 1


def test_the_oldest_records_go_to_keep_under_the_cap_and_other_files_stay(tmp_path):
    (tmp_path / "records").mkdir()
    (tmp_path / "records/the-great-final.jsonl").write_text("keep me")
    with kiosk_in(tmp_path, cap=60_000) as hub:
        start(hub)
        for _ in range(8):
            hub.play(GUESTS).wait(2100).press(1).press(2).until("game")
    kept = sorted((tmp_path / "records").glob("0*.jsonl"))
    assert 30_000 < sum(path.stat().st_size for path in kept) <= 60_000
    assert (kept[-1].name, games_scored(hub)) == ("000009-slamwich.jsonl", 8)
    assert (tmp_path / "records/the-great-final.jsonl").exists()


def test_one_game_cannot_outgrow_the_cap(tmp_path):
    with kiosk_in(tmp_path, cap=4000) as hub:
        start(hub).play(GUESTS, seconds=60)
        hub.wait_for_disk()
        assert notices(hub) == {"Record is full"}
        assert notices(hub.play(GUESTS).wait(60_000).wait_for_disk()) == set()
    path = tmp_path / "records/000001-slamwich.jsonl"
    assert (path.stat().st_size <= 4000, games_scored(hub)) == (True, 1)
    assert replayed(path)["winner"] is None
