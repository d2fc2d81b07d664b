"""An old name says what to use, and blames the line that used it."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from slappad.records.record import Record


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("slappad.store.shelf.Shelf", "slappad.records.folder.RecordFolder"),
        ("slappad.table.terms.Terms", "slappad.Header"),
        ("slappad.games.game.Game", "slappad.Game"),
        ("slappad.table.lineup.terms_for", "slappad.table.lineup.header_for"),
        ("slappad.table.room.Room", "what slappad.__all__ and slappad.testing offer"),
    ],
)
def test_an_old_path_names_its_successor(old, new):
    module, _, name = old.rpartition(".")
    with pytest.warns(DeprecationWarning) as warned:
        getattr(import_module(module), name)
    assert [(str(each.message), each.filename) for each in warned] == [
        (f"{old} is an old name in slappad. Use {new}.", __file__)
    ]


def test_an_old_keyword_and_an_old_attribute_work_and_warn():
    with pytest.warns(DeprecationWarning, match="Use header") as warned:
        record = Record(terms="first")
        was, record.terms = record.terms, "second"
    assert (was, record.header, [each.filename for each in warned]) == ("first", "second", [__file__] * 3)


PASSIVE = """
import json, pkgutil, sys, warnings
from importlib import import_module
import slappad

def snapshot():
    modules = [module for name, module in sys.modules.items() if name in today]
    classes = [each for module in modules for each in vars(module).values() if isinstance(each, type)]
    return {(repr(owner), name): id(value) for owner in modules + classes for name, value in vars(owner).items()
            if not name.startswith("_") and not isinstance(value, type(sys))}

found = pkgutil.walk_packages(slappad.__path__, "slappad.")
today = {each.name for each in found if "._" not in each.name and ".firmware" not in each.name}
for name in today:
    import_module(name)
before = snapshot()
warnings.simplefilter("ignore")
for key in json.load(sys.stdin):
    module, _, name = key.partition(":")
    getattr(import_module(module), name or "__name__")
print(len(before) > 1000, sorted(snapshot().items() ^ before.items()))
"""


def test_using_every_old_name_changes_none_of_todays_classes_or_modules():
    names = Path(__file__).with_name("names-1.0.0.json").read_text()
    assert subprocess.check_output([sys.executable, "-c", PASSIVE], input=names, text=True) == "True []\n"
