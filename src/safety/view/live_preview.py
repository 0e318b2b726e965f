"""Keeps the consent dialog's preview current while the dialog is open. Nothing here is stored or sent."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from safety import desktop
from safety.desktop.protocols import Capture, Layer, Window
from safety.geometry import Rect
from safety.policy.scope import Scope
from safety.view.front_tabs import browser_windows, front_tab
from safety.view.masks import parts_under
from safety.view.previews import Preview

if TYPE_CHECKING:
    from PIL.Image import Image

_INTERVAL_S = 1.0
_REPAINT_POLL_S = 0.1
_NOT_SEEN = "#808890"


def later_previews(first: Preview, own_window: int, scope: Scope, closed: threading.Event) -> Iterator[Preview]:
    """Yields a new preview about once a second, until `closed` is set. It blocks, and must stay on one thread."""
    if closed.wait(_INTERVAL_S):
        return
    last = first
    with (
        contextlib.closing(desktop.open_inspector(own_window)) as inspector,
        contextlib.closing(desktop.open_capture()) as capture,
        contextlib.closing(desktop.open_reader()) as reader,
    ):
        while not closed.is_set():
            layers = inspector.layers()
            image = capture.grab(first.monitor)
            if _places(inspector.layers()) != _places(layers):  # a private window may show where no mask is
                closed.wait(_REPAINT_POLL_S)
                continue
            dialogs = [layer for layer in layers if layer.window.is_own]
            if not capture.omits_own_windows:
                _fill_from_last(image, last, layers)
                for area, picture in _read_under(
                    dialogs, layers, capture, Scope(private_apps=scope.private_apps), closed
                ):
                    image.paste(picture, area.box_in(first.monitor))
            tabs = last.front_tabs
            if (browsers := _browsers(layers, first.monitor, scope)) != _browsers(last.layers, first.monitor, scope):
                tabs = tuple(filter(None, (front_tab(reader, window) for window in browsers)))
            own_areas = [one for one in inspector.own_areas() if not any(one.shared_area(d.rect) for d in dialogs)]
            last = replace(last, image=image, layers=layers, own_areas=own_areas, front_tabs=tabs)
            yield last
            closed.wait(_INTERVAL_S)


def _places(layers: tuple[Layer, ...]) -> list[tuple[int, Rect]]:
    return [(layer.window.id, layer.rect) for layer in layers if not layer.window.is_own]


def _browsers(layers: tuple[Layer, ...], monitor: Rect, scope: Scope) -> list[Window]:
    return sorted(browser_windows(layers, monitor, scope), key=lambda window: window.id)


def _fill_from_last(image: "Image", last: Preview, layers: tuple[Layer, ...]) -> None:
    """Under Handrail's windows, the last picture holds as long as the windows there are the same. The rest is grey."""
    before = set(enumerate(layer for layer in last.layers if not layer.window.is_own))
    now = set(enumerate(layer for layer in layers if not layer.window.is_own))
    older = last.image.copy()
    for _, changed in before ^ now:
        older.paste(_NOT_SEEN, changed.rect.box_in(last.monitor))
    for layer in layers:
        if layer.window.is_own:
            box = layer.rect.box_in(last.monitor)
            image.paste(older.crop(box), box)


def _read_under(
    dialogs: list[Layer], layers: tuple[Layer, ...], capture: Capture, private: Scope, closed: threading.Event
) -> list[tuple[Rect, "Image"]]:
    """What other programs draw under the dialog, where the system can tell. A private app is never read."""
    if not (covered := capture.covered_windows) or closed.is_set():
        return []
    parts = parts_under(dialogs, [dialog.rect for dialog in dialogs], layers, private)
    pictures = covered.read(parts)
    while covered.awaits_repaint and not closed.wait(_REPAINT_POLL_S):
        pictures = covered.read(parts)
    return [(area, picture) for area, picture in pictures if not _is_mostly_black(picture)]


def _is_mostly_black(picture: "Image") -> bool:
    """What a slow program has yet to draw is black, which the person would take for hidden from the agent."""
    return picture.convert("L").histogram()[0] * 2 > picture.width * picture.height
