"""What a guest and a host do on their phones, in Safari's engine. Its window is no narrower than 447 px."""

from tests.web.browser import MISFITS, until
from tests.web.live import QUICK_KEYS, running
from tests.web.webkit import webkit

ENTER = "\ue007"
UPRIGHT, SIDEWAYS = (450, 700), (915, 412)
KIOSK = "[kiosk]\nguest_names = true\nhost_pin = 2468\njoin_s = 600\n"


def test_a_guest_takes_a_place_and_the_host_names_the_table(tmp_path):
    with webkit() as phone, running(tmp_path, QUICK_KEYS + KIOSK, "kiosk", "--players", "6") as url:
        phone.goto(f"{url}join")
        phone.resize(*UPRIGHT)
        phone.sees("Who’s playing?")
        phone.type("//input", f"Zoë{ENTER}")
        phone.click("//button[contains(., 'Green')]")
        phone.sees("Slap the Green pad!")

        phone.goto(url)
        phone.sees("Orange")
        assert phone.evaluate(MISFITS) == []
        phone.click("//*[@data-place=3]")
        phone.sees("Zoë")
        phone.goto(f"{url}join")
        phone.sees("You’re on Green")

        phone.goto(f"{url}host")
        phone.sees("Are you the host?")
        phone.type("//*[@id='pin']", f"2468{ENTER}")
        phone.sees("Sign out")
        phone.click("//a[.='Settings']")
        phone.sees("the kiosk is listening")
        phone.type("//*[@id='name']", f" den{ENTER}")
        phone.sees("Saved.")

        phone.goto(f"{url}tv")
        phone.resize(*SIDEWAYS)
        phone.sees("slappad den")
        until(phone, lambda: phone.evaluate("() => document.querySelector('.joiner')"))
        assert phone.evaluate(MISFITS) == []
