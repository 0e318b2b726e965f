"""Finds a window manager's menu that Handrail's status bar may cover.

A program's menu opens above the bar. Some X11 window managers, Openbox among them, keep their own menus below it.
"""

import contextlib

from safety import desktop
from safety.desktop.protocols import Layer
from safety.geometry import Rect


def covered_menu(own_window: int) -> Rect | None:
    """The area of the open menu and its submenus, if they lie lower in the stack than that window."""
    if desktop.is_wayland():  # no other program's window has a known place there
        return None
    with contextlib.closing(desktop.open_inspector(own_window)) as inspector:
        layers = inspector.layers()
    own_place = next((place for place, layer in enumerate(layers) if layer.window.id == own_window), 0)
    areas = [layer.rect for layer in layers[:own_place] if _is_window_managers(layer)]
    return Rect.around(areas) if areas else None


def _is_window_managers(layer: Layer) -> bool:
    """Neither a frame around a program's window, nor a program's own pop-up."""
    return layer.frame == layer.window.id and not layer.window.is_menu and layer.window.pid is None
