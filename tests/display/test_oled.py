"""The picture is read back from the bytes that luma's transports put on the bus."""

import atexit
import errno
import itertools
import os
import sys

import gpiod
import pytest
import smbus2
from hypothesis import given, settings
from hypothesis import strategies as st
from luma.core.interface.serial import i2c
from luma.oled import device as luma
from PIL import ImageDraw

from slappad.config.sections import DisplaySettings
from slappad.display.oled import CHECKS_PER_RESTORE
from slappad.display.panel import open_panel
from slappad.display.render import render
from slappad.engine.why import Explanation
from slappad.errors import UserError
from tests.bench.display import SLAMWICH_GAMES, SPIT_GAMES, bytes_sent, frames
from tests.display.controller import Controller, wire_up
from tests.display.scenes import EVERY, changed, slamwich

CHIPS = ("ssd1306", "ssd1309", "sh1106")
PICTURES = [render(scene, DisplaySettings()) for scene in EVERY.values()]
FIRST, SECOND = PICTURES[1:3]


def failing(code):
    def fail(*args, **kwargs):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.mark.parametrize(("chip", "bus", "upside_down"), list(itertools.product(CHIPS, ("i2c", "spi"), (False, True))))
def test_the_glass_shows_every_screen(plug_in, chip, bus, upside_down):
    controller = plug_in(chip)
    panel = open_panel(DisplaySettings(driver=chip, bus=bus, upside_down=upside_down))
    for image in PICTURES:
        panel.show(image)
        assert controller.shows(image.rotate(180) if upside_down else image)
    panel.close()
    assert controller.picture() is None
    assert not controller.held
    controller.lit = True
    assert controller.picture().getbbox() is None


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("chip", CHIPS)
def test_the_controllers_here_agree_with_lumas_own_display(plug_in, monkeypatch, chip):
    controller = plug_in(chip)
    monkeypatch.setattr(atexit, "register", lambda hook: None)
    driver = getattr(luma, chip)(i2c())
    controller.bytes_sent = 0
    driver.display(FIRST)
    assert controller.shows(FIRST)
    assert controller.bytes_sent == (1080 if chip == "sh1106" else 1034)


boxes = st.tuples(st.integers(0, 127), st.integers(0, 63), st.integers(0, 60), st.integers(0, 30), st.booleans())


@settings(max_examples=60)
@given(st.sampled_from(CHIPS), st.lists(st.lists(boxes, max_size=8), min_size=1, max_size=4))
def test_any_run_of_changes_arrives(chip, steps):
    with pytest.MonkeyPatch.context() as patch:
        controller = wire_up(patch, Controller(chip))
        panel = open_panel(DisplaySettings(driver=chip))
        image = FIRST.copy()
        for step in steps:
            for x, y, width, height, lit in step:
                ImageDraw.Draw(image).rectangle((x, y, x + width, y + height), 255 * lit)
            panel.show(image)
            assert controller.shows(image)


@pytest.mark.parametrize(("chip", "aiming"), [("ssd1306", 10), ("sh1106", 7)])
def test_only_what_changed_is_sent(chip, aiming):
    dot = FIRST.copy()
    dot.putpixel((127, 63), 255)
    status_check = 4
    sizes = bytes_sent([(FIRST, False), (FIRST, True), (dot, True)], chip)
    assert sizes == [status_check, status_check + aiming + 1]


@pytest.mark.parametrize("header", SLAMWICH_GAMES, ids=str)
def test_a_flip_takes_at_most_750_bytes(header):
    sizes = bytes_sent(frames("slamwich", "flip", DisplaySettings(), limit=200, **header), "ssd1306")
    assert len(sizes) > 30
    assert max(sizes) <= 750


@pytest.mark.parametrize("seating", ["face-to-face", "round"])
@pytest.mark.parametrize(("game", "rules"), [("slapjack", {}), ("ratscrew", {"slaps": "double,top-bottom,run"})])
def test_so_does_a_flip_of_playing_cards(game, rules, seating):
    pictures = frames(game, "flip", DisplaySettings(seating=seating), limit=120, seats=6, preset="party", **rules)
    assert max(bytes_sent(pictures, "ssd1306")) <= 750


@pytest.mark.parametrize("seating", ["face-to-face", "round"])
@pytest.mark.parametrize("seats", range(2, 7))
def test_so_does_a_flip_that_changes_much_besides(seating, seats):
    """Full cards move along, one long line replaces another, a ban ends, and the turn crosses the table."""
    why = (Explanation(2, "", "Too soon. Sits out 3 flips", "ban", True),)
    ban = {"locked": (2,), "ban_flips": (0, 1, 0, 0, 0, 0)[:seats], "explanations": why}
    before = slamwich("thief", "onion", "muncher-2", counts=(20,) * seats, turn=1, **ban)
    after = slamwich("onion", "muncher-2", "muncher-3", counts=(19, *[20] * (seats - 1)), turn=seats, laid=10)
    after = changed(after, muncher_owner=1, owed=3)
    pictures = [render(scene, DisplaySettings(seating=seating)) for scene in (before, after)]
    assert bytes_sent(list(zip(pictures, (False, True), strict=True)), "ssd1306")[0] <= 750


@pytest.mark.parametrize("header", SPIT_GAMES, ids=str)
def test_a_spit_play_takes_a_fifth_of_a_frame(header):
    sizes = bytes_sent(frames("spit", "play", DisplaySettings(), limit=200, **header), "ssd1306")
    assert len(sizes) > 30
    assert sum(sizes) / len(sizes) <= 1034 / 5


@pytest.mark.parametrize("bus", ["i2c", "spi"])
def test_no_exit_hook_is_left_and_rpi_gpio_is_not_needed(plug_in, monkeypatch, bus):
    plug_in()
    hooks = []
    monkeypatch.setattr(atexit, "register", hooks.append)
    monkeypatch.setitem(sys.modules, "RPi", None)
    open_panel(DisplaySettings(bus=bus)).close()
    assert hooks == []


@pytest.mark.parametrize(
    ("chip", "mhz", "hz"), [("ssd1309", None, 10e6), ("sh1106", None, 4e6), ("sh1106", 2.5, 2.5e6)]
)
def test_spi_runs_at_the_rated_speed_unless_told(plug_in, chip, mhz, hz):
    controller = plug_in(chip)
    open_panel(DisplaySettings(driver=chip, bus="spi", spi_mhz=mhz))
    assert controller.spi_hz == hz


@pytest.mark.parametrize("status", ["true", "refused", 0xFF])
def test_an_unplugged_panel_is_noticed_while_the_picture_is_still(plug_in, status):
    controller = plug_in(status=status)
    panel = open_panel(DisplaySettings())
    panel.show(FIRST)
    before = controller.bytes_sent
    panel.check()
    assert controller.bytes_sent - before <= 4
    controller.plugged = False
    for use in (panel.check, lambda: panel.show(FIRST), lambda: panel.show(SECOND), panel.sleep):
        with pytest.raises(UserError, match="no display answers at address 0x3C"):
            use()
    panel.close()
    assert not controller.held


def test_a_panel_that_lost_power_does_not_pass_for_showing_a_card(plug_in):
    controller = plug_in()
    panel = open_panel(DisplaySettings())
    controller.power_on()
    for use in (panel.check, lambda: panel.show(FIRST)):
        with pytest.raises(UserError, match="lost power"):
            use()


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("bus", "status"), [("spi", "true"), ("i2c", "refused"), ("i2c", 0xFF), ("i2c", 0x00)])
def test_a_panel_that_cannot_be_read_recovers_from_lost_power_and_never_blinks(plug_in, chip, bus, status):
    controller = plug_in(chip, status=status)
    panel = open_panel(DisplaySettings(driver=chip, bus=bus))
    panel.show(FIRST)
    controller.power_on()
    controller.times_darkened = 0
    for _ in range(2):
        for _ in range(CHECKS_PER_RESTORE):
            panel.check()
        assert controller.shows(FIRST)
    assert controller.times_darkened == 0


@pytest.mark.parametrize("bus", ["i2c", "spi"])
def test_a_sleeping_panel_stays_dark_and_wakes_even_after_losing_power(plug_in, bus):
    controller = plug_in()
    panel = open_panel(DisplaySettings(bus=bus))
    panel.show(FIRST)
    panel.sleep()
    for _ in range(CHECKS_PER_RESTORE):
        panel.check()
    assert controller.picture() is None
    controller.power_on()
    panel.show(SECOND)
    assert controller.shows(SECOND)


def test_a_missing_i2c_bus_says_how_to_turn_it_on():
    with pytest.raises(UserError, match=r"/dev/i2c-99, which does not exist.*raspi-config nonint do_i2c 0"):
        open_panel(DisplaySettings(i2c_port=99))


def test_the_wrong_address_says_how_to_find_the_right_one(plug_in):
    controller = plug_in(address=0x3D)
    with pytest.raises(UserError, match=r"0x3C of /dev/i2c-1.*i2cdetect -y 1"):
        open_panel(DisplaySettings())
    assert not controller.held
    open_panel(DisplaySettings(address=0x3D)).show(FIRST)
    assert controller.shows(FIRST)


@pytest.mark.parametrize(
    ("bus", "target", "code", "remedy"),
    [
        ("i2c", (smbus2, "SMBus"), errno.EACCES, "usermod -aG i2c"),
        ("i2c", ("tests.display.controller.I2cBus.write_i2c_block_data",), errno.EBUSY, "a kernel driver holds"),
        ("spi", ("tests.display.controller.SpiWires.open",), errno.EACCES, "usermod -aG spi"),
        ("spi", ("tests.display.controller.SpiWires.open",), errno.ENOENT, "/dev/spidev0.0.*do_spi 0"),
        ("spi", ("tests.display.controller.SpiWires.writebytes",), errno.EINVAL, "display.spi_mhz"),
        ("spi", (gpiod, "request_lines"), errno.EACCES, "usermod -aG gpio"),
        ("spi", (gpiod, "request_lines"), errno.EBUSY, "GPIO24 and GPIO25.*gpioinfo"),
    ],
)
def test_each_refusal_has_its_remedy_and_holds_nothing(plug_in, monkeypatch, bus, target, code, remedy):
    controller = plug_in()
    monkeypatch.setattr(*target, failing(code))
    with pytest.raises(UserError, match=remedy):
        open_panel(DisplaySettings(bus=bus))
    assert not controller.held


def test_spi_without_spidev_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "spidev", None)
    with pytest.raises(UserError, match="pip install spidev"):
        open_panel(DisplaySettings(bus="spi"))


def test_settings_that_cannot_open_a_panel_are_named(plug_in):
    plug_in()
    with pytest.raises(UserError, match=r"display\.dc_pin"):
        open_panel(DisplaySettings(bus="spi", dc_pin=0))
    with pytest.raises(UserError, match=r"display\.driver"):
        open_panel(DisplaySettings(driver="none"))
