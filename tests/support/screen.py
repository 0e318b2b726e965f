"""A private X desktop, with buses and a home folder of its own, and nothing from the environment of the test run."""

import contextlib
import os
import re
import signal
import subprocess

import mss
from jeepney import DBusAddress, Properties, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg
from PIL import Image

from tests.support import fork_server
from tests.support.waiting import wait_for

_BUS_CONFIG = """<busconfig><listen>unix:dir={folder}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
_LAUNCHER = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
_SWITCH = Properties(_LAUNCHER.with_interface("org.a11y.Status"))


def _call(bus, message):
    with open_dbus_connection(bus, auth_timeout=20) as connection:
        return unwrap_msg(connection.send_and_get_reply(message, timeout=20))


def _is_served(bus, name):
    return _call(bus, message_bus.NameHasOwner(name))[0]


class Screen:
    def __init__(self, home, size=(1600, 900), *, accessibility=True, uses_fork_server=False):
        """With `accessibility` there is a bus for it, but the desktop's switch is off, as it is for most people."""
        self.uses_fork_server = uses_fork_server
        self.home = home
        self.size = size
        self._has_accessibility = accessibility
        self._started = []
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_RUNTIME_DIR": str(home), "LANG": "C.UTF-8"}

    def __enter__(self):
        with contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            geometry = "{}x{}x24".format(*self.size)
            server = ("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-s", "0", "-screen", "0", geometry)
            # No test draws with OpenGL, and loading it is most of the server's start.
            self.name = self.env["DISPLAY"] = ":" + self._announcement(*server, "-extension", "GLX")
            # A bus that starts no services, so that each test has only those that it asks for.
            config = self.home / "bus.conf"
            config.write_text(_BUS_CONFIG.format(folder=self.home))
            for kind in ("SESSION", "SYSTEM"):
                address = self._announcement("dbus-daemon", f"--config-file={config}", "--print-address")
                self.env[f"DBUS_{kind}_BUS_ADDRESS"] = address
            ready = self.home / "window-manager-ready"
            self.window_manager = self.start("openbox", "--startup", f"touch {ready}")
            if self._has_accessibility:
                self._start_accessibility()
            wait_for(ready.exists, "the window manager")
            on_failure.pop_all()
        return self

    def __exit__(self, *_):
        for process in reversed(self._started):
            if process.poll() is None:
                # The X server removes its socket only if it is asked to end.
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGTERM if process.args[0] == "Xvfb" else signal.SIGKILL)
            process.wait()
            for pipe in (process.stdin, process.stdout):
                if pipe:
                    pipe.close()

    def start_ibus(self, engine):
        """For the programs that are started from now on."""

        def is_chosen():
            self.run("ibus", "engine", engine, check=False)
            return engine in self.run("ibus", "engine", check=False).stdout

        self.env |= {"QT_IM_MODULE": "ibus", "GTK_IM_MODULE": "ibus"}
        self.start("ibus-daemon", "--xim", "--panel=disable", "--emoji-extension=disable")
        wait_for(is_chosen, "the input method")

    def _announcement(self, *command):
        return self.start(*command, stdout=subprocess.PIPE).stdout.readline().strip()

    def _start_accessibility(self):
        # No settings service runs here, and without one the launcher would undo each change of its switch.
        self.start("/usr/libexec/at-spi-bus-launcher", "--launch-immediately", env={"GSETTINGS_BACKEND": "memory"})
        session = self.env["DBUS_SESSION_BUS_ADDRESS"]
        wait_for(lambda: _is_served(session, "org.a11y.Bus"), "the accessibility bus")
        (self.accessibility_bus,) = _call(session, new_method_call(_LAUNCHER, "GetAddress"))
        self.start("/usr/libexec/at-spi2-registryd")
        wait_for(lambda: _is_served(self.accessibility_bus, "org.a11y.atspi.Registry"), "the accessibility registry")

    def accessibility_is_on(self):
        return _call(self.env["DBUS_SESSION_BUS_ADDRESS"], _SWITCH.get("IsEnabled"))[0][1]

    def turn_accessibility(self, *, on):
        _call(self.env["DBUS_SESSION_BUS_ADDRESS"], _SWITCH.set("IsEnabled", "b", on))

    def start(self, *command, env=None, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
        env = self.env | (env or {})
        if self.uses_fork_server and fork_server.can_start(command, env):
            process = fork_server.ForkedProcess(command, env, **options)
        else:
            process = subprocess.Popen(command, env=env, text=True, start_new_session=True, **options)
        self._started.append(process)
        return process

    def kill(self, program):
        for process in self._started:
            if process.args[0] == program:
                os.killpg(process.pid, signal.SIGTERM)
                process.wait()

    def run(self, *command, check=True, **options):
        options = {"env": self.env, "capture_output": True, "text": True, "timeout": 60} | options
        if self.uses_fork_server and not check and fork_server.can_start(command, options["env"]):
            return fork_server.run(command, options["env"], options["timeout"])
        return subprocess.run(command, check=check, **options)

    def start_panel(self):
        self.start("tint2")
        return wait_for(lambda: self.window("tint2"), "the panel")

    def split_into_monitors(self, *widths):
        left = 0
        for number, width in enumerate(widths):
            geometry = f"{width}/{width // 4}x{self.size[1]}/{self.size[1] // 4}+{left}+0"
            self.run("xrandr", "--setmonitor", f"M{number}", geometry, "none" if number else "screen")
            left += width

    def window(self, title):
        search = ("xdotool", "search", "--onlyvisible", "--name", f"^{re.escape(title)}$")
        while "BadWindow" in (found := self.run(*search, check=False)).stderr:  # one closed during the search
            pass
        return next(map(int, found.stdout.split()), None)

    def place_of(self, window):
        """Left, top, width and height."""
        facts = self.run("xwininfo", "-id", str(window)).stdout
        names = ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
        return tuple(int(re.search(rf"{name}: +(-?\d+)", facts)[1]) for name in names)

    def activate(self, title):
        window = wait_for(lambda: self.window(title), f"the window {title!r}")
        self.run("xdotool", "windowactivate", "--sync", str(window))
        wait_for(lambda: self.focus() == window, f"the focus on {title!r}")
        return window

    def focus(self):
        return int(self.run("xdotool", "getwindowfocus", check=False).stdout or 0)

    def held_by_agent(self):
        devices = ("Virtual core XTEST keyboard", "Virtual core XTEST pointer")
        states = "".join(self.run("xinput", "query-state", device).stdout for device in devices)
        assert "=up" in states
        return re.findall(r"(\w+)\[\d+\]=down", states)

    def keymap(self):
        """Of the core keyboard, and of the one that the agent types on."""
        agents = self.run("xinput", "list", "--id-only", "Virtual core XTEST keyboard").stdout.strip()
        whole = [self.run("xkbcomp", "-w", "0", *device, self.name, "-").stdout for device in ((), ("-i", agents))]
        return [*whole, self.run("xmodmap", "-pke").stdout]  # xkbcomp leaves out keys that have no name

    def picture(self, box=None):
        """Of the whole screen, or of (left, top, right, bottom). What lies off the screen is black."""
        left, top, right, bottom = box = box or (0, 0, *self.size)
        is_on_screen = left >= 0 and top >= 0 and right <= self.size[0] and bottom <= self.size[1]
        if not is_on_screen:
            return self.picture().crop(box)
        with mss.MSS(display=self.name) as screen:
            shot = screen.grab(box)
            return Image.frombytes("RGB", shot.size, shot.raw, "raw", "BGRX")
