"""What a kiosk remembers of its guests and its host."""

import errno
import json
from dataclasses import replace
from pathlib import Path

import pytest

from slappad import config, saved
from slappad.app import party
from slappad.config import data_folder
from slappad.scores.night import Moment
from tests.web.client import on_a_loop, until
from tests.web.party.kiosk import NAMES, PARTY, PIN, wifi

EVENING = Moment(1e9, "first boot", 100)
A_BLIP_LATER = Moment(1e9 + 60, "second boot", 30)


@pytest.fixture
def path():
    return data_folder(config.parse("")) / party.FILE_NAME


@pytest.fixture
def set_clock(monkeypatch):
    def set_to(moment):
        monkeypatch.setattr(Moment, "now", lambda: moment)

    set_to(EVENING)
    return set_to


async def cut_power(kiosk, path, is_saved):
    """Only what had been written by now is kept."""
    await until(lambda: path.exists() and is_saved(json.loads(path.read_text())))
    written = path.read_bytes()
    kiosk.close()
    path.write_bytes(written)


async def first_half(at, path):
    at.kiosk.deal("Di", "Ed")
    ada, host = await at.phone("Ada"), await at.host(at.kiosk.party.keys.made_pin or PIN)
    await ada.ask(action="queue")
    await cut_power(at.kiosk, path, lambda file: file["seating"]["queue"] and file["keys"]["sessions"])
    return ada.http, host.http


@on_a_loop
async def test_guests_their_queue_and_the_host_outlast_a_power_cut(start, path, set_clock):
    async with wifi(first := start(NAMES)) as at:
        pin = first.scene.pin
        ada, host = await first_half(at, path)
        secrets = [cookie.value for http in (ada, host) for cookie in http.cookie_jar]
        assert len(secrets) == 2 and not any(secret in path.read_text() for secret in (*secrets, f'"{pin}"'))
        assert path.stat().st_mode & 0o777 == 0o600
        set_clock(A_BLIP_LATER)
        at.kiosk = start(NAMES)
        assert at.kiosk.scene.pin == ""
        await (await at.phone(http=ada)).sees("you", name="Ada", position=1)
        await (await at.open(host, "host/socket")).sees("party", in_doubt=False)
        for either in (pin, at.kiosk.party.keys.made_pin):
            assert await at.try_pin(await at.browser(), either) == 200


@on_a_loop
async def test_last_weeks_guests_and_pin_are_gone(start, path, set_clock):
    async with wifi(start(NAMES)) as at:
        ada, host = await first_half(at, path)
        set_clock(replace(A_BLIP_LATER, wall_s=1e9 + 7 * 86_400))
        at.kiosk = start(NAMES)
        assert at.kiosk.scene.pin
        assert (await (await at.phone(http=ada)).sees("you"))["name"] is None
        assert await at.status(host, "host/scores.csv") == 401


@on_a_loop
async def test_with_no_clock_the_guests_stay_in_doubt_until_somebody_says(start, path, set_clock):
    async with wifi(start()) as at:
        await first_half(at, path)
        set_clock(replace(A_BLIP_LATER, trusted=False))
        at.kiosk = start()
        await at.phone("Bob")
        at.kiosk.close()
        at.kiosk = start()
        host = await at.host()
        await host.sees("party", in_doubt=True)
        await host.ask(action="keep-night")
        await host.sees("party", in_doubt=False)
        at.kiosk.close()
        seating = start().kiosk.seating
        assert (seating.in_doubt, seating.names(seating.queue)) == (False, ("Ada",))


@on_a_loop
async def test_a_new_pin_in_the_settings_signs_the_host_out(start, path):
    async with wifi(start()) as at:
        _, host = await first_half(at, path)
        assert json.loads(path.read_text())["keys"]["pins"] == []
        at.kiosk = start(PARTY.replace(PIN, "9999"))
        assert await at.status(host, "host/scores.csv") == 401
        assert await at.try_pin(host, PIN) == 403


NOT_LISTED = b'{"seating": {"places": {}, "queue": [7]}}'


@pytest.mark.parametrize(
    "text",
    [b"", b"\xff\x00", b"[" * 99_999, b"[]", b'{"guests": {"queue": [3]}}', b'{"version": 3}', NOT_LISTED],
    ids=len,
)
def test_a_damaged_file_is_named_and_stops_nothing(slappad_table, tmp_path, text, caplog):
    (path := tmp_path / party.FILE_NAME).write_bytes(text)
    assert slappad_table(folder=tmp_path).screen == "title"
    assert str(path) in caplog.text


@on_a_loop
async def test_a_full_disk_is_shown_and_the_guests_are_saved_once_there_is_room(start, path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    really_replace = saved.replace_file
    monkeypatch.setattr(saved, "replace_file", full)
    monkeypatch.setattr(saved, "RETRY_S", 0.05)
    async with wifi(start()) as at:
        host = await at.host()
        await at.phone("Ada")
        await host.sees("party", notice="Guests not saved")
        monkeypatch.setattr(saved, "replace_file", really_replace)
        await host.sees("party", notice="")
        assert "Ada" in path.read_text()


@on_a_loop
async def test_a_version_1_file_opens_whole(start, path, set_clock):
    path.parent.mkdir(parents=True)
    path.write_bytes(Path(__file__).with_name("guests-version-1.json").read_bytes())
    async with wifi(start(NAMES)) as at:
        (http := await at.browser()).cookie_jar.update_cookies({"slappad_phone": "a" * 32, "slappad_host": "b" * 32})
        await (await at.phone(http=http)).sees("you", name="Zoë", position=1)
        assert await at.status(http, "host/scores.csv") == 200
        assert await at.try_pin(http, "123456") == 200
