"""The main window opens before the rest has loaded, and what the person does meanwhile is not lost."""

import json
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QPushButton

from app.config import paths
from app.gui import preloading
from app.gui.common import saved_state
from app.gui.main_window.window import MainWindow

# All that may be imported before the window shows, apart from the standard library.
LIGHT = (
    *("PySide6", "shiboken6", "shibokensupport", "signature_bootstrap", "__feature__"),
    *("platformdirs", "resources"),
    *("app.cli.main", "app.cli.start", "app.cli.arguments", "app.errors", "app.daemon_thread"),
    *("app.config.api_keys", "app.config.paths", "app.session.request"),
    *("app.config.secret_store", "app.config.keyring_calls"),
    *("app.gui.application", "app.gui.startup", "app.gui.preloading", "app.gui.welcome.progress"),
    *("app.gui.common", "app.gui.main_window", "agent.providers.services"),
    *("safety.errors", "safety.geometry", "safety.text", "safety.system", "safety.view.own_windows"),
)
SLOW_IN_THE_STANDARD_LIBRARY = {"asyncio", "ssl", "sqlite3", "email", "importlib.metadata"}
SHOW_THE_WINDOW = """
import app.cli.main, app.cli.start, app.gui.application, app.gui.startup
from PySide6.QtWidgets import QApplication
application = QApplication()
app.gui.common.theme.apply(application)
app.gui.welcome.progress.is_possible()
window = app.gui.main_window.window.MainWindow(is_loaded_later=True)
window.show()
application.processEvents()
"""


def imported_by(code):
    listing = "print(json.dumps(sorted(set(sys.modules) - before)))"
    script = f"import json, sys\nbefore = set(sys.modules)\n{code}\n{listing}"
    return json.loads(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout)


def test_nothing_heavy_is_imported_before_the_window_shows():
    def is_light(name):
        is_listed = any(f"{name}.".startswith(f"{one}.") or one.startswith(f"{name}.") for one in LIGHT)
        return is_listed or name.partition(".")[0] in sys.stdlib_module_names - SLOW_IN_THE_STANDARD_LIBRARY

    modules = imported_by(SHOW_THE_WINDOW)
    assert [name for name in modules if not is_light(name)] == []
    assert not SLOW_IN_THE_STANDARD_LIBRARY.intersection(modules)


def test_the_preloading_thread_imports_no_qt_and_the_app_no_sdk():
    modules = imported_by(f"import app.gui.preloading, app.session.runner, {', '.join(preloading.MODULES)}")
    assert not {"PySide6", "anthropic", "openai", "google", "httpx2", "mcp"}.intersection(modules)


@pytest.fixture
def unloaded(show):
    paths.settings_file().write_text('provider = "gemini"')
    window = show(MainWindow(is_loaded_later=True))
    window.loading_needed.connect(window.load)
    return window


def test_a_task_that_is_started_at_once_gets_the_model_of_the_settings(unloaded, qtbot):
    qtbot.keyClicks(unloaded.focusWidget(), "Sort the rows")
    (start,) = [one for one in unloaded.findChildren(QPushButton) if one.text() == "&Start session"]
    with qtbot.waitSignal(unloaded.start_requested) as started:
        start.click()
    assert (started.args[0].task, started.args[0].options["provider"]) == ("Sort the rows", "gemini")


def test_closing_at_once_saves_no_empty_choices(unloaded):
    unloaded.close()
    assert saved_state.load("choices", {})["provider"] == "gemini"
