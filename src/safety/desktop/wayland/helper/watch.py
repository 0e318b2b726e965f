"""Notices the person by the helper's reports, and the end of the share by the portals."""

from safety.actions.keys import Chord
from safety.desktop.protocols import DesktopStop, PersonInput
from safety.desktop.wayland.helper.activity import DeviceActivity
from safety.desktop.wayland.helper.connection import HelperConnection
from safety.desktop.wayland.helper.hotkey import HelperHotkey
from safety.desktop.wayland.helper.inspector import HelperInspector
from safety.desktop.wayland.helper.stage import is_near
from safety.desktop.wayland.share import ScreenShare
from safety.desktop.x11.screen_lock import LockSignals
from safety.errors import DesktopError
from safety.geometry import Rect

_ANOTHER_MONITOR = (
    "The monitor that was shared in the system's dialog is not the one that you allowed in Handrail's. "
    "Start again, and choose the same in both."
)


class HelperWatcher:
    """The `Watcher` and the `HotkeyGrab` for GNOME with the helper. Both begin once the screen is shared."""

    _activity: DeviceActivity

    def __init__(self, share: ScreenShare, inspector: HelperInspector, monitor: Rect) -> None:
        self._share = share
        self._inspector = inspector
        self._monitor = monitor
        self._helper = HelperConnection(share.portal)
        self._hotkey = HelperHotkey(self._helper)
        self._lock = LockSignals()

    def begin(self, shared: Rect) -> DeviceActivity:
        stage = self._inspector.stage
        if not is_near(stage.around(shared)[:2], self._monitor[:2]):
            raise DesktopError(_ANOTHER_MONITOR)
        self._activity = DeviceActivity(self._share.portal, self._helper, stage)
        self._inspector.known_focus = self._activity.known_focus
        return self._activity

    def fileno(self) -> int:
        return self._share.portal.fileno()

    def poll(self) -> list[PersonInput]:
        share = self._share
        share.portal.dispatch()
        if not share.is_open:
            return []
        if share.has_ended or share.portal.is_gone:
            return [DesktopStop("share")]
        share.clipboard.serve()
        share.keymap.catch_up()
        events = self._activity.take_pending_input()
        share.pointer.take_persons_places()  # the helper has told of them
        if not self._monitor.contains(self._activity.pointer):
            share.pointer.forget_place()
        return events

    def has_pending_input(self) -> bool:
        return self._share.is_open and (self._activity.has_pending_input() or self._share.has_ended)

    def person_holds(self) -> bool:
        return self._share.is_open and self._activity.person_holds

    def screen_is_locked(self) -> bool:
        return self._lock.has_reported_lock()

    def hold(self, hotkey: Chord) -> None:
        if self._share.is_open:
            self._hotkey.hold(hotkey, self._share.keymap.layouts)

    def is_in_use(self) -> bool:
        return DesktopStop("hotkey") in self._activity.take_pending_input()
