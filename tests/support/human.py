"""The person: input that the X server attributes to its own mouse and keyboard, and a record of who did what."""

import struct

from Xlib import XK, X, display
from Xlib.ext import xinput
from Xlib.protocol import rq

from tests.support.keycodes import ALT, CAPS_LOCK, CTRL, HOTKEY, SHIFT, A, K  # noqa: F401

_KEY_DOWN, _KEY_UP, _BUTTON_DOWN, _BUTTON_UP, _MOTION = range(1, 6)
_MORE_EVENTS = 0x80


class _DeviceEvent(rq.Request):
    _request = rq.Struct(rq.Card8("major"), rq.Opcode(2), rq.RequestLength(), rq.Binary("events"))


class Human:
    def __init__(self, screen):
        self.x = display.Display(screen.name)
        self._devices = {device.name: device.deviceid for device in self.x.xinput_query_device(0).devices}
        self._base = self.x.query_extension("XInputExtension").first_event

    def _emit(self, kind, code, device, axes=None):
        device = self._devices[device]
        events = bytes([self._base + kind, code]).ljust(31, b"\0") + bytes([device | (_MORE_EVENTS if axes else 0)])
        if axes:
            events += bytes([self._base, device, 0, 0, 0, 0, 2, 0]) + struct.pack("=2i16x", *axes)
        _DeviceEvent(self.x.display, major=self.x.display.get_extension_major("XTEST"), events=events)

    def _code(self, key):
        return key if isinstance(key, int) else self.x.keysym_to_keycode(XK.string_to_keysym(key))

    def hold(self, *keys):
        for key in keys:
            self._emit(_KEY_DOWN, self._code(key), "Xvfb keyboard")
        self.x.sync()

    def let_go(self, *keys):
        for key in keys:
            self._emit(_KEY_UP, self._code(key), "Xvfb keyboard")
        self.x.sync()

    def press(self, *keys):
        self.hold(*keys)
        self.let_go(*reversed(keys))

    def type(self, text):
        """On a US layout."""
        for character in text:
            code, level = next(iter(self.x.keysym_to_keycodes(ord(character))))
            self.press(*([SHIFT] * level), code)

    def move(self, x, y):
        self._emit(_MOTION, 0, "Xvfb mouse", (x, y))
        self.x.sync()

    def button(self, number, *, down):
        self._emit(_BUTTON_DOWN if down else _BUTTON_UP, number, "Xvfb mouse")
        self.x.sync()

    def click(self, x, y, button=1):
        self.move(x, y)
        self.button(button, down=True)
        self.button(button, down=False)

    def press_over_vnc(self, *keys):
        """A VNC server injects on the very device that the agent uses."""
        for kind, order in ((X.KeyPress, keys), (X.KeyRelease, keys[::-1])):
            for key in order:
                self.x.xtest_fake_input(kind, self._code(key))
        self.x.sync()

    def scroll_over_vnc(self):
        """Xvfb's own mouse has no wheel."""
        self.x.xtest_fake_input(X.ButtonPress, 5)
        self.x.xtest_fake_input(X.ButtonRelease, 5)
        self.x.sync()

    @property
    def pointer(self):
        found = self.x.screen().root.query_pointer()
        return found.root_x, found.root_y

    @property
    def caps_lock(self):
        return bool(self.x.screen().root.query_pointer().mask & X.LockMask)


class InputLog:
    """One letter for each event, in the server's order: `a` for a press or move of the agent's, `p` for the person."""

    def __init__(self, screen):
        self.x = display.Display(screen.name)
        xinput.XIQueryVersion(
            self.x.display, opcode=self.x.display.get_extension_major(xinput.extname), major_version=2, minor_version=2
        )
        self._agents = {device.deviceid for device in self.x.xinput_query_device(0).devices if "XTEST" in device.name}
        masks = xinput.RawKeyPressMask | xinput.RawButtonPressMask | xinput.RawMotionMask
        self.x.screen().root.xinput_select_events([(xinput.AllDevices, masks)])
        self.x.sync()
        self._letters = ""

    def read(self):
        self.x.sync()
        while self.x.pending_events():
            if data := getattr(self.x.next_event(), "data", None):
                device, source = struct.unpack_from("=H8xH", data)
                self._letters += "" if device != source else "a" if source in self._agents else "p"
        return self._letters

    def agent_events(self):
        return self.read().count("a")

    def agent_events_after_person(self, since):
        return self.read()[since:].partition("p")[2].count("a")
