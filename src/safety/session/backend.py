"""The parts of a desktop that a session uses."""

import socket
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace

from safety import desktop
from safety.desktop.apps.menu import OwnScreenMenu
from safety.desktop.clipboard import Copied, Source
from safety.desktop.installed_apps import AppMenu
from safety.desktop.protocols import AccessibilitySwitch, AwayMode, Capture, ElementReader, Inspector, LabelReader
from safety.interlock.channel import launch_interlock
from safety.interlock.client import Launcher, Process
from safety.policy.scope import Scope
from safety.session.context import SessionContext


@dataclass(frozen=True)
class Backend:
    """How to open each part of one desktop: the person's own screen, or a virtual one."""

    open_inspector: Callable[[int | None], Inspector] = desktop.open_inspector
    open_capture: Callable[[], Capture] = desktop.open_capture
    open_reader: Callable[[], ElementReader] = desktop.open_reader
    label_reader: Callable[[], LabelReader] = desktop.label_reader
    accessibility_switch: Callable[[], AccessibilitySwitch] | None = desktop.accessibility_switch
    open_away_mode: Callable[[], AwayMode] = desktop.open_away_mode
    launch_interlock: Launcher = launch_interlock
    launch_host_watcher: Launcher | None = None  # for the person's own screen, where the agent works on another
    start_apps: Callable[[Sequence[str], Inspector], Awaitable[None]] | None = None  # where the desktop begins empty
    serve_proxy: Callable[[SessionContext], AbstractAsyncContextManager[None]] | None = None  # for a sandbox
    app_menu: AppMenu | None = None
    keyboard_is_grabbed: Callable[[], bool] | None = None  # where the inspector sees no menus
    read_clipboard: Callable[[Source], Copied | None] | None = None  # where Handrail can read it
    is_stop_granted: bool = False  # the hotkey is the desktop's to give, so it has to be seen to work
    uses_helper: bool = False  # the GNOME Shell extension
    frame_channel: int | None = None  # where the interlock sends frames, if the desktop shares the screen with it

    @property
    def may_miss_clicks(self) -> bool:
        """Whether a click of the person's cannot be told from a move."""
        return self.frame_channel is not None and not self.uses_helper


def own_screen(scope: Scope) -> Backend:
    if not desktop.is_wayland():
        return Backend(app_menu=OwnScreenMenu(), read_clipboard=desktop.read_clipboard)
    from safety.desktop.wayland import labels, menu_grab
    from safety.desktop.wayland.frame_channel import FrameChannel
    from safety.desktop.wayland.helper.inspector import HelperInspector
    from safety.desktop.wayland.windows import WaylandInspector

    frames = FrameChannel()

    async def launch(interlocks_end: socket.socket) -> Process:
        with frames.far_end as far_end:  # closed by the time that one is started to recover
            return await launch_interlock(interlocks_end, passing=[far_end.fileno()] if far_end.fileno() >= 0 else [])

    shared = Backend(
        open_capture=lambda: frames,
        launch_interlock=launch,
        app_menu=OwnScreenMenu(),
        keyboard_is_grabbed=menu_grab.keyboard_is_grabbed,
        frame_channel=frames.far_end.fileno(),
    )
    if desktop.has_helper():
        return replace(
            shared,
            open_inspector=lambda own_window: HelperInspector(own_window, frames.pointer, scope.hides),
            uses_helper=True,
        )
    return replace(
        shared,
        open_inspector=lambda own_window: WaylandInspector(own_window, frames.pointer, scope.is_private),
        label_reader=lambda: labels,
        is_stop_granted=True,
    )
