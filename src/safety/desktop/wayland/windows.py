"""What can be known of the windows. Xwayland tells of Handrail's own; of native ones, no place is known."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from Xlib import X

from safety.desktop.accessibility.atspi.matching import id_of
from safety.desktop.protocols import Layer, Window
from safety.desktop.wayland import mutter
from safety.desktop.wayland.focus import FocusTracker
from safety.desktop.wayland.pointer import NOWHERE
from safety.desktop.wayland.portal import Portal
from safety.desktop.wayland.programs import PrivatePrograms
from safety.desktop.x11.connection import GONE, Connection
from safety.desktop.x11.program_names import app_name, menu_name, program_names
from safety.desktop.x11.windows import X11Inspector
from safety.geometry import Monitor, Point, Rect

# Above all that X gives out.
_ANY_WINDOW = (1 << 32) + 1
_UNKNOWN_FOCUS = (1 << 32) + 2
_SHELL_FOCUS = (1 << 32) + 3
_SHELL = "gnome-shell"


class WaylandInspector:
    """The `Inspector` for Wayland."""

    other_grabs = None

    def __init__(
        self,
        own_window: int | None,
        pointer: Callable[[], Point] = lambda: NOWHERE,
        is_private: Callable[[Window], bool] | None = None,
    ) -> None:
        self._x = Connection(is_xwayland=True)
        self._xwayland = X11Inspector(self._x, own_window)
        self._pointer = pointer
        self._private = is_private and PrivatePrograms(is_private)
        self._everywhere = Rect.around([monitor.rect for monitor in self.monitors()] or [Rect(0, 0, 1, 1)])
        self._layers: tuple[Layer, ...] = ()
        self.focus = FocusTracker()
        self._portal = Portal()

    def monitors(self) -> tuple[Monitor, ...]:
        return self._xwayland.monitors()

    def pointer(self) -> Point:
        return self._pointer()

    def window_at(self, point: Point) -> Window:
        window = self._xwayland.window_at(point)
        if window.is_own:
            return window
        if layers := self.layers():
            return layers[0].window
        unknown = self._unidentified(_ANY_WINDOW, "an unidentified window")
        # A native window may lie over it, so it is not named. The practice form, which stays on top, is told by this.
        return replace(unknown, pid=window.pid)

    def focused_window(self) -> Window:
        on_xwayland = self._focused_on_xwayland()
        if on_xwayland and on_xwayland.is_own:
            return on_xwayland
        if layers := self.layers():
            return layers[0].window
        active_window = self.focus.active_window()
        if active_window.app == _SHELL if active_window else mutter.overview_is_open(self._portal):
            return replace(self._unidentified(_SHELL_FOCUS, "GNOME Shell"), is_modal_shell=True)
        if on_xwayland:
            return on_xwayland
        if not active_window:
            return self._unidentified(_UNKNOWN_FOCUS, "an unidentified app")
        names = program_names((active_window.app,), active_window.pid)
        window_class = active_window.app or next(iter(names), "")
        return Window(
            id_of(active_window.top),
            app_name(window_class),
            active_window.title,
            active_window.pid,
            self._everywhere,
            False,
            names,
            is_placed=False,
            menu_name=menu_name(window_class),
        )

    def focused_id(self) -> int:
        return self.focused_window().id

    def own_focus(self) -> int | None:
        """The window of Handrail's that has the keyboard."""
        window = self._focused_on_xwayland()
        return window.id if window and window.is_own else None

    def is_showing(self, own_window: int) -> bool:
        with contextlib.suppress(*GONE):
            return bool(self._x.window(own_window).get_attributes().map_state == X.IsViewable)
        return False

    def layers(self) -> tuple[Layer, ...]:
        """Only the private programs that are running, each as if it covered the screen."""
        running = self._private.running(self._everywhere) if self._private else []
        if running != [layer.window for layer in self._layers]:
            self._layers = tuple(Layer(window.id, window, self._everywhere, ()) for window in running)
        return self._layers

    def refresh(self) -> None:
        """No title is kept."""

    def take_moves(self) -> list[tuple[int, Rect]]:
        return []

    def grabbing_menu(self) -> Window | None:
        return None  # see menu_grab.py

    def activate(self, window_id: int) -> None:
        """A native window cannot be given the focus. It gets it back from the compositor when a prompt closes."""
        if 0 < window_id < _ANY_WINDOW:
            self._xwayland.activate(window_id)

    def own_areas(self) -> list[Rect]:
        return self._xwayland.own_areas()

    def close(self) -> None:
        self.focus.close()
        self._portal.close()
        self._xwayland.close()

    def _focused_on_xwayland(self) -> Window | None:
        if self._x.display.get_input_focus().focus in (X.NONE, X.PointerRoot, self._x.root):
            return None
        window = self._xwayland.focused_window()
        return window if window.rect or window.is_own else None

    def _unidentified(self, window_id: int, app: str) -> Window:
        return Window(window_id, app, "", None, self._everywhere, is_own=False, is_placed=False, is_identified=False)
