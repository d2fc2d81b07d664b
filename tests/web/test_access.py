"""Who can reach what."""

import asyncio
import socket
import sys
from contextlib import suppress

import aiohttp
import pytest

from slappad.errors import UserError
from slappad.web import address, http_server, server
from slappad.web.server import LOOPBACK, Web
from tests.web.client import hear, hung_up, on_a_loop, site
from tests.web.fake import FULL_TABLE, FakeHub


@pytest.fixture
def busy_port():
    with socket.create_server((LOOPBACK, 0)) as taken:
        yield taken.getsockname()[1]


@on_a_loop
async def test_only_loopback_is_served_unless_the_settings_ask(monkeypatch):
    bound = []
    really_open = http_server.HttpServer.open
    monkeypatch.setattr(http_server.HttpServer, "open", lambda self, *to: bound.append(to[0]) or really_open(self, *to))
    async with site(FakeHub()) as at:
        assert bound == ["127.0.0.1"]
        assert at.web.tv_url is None
        assert await at.status(f"{at.local}/tv") == 200


@on_a_loop
async def test_the_network_port_has_the_tv_page_and_nothing_of_the_simulator():
    async with site() as at:
        for path in ("/", "/tv", "/static/tv.js", "/static/games/slamwich.svg"):
            assert await at.status(at.network + path) == 200
        for path in ("/socket", "/static/sim/sim.js", "/static/sim/index.html", "/static/..%2Fserver.py", "/static/"):
            assert await at.status(at.network + path) == 404
        assert await at.status(f"{at.network}/tv", "POST") == 405
        assert "slappad TV" in await (await at.http.get(at.network)).text()


@pytest.mark.parametrize(
    "message", [{"pad": {"place": 1, "role": "pad1", "down": True}}, {"action": "quit"}, {"shown": [1, 1]}]
)
@on_a_loop
async def test_a_tv_viewer_that_speaks_is_cut_off_unheard(message):
    async with site() as at:
        tv = await at.tv()
        await tv.send_json(message)
        assert await hung_up(tv)
        assert tv.close_code == aiohttp.WSCloseCode.POLICY_VIOLATION
        assert at.hub.presses == at.hub.commands == at.hub.cards == []


@pytest.mark.parametrize("origin", ["http://games.example", "null", "http://127.0.0.1:1", "https://{host}", ""])
@on_a_loop
async def test_another_sites_page_is_refused(origin):
    async with site() as at:
        for base, path in ((at.local, "/socket"), (at.local, "/tv/socket"), (at.network, "/tv/socket")):
            headers = {"Origin": origin.format(host=base.removeprefix("http://"))}
            assert await at.status(f"{base}/tv", **headers) == 403
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await at.http.ws_connect(base + path, headers=headers)


@pytest.mark.parametrize(
    ("host", "local", "network"),
    [
        ("localhost:9000", 200, 200),
        ("LOCALHOST", 200, 200),
        ("[::1]:8765", 200, 200),
        ("192.0.2.7:8766", 403, 200),
        ("party.local:8766", 403, 200),
        ("party", 403, 200),
        ("games.example:8765", 403, 403),
        ("localhost.games.example", 403, 403),
        ("127.0.0.1.games.example", 403, 403),
        ("localhost:80@games.example", 403, 403),
    ],
)
@on_a_loop
async def test_a_name_that_is_not_ours_is_refused_even_if_the_origin_agrees(host, local, network, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Party")
    async with site() as at:
        headers = {"Host": host, "Origin": f"http://{host}"}
        assert await at.status(at.local, **headers) == local
        assert await at.status(at.network, **headers) == network
        if local == 403:
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await at.simulator(headers=headers)


@on_a_loop
async def test_pages_cannot_be_framed_or_load_from_elsewhere():
    async with site() as at:
        for url in (at.local, f"{at.local}/tv", at.network):
            policy = (await at.http.get(url)).headers["Content-Security-Policy"]
            assert "default-src 'self'" in policy
            assert "frame-ancestors 'none'" in policy
            assert policy.endswith(f"; connect-src 'self' ws://{url.split('/')[2]}"), "Safari 15 needs it spelt out"
        refused = await at.http.get(at.network, headers={"Host": "x; script-src *"})
        assert "*" not in refused.headers["Content-Security-Policy"]


@pytest.mark.parametrize("written", ["party.lan", " HTTP://Party.LAN/ "])
@on_a_loop
async def test_the_name_in_the_settings_is_in_the_qr_code_and_is_answered_to(written):
    async with site(FakeHub(FULL_TABLE + f'tv = {{ network = true, port = 0, address = "{written}" }}')) as at:
        host, port = at.web.invite.url.split("/")[2].split(":")
        assert host == "party.lan"
        here = f"http://{LOOPBACK}:{port}"
        assert await at.status(here, Host=f"party.lan:{port}", Origin=f"http://party.lan:{port}") == 200
        assert await at.status(here, Host="other.lan") == await at.status(at.local, Host="party.lan") == 403
        assert await (await at.http.get(f"{here}/name")).json() == {"name": "party.lan"}
        by_ipv6 = await at.http.get(f"{here}/name", headers={"Host": f"[::1]:{port}"})
        assert await by_ipv6.json() == {"name": "party.lan"}
        assert await (await at.http.get(f"{here}/name", headers={"Host": "party.lan"})).json() == {"name": None}


@pytest.mark.parametrize("written", ["party.lan:8766", "my party", "", "a..b", "party.lan/join"])
def test_an_address_that_is_no_host_is_refused(written):
    with pytest.raises(UserError, match=r"tv\.address: should be a name"):
        FakeHub(f'tv.address = "{written}"')


@on_a_loop
async def test_garbage_on_the_port_prints_nothing(caplog):
    async with site() as at:
        reader, writer = await asyncio.open_connection(LOOPBACK, int(at.network.rpartition(":")[2]))
        writer.write(b"GET / HTTP/1.1\r\n\x16\x03\x01 hello\r\n\r\n")
        assert b" 400 " in await reader.read()
        writer.close()
        assert await at.status(f"{at.network}/tv/socket") == 400
    assert not caplog.records


@on_a_loop
async def test_a_crowd_on_the_network_cannot_use_up_the_hubs_files(monkeypatch):
    monkeypatch.setattr(http_server, "MOST_CONNECTIONS", 3)
    async with site() as at:
        crowd = [await at.tv() for _ in range(3)]
        with pytest.raises(aiohttp.ClientConnectionError):
            await at.tv()
        assert await hear(crowd[0], "hello")
        assert await hear(await at.simulator(), "hello")


@on_a_loop
async def test_a_burst_of_connections_stops_at_the_limit_and_room_comes_back(monkeypatch):
    monkeypatch.setattr(http_server, "MOST_CONNECTIONS", 5)
    async with site() as at:
        # Nothing is awaited, so the server finds them all waiting at once.
        burst = [socket.create_connection((LOOPBACK, int(at.network.rpartition(":")[2]))) for _ in range(40)]
        streams = [await asyncio.open_connection(sock=each) for each in burst]
        served = 0
        for reader, writer in streams:
            writer.write(b"HEAD /tv HTTP/1.1\r\nHost: localhost\r\n\r\n")
            with suppress(ConnectionError):
                served += b" 200 " in await reader.readline()
        assert served == 5
        for _, writer in streams:
            writer.close()
        await asyncio.sleep(0.05)
        assert await hear(await at.tv(), "hello")


@on_a_loop
async def test_a_busy_port_is_an_error_only_if_it_was_asked_for(busy_port, monkeypatch):
    with pytest.raises(UserError, match=f"port {busy_port}: another program is using it.*--port"):
        await Web(FakeHub(), busy_port).start()
    monkeypatch.setattr(server, "USUAL_PORT", busy_port)
    web = Web(FakeHub(), None)
    await web.start()
    await web.close()
    assert int(web.url.strip("/").rpartition(":")[2]) not in (0, busy_port)


@on_a_loop
async def test_a_busy_tv_port_names_its_setting_and_frees_the_other(busy_port):
    web = Web(FakeHub(FULL_TABLE + f"tv = {{ network = true, port = {busy_port} }}"), 0, tv_address=LOOPBACK)
    with pytest.raises(UserError, match=r"tv\.port"):
        await web.start()
    socket.create_server((LOOPBACK, int(web.url.strip("/").rpartition(":")[2]))).close()


@on_a_loop
async def test_the_qr_code_appears_when_the_network_comes_up(monkeypatch):
    monkeypatch.setattr(server, "EVERY_INTERFACE", LOOPBACK)
    monkeypatch.setattr(server, "BEAT_S", 0.02)
    monkeypatch.setattr(server, "lan_host", lambda: None)
    async with site() as at:
        page = await at.simulator()
        assert (await hear(page, "invite"))["url"] is None
        monkeypatch.setattr(server, "lan_host", lambda: "192.0.2.7")
        invite = await hear(page, "invite")
        assert invite["url"] == at.web.tv_url
        assert invite["url"].startswith("http://192.0.2.7:")
        assert invite["qr"].startswith("data:image/svg+xml")


def test_the_cheapest_default_route_is_tried_first():
    table = """Iface	Destination	Gateway 	Flags	RefCnt	Use	Metric	Mask		MTU	Window	IRTT
docker0	000011AC	00000000	0001	0	0	0	0000FFFF	0	0	0
wlan0	00000000	010200C0	0003	0	0	600	00000000	0	0	0
eth0	00000000	010200C0	0003	0	0	100	00000000	0	0	0
eth0	000200C0	00000000	0001	0	0	100	00FFFFFF	0	0	0
lo	0000007F	00000000	0001	0	0	0	000000FF	0	0	0
"""
    assert address.routed_interfaces(table) == ["eth0", "wlan0", "docker0"]
    assert address.routed_interfaces(table.splitlines()[0]) == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems give their name")
def test_an_interfaces_address_is_read_from_the_kernel():
    assert address.interface_address("lo") == "127.0.0.1"
    assert address.interface_address("unplugged0") is None
