"""Real cards in Chromium, on the real command."""

from playwright.sync_api import expect

from tests.web.browser import TV
from tests.web.live import replayed, running


def test_both_pages_say_who_was_first_and_count_no_cards(visit, tmp_path):
    with running(tmp_path, "[real_cards]\nverdict_ms = 600_000", "play", "real_cards") as url:
        page, tv = visit(url), visit(f"{url}tv", TV)
        page.get_by_role("button", name="Play", exact=True).click()
        expect(page.locator(".real-cards")).to_be_visible()
        for key in "ka":
            page.keyboard.press(key, delay=50)
        for each in (page, tv):
            expect(each.locator("#stage .winner")).to_have_text("Blue was first")
            expect(each.locator("#stage .margins")).to_contain_text("Red+")
            expect(each.locator(".plate .count")).to_have_count(0)
    assert [event["won"] for event in replayed() if event["event"] == "finish"] == [True, False]
