"""Which windows the agent may be told of in words. Text, unlike a picture, cannot be masked afterwards."""

from collections.abc import Sequence

from safety.desktop.protocols import Inspector, Layer, Window
from safety.geometry import Monitor, Rect
from safety.policy.scope import Scope

_BORDER_PX = 16  # a window's edge or shadow may lie this far on another monitor


def readable_windows(
    layers: Sequence[Layer],
    monitors: Sequence[Monitor],
    shared_monitor_rect: Rect,
    scope: Scope,
    client_processes: frozenset[int],
) -> list[Window]:
    """The apps' windows and dialogs that are open to the agent, the front one first. Sites are not judged here."""
    windows = (layer.window for layer in reversed(layers) if layer.is_app_window and not layer.window.is_menu)
    return [
        window
        for window in windows
        if window.is_identified
        and not window.is_own_or_clients(client_processes)
        and not scope.app_refusal(window)
        and is_only_on(shared_monitor_rect, window, monitors)
    ]


def known_layers(inspector: Inspector) -> tuple[Layer, ...]:
    """The inspector's layers. Where the desktop lists no windows, the one in focus stands for them."""
    layers = inspector.layers()
    if layers:
        return layers
    focus = inspector.focused_window()
    return (Layer(focus.id, focus, focus.rect, (), is_app_window=not focus.is_modal_shell),) if focus.rect else ()


def is_only_on(shared: Rect, window: Window, monitors: Sequence[Monitor]) -> bool:
    rect = window.without_shadow or window.rect
    if rect is None or not rect.shared_area(shared):
        return False
    elsewhere = (part for monitor in monitors for part in rect.within(monitor.rect).minus(shared))
    return all(min(part.width, part.height) <= _BORDER_PX for part in elsewhere)
