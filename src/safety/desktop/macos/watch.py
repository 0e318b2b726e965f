"""Tells the person's input from the agent's, by each event's source.

The tap is read on the interlock's own thread, just before each press, so no event is held up on another thread.
"""

import math
import os
import socket
import time
from collections.abc import Callable

from safety.actions.keys import NAMED_KEYS
from safety.desktop.macos.keymap import CAPS_LOCK, FLAGS, MODIFIER_OF, Keymap
from safety.desktop.macos.login import is_locked
from safety.desktop.macos.system import Events, EventType, Keyboard, LoginSession, TapEvent
from safety.desktop.protocols import Clicked, KeyPressed, Moved, PersonInput, Released
from safety.errors import DesktopError
from safety.geometry import Point

_MOVES = (EventType.MOVED, EventType.LEFT_DRAGGED, EventType.RIGHT_DRAGGED, EventType.OTHER_DRAGGED)
_PRESSES = (EventType.LEFT_DOWN, EventType.RIGHT_DOWN, EventType.OTHER_DOWN)
_RELEASES = (EventType.LEFT_UP, EventType.RIGHT_UP, EventType.OTHER_UP)
_OUTAGES = (EventType.TAP_TIMED_OUT, EventType.TAP_SWITCHED_OFF)
_RECHECK_HELD_S = 1.0
# Secure input hides which key is pressed, so it may be the hotkey's.
_ANY_KEY = frozenset({*NAMED_KEYS, *map(chr, range(0x20, 0x530))})
_TAP_LOST = "macOS switched off Handrail's watch on your mouse and keyboard. Check Input Monitoring: handrail doctor"


class MacWatcher:
    """The `Watcher` for macOS."""

    def __init__(
        self,
        events: Events,
        keyboard: Keyboard,
        login: LoginSession,
        pointer: Point,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._events = events
        self._keyboard = keyboard
        self._login = login
        self._clock = clock
        self._keymap = Keymap(keyboard)
        self._never_readable = socket.socketpair()
        self._pointer = pointer
        self._unread: list[TapEvent] = []
        down = events.down(on_devices=True)
        self._keys = set(down.keys - {CAPS_LOCK, *MODIFIER_OF})
        self._buttons = set(down.buttons)
        self._modifiers = {MODIFIER_OF[code] for code in down.keys if code in MODIFIER_OF}
        self._key_count = events.keys_pressed_on_devices()
        self._was_secure = keyboard.is_input_secure()
        self._held_checked = clock()
        self.echoes = 0  # of the injector's events

    def fileno(self) -> int:
        """A tap has no descriptor. The interlock's own round, every 20 ms, reads it."""
        return self._never_readable[0].fileno()

    def poll(self) -> list[PersonInput]:
        self.has_pending_input()
        seen = self._unread
        self._unread = []
        earlier_count = self._key_count
        self._key_count = self._events.keys_pressed_on_devices()
        has_typed = self._key_count != earlier_count
        was_secure = self._was_secure
        self._was_secure = self._keyboard.is_input_secure()
        is_hidden = was_secure or self._was_secure
        if is_hidden and not any(event.type == EventType.FLAGS_CHANGED for event in seen):
            flags = self._events.flags_on_devices()
            if _modifiers_in(flags) != self._modifiers:
                seen.append(TapEvent(EventType.FLAGS_CHANGED, self._pointer, flags=flags))
        pending = [self._translate(event, is_hidden) for event in seen if event.type not in _OUTAGES]
        if any(event.type in _OUTAGES for event in seen) or not self._events.tap_is_on():
            pending.append(self._after_outage(has_typed))
        elif is_hidden and has_typed and not any(event.type == EventType.KEY_DOWN for event in seen):
            # Modifiers may have come and gone around the key since the last look.
            around = [_modifiers_in(event.flags) for event in seen if event.type == EventType.FLAGS_CHANGED]
            pending.append(KeyPressed(_ANY_KEY.union(self._modifiers, *around)))
        if seen:
            self._held_checked = self._clock()
        elif self.person_holds() and self._clock() - self._held_checked > _RECHECK_HELD_S:
            pending += self._forget_lost_releases()
        return pending

    def has_pending_input(self) -> bool:
        for event in self._events.take():
            # Any other tap can read the tag, and copy it. The sender is filled in by the system.
            if event.type not in _OUTAGES and (event.tag, event.sender) == (self._events.tag, os.getpid()):
                self.echoes += 1
                if event.type in _MOVES and not self._unread:
                    self._pointer = event.point
            else:
                self._unread.append(event)
        return bool(self._unread)

    def person_holds(self) -> bool:
        return bool(self._keys or self._buttons or self._modifiers)

    def screen_is_locked(self) -> bool:
        return is_locked(self._login)

    def close(self) -> None:
        for end in self._never_readable:
            end.close()

    def _after_outage(self, has_typed: bool) -> PersonInput:
        self._events.switch_tap_on()
        # A key that was pressed meanwhile may have been the hotkey.
        if has_typed or not self._events.tap_is_on():
            raise DesktopError(_TAP_LOST)
        self._buttons |= self._events.down(on_devices=True).buttons
        return Clicked(self._pointer, is_primary=False)  # as there may have been one

    def _translate(self, event: TapEvent, is_hidden: bool) -> PersonInput:
        if event.type in _MOVES:
            distance = max(math.dist(self._pointer, event.point), event.travel)
            self._pointer = event.point
            return Moved(event.point, distance)
        if event.type == EventType.KEY_DOWN:
            self._keys.add(event.code)
            return KeyPressed(self._held_names() | _modifiers_in(event.flags))
        if event.type == EventType.FLAGS_CHANGED:
            before = self._modifiers
            self._modifiers = _modifiers_in(event.flags)
            if self._modifiers < before:
                return Released()
            # In case not even the count of keys gets through: a hotkey's modifiers then stand for all of it.
            may_be_hotkey = is_hidden and len(self._modifiers) > 1
            return KeyPressed(_ANY_KEY | self._modifiers if may_be_hotkey else self._held_names())
        if event.type == EventType.KEY_UP or event.type in _RELEASES:
            (self._keys if event.type == EventType.KEY_UP else self._buttons).discard(event.code)
            return Released()
        if event.type == EventType.GESTURE:  # which a resting finger makes too
            return Moved(event.point, 0)
        if event.type in _PRESSES:
            self._buttons.add(event.code)
        return Clicked(event.point, is_primary=event.type == EventType.LEFT_DOWN)

    def _held_names(self) -> frozenset[str]:
        self._keymap.refresh()
        return frozenset(self._modifiers.union(*map(self._keymap.names, self._keys)))

    def _forget_lost_releases(self) -> list[PersonInput]:
        """Secure input can begin while a key is down, and a keyboard can be unplugged."""
        self._held_checked = self._clock()
        devices, anywhere = (self._events.down(on_devices=where) for where in (True, False))
        keys = devices.keys | anywhere.keys
        self._keys &= keys
        self._buttons &= devices.buttons | anywhere.buttons
        self._modifiers &= {MODIFIER_OF.get(code) for code in keys}
        return [] if self.person_holds() else [Released()]


def _modifiers_in(flags: int) -> set[str]:
    return {name for name, flag in FLAGS.items() if flags & flag}
