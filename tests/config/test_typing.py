"""Values as people type them: understood, or answered with what to type."""

import pytest

from slappad.config import load, parse
from slappad.config.show import as_toml
from slappad.errors import UserError
from slappad.setup.edit import edited

MENDED = [
    ("[display]", "upside_down = yes", "upside_down = true"),
    ("[display]", "upside_down = Off  # for now", "upside_down = false"),
    ("[display]", "driver = none", 'driver = "none"'),
    ("[display]", "driver: sh1106", 'driver = "sh1106"'),
    ("[display]", "address = 3C", "address = 0x3C"),
    ("[display]", "address = 7A", "address = 0x3D"),
    ("[display]", "spi_mhz = 4000 kHz", "spi_mhz = 4"),
    ("[[player]]", "handicap_ms = 200ms", "handicap_ms = 200"),
    ("[[player]]", "handicap_ms = 0.25 s", "handicap_ms = 250"),
    ("[[player]]", "handicap_ms = 200;", "handicap_ms = 200"),
    ("[[player]]", "handicap_ms = 1,200", "handicap_ms = 1200"),
    ("[[player]]", "handicap_ms = 1 200 ms", "handicap_ms = 1200"),
    ("[[player]]", "handicap_ms = 0,250 s", "handicap_ms = 250"),
    ("[[player]]", "pads = 5,6", "pads = [5,6]"),
    ("[[player]]", "name = 007", 'name = "007"'),
    ("[[player]]", "name = No", 'name = "No"'),
    ("[[player]]", "name = Siobhán O'Brien", 'name = "Siobhán O\'Brien"'),
    ("[[player]]", 'name = "Ada', 'name = "Ada"'),
    ("[[player]]", "pads = 5, 6", "pads = [5, 6]"),
    ("[[player]]", "pads = [5 6]", "pads = [5, 6]"),
    ("[[player]]", "pads = [GPIO5, { pin = 6, sensor = piezo }]", 'pads = ["GPIO5", { pin = 6, sensor = "piezo" }]'),
    ("[kiosk]", "idle_s = 2 minutes", "idle_s = 120"),
    ("[store]", "records_mb = 1GB", "records_mb = 1000"),
    ("[slamwich]", "one_pad_spread = .3", "one_pad_spread = 0.3"),
    ("[slamwich]", "mash_ban_flips = 2 flips", "mash_ban_flips = 2"),
    ("", "tv = { network = on, lag_ms = 80ms }", "tv = { network = true, lag_ms = 80 }"),
]


@pytest.mark.parametrize(("section", "typed", "right"), MENDED)
def test_a_line_that_is_not_toml_is_shown_as_it_should_be(section, typed, right):
    with pytest.raises(UserError, match="line 2") as error:
        parse(f"{section}\n{typed}\n")
    assert str(error.value).endswith(f"Write: {right}")
    assert parse(f"{section}\n{right}")


@pytest.mark.parametrize(
    "typed",
    [
        "[[player]]\nhandicap_ms = slow",
        "[[player]]\nhandicap_ms = 5 minutes",
        "[[player]]\nhandicap_ms = 1,200,5",
        "[[player]]\npads = red button",
        "[pads]\nsensor = peizo",
        "[display]\nupside_down = maybe",
        'slamwich.mash_ban_flips = "1.5 flips"',
    ],
)
def test_advice_that_would_be_refused_in_its_turn_is_not_given(typed):
    with pytest.raises(UserError) as error:
        parse(typed)
    assert "Write" not in str(error.value)


@pytest.mark.parametrize(
    ("typed", "ending"),
    [
        ('table.most_handicap_ms = "200ms"', "Write 200."),
        ('slamwich.time_limit_s = "3 min"', "Write 180."),
        ('slamwich.time_limit_s = "3 MB"', 'not "3 MB".'),
        ('display.address = "7A"', "Write 0x3D."),
        ("slamwich.thief_call = false", 'Use one of: "honour", "pad", "mic".'),
        ("sound.buzzer = none", "or remove the line."),
        ("```toml", "backticks that were copied along with it."),
        ("sound.buzzer =", "or remove the line."),
    ],
)
def test_a_wrong_value_is_answered_with_what_to_type(typed, ending):
    with pytest.raises(UserError) as error:
        parse(typed)
    assert str(error.value).endswith(ending)


@pytest.mark.parametrize(
    ("key", "typed", "clean"),
    [
        ("slamwich.thief_call", "Honor", "honour"),
        ("slamwich.thief_call", "microphone", "mic"),
        ("pads.source", "RPi.GPIO", "rpi-gpio"),
        ("pads.source", "GPIO Zero", "gpiozero"),
        ("display.driver", "SSD-1309", "ssd1309"),
    ],
)
def test_other_spellings_of_a_choice(key, typed, clean):
    assert parse(f'{key} = "{typed}"') == parse(f'{key} = "{clean}"')


@pytest.mark.parametrize("line", ["address = 78", '"Address" = "78"', "address = 78  # not 0x4E"])
def test_a_bare_78_opens_as_the_panel_that_is_marked_0x78_and_says_so(line, tmp_path, caplog):
    (path := tmp_path / "settings.toml").write_text(f"[display]\n{line}\n")
    settings = load(path)
    assert settings.display.address == 0x3C
    (warning,) = caplog.messages
    assert "Write address = 0x3C" in warning
    assert line in edited(path.read_text(), "settings", settings.wires, {"crosstalk_ms": 9})


@pytest.mark.parametrize(("typed", "address"), [("0x4E", 0x4E), ('"0x4e"', 0x4E), ("60", 0x3C), ("61", 0x3D)])
def test_other_addresses_mean_what_they_say(typed, address, tmp_path, caplog):
    (path := tmp_path / "settings.toml").write_text(f"display.address = {typed}")
    settings = load(path)
    assert settings.display.address == parse("\n".join(as_toml(settings))).display.address == address
    assert not caplog.messages
