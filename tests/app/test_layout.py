"""The module names that are kept in strings."""

import importlib.util
import re

from tests.support.folders import ROOT

APP = ROOT / "src" / "app"


def test_a_bundle_can_start_a_providers_process():
    client = (ROOT / "src" / "agent" / "providers" / "process" / "client.py").read_text("utf-8")
    (module,) = re.findall(r'child_socket\.launch\("([\w.]+)"', client)
    assert f'"{module}"' in (ROOT / "installer" / "entry.py").read_text("utf-8")
    assert importlib.util.find_spec(f"{module}.__main__")


def test_a_bundle_can_start_each_of_the_apps_other_processes():
    sources = "".join(path.read_text("utf-8") for path in APP.rglob("*.py"))
    started = set(re.findall(r'child_processes\.command\("([\w.]+)"\)', sources))
    in_bundle = set(re.findall(r'"(app\.[\w.]+)"', (ROOT / "installer" / "entry.py").read_text("utf-8")))
    assert started and started == in_bundle
    assert all(importlib.util.find_spec(module) for module in started)
