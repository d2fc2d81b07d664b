"""Each build's picture, settings and page tell the same story."""

import re
import subprocess
import sys
from collections import defaultdict
from xml.etree import ElementTree

import pytest
from kit import HARDWARE, netlist, spice, wiring
from kit.headers import HEADERS

from slappad import config
from slappad.referee.signals import Sensor

BUILDS = ["starter", "twelve-buttons", "six-players", "spit-table"]
PAGES = [*sorted(HARDWARE.rglob("README.md")), HARDWARE.parent / "docs" / "pads.md"]
ROLES = {"slap": "pad1", "left": "pad1", "flip": "pad2", "right": "pad2"}
ROLES |= {f"column {n}": f"col{n}" for n in range(1, 6)}
#: From the pinout in the Pico's datasheet.
PICO_POSITIONS = dict(enumerate([1, 2, 4, 5, 6, 7, 9, 10, 11, 12, 14, 15, 16, 17, 19, 20]))
PICO_GROUNDS = {3, 8, 13, 18, 23, 28, 38}

every_build = pytest.mark.parametrize("build", BUILDS)


def settings_of(build):
    return config.load(HARDWARE / build / "settings.toml")


def connections(build):
    plan = wiring.Wiring.load(HARDWARE / build / "wiring.toml")
    return [(board, position, wire) for board in HEADERS for position, wire in getattr(plan, board).items()]


def rows_of_text(picture):
    """The words at each height in an SVG, from left to right."""
    rows = defaultdict(list)
    for text in ElementTree.parse(picture).findall(".//{*}text"):
        # schemdraw sets a line of text one font size below its y.
        height = round(float(text.get("y")) + float(text.get("font-size")))
        rows[height].append((float(text.get("x")), "".join(text.itertext())))
    return ["|".join(["", *(words for _, words in sorted(row)), ""]) for row in rows.values()]


def signals_drawn(build):
    drawn = {}
    for board, position, wire in connections(build):
        name = HEADERS[board].names[position]
        if name.startswith("GP"):
            owner, _, purpose = wire.label.partition(" ")
            (role,) = {ROLES.get(word, word) for word in purpose.split(" / ")}
            drawn[name] = (wire.part, owner, role)
    return drawn


def signals_set(settings):
    prefix = "GP" if settings.pads.source == "board" else "GPIO"
    display = settings.display
    panel = {
        ("i2c", 1): {2: "SDA", 3: "SCL"},
        ("spi", 0): {
            10: "DIN",
            11: "CLK",
            8 - display.spi_device: "CS",
            display.dc_pin: "DC",
            display.reset_pin: "RES",
        },
    }[display.bus, display.i2c_port if display.bus == "i2c" else display.spi_port]
    signals = {f"GPIO{pin}": ("lead", "Panel", name) for pin, name in panel.items()}
    for wire in settings.wires:
        signals[f"{prefix}{wire.pin}"] = (wire.sensor.value, settings.names[wire.pad.place - 1], wire.pad.role)
    signals |= {f"GPIO{player.led}": ("led", player.name, "light") for player in settings.player if player.led}
    if settings.sound.buzzer is not None:
        signals[f"GPIO{settings.sound.buzzer}"] = ("buzzer", "Buzzer", "")
    return signals


def test_no_build_escapes_these_tests():
    assert {path.parent.name for path in HARDWARE.glob("*/*.toml")} == set(BUILDS)


def test_the_starter_is_the_default_table():
    assert settings_of("starter").model_dump() == config.parse("").model_dump()


def test_six_players_each_have_a_piezo_a_button_and_a_light():
    settings = settings_of("six-players")
    assert [wire.sensor for wire in settings.wires] == [Sensor.PIEZO, Sensor.BUTTON] * 6
    assert all(player.led for player in settings.player)


def test_twelve_buttons_are_on_the_six_player_pins_with_a_ground_for_each_seat():
    settings = settings_of("twelve-buttons")
    assert [wire.sensor for wire in settings.wires] == [Sensor.BUTTON] * 12
    assert [wire.pin for wire in settings.wires] == [wire.pin for wire in settings_of("six-players").wires]
    grounds = [wire.label for *_, wire in connections("twelve-buttons") if wire.part == "ground"]
    assert grounds == [f"{name} ground" for name in settings.names]


def test_the_spit_table_has_seven_pads_a_player_on_the_board():
    settings = settings_of("spit-table")
    assert settings.pads.source == "board"
    assert [(len(player.pads), len(player.columns)) for player in settings.player] == [(2, 5)] * 2


@every_build
def test_slappad_check_accepts_the_settings(build):
    command = [sys.executable, "-m", "slappad", "check", "--config", HARDWARE / build / "settings.toml"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert all(name in done.stdout for name in settings_of(build).names)


@every_build
def test_the_wiring_has_exactly_the_pins_of_the_settings(build):
    settings = settings_of(build)
    assert signals_drawn(build) == signals_set(settings)
    assert not any(wire.active_high for wire in settings.wires), "every pad is drawn pulling its pin low"


@every_build
def test_the_committed_picture_shows_each_label_beside_its_pin_and_position(build):
    rows = rows_of_text(HARDWARE / build / "wiring.svg")
    for board, position, wire in connections(build):
        words = [wire.label, HEADERS[board].names[position], str(position)]
        on_left = position % 2 if board == "pi" else position <= 20
        expected = f"|{'|'.join(words if on_left else words[::-1])}|"
        assert sum(expected in row for row in rows) == 1, expected


@every_build
def test_power_comes_from_3v3_and_every_part_has_a_way_to_ground(build):
    wires = connections(build)
    for board, position, wire in wires:
        name = HEADERS[board].names[position]
        assert (name == "3V3") == wire.label.endswith(("VCC", "3V3"))
        assert (name == "GND") == (wire.part == "ground" or wire.label.endswith("GND"))
        assert name.startswith(("GP", "3V3", "GND"))
    sides = [(wire, (board, HEADERS[board].places[position][0])) for board, position, wire in wires]
    assert {side for wire, side in sides if wire.on_rail} == {side for wire, side in sides if wire.part == "ground"}
    modules = {"Panel VCC", "Panel GND"} | ({"Stage 3V3", "Stage GND"} if build == "six-players" else set())
    assert modules <= {wire.label for *_, wire in wires}


def test_the_picos_positions_are_the_datasheets():
    names = HEADERS["pico"].names
    assert {gp: names[position] for gp, position in PICO_POSITIONS.items()} == {gp: f"GP{gp}" for gp in range(16)}
    assert {position for position, name in names.items() if name == "GND"} == PICO_GROUNDS
    assert (len(names), names[36], names[40]) == (40, "3V3", "VBUS")


def test_the_parts_lists_have_the_values_in_the_pictures():
    page = (HARDWARE / "piezo" / "README.md").read_text(encoding="utf-8")
    for name, part in netlist.read(spice.STAGE).items():
        assert re.search(rf"^\| {name} \| {part.value}\b", page, re.MULTILINE), name
    page = (HARDWARE / "six-players" / "README.md").read_text(encoding="utf-8")
    assert f"| {wiring.LED_RESISTOR} resistor" in page
    assert f"| {wiring.BUZZER_RESISTOR} resistor" in page


@pytest.mark.parametrize("folder", [*BUILDS, "piezo", "pcb"])
def test_a_parts_list_adds_up(folder):
    page = (HARDWARE / folder / "README.md").read_text(encoding="utf-8")
    *costs, total = map(float, re.findall(r"\| \**\$([\d.]+)\** \|$", page, re.MULTILINE))
    assert sum(costs) == pytest.approx(total)
    if folder != "piezo":
        assert re.search(rf"{folder}/README.md.*\${total:g} ", PAGES[-1].read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.parent.name)
def test_commands_can_be_pasted_in_a_clone(page):
    commands = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))
    assert not re.search(r"\b[A-Z]+_[A-Z_]+\b|<\w+>|git clone", commands)
    for path in re.findall(r"\bhardware/\S+", re.sub("#.*", "", commands)):
        assert (HARDWARE.parent / path).exists(), path
