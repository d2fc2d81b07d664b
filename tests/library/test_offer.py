"""What `import slappad` offers, and what it costs."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import slappad

#: A name may be added here, and never taken away.
OFFERED = """
Bot Canvas Chance Cue Deal DisplaySettings Doubt Dropped Event Explanation Finished Finisher Game GameEnded GameResult
GameStarted GameView Header Hit News Opening Pad Pads Page Pen PlayerResult RaceResult Reason Recording ReflexBot Roster
Rules Skill Table UserError Variant Won as_json draw_seats
DECK RANKS card_sideways card_picture Flipped Slipped Took PileGame Pile Slap PileRules PileScreen PileGameView
"""


def test_the_offer_is_as_promised():
    assert sorted(slappad.__all__) == sorted(OFFERED.split())


def test_each_name_is_what_type_checkers_are_told():
    tree = ast.parse(Path(slappad.__file__).read_text())
    typed = next(node for node in tree.body if isinstance(node, ast.If)).body
    homes = {alias.name: node.module for node in typed for alias in node.names}
    assert sorted(homes) == sorted(slappad.__all__)
    for name, home in homes.items():
        assert getattr(slappad, name) is getattr(sys.modules[home], name)


def test_a_misspelt_name_is_an_import_error():
    with pytest.raises(ImportError):
        from slappad import Padz  # noqa: F401


def test_importing_it_loads_nothing_heavy():
    program = "import sys; before = set(sys.modules); import slappad; print(*set(sys.modules) - before)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert {name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names} == {
        "slappad",
        "slappad._compat",
        "slappad._compat.moves",
    }
    assert not loaded & {"asyncio", "dataclasses", "importlib.metadata", "logging", "typing"}
