"""A program written against 1.0.0 finds every name where it was, and can call it as it did."""

import json
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from unittest import mock

import pytest

from tests.released import names
from tests.released.names import attributes

RELEASED = json.loads(Path(__file__).with_name("names-1.0.0.json").read_text())


def parameters(function):
    """Under their old names, where it still takes those."""
    renamed = getattr(function.__init__ if isinstance(function, type) else function, "old_keywords", {})
    old = {new + end: old + end for old, new in renamed.items() for end in ("", "=")}
    words = names.parameters(function)
    return words and [old.get(word, word) for word in words]


def still_takes(old, new):
    """Whether every call that suited `old` suits `new`."""
    if old is None:
        return True
    if new is None:
        return False
    old_order, new_order = (
        [word.rstrip("=") for word in takewhile(lambda word: not word.startswith("*"), words)] for words in (old, new)
    )
    kept = all(word in new or f"{word}=" in new for word in old if word != "*")
    no_more_needed = all(word in old or word.endswith("=") or word.startswith("*") for word in new)
    return new_order[: len(old_order)] == old_order and kept and no_more_needed


def breaks(thing, was):
    # A panel's driver takes whatever luma's does.
    ours = not getattr(thing.__init__, "__module__", "").startswith("luma")
    if ours and not still_takes(was.get("takes"), parameters(thing)):
        yield f"takes {parameters(thing)}, not {was['takes']}"
    if "value" in was and thing != was["value"]:
        yield f"is {thing}, not {was['value']}"
    for name, value in was.get("members", {}).items():
        if name not in thing.__members__ or json.loads(json.dumps(thing[name].value)) != value:
            yield f"has no {name} of value {value}"
    for name, takes in was.get("has", {}).items():
        if not hasattr(thing, name) and name not in attributes(thing):
            yield f"has no {name}"
        elif takes and not still_takes(takes, now := parameters(getattr(thing, name, None))):
            yield f"{name} takes {now}, not {takes}"


@pytest.mark.parametrize("path", [name for name in RELEASED if ":" not in name])
def test_a_released_module_has_all_that_it_had(path):
    module = import_module(path)
    had = {key.partition(":")[2]: was for key, was in RELEASED.items() if key.startswith(f"{path}:")}
    assert [name for name in had if not hasattr(module, name)] == []
    assert [f"{name} {how}" for name, was in had.items() for how in breaks(getattr(module, name), was)] == []


@pytest.mark.parametrize(
    ("new", "suits"),
    [
        (["a", "b=", "c="], True),
        (["a=", "b=", "*", "c="], True),
        (["a", "b"], False),
        (["a", "c=", "b="], False),
        (["a", "*", "b="], False),
        (["a", "b=", "*", "c"], False),
        (["x", "b="], False),
    ],
)
def test_the_check_tells_an_added_argument_from_a_break(new, suits):
    assert still_takes(["a", "b="], new) is suits


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_name_can_be_patched_at_its_old_path_and_put_back():
    from slappad.scores import file

    before = file.MOST_UNSAVED
    with mock.patch("slappad.store.scores_ledger.MOST_UNSAVED", 1):
        assert file.MOST_UNSAVED == 1
    assert file.MOST_UNSAVED == before > 1
