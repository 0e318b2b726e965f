import contextlib
import gc
import os
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from safety.session.backend import Backend
from tests.support.claude import Claude
from tests.support.installed import Handrail
from tests.support.notepad import Notepad
from tests.support.scripted_agent import ScriptedAgent

_BACKEND_SUITE = Path(__file__).parent / "safety" / "desktop" / "test_backend.py"
_IS_GNOME = os.environ.get("HANDRAIL_TEST_DESKTOP") == "gnome"  # as tests/wayland/inside.sh says
_IS_X11 = sys.platform == "linux" and not _IS_GNOME

if _IS_GNOME:
    from tests.wayland.dialogs import Dialogs
    from tests.wayland.gnome import Screen
    from tests.wayland.human import Human
elif sys.platform == "win32":
    from tests.support.windows_screen import Human, Screen
elif sys.platform == "darwin":
    from tests.support.mac_screen import Human, Screen
else:
    from tests.support import fork_server, tuning
    from tests.support.human import Human, InputLog
    from tests.support.screen import Screen

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# No test may reach the screen, the keyring, a key or a proxy of whoever runs the tests.
for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "OPENAI_", "GOOGLE_", "DBUS_", "XDG_", "QT_")) or name.upper().endswith(
        ("DISPLAY", "_API_KEY", "_PROXY")
    ):
        del os.environ[name]
# Nor the config of one of their MCP clients.
for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "VSCODE_APPDATA", "VSCODE_PORTABLE"):
    os.environ.pop(name, None)
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
os.environ["QT_QPA_PLATFORM"] = "offscreen"


def pytest_configure(config):
    is_worker = hasattr(config, "workerinput")
    if _IS_X11 and is_worker:
        # Linux shares the cores out by session. Each program on a desktop has its own, and would starve the workers.
        os.setsid()
    elif _IS_X11:
        started = contextlib.ExitStack()
        config.add_cleanup(started.close)
        started.enter_context(fork_server.running())


def pytest_sessionstart():
    gc.disable()  # while the tests and the SDKs are imported
    if _IS_X11:
        tuning.keep_freed_memory()
        tuning.remove_pyside_import_hook()


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks all that was imported, and holds up a session in this process
    gc.enable()


def pytest_ignore_collect(collection_path):
    """Off X11 only the backend suite runs, and the system's own tests."""
    for folder, is_here in (("windows", sys.platform == "win32"), ("wayland", _IS_GNOME)):
        if Path(__file__).with_name(folder) in (collection_path, collection_path.parent):
            return not is_here or None
    is_portable = collection_path in (_BACKEND_SUITE, *_BACKEND_SUITE.parents)
    return not (_IS_X11 or is_portable) or None


def pytest_generate_tests(metafunc):
    """On GNOME a test runs with the helper and without it, unless it is marked for one."""
    if _IS_GNOME and "screen" in metafunc.fixturenames:
        marked = [name for name in ("with_helper", "without_helper") if metafunc.definition.get_closest_marker(name)]
        metafunc.parametrize("gnome_helper", marked or ["with_helper", "without_helper"])


@pytest.fixture
def gnome_helper():
    return None


@pytest.fixture(autouse=True)
def handrail_home(tmp_path, monkeypatch):
    """For the tests that run Handrail's code in this process."""
    monkeypatch.setenv("HANDRAIL_HOME", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))  # or a session would copy the Documents of whoever runs the tests
    return tmp_path


@pytest.fixture(autouse=True)
def forked_providers(request, monkeypatch):
    if _IS_X11 and not request.node.get_closest_marker("cold_start"):
        monkeypatch.setattr("agent.providers.process.client.launch", fork_server.launch_provider)


@pytest.fixture(scope="session")
def ready_fork_server():
    """For a test that waits only briefly for a provider's process."""
    fork_server.wait_until_ready()


@pytest.fixture
def screen(request, gnome_helper):
    # Not under tmp_path: the addresses of the buses must be short.
    # On Windows a child of a killed process can keep a file for a moment.
    folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=sys.platform == "win32")
    usual_size = (1024, 768) if request.node.get_closest_marker("small_screen") else (1600, 900)
    options = {"uses_fork_server": not request.node.get_closest_marker("cold_start")} if _IS_X11 else {}
    options |= {"has_helper": True} if gnome_helper == "with_helper" else {}
    with folder as home, Screen(Path(home), getattr(request, "param", usual_size), **options) as screen:
        yield screen


@pytest.fixture
def human(screen):
    human = Human(screen)
    with contextlib.closing(human.x) if sys.platform == "linux" else contextlib.nullcontext():
        yield human


@pytest.fixture
def input_log(screen):
    input_log = InputLog(screen)
    with contextlib.closing(input_log.x):
        yield input_log


@pytest.fixture
def notepad(screen):
    return Notepad(screen)


@pytest.fixture
def start_agent(screen, request, tmp_path, monkeypatch):
    for name, value in screen.env.items():
        if name.endswith(("DISPLAY", "_BUS_ADDRESS")) or name in ("HOME", "XAUTHORITY", "XDG_RUNTIME_DIR"):
            monkeypatch.setenv(name, value)
    here = {}
    if _IS_GNOME:
        here["grant"] = Dialogs(screen, request.getfixturevalue("human")).grant_all
    elif _IS_X11 and screen.uses_fork_server:
        here["backend"] = Backend(launch_interlock=fork_server.launch_interlock)
    with contextlib.ExitStack() as started:

        def start(*, look=True, **options):
            agent = started.enter_context(contextlib.closing(ScriptedAgent(tmp_path / "journal", **here, **options)))
            if look:
                agent.look()
            return agent

        yield start


@pytest.fixture
def agent(notepad, start_agent):
    return start_agent()


@pytest.fixture
def claude():
    with Claude() as claude:
        yield claude


@pytest.fixture
def handrail(screen, human, claude):
    claude.monitor = (0, 0, *screen.size)
    return Handrail(screen, human, claude)
