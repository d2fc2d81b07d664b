"""The host's PIN, and what the host can do."""

import asyncio
import csv
import json
import re
import subprocess

import aiohttp
import pytest

from slappad import config
from slappad.appliance import power
from slappad.config.show import as_toml
from slappad.errors import UserError
from slappad.web.party.host_door import LONGEST_CROWD_WAIT_S, LONGEST_WAIT_S, WrongPins
from tests.web.client import hung_up, on_a_loop, until
from tests.web.live import SLAPPAD
from tests.web.party.kiosk import NAMES, PARTY, PIN, wifi


def listed(*names):
    return lambda rows: tuple(row["name"] for row in rows) == names


@pytest.mark.parametrize(
    ("written", "pin"), [("0042", "0042"), ("0042 # mine", "0042"), ("123456", "123456"), ("'00 42'", "0042")]
)
def test_a_pin_is_read_as_it_was_meant_and_never_printed(written, pin):
    settings = config.parse(f"[kiosk]\nhost_pin = {written}\n")
    assert settings.kiosk.host_pin.get_secret_value() == pin
    shown = "\n".join(as_toml(settings))
    assert pin not in shown + repr(settings) and "# host_pin is set, but never shown" in shown


@pytest.mark.parametrize("written", ["987", "'9876x'", "9876.5", "-9876", "[9876]", "9876 5432", "'9876", "9876" * 4])
def test_a_bad_pin_is_refused_without_being_quoted(written):
    with pytest.raises(UserError, match=r"4 to 12 digits|line 2") as refusal:
        config.parse(f"[kiosk]\nhost_pin = {written}\n")
    assert "987" not in str(refusal.value)


def test_a_made_pin_is_in_the_log_and_not_among_the_events():
    command = [*SLAPPAD, "kiosk", "--sim", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as hub:
        try:
            assert json.loads(hub.stdout.readline())["event"] == "ready"
            assert re.fullmatch(r"Its PIN is \d{6}\.\n", next(line for line in hub.stderr if "PIN" in line))
        finally:
            hub.terminate()
        assert "PIN" not in hub.stdout.read()


@on_a_loop
async def test_a_made_pin_is_on_the_panel_and_reaches_no_tv_or_phone(start):
    async with wifi(kiosk := start(NAMES)) as at:
        pin = kiosk.scene.pin
        await until(lambda: kiosk.web._latest_frame and kiosk.web._latest_frame[0].pin)
        tv, phone, host = await at.open(await at.browser(2), "tv/socket"), await at.phone("Ada"), await at.host(pin)
        await tv.sees("scene", kind="prompt")
        await host.ask(action="mute")
        await tv.sees("scene", muted=True)
        assert "frame" not in tv.state and pin not in json.dumps([tv.state, phone.state, host.state])


def test_the_panel_shows_no_pin_from_the_settings_and_none_without_a_network(start):
    for settings in (PARTY, NAMES.replace("network = true", "network = false")):
        kiosk = start(settings)
        assert kiosk.scene.pin == ""
        kiosk.close()


@on_a_loop
async def test_nothing_of_the_hosts_is_open_without_the_pin_or_after_signing_out(start):
    async with wifi(start()) as at:
        guest, host = await at.browser(), await at.host()
        assert await at.status(guest, "host/scores.csv", cookies={"slappad_host": "0" * 32}) == 401
        with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
            await at.open(guest, "host/socket")
        for body, status in ((b"\xff", 400), (b'{"pin": []}', 400), (b"[" * 4000, 400), (b"1" * 5000, 413)):
            assert await at.status(guest, "host/sign-in", "POST", data=body) == status
        cookies = {cookie.key: cookie.value for cookie in host.http.cookie_jar}
        assert await at.status(host.http, "host/sign-out", "POST") == 200
        assert await at.status(guest, "host/scores.csv", cookies=cookies) == 401
        assert await hung_up(host.socket)


@on_a_loop
async def test_a_guesser_is_slowed_and_the_host_is_not(start, monkeypatch):
    monkeypatch.setattr("slappad.web.party.host_door.monotonic", lambda: 0)
    async with wifi(start()) as at:
        signed_in, eve = await at.host(), await at.browser(2)
        tries = await asyncio.gather(*(at.try_pin(eve, f"{number:04}") for number in range(10)))
        assert sorted(tries) == [403] * 3 + [429] * 7
        assert await at.try_pin(eve, PIN) == 429
        assert await at.try_pin(await at.browser(3), PIN) == 200
        await signed_in.ask(action="mute")
        await signed_in.sees("party", muted=True)


@pytest.mark.parametrize(
    ("addresses", "most_an_hour", "longest_s"), [(1, 70, LONGEST_WAIT_S), (250, 3100, LONGEST_CROWD_WAIT_S)]
)
def test_guesses_are_few_however_many_addresses_they_come_from(addresses, most_an_hour, longest_s):
    wrong, guesses = WrongPins(), 0
    for second in range(3600):
        for address in map(str, range(addresses)):
            while not wrong.wait_s(address, second):
                wrong.wrong(address, second)
                guesses += 1
    assert guesses <= most_an_hour
    assert wrong.wait_s("host", 3600) == 0
    wrong.wrong("host", 3600)
    assert wrong.wait_s("host", 3600 + longest_s) == 0


@on_a_loop
async def test_the_host_runs_the_queue_the_game_and_the_night(start):
    async with wifi(kiosk := start()) as at:
        host = await at.host()
        assert "A final needs" in await host.refused(action="final")
        kiosk.deal("Di", "Ed")
        for name in ("Ada", "Bob", "Cy"):
            await (phone := await at.phone(name)).ask(action="queue")
            await phone.sees("you", position=bool)
        await host.ask(move={"name": "Cy", "index": 0})
        await host.ask(remove="Ada")
        await host.sees("party", queue=listed("Cy", "Bob"), game=lambda game: game["players"] == ["Di", "Ed"])
        kiosk.score("Cy", "Bob")
        await host.ask(action="final")
        await phone.sees("you", finalist=True)
        await host.ask(action="no-final")
        await host.ask(action="quit")
        await host.sees("party", game=None, finalists=[])
        await host.done(action="new-night")
        await phone.sees("you", name=None, released=False)
        assert kiosk.party.scores.catch_up(60)
        assert kiosk.do(lambda: (len(kiosk.kiosk.scores.tonight), len(kiosk.kiosk.scores.all_time))) == (0, 2)


@on_a_loop
async def test_the_host_renames_merges_hides_and_frees(start):
    async with wifi(kiosk := start()) as at:
        host, ada, typo, rude = await at.host(), *[await at.phone(name) for name in ("Ada", "Aad", "Bum")]
        kiosk.score("Ada", "Bum")
        kiosk.score("Aad", "Bum")
        assert "somebody already" in await host.refused(rename={"old": "Aad", "new": "ada"})
        assert "at most 20" in await host.refused(rename={"old": "Aad", "new": "a" * 21})
        await host.done(merge={"old": "Aad", "new": "ada"})
        await typo.sees("you", name=None, released=True)
        await host.done(rename={"old": "Ada", "new": "=Zoë()"})
        await ada.sees("you", name="=Zoë()", results=lambda own: own and own["tonight"]["standing"]["wins"] == 2)
        await host.done(hide="Bum")
        await rude.sees("you", name=None, released=True)
        assert "Choose another" in await rude.refused(name="BUM")
        text = (await (await host.http.get(kiosk.url + "host/scores.csv")).read()).decode("utf-8-sig")
        assert {(row["name"], row["wins"]) for row in csv.DictReader(text.splitlines())} == {("'=Zoë()", "2")}
        await host.done(unhide="Bum")
        await host.done(free="=Zoë()")
        await typo.ask(name="=Zoë()")
        await typo.sees("you", name="=Zoë()", released=False)
        await host.sees("names", names=lambda rows: listed("=Zoë()", "Bum")(rows) and not rows[1]["hidden"])


@on_a_loop
async def test_a_hidden_name_is_listed_however_many_others_there_are(start, monkeypatch):
    monkeypatch.setattr("slappad.web.party.host_page.MOST_NAMES", 2)
    async with wifi(kiosk := start()) as at:
        kiosk.score("Ada", "Bob", "Cy")
        await (host := await at.host()).done(hide="Rude")
        await host.sees("names", names=listed("Ada", "Bob", "Rude"))


@on_a_loop
async def test_shutting_down_is_asked_for_and_a_refusal_is_passed_on(start, monkeypatch):
    async def refuse():
        raise UserError("The Pi refused.")

    monkeypatch.setattr(power, "can_shut_down", lambda: True)
    monkeypatch.setattr(power, "shut_down", refuse)
    async with wifi(start()) as at:
        host = await at.host()
        assert await host.refused(action="shut-down") == "The Pi refused."
        assert "off" in host.state
