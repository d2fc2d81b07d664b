import asyncio
from types import SimpleNamespace

import pytest

from slappad.app import parts


@pytest.mark.parametrize(("is_racing", "waits"), [(False, 1), (True, 2)])
def test_the_records_writer_waits_out_a_race_but_only_once(monkeypatch, is_racing, waits):
    timers, woken = [], []
    monkeypatch.setattr(asyncio, "get_running_loop", lambda: SimpleNamespace(call_later=lambda _, f: timers.append(f)))
    parts._between_races(SimpleNamespace(is_about_to_turn=lambda: is_racing), lambda: woken.append(len(timers)))
    for timer in timers:
        timer()
    assert woken == [waits]
