import contextlib
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.claude import Claude
from tests.support.human import Human, Tape
from tests.support.installed import Handrail
from tests.support.notepad import Notepad
from tests.support.screen import Screen

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# No test may reach the screen, the keyring, a key or a proxy of whoever runs the tests.
for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "DBUS_", "XDG_", "QT_")) or name.upper().endswith(
        ("DISPLAY", "_API_KEY", "_PROXY")
    ):
        del os.environ[name]
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def handrail_home(tmp_path, monkeypatch):
    """For the tests that run Handrail's code in this process."""
    monkeypatch.setenv("HANDRAIL_HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def screen(request):
    # Not under tmp_path: the addresses of the buses must be short.
    with tempfile.TemporaryDirectory() as home, Screen(Path(home), getattr(request, "param", (1600, 900))) as screen:
        yield screen


@pytest.fixture
def human(screen):
    human = Human(screen)
    with contextlib.closing(human.x):
        yield human


@pytest.fixture
def tape(screen):
    tape = Tape(screen)
    with contextlib.closing(tape.x):
        yield tape


@pytest.fixture
def notepad(screen):
    return Notepad(screen)


@pytest.fixture
def claude():
    with Claude() as claude:
        yield claude


@pytest.fixture
def handrail(screen, human, claude):
    claude.monitor = (0, 0, *screen.size)
    return Handrail(screen, human, claude)
