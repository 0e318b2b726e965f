"""The screen and the person on macOS. The process that runs the tests needs Handrail's three permissions."""

import AppKit
import Quartz

from tests.support.keycodes import ALT, CAPS_LOCK, CTRL, SHIFT, A, K
from tests.support.real_screen import RealHuman, RealScreen

_CODES = {CTRL: 59, SHIFT: 56, ALT: 58, CAPS_LOCK: 57, K: 40, A: 0, "F6": 97, "Escape": 53, "Return": 36}
_FLAGS = {
    CTRL: Quartz.kCGEventFlagMaskControl,
    SHIFT: Quartz.kCGEventFlagMaskShift,
    ALT: Quartz.kCGEventFlagMaskAlternate,
}
_COMBINED = Quartz.kCGEventSourceStateCombinedSessionState


def _windows():
    """Ordinary ones, from the front."""
    found = Quartz.CGWindowListCopyWindowInfo(Quartz.kCGWindowListOptionOnScreenOnly, Quartz.kCGNullWindowID)
    return {one["kCGWindowNumber"]: one for one in found if one["kCGWindowLayer"] == 0}


class Screen(RealScreen):
    def window(self, title):
        return next((number for number, one in _windows().items() if one.get("kCGWindowName") == title), None)

    def focus(self):
        return next(iter(_windows()), None)

    def ask_for_focus(self, window):
        pid = _windows()[window]["kCGWindowOwnerPID"]
        program = AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(pid)
        program.activateWithOptions_(AppKit.NSApplicationActivateAllWindows)

    def place_of(self, window):
        left, top, width, height = (
            int(_windows()[window]["kCGWindowBounds"][n]) for n in ("X", "Y", "Width", "Height")
        )
        frame = ((0, 0), (width, height))
        inner = int(AppKit.NSWindow.contentRectForFrameRect_styleMask_(frame, AppKit.NSWindowStyleMaskTitled)[1][1])
        return left, top + height - inner, width, inner

    def held_by_agent(self):
        """Or by the person."""
        buttons = ["button" for number in range(3) if Quartz.CGEventSourceButtonState(_COMBINED, number)]
        return buttons + ["key" for code in range(63) if Quartz.CGEventSourceKeyState(_COMBINED, code)]


class Human(RealHuman):
    def __init__(self, screen):
        self._flags = 0
        self.move(screen.size[0] - 100, screen.size[1] // 2)  # the last test may have left it in a corner

    def key(self, key, *, down):
        flag = _FLAGS.get(key, 0)
        self._flags = self._flags | flag if down else self._flags & ~flag
        event = Quartz.CGEventCreateKeyboardEvent(None, _CODES[key], down)
        Quartz.CGEventSetFlags(event, self._flags)
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)

    def move(self, x, y):
        self._place = x, y
        self._mouse(Quartz.kCGEventMouseMoved)

    def button(self, number, *, down):
        assert number == 1
        self._mouse(Quartz.kCGEventLeftMouseDown if down else Quartz.kCGEventLeftMouseUp)

    @property
    def pointer(self):
        return tuple(map(int, Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))))

    def _mouse(self, kind):
        event = Quartz.CGEventCreateMouseEvent(None, kind, self._place, Quartz.kCGMouseButtonLeft)
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
