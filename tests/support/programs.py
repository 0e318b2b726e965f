"""Real programs on a Screen, and what the reader makes of them."""

import contextlib
import json
import os
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from safety.actions.keys import parse_chord
from safety.desktop import open_inspector, open_reader
from safety.desktop.accessibility.atspi.bus import Bus, ObjectRef
from safety.desktop.accessibility.atspi.constants import State
from safety.desktop.accessibility.atspi.tree import CHILDREN, EXTENTS, KIND, NAME, ROOT_PATH, STATES, Tree
from safety.desktop.elements import NoAnswerError, Reading
from safety.geometry import Point, Rect
from tests.support.folders import FIXTURES
from tests.support.human import Human
from tests.support.office import OFFICE_WITH_GTK, quiet_office_command
from tests.support.screen import Screen
from tests.support.waiting import wait_for

PAGES = FIXTURES / "pages"
SHOP = (PAGES / "shop.html").as_uri()
_NO_PROXY_HERE = 9  # a closed loopback port, so that whatever a browser still fetches by itself stays on this machine
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.aboutwelcome.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.suggest.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": _NO_PROXY_HERE,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": _NO_PROXY_HERE,
    "network.proxy.type": 1,
    "network.trr.mode": 5,
    "security.dialog_enable_delay": 0,
    "termsofuse.bypassNotification": True,
}
QUIET_CHROMIUM = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    *(f"--proxy-server=127.0.0.1:{_NO_PROXY_HERE}", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
    *("--no-first-run", "--disable-gpu", "--password-store=basic", "--test-type"),
)


def as_user_js(preferences):
    return "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())


def quiet_firefox_profile(home, more_preferences=None):
    (profile := home / "firefox").mkdir()
    (profile / "user.js").write_text(as_user_js(QUIET_FIREFOX | (more_preferences or {})))
    return profile


@contextlib.contextmanager
def open_desk(*, scale=1, is_on=True):
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        screen = stack.enter_context(Screen(home, (1400 * scale, 900 * scale)))
        screen.turn_accessibility(on=is_on)
        addresses = {name: screen.env[name] for name in ("DISPLAY", "DBUS_SESSION_BUS_ADDRESS")}
        stack.enter_context(mock.patch.dict(os.environ, addresses))
        yield stack.enter_context(contextlib.closing(ProgramDesktop(screen, scale)))


class ProgramDesktop:
    def __init__(self, screen, scale=1):
        self.screen = screen
        self.scale = scale
        self.human = Human(screen)
        self.inspector = open_inspector(None)
        self.reader = open_reader()
        self._bus = Bus(screen.accessibility_bus, time.monotonic() + 20)
        self._has_chromium = False

    def close(self):
        for part in (self._bus, self.reader, self.inspector, self.human.x):
            part.close()

    def start(self, *command, title, env=None):
        scaled = {"GDK_SCALE": str(self.scale), "QT_SCALE_FACTOR": str(self.scale), "GSETTINGS_BACKEND": "memory"}
        process = self.screen.start(*map(str, command), env=scaled | (env or {}))
        self.await_window(title)
        return process

    def start_qt(self):
        return self.start(sys.executable, PAGES / "qt_shop.py", title="Qt shop")

    def start_chromium(self, address=SHOP, title="Shop"):
        self._has_chromium = True
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        return self.start(
            "chromium", *QUIET_CHROMIUM, "--window-size=1100,750", *as_root, address, title=f"{title} - Chromium"
        )

    def start_firefox(self, address=SHOP, title="Shop"):
        profile = quiet_firefox_profile(self.screen.home)
        return self.start("firefox-esr", "--no-remote", "--profile", profile, address, title=f"{title} — Mozilla")

    def start_office(self, part, *arguments):
        command = quiet_office_command(self.screen.home, part)
        return self.start(*command, *arguments, title=f"LibreOffice {part.title()}", env=OFFICE_WITH_GTK)

    def await_window(self, title):
        def focused():
            window = self.inspector.focused_window()
            return window if title in window.title else None

        return wait_for(focused, f"the focus on {title!r}", seconds=60)

    def press(self, chord):
        names = {"ctrl": "Control_L", "alt": "Alt_L", "shift": "Shift_L"}
        self.human.press(*(names.get(key, key) for key in chord.split("+")))

    def click(self, name, kind=None, *, button=1):
        self.human.click(*self.place_of(name, kind).centre, button)

    @contextlib.contextmanager
    def opened(self, name, kind=None, *, button=1):
        """The menu or dialog that a click on this brings up."""
        self.click(name, kind, button=button)
        with self.dismissing():
            yield

    @contextlib.contextmanager
    def dismissing(self):
        try:
            wait_for(self._is_interrupted, "a menu or a dialog")
            yield
        finally:
            wait_for(self._escape, "the menu or dialog to close")

    def _is_interrupted(self):
        reading = self.in_focus()
        return isinstance(reading, Reading) and bool(reading.in_menu or reading.question)

    def _escape(self):
        self.press("Escape")
        with contextlib.suppress(AssertionError):
            return wait_for(lambda: isinstance(self.in_focus(), Reading) and not self._is_interrupted(), seconds=1)
        return False

    def at(self, point):
        return _answered(lambda: self.reader.at(self.inspector.window_at(point), Point(*point)))

    def under(self, name, kind=None):
        return self.at(self.place_of(name, kind).centre)

    def in_focus(self, chord=""):
        keys = parse_chord(chord) if chord else ()
        return _answered(lambda: self.reader.in_focus(self.inspector.focused_window(), keys))

    def await_focus(self, name):
        seen = [None]

        def arrived():
            seen[0] = self.in_focus()
            return isinstance(seen[0], Reading) and seen[0].element.name == name and seen[0]

        return wait_for(arrived, seen, seconds=10)

    def focus_on(self, name, kind=None):
        self.click(name, kind)
        return self.await_focus(name)

    def triggered(self, chord):
        element = self.in_focus(chord).triggered
        return element and element.name

    def text_in_focus(self):
        return self.reader.text_in_focus(self.inspector.focused_window())

    def selected_names(self):
        return list(self.reader.selection(self.inspector.focused_window()).names)

    def place_of(self, name, kind=None):
        """Where a program says that it shows this, found by a plain walk that shares no search with the reader."""

        def look():
            with contextlib.suppress(NoAnswerError):
                for tree, node in self.walk():
                    is_placed = tree.extents(node).width > 0
                    if is_placed and name in (None, tree.name(node)) and kind in (None, tree.kind(node)):
                        is_in_pixels = self._has_chromium and "tag" in tree.attributes(node)
                        return Rect(*(value * (1 if is_in_pixels else self.scale) for value in tree.extents(node)))
            return None

        # Chromium shows its controls only once a reader has asked.
        self.reader.in_focus(self.inspector.focused_window())
        return wait_for(look, f"a place for {name!r}")

    def place_of_row(self, name):
        """The same for a cell of a small table."""

        def look():
            with contextlib.suppress(NoAnswerError):
                tables = ((tree, node) for tree, node in self.walk() if tree.has_virtual_children(node))
                cells = ((tree, cell) for tree, table in tables for cell in tree.children(table))
                return next((tree.extents(cell) for tree, cell in cells if tree.name_of_cell(cell) == name), None)

        return wait_for(look, f"a row for {name!r}")

    def name_of(self, kind):
        return next((tree.name(node) for tree, node in self.walk() if tree.get(node, KIND) == kind), "")

    def walk(self):
        tree = Tree(self._bus, time.monotonic() + 10)
        programs = tree.children(ObjectRef("org.a11y.atspi.Registry", ROOT_PATH))
        level = [window for program in programs for window in tree.children(program)]
        while level:
            tree.load(level, STATES)
            level = [node for node in level if tree.has(node, State.SHOWING)]
            tree.load(level, NAME, KIND, EXTENTS)
            yield from ((tree, node) for node in level)
            tree.load(parents := [node for node in level if not tree.has_virtual_children(node)], CHILDREN)
            level = [child for node in parents for child in tree.children(node)]


def gist(reading):
    return (reading.element.role, reading.element.name) if isinstance(reading, Reading) else reading


def _answered(read):
    """On a loaded machine a sound program may be late. A wrong answer is never asked again."""
    deadline = time.monotonic() + 5
    while (reading := read()) == "no_answer" and time.monotonic() < deadline:
        pass
    return reading
