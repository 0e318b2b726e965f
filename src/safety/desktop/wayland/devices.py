"""Opens the interlock's Wayland watcher, injector and inspector. The portals' grants belong to this process."""

from collections.abc import Callable

from safety.actions.keys import Chord
from safety.desktop.protocols import Devices, Waiting
from safety.desktop.wayland import frame_channel
from safety.desktop.wayland.focus import FocusTracker
from safety.desktop.wayland.helper.inspector import HelperInspector
from safety.desktop.wayland.helper.watch import HelperWatcher
from safety.desktop.wayland.inject import WaylandInjector
from safety.desktop.wayland.own_events import OwnEvents
from safety.desktop.wayland.pointer import NOWHERE
from safety.desktop.wayland.portal import Portal
from safety.desktop.wayland.share import ScreenShare
from safety.desktop.wayland.shortcut import GlobalShortcut
from safety.desktop.wayland.watch import WaylandWatcher
from safety.desktop.wayland.windows import WaylandInspector
from safety.geometry import Rect


class _Grants:
    def __init__(
        self, share: ScreenShare, shortcut: GlobalShortcut, begin_watching: Callable[[Rect], OwnEvents]
    ) -> None:
        self._share = share
        self._shortcut = shortcut
        self._begin_watching = begin_watching

    def bind_hotkey(self, hotkey: Chord) -> Waiting[bool]:
        return self._shortcut.bind(hotkey)

    def await_hotkey(self) -> Waiting[bool]:
        return self._shortcut.await_trial()

    def share(self, monitor: Rect, channel_fd: int) -> Waiting[bool]:
        if is_open := (yield from self._share.open(monitor, self._begin_watching)):
            frame_channel.serve(channel_fd, self._share.stream, self._share.pointer)
        return is_open


def open_wayland_devices(own_window: int | None) -> Devices:
    inspector = WaylandInspector(own_window, lambda: share.pointer.place if share.is_open else NOWHERE)
    share = ScreenShare(Portal())
    shortcut = GlobalShortcut(share.portal)
    watcher = WaylandWatcher(share, shortcut, inspector)
    injector = WaylandInjector(share, inspector.focus)
    grants = _Grants(share, shortcut, watcher.begin)
    return Devices(watcher, injector, inspector, grants, injector, hotkey_grab=shortcut, pacer=share)


def open_devices_with_helper(own_window: int | None, monitor: Rect) -> Devices:
    inspector = HelperInspector(own_window, lambda: share.pointer.place if share.is_open else NOWHERE)
    share = ScreenShare(Portal())
    watcher = HelperWatcher(share, inspector, monitor)
    injector = WaylandInjector(share, FocusTracker())
    grants = _Grants(share, GlobalShortcut(share.portal), watcher.begin)
    return Devices(watcher, injector, inspector, grants, injector, hotkey_grab=watcher, pacer=share)
