"""Looks at the desktop outside a session. Nothing here is stored or sent."""

import contextlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from safety import desktop
from safety.desktop.protocols import Layer, Weakness, Window
from safety.geometry import Monitor, Rect, Size
from safety.policy.scope import Scope
from safety.view.front_tabs import FrontTab, browser_windows, front_tab, needs_restart
from safety.view.masks import private_areas

if TYPE_CHECKING:
    from PIL.Image import Image

AppWindow = Window  # for the app's annotations, since it may not import the desktop


def monitors() -> tuple[Monitor, ...]:
    """Raises DesktopError where no session could run."""
    with contextlib.closing(desktop.open_inspector(None)) as inspector:
        return inspector.monitors()


def weaknesses() -> tuple[Weakness, ...]:
    return desktop.weaknesses()


def preview(monitor: Monitor, within: Size) -> "Image | None":
    """None where the desktop shows the screen only to a session."""
    if desktop.is_wayland():
        return None
    with contextlib.closing(desktop.open_capture()) as capture:
        image = capture.grab(monitor.rect)
    image.thumbnail(within)
    return image


@dataclass(frozen=True)
class Preview:
    """The screen and its apps as the consent dialog shows them."""

    monitor: Rect
    image: "Image"
    layers: tuple[Layer, ...]
    own_areas: list[Rect]
    accessibility_is_on: bool | None  # None where there is no such service
    can_lock: bool
    front_tabs: tuple[FrontTab, ...] = ()

    @property
    def apps(self) -> list[Window]:
        """A window of each app on the monitor, from the top down."""
        windows = [layer.window for layer in reversed(self.layers) if layer.rect.shared_area(self.monitor) > 1]
        return list({window.app: window for window in windows if not window.is_own}.values())

    @property
    def app_windows(self) -> list[Window]:
        """The same, without panels, menus and the like."""
        return replace(
            self, layers=tuple(one for one in self.layers if one.is_app_window and not one.window.is_menu)
        ).apps

    @property
    def unreadable_browsers(self) -> list[Window]:
        """Those that cannot be read now, and that switching accessibility on will not change."""
        readable = {tab.window.pid for tab in self.front_tabs if tab.site}
        windows = (tab.window for tab in self.front_tabs if tab.exposes_nothing and tab.window.pid not in readable)
        return [one for one in windows if self.accessibility_is_on is not False or needs_restart(one)]

    def as_shown(self, scope: Scope, within: Size) -> "Image":
        image = self.image.copy()
        for area in (*private_areas(self.layers, scope), *self.own_areas):
            image.paste(0, area.box_in(self.monitor))
        image.thumbnail(within)
        return image


def consent_preview(monitor: Rect, own_window: int, scope: Scope) -> Preview | None:
    if desktop.is_wayland():
        return None
    with (
        contextlib.closing(desktop.open_inspector(own_window)) as inspector,
        contextlib.closing(desktop.open_capture()) as capture,
        contextlib.closing(desktop.open_away_mode()) as away_mode,
        contextlib.closing(desktop.open_reader()) as reader,
    ):
        image = capture.grab(monitor)
        layers = inspector.layers()
        own_areas = inspector.own_areas()
        is_on = desktop.accessibility_switch().is_on()
        tabs = filter(None, (front_tab(reader, window) for window in browser_windows(layers, monitor, scope)))
        return Preview(monitor, image, layers, own_areas, is_on, away_mode.can_lock(), tuple(tabs))


def bring_forward(own_window: int) -> None:
    """A window manager may ignore a program's own wish, and leave its prompt under a fullscreen window."""
    with contextlib.closing(desktop.open_inspector(own_window)) as inspector:
        inspector.activate(own_window)


def windows() -> list[Window]:
    with contextlib.closing(desktop.open_inspector(None)) as inspector:
        return [layer.window for layer in inspector.layers()]
