"""Tells the person's input from the agent's, which carries a random mark.

The hooks are the main source. Since Windows may remove them, and shows them no touch input, three others are checked
too: the pointer's place, the state of the keys, and the time of the last input.
"""

import contextlib
import ctypes
import math
import sys
import time
from collections.abc import Callable
from ctypes import wintypes

assert sys.platform == "win32"

from safety.desktop.protocols import Clicked, KeyPressed, Moved, PersonInput, Released
from safety.desktop.sticky_keys import TappedModifiers
from safety.desktop.windows import login, programs, screen
from safety.desktop.windows.coordinates import confined
from safety.desktop.windows.hooks import HookedKey, HookedMouse, Hooks
from safety.desktop.windows.layout import Layout
from safety.desktop.windows.virtual_keys import HOLDABLE, SIDED, names_of
from safety.errors import DesktopError
from safety.geometry import Point
from safety.system.windows.api import user32

HOOK_LOST = (
    "Windows has removed Handrail's watch on your mouse and keyboard, as it does when the computer is overloaded, "
    "so the session was ended. Close some programs, and start a new one."
)

_KEY_DOWNS = (0x100, 0x104)
_MOVE = 0x200
_LEFT_DOWN = 0x201
_BUTTON_DOWNS = (_LEFT_DOWN, 0x204, 0x207, 0x20B)  # each is followed by its release
_BUTTON_CODES = (1, 2, 4, 5, 6)
_RECHECK_S = 0.05
_LOST_RELEASE_S = 1.0
_TICK_SLACK_MS = 50
_GET_STICKY_KEYS = 0x3A
_STICKY_KEYS_ON = 1


class WindowsWatcher:
    """The `Watcher` for Windows."""

    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        self._pending: list[PersonInput] = []
        self._pointer = self._destination = screen.pointer() or Point(0, 0)
        # Where a device or a warp last left it. Wine reports that place again soon after each injected move.
        self._parked = self._pointer
        self._places = {self._pointer}  # where the pointer can be without anybody's having warped it
        self._keys = dict.fromkeys(_keys_down(), 0)  # the person's, with their scan codes
        self._buttons = {_LEFT_DOWN} if _any_button_down() else set()
        self._tapped = TappedModifiers()
        self._own_keys: set[int] = set()
        self._heard: set[int] = set()  # since the last look
        self._explained = set(self._keys)  # keys that may have been down at that look
        self._rechecked = self._last_heard = time.monotonic()
        self._last_input = _last_input_tick()
        self._unheard_input: int | None = None
        self._is_elevated_in_front = False
        self._was_elevated_in_front = False
        self.on_hooks_resumed: Callable[[], object] = lambda: None

    def fileno(self) -> int:
        return self._hooks.wakeup.fileno()

    def poll(self) -> list[PersonInput]:
        with contextlib.suppress(BlockingIOError):
            self._hooks.wakeup.recv(1 << 16)
        self._check_elevation()
        is_due = time.monotonic() - self._rechecked >= _RECHECK_S
        # The other sources first: a hook sees an event before it takes effect, so its queue then explains them.
        pointer = screen.pointer()
        down = _keys_down() if is_due else None
        self.has_pending_input()
        if pointer and pointer not in (*self._places, self._parked):
            self._pending.append(Moved(pointer, math.dist(pointer, self._destination)))
            self._destination = pointer
            self._parked = pointer
        self._pointer = pointer or self._pointer
        self._places = {self._pointer, self._destination}
        if down is not None:
            self._recheck(down)
        pending = self._pending
        self._pending = []
        return pending

    def has_pending_input(self) -> bool:
        while self._hooks.seen:
            event = self._hooks.seen.popleft()
            self._on_key(event) if isinstance(event, HookedKey) else self._on_mouse(event)
        return bool(self._pending)

    def person_holds(self) -> bool:
        return bool(self._keys or self._buttons or self._is_elevated_in_front)

    def screen_is_locked(self) -> bool:
        return login.is_locked()

    def _on_key(self, event: HookedKey) -> None:
        code = SIDED.get(event.code, event.code)
        is_down = event.message in _KEY_DOWNS
        self._heard.add(code)
        if event.is_own:
            self._own_keys = self._own_keys | {code} if is_down else self._own_keys - {code}
            return
        self._last_heard = time.monotonic()
        if is_down and code in HOLDABLE:
            self._keys[code] = event.scan
        else:
            self._keys.pop(code, None)
        if is_down:
            tapped = self._tapped.press(names_of(code, event.scan))
            self._pending.append(KeyPressed(self._held_names().union(tapped if _has_sticky_keys() else ())))
        else:
            self._pending.append(Released())

    def _on_mouse(self, event: HookedMouse) -> None:
        point = confined(event.point, [monitor.rect for monitor in screen.monitors()])
        if event.message == _MOVE:
            distance = math.dist(event.point, self._destination)
            self._destination = point
            self._places.add(point)
            self._parked = self._parked if event.is_injected else point
            # The system itself injects moves of no length, to bring the pointer's shape up to date.
            if not event.is_own and (distance or not event.is_injected):
                self._pending.append(Moved(point, distance))
        elif not event.is_own:
            self._last_heard = time.monotonic()
            if event.message - 1 in _BUTTON_DOWNS:
                self._buttons.discard(event.message - 1)
                self._pending.append(Released())
            else:
                self._buttons |= {event.message}.intersection(_BUTTON_DOWNS)
                self._pending.append(Clicked(point, is_primary=event.message == _LEFT_DOWN))

    def _held_names(self) -> frozenset[str]:
        layout = Layout(user32.GetForegroundWindow())
        names = (names_of(code, scan) | {layout.character_of(code)} for code, scan in self._keys.items())
        return frozenset().union(*names) - {""}

    def _check_elevation(self) -> None:
        """Hooks hear nothing while an elevated window is in front, so the person may be doing anything."""
        is_elevated = programs.is_elevated(user32.GetForegroundWindow())
        self._was_elevated_in_front |= is_elevated
        if is_elevated != self._is_elevated_in_front:
            self._is_elevated_in_front = is_elevated
            self._pending.append(KeyPressed(frozenset()))
            if not is_elevated:
                self.on_hooks_resumed()

    def _recheck(self, down: set[int]) -> None:
        self._rechecked = time.monotonic()
        unheard = down - self._explained - self._heard
        if not self._hooks.are_running() or (unheard and not self._was_elevated_in_front):
            raise DesktopError(HOOK_LOST)
        self._keys |= dict.fromkeys(unheard, 0)
        # What was heard counts once more: another program's slow hook holds the state of the keys back.
        self._explained = down | self._heard | self._own_keys | set(self._keys)
        self._was_elevated_in_front = self._is_elevated_in_front
        self._heard = set()
        if (self._keys or self._buttons) and self._rechecked - self._last_heard > _LOST_RELEASE_S:
            self._forget_lost_releases(down)
        self._check_last_input()

    def _forget_lost_releases(self, down: set[int]) -> None:
        """A release goes unheard when it is meant for an elevated window, or the keyboard is unplugged."""
        before = len(self._keys) + len(self._buttons)
        self._keys = {code: scan for code, scan in self._keys.items() if code in down}
        self._buttons = self._buttons if _any_button_down() else set()
        if len(self._keys) + len(self._buttons) < before:
            self._pending.append(Released())

    def _check_last_input(self) -> None:
        """Notices a finger, a pen or a gesture. It is judged one check later, by when a hook would have seen it."""
        suspect = self._unheard_input
        self._unheard_input = None
        is_unheard = suspect is not None and _ticks_between(self._hooks.last_tick, suspect) > _TICK_SLACK_MS
        if is_unheard and _may_have_touch_device():
            self._pending.append(Clicked(self._destination, is_primary=False))
        if (tick := _last_input_tick()) != self._last_input:
            self._last_input = tick
            self._unheard_input = tick


def _keys_down() -> set[int]:
    return {code for code in HOLDABLE if user32.GetAsyncKeyState(code) < 0}


def _has_sticky_keys() -> bool:
    info = (wintypes.DWORD * 2)(8, 0)  # STICKYKEYS
    user32.SystemParametersInfoW(_GET_STICKY_KEYS, 8, info, 0)
    return bool(info[1] & _STICKY_KEYS_ON)


def _any_button_down() -> bool:
    return any(user32.GetAsyncKeyState(code) < 0 for code in _BUTTON_CODES)


def _may_have_touch_device() -> bool:
    """Without one the hooks hear all input, and the time says only that a window has come under the pointer."""
    count = wintypes.UINT()
    return not user32.GetPointerDevices(ctypes.byref(count), None) or count.value > 0


def _last_input_tick() -> int:
    info = (wintypes.DWORD * 2)(8, 0)  # LASTINPUTINFO
    user32.GetLastInputInfo(info)
    return int(info[1])


def _ticks_between(earlier: int, later: int) -> int:
    """The count starts again every 49 days."""
    return ctypes.c_int32(later - earlier).value
