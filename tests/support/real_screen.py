"""Windows and macOS have no private desktop to give a test, so it gets the real one."""

import os
import subprocess

import mss
from PIL import Image

from safety.system import child_processes
from tests.support.waiting import wait_for


class RealScreen:
    """The part of the X11 Screen that portable tests use. A subclass finds and places windows."""

    def __init__(self, home, size=None):
        assert os.environ.get("CI"), "These tests take over the real mouse and keyboard. Set CI=1 to allow that."
        self.home = home
        self._started = []
        self.env = child_processes.environment() | {"PYTHON_KEYRING_BACKEND": os.environ["PYTHON_KEYRING_BACKEND"]}
        del self.env["QT_QPA_PLATFORM"]
        self.size = self.picture().size

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self._started):
            process.kill()
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                pipe.close()

    def start(self, *command, env=None, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
        self._started.append(subprocess.Popen(command, env=self.env | (env or {}), encoding="utf-8", **options))
        return self._started[-1]

    def run(self, *command, check=True, **options):
        options = {"env": self.env, "capture_output": True, "encoding": "utf-8", "timeout": 120} | options
        return subprocess.run(command, check=check, stdin=subprocess.DEVNULL, **options)

    def activate(self, title):
        window = wait_for(lambda: self.window(title), f"the window {title!r}", 60)
        wait_for(lambda: self.focus() == window or self.ask_for_focus(window), f"the focus on {title!r}")
        return window

    def picture(self, box=None):
        with mss.MSS() as screen:
            shot = screen.grab(screen.monitors[1])
            return Image.frombytes("RGB", shot.size, shot.rgb).crop(box)


class RealHuman:
    """The person as on a remote desktop: input from another program, which Handrail must not take for its own."""

    def hold(self, *keys):
        for key in keys:
            self.key(key, down=True)

    def let_go(self, *keys):
        for key in keys:
            self.key(key, down=False)

    def press(self, *keys):
        self.hold(*keys)
        self.let_go(*reversed(keys))

    def click(self, x, y):
        self.move(x, y)
        self.button(1, down=True)
        self.button(1, down=False)
