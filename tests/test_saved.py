import asyncio
from queue import SimpleQueue

import pytest

from slappad import saved
from slappad.saved import Saver, read_saved
from slappad.schema import Model


class Count(Model):
    count: int


def test_changes_that_come_together_are_looked_at_once_and_closing_saves_them(tmp_path):
    looks = []

    async def change():
        saver = Saver(tmp_path / "count.json", "the count")
        for _ in range(3):
            saver.save_soon(lambda: looks.append(1) or Count(count=7))
        saver.close()

    asyncio.run(change())
    assert (read_saved(tmp_path / "count.json", Count, ""), looks) == (Count(count=7), [1])


def test_it_tries_again_until_the_disk_takes_it(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(saved, "RETRY_S", 0.001)
    faults, in_the_way = SimpleQueue(), tmp_path / "data"
    in_the_way.touch()
    saver = Saver(in_the_way / "count.json", "the count", faults.put)
    saver.save(Count(count=1))
    assert faults.get(timeout=10) == faults.get(timeout=10) == Count(count=1)
    in_the_way.unlink()
    while faults.get(timeout=10):
        pass
    assert read_saved(in_the_way / "count.json", Count, "") == Count(count=1)
    saver.close()
    assert caplog.text.count("cannot save the count") == 1


@pytest.mark.parametrize("data", [None, b"", b"[]", b'{"count": "many"}', b"[" * 100_000, b" " * 300_000], ids=range(6))
def test_a_file_that_cannot_be_used_is_logged_and_a_missing_one_is_not(data, tmp_path, caplog):
    if data is not None:
        (tmp_path / "count.json").write_bytes(data)
    assert read_saved(tmp_path / "count.json", Count, "It starts at 0.") is None
    assert ("It starts at 0." in caplog.text) == (data is not None)
