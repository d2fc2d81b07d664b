from queue import SimpleQueue

import pytest

from slappad import saved
from slappad.saved import Saver, read_saved
from slappad.schema import Model


class Count(Model):
    count: int


def test_the_newest_value_is_on_the_disk_after_catching_up_or_closing(tmp_path):
    saver = Saver(path := tmp_path / "count.json", "the count")
    for finish, counts in ((lambda: saver.catch_up(10), (1, 2)), (saver.close, (3, 4))):
        for count in counts:
            saver.save(Count(count=count))
        finish()
        assert read_saved(path, Count, "") == Count(count=counts[-1])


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
