"""What a guest's phone can do, and what it cannot."""

import asyncio

import aiohttp
import pytest

from slappad.table.screens import Screen
from slappad.web import devices
from slappad.web.party import phones
from tests.web.client import hung_up, on_a_loop, until
from tests.web.party.kiosk import PARTY, SETTINGS, wifi


@on_a_loop
async def test_a_guest_gets_a_place_by_its_pad_and_keeps_it_through_a_sleep(start):
    async with wifi(kiosk := start()) as at:
        ada, bob = await at.phone("Ada"), await at.phone("Bob")
        await ada.ask(claim=2)
        assert (await ada.sees("you", claim=2))["place"] is None
        assert "taken" in await bob.refused(claim=2)
        kiosk.slap(2)
        await ada.sees("you", place=2, claim=None, booked=True)
        await ada.socket.close()
        ada = await at.phone(http=ada.http)
        await ada.sees("you", name="Ada", place=2)
        await ada.ask(action="leave")
        await bob.sees("you", places=lambda places: [place["free"] for place in places] == [True, True])


@on_a_loop
async def test_a_phone_hears_of_its_turn_and_its_results_and_never_of_a_card(start):
    async with wifi(kiosk := start()) as at:
        kiosk.deal("Cy", "Di")
        ada, bob, host = await at.phone("Ada"), await at.phone("Bob"), await at.host()
        await ada.ask(action="queue")
        await ada.sees("you", position=1)
        await bob.ask(action="queue")
        await bob.sees("you", position=2, waiting=2)
        kiosk.score("Ada", "Bob")
        results = (await bob.sees("you", results=lambda own: own and own["tonight"]))["results"]
        assert (results["tonight"]["rank"], results["tonight"]["standing"]["games"]) == (2, 1)
        await host.ask(action="skip")
        you = await ada.sees("you", called=bool, seconds=bool)
        await ada.ask(claim=you["called"])
        await ada.sees("you", claim=you["called"])
        kiosk.slap(you["called"])
        await ada.sees("you", place=you["called"], position=None)
        assert set(ada.state) <= {"you", "beat"}


@on_a_loop
async def test_a_phone_cannot_press_a_pad_or_be_a_screen_the_host_or_another_guest(start):
    async with wifi(kiosk := start()) as at:
        await at.phone("Ada")
        eve = await at.phone()
        assert "name first" in await eve.refused(action="queue")
        assert "another phone" in await eve.refused(name=" ADA\u200b")
        for request in (
            {"pad": {"place": 1, "role": "pad1", "down": True}},
            {"shown": [1, 1]},
            {"visible": True},
            {"action": "quit"},
            {"remove": "Ada"},
            {"name": ["Ada"]},
        ):
            assert "Not understood" in await eve.refused(**request)
        assert await at.status(eve.http, "socket") == 404
        assert (kiosk.names, kiosk.kiosk.equipment.screens.lead) == (["Ada"], None)
        assert kiosk.scene.booked == ()


@on_a_loop
async def test_a_guest_who_opens_the_tv_page_is_no_screen(start):
    async with wifi(kiosk := start()) as at:
        screens = kiosk.kiosk.equipment.screens
        ada = await at.phone("Ada", device=2)
        for http in (ada.http, await at.browser(2)):
            await (await at.open(http, "tv/socket")).sees("scene")
        kiosk.do(kiosk.driver._hub.catch_up)
        assert kiosk.do(lambda: (kiosk.web._tv_viewers, screens.lead)) == (0, None)
        await at.open(await at.browser(3), "tv/socket")
        await until(lambda: screens.lead is Screen.TV)


@on_a_loop
async def test_one_device_cannot_use_up_the_names_the_places_or_the_sockets(start):
    async with wifi(start()) as at:
        pages = [await at.phone(f"Eve {number}", device=2) for number in range(phones.NAMES_A_DEVICE)]
        pages += [await at.phone(device=2) for _ in range(phones.PAGES_A_DEVICE - len(pages))]
        assert "4 names already" in await pages[-1].refused(name="Eve again")
        with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
            await at.phone(device=2)
        await pages[0].ask(claim=1)
        await pages[0].sees("you", claim=1)
        assert "on this device" in await pages[1].refused(claim=2)
        ada = await at.phone("Ada", device=3)
        await ada.ask(claim=2)
        await ada.sees("you", claim=2)


@on_a_loop
async def test_one_device_cannot_use_up_the_connections_or_the_hubs_time(start, monkeypatch):
    monkeypatch.setattr(devices, "REQUESTS_PERIOD_S", 10**9)
    monkeypatch.setattr(devices, "REQUESTS_A_DEVICE", 3)
    async with wifi(kiosk := start()) as at:
        to = {"host": "127.0.0.1", "port": kiosk.web._network.port, "local_addr": ("127.0.0.2", 0)}
        silent = [await asyncio.open_connection(**to) for _ in range(devices.CONNECTIONS_A_DEVICE)]
        with pytest.raises(aiohttp.ClientConnectionError):
            await at.status(await at.browser(2), "join")
        eager = await at.browser(3)
        assert [await at.status(eager, "join") for _ in range(4)] == [200, 200, 200, 429]
        assert await at.status(await at.browser(4), "join") == 200
        for _, writer in silent:
            writer.close()
        await until(lambda: "127.0.0.2" not in kiosk.web._network._shares._connections)
        assert await at.status(await at.browser(2), "join") == 200


@on_a_loop
async def test_a_phone_that_floods_is_cut_off(start):
    async with wifi(start()) as at:
        eve = await at.phone("Eve")
        for _ in range(10 * phones.PHONE_MESSAGES_A_SECOND):
            await eve.ask(action="leave")
        assert await hung_up(eve.socket)


@on_a_loop
async def test_other_sites_are_refused_even_with_the_hosts_cookie(start):
    async with wifi(start()) as at:
        http = (await at.host()).http
        for method, path in (
            *(("GET", path) for path in ("join", "join/socket", "host", "host/socket", "host/scores.csv")),
            *(("POST", path) for path in ("host/sign-in", "host/sign-out")),
        ):
            for headers in ({"Origin": "http://games.example"}, {"Host": "games.example"}):
                assert await at.status(http, path, method, headers=headers) == 403


@pytest.mark.parametrize(("settings", "page", "status"), [(PARTY, "join", 200), (SETTINGS, "tv", 404)])
@on_a_loop
async def test_the_qr_code_opens_the_guests_page_if_guests_have_names(start, settings, page, status):
    async with wifi(kiosk := start(settings)) as at:
        tv = await at.open(http := await at.browser(), "tv/socket")
        await tv.sees("invite", url=kiosk.url + page, tv=kiosk.url + "tv")
        assert kiosk.kiosk.tv_url == kiosk.url + page
        assert await at.status(http, "join") == status
        assert "slappad TV" in await (await http.get(kiosk.url)).text()
