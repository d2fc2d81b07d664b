"""A disk that is mended while the kiosk stands idle."""

import json
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from slappad.records import keeper
from slappad.testing import _disk
from tests import needs
from tests.pads.board.pretend import wait_for
from tests.records.kiosks import GUESTS, games_scored, kiosk_in, notices, replayed, start

pytestmark = pytest.mark.slow


def small_disk(folder):
    """In a mount namespace of its own. Returns the folder of records."""
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "data", folder], check=True)
    for name in ("RecordKeeper", "ScoreKeeper"):
        setattr(_disk, name, partial(getattr(_disk, name), retry_s=0.05))
    return Path(folder, "data/records")


def restart_before_it_is_mended(folder, spoil, mend):
    records = small_disk(folder)
    with kiosk_in(records.parent) as hub:
        start(hub).play(GUESTS, seconds=5)
    (path,) = records.glob("*.jsonl")
    # What a write leaves when the room runs out.
    with path.open("a") as file:
        file.write('{"ms": 99')
    subprocess.run(spoil, shell=True, cwd=folder, stderr=subprocess.DEVNULL)
    with kiosk_in(records.parent) as hub:
        hub.wait(500).press(1).until("game").play(GUESTS, seconds=5).wait_for_disk()
        fault = min(notices(hub))
        wait_for(lambda: subprocess.run(mend, shell=True, cwd=folder).returncode == 0)
        wait_for(lambda: not notices(hub))
        won = hub.play(GUESTS).wait_for_disk().state
    assert replayed(path) == won and won["winner"]
    assert path.with_suffix(".damaged").read_text().endswith('{"ms": 99')
    print(json.dumps([fault, games_scored(hub)]))


def play_until_it_is_mended(folder, spoil, mend):
    """A game is won and another given up, and then the disk is mended."""
    records = small_disk(folder)
    with kiosk_in(records.parent) as hub:
        start(hub).play(GUESTS, seconds=5).wait_for_disk()
        subprocess.run(spoil, shell=True, cwd=folder, stderr=subprocess.DEVNULL)
        won = hub.play(GUESTS).state
        hub.wait(2100).press(1).press(2).until("game").play(GUESTS, seconds=10).command("quit").wait_for_disk()
        faults = notices(hub)
        assert len(faults) == 2
        wait_for(lambda: subprocess.run(mend, shell=True, cwd=folder).returncode == 0)
        wait_for(lambda: not notices(hub))
        first, second = sorted(records.glob("*.jsonl"))
        assert (replayed(first), replayed(second)["winner"]) == (won, None)
        assert not list((records / "open").glob("*.jsonl"))
    with kiosk_in(records.parent) as again:
        assert again.screen == "title"
    print(json.dumps([min(faults), games_scored(again)]))


@pytest.mark.parametrize(
    "disk",
    [
        ("cat /dev/zero > filler", "rm filler"),
        ("mount -o remount,bind,ro .", "mount -o remount,bind,rw ."),
    ],
    ids=["full", "read-only"],
)
@pytest.mark.parametrize("evening", [play_until_it_is_mended, restart_before_it_is_mended])
def test_the_notices_clear_by_themselves_and_nothing_is_lost(tmp_path, disk, evening):
    namespace = [needs.program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*namespace, "mount", "-t", "tmpfs", "data", tmp_path], capture_output=True).returncode:
        needs.missing("user namespaces")
    code = f"from tests.records.test_mending import *; {evening.__name__}{str(tmp_path), *disk}"
    told = subprocess.check_output([*namespace, sys.executable, "-c", code], cwd=Path(__file__).parents[2])
    assert json.loads(told) == ["Cannot save games", 1]


@pytest.mark.parametrize("restarted", [False, True])
def test_deleting_the_records_to_make_room_spares_the_game_that_is_on(tmp_path, restarted):
    if restarted:
        with kiosk_in(tmp_path) as hub:
            start(hub).play(GUESTS, seconds=10)
    with kiosk_in(tmp_path) as hub:
        (hub.wait(500).press(1).until("game") if restarted else start(hub)).play(GUESTS, seconds=10).wait_for_disk()
        shutil.rmtree(tmp_path / "records")
        assert notices(hub.wait_for_disk()) == notices(hub.play(GUESTS).wait_for_disk()) == set()
    (path,) = (tmp_path / "records").glob("*.jsonl")
    assert (replayed(path), games_scored(hub)) == (hub.state, 1)


def test_only_so_many_records_wait_in_memory(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(keeper, "MOST_UNSAVED_BYTES", 60_000)
    (tmp_path / "records").write_text("a file in the folder's way")
    with kiosk_in(tmp_path) as hub:
        start(hub)
        for _ in range(8):
            hub.play(GUESTS).wait(2100).press(1).press(2).until("game")
        hub.wait_for_disk()
        (tmp_path / "records").unlink()
    assert 30_000 < sum(path.stat().st_size for path in (tmp_path / "records").glob("*.jsonl")) < 62_000
    assert "record is dropped" in caplog.text
