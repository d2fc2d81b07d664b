import pytest
import zxingcpp

from slappad.appliance import signs
from slappad.config import parse
from slappad.config.sections import DisplaySettings
from slappad.display.render import render
from slappad.table.scene import Scene, Wifi

ON_PINS = 'pads.source = "gpiod"\n'


@pytest.fixture(autouse=True)
def hotspot(tmp_path, monkeypatch):
    monkeypatch.setattr(signs, "HOTSPOT_PATH", tmp_path / "hotspot")
    return signs.HOTSPOT_PATH


def signs_for(text, folder):
    return signs.Signs(parse(f"store.folder = '{folder}'\n{text}"))


def test_a_new_table_says_what_to_plug_in_until_it_is_played_at(tmp_path):
    new = signs_for(ON_PINS, tmp_path)
    assert [new.current(playing) for playing in (False, True, False)] == [(signs.NO_PADS,), (), ()]
    assert signs_for(f"{ON_PINS}[[player]]\npads = [5]\n[[player]]\npads = [6]", tmp_path).current(False) == ()
    assert signs_for('pads.source = "sim"', tmp_path).current(False) == ()
    (tmp_path / "records").mkdir()
    assert signs_for(ON_PINS, tmp_path).current(False) == ()


def test_the_hotspot_is_shown_only_while_it_is_up(tmp_path, hotspot):
    table = signs_for('pads.source = "sim"', tmp_path)
    hotspot.write_text("slappad-42\nmuzzwack\n")
    assert table.current(False) == (Wifi("slappad-42", "muzzwack"),)
    hotspot.unlink()
    assert table.current(False) == ()


@pytest.mark.parametrize(
    ("wifi", "text"),
    [
        (Wifi("slappad-42", "muzzwack"), "WIFI:T:WPA;S:slappad-42;P:muzzwack;;"),
        (Wifi("Al; Bo", "pass:word"), r"WIFI:T:WPA;S:Al\; Bo;P:pass\:word;;"),
    ],
)
def test_a_scanner_reads_the_panels_code(wifi, text):
    glass = render(Scene(wifi), DisplaySettings()).convert("L").resize((512, 256), 0)
    assert [code.text for code in zxingcpp.read_barcodes(glass)] == [text]
