"""What viewers are sent, and what a bad one cannot do."""

import asyncio
import base64
import json
from contextlib import suppress
from dataclasses import replace

import aiohttp
import pytest

from slappad.engine.events import Cue
from slappad.engine.view import GameView
from slappad.referee.race import Doubt
from slappad.table.scene import Player, Prompt, Scene, Showing, Sound
from slappad.table.screens import Screen
from slappad.web import audience, server
from tests.web.client import hear, hung_up, on_a_loop, site, until
from tests.web.fake import PLAYERS, race, slamwich


@on_a_loop
async def test_the_tv_is_live_while_any_viewer_is_there():
    async with site() as at:
        await hear(await at.simulator(), "hello")
        assert not at.hub.live[Screen.TV]
        first, second = await at.tv(), await at.http.ws_connect(f"{at.local}/tv/socket")
        await first.close()
        at.web.present(slamwich("egg", laid=7), ())
        await hear(second, "scene")
        assert at.hub.live[Screen.TV]
        assert at.hub.cards == [(Screen.TV, Showing(1, 7))]
        await second.close()
        await until(lambda: not at.hub.live[Screen.TV])


@on_a_loop
async def test_a_card_sent_to_nobody_is_not_shown_and_a_latecomer_gets_the_state_but_no_old_sounds():
    async with site() as at:
        at.web.present(slamwich(verdict=race(3.14, doubt=Doubt.LOSS)), [Sound(Cue.TAKE, 1)])
        at.web.present(slamwich("egg", laid=2), [Sound(Cue.CARD, 1)])
        assert at.hub.cards == []
        tv = await at.tv()
        assert (await hear(tv, "scene"))["body"]["top"] == ["egg"]
        last = await hear(tv, "race")
        assert [finish["margin"] for finish in last["finishes"]] == ["+0.00 ms", "+3.1 ms"]
        assert last["note"] == "In doubt: some edges were lost."
        at.web.present(slamwich("egg", laid=2), [Sound(Cue.SLIP, 2)])
        assert (await hear(tv, "sounds"))["sounds"] == [{"cue": "slip", "seat": 2}]


@on_a_loop
async def test_a_name_that_the_host_changes_leaves_the_photo_finish():
    renamed = (Player("Ada", 1), PLAYERS[1])
    async with site() as at:
        tv = await at.tv()
        for players in (PLAYERS, renamed):
            at.web.present(slamwich(verdict=race(3), players=players), ())
            assert (await hear(tv, "race"))["players"][0]["name"] == players[0].name
        for players, stands in ((renamed, True), (PLAYERS, False)):
            at.web.present(Scene(Prompt("Anyone there?", "Slap", "Ends", 3), players), ())
            assert (await hear(tv, "scene"))["has_race"] == stands


@on_a_loop
async def test_a_burst_gives_the_newest_scene_and_loses_no_sound():
    async with site() as at:
        tv = await at.tv()
        await hear(tv, "invite")
        at.web.present(replace(slamwich(laid=1), muted=True), [Sound(Cue.LOCK)])
        at.web.present(slamwich(laid=2), [Sound(Cue.SLIP)])
        at.web.present(slamwich(laid=3), [Sound(Cue.CARD)])
        assert (await hear(tv, "scene"))["showing"] == [1, 3]
        assert [(await hear(tv, "sounds"))["sounds"][0]["cue"] for _ in range(2)] == ["slip", "card"]


@on_a_loop
async def test_a_scene_is_serialised_once_for_fifty_viewers_and_not_while_presenting(monkeypatch):
    kinds, dumps = [], json.dumps
    async with site() as at:
        tvs = [await at.tv() for _ in range(50)]
        monkeypatch.setattr(json, "dumps", lambda data, **how: kinds.append(data["type"]) or dumps(data, **how))
        at.web.present(slamwich("egg"), ())
        assert "scene" not in kinds
        for tv in tvs:
            await hear(tv, "scene")
        assert kinds.count("scene") == 1
        assert at.hub.cards == [(Screen.TV, Showing(1, 1))]


@on_a_loop
async def test_a_viewer_that_stops_reading_holds_nobody_up_and_is_sent_only_the_newest_later():
    scenes = 150
    async with site() as at:
        stalled, reader = await at.tv(), await at.tv()
        for laid in range(1, scenes + 1):
            # Together far more than the sockets' buffers hold.
            at.web.present(replace(slamwich(laid=laid), notice="x" * 300_000), ())
            assert (await hear(reader, "scene"))["showing"] == [1, laid]
        backlog = 1
        while (await hear(stalled, "scene"))["showing"] != [1, scenes]:
            backlog += 1
        assert backlog < scenes
        assert [showing.card for _, showing in at.hub.cards] == list(range(1, scenes + 1))


@on_a_loop
async def test_a_viewer_that_stops_reading_is_dropped_and_no_longer_counts_as_a_screen(monkeypatch):
    monkeypatch.setattr(audience, "PING_S", 0.1)
    async with site() as at:
        changes = []
        at.hub.screen_live = lambda screen, live: changes.append((screen, live))
        stalled = await at.tv(autoping=False)
        await until(lambda: len(changes) == 2)
        assert changes == [(Screen.TV, True), (Screen.TV, False)]
        assert await hung_up(stalled)


@on_a_loop
async def test_viewers_past_the_cap_are_refused_until_one_leaves(monkeypatch):
    monkeypatch.setattr(server, "MOST_TV_VIEWERS", 1)
    async with site() as at:
        first = await at.tv()
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await at.tv()
        await first.close()
        await until(lambda: not at.hub.live[Screen.TV])
        assert await hear(await at.tv(), "hello")
        assert await hear(await at.http.ws_connect(f"{at.local}/tv/socket"), "hello")


@on_a_loop
async def test_pings_count_against_the_rate_limit():
    async with site() as at:
        tv = await at.tv()
        with suppress(ConnectionError):
            for _ in range(100 * server.TV_MESSAGES_A_SECOND):
                await tv.ping()
        assert await hung_up(tv)


@on_a_loop
async def test_the_tv_gets_frames_only_for_a_game_it_cannot_draw_and_has_that_card_only_with_its_frame():
    snap = Scene(GameView(game="snap", counts=(3, 4)), PLAYERS, showing=Showing(2, 5))
    async with site() as at:
        tv, page = await at.tv(), await at.simulator()
        await asyncio.to_thread(at.web.frame, slamwich("egg"), b"\1" * 1024)
        assert base64.b64decode((await hear(page, "frame"))["pixels"]) == b"\1" * 1024
        at.web.present(snap, ())
        await hear(tv, "scene")
        assert at.hub.cards == []
        await asyncio.to_thread(at.web.frame, snap, b"\2" * 1024)
        assert base64.b64decode((await hear(tv, "frame"))["pixels"]) == b"\2" * 1024
        assert at.hub.cards == [(Screen.TV, Showing(2, 5))]


def test_a_frame_that_comes_after_the_loop_has_closed_is_dropped():
    async def serve_and_stop():
        async with site() as at:
            return at.web

    assert asyncio.run(serve_and_stop()).frame(slamwich(), bytes(1024)) is None
