"""The simulator in Chromium, on a hub that writes down what it is asked."""

import time
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from slappad.display.render import render
from slappad.engine.events import Cue
from slappad.engine.view import GameView
from slappad.plugins import GAMES
from slappad.table.commands import Action, SeatChoice, Start
from slappad.table.lineup import header_for
from slappad.table.scene import Blank, GameOver, Join, Paused, Player, Scene, Showing, Sound, Title
from slappad.table.screens import Screen
from tests.web.browser import EAR, PHONE, attributes, axe_faults, frame_on, set_hidden, until
from tests.web.fake import FULL_TABLE, PLAYERS, FakeHub, slamwich, spit

SIX = tuple(Player(f"P{place}", place) for place in range(1, 7))
READY = Scene(Title("Slamwich", "Slap to start"))
CODES = {"←": "ArrowLeft", "→": "ArrowRight"}


@pytest.fixture
def table(serve, visit):
    def open_table(scene, hub=None, **options):
        served = serve(hub or FakeHub())
        served.show(scene)
        page = visit(served.url, **options)
        expect(page.locator("#mute")).to_have_text("Mute")
        # The pads and the lobby are laid out again once the games' drawings have loaded.
        expect(page.locator('[data-mode="play"] #stage[data-kind="offline"]')).to_have_count(0)
        return served, page

    return open_table


def pad(page, place, role):
    return page.locator(f'.pad[data-place="{place}"][data-role="{role}"]').last


def expect_presses(served, page, presses):
    until(page, lambda: len(served.hub.presses) >= len(presses))
    assert served.hub.presses == presses
    served.hub.presses.clear()


@pytest.mark.parametrize(("scene", "count"), [(slamwich(players=SIX), 12), (spit(), 14)], ids=["slamwich", "spit"])
def test_every_pad_answers_to_the_key_written_on_it_and_all_can_be_held_at_once(table, scene, count):
    served, page = table(scene)
    pads = page.locator(".pad:not(.halves *)")
    expect(pads).to_have_count(count)
    names = [".".join(pair) for pair in zip(attributes(pads, "data-place"), attributes(pads, "data-role"), strict=True)]
    keys = [CODES.get(key, key.lower()) for key in pads.locator("kbd").all_inner_texts()]
    for key in keys:
        page.keyboard.down(key)
    page.keyboard.down(keys[0])  # A repeat.
    assert attributes(pads, "aria-pressed") == ["true"] * count
    page.evaluate("dispatchEvent(new Event('blur'))")
    expect_presses(served, page, [(name, down) for down in (True, False) for name in names])


def test_mouse_key_and_two_fingers(table):
    served, page = table(slamwich("egg"), has_touch=True)
    pad(page, 1, "pad2").hover()
    page.mouse.down()
    page.keyboard.press("s")
    page.keyboard.press("Control+l")
    page.mouse.move(3, 3)
    page.mouse.up()
    expect_presses(served, page, [("1.pad2", True), ("1.pad2", False)])

    boxes = [pad(page, place, "pad1").bounding_box() for place in (1, 2)]
    fingers = [{"id": index, "x": box["x"] + 20, "y": box["y"] + 20} for index, box in enumerate(boxes)]
    screen = page.context.new_cdp_session(page)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": fingers})
    expect_presses(served, page, [("1.pad1", True), ("2.pad1", True)])
    served.show(spit())
    expect(page.locator(".column .pad")).to_have_count(10)
    for finger, name in zip(fingers, ("1.pad1", "2.pad1"), strict=True):
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [finger]})
        expect_presses(served, page, [(name, False)])


def test_the_page_shows_the_panels_frame_and_reports_cards_only_while_it_is_visible(table):
    scene = slamwich("egg", "thief", laid=2)
    served, page = table(scene)
    until(page, lambda: (Screen.PAGE, Showing(1, 2)) in served.hub.cards)
    assert attributes(page.locator("#stage .slice"), "data-card") == ["egg", "thief"]
    until(
        page, lambda: frame_on(page.locator("#device canvas")) == render(scene, served.hub.settings.display).tobytes()
    )

    set_hidden(page, True)
    until(page, lambda: not served.hub.live[Screen.PAGE])
    served.show(slamwich("jelly", laid=3))
    expect(page.locator('#stage [data-card="jelly"]')).to_be_visible()
    assert (Screen.PAGE, Showing(1, 3)) not in served.hub.cards
    set_hidden(page, False)
    until(page, lambda: (Screen.PAGE, Showing(1, 3)) in served.hub.cards)


def test_a_game_with_no_drawing_is_played_from_the_frame(table):
    served, page = table(READY)
    snap = Scene(GameView(game="snap", counts=(3, 4)), PLAYERS, showing=Showing(1, 9))
    served.show(snap, frame=bytes(range(256)) * 4)
    until(page, lambda: (Screen.PAGE, Showing(1, 9)) in served.hub.cards)
    assert frame_on(page.locator("#stage canvas")) == bytes(range(256)) * 4
    expect(page.locator(".count")).to_have_text(["3", "4"])


def test_the_lobby_starts_what_was_chosen_and_typing_hits_no_pad(table):
    served, page = table(READY)
    page.get_by_label("Seat 1 name").press_sequentially("as")
    served.show(Scene(Blank()))
    until(page, lambda: not any(frame_on(page.locator("#device canvas"))))
    page.keyboard.type("k")
    page.get_by_label("Seat 1 handicap").fill("120")
    page.get_by_label("Seat 2 player").select_option("Person")
    page.get_by_role("button", name="Add a player").click()
    page.get_by_label("Seat 4 player").select_option("Hard bot")
    page.get_by_label("Dealer").select_option("2. Blue")
    expect(page.locator("#dealer-meaning")).to_contain_text("Bot 1 goes first")
    for choice in ("Strict", "Slow", "Pad", "Auto"):
        page.get_by_role("radio", name=choice, exact=True).check()
    page.get_by_role("button", name="Play", exact=True).click()
    people = (SeatChoice(name="ask", handicap_ms=120), SeatChoice())
    rules = {"preset": "strict", "pace": "slow"}
    seats = (*people, SeatChoice(bot="medium"), SeatChoice(bot="hard"))
    until(page, lambda: served.hub.commands)
    assert served.hub.commands.pop() == Start(
        game="slamwich", seats=seats, rules=rules | {"thief_call": "pad"}, handicaps="auto", dealer=2
    )

    served.hub.refusal = "That needs column buttons."
    page.locator('[name="game"][value="spit"]').check()
    expect(page.get_by_role("radio", name="Top", exact=True)).to_be_checked()  # As Strict has it.
    page.get_by_role("radio", name="Select").check()
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_have_text("That needs column buttons.")
    served.hub.refusal = None
    page.keyboard.press("a")
    until(page, lambda: served.hub.commands)
    assert served.hub.commands == [
        Start(game="spit", seats=people, rules=rules | {"controls": "select"}, handicaps="auto")
    ]
    assert served.hub.presses == []
    expect(page.get_by_role("alert")).to_be_hidden()


def test_the_buttons_follow_the_scene(table):
    served, page = table(slamwich("egg"))
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Mute").click()
    served.show(Scene(Paused("Paused"), PLAYERS, muted=True))
    for name in ("Resume", "Unmute"):
        page.get_by_role("button", name=name).click()
    served.show(Scene(GameOver(1, (9, 0)), PLAYERS))
    expect(page.locator(".winner")).to_be_visible()
    for name in ("Rematch", "New game"):
        page.get_by_role("button", name=name).click()
    until(page, lambda: len(served.hub.commands) == 6)
    assert served.hub.commands == [Action.PAUSE, Action.MUTE, Action.RESUME, Action.UNMUTE, Action.REMATCH, Action.QUIT]


def test_a_live_game_waits_while_the_page_asks_before_throwing_it_away(table):
    served, page = table(slamwich("egg"))
    commands, paused = served.hub.commands, Scene(Paused("Paused"), PLAYERS)
    for button, keys, sent in (("Rematch", ["a", "Escape"], "resume"), ("New game", ["Tab", "Enter"], "quit")):
        page.get_by_role("button", name=button).click()
        until(page, lambda: commands == ["pause"])
        served.show(paused)
        expect(page.locator("#pause")).to_have_text("Resume")
        assert axe_faults(page) == []
        for key in keys:
            page.keyboard.press(key)
        until(page, lambda sent=sent: commands == ["pause", sent])
        commands.clear()
        served.show(slamwich("egg"))
        expect(page.locator("#pause")).to_have_text("Pause")
    assert served.hub.presses == []

    page.locator("#pause").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        served.show(paused)
        expect(page.locator("#pause")).to_have_text("Resume")
    page.get_by_role("button", name="Mute").click()
    until(page, lambda: len(commands) > 1)
    assert commands == ["pause", "mute"]

    page.get_by_role("button", name="Rematch").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    served.show(READY)
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_the_lobby_is_worked_by_keyboard_and_explains_every_choice(table):
    served, page = table(READY)
    expect(page.locator("#lobby")).to_contain_text("A handicap slows the player who has it")
    for game in (*list(GAMES)[1:], "slamwich"):
        page.keyboard.press("ArrowRight")
        expect(page.locator('[name="game"]:checked')).to_have_value(game)
        for group in page.locator(".rules [role=radiogroup]").all():
            said = group.evaluate("""(group) => [...group.querySelectorAll("input")].map((option) => {
                option.click();
                return group.querySelector(".meaning").textContent;
            })""")
            assert all(said) and len(set(said)) == len(said)
    page.get_by_label("Seat 2 name").press_sequentially("Kai")
    expect(page.get_by_label("Seat 2 player")).to_have_value("")
    page.keyboard.press("Enter")
    until(page, lambda: served.hub.commands)
    assert [start.seats for start in served.hub.commands] == [(SeatChoice(), SeatChoice(name="Kai"))]
    served.show(slamwich("egg"))
    expect(page.locator(".slamwich")).to_be_visible()
    page.keyboard.press("k")
    pad(page, 1, "pad2").press("Space")
    expect_presses(served, page, [(name, down) for name in ("2.pad1", "1.pad2") for down in (True, False)])


def test_a_kiosk_has_only_screen_pads_lights_and_mute(table):
    served, page = table(Scene(Join((2,), 5), SIX, showing=Showing(1, 4)), FakeHub(lineup=None))
    expect(page.locator("button:visible")).to_have_text(["Mute"])
    expect(page.locator("#lobby:visible, #stage:visible")).to_have_count(0)
    expect(page.locator(".pad")).to_have_count(12)
    assert attributes(page.locator(".plate"), "data-light") == ["off", "on", "off", "off", "off", "off"]
    until(page, lambda: (Screen.PAGE, Showing(1, 4)) in served.hub.cards)


def test_real_pads_are_not_drawn(table):
    _, page = table(slamwich("egg"), FakeHub(real_pads=True))
    expect(page.locator(".plate")).to_have_count(2)
    expect(page.locator(".pad")).to_have_count(0)


@pytest.mark.parametrize(("seating", "mirrored"), [("side-by-side", False), ("face-to-face", True)])
def test_facing_seat_1_a_players_left_is_on_the_right(table, seating, mirrored):
    served, page = table(spit(), FakeHub(FULL_TABLE.replace("side-by-side", seating)))

    def reversed_(first, second):
        return first.bounding_box()["x"] > second.bounding_box()["x"]

    for seat in (1, 2):
        columns = page.locator(f'.tableau[data-seat="{seat}"] .column')
        expected = mirrored and seat == 2
        assert reversed_(columns.first, columns.last) == expected
        assert reversed_(pad(page, seat, "pad1"), pad(page, seat, "pad2")) == expected
        assert reversed_(pad(page, seat, "col1"), pad(page, seat, "col5")) == expected

    # A tap on a card is a tap on its pad. Each player has their own half of a pile.
    taps = [('[data-seat="1"] [data-rank="3"]', 0.5, "1.col3"), ('[data-seat="2"] [data-rank="9"]', 0.5, "2.col1")]
    taps += [('.pile [data-rank="8"]', 0.8, "1.pad2"), ('.pile [data-rank="8"]', 0.2, f"2.pad{2 - mirrored}")]
    for card, down, name in taps:
        box = page.locator(card).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] * down)
        expect_presses(served, page, [(name, True), (name, False)])


def test_spits_first_round_says_how_to_move(table):
    scene = spit()
    served, page = table(scene)
    for controls, words in {"piles": "Left or Right", "columns": "play its card", "select": "then where"}.items():
        served.show(replace(scene, body=replace(scene.body, controls=controls, round=1)))
        expect(page.locator(".how").first).to_contain_text(words)
    served.show(replace(scene, body=replace(scene.body, round=2)))
    expect(page.locator(".how")).to_have_count(0)


def test_each_cue_has_its_own_tune_and_no_card_sounds_or_lights_differently(table):
    served, page = table(slamwich(), script=EAR)
    page.locator(".logo").click()

    def heard(scene, cue):
        served.show(scene, [Sound(cue, 1)])
        until(page, lambda: page.evaluate("notes.length"))
        return tuple(page.evaluate("notes.splice(0)")), page.locator("#stations").inner_html()

    until(page, lambda: page.evaluate("audio.state") == "running")
    assert len({heard(slamwich(), cue)[0] for cue in Cue}) == len(Cue)
    piles = [("egg", "jelly"), ("egg", "egg"), ("egg", "jelly", "egg"), ("thief",)]
    (card,) = {heard(slamwich(*pile), Cue.CARD) for pile in piles}
    served.show(replace(slamwich(), muted=True), [Sound(Cue.WIN, 1)])
    assert heard(slamwich(), Cue.CARD) == card


def test_a_double_click_is_one_press_whatever_comes_under_it(table):
    served, page = table(Scene(GameOver(1, (9, 0)), PLAYERS))
    page.get_by_role("button", name="Rematch").dblclick()
    page.get_by_role("button", name="Mute").dblclick()
    served.show(READY)
    page.get_by_role("button", name="Add a player").dblclick()
    page.get_by_role("button", name="Play", exact=True).dblclick()
    page.get_by_role("button", name="Mute").click()
    until(page, lambda: served.hub.commands.count(Action.MUTE) == 2 and served.hub.commands[-1] is Action.MUTE)
    rematch, mute, start, _ = served.hub.commands
    assert (rematch, mute, len(start.seats)) == (Action.REMATCH, Action.MUTE, 4)


def test_a_double_tap_on_play_does_not_reach_the_pad_that_takes_its_place(table):
    served, page = table(READY, FakeHub(), viewport=PHONE, has_touch=True)
    play = page.get_by_role("button", name="Play", exact=True).bounding_box()
    spot = {"x": play["x"] + play["width"] * 0.3, "y": play["y"] + play["height"] / 2}
    screen, began_s = page.context.new_cdp_session(page), time.time()

    def tap(after_s):
        for kind, points in (("touchStart", [spot]), ("touchEnd", [])):
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": began_s + after_s}
            )

    tap(0)
    until(page, lambda: served.hub.commands)
    served.show(slamwich())
    expect(pad(page, 1, "pad2")).to_be_visible()
    tap(0.25)
    page.keyboard.press("k")
    tap(1)
    expect_presses(served, page, [(name, down) for name in ("2.pad1", "1.pad2") for down in (True, False)])


def test_the_lobby_offers_what_each_game_declares_and_sends_no_other_games_rules(table):
    served, page = table(READY)

    def play():
        page.get_by_role("button", name="Play", exact=True).click()
        (start,) = until(page, lambda: served.hub.commands)
        served.hub.commands.clear()
        header_for(start, served.hub.settings)
        return start

    page.get_by_role("radio", name="No munchers").check()
    page.get_by_role("radio", name="Party").check()
    assert play().rules == {"munchers": "false", "preset": "party"}

    page.locator('[name="game"][value="ratscrew"]').check()
    expect(page.get_by_role("radiogroup", name="Variant")).to_have_count(0)
    for slap in ("Double", "Sandwich", "Run", "Tens"):
        page.get_by_role("checkbox", name=slap).click()
    # The last tick cannot be taken off, so sandwiches stayed.
    assert play().rules == {"slaps": "sandwich,tens,run", "preset": "party"}
    expect(page.locator("#slaps-meaning")).to_contain_text("add up to ten")

    page.locator('[name="game"][value="real_cards"]').check()
    expect(page.locator(".rules input, .seat option[value=easy]")).to_have_count(0)
    start = play()
    assert (start.rules, [seat.bot for seat in start.seats]) == ({}, [None] * 3)
    page.locator('[name="game"][value="slamwich"]').check()
    assert [seat.bot for seat in play().seats] == [None, "easy", "medium"]
