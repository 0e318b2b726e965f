"""Which window is under a point or in focus, and which are Handrail's."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from Xlib import X
from Xlib.protocol import event

from safety.desktop.protocols import Layer, Window
from safety.desktop.x11.connection import GONE, TO_WINDOW_MANAGER, Connection
from safety.desktop.x11.other_grabs import X11OtherGrabs
from safety.desktop.x11.program_names import app_name, menu_name, program_names
from safety.desktop.x11.stack import WindowStack
from safety.errors import DesktopError
from safety.geometry import Monitor, Point, Rect

T = TypeVar("T")
_FROM_A_PAGER = 2  # window managers may ignore the wish of an ordinary program
_DIALOG_DEPTH = 8
_FRAME_DEPTH = 3  # how deep window managers nest a program's window in their frame


def _retry_if_window_closes(look: Callable[[], T]) -> T:
    for _ in range(10):
        with contextlib.suppress(*GONE):
            return look()
    raise DesktopError("Windows keep closing while Handrail looks at them. Close the program that does this.")


class X11Inspector:
    """The `Inspector` for X11."""

    def __init__(self, connection: Connection, own_window: int | None, proc: str = "/proc") -> None:
        self._x = connection
        self._proc = proc
        # The high bits of a window's id name the connection that made it, so menus and the tray icon are known too.
        self._client_bits = ~connection.display.display.info.resource_id_mask
        self._own_client = None if own_window is None else own_window & self._client_bits
        self._last_focus = (0, 0)
        self._name_of = functools.cache(connection.display.get_atom_name)
        self.other_grabs = X11OtherGrabs(connection, self)

    def monitors(self) -> tuple[Monitor, ...]:
        return tuple(
            Monitor(
                number,
                self._name_of(found.name),
                Rect(found.x, found.y, found.width_in_pixels, found.height_in_pixels),
            )
            for number, found in enumerate(self._x.root.xrandr_get_monitors().monitors, 1)
        )

    def pointer(self) -> Point:
        found = self._x.root.query_pointer()
        return Point(found.root_x, found.root_y)

    def window_at(self, point: Point) -> Window:
        def look() -> Window:
            chain = [self._x.root]
            while child := chain[-1].translate_coords(self._x.root, *point).child:
                chain.append(child)
            return self._describe(chain[1:])

        return _retry_if_window_closes(look)

    def focused_window(self) -> Window:
        def look() -> Window:
            focus = self._x.display.get_input_focus().focus
            if focus in (X.PointerRoot, self._x.root):
                return self.window_at(self.pointer())
            chain = []
            while focus not in (X.NONE, self._x.root):
                chain.append(focus)
                focus = focus.query_tree().parent
            window = self._describe(chain[::-1], managed_only=True)
            self._last_focus = (chain[0].id if chain else 0, window.id)
            return window

        return _retry_if_window_closes(look)

    def focused_id(self) -> int:
        focus, window_id = self._last_focus
        if focus == getattr(self._x.display.get_input_focus().focus, "id", None):
            return window_id
        return self.focused_window().id

    def layers(self) -> tuple[Layer, ...]:
        return self._stack.layers()

    def refresh(self) -> None:
        self._stack.refresh()

    def take_moves(self) -> list[tuple[int, Rect]]:
        return self._stack.take_moves()

    def grabbing_menu(self) -> Window | None:
        if not self._x.keyboard_is_grabbed():
            return None
        # The window manager's own menus need no override-redirect, and look like frames with nothing in them.
        unmanaged = [layer.window for layer in self.layers() if layer.window.is_menu or self._is_bare(layer)]
        menus = [replace(window, is_menu=True) for window in unmanaged if not window.is_own]
        menus = [menu for menu in menus if menu.rect and menu.rect.area > 1]  # not a window that only parks the focus
        # A notification or a tooltip may lie over the menu that has the keys.
        app = self.focused_window().app
        return next((menu for menu in reversed(menus) if menu.app == app), menus[-1] if menus else None)

    def activate(self, window_id: int) -> None:
        request = self._x.atom("_NET_ACTIVE_WINDOW")
        data = [_FROM_A_PAGER, X.CurrentTime, 0, 0, 0]
        message = event.ClientMessage(window=self._x.window(window_id), client_type=request, data=(32, data))
        self._x.root.send_event(message, TO_WINDOW_MANAGER)
        self._x.display.sync()

    def own_areas(self) -> list[Rect]:
        """A managed window can appear in its frame without an event for the stack, so those are asked for each time."""
        managed = [self._x.window(found) for found in self._x.property(self._x.root, "_NET_CLIENT_LIST") or ()]
        areas = [part for layer in self.layers() if self.is_own(self._x.window(layer.frame)) for part in layer.shape]
        for window in filter(self.is_own, managed):
            with contextlib.suppress(*GONE):
                if window.get_attributes().map_state == X.IsViewable:
                    areas.append(self._rect(window))
        return areas

    def is_own(self, window: Any) -> bool:
        return bool(window.id & self._client_bits == self._own_client)

    def is_unmanaged(self, top_level: Any) -> bool:
        return self._managed_within(top_level) is None

    def is_same_program(self, one: Any, other: Any) -> bool:
        if self._is_same_client(one, other):
            return True
        _, pid = self._program(one)
        return pid is not None and pid == self._program(other)[1]

    def close(self) -> None:
        self._x.close()

    @functools.cached_property
    def _stack(self) -> WindowStack:
        """Made on first use: the interlock needs none, and listens to the root window for other events."""
        return WindowStack(self._x, lambda frame: self._describe([frame]))

    def _is_bare(self, layer: Layer) -> bool:
        with contextlib.suppress(*GONE):
            return layer.window.id == layer.frame and self.is_unmanaged(self._x.window(layer.frame))
        return False

    def _rect(self, window: Any) -> Rect:
        size = window.get_geometry()
        origin = self._x.root.translate_coords(window, 0, 0)
        return Rect(origin.x, origin.y, size.width, size.height)

    def _managed_within(self, frame: Any) -> Any:
        level = [frame]
        for _ in range(_FRAME_DEPTH + 1):
            for window in level:
                if self._is_managed(window):
                    return window
            level = [child for window in level for child in window.query_tree().children]
        return None

    def _describe(self, chain: list[Any], *, managed_only: bool = False) -> Window:
        """`chain` runs from a child of the root down to the window that would get the input."""
        if not chain:
            return Window(self._x.root.id, "the desktop", "", None, None, is_own=False)
        managed = next((window for window in chain if self._is_managed(window)), None)
        window = managed or self._managed_within(chain[0]) or chain[0]
        is_own = any(self.is_own(part) for part in (*chain, window))
        is_menu = not self._is_managed(window) and bool(chain[0].get_attributes().override_redirect)
        classes, pid = self._program(window)
        # With nothing in focus, window managers park it on a nameless window off the screen.
        if managed_only and not managed and not self._text(window, "WM_CLASS"):
            return Window(window.id, "the desktop", "", None, None, is_own)
        # A tray icon belongs to its own program, not to the panel.
        inner = chain[chain.index(window) + 1 :] if window in chain else []
        names = program_names(classes, pid, self._proc)
        owners = self._owners(window, is_menu=is_menu)
        for other in (*owners, *(part for part in inner if not self._is_same_client(part, window))):
            with contextlib.suppress(*GONE):
                other_classes, other_pid = self._program(other)
                names += program_names(other_classes, other_pid)
                if [other] == owners[-1:] and self._is_same_client(other, window) and other_classes[-1]:
                    classes = other_classes
        rect = self._rect(window)
        return Window(
            id=window.id,
            app="Handrail" if is_own else app_name(classes[-1]),
            title=self._text(window, "_NET_WM_NAME") or self._text(window, "WM_NAME"),
            pid=pid,
            rect=rect,
            is_own=is_own,
            names=names,
            menu_name="" if is_own else menu_name(classes[-1]),
            is_menu=is_menu,
            without_shadow=self._without_shadow(window, rect),
        )

    def _without_shadow(self, window: Any, rect: Rect) -> Rect | None:
        match list(self._x.property(window, "_GTK_FRAME_EXTENTS") or ()):
            case [int(left), int(right), int(top), int(bottom)]:
                return Rect(rect.left + left, rect.top + top, rect.width - left - right, rect.height - top - bottom)
        return None

    def _owners(self, window: Any, *, is_menu: bool) -> list[Any]:
        """A menu or dialog may have a class of its own, as LibreOffice's do, or another program, as a portal's."""
        owners: list[Any] = []
        hint = self._x.property(window, "WM_TRANSIENT_FOR")
        is_dependent = is_menu or hint is not None
        with contextlib.suppress(*GONE):
            while hint and hint[0] not in (X.NONE, self._x.root.id) and len(owners) < _DIALOG_DEPTH:
                owners.append(self._x.window(hint[0]))
                hint = self._x.property(owners[-1], "WM_TRANSIENT_FOR")
        if is_dependent and not any(self._is_managed_now(owner) for owner in owners):
            return [*owners, *(other for other in self._siblings(window) if other != window)]
        return owners

    def _is_managed_now(self, window: Any) -> bool:
        return window.id in (self._x.property(self._x.root, "_NET_CLIENT_LIST") or ())

    def _siblings(self, window: Any) -> list[Any]:
        managed = map(self._x.window, self._x.property(self._x.root, "_NET_CLIENT_LIST") or ())
        return [other for other in managed if self._is_same_client(other, window)]

    def _is_same_client(self, one: Any, other: Any) -> bool:
        return bool(one.id & self._client_bits == other.id & self._client_bits)

    def _is_managed(self, window: Any) -> bool:
        return self._x.property(window, "WM_STATE") is not None

    def _program(self, window: Any) -> tuple[tuple[str, ...], int | None]:
        """Its classes and process. A menu often states neither, and then its program's other windows do."""

        def relatives() -> Iterator[Any]:
            yield window
            yield from self._siblings(window)

        classes = next(filter(None, (self._text(one, "WM_CLASS") for one in relatives())), "")
        pid = next(filter(None, (self._x.property(one, "_NET_WM_PID") for one in relatives())), None)
        return tuple(classes.rstrip("\0").split("\0")), pid[0] if pid else None

    def _text(self, window: Any, name: str) -> str:
        return bytes(self._x.property(window, name) or b"").decode(errors="replace")
