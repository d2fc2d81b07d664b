"""What import-linter cannot check of the layout."""

import ast
import sys
from collections import defaultdict
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "hub" / "slappad"


def test_no_two_classes_have_one_name():
    homes = defaultdict(list)
    for path in SOURCE.rglob("*.py"):
        if "_compat" not in path.parts:
            for node in ast.parse(path.read_text()).body:
                if isinstance(node, ast.ClassDef):
                    homes[node.name].append(str(path.relative_to(SOURCE)))
    assert "Referee" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_nothing_goes_round_the_supervisor_by_a_method():
    """Ruff bans the functions and classes that start a thread or a task, but cannot see an object's methods."""
    ways = {"create_task", "run_in_executor", "loop_start"}
    users = {
        path.name
        for path in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute) and node.attr in ways
    }
    assert users == {"supervisor.py"}


def imports(node):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield node.module
    elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        yield from (name for child in node.orelse for name in imports(child))
    else:
        yield from (name for child in ast.iter_child_nodes(node) for name in imports(child))


def test_the_referee_imports_only_the_standard_library():
    names = {name for path in (SOURCE / "referee").glob("*.py") for name in imports(ast.parse(path.read_text()))}
    outside = {name.partition(".")[0] for name in names if not name.startswith("slappad.referee")}
    assert "dataclasses" in outside
    assert outside - sys.stdlib_module_names == set()
