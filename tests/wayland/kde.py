"""A private `kwin_wayland --virtual` with the real portals, and its devices for the person and the agent.

Only Handrail's own windows are looked at, through Xwayland.
"""

import contextlib
import os
import select
import socket
import struct
import time

from jeepney import message_bus
from PIL import Image
from Xlib import X, display, error

from tests.support.waiting import wait_for
from tests.wayland.private_desktop import PrivateDesktop

_X_OFFSET = 8  # the tests number keys as X does
_DISPLAY = 1
_REGISTRY = 2


class Screen(PrivateDesktop):
    has_helper = False

    def __init__(self, home, monitors=1, scale=1):
        super().__init__(home, "KDE")
        self._options = ("--output-count", str(monitors), "--scale", str(scale))
        self.size = (1600, 900)
        # The permission checks would keep the person's devices from the tests.
        self.env |= {
            "KDE_SESSION_VERSION": "6",
            "KWIN_WAYLAND_NO_PERMISSION_CHECKS": "1",
            "QT_QUICK_BACKEND": "software",
        }

    def _start_desktop(self):
        size = ("--width", str(self.size[0]), "--height", str(self.size[1]))
        report = f"sh -c 'echo $DISPLAY > {self.home}/display'"
        self.start("kwin_wayland", "--virtual", "--no-lockscreen", "--xwayland", *size, *self._options, report)
        path = self.home / "display"
        self.env["DISPLAY"] = wait_for(lambda: path.exists() and path.read_text().strip(), "KWin", 60)
        wait_for(lambda: self.call(message_bus.NameHasOwner("org.kde.kglobalaccel"))[0], "its shortcuts")
        self._x = display.Display(self.env["DISPLAY"])

    def _property(self, window, name):
        found = window.get_full_property(self._x.intern_atom(name), X.AnyPropertyType)
        return found.value if found else ()

    def _window(self, number):
        return self._x.create_resource_object("window", number)

    def window(self, title):
        with contextlib.suppress(error.BadWindow):
            for number in self._property(self._x.screen().root, "_NET_CLIENT_LIST"):
                if self._property(self._window(number), "_NET_WM_NAME") == title.encode():
                    return number
        return None

    def focus(self):
        return next(iter(self._property(self._x.screen().root, "_NET_ACTIVE_WINDOW")), None)

    def activate(self, title):
        """Handrail's prompts take the focus by themselves."""
        return wait_for(lambda: (window := self.window(title)) and self.focus() == window and window, title, 40)

    def place_of(self, window):
        """Xwayland has no picture of the whole screen, so the next one is of this window alone."""
        self._pictured = self._window(window)
        size = self._pictured.get_geometry()
        return 0, 0, size.width, size.height

    def picture(self, box):
        pixels = self._pictured.get_image(*box, X.ZPixmap, 0xFFFFFFFF).data
        return Image.frombytes("RGB", box[2:], pixels, "raw", "BGRX")


class Client:
    """A bare Wayland connection. A request's arguments are whole numbers, or text."""

    def __init__(self, screen):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.connect(os.fspath(screen.home / screen.env["WAYLAND_DISPLAY"]))
        self._unread = b""
        self._last_id = _REGISTRY
        self._globals = {}
        self.request(_DISPLAY, 1, _REGISTRY)
        for sender, _, body in self.round_trip():
            if sender == _REGISTRY:
                name, length = struct.unpack_from("II", body)
                self._globals[body[8 : 7 + length].decode()] = (name, struct.unpack("I", body[-4:])[0])

    def version_of(self, interface):
        return self._globals[interface][1]

    def new_id(self):
        self._last_id += 1
        return self._last_id

    def bind(self, interface, version):
        self.request(_REGISTRY, 0, self._globals[interface][0], interface, version, bound := self.new_id())
        return bound

    def request(self, target, number, *arguments):
        body = b"".join(map(_packed, arguments))
        self._socket.sendall(struct.pack("II", target, (8 + len(body)) << 16 | number) + body)

    def round_trip(self):
        """The events so far, each as its sender, its number and its body."""
        self.request(_DISPLAY, 0, done := self.new_id())
        events = []
        while not any(sender == done for sender, _, _ in events):
            assert select.select([self._socket], [], [], 20)[0], "KWin does not answer"
            self._unread += self._socket.recv(1 << 16)
            while len(self._unread) >= 8 and len(self._unread) >= (
                length := struct.unpack_from("6xH", self._unread)[0]
            ):
                events.append((*struct.unpack_from("IH", self._unread), self._unread[8:length]))
                self._unread = self._unread[length:]
        return events

    def close(self):
        self._socket.close()


def _packed(argument):
    if isinstance(argument, int):
        return struct.pack("I", argument)
    text = argument.encode() + b"\0"
    return struct.pack("I", len(text)) + text + b"\0" * (-len(text) % 4)


class Keyboard(Client):
    """A device of KWin's own, as its portal makes for an agent."""

    def __init__(self, screen):
        super().__init__(screen)
        self._device = self.bind("org_kde_kwin_fake_input", 4)
        self.request(self._device, 0, "Tests", "To play the person")

    def key(self, keycode, *, down):
        self.request(self._device, 10, keycode - _X_OFFSET, int(down))

    def press(self, *keycodes):
        for keycode in keycodes:
            self.key(keycode, down=True)
        for keycode in reversed(keycodes):
            self.key(keycode, down=False)
        self.round_trip()


class IdleNotifications(Client):
    """The only sign of a key that KWin gives to a program: that input has come after a millisecond without any."""

    _RESUMED = 1

    def __init__(self, screen):
        super().__init__(screen)
        version = self.version_of("ext_idle_notifier_v1")
        seat = self.bind("wl_seat", 1)
        notifier = self.bind("ext_idle_notifier_v1", min(version, 2))
        self._notification = self.new_id()
        # The second version has a request that no program can inhibit.
        self.request(notifier, 2 if version >= 2 else 1, self._notification, 1, seat)

    def take_count(self):
        time.sleep(0.01)
        return sum(event[:2] == (self._notification, self._RESUMED) for event in self.round_trip())
