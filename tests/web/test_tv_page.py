"""The TV page in Chromium, on a hub that shows what the test gives it."""

import io
import re
import socket
from dataclasses import replace
from typing import get_args

import pytest
import segno
from PIL import Image
from playwright.sync_api import expect

from slappad.engine.events import Cue
from slappad.engine.view import GameView
from slappad.games.slamwich.cards import CARDS, Pattern
from slappad.games.spit.view import Ending, Phase, PileView, SlamRight
from slappad.pile.events import Claim, Slipped, Took
from slappad.referee.race import Doubt, Tie
from slappad.table import scene as scenes
from slappad.table.scene import Player, Scene, Scores, Sound, Standing
from slappad.table.screens import Screen
from slappad.web import server
from tests.display.scenes import CARDS as PLAYING_CARDS
from tests.web.browser import EAR, PHONE, TV, attributes, set_hidden, until
from tests.web.crowded import GAMES, MISS, NAMES
from tests.web.fake import FULL_TABLE, NETWORK_TV, PLAYERS, FakeHub, race, side, slamwich, spit

ROWS = (Standing("Ada", 7, 5, 301.4, 455.0, 2), Standing("Bo", 7, 2, None, None, 9))


@pytest.fixture
def tv(serve, visit):
    def switch_on(scene, settings=FULL_TABLE, viewport=TV, **options):
        served = serve(FakeHub(settings + NETWORK_TV))
        served.show(scene)
        page = visit(served.web.tv_url, viewport, **options)
        expect(page.locator('#stage:not([data-kind="offline"])[data-kind]')).to_be_visible()
        return served, page

    return switch_on


def taken(verdict, players=PLAYERS):
    take = Took(0, 1, 9, Claim.SLAP, ("egg", "bacon", "egg"), Pattern.SLAMWICH, verdict)
    return slamwich(players=players, take=take, verdict=verdict, matched=(2, 0), turn=None)


def test_every_kind_of_scene_is_drawn(tv):
    says = {
        scenes.Blank(): "Slap a pad",
        scenes.Title("slappad", "Slap to play"): "slappadSlap to play",
        scenes.Join((1,), 4): "RedJoinedBlueStarting in 4",
        scenes.Menu("Game", (scenes.Option("One"), scenes.Option("Two", "For two")), 1, 3): "OneTwoFor two",
        scenes.Lesson("slamwich", "Pairs", "Slap them", ("egg", "egg")): r"Pairs\s*Egg\s*EggSlap them",
        scenes.Lesson("spit", "Up or down", "Be quick", ("10", "J")): "10.*J.*Be quick",
        scenes.Prompt("End it?", "Slap twice", "Kept", 3): r"End it\?Slap twiceKept in 3",
        scenes.Leaderboard("Tonight", ROWS): "Ada5/73014552Bo2/7––9",
        scenes.Invite("http://127.0.0.1:1/tv"): "127.0.0.1:1/tv",
        scenes.Wifi("slappad", "egg-toast"): r"slappad\sPassword: egg-toast",
        scenes.Paused("Unplugged", "Plug it in"): "UnpluggedPlug it in",
        scenes.Paused("", countdown=2): "Get ready2",
        scenes.GameOver(2, (0, 55), "Again?"): "Blue wins!with 55 cardsAgain",
    }
    assert {type(body) for body in says} == set(get_args(scenes.Body)) - {GameView}
    served, page = tv(slamwich("egg"))
    for body, text in says.items():
        served.show(Scene(body, PLAYERS))
        expect(page.locator("#stage")).to_have_text(re.compile(text))
        if isinstance(body, scenes.Paused):
            expect(page.locator(".slice, .card")).to_have_count(0)


def test_each_card_has_a_picture_of_its_own(tv):
    _, page = tv(Scene(scenes.Lesson("slamwich", "", "", CARDS)))
    pictures = page.locator(".slice svg > :last-child").evaluate_all(
        "(nodes) => nodes.map((node) => [node.innerHTML, node.getBBox().width * node.getBBox().height])"
    )
    assert len({drawing for drawing, _ in pictures}) == len(CARDS)
    assert all(area > 60 * 60 for _, area in pictures)


@pytest.mark.parametrize(("cards", "seen"), [(3, ["egg", "bacon", "egg"]), (1, ["egg"])])
def test_a_pattern_is_not_marked_until_it_is_taken(tv, cards, seen):
    served, page = tv(slamwich("egg", "bacon", "egg"), FULL_TABLE.replace("driver =", f"cards = {cards}, driver ="))
    assert attributes(page.locator(".slice"), "data-card") == seen
    expect(page.locator("[data-matched]")).to_have_count(0)
    before = page.locator(".slot").last.get_attribute("style")
    served.show(slamwich("bacon", "egg", "egg", laid=2))
    expect(page.locator(".slot.fresh")).not_to_have_attribute("style", before)
    served.show(taken(race(14)))
    expect(page.locator(".caption")).to_have_text("Slamwich!Red takes 9 cards · Blue +14 ms")
    assert attributes(page.locator("[data-matched] .slice"), "data-card") == ["egg", "egg"]


def test_a_penalty_card_and_a_buried_first_card_are_labelled(tv):
    served, page = tv(slamwich("onion", "egg", "egg", penalties=(0,)))
    assert attributes(page.locator(".slot", has_text="Penalty"), "data-depth") == ["0"]
    served.show(PLAYING_CARDS["every-slap"])
    expect(page.locator(".slot.first")).to_contain_text("First")
    assert attributes(page.locator(".card"), "data-rank") == ["Q", "10", "6", "A", "9"]


def test_help_for_a_child_is_shown(tv):
    players = (Player("Ada", 1, handicap_ms=900, rest_ms=1500), Player("Cy", 2, gentle=True))
    slip = Slipped(0, 2, None, under=False, early=False, reaction_ns=0, ban_flips=0, forgiven=True)
    served, page = tv(slamwich("egg", players=players, slip=slip))
    expect(page.locator(".plate small")).to_have_text(["+900 ms · rests 1.5 s", "♥ helped"])
    expect(page.locator(".caption")).to_contain_text("no card lost")
    view = spit(Phase.PLAY).body
    served.show(Scene(replace(view, sides=(replace(view.sides[0], waiting=True), view.sides[1])), players))
    expect(page.locator(".spit [data-seat='1']").first).to_contain_text("Wait")


def test_plates_show_counts_handicaps_and_lights(tv):
    players = (Player("Ada", 2, handicap_ms=120), Player("Bot", None, "hard"), Player("Cy", 1), Player("Di", 4))
    slip = Slipped(0, 3, "egg", under=False, early=False, reaction_ns=0, ban_flips=0)
    scene = slamwich("egg", players=players, counts=(9, 8, 7, 6), locked=(4,), ban_flips=(0, 0, 0, 2), slip=slip)
    served, page = tv(replace(scene, notice="Blue's pad 1 is stuck"))
    plates = page.locator(".plate")
    expect(plates).to_have_text(["Ada+120 ms9Turn", "Bothard bot8", "Cy7Slip", "Di6Locked 2 flips"])
    assert attributes(plates, "data-light") == ["turn", "off", "slip", "lock"]
    assert len(set(attributes(plates, "style"))) == 4
    assert attributes(plates, "data-shape") == ["square", "triangle", "circle", "star"]
    expect(page.get_by_role("status")).to_have_text("Blue's pad 1 is stuck")
    for scene, lights in ((taken(race(5)), ["win", "off"]), (spit(Phase.COUNTDOWN, countdown=3), ["countdown"] * 2)):
        served.show(scene)
        until(page, lambda lights=lights: attributes(plates, "data-light") == lights)


def test_the_photo_finish_is_to_scale_and_stays_up_for_its_own_game(tv):
    players = (*PLAYERS, Player("Green", 3))
    served, page = tv(taken(race(10, 35), players))
    served.show(slamwich("jelly", laid=2))
    expect(page.locator('[data-card="jelly"]')).to_be_visible()
    expect(page.locator(".lane")).to_have_text(["Red412 msWins", "Blue422 ms+10 ms", "Green447 ms+35 ms"])
    expect(page.locator(".axis span")).to_have_text(["0", "10", "20", "30", "40 ms"])
    axis = page.locator(".axis").bounding_box()
    dots = [dot.bounding_box() for dot in page.locator(".dot").all()]
    along = [40 * (dot["x"] + dot["width"] / 2 - axis["x"]) / axis["width"] for dot in dots]
    assert along == pytest.approx([0, 10, 35], abs=0.2)
    served.show(taken(race(0.03, tie=Tie.DRAW, doubt=Doubt.HOLE)))
    expect(page.locator(".note")).to_have_text(re.compile("a tie, settled by a draw. In doubt"))
    expect(page.locator(".axis span")).to_have_text(["0", "0.01", "0.02", "0.03 ms"])
    served.show(Scene(scenes.GameOver(1, (55, 0)), PLAYERS))
    expect(page.locator(".winner")).to_be_visible()
    expect(page.locator(".lane")).to_have_count(2)
    for next_game in (replace(slamwich(), showing=scenes.Showing(2, 0)), Scene(scenes.Title("slappad", ""))):
        served.show(taken(race(5)))
        expect(page.locator(".lane")).to_have_count(2)
        served.show(next_game)
        expect(page.locator(".lane")).to_have_count(0)


def test_at_the_slam_piles_are_stacks_without_numbers(tv):
    _, page = tv(spit(Phase.SLAM, piles=(PileView("K", 13), PileView("Q", 19))))
    assert not re.search("13|19", page.locator("main").inner_text())
    small, large = (page.locator(f'[data-pile="{pile}"] .layer').last.bounding_box()["y"] for pile in (0, 1))
    assert small - large > 20


def test_it_says_why_in_every_game_and_moves_nothing_if_asked_not_to(tv):
    served, page = tv(GAMES["slamwich-2"], reduced_motion="reduce")
    expect(page.locator(".why")).to_have_text("Christopher: Wait: everyone gets a look first")
    expect(page.locator(".status")).to_have_text("wait · Turn")
    assert page.evaluate("getComputedStyle(document.querySelector('.plate .light')).animationName") == "none"
    served.show(GAMES["spit-miss"])
    expect(page.locator(".why")).to_have_text([f"{name}: {MISS}" for name in NAMES[:2]])
    assert attributes(page.locator("[data-missed] [data-rank]"), "data-rank") == ["10", "10"]
    assert page.evaluate("document.getAnimations().length") == 0
    warned = (side("A 2 3 4 5", slam=SlamRight.LAST_CHANCE), side("9 10 J Q K", slam=SlamRight.LOST))
    served.show(spit(sides=warned))
    expect(page.locator(".why")).to_contain_text(["Red: Miss again and you sit out", "Blue: Too many misses"])
    served.show(spit(Phase.VERDICT, verdict=race(), ending=Ending.UNOPPOSED, taken=(0, 1)))
    expect(page.locator(".call")).to_have_text("Redslams alone. Blue sits out")
    served.show(spit(Phase.VERDICT, ending=Ending.NO_STOCK, taken=(0, 1)))
    expect(page.locator(".call")).to_contain_text("Stuck, with no stock")


def test_names_stay_text(tv):
    names = ("<img src=x onerror=alert(1)>", "\u202e</bdi><script>🥪&amp;")
    players = tuple(Player(name, place) for place, name in enumerate(names, 1))
    served, page = tv(slamwich())
    served.hub.scores = Scores(*[[replace(ROWS[0], name=name) for name in names]] * 2)
    served.show(replace(taken(race(3), players), notice=names[0]))
    for part in ("#players", "#finish", "#tonight", "#all-time", ".caption"):
        expect(page.locator(f"{part} bdi")).to_have_text(names)
    expect(page.locator("#notice")).to_have_text(names[0])
    expect(page.locator("body script, img:not(.qr)")).to_have_count(0)


def test_the_qr_code_holds_the_pages_address(tv):
    served, page = tv(slamwich())
    modules = [list(row) for row in segno.make_qr(served.web.tv_url).matrix_iter()]
    picture = Image.open(io.BytesIO(page.locator("#invite img").screenshot())).convert("L")
    seen = picture.resize((len(modules),) * 2, Image.Resampling.NEAREST).tobytes()
    wanted = [dark for row in modules for dark in row]
    # The screenshot is rounded out to whole pixels, which can move a sample onto a module's edge.
    assert sum((grey < 128) == dark for grey, dark in zip(seen, wanted, strict=True)) > 0.97 * len(wanted)


@pytest.mark.parametrize("viewport", [TV, PHONE], ids=["tv", "phone"])
def test_six_long_names_fit(tv, viewport):
    players = tuple(Player("W" * 39 + str(place), place, handicap_ms=400) for place in range(1, 7))
    served, page = tv(slamwich(), viewport=viewport)
    served.hub.scores = Scores(*[[replace(ROWS[0], name=player.name) for player in players]] * 2)
    served.show(taken(race(1, 2, 3, 4, 500, doubt=Doubt.HOLE), players))
    expect(page.locator(".lane")).to_have_count(6)
    width, height = page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    assert width == viewport["width"]
    expect(page.locator("#all-time td").first).to_be_visible()
    assert height == TV["height"] or viewport is PHONE
    top_card = page.locator(".slice").last.bounding_box()
    assert top_card["width"] > viewport["width"] / 5
    assert top_card["y"] + top_card["height"] < viewport["height"]


def test_it_reconnects_by_itself_and_shows_no_stale_cards_meanwhile(serve, visit):
    first = serve(FakeHub())
    first.show(slamwich("egg"))
    page = visit(f"{first.url}tv")
    expect(page.locator('[data-card="egg"]')).to_be_visible()
    first.close()
    expect(page.locator("#stage")).to_have_text("Looking for the table…")
    expect(page.locator("#tonight")).to_have_text("Waiting for the table.")
    second = serve(FakeHub(), int(first.url.strip("/").rpartition(":")[2]))
    second.show(slamwich("jelly"))
    expect(page.locator('[data-card="jelly"]')).to_be_visible()


def test_it_reconnects_when_the_hub_falls_silent_without_closing(serve, visit, monkeypatch):
    monkeypatch.setattr(server, "BEAT_S", 600)
    served = serve(FakeHub())
    served.show(slamwich("egg"))
    page = visit("about:blank")
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))
    page.clock.install()
    page.goto(f"{served.url}tv")
    expect(page.locator('[data-card="egg"]')).to_be_visible()
    before = len(sockets)
    page.clock.fast_forward(8000)
    until(page, lambda: len(sockets) > before)
    expect(page.locator('[data-card="egg"]')).to_be_visible()


def test_an_older_browser_says_that_it_is_too_old(serve, visit):
    served = serve(FakeHub())
    page = visit(f"{served.url}tv", script="if (location.pathname == '/tv') delete Promise.allSettled")
    expect(page.locator("body")).to_have_text(
        re.compile("^This browser is too old for this page. It needs Chromium 76")
    )
    assert not served.hub.live[Screen.TV]


def test_a_hidden_page_is_not_a_screen(tv):
    served, page = tv(slamwich("egg"))
    for hidden in (True, False):
        set_hidden(page, hidden)
        until(page, lambda hidden=hidden: served.hub.live[Screen.TV] != hidden)


def test_a_viewer_can_mute_their_own_page(tv):
    served, page = tv(slamwich(), script=EAR)
    page.locator("#stage").click()
    page.get_by_role("button", name="Mute").click()
    served.show(slamwich(), [Sound(Cue.WIN)])
    served.show(slamwich("egg"))
    expect(page.locator('[data-card="egg"]')).to_be_visible()
    page.get_by_role("button", name="Turn sound on").click()
    served.show(slamwich("egg"), [Sound(Cue.CARD)])
    until(page, lambda: page.evaluate("notes.length"))
    assert page.evaluate("notes.length") == 1
    assert served.hub.commands == []


def test_the_story_is_not_served_to_the_network(tv):
    served, page = tv(slamwich())
    assert [page.request.get(f"{url}story").status for url in (served.url, served.web.tv_url[:-2])] == [200, 404]


def test_the_machines_name_is_offered_while_a_socket_to_its_address_hangs(serve, visit, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Party")
    served = serve(FakeHub(FULL_TABLE + NETWORK_TV))
    served.show(slamwich("egg"))
    hang = "window.Real = WebSocket; window.WebSocket = class { close() {} };"
    page = visit("data:,", script=hang)
    page.clock.install()
    page.goto(served.web.tv_url)
    expect(page.get_by_text("Looking for the table")).to_be_visible()
    page.clock.run_for(3000)
    offer = page.get_by_role("link", name="Not connecting?")
    expect(offer).to_have_attribute("href", served.web.tv_url.replace("127.0.0.1", "party.local"))
    page.evaluate("void (window.WebSocket = Real)")
    page.clock.run_for(4000)
    expect(page.locator(".slamwich")).to_be_visible()
    expect(offer).to_have_count(0)


def test_the_hotspot_is_shown_on_the_stage_and_beside_it_while_it_is_up(tv, monkeypatch):
    monkeypatch.setattr(server, "BEAT_S", 0.05)
    wifi = scenes.Wifi("<b>slappad", "egg-toast-42")
    served, page = tv(Scene(wifi))
    served.web.wifi = wifi
    code = segno.make_qr(wifi.code).svg_data_uri(light="#fff", omitsize=True)
    for part in ("#stage", "#invite .wifi"):
        expect(page.locator(part)).to_contain_text(re.compile("<b>slappad.*egg-toast-42"))
        expect(page.locator(f"{part} img")).to_have_attribute("src", code)
    served.web.wifi = None
    expect(page.locator("#invite img")).to_have_count(1)
