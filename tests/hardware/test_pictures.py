"""The committed pictures are current and readable, and the export command can make them again."""

import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from kit import HARDWARE, netlist, spice
from kit.pictures import pictures
from kit.schematic import Schematic
from PIL import Image
from schemdraw import elements

from tests import needs

pytestmark = pytest.mark.slow

every_picture = pytest.mark.parametrize("picture", [*pictures()], ids=lambda each: str(each.path.relative_to(HARDWARE)))


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(
        HARDWARE, tmp_path / "hardware", ignore=shutil.ignore_patterns("stl", "order", "__pycache__")
    )


def export(folder, *arguments):
    command = [sys.executable, folder / "export.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def replace(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def words(svg):
    return ["".join(text.itertext()) for text in ElementTree.parse(svg).findall(".//{*}text")]


@every_picture
def test_a_committed_picture_is_current(picture):
    assert not picture.stale, "run: python hardware/export.py pictures"


@every_picture
def test_a_picture_is_small_and_brings_its_own_background(picture):
    assert picture.path.stat().st_size < 96 * 1024
    if picture.path.suffix == ".svg":
        root = ElementTree.parse(picture.path).getroot()
        assert [root[0].get(key) for key in ("x", "y", "width", "height")] == root.get("viewBox").split()
        assert root[0].get("fill") == "white"
    else:
        with Image.open(picture.path) as image:
            assert not image.has_transparency_data


def test_every_picture_has_a_source():
    found = {*HARDWARE.rglob("*.svg"), *HARDWARE.rglob("*.png")} - {*HARDWARE.glob("order/*")}
    assert found == {picture.path for picture in pictures()}


def test_changed_sources_make_their_pictures_stale_until_they_are_redrawn(copy):
    replace(copy / "starter" / "wiring.toml", "Red slap / left", "Red <&> pad")
    replace(copy / "piezo" / "stage.cir", "470k", "680k")
    drawn = [picture.path for picture in pictures(copy) if picture.stale]
    assert drawn == [copy / "starter" / "wiring.svg", copy / "piezo" / "stage.svg"]

    assert export(copy, "pictures").returncode == 0
    assert not any(picture.stale for picture in pictures(copy))
    assert "Red <&> pad" in words(drawn[0])
    assert "R1680 kΩ" in words(drawn[1])


def test_every_picture_can_be_made_from_nothing(copy):
    needs.program("openscad")
    needs.program("xvfb-run")
    # KiCad's are drawn in the board's own tests.
    for picture in pictures(copy):
        if picture.path.parent.name != "pcb":
            picture.path.unlink()
    done = export(copy, "pictures")
    assert done.returncode == 0, done.stderr
    for new, committed in zip(pictures(copy), pictures(), strict=True):
        if new.path.suffix == ".svg":
            assert words(new.path) == words(committed.path)
        elif new.path.parent.name != "pcb":
            with Image.open(new.path) as image:
                left, top, right, bottom = image.convert("L").point(lambda grey: 255 * (grey < 200)).getbbox()
                assert 0 < left < right < image.width and 0 < top < bottom < image.height, "the model is cut off"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("16 =", "41 =", "40"), ('"button"', '"buton"', "button"), ("16 =", "15 =", "TOML"), ("title", "titel", "title")],
)
def test_a_mistake_in_the_wiring_is_named_and_the_old_picture_is_kept(copy, old, new, cause):
    replace(copy / "starter" / "wiring.toml", old, new)
    done = export(copy, "pictures")
    assert done.returncode == 2
    assert cause in done.stderr.partition("wiring.toml")[2] and "Traceback" not in done.stderr
    assert (copy / "starter" / "wiring.svg").read_bytes() == (HARDWARE / "starter" / "wiring.svg").read_bytes()


def test_a_missing_program_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = export(HARDWARE, "models", "--to", tmp_path)
    assert (done.returncode, "apt install openscad" in done.stderr) == (2, True)


def test_the_schematic_joins_the_parts_as_the_netlist_does():
    parts = netlist.read(spice.STAGE)
    schematic = Schematic(parts)
    nets = {}

    def net(point):
        key = point if isinstance(point, str) else (round(point[0], 2), round(point[1], 2))
        while key in nets:
            key = nets[key]
        return key

    def join(one, other):
        if net(one) != net(other):
            nets[net(one)] = net(other)

    for element in schematic.elements:
        if isinstance(element, elements.Line):
            join(element.start, element.end)
        elif isinstance(element, elements.Ground | elements.Vdd):
            join(element.start, type(element).__name__)

    assert schematic.terminals.keys() == parts.keys()
    pairs = {("0", net("Ground")), ("vcc", net("Vdd"))}
    for name, points in schematic.terminals.items():
        pairs |= set(zip(parts[name].nodes, map(net, points), strict=False))
    assert len(pairs) == len({node for node, _ in pairs}) == len({drawn for _, drawn in pairs})
