"""A connection to an X server that can be supervised, with the requests that python-xlib lacks."""

import contextlib
import os
from collections.abc import Callable
from typing import Any

from Xlib import X, display, error, xauth
from Xlib.protocol import event, rq

from safety.errors import SCREEN_LOST, DesktopError, NoDisplayError

GONE = (error.BadWindow, error.BadDrawable, error.BadMatch)
TO_WINDOW_MANAGER = X.SubstructureRedirectMask | X.SubstructureNotifyMask
XINPUT = "XInputExtension"
XKB = "XKEYBOARD"
DAMAGE = "DAMAGE"
XFIXES = "XFIXES"
_NEEDED = (XINPUT, XKB, "XTEST", "RANDR", "SHAPE")
_HEAD = (rq.Card8("major"), rq.Card8("minor"), rq.RequestLength(), rq.Binary("body"))

# python-xlib prints a warning when the Xauthority file is empty. A redirection would lose other threads' lines.
xauth.print = lambda *_: None


class _Request(rq.Request):  # type: ignore[misc]
    _request = rq.Struct(*_HEAD)


class _Query(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(*_HEAD)
    _reply = rq.Struct(rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.ReplyLength(), rq.Binary("body"))


class _SelfContainedDisplay(display._BaseDisplay):  # type: ignore[misc]
    """python-xlib keeps one table of extension numbers for all servers, but a virtual desktop's are its own."""

    def __init__(self, name: str | None) -> None:
        self.extension_major_opcodes: dict[str, int] = {}
        self.event_classes = dict(event.event_class)
        self.error_classes = dict(error.xerror_class)
        super().__init__(name)

    def check_for_error(self) -> None:
        if self.socket_error:
            raise DesktopError(SCREEN_LOST)

    def send_and_recv(self, *arguments: Any, **options: Any) -> None:
        try:
            super().send_and_recv(*arguments, **options)
        except error.ConnectionClosedError:
            raise DesktopError(SCREEN_LOST) from None


display._BaseDisplay = _SelfContainedDisplay


class Connection:
    """A connection to an X server. Raises DesktopError if Handrail cannot supervise that server."""

    def __init__(self, name: str | None = None, *, is_xwayland: bool = False) -> None:
        """`name` is that of a virtual desktop's display. Without it, this is the person's own."""
        try:
            self.display = display.Display(name)
        except (error.DisplayError, DesktopError, OSError, OverflowError):
            raise NoDisplayError(
                f"The screen {name or os.environ['DISPLAY']} cannot be opened. Start Handrail from an X11 desktop."
            ) from None
        # python-xlib files RandR's errors under the core protocol's numbers, and then cannot parse those.
        self.display.display.error_classes.update(error.xerror_class)
        self.root = self.display.screen().root
        self._unmapped = self.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
        self.listeners: list[Callable[[Any], None]] = []
        self._extensions = {name: self.display.query_extension(name) for name in (*_NEEDED, DAMAGE, XFIXES)}
        # Errors of requests without a reply: nearly always about a window that has just closed.
        self.display.set_error_handler(lambda *_: None)
        if problem := self._not_xwayland() if is_xwayland else self._problem():
            self.close()
            raise DesktopError(problem)

    def _not_xwayland(self) -> str | None:
        if self.display.query_extension("XWAYLAND"):
            return None
        return (
            "This is a Wayland desktop, but DISPLAY is not its Xwayland, or that is older than 23.1. "
            "Log out, and choose an X11 (Xorg) session on the login screen."
        )

    def _problem(self) -> str | None:
        if missing := [name for name in _NEEDED if not self.has(name)]:
            return f"Handrail cannot supervise this screen: its X server lacks {', '.join(missing)}. Switch that on."
        if self._is_any_xwayland():
            return "This is Xwayland, but WAYLAND_DISPLAY is not set. Start Handrail from the desktop's own terminal."
        return None

    def _is_any_xwayland(self) -> bool:
        """Before 23.1 it has no extension of its own, and shows in the names of its outputs and devices."""
        if self.display.query_extension("XWAYLAND"):
            return True
        resources = self.root.xrandr_get_screen_resources_current()
        names = [self.display.xrandr_get_output_info(output, X.CurrentTime).name for output in resources.outputs]
        names += [device.name for device in self.display.xinput_query_device(0).devices]
        return any(name.lower().startswith("xwayland") for name in names)

    def has(self, extension: str) -> bool:
        return self._extensions[extension] is not None

    def opcode(self, extension: str) -> int:
        return int(self._extensions[extension].major_opcode)

    def atom(self, name: str) -> int:
        return int(self.display.get_atom(name))

    def window(self, window_id: int) -> Any:
        return self.display.create_resource_object("window", window_id)

    def property(self, window: Any, name: str) -> Any:
        found = window.get_property(self.atom(name), 0, 0, 1024)
        return found.value if found else None

    def send(self, extension: str, minor: int, body: bytes) -> None:
        """Raises if the server refuses."""
        refusal = error.CatchError()
        _Request(self.display.display, refusal, major=self.opcode(extension), minor=minor, body=body)
        self.display.sync()
        if refusal.get_error():
            raise refusal.get_error()

    def query(self, extension: str, minor: int, body: bytes) -> bytes:
        """The reply from its ninth byte on."""
        return bytes(_Query(self.display.display, major=self.opcode(extension), minor=minor, body=body).body)

    def keyboard_is_grabbed(self) -> bool:
        # A grab for an unmapped window always fails, so it disturbs nobody, and the reason gives the answer.
        status = self._unmapped.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        return bool(status == X.AlreadyGrabbed)

    def pointer_is_grabbed(self) -> bool:
        modes = (X.GrabModeAsync, X.GrabModeAsync)
        status = self._unmapped.grab_pointer(False, 0, *modes, X.NONE, X.NONE, X.CurrentTime)
        return bool(status == X.AlreadyGrabbed)

    def dispatch(self) -> None:
        """Hand the events that have arrived to the listeners."""
        while pending := self.display.pending_events():
            for _ in range(pending):
                arrived = self.display.next_event()
                for listener in self.listeners:
                    listener(arrived)

    def close(self) -> None:
        with contextlib.suppress(DesktopError):
            self.display.close()
