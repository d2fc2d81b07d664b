"""Both pages in Chromium, on a small phone, at a real kiosk."""

from pathlib import Path

from playwright.sync_api import expect

from slappad.table.commands import Action
from tests.web.browser import axe_faults, set_hidden, until
from tests.web.party.kiosk import PIN

SMALL_PHONE = {"width": 360, "height": 640}
MARKUP = "<img src=x>&WWWWWWWW"
BUZZER = "window.buzzes = []; navigator.vibrate = (pattern) => buzzes.push(pattern);"
_MISFITS = """() => [...document.querySelectorAll("button, input, a, h1, p")].filter((node) => {
    const box = node.getBoundingClientRect(), small = node.matches("button, input") && box.height < 44;
    return box.width > 0 && (box.right > innerWidth || small);
}).map((node) => node.outerHTML)"""


def tap(page, name):
    assert page.evaluate(_MISFITS) == []
    # While a dialog is open, it is last, and the rest cannot be touched.
    page.get_by_role("button", name=name).last.click()


def says(page, heading):
    expect(page.locator("main :is(h1, .lead):visible")).to_have_text(heading)
    assert axe_faults(page) == []


def test_a_guest_plays_queues_misses_a_turn_and_is_remembered(start, visit):
    kiosk = start()
    page = visit(kiosk.web.join_url, SMALL_PHONE, BUZZER + "navigator.audioSession = {};")
    page.get_by_label("Your name").fill(MARKUP)
    page.keyboard.press("Enter")
    says(page, "Pick your place")
    assert page.evaluate("navigator.audioSession.type") == "playback", "or an iPhone on silent would not ring"
    expect(page.get_by_role("button", name="Blue")).to_have_attribute("data-shape", "square")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    says(page, "Slap the Red pad!")
    kiosk.slap(1)
    says(page, "You’re on Red")
    tap(page, "Leave the table")
    says(page, "Pick your place")
    kiosk.deal("Cy", "Di")
    page.get_by_role("button", name="Join the queue").dblclick(delay=150)
    says(page, "You’re next")
    kiosk.do(lambda: kiosk.driver.command(Action.SKIP))
    says(page, "You’re up!")
    until(page, lambda: any(isinstance(buzz, list) for buzz in page.evaluate("buzzes")))
    page.goto("data:,asleep")
    kiosk.do(lambda: setattr(kiosk.kiosk, "seating", kiosk.kiosk.seating.calls_over()))
    page.goto(kiosk.web.join_url)
    expect(page.get_by_text("You missed your turn.")).to_be_visible()
    expect(page.get_by_role("button", name="Join the queue again")).to_be_visible()

    page.goto("data:,asleep")
    kiosk.do(lambda: setattr(kiosk.kiosk, "seating", kiosk.kiosk.seating.rename(MARKUP, MARKUP[:-1]).new_night()))
    page.goto(kiosk.web.join_url)
    until(page, lambda: kiosk.names == [MARKUP[:-1]])
    kiosk.do(kiosk.kiosk.new_night)
    set_hidden(page, False)
    until(page, lambda: kiosk.names == [MARKUP[:-1]])
    expect(page.locator("#me bdi")).to_have_text(MARKUP[:-1])
    assert page.evaluate(_MISFITS) == []


def test_the_host_signs_in_and_is_asked_before_anything_is_lost(start, visit):
    kiosk = start()
    kiosk.score(MARKUP, "Ada")
    kiosk.deal("Cy", "Di")
    guest = visit(kiosk.web.join_url, SMALL_PHONE)
    guest.get_by_label("Your name").fill(MARKUP)
    tap(guest, "Let’s play")
    expect(guest.locator("#results")).to_contain_text("1st")
    page = visit(kiosk.web.host_url, SMALL_PHONE)
    page.get_by_label("PIN").fill("1111")
    tap(page, "Sign in")
    expect(page.get_by_role("alert")).to_have_text("That is not the PIN.")
    page.get_by_label("PIN").fill(PIN)
    tap(page, "Sign in")

    tap(page, "End game")
    page.keyboard.press("Enter")
    tap(page, "Mute")
    expect(page.get_by_role("button", name="Turn sound on")).to_be_focused()
    assert kiosk.kiosk.live_game
    tap(page, "End game")
    tap(page, "End game")
    expect(page.get_by_text("No game is on.")).to_be_visible()
    assert axe_faults(page) == []

    tap(page, f"Edit {MARKUP}")
    tap(page, "Free for another phone")
    tap(page, "Free")
    says(guest, "Who’s playing?")
    expect(guest.get_by_text("The host has freed your name")).to_be_visible()
    tap(page, "Add a guest with no phone")
    page.get_by_label("Name", exact=True).fill("Gran")
    tap(page, "Seat at Blue")
    tap(page, "Remove Gran")
    tap(page, "Cancel")
    tap(page, f"Edit {MARKUP}")
    page.get_by_label("New name").fill("ada")
    tap(page, "Rename or merge")
    expect(page.get_by_role("dialog")).to_contain_text(f"All the games of {MARKUP} become Ada’s.")
    assert axe_faults(page) == []
    tap(page, "Merge")
    expect(page.locator("#names li").filter(has_text=MARKUP)).to_have_count(0)
    with page.expect_download() as download:
        tap(page, "Download the scores")
    assert "tonight,Ada," in Path(download.value.path()).read_text()
    assert kiosk.names == []
    expect(page.get_by_role("button", name="Shut down")).to_be_disabled()
    tap(page, "Sign out")
    says(page, "Are you the host?")


def test_the_host_chooses_among_level_guests_and_a_finalists_phone_rings(start, visit):
    kiosk = start()
    for winner in ("Ada", "Bob", "Cy"):
        kiosk.score(winner, "Di")
    guest = visit(kiosk.web.join_url, SMALL_PHONE, BUZZER)
    guest.get_by_label("Your name").fill("Cy")
    tap(guest, "Let’s play")
    page = visit(kiosk.web.host_url, SMALL_PHONE)
    page.get_by_label("PIN").fill(PIN)
    tap(page, "Sign in")
    tap(page, "Start a final")
    expect(page.get_by_role("button", name="Start", exact=True)).to_be_disabled()
    for name in ("Ada", "Cy"):
        page.get_by_role("checkbox", name=name).check()
    assert axe_faults(page) == []
    tap(page, "Start")
    says(guest, "You’re in the final!")
    until(guest, lambda: any(isinstance(buzz, list) for buzz in guest.evaluate("buzzes")))
    tap(page, "Call off the final")
    expect(guest.get_by_text("The final is off.")).to_be_visible()
