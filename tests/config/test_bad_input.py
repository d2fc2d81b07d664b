import os
from pathlib import Path

import pytest

from slappad.config import LIMIT_BYTES, default_path, load, parse
from slappad.errors import UserError

PLAYER = "[[player]]\n"
MESSAGES = [
    ('[pads]\nsenser = "piezo"', 'pads: unknown key "senser". Did you mean "sensor"?'),
    ("[[players]]", 'unknown key "players". Did you mean "player"?'),
    ("[slamwich]\nmunch_sm = 5", 'slamwich: unknown key "munch_sm". Did you mean "munch_ms"?'),
    ("[table]\nxyz = 1", "Use one of: name, handicaps, most_handicap_ms."),
    ('driver = "none"', 'unknown key "driver". It belongs under [display].'),
    ("[table]\nhandicap_ms = 5", "It belongs under [[player]]."),
    (PLAYER + 'preset = "party"', "It belongs under [slamwich] or [spit] or "),
    (PLAYER + "pads = [{ pni = 4 }]", 'player[1].pads[1]: unknown key "pni". Did you mean "pin"?'),
    (PLAYER + "pads = [5]\n" + PLAYER + 'pads = ["BOARD29"]', "GPIO5 is used twice: by Red's pad 1 (player[1].pads) "),
    (PLAYER + "pads = [2]", "GPIO2 is used twice: by the display (I2C) and by Red's pad 1"),
    ('display.bus = "spi"\n' + PLAYER + "pads = [9]", "GPIO9 is used twice: by the display (SPI)"),
    ('display = { bus = "spi", dc_pin = 17 }', "by the display (display.dc_pin) and by Red's pad 1"),
    ('display = { bus = "spi", spi_port = 1, spi_device = 1 }', "GPIO17 is used twice: by the display (SPI)"),
    ("sound.buzzer = 5\n" + PLAYER + "led = 5", "by Red's light (player[1].led) and by the buzzer (sound.buzzer)"),
    (PLAYER + "pads = [29]", 'not 29. For a position on the header, write "BOARD29".'),
    (PLAYER + "pads = [99]", "a Pi has GPIO0 to GPIO27, not 99."),
    (PLAYER + 'pads = ["BOARD6"]', "header pin 6 is GND, not a GPIO"),
    (PLAYER + 'pads = ["BOARD41"]', "the header has pins 1 to 40, not 41"),
    (PLAYER + "pads = [-1]", "-1 is not a pin"),
    (PLAYER + "pads = [1.5]", "1.5 is not a pin"),
    (PLAYER + "pads = [true]", "pin cannot be true"),
    (PLAYER + "pads = []", "player[1].pads: should have at least 1 item"),
    (PLAYER + "pads = [4, 5, 6]", "player[1].pads: should have at most 2 items"),
    (PLAYER + "columns = [4, 5]", "player[1].columns: give five pins or none, not 2"),
    (PLAYER * 3, "player 3 needs pads"),
    (PLAYER * 7, "player: should have at most 6 items"),
    ((PLAYER + 'name = "Al"\n') * 2, 'two players have the name "Al"'),
    (PLAYER + 'name = ""', "a name has 1 to 40 characters"),
    (PLAYER + "name = 7", "player[1].name: should be text in quotes, not 7."),
    (PLAYER + 'handicap_ms = "5 ms"', 'should be a number, not "5 ms".'),
    (PLAYER + "handicap_ms = nan", "should be a finite number"),
    (PLAYER + "handicap_ms = -5", "should be greater than or equal to 0, not -5."),
    ("[player]", "write [[player]], with double brackets"),
    ('pads.source = "board"', 'the pad board has "GP0" to "GP15"'),
    ('pads.source = "board"\n' + PLAYER + "pads = [16]", "16 is not an input of the pad board"),
    ('pads.sensor = "peizo"', "pads.sensor: should be 'button' or 'piezo', not \"peizo\"."),
    ('pads.port = "COM\\u0000"', "has a control character"),
    ('store.folder = " "', "store.folder: is empty"),
    ("display.address = 0x78", "answers at 0x3C"),
    ('display.address = "3C"', '"3C" is not an I2C address'),
    ("display.cards = 2", "show 3 cards or 1"),
    ('tv.network = "maybe"', 'tv.network: should be true or false, not "maybe".'),
    ("tv.port = true", "port cannot be true"),
    ("tv.port = 80.5", "should be a whole number, not 80.5"),
    ("[tv]\n[TV]", '"tv" is given twice'),
    ("version = 2\n[future]", "reads settings up to version 1. Upgrade slappad"),
    ("version = 0", "version: should be greater than or equal to 1"),
    ("[tv]\nport = 1\nport = 2", 'line 3: "port = 2" is not valid TOML (cannot overwrite a value). It is given twice'),
    ("\n[pads]\nsensor = piezo\n", 'line 3: "sensor = piezo" is not valid TOML'),
    ("name = \u201cRed\u201d", "Use straight quotes"),
    ('store.folder = "C:\\Users"', "'single quotes'"),
    ("; a comment", "A comment starts with #"),
    ("pads.piezo_tie_ms = 1,5", "Write: pads.piezo_tie_ms = 1.5"),
    (PLAYER + "pads = [07]", "Write: pads = [7]"),
    ("[player]\n[player]", "Write [[player]], with double brackets"),
    ("[player]\n" + PLAYER, "Write [[player]], with double brackets"),
    (PLAYER + "[Player]", "Write [[player]], with double brackets"),
    (PLAYER + 'name = "Al"\nname = "Bo"', "Each player needs a [[player]] line"),
    ("[tv]\n[sound]\n[tv]", "Move the lines under this heading up to the first"),
]

ROOM = LIMIT_BYTES - 100
OUTSIZED = {
    "dotted key": ("a." * (ROOM // 2) + "b = 1", "line 1: nested too deeply"),
    "quoted dotted key": ('"a".' * (ROOM // 4) + "b = 1", "line 1: nested too deeply"),
    "brackets": ("a = " + "[" * ROOM, "line 1: nested too deeply"),
    "brackets on many lines": ("a = " + "[\n" * (ROOM // 2), "nested too deeply"),
    "decimal": ("tv.port = " + "9" * ROOM, "too long"),
    "hexadecimal": ("tv.port = 0x" + "f" * ROOM, "tv.port: .* thousands of digits"),
    "hexadecimal pin": ("sound.buzzer = [0x" + "f" * ROOM + "]", "sound.buzzer: .* is not a pin"),
    "columns": (PLAYER + "columns = [" + "5," * (ROOM // 2) + "]", "five pins or none"),
    "key": ("k" * ROOM + " = 1", "unknown key"),
    "open strings": ('"\\' * (ROOM // 2), "not valid TOML"),
    "open long strings": ('"""' + '\\"""' * (ROOM // 4), "not valid TOML"),
}


@pytest.mark.parametrize(("text", "message"), MESSAGES)
def test_the_message_names_the_file_the_place_and_the_remedy(text, message):
    with pytest.raises(UserError, match=r"^mine\.toml[:,] ") as error:
        parse(text, "mine.toml")
    assert message in str(error.value)


@pytest.mark.parametrize("case", OUTSIZED)
def test_outsized_values_get_a_short_message(case):
    text, message = OUTSIZED[case]
    with pytest.raises(UserError, match=message) as error:
        parse(text)
    assert len(str(error.value)) < 250


def test_the_size_limit_is_exact(tmp_path):
    path = tmp_path / "big.toml"
    path.write_bytes(b"#" * LIMIT_BYTES)
    assert load(path) == parse("")
    path.write_bytes(b"#" * (LIMIT_BYTES + 1))
    with pytest.raises(UserError, match="larger than the limit of 64 KiB"):
        load(path)


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/zero")
def test_an_endless_file_is_not_read_to_its_end():
    with pytest.raises(UserError, match="larger than the limit"):
        load(Path("/dev/zero"))


@pytest.mark.parametrize("name", ["missing.toml", "."])
def test_a_named_file_must_be_readable(name, tmp_path):
    with pytest.raises(UserError, match="cannot read it"):
        load(tmp_path / name)


def test_a_broken_link_is_not_taken_for_having_no_settings():
    default_path().parent.mkdir(parents=True)
    default_path().symlink_to("gone.toml")
    with pytest.raises(UserError, match="cannot read it"):
        load()


def test_a_legacy_code_page_is_not_guessed_at(tmp_path):
    path = tmp_path / "old.toml"
    path.write_bytes('[[player]]\nname = "Zoë"'.encode("cp1252"))
    with pytest.raises(UserError, match=r"line 2: not UTF-8 text\. Save the file as UTF-8"):
        load(path)
