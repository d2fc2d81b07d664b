"""The host's settings, on the real command."""

import asyncio
import tomllib

import aiohttp
import pytest
from playwright.sync_api import expect
from yarl import URL

from slappad import config
from slappad.cli.hosting import FileUpkeep
from slappad.plugins import GAMES
from tests.web.browser import PHONE, axe_faults
from tests.web.client import hear, on_a_loop
from tests.web.live import QUICK_KEYS, running

SETTINGS = f"""# Our table.
{QUICK_KEYS}
[Kiosk]
host_pin = 2468  # Granny's birthday
join_s = 1
choose_s = 600
style = "classic"  # We like long games.

# The end.
"""


@pytest.fixture(scope="module")
def kiosk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kiosk")
    with running(folder, f'store.folder = "{folder}"\n' + SETTINGS, "kiosk", "--players", "6") as url:
        yield url, folder / "settings.toml"


@on_a_loop
async def test_nothing_is_saved_without_the_pin_or_from_a_bad_request_or_over_a_broken_file(kiosk):
    url, path = kiosk
    before = path.read_text()
    async with aiohttp.ClientSession(url, cookie_jar=aiohttp.CookieJar(unsafe=True)) as http:

        async def save(body, **headers):
            async with http.post("/host/settings.json", data=body, headers=headers) as answer:
                return answer.status, await answer.text()

        assert (await save('{"sound": false}'))[0] == 401
        assert {(await http.get(f"/host/{name}.json")).status for name in ("settings", "doctor")} == {401}
        await http.post("/host/sign-in", json={"pin": "2468"})
        assert (await save('{"sound": false}', Origin="http://games.example"))[0] == 403
        for body, reason in {
            "[": "Not understood",
            '{"host_pin": "1111"}': 'unknown key "host_pin"',
            '{"games": []}': "at least one game",
            '{"games": ["spitt"], "sound": false}': 'Did you mean "spit"',
            '{"style": "long"}': "style: should be",
            f'{{"name": "{"x" * 99}"}}': "name:",
        }.items():
            status, text = await save(body)
            assert status == 400 and reason in text, text
        # `running` fails if this leaves a traceback in the log.
        _, dropped = await asyncio.open_connection("127.0.0.1", URL(url).port)
        cookie = "; ".join(f"{each.key}={each.value}" for each in http.cookie_jar)
        head = f"POST /host/settings.json HTTP/1.1\r\nHost: localhost\r\nCookie: {cookie}\r\nContent-Length: 99"
        dropped.write(f"{head}\r\n\r\n{{".encode())
        await asyncio.sleep(0.05)
        dropped.close()
        assert path.read_text() == before

        path.write_text(broken := before + "choose_s = = 3\n")
        status, text = await save('{"sound": false}')
        assert status == 409 and "settings.toml, line" in text and path.read_text() == broken
        path.write_text(before)
        assert (await (await http.get("/host/settings.json")).json())["sound"]
        assert len((await hear(await http.ws_connect("/socket"), "table"))["places"]) == 6


def test_the_host_changes_the_table_from_a_phone_and_the_file_keeps_its_comments(kiosk, visit):
    url, path = kiosk
    before, name = path.read_text(), 'Zoë\'s "den" 🎉'
    tv, pads, page = visit(f"{url}tv"), visit(url), visit(f"{url}host/settings", PHONE)
    page.get_by_label("PIN").fill("2468")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Settings").click()
    expect(page.locator("#findings")).to_contain_text("the kiosk is listening")
    expect(page.get_by_role("radio", name="Classic")).to_be_checked()
    for game in GAMES.keys() - {"spit"}:
        page.locator(f'[value="{game}"]').uncheck()
    page.get_by_role("radio", name="With kids").check()
    page.get_by_role("checkbox", name="Sound").uncheck()
    page.get_by_label("Name").fill(name)
    assert axe_faults(page) == []
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#done")).to_be_visible()

    text = path.read_text()
    assert [line[line.index("#") :] for line in text.splitlines() if "#" in line] == [
        line[line.index("#") :] for line in before.splitlines() if "#" in line
    ]
    saved = config.load(path)
    assert (saved.kiosk.games, saved.kiosk.style, saved.sound.mute) == (("spit",), "kids", True)
    expect(tv.locator("#name")).to_have_text(name)
    expect(tv.locator("#stage h1")).to_have_text(name)
    expect(tv.locator("#sound")).to_have_text("Table muted")
    for key in "ak":
        pads.keyboard.press(key)
    # With one game on offer, the first menu is that of the styles.
    expect(tv.locator(".options [aria-current]")).to_have_text("With kids")


def test_the_users_own_file_is_made_if_there_is_none():
    FileUpkeep(None, config.parse(""), None).save([("kiosk", "games", ("spit",))])
    assert tomllib.loads(config.default_path().read_text()) == {"kiosk": {"games": ["spit"]}}
