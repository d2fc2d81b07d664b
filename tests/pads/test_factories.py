import sys

import pytest
from gpiozero.pins.mock import MockFactory, MockPin

from slappad.config import parse
from slappad.errors import UserError
from slappad.pads import make_source
from slappad.pads.factories import pin_factory


def factory_named(name):
    return pin_factory(parse(f'[pads]\npin_factory = "{name}"'))


@pytest.mark.parametrize("name", ["mock", " Mock ", "gpiozero.pins.mock:MockFactory"])
def test_each_call_makes_a_factory_of_its_own(name):
    first, second = factory_named(name), factory_named(name)
    assert isinstance(first, MockFactory)
    assert first.pin(17) is not second.pin(17)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("lgpoi", 'Did you mean "lgpio"'),
        ("absent:Factory", "No module named 'absent'. Check pads.pin_factory"),
        ("gpiozero:Absent", "has no attribute 'Absent'"),
        ("pathlib:Path", "not a subclass of gpiozero.Factory"),
        (":", "cannot start"),
    ],
)
def test_a_wrong_name_is_explained(name, message):
    with pytest.raises(UserError, match=message):
        factory_named(name)


@pytest.mark.parametrize(
    ("source", "module", "remedy"), [("gpiozero", "lgpio", "python3-lgpio"), ("rpi-gpio", "rpigpio", "rpi-lgpio")]
)
def test_a_missing_library_is_an_error_and_no_other_is_tried(monkeypatch, source, module, remedy):
    monkeypatch.setitem(sys.modules, f"gpiozero.pins.{module}", None)
    with pytest.raises(UserError, match=remedy):
        pin_factory(parse(f'[pads]\nsource = "{source}"\npin_factory = "lgpio"'))


def test_real_rpi_gpio_on_a_new_kernel_is_told_the_true_cause(monkeypatch):
    def refuse(pin, callback):
        raise RuntimeError("Failed to add edge detection")

    monkeypatch.setattr(MockPin, "when_changed", property(fset=refuse))
    with pytest.raises(UserError, match=r"Linux 6\.6 or later.*python3-rpi-lgpio") as error:
        make_source(parse('[pads]\nsource = "gpiozero"'), MockFactory()).open(lambda: None)
    assert "group" not in str(error.value)


def test_what_an_import_writes_stays_out_of_the_working_directory(tmp_path, monkeypatch):
    (tmp_path / "messy.py").write_text("from gpiozero.pins.mock import MockFactory\nopen('fifo', 'w').close()\n")
    (work := tmp_path / "work").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(work)
    factory_named("messy:MockFactory")
    assert work.samefile(".")
    assert list(work.iterdir()) == []
