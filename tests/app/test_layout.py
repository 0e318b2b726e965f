"""Rules about the source that import-linter cannot hold, and the module names that are kept in strings."""

import importlib.util
import re

from tests.support.folders import ROOT

APP = ROOT / "src" / "app"


def test_only_what_is_about_qt_asks_which_system_this_is():
    asking = {
        path.relative_to(APP).as_posix()
        for path in APP.rglob("*.py")
        if re.search(r"sys\.platform|os\.name\b|platform\.system", path.read_text("utf-8"))
    }
    assert asking == {
        "gui/application.py",
        "gui/common/mac_windows.py",
        "gui/common/parent_pipe.py",
        "gui/common/theme.py",
        "gui/settings_window/hotkey.py",
    }


def test_a_bundle_can_start_each_of_the_apps_other_processes():
    sources = "".join(path.read_text("utf-8") for path in APP.rglob("*.py"))
    started = set(re.findall(r'child_processes\.command\("([\w.]+)"\)', sources))
    in_bundle = set(re.findall(r'"(app\.[\w.]+)"', (ROOT / "installer" / "entry.py").read_text("utf-8")))
    assert started and started == in_bundle
    assert all(importlib.util.find_spec(module) for module in started)
