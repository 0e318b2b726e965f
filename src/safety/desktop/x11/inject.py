"""Sends input through XTEST."""

import time
from collections.abc import Sequence

from Xlib import X
from Xlib.protocol import request

from safety.actions.keys import MAX_CHORD_KEYS, MODIFIERS
from safety.desktop import input_methods
from safety.desktop.protocols import InputError, Waiting
from safety.desktop.x11 import watch
from safety.desktop.x11.connection import Connection
from safety.desktop.x11.delivery import DeliveryWaiter
from safety.desktop.x11.keyboard import Keyboard, KeymapChanges, is_shortcut
from safety.desktop.x11.keyboard_state import KeyboardState, SavedState
from safety.desktop.x11.keysyms import LEVEL_THREE
from safety.desktop.x11.xinput import InputDevices
from safety.geometry import Point

_BUTTONS = ("left", "middle", "right", "wheel_up", "wheel_down", "wheel_left", "wheel_right")
_LAST_LATIN = "\u024f"
_RAW_KIND = {
    X.KeyPress: watch.KEY_DOWN,
    X.KeyRelease: watch.KEY_UP,
    X.ButtonPress: watch.BUTTON_DOWN,
    X.ButtonRelease: watch.BUTTON_UP,
    X.MotionNotify: watch.MOTION,
}
# A program looks a key up when it reads it, not when it was sent. This is for those that cannot say when they have.
_READING_TIME_S = 0.3
_UNCONFIRMED_KEY_S = 0.01  # the pace for those, so that little piles up in front of one that stalls
_INPUT_METHOD_KEY_S = 0.025  # over XIM, keys that follow closely are handed back out of order


class X11Injector:
    """The `Injector` for X11."""

    def __init__(
        self,
        connection: Connection,
        devices: InputDevices,
        keyboard: Keyboard,
        state: KeyboardState,
        watcher: watch.X11Watcher,
    ) -> None:
        self._x = connection
        self._devices = devices
        self._keyboard = keyboard
        self._watcher = watcher
        self._state = state
        self._engines: list[str] | None = None  # of input methods; None until the action has needed to know
        self._delivery = DeliveryWaiter(connection)
        self._keys_down: dict[str, int] = {}
        self._unread_since: float | None = None  # when a lent key was last sent and not known to be read
        self._paced_until = 0.0
        # Otherwise any program that grabs the server could keep us from letting go.
        connection.display.xtest_grab_control(True)

    @property
    def key_gap_s(self) -> float:
        return _INPUT_METHOD_KEY_S if self._keyboard.bypasses_input_method else 0

    def begin_action(self, *, presses_keys: bool, enters_text: bool) -> Waiting[None]:
        self._engines = None if enters_text else []
        if self._state.save(presses_keys=presses_keys):
            yield 0  # lets the interlock report the leftovers first
            self._state.set_aside()

    def move(self, point: Point) -> None:
        before = request.QueryPointer(display=self._x.display.display, defer=True, window=self._x.root)
        self._send(X.MotionNotify, 0, point)
        before.reply()
        self._watcher.own_move(Point(before.root_x, before.root_y), point)

    def button(self, name: str, *, down: bool) -> None:
        # A left-handed mapping applies to our buttons too.
        mapping = self._x.display.get_pointer_mapping()
        wanted = _BUTTONS.index(name) + 1
        if wanted not in mapping:
            raise InputError("This mouse button is switched off on the computer.")
        self._send(X.ButtonPress if down else X.ButtonRelease, mapping.index(wanted) + 1)

    def prepare_keys(self, keys: Sequence[str], window: int) -> Waiting[int]:
        if not {"ctrl", "super"}.isdisjoint(keys) and any(len(key) == 1 and key > _LAST_LATIN for key in keys):
            # Programs take Ctrl with a Cyrillic letter for the Latin one on that key, which nobody has judged.
            raise InputError("Name this shortcut by its Latin letter, which works in any layout.")
        engines = self._composing_engines() if input_methods.could_compose(keys) else []
        if engines and "shift" in keys:
            raise InputError(input_methods.TYPE_INSTEAD)
        self._keyboard.bypasses_input_method = bool(engines)
        self._keyboard.passed_on = input_methods.passed_on_by(engines) if engines else ""
        if (ready := self._keyboard.count_ready(keys)) >= min(len(keys), MAX_CHORD_KEYS):
            return ready
        if self._unread_since is not None or is_shortcut(keys):
            if not (yield from self.await_delivery(window)):
                raise InputError("The program is not responding.")
            yield self._reading_time_left()
        self._keyboard.provide(keys)
        if not (ready := self._keyboard.count_ready(keys)):
            raise InputError("The keyboard layout has no key for this.")
        # Desktop shortcuts on the new keys exist only once the window manager has caught up.
        yield from self._delivery.past_window_manager()
        return ready

    def shifts_for(self, key: str) -> tuple[str, ...]:
        return self._keyboard.stroke(key).shifts

    def key(self, key: str, *, down: bool) -> None:
        if not down:
            self._send(X.KeyRelease, self._keys_down.pop(key))
            return
        keycode = self._keys_down[key] = self._keyboard.stroke(key).keycode
        if keycode in self._keyboard.changes.lent:
            self._unread_since = time.monotonic()
        if key not in (*MODIFIERS, LEVEL_THREE):
            self._paced_until = max(self._paced_until, time.monotonic()) + _UNCONFIRMED_KEY_S
        self._state.note_press(self._keyboard.modifiers_of(key))
        self._send(X.KeyPress, keycode)

    def await_delivery(self, window: int) -> Waiting[bool]:
        taken = (yield from self._delivery.past_window_manager()) and (yield from self._delivery.into(window))
        if not self._delivery.can_ping(window):
            yield max(0, self._paced_until - time.monotonic())
        elif taken:
            self._unread_since = None
            self._paced_until = 0
        return taken

    def finish_action(self) -> None:
        for key in reversed(list(self._keys_down)):
            self.key(key, down=False)
        self._state.restore()

    def held_input(self) -> object:
        return self._keyboard.changes, self._state.saved

    def recover(self, held_input: object) -> None:
        for control in self._devices.held():
            if self._devices.is_xtest(control):
                self._send(X.KeyRelease if control.is_key else X.ButtonRelease, control.code)
        match held_input:
            case (KeymapChanges() as changes, SavedState() as saved):
                self._keyboard.changes = changes
                self._state.take_over(saved)

    def close(self) -> None:
        self.finish_action()
        self._x.display.sync()
        time.sleep(self._reading_time_left())
        self._keyboard.take_back()
        self._x.close()

    def _composing_engines(self) -> list[str]:
        if self._engines is None:
            servers = map(self._x.display.get_atom_name, self._x.property(self._x.root, "XIM_SERVERS") or ())
            self._engines = input_methods.composing_engines(list(servers))
        return self._engines

    def _reading_time_left(self) -> float:
        return 0 if self._unread_since is None else max(0, self._unread_since + _READING_TIME_S - time.monotonic())

    def _send(self, kind: int, code: int, point: Point | None = None) -> None:
        x, y = point or (0, 0)
        self._watcher.expect(_RAW_KIND[kind], code)
        self._x.display.xtest_fake_input(kind, code, root=self._x.root if point else X.NONE, x=x, y=y)
        # Also moves the serial number on, so that a later event of somebody else's cannot pass for this one's echo.
        self._x.display.get_input_focus()
