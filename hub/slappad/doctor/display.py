"""The panel and its bus."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from typing import TYPE_CHECKING

from slappad.config import Settings
from slappad.config.sections import DisplaySettings
from slappad.doctor.finding import Finding, State
from slappad.errors import UserError
from slappad.pads import fitted, source_type
from slappad.setup.pins import holders, is_running
from slappad.table.screens import Screen, Screens

if TYPE_CHECKING:
    from PIL.Image import Image

    from slappad.display.panel import Panel

I2C_ADAPTERS = Path("/sys/bus/i2c/devices")
FAST_I2C_HZ = 400_000
#: Between what a whole picture takes at a true 400 kHz, and at the 250 kHz to which an idle Pi lets that sag.
SLOW_FRAME_MS = 33
_REST_S = 0.15
_SPEED_REMEDY = "`slappad kiosk install` sets a speed that holds."


def bus(settings: Settings) -> Iterator[Finding]:
    """Its speed. Whether it exists and may be opened shows when the panel is."""
    if _wants_a_panel(settings):
        yield _i2c(settings.display) if settings.display.bus == "i2c" else _spi(settings.display)


def panel(settings: Settings, lit: ExitStack) -> Iterator[Finding]:
    display = settings.display
    if not _wants_a_panel(settings):
        why = "the simulator page shows the picture" if display.is_panel else f'display.driver is "{display.driver}"'
        yield Finding(State.SKIPPED, f"{why}.")
        return
    with suppress(UserError):
        if is_running(holders(settings).values()):
            yield Finding(State.SKIPPED, "another slappad is drawing on it.")
            return
    from slappad.display.bus import NoAnswer, device_path
    from slappad.display.panel import open_panel

    if display.reset_trouble:
        yield Finding(State.WARNING, display.reset_trouble)
    try:
        oled = open_panel(display)
    except NoAnswer as fault:
        raise UserError(f"{fault}. {silent_panel(display)}") from None
    lit.callback(oled.close)
    frame_ms = _time_a_frame(oled)
    oled.show(picture())
    oled.check()
    reached = f"answers at 0x{display.address:02X}" if display.bus == "i2c" else "cannot answer, but was sent a picture"
    yield Finding(
        State.OK,
        f'the panel on {device_path(display)} {reached}. It should now say "slappad" inside a frame; if not, check '
        f"that it is an {display.driver.upper()} (display.driver) and its wires.",
    )
    took = f"a whole picture took {frame_ms:.0f} ms."
    if frame_ms <= SLOW_FRAME_MS:
        yield Finding(State.OK, took)
    else:
        remedy = _SPEED_REMEDY if display.bus == "i2c" else "Raise display.spi_mhz, or remove it."
        yield Finding(State.WARNING, f"{took} Cards will be slow to appear. {remedy}")


def _time_a_frame(oled: "Panel") -> float:
    """In milliseconds. Only what changes is sent, so every pixel is changed."""
    from PIL import Image

    from slappad.display import HEIGHT, WIDTH

    times = []
    for lit in (1, 0, 1):
        # A busy Pi speeds its bus up, and between two cards it is idle.
        sleep(_REST_S)
        frame, start = Image.new("1", (WIDTH, HEIGHT), lit), perf_counter()
        oled.show(frame)
        times.append(perf_counter() - start)
    return 1000 * median(times)


def in_use(settings: Settings, screens: Screens) -> Iterator[Finding]:
    """What a running kiosk knows of its panel."""
    if not _wants_a_panel(settings):
        return
    if Screen.PANEL in screens.live:
        yield Finding(State.OK, "the kiosk is drawing on it.")
    elif Screen.TV in screens.live:
        yield Finding(State.WARNING, "none answers, so the TV shows the cards. If there is one, check its wires.")
    else:
        yield Finding(State.BROKEN, "none answers, and no TV page is open. Check its wires, or open the TV page.")


def silent_panel(display: DisplaySettings) -> str:
    """What else it can be, once the wires are right."""
    reset = "if it has a RES pin, wire that to a free pin and set display.reset_pin"
    if display.reset_wire is not None:
        reset = f"check that RES is on GPIO{display.reset_wire}"
    return (
        f"If the wires are right and `i2cdetect -y {display.i2c_port}` shows nothing, {reset}. "
        'Some 2.42" modules never acknowledge, and a Pi cannot drive them over I2C: suspect that if a 0.96" one '
        'answers on the same wires. Buy one that is sold as working with a Raspberry Pi, or use SPI (bus = "spi")'
    )


def picture() -> "Image":
    """The frame shows up the wrong driver, which shifts or scrambles it."""
    from slappad.display import HEIGHT, WIDTH
    from slappad.display.canvas import Canvas

    canvas = Canvas(WIDTH, HEIGHT)
    canvas.tile(0, 0, WIDTH, HEIGHT, solid=False)
    canvas.text("slappad", HEIGHT // 2 - 11)
    canvas.text("hands off the pads", HEIGHT // 2 + 4)
    return canvas.image


def _wants_a_panel(settings: Settings) -> bool:
    return fitted(settings).display.is_panel and not source_type(settings).simulated


def _i2c(display: DisplaySettings) -> Finding:
    name = f"I2C {display.i2c_port}"
    try:
        hertz = int.from_bytes((I2C_ADAPTERS / f"i2c-{display.i2c_port}/of_node/clock-frequency").read_bytes(), "big")
    except OSError:
        hertz = 0
    if not hertz:
        return Finding(State.SKIPPED, f"the kernel gives no speed for {name}.")
    speed = f"{name} is set to {hertz / 1000:g} kHz."
    if hertz >= FAST_I2C_HZ:
        return Finding(State.OK, speed)
    remedy = f"Add dtparam=i2c_arm_baudrate={FAST_I2C_HZ} to /boot/firmware/config.txt and reboot; or {_SPEED_REMEDY}"
    return Finding(State.WARNING, f"{speed} {remedy}")


def _spi(display: DisplaySettings) -> Finding:
    from slappad.display.bus import RATED_SPI_MHZ

    rated = RATED_SPI_MHZ[display.driver]
    speed = f"SPI {display.spi_port} is to run at {display.spi_mhz or rated:g} MHz"
    if (display.spi_mhz or rated) <= rated:
        return Finding(State.OK, f"{speed}.")
    return Finding(State.WARNING, f"{speed}, above the {display.driver.upper()}'s {rated} MHz. Remove display.spi_mhz.")
