"""An old name says what to use, and blames the line that used it."""

from importlib import import_module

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
