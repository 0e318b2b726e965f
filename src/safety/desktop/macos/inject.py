"""Sends input as Quartz events."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from safety.actions.keys import MODIFIERS, spell
from safety.desktop.macos.keymap import CAPS_LOCK, FLAGS, MODIFIER_CODES, MODIFIER_OF, Keymap, Stroke
from safety.desktop.macos.system import Events, EventType, Keyboard, PressedInput
from safety.desktop.macos.watch import MacWatcher
from safety.desktop.macos.windows import MacInspector
from safety.desktop.protocols import InputError, Waiting
from safety.geometry import Point


class _Button(NamedTuple):
    down: EventType
    up: EventType
    dragged: EventType


_BUTTONS = (
    _Button(EventType.LEFT_DOWN, EventType.LEFT_UP, EventType.LEFT_DRAGGED),
    _Button(EventType.RIGHT_DOWN, EventType.RIGHT_UP, EventType.RIGHT_DRAGGED),
    _Button(EventType.OTHER_DOWN, EventType.OTHER_UP, EventType.OTHER_DRAGGED),
)
_NUMBERS = {"left": 0, "right": 1, "middle": 2}
_LINES = 3  # to a notch
_WHEEL = {"wheel_up": (_LINES, 0), "wheel_down": (-_LINES, 0), "wheel_left": (0, _LINES), "wheel_right": (0, -_LINES)}
_LAST_LATIN = "\u024f"
_ECHO_LIMIT_S = 1.0
_ANSWER_LIMIT_S = 3.0
_POLL_S = 0.005
_LAST_EVENTS_S = 0.05
_KEY_S = 0.004  # an answer shows that the program is awake, not that it has read every key
_DROPPED = "macOS dropped the input. The person must check Handrail's Accessibility permission with: handrail doctor"
_SECURE = (
    "macOS has secure input on, as it does for a password field. That hides the person's stop hotkey, so no keys are "
    "sent. Click elsewhere, or hand over to the person."
)
_COMPOSING = "An input method is on, and would turn these keys into other text. Ask the person to switch it off."


class MacInjector:
    """The `Injector` for macOS."""

    key_gap_s = 0.0

    def __init__(
        self,
        events: Events,
        keyboard: Keyboard,
        watcher: MacWatcher,
        inspector: MacInspector,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._events = events
        self._keyboard = keyboard
        self._watcher = watcher
        self._inspector = inspector
        self._clock = clock
        self._keymap = Keymap(keyboard)
        self._shortcut: frozenset[str] = frozenset()
        self._keys: dict[str, Stroke] = {}
        self._buttons: dict[int, Point] = {}  # and where each was pressed
        self._sent_to: Point | None = None  # the system's own account lags behind a move
        self._last_click: tuple[int, Point] | None = None
        self._clicks = 0
        self._unread_keys = 0
        self._echoes_before: int | None = None

    def begin_action(self, *, presses_keys: bool, enters_text: bool) -> Waiting[None]:
        """There is nothing to set aside: each event states its modifiers, and is posted past the keyboard aids."""
        yield from ()

    def move(self, point: Point) -> None:
        held = min(self._buttons, default=None)
        self._expect_echo()
        kind = EventType.MOVED if held is None else _BUTTONS[held].dragged
        self._events.post_pointer(kind, point, held or 0, int(held is not None), self._flags())
        self._sent_to = point

    def button(self, name: str, *, down: bool) -> None:
        if name in _WHEEL:
            if down:
                self._expect_echo()
                self._events.post_wheel(*_WHEEL[name], self._flags())
            return
        number = _NUMBERS[name]
        point = self._sent_to or self._inspector.pointer()
        if down:
            # Programs do not count clicks themselves: a double click is one that says so.
            self._clicks = self._clicks + 1 if self._last_click == (number, point) else 1
            self._last_click = (number, point)
            self._buttons[number] = point
        elif (origin := self._buttons.pop(number, None)) == self._inspector.pointer() and origin:
            # A drag that is broken off is sent back only if it is seen to have left, and its first move may lag.
            point = origin
            self._sent_to = origin
        self._expect_echo()
        kind = _BUTTONS[number].down if down else _BUTTONS[number].up
        self._events.post_pointer(kind, point, number, self._clicks, self._flags())

    def prepare_keys(self, keys: Sequence[str], window: int) -> Waiting[int]:
        yield 0
        self._keymap.refresh()
        self._shortcut = frozenset(key for key in keys if key in MODIFIERS)
        symbols = [key for key in keys if len(key) == 1]
        if self._shortcut & {"ctrl", "super"} and any(symbol > _LAST_LATIN for symbol in symbols):
            # Programs take it for the Latin letter on that key, which nobody has judged.
            raise InputError("Name this shortcut by its Latin letter, which works in any layout.")
        if symbols and not self._shortcut & {"ctrl", "super"} and self._keyboard.is_composing():
            raise InputError(_COMPOSING)
        for key in keys:
            self._stroke(key)
        return len(keys)

    def shifts_for(self, key: str) -> tuple[str, ...]:
        return ("shift",) if self._stroke(key).is_shifted else ()

    def key(self, key: str, *, down: bool) -> None:
        if not down:
            if stroke := self._keys.pop(key, None):
                self._events.post_key(stroke.code, self._flags() | stroke.flags, stroke.text, down=False)
            return
        if self._keyboard.is_input_secure():
            raise InputError(_SECURE)
        stroke = self._keys[key] = self._stroke(key)
        self._unread_keys += 1
        self._expect_echo()
        self._events.post_key(stroke.code, self._flags() | stroke.flags, stroke.text, down=True)

    def await_delivery(self, window: int) -> Waiting[bool]:
        """Posting reports no failure, so the proof is that the tap has seen the events."""
        before = self._echoes_before
        self._echoes_before = None
        began = self._clock()
        # A key that has led into a password field may have no echo.
        while self._watcher.echoes == before and not (self._unread_keys and self._keyboard.is_input_secure()):
            if self._clock() - began > _ECHO_LIMIT_S:
                raise InputError(_DROPPED)
            yield _POLL_S
        unread = self._unread_keys
        self._unread_keys = 0
        yield unread * _KEY_S
        while not self._inspector.answers(window):
            if self._clock() - began > _ANSWER_LIMIT_S:
                return False
            yield _POLL_S
        return True

    def finish_action(self) -> None:
        for key in reversed(list(self._keys)):
            self.key(key, down=False)
        self._last_click = None

    def held_input(self) -> object:
        return PressedInput(frozenset(stroke.code for stroke in self._keys.values()), frozenset(self._buttons))

    def recover(self, held_input: object) -> None:
        told = held_input if isinstance(held_input, PressedInput) else PressedInput()
        # The last press may not have been reported any more.
        anywhere, devices = (self._events.down(on_devices=where) for where in (False, True))
        for number in told.buttons | (anywhere.buttons - devices.buttons) & set(_NUMBERS.values()):
            self._events.post_pointer(_BUTTONS[number].up, self._sent_to or self._inspector.pointer(), number, 1, 0)
        keys = told.keys | (anywhere.keys - devices.keys - {CAPS_LOCK})
        for code in (*sorted(keys.difference(MODIFIER_OF)), *MODIFIER_CODES.values()):
            self._events.post_key(code, 0, "", down=False)

    def close(self) -> None:
        self.finish_action()
        # Events that are still on their way when their process ends can be lost.
        time.sleep(_LAST_EVENTS_S)
        self._watcher.close()

    def _stroke(self, key: str) -> Stroke:
        if stroke := self._keymap.stroke(key, self._shortcut):
            return stroke
        raise InputError(f"This Mac's keyboard has no key for {spell((key,))}.")

    def _flags(self) -> int:
        """Stated on every event, so that neither Caps Lock nor a key of the person's mixes in."""
        return sum(FLAGS.get(key, 0) for key in self._keys)

    def _expect_echo(self) -> None:
        if self._echoes_before is None:
            self._echoes_before = self._watcher.echoes
