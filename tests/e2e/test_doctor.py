"""`handrail doctor`, on desktops that lack one thing or another."""

import re
import sys

import pytest

from tests.support.claude import DUMMY_KEY

pytestmark = pytest.mark.long

LOCKED_KEYRING = """
import threading
from keyring.backend import KeyringBackend

class Keyring(KeyringBackend):
    priority = 5
    set_password = None

    def get_password(self, service, username):
        threading.Event().wait()
"""


@pytest.fixture
def doctor(handrail, screen):
    def doctor(status, **changes):
        """The lines by their subjects. None takes a variable away."""
        env = {name: str(value) for name, value in (screen.env | handrail.env | changes).items() if value is not None}
        result = screen.run(sys.executable, "-X", "importtime", handrail.command, "doctor", check=False, env=env)
        assert result.returncode == status, result.stdout
        assert "Traceback" not in result.stderr and "PySide6" not in result.stderr
        assert DUMMY_KEY not in result.stdout + result.stderr
        return {found[1]: found[0] for found in re.finditer(r"(?m)^\w+ +([\w ]+): .*", result.stdout)}

    return doctor


def having(verdict, lines):
    return {subject for subject, line in lines.items() if line.startswith(verdict)}


def test_a_sound_desktop_passes_and_is_left_untouched(doctor, handrail, screen, input_log, claude):
    lines = doctor(0, PATH=screen.home)
    assert having("warning", lines) == {"Screen locker", "Text recognition", "Keyring", "Virtual desktop", "Tray"}
    assert having("ok", lines) >= {
        "Settings",
        "Display",
        "Screen capture",
        "Input watcher",
        "Stop hotkey",
        "Log",
        "API key",
    }
    assert "turns it on for each session" in lines["Accessibility"] and "tesseract-ocr" in lines["Text recognition"]
    assert not input_log.read() and not claude.received and not list(handrail.home.glob("journal/images/*"))


def test_every_fault_is_named_even_without_a_display(doctor, handrail):
    handrail.configure(max_step=5)
    (handrail.home / "journal").write_text("in the way")
    lines = doctor(1, DISPLAY=None, ANTHROPIC_API_KEY=None)
    assert having("failed", lines) == {"Settings", "Display", "Log"} and "Input watcher" in having("skipped", lines)
    assert "DISPLAY is not set" in lines["Display"] and "max_steps" in lines["Settings"]
    assert "set ANTHROPIC_API_KEY" in lines["API key"]


def test_wayland_fails(doctor):
    assert "choose an X11" in doctor(1, XDG_SESSION_TYPE="wayland")["Display"]


def test_a_watcher_that_cannot_start_fails(doctor, screen):
    (screen.home / "sitecustomize.py").write_text("import os, sys\nif 'safety.interlock' in sys.orig_argv: os._exit(1)")
    assert having("failed", doctor(1, PYTHONPATH=screen.home)) == {"Input watcher"}


def test_a_locked_keyring_and_a_missing_accessibility_service_only_warn(doctor, screen):
    (screen.home / "locked.py").write_text(LOCKED_KEYRING)
    lines = doctor(0, PYTHONPATH=screen.home, PYTHON_KEYRING_BACKEND="locked.Keyring", DBUS_SESSION_BUS_ADDRESS=None)
    assert "Unlock it" in lines["API key"] and "at-spi2-core" in lines["Accessibility"]


def test_a_hotkey_that_another_program_has_and_a_tray_are_noticed(doctor, handrail, screen):
    screen.start_panel()
    handrail.configure(hotkey="super+d")  # Openbox's, for showing the desktop
    lines = doctor(0)
    assert "Stop hotkey" in having("warning", lines) and "Tray" in having("ok", lines)
