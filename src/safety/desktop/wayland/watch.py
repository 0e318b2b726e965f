"""Notices the person: the hotkey and the end of the share by the portals, moves by the stream, all else by time."""

import time

from safety.desktop.protocols import DesktopStop, Moved, PersonInput, UnknownInput
from safety.desktop.wayland import mutter
from safety.desktop.wayland.activity import InputActivity
from safety.desktop.wayland.share import ScreenShare
from safety.desktop.wayland.shortcut import GlobalShortcut
from safety.desktop.wayland.windows import WaylandInspector
from safety.desktop.x11.screen_lock import LockSignals
from safety.errors import DesktopError
from safety.geometry import Rect

_LETTING_GO_S = 1.5  # after an answer
_MOVE_EXPLAINS_S = 1.0
_CLOSING_S = 0.25  # a prompt loses the focus a moment before it goes


class WaylandWatcher:
    """The `Watcher` for Wayland without the helper."""

    _activity: InputActivity

    def __init__(self, share: ScreenShare, shortcut: GlobalShortcut, inspector: WaylandInspector) -> None:
        self._share = share
        self._shortcut = shortcut
        self._inspector = inspector
        self._lock = LockSignals()
        self._prompt: int | None = None
        self._prompt_focused = self._moved = float("-inf")

    def begin(self, _shared: Rect) -> InputActivity:
        self._activity = InputActivity(lambda: mutter.last_input(self._share.portal))
        return self._activity

    def fileno(self) -> int:
        return self._share.portal.fileno()

    def poll(self) -> list[PersonInput]:
        share = self._share
        share.portal.dispatch()
        if self._shortcut.was_pressed:
            return [DesktopStop("hotkey")]
        if share.has_ended:
            return [DesktopStop("share")]
        if self._shortcut.is_lost or share.portal.is_gone:
            raise DesktopError("The desktop has changed or dropped Handrail's stop hotkey. Start a new session.")
        if not share.is_open:
            return []
        share.clipboard.serve()
        share.keymap.catch_up()
        now = time.monotonic()
        places = share.pointer.take_persons_places()
        has_left_prompt = self._has_left_prompt(now)
        self._moved = now if places else self._moved
        events: list[PersonInput] = [Moved(place, 0) for place in places]
        if self._activity.take_pending_input() or places or has_left_prompt:
            # A move cannot be told from a move with a click, so only the way to an answer is harmless.
            events.append(UnknownInput(may_have_touched=now - self._prompt_focused > _LETTING_GO_S))
        return events

    def has_pending_input(self) -> bool:
        share = self._share
        has_input = share.is_open and (self._activity.has_pending_input() or share.pointer.has_pending_input())
        return has_input or share.portal.has_signals()

    def person_holds(self) -> bool:
        """Only a key that repeats shows. A held modifier or button makes no input."""
        if not self._share.is_open:
            return False
        activity = self._activity
        at = time.monotonic() if activity.is_steady else activity.silenced_press
        return at is not None and at - self._moved > _MOVE_EXPLAINS_S

    def screen_is_locked(self) -> bool:
        return self._lock.has_reported_lock()

    def _has_left_prompt(self, now: float) -> bool:
        if prompt := self._inspector.own_focus():
            self._prompt = prompt
            self._prompt_focused = now
        elif self._prompt and now - self._prompt_focused > _CLOSING_S:
            prompt = self._prompt
            self._prompt = None
            if self._inspector.is_showing(prompt):
                self._prompt_focused = float("-inf")
                return True
        return False
