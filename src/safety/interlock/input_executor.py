"""Carries out strokes. Every press and move comes straight after a yield, at which the interlock may break off."""

from collections import Counter
from collections.abc import Callable

from safety.actions.keys import MODIFIERS, Chord
from safety.desktop import grabs
from safety.desktop.program_kinds import is_kind
from safety.desktop.protocols import Devices, InputError, Paster, Waiting
from safety.geometry import Point, Rect
from safety.interlock.messages import (
    ButtonDown,
    ButtonUp,
    Delay,
    Inject,
    KeysDown,
    KeysUp,
    MoveTo,
    Stroke,
    Text,
)

_FRAME_S = 0.016
_ARRIVAL_FRAMES = 120
# The most that is typed ahead of the program, and so the most that can still appear after a stop.
_KEYS_AHEAD = 32
_KEYS_PLANNED = 256  # looking further ahead saves changes of the keymap
_KEY_FOR = {"\n": "Return", "\t": "Tab"}


class InputExecutor:
    """Turns one Inject message into presses and moves, and knows which keys and buttons it holds."""

    def __init__(
        self, devices: Devices, monitor: Rect, is_nudged: Callable[[], bool], is_cancelling: Callable[[], bool]
    ) -> None:
        self._watcher = devices.watcher
        self._injector = devices.injector
        self._inspector = devices.inspector
        self._paster = devices.paster
        self._pacer = devices.pacer
        self._is_cancelling = is_cancelling
        self._monitor = monitor
        self._is_nudged = is_nudged
        self._request = Inject((), 0, None, None)
        self._destination: Point | None = None
        self._keys: list[str] = []
        self._button: str | None = None
        # By window, and across actions: one that was cut short, or found the program busy, leaves keys unread.
        self._unconfirmed: Counter[int | None] = Counter()
        self.drag_origin: Point | None = None
        self.sent = False
        self.typed = 0

    def begin(self, request: Inject) -> Waiting[bool]:
        """The work returns whether the program has confirmed taking the input."""
        self._request = request
        self.sent = False
        self.typed = 0
        return self._perform_all()

    def release_all(self) -> Point | None:
        """Releases every key and button, and returns the place where a button was released.

        Letting go of a button drops what it drags, so that is done where it was picked up.
        """
        origin = self.drag_origin if self._button else None
        if self._button and origin:
            if self._inspector.pointer() != origin:
                self._injector.move(origin)
            self._injector.button(self._button, down=False)
        self._button = None
        self.drag_origin = None
        self._keys.clear()
        self._injector.finish_action()
        return origin

    def _perform_all(self) -> Waiting[bool]:
        presses_keys = self._request.focus_window is not None
        enters_text = presses_keys and self._request.may_enter_text
        yield from self._injector.begin_action(presses_keys=presses_keys, enters_text=enters_text)
        for stroke in self._request.strokes:
            yield from self._perform(stroke)
        if self._request.pointer_window is None:
            self._injector.finish_action()
            return (yield from self._await_delivery())
        # A window manager may hold a click back. A latched Ctrl that is put back before it arrives would modify it.
        is_taken = yield from self._await_delivery()
        self._injector.finish_action()
        return is_taken

    def _await_delivery(self) -> Waiting[bool]:
        window = self._request.pointer_window or self._request.focus_window
        if window is not None and not (yield from self._injector.await_delivery(window)):
            return False
        del self._unconfirmed[window]
        return True

    def _await_room(self) -> Waiting[int]:
        """Returns how many more keys may be sent ahead of the program."""
        window = self._request.focus_window
        if self._unconfirmed[window] >= _KEYS_AHEAD:
            yield from self._catch_up()
        return _KEYS_AHEAD - self._unconfirmed[window]

    def _catch_up(self) -> Waiting[None]:
        if not (yield from self._await_delivery()):
            raise InputError("The program is not responding.")

    def _perform(self, stroke: Stroke) -> Waiting[None]:
        match stroke:
            case MoveTo(point, seconds):
                yield from self._glide(point, seconds)
            case ButtonDown(button):
                self.drag_origin = self._destination  # before the yields, so that it is reported before the press
                yield from self._arrive_at_destination(self._check_pointer_window)
                self._injector.button(button, down=True)
                self._button = button
                self.sent = True
            case ButtonUp(button):
                if self._destination != self.drag_origin:
                    yield from self._arrive_at_destination(lambda: self._check_open(self._inspector.pointer()))
                self._injector.button(button, down=False)
                self._button = None
                self.drag_origin = None
                self.sent = True
            case KeysDown(chord):
                if self._request.pointer_window is None:
                    yield from self._await_room()
                if (yield from self._prepare(list(chord))) < len(chord):
                    raise InputError("The keyboard layout lacks one of these keys.")
                yield from self._press(chord)
            case KeysUp():
                self._release_keys()
            case Text(text, gap_s):
                yield from self._type([_KEY_FOR.get(character, character) for character in text], gap_s)
            case Delay(seconds):
                for _ in range(frames := max(1, round(seconds / 0.1))):
                    yield seconds / frames
                    if self._keys and seconds > 0.1:  # a held key repeats into whatever has the focus
                        self._check_focus()

    def _await_safe_moment(self, check: Callable[[], None], *, is_key: bool = False) -> Waiting[None]:
        """Returns at an instant when the check has just passed and nothing of the person's is pending."""
        yield 0
        while True:
            if not self._is_nudged():
                check()
                if self._may_send_now(is_key=is_key):
                    return
            yield _FRAME_S

    def _may_send_now(self, *, is_key: bool) -> bool:
        """The checks can wait for a busy desktop, and the person may have cut in or stopped the agent meanwhile."""
        if self._pacer:
            self._pacer.await_turn(is_key=is_key)
        return not (self._watcher.has_pending_input() or self._is_cancelling())

    def _glide(self, point: Point, seconds: float) -> Waiting[None]:
        start = self._inspector.pointer()
        frames = round(seconds / _FRAME_S)
        for frame in range(1, frames):
            between = Point(*(round(a + (b - a) * frame / frames) for a, b in zip(start, point, strict=True)))
            if self._monitor.contains(between) and not self._inspector.window_at(between).is_own:
                yield from self._await_safe_moment(lambda: None)
                self._injector.move(between)
            yield _FRAME_S
        yield from self._await_safe_moment(lambda: self._check_open(point))
        self._injector.move(point)
        self._destination = point

    def _arrive_at_destination(self, check: Callable[[], None]) -> Waiting[None]:
        """A nudge may have shifted the pointer, or a busy window manager may be holding our move back."""
        assert self._destination is not None
        for _ in range(_ARRIVAL_FRAMES):
            yield from self._await_safe_moment(lambda: None)
            if self._inspector.pointer() == self._destination:
                check()
                if self._may_send_now(is_key=False):
                    return
            else:
                yield from self._glide(self._destination, 0)
            yield _FRAME_S
        raise InputError("The pointer would not go there: a program is confining it.")

    def _prepare(self, keys: list[str]) -> Waiting[int]:
        assert self._request.focus_window is not None
        return (yield from self._injector.prepare_keys(keys, self._request.focus_window))

    def _press(self, chord: Chord) -> Waiting[None]:
        request = self._request
        assert request.focus_window is not None
        # Only before the first key, which may itself begin the window manager's grab.
        yield from grabs.await_keyboard(self._inspector, request.focus_window, chord, is_for_menu=request.is_for_menu)
        with_shifts = [part for named in chord for part in (*self._injector.shifts_for(named), named)]
        for key in dict.fromkeys(with_shifts):
            yield from self._await_safe_moment(self._check_focus, is_key=True)
            self._keys.append(key)
            self._injector.key(key, down=True)
            self.sent = True
        self._unconfirmed[self._request.focus_window] += any(key not in MODIFIERS for key in chord)

    def _release_keys(self) -> None:
        while self._keys:
            self._injector.key(self._keys.pop(), down=False)

    def _type(self, keys: list[str], gap_s: float) -> Waiting[None]:
        while keys:
            if self._paster and (count := self._paster.count_to_paste(keys[:_KEYS_PLANNED])):
                yield from self._paste(self._paster, "".join(keys[:count]))
                keys = keys[count:]
                continue
            room = yield from self._await_room()
            count = min(room, (yield from self._prepare(keys[:_KEYS_PLANNED])))
            for key in keys[:count]:
                yield from self._press((key,))
                self._release_keys()
                self.typed += 1
                if seconds := max(gap_s, self._injector.key_gap_s):
                    yield seconds
            keys = keys[count:]
            if keys:
                yield from self._catch_up()

    def _paste(self, paster: Paster, text: str) -> Waiting[None]:
        chord = ("ctrl", "shift", "v") if is_kind(self._inspector.focused_window(), "terminal") else ("ctrl", "v")
        yield from self._catch_up()
        if (yield from self._prepare(list(chord))) < len(chord):
            raise InputError("This text has to be pasted, and the keyboard layouts disagree on the keys for that.")
        yield from paster.offer(text)
        yield from self._press(chord)
        self._release_keys()
        self.typed += len(text)
        if not (yield from paster.await_paste()):
            self.typed -= len(text)
            raise InputError("The keyboard has no key for the next character, and the program did not take a paste.")

    def _check_open(self, point: Point) -> None:
        if not self._monitor.contains(point) or self._inspector.window_at(point).is_own:
            raise InputError("That place is closed to the agent.")

    def _check_pointer_window(self) -> None:
        assert self._destination is not None
        window = self._inspector.window_at(self._destination)
        if window.is_own or window.id != self._request.pointer_window:
            raise InputError("Another window came under the pointer.")

    def _check_focus(self) -> None:
        if self._inspector.focused_id() != self._request.focus_window:
            raise InputError("The keyboard focus moved to another window.")
