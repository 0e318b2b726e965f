"""The RemoteDesktop session: one monitor's stream, a pointer, a keyboard and the clipboard."""

import contextlib
from collections.abc import Callable
from typing import Any

from safety.desktop.protocols import Waiting
from safety.desktop.wayland.clipboard import Clipboard
from safety.desktop.wayland.keymap import Keymap
from safety.desktop.wayland.own_events import EventKind, OwnEvents
from safety.desktop.wayland.pointer import Pointer
from safety.desktop.wayland.portal import Options, Portal, RefusedError, until
from safety.desktop.wayland.stream import Stream
from safety.errors import DesktopError
from safety.geometry import Rect, Size

_KEYBOARD_AND_POINTER = 3
_MONITOR = 1
CURSOR_AS_METADATA = 4
_CANCELLED = 1
_FIRST_FRAME_S = 10
_KINDS: dict[str, EventKind] = {
    "KeyboardKeycode": "key",
    "KeyboardKeysym": "key",
    "PointerButton": "press",
    "PointerAxisDiscrete": "scroll",
    "PointerMotion": "move",
    "PointerMotionAbsolute": "move",
}
_FAILED = "The desktop did not share the screen. Try again, or log out and in."
_LEFT_OFF = "“{}” was off in the system's dialog, so the agent could not {}. Start again, and switch it on there."


class ScreenShare:
    """A RemoteDesktop session. `stream`, `pointer`, `own_events` and `keymap` exist once it is open."""

    stream: Stream
    pointer: Pointer
    own_events: OwnEvents
    keymap: Keymap

    def __init__(self, portal: Portal) -> None:
        self.portal = portal
        self.clipboard = Clipboard(portal)
        self._session = ""
        self.is_open = False
        self._was_closed = False

    @property
    def has_ended(self) -> bool:
        return self.is_open and (self._was_closed or self.stream.has_ended)

    def open(self, monitor: Rect, begin_watching: Callable[[Rect], OwnEvents]) -> Waiting[bool]:
        """The desktop asks the person. False if they refuse.

        `begin_watching` is given the monitor that they chose, in the compositor's units, before any of it is read.
        """
        if (granted := (yield from self._ask())) is None:
            return False
        if granted.get("devices", 0) & _KEYBOARD_AND_POINTER != _KEYBOARD_AND_POINTER:
            raise DesktopError(_LEFT_OFF.format("Allow Remote Interaction", "click or type"))
        if not granted.get("clipboard_enabled"):
            raise DesktopError(_LEFT_OFF.format("Allow Clipboard Access", "type what your keyboard has no key for"))
        if len(granted.get("streams", ())) != 1:
            raise DesktopError("No monitor was chosen in the system's dialog. Start again, and choose it there.")
        ((node, details),) = granted["streams"]
        size = Size(*details["size"][1])
        left, top = details.get("position", ("(ii)", (0, 0)))[1]
        self.own_events = begin_watching(Rect(left, top, *size))
        (remote,) = self.portal.call("ScreenCast", "OpenPipeWireRemote", "oa{sv}", self._session, {})
        self.stream = Stream(remote.to_raw_fd(), node)
        self.keymap = Keymap()
        yield from until(lambda: self.stream.has_frame or self.stream.has_ended, _FIRST_FRAME_S)
        if not (self.stream.has_frame and self.stream.size):
            raise DesktopError("The shared screen sends no picture. See that PipeWire and WirePlumber are running.")
        self.pointer = Pointer(self.stream, node, monitor, size, self.send)
        self.is_open = True
        return True

    def send(self, method: str, signature: str, *arguments: object, is_release: bool = False) -> bool:
        """One event. Returns once the compositor has taken it, or False if it has not."""

        def notify() -> None:
            self.portal.call("RemoteDesktop", f"Notify{method}", f"oa{{sv}}{signature}", self._session, {}, *arguments)

        return self.own_events.own_event(notify, _KINDS[method], is_release=is_release)

    def await_turn(self, *, is_key: bool) -> None:
        self.own_events.await_turn(is_key=is_key)

    def close(self) -> None:
        """The connection stays open, for the hotkey's sake."""
        if self.is_open:
            self.stream.close()
        if self._session:
            with contextlib.suppress(RefusedError):  # the desktop has ended it
                self.portal.close_session(self._session)

    def _ask(self) -> Waiting[Any]:
        portal = self.portal
        self._session = yield from portal.create_session("RemoteDesktop", lambda: setattr(self, "_was_closed", True))
        session = ("o", self._session)
        devices: Options = {"types": ("u", _KEYBOARD_AND_POINTER)}
        sources: Options = {"types": ("u", _MONITOR), "cursor_mode": ("u", CURSOR_AS_METADATA)}
        for interface, method, options in (
            ("RemoteDesktop", "SelectDevices", devices),
            ("ScreenCast", "SelectSources", sources),
        ):
            if (yield from portal.request(interface, method, session, options=options))[0]:
                raise DesktopError(_FAILED)
        self.clipboard.request(self._session)
        code, granted = yield from portal.request("RemoteDesktop", "Start", session, ("s", ""), options={})
        if code not in (0, _CANCELLED):
            raise DesktopError(_FAILED)
        return None if code else granted
