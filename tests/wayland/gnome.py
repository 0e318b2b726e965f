"""A private headless GNOME with the real portals, buses and a home folder of its own.

The tests learn the truth about windows from the shell's Eval, which only this rig switches on. Handrail never calls it.
"""

import contextlib
import json
import sys

from jeepney import DBusAddress, DBusErrorResponse, message_bus, new_method_call
from PIL import Image

from tests.support.waiting import wait_for
from tests.wayland.input_log import InputLog
from tests.wayland.private_desktop import PrivateDesktop

HELPER = "helper@handrail.app"
_ACTIVE = 1
_SHELL = DBusAddress("/org/gnome/Shell", "org.gnome.Shell", "org.gnome.Shell")
_SCREENSHOT = DBusAddress("/org/gnome/Shell/Screenshot", "org.gnome.Shell", "org.gnome.Shell.Screenshot")
_DISPLAYS = DBusAddress("/org/gnome/Mutter/DisplayConfig", *["org.gnome.Mutter.DisplayConfig"] * 2)
_WINDOWS = "global.get_window_actors().filter(actor => actor.visible).map(actor => actor.meta_window)"
_INSTALL_HELPER = "from safety.desktop.wayland.helper import installation; installation.install()"
_SETTINGS = (
    ("org.gnome.shell", "welcome-dialog-last-shown-version", "'999'"),
    ("org.gnome.desktop.interface", "enable-animations", "false"),
    ("org.gnome.desktop.interface", "cursor-blink", "false"),
    ("org.gnome.desktop.session", "idle-delay", "0"),
)


class Screen(PrivateDesktop):
    def __init__(self, home, size, *, has_helper=False):
        """`size` is a list for several monitors."""
        super().__init__(home, "GNOME")
        self.has_helper = has_helper
        self._sizes = size if isinstance(size, list) else [size]
        self.size = (sum(width for width, _ in self._sizes), max(height for _, height in self._sizes))
        self.monitor_count = len(self._sizes)

    def _start_desktop(self):
        for setting in _SETTINGS:
            self.run("gsettings", "set", *setting)
        if self.has_helper:
            self.run(sys.executable, "-c", _INSTALL_HELPER)
        self.start("pipewire")
        wait_for((self.home / "pipewire-0").exists, "PipeWire")
        self.start("wireplumber")
        self._start_shell()
        self.input_log = InputLog(self)

    def _start_shell(self):
        monitors = [f"--virtual-monitor={width}x{height}" for width, height in self._sizes]
        with (self.home / "shell.log").open("w") as log:
            self.shell = self.start("gnome-shell", "--headless", "--wayland", "--unsafe-mode", *monitors, stderr=log)
        wait_for(lambda: self.call(message_bus.NameHasOwner("org.gnome.Shell"))[0], "GNOME Shell", 60)

        def has_started():
            with contextlib.suppress(DBusErrorResponse):
                return self.evaluate("!Main.layoutManager._startingUp")

        wait_for(has_started, "GNOME Shell to finish starting", 60)
        self.evaluate("Main.overview.hide(); Main.messageTray.getSources().forEach(source => source.destroy())")
        wait_for(lambda: not self.has_helper or self.helper_is_active(), "the helper")
        for name in ("DISPLAY", "XAUTHORITY"):
            self.env[name] = self.evaluate(f"imports.gi.GLib.getenv('{name}')")

    def helper_is_active(self):
        return self.evaluate(f"Main.extensionManager.lookup('{HELPER}')?.state") == _ACTIVE

    def evaluate(self, script):
        succeeded, answer = self.call(new_method_call(_SHELL, "Eval", "s", (script,)))
        assert succeeded, answer
        return json.loads(answer) if answer else None

    def _of_window(self, window, script):
        return self.evaluate(f"{_WINDOWS}.filter(w => w.get_id() == {window}).map(w => {script})[0]")

    def titles(self):
        return self.evaluate(f"{_WINDOWS}.map(w => w.title)")

    def window(self, title):
        return self.evaluate(f"{_WINDOWS}.find(w => w.title == {json.dumps(title)})?.get_id()")

    def is_native(self, window):
        return self._of_window(window, "w.get_client_type() == Meta.WindowClientType.WAYLAND")

    def place_of(self, window):
        """Left, top, width and height, without the shell's title bar."""
        rect = "w.frame_rect_to_client_rect(w.get_frame_rect())"
        rect = f"(w.decorated ? {rect} : w.get_frame_rect())"
        return tuple(self._of_window(window, f"['x', 'y', 'width', 'height'].map(side => {rect}[side])"))

    def move(self, window, left, top):
        self._of_window(window, f"w.move_frame(true, {left}, {top})")
        wait_for(lambda: self.place_of(window)[:2] == (left, top), "the window to move")

    def activate(self, title):
        window = wait_for(lambda: self.window(title), f"the window {title!r}", 40)
        self._of_window(window, "Main.activateWindow(w)")
        wait_for(lambda: self.focus() == window, f"the focus on {title!r}")
        return window

    def focus(self):
        return self.evaluate("global.display.focus_window?.get_id()")

    def copy(self, content, kind):
        """The shell is asked, not wl-paste, which would take the focus that wl-copy needs."""
        (path := self.home / "copied").write_bytes(content)
        with path.open("rb") as file:
            self.start("wl-copy", "--foreground", "--type", kind, stdin=file)
        offered = "global.display.get_selection().get_mimetypes(Meta.SelectionType.SELECTION_CLIPBOARD)"
        wait_for(lambda: kind in self.evaluate(offered), "the copy")

    def pointer(self):
        return tuple(self.evaluate("global.get_pointer()")[:2])

    def modifiers(self):
        """The mask of the modifiers and buttons that are down."""
        return self.evaluate("global.get_pointer()")[2]

    def set_scale(self, *scales):
        """One for each monitor. They stand side by side."""
        serial, monitors, *_ = self.call(new_method_call(_DISPLAYS, "GetCurrentState"))
        layout = []
        left = 0
        for ((connector, *_), ((mode, width, *_), *_), _), scale in zip(monitors, scales, strict=True):
            layout.append((left, 0, scale, 0, not layout, [(connector, mode, {})]))
            left += round(width / scale)
        self.call(
            new_method_call(_DISPLAYS, "ApplyMonitorsConfig", "uua(iiduba(ssa{sv}))a{sv}", (serial, 1, layout, {}))
        )
        wait_for(lambda: self.evaluate("global.stage.width") == left, "the new scale")
        self.size = tuple(self.evaluate("[global.stage.width, global.stage.height]"))

    def switch_helper_off(self):
        self.run("gnome-extensions", "disable", HELPER)

    def lock(self):
        """With no login manager there is no lock screen, so this only makes the announcement of one."""
        announcement = ("--object-path", "/org/gnome/ScreenSaver", "--signal", "org.gnome.ScreenSaver.ActiveChanged")
        self.run("gdbus", "emit", "--session", *announcement, "true")

    def press_sharing_indicator(self):
        """Not with the pointer: its way there would already pause the agent and let go of its keys."""
        self.evaluate("Main.panel.statusArea.screenSharing._stopSharing()")

    def held_by_agent(self):
        return self.input_log.held_by_agent()

    def picture(self, box=None):
        path = self.home / "picture.png"
        self.call(new_method_call(_SCREENSHOT, "Screenshot", "bbs", (False, False, str(path))))
        with Image.open(path) as image:
            return image.convert("RGB").resize(self.size).crop(box)
