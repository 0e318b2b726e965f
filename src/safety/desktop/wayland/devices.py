"""Opens the interlock's Wayland watcher, injector and inspector. The portals' grants belong to this process."""

from safety.actions.keys import Chord
from safety.desktop.protocols import Devices, Waiting
from safety.desktop.wayland import frame_channel
from safety.desktop.wayland.inject import WaylandInjector
from safety.desktop.wayland.pointer import NOWHERE
from safety.desktop.wayland.portal import Portal
from safety.desktop.wayland.share import ScreenShare
from safety.desktop.wayland.shortcut import GlobalShortcut
from safety.desktop.wayland.watch import WaylandWatcher
from safety.desktop.wayland.windows import WaylandInspector
from safety.geometry import Rect


class _Grants:
    def __init__(self, share: ScreenShare, shortcut: GlobalShortcut) -> None:
        self._share = share
        self._shortcut = shortcut

    def bind_hotkey(self, hotkey: Chord) -> Waiting[bool]:
        return self._shortcut.bind(hotkey)

    def await_hotkey(self) -> Waiting[bool]:
        return self._shortcut.await_trial()

    def share(self, monitor: Rect, channel_fd: int) -> Waiting[bool]:
        if is_open := (yield from self._share.open(monitor)):
            frame_channel.serve(channel_fd, self._share.stream, self._share.pointer)
        return is_open


def open_wayland_devices(own_window: int | None) -> Devices:
    inspector = WaylandInspector(own_window, lambda: share.pointer.place if share.is_open else NOWHERE)
    portal = Portal()
    share = ScreenShare(portal)
    shortcut = GlobalShortcut(portal)
    watcher = WaylandWatcher(share, shortcut, inspector)
    injector = WaylandInjector(share, inspector.focus)
    grants = _Grants(share, shortcut)
    return Devices(watcher, injector, inspector, grants, paster=injector, hotkey_grab=shortcut)
