"""Rules for the source that ruff has no check for."""

import ast
import re

from tests.support.folders import ROOT


def packed_assignments(source):
    """The lines of the form `a, b = x, y`. A swap is one thought, and passes."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
                if list(map(ast.unparse, targets)) != list(map(ast.unparse, reversed(values))):
                    yield node.lineno


def test_a_packed_assignment_is_found_and_a_swap_is_not():
    assert list(packed_assignments("a, b = b, a\na, b = 1, 2\na, b = pair")) == [2]


def test_each_assignment_has_its_own_line():
    files = (ROOT / "src").rglob("*.py")
    assert [f"{file}:{line}" for file in files for line in packed_assignments(file.read_text("utf-8"))] == []


def test_only_some_folders_ask_which_system_this_is():
    source = ROOT / "src"
    check = re.compile(r"sys\.platform|os\.name\b|platform\.system")
    asking = {
        path.relative_to(source).as_posix() for path in source.rglob("*.py") if check.search(path.read_text("utf-8"))
    }
    assert {name for name in asking if not name.startswith(("safety/desktop/", "safety/system/"))} == {
        "app/gui/running_app.py",
        "app/gui/common/mac_windows.py",
        "app/gui/common/parent_pipe.py",
        "app/gui/common/theme.py",
        "app/gui/settings_window/hotkey.py",
    }
