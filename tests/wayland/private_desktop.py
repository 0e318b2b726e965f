"""What the private GNOME and KDE have in common: their programs, their buses and a home folder of their own."""

import contextlib
import os
import signal
import subprocess

from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

_BUS_CONFIG = """<busconfig><listen>unix:dir={folder}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


class PrivateDesktop:
    def __init__(self, home, name):
        self.home = home
        self._started = []
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(home),
            "LANG": "C.UTF-8",
            "XDG_CURRENT_DESKTOP": name,
            "XDG_SESSION_TYPE": "wayland",
            "WAYLAND_DISPLAY": "wayland-0",
            "GSK_RENDERER": "cairo",
            "QT_QPA_PLATFORM": "wayland",
            "QT_WAYLAND_DISABLE_WINDOWDECORATION": "1",
        }

    def __enter__(self):
        with contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            self._start_buses()
            self._start_desktop()
            on_failure.pop_all()
        return self

    def __exit__(self, *_):
        for process in reversed(self._started):
            # By group, since what a bus or the shell has started must end with it.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                pipe.close()

    def _start_desktop(self):
        raise NotImplementedError

    def _start_buses(self):
        config = self.home / "bus.conf"
        config.write_text(_BUS_CONFIG.format(folder=self.home))
        for kind, option in (("SYSTEM", f"--config-file={config}"), ("SESSION", "--session")):
            daemon = self.start("dbus-daemon", option, "--print-address", stdout=subprocess.PIPE)
            self.env[f"DBUS_{kind}_BUS_ADDRESS"] = daemon.stdout.readline().strip()
        self.bus = open_dbus_connection(self.env["DBUS_SESSION_BUS_ADDRESS"])

    def call(self, message):
        return unwrap_msg(self.bus.send_and_get_reply(message, timeout=30))

    def start(self, *command, env=None, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
        env = self.env | (env or {})
        self._started.append(subprocess.Popen(command, env=env, text=True, start_new_session=True, **options))
        return self._started[-1]

    def run(self, *command, check=True, **options):
        options = {"env": self.env, "capture_output": True, "text": True, "timeout": 60} | options
        return subprocess.run(command, check=check, **options)
