"""Sends input through the RemoteDesktop portal."""

import contextlib
from collections.abc import Sequence

from safety.desktop import input_methods
from safety.desktop.protocols import InputError, Waiting
from safety.desktop.wayland import mutter
from safety.desktop.wayland.focus import FocusTracker
from safety.desktop.wayland.keymap import CAPS_LOCK, KeyPosition, place_of
from safety.desktop.wayland.portal import RefusedError, until
from safety.desktop.wayland.share import ScreenShare
from safety.desktop.x11.keysyms import keysym_of
from safety.geometry import Point

_BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112}
_WHEELS = {"wheel_up": (0, -1), "wheel_down": (0, 1), "wheel_left": (1, -1), "wheel_right": (1, 1)}
_LAST_LATIN = "\u024f"
_ANSWER_S = 3.0
_STICKY_KEYS = (
    "Sticky Keys is on, or its setting cannot be read. On Wayland Handrail cannot tell whether a latched modifier "
    "would change this input. Ask the person to switch it off."
)
_NOT_TAKEN = "The desktop did not take the input."


class WaylandInjector:
    """The `Injector` and the `Paster` for Wayland."""

    def __init__(self, share: ScreenShare, focus: FocusTracker) -> None:
        self._share = share
        self._focus = focus
        self._prepared: dict[str, KeyPosition] = {}
        self._keys_down: dict[str, KeyPosition] = {}
        self._owes_caps_lock = False
        self._has_input_method = False

    @property
    def key_gap_s(self) -> float:
        return self._share.own_events.key_gap_s

    def begin_action(self, *, presses_keys: bool, enters_text: bool) -> Waiting[None]:
        if (yield from mutter.may_have_sticky_keys()):
            raise InputError(_STICKY_KEYS)
        self._has_input_method = enters_text and bool(input_methods.composing_engines())

    def move(self, point: Point) -> None:
        # One that fails shows in where the pointer is, which is checked before every press.
        with contextlib.suppress(RefusedError):
            self._share.pointer.move(point)

    def button(self, name: str, *, down: bool) -> None:
        if name in _BUTTONS:  # a press that comes late must still be known as held, to be let go
            self._send("PointerButton", "iu", _BUTTONS[name], down, is_release=not down, must_arrive=False)
        elif down:
            self._send("PointerAxisDiscrete", "ui", *_WHEELS[name])

    def prepare_keys(self, keys: Sequence[str], window: int) -> Waiting[int]:
        is_shortcut = not {"ctrl", "alt", "super"}.isdisjoint(keys)
        if is_shortcut and any(len(key) == 1 and key > _LAST_LATIN for key in keys):
            raise InputError("Name this shortcut by its Latin letter, which works in any layout.")
        # A text's characters are pasted instead, and its Tab and Enter come on their own.
        if self._has_input_method and input_methods.could_compose(keys):
            raise InputError(input_methods.TYPE_INSTEAD)
        if is_shortcut or "Insert" in keys:  # it may be a paste, or a copy
            yield from self._share.clipboard.await_return()
        places = {key: self._place_of(key, in_shortcut=is_shortcut) for key in (*keys, "shift")}
        self._prepared = {key: place for key, place in places.items() if place}
        if not (ready := next((index for index, key in enumerate(keys) if key not in self._prepared), len(keys))):
            raise InputError("No key gives this in all of the person's keyboard layouts. A character can be typed.")
        if any(len(key) == 1 for key in keys[:ready]) and mutter.caps_lock_is_on(self._share.portal):
            self._owes_caps_lock = True
            self._tap_caps_lock()
            if not (yield from until(lambda: not mutter.caps_lock_is_on(self._share.portal), _ANSWER_S)):
                raise InputError("Caps Lock is on, and could not be switched off.")
        return ready

    def shifts_for(self, key: str) -> tuple[str, ...]:
        return ("shift",) if self._prepared[key].is_shifted else ()

    def key(self, key: str, *, down: bool) -> None:
        if not down:
            self._send_key(key, self._keys_down.pop(key), down=False)
            return
        place = self._keys_down[key] = self._prepared[key]
        self._send_key(key, place, down=True)
        if place.repeats and (delay_s := self._share.keymap.repeat_delay_s) is not None:
            self._share.own_events.expect_repeats(delay_s)

    def count_to_paste(self, keys: Sequence[str]) -> int:
        end = next((index for index, key in enumerate(keys) if len(key) > 1), len(keys))
        if self._has_input_method and input_methods.could_compose(keys[:end]):
            return end
        if not end or self._place_of(keys[0]):
            return 0
        return max(index for index in range(end) if not self._place_of(keys[index])) + 1

    def offer(self, text: str) -> Waiting[None]:
        yield from self._share.clipboard.lend(text)

    def await_paste(self) -> Waiting[bool]:
        self._share.clipboard.hold_for_paste()
        is_taken = yield from self._share.clipboard.await_paste()
        self._share.clipboard.give_back()
        return is_taken

    def await_delivery(self, window: int) -> Waiting[bool]:
        return (yield from self._focus.await_answer(_ANSWER_S))

    def finish_action(self) -> None:
        if not self._share.is_open:
            return
        for key in reversed(list(self._keys_down)):
            self.key(key, down=False)
        with contextlib.suppress(RefusedError, InputError):  # the share has ended
            if self._owes_caps_lock and not mutter.caps_lock_is_on(self._share.portal):
                self._tap_caps_lock()
            self._share.clipboard.give_back()
        self._owes_caps_lock = False

    def held_input(self) -> object:
        return None

    def recover(self, held_input: object) -> None:
        """The compositor has let go of all that a dead interlock held."""

    def close(self) -> None:
        self.finish_action()
        if self._share.is_open:
            with contextlib.suppress(RefusedError):
                self._share.clipboard.close()
        self._share.close()

    def _place_of(self, key: str, *, in_shortcut: bool = False) -> KeyPosition | None:
        return place_of(key, self._share.keymap.layouts, in_shortcut=in_shortcut)

    def _tap_caps_lock(self) -> None:
        if place := self._place_of(CAPS_LOCK):
            for down in (True, False):
                self._send("KeyboardKeycode", "iu", place.code, down, is_release=not down, must_arrive=False)

    def _send_key(self, key: str, place: KeyPosition, *, down: bool) -> None:
        if place.code is None:
            self._send("KeyboardKeysym", "iu", keysym_of(key), down, is_release=not down, must_arrive=down)
        else:
            self._send("KeyboardKeycode", "iu", place.code, down, is_release=not down, must_arrive=down)

    def _send(
        self, method: str, signature: str, *arguments: object, must_arrive: bool = True, is_release: bool = False
    ) -> None:
        try:
            has_arrived = self._share.send(method, signature, *arguments, is_release=is_release)
        except RefusedError:  # the share has just been ended, which the watcher is about to hear
            has_arrived = False
        if must_arrive and not has_arrived:
            raise InputError(_NOT_TAKEN)
