"""Tells the person's input from the agent's, with no blind window.

Injection and watching share one connection, so an event of our own comes back stamped with the serial number of the
request that caused it. Any other event is the person's, also on the XTEST device, which VNC servers share with us.
"""

import contextlib
import math
import struct
import time
from collections import deque
from typing import Any

from Xlib import error
from Xlib.ext import ge, xinput

from safety.desktop.protocols import Clicked, KeyPressed, Moved, PersonInput, Released
from safety.desktop.sticky_keys import TappedModifiers
from safety.desktop.x11.connection import XINPUT, Connection
from safety.desktop.x11.keyboard_state import KeyboardState
from safety.desktop.x11.keysyms import names_of_key
from safety.desktop.x11.screen_lock import ScreenLock
from safety.desktop.x11.xinput import InputDevices, KeyOrButton
from safety.desktop.x11.xkb import Xkb
from safety.geometry import Point

KEY_DOWN, KEY_UP, BUTTON_DOWN, BUTTON_UP, MOTION = range(13, 18)
_TOUCH_BEGIN, _TOUCH_UPDATE, _TOUCH_END = range(22, 25)
_WATCHED = (KEY_DOWN, KEY_UP, BUTTON_DOWN, BUTTON_UP, MOTION, _TOUCH_BEGIN, _TOUCH_UPDATE, _TOUCH_END)
_X_AND_Y_AXES = 0b11
_RECHECK_HELD_S = 1.0


class X11Watcher:
    """The `Watcher` for X11."""

    def __init__(
        self, connection: Connection, devices: InputDevices, xkb: Xkb, state: KeyboardState, lock: ScreenLock
    ) -> None:
        self._x = connection
        self._devices = devices
        self._xkb = xkb
        self._lock = lock
        self._state = state
        self._tapped = TappedModifiers()
        self._opcode = connection.opcode(XINPUT)
        self._expected: deque[tuple[int, int, int]] = deque()
        self._raw: list[tuple[int, int, int]] = []
        self._pending: list[PersonInput] = []
        connection.listeners.append(self._on_event)
        # The devices themselves, not their master: a program that freezes the keyboard holds back only the master.
        connection.root.xinput_select_events([(xinput.AllDevices, sum(1 << kind for kind in _WATCHED))])
        self._held = self._held_by_person()
        self._held_checked = time.monotonic()
        self._pointer = self._sent_to = self._read_pointer()

    def fileno(self) -> int:
        return int(self._x.display.fileno())

    def expect(self, kind: int, code: int) -> None:
        """The next request on the connection injects this."""
        self._expected.append((self._x.display.display.request_serial, kind, code))

    def own_move(self, origin: Point, destination: Point) -> None:
        """`origin` is where the pointer was just before: the person may have had it in a corner."""
        self._see_pointer(origin)
        self._sent_to = destination

    def poll(self) -> list[PersonInput]:
        pointer = self._read_pointer()
        self._x.dispatch()
        # The reply above came after every echo. A key that was already down has none.
        self._expected.clear()
        raw = self._raw
        self._raw = []
        if raw:
            pointer = self._read_pointer()
        # Whether a corner was hit before or after the press that allowed the session decides whether it stops.
        last_motion = max((index for index, (kind, _, _) in enumerate(raw) if kind == MOTION), default=None)
        for index, (kind, device, code) in enumerate(raw):
            if index == last_motion and not self._see_pointer(pointer):
                self._pending.append(Moved(pointer, 0))
            self._translate(kind, KeyOrButton(device, kind in (KEY_DOWN, KEY_UP), code), pointer)
        if last_motion is None:
            self._see_pointer(pointer)
        if raw:
            self._held_checked = time.monotonic()
        elif self._held and time.monotonic() - self._held_checked > _RECHECK_HELD_S:
            self._forget_lost_releases()
        pending = self._pending
        self._pending = []
        return pending

    def has_pending_input(self) -> bool:
        self._x.dispatch()
        return bool(self._raw or self._pending)

    def person_holds(self) -> bool:
        return bool(self._held)

    def held_key_names(self) -> frozenset[str]:
        return frozenset(name for control in self._held if control.is_key for name in self._names_of(control))

    def screen_is_locked(self) -> bool:
        return self._lock.is_locked()

    def _read_pointer(self) -> Point:
        found = self._x.root.query_pointer()
        return Point(found.root_x, found.root_y)

    def _see_pointer(self, point: Point) -> bool:
        """Some remote-control tools warp the pointer, which raises no event, so its place is evidence too."""
        is_persons = point not in (self._pointer, self._sent_to)
        if is_persons:
            self._pending.append(Moved(point, min(math.dist(point, known) for known in (self._pointer, self._sent_to))))
            self._sent_to = point
        self._pointer = point
        return is_persons

    def _on_event(self, event: Any) -> None:
        if event.type != ge.GenericEventCode or event.extension != self._opcode or event.evtype not in _WATCHED:
            return
        device, code, source, mask_words = struct.unpack_from("=H4xIHH", event.data)
        if device != source:
            return
        echo = (event.sequence_number, event.evtype, code)
        if echo in self._expected and self._devices.is_xtest(KeyOrButton(device, is_key=False, code=code)):
            self._expected.remove(echo)
        elif event.evtype == MOTION and mask_words and event.data[22] and not event.data[22] & _X_AND_Y_AXES:
            self._raw.append((_TOUCH_UPDATE, device, 0))  # smooth scrolling
        else:
            self._raw.append((event.evtype, device, code))

    def _translate(self, kind: int, control: KeyOrButton, pointer: Point) -> None:
        if kind == KEY_DOWN:
            self._held.add(control)
            self._pending.append(KeyPressed(self.held_key_names() | self._latched_before(control)))
        elif kind == BUTTON_DOWN:
            self._held.add(control)
            self._pending.append(Clicked(pointer, is_primary=control.code == 1))
        elif kind in (_TOUCH_BEGIN, _TOUCH_UPDATE):
            self._pending.append(Clicked(pointer, is_primary=False))
        elif kind != MOTION:
            self._held.discard(control)
            self._pending.append(Released())

    def _names_of(self, key: KeyOrButton) -> frozenset[str]:
        try:
            return names_of_key(key.code, self._xkb.keymap(key.device).keys[key.code].keysyms)
        except error.XError:  # unplugged just now
            return names_of_key(key.code, ())

    def _latched_before(self, key: KeyOrButton) -> set[str]:
        tapped = self._tapped.press(set(self._names_of(key)))
        with contextlib.suppress(error.XError):  # unplugged just now
            if (sticky := self._state.sticky_modifiers(key.device)) is not None:
                return tapped | sticky
        return set()

    def _held_by_person(self) -> set[KeyOrButton]:
        held = self._devices.held()
        return {
            control for control in held if not self._devices.is_xtest(control) or self._devices.takes_effect(control)
        }

    def _forget_lost_releases(self) -> None:
        """A keyboard that is unplugged with a key down never reports the release."""
        self._held_checked = time.monotonic()
        if lost := self._held - self._held_by_person():
            self._held -= lost
            self._pending.append(Released())
