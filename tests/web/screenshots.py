"""Plays on the real command and saves docs/screenshots. Run with `python -m tests.web.screenshots`."""

import os
import random
import tempfile
from pathlib import Path

from slappad.games.slamwich.cards import Pattern
from tests.web.browser import LAPTOP, TV, chromium
from tests.web.live import QUICK_KEYS, SLAP, running, slamwich_turns

FOLDER = Path(__file__).parents[2] / "docs" / "screenshots"
SETTINGS = """
[slamwich]
flip_guard_ms = 0
munch_ms = 800
time_limit_s = 25
"""


def race(page, chance):
    page.wait_for_timeout(chance.uniform(200, 400))
    for key in chance.sample(SLAP, len(SLAP)):
        page.keyboard.press(key)
        page.wait_for_timeout(chance.uniform(5, 30))


def main():
    chance = random.Random(1)
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        os.environ["XDG_DATA_HOME"] = folder
        with running(Path(folder), QUICK_KEYS + SETTINGS, "play", "--players", "3", "--seed", "1") as url:
            page, tv = browser.new_page(viewport=LAPTOP), browser.new_page(viewport=TV)
            page.goto(url)
            page.get_by_label("Seat 2 handicap").fill("20")
            page.get_by_role("button", name="Play", exact=True).click()
            for _ in slamwich_turns(page):
                race(page, chance)
            tv.goto(f"{url}tv")
            page.get_by_role("button", name="Rematch").click()
            page.locator(".slamwich").wait_for()
            shots = [(page, "simulator.png"), (tv, "tv.png")]
            while shots:
                for found in slamwich_turns(page):
                    race(page, chance)
                    if found is Pattern.SLAMWICH and shots:
                        screen, name = shots.pop()
                        screen.locator(".lane").nth(2).wait_for()
                        screen.screenshot(path=FOLDER / name)
                page.get_by_role("button", name="Rematch").click()
                page.locator(".slamwich").wait_for()


if __name__ == "__main__":
    main()
