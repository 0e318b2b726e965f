"""Quartz events: a tap that only listens, and a source to post from."""

import math
import secrets
from collections.abc import Callable
from typing import Any

from Quartz import (
    CFMachPortCreateRunLoopSource,
    CFRunLoopAddSource,
    CFRunLoopGetCurrent,
    CFRunLoopRunInMode,
    CGEventCreateKeyboardEvent,
    CGEventCreateMouseEvent,
    CGEventCreateScrollWheelEvent,
    CGEventGetFlags,
    CGEventGetIntegerValueField,
    CGEventGetLocation,
    CGEventKeyboardSetUnicodeString,
    CGEventPost,
    CGEventSetFlags,
    CGEventSetIntegerValueField,
    CGEventSourceButtonState,
    CGEventSourceCounterForEventType,
    CGEventSourceCreate,
    CGEventSourceFlagsState,
    CGEventSourceKeyState,
    CGEventSourceSetLocalEventsFilterDuringSuppressionState,
    CGEventSourceSetLocalEventsSuppressionInterval,
    CGEventTapCreate,
    CGEventTapEnable,
    CGEventTapIsEnabled,
    kCFRunLoopDefaultMode,
    kCFRunLoopRunHandledSource,
    kCGEventFilterMaskPermitLocalKeyboardEvents,
    kCGEventFilterMaskPermitLocalMouseEvents,
    kCGEventFilterMaskPermitSystemDefinedEvents,
    kCGEventKeyDown,
    kCGEventSourceStateCombinedSessionState,
    kCGEventSourceStateHIDSystemState,
    kCGEventSourceStatePrivate,
    kCGEventSourceUnixProcessID,
    kCGEventSourceUserData,
    kCGEventSuppressionStateRemoteMouseDrag,
    kCGEventSuppressionStateSuppressionInterval,
    kCGEventTapOptionListenOnly,
    kCGHeadInsertEventTap,
    kCGKeyboardEventKeycode,
    kCGMouseEventButtonNumber,
    kCGMouseEventClickState,
    kCGMouseEventDeltaX,
    kCGMouseEventDeltaY,
    kCGScrollEventUnitLine,
    kCGSessionEventTap,
)

from safety.desktop.macos.native.pool import pooled
from safety.desktop.macos.system import EventType, PressedInput, TapEvent
from safety.errors import DesktopError
from safety.geometry import Point

_KEY_EVENTS = (EventType.KEY_DOWN, EventType.KEY_UP, EventType.FLAGS_CHANGED)
_MASK = sum(1 << kind for kind in EventType if kind < 64)
_MOST_AT_ONCE = 2000


def make_tap(callback: Callable[[Any, int, Any, Any], Any], mask: int) -> Any:
    """None without Input Monitoring. In the session, where the events of Screen Sharing and the like also pass."""
    return CGEventTapCreate(
        kCGSessionEventTap, kCGHeadInsertEventTap, kCGEventTapOptionListenOnly, mask, callback, None
    )


class QuartzEvents:
    """The event tap and the source for posting. Only the thread that made it may use it."""

    def __init__(self) -> None:
        self.tag = secrets.randbits(30) + 1
        self._seen: list[TapEvent] = []
        self._tap = make_tap(self._on_event, _MASK)
        if self._tap is None:
            raise DesktopError("macOS refuses to let Handrail watch your input. Check Input Monitoring.")
        self._reader = CFMachPortCreateRunLoopSource(None, self._tap, 0)
        CFRunLoopAddSource(CFRunLoopGetCurrent(), self._reader, kCFRunLoopDefaultMode)
        self.switch_tap_on()
        self._source = CGEventSourceCreate(kCGEventSourceStatePrivate)
        # By default a posted event can shut the person's own mouse and keyboard out.
        CGEventSourceSetLocalEventsSuppressionInterval(self._source, 0)
        permit_all = (
            kCGEventFilterMaskPermitLocalMouseEvents
            | kCGEventFilterMaskPermitLocalKeyboardEvents
            | kCGEventFilterMaskPermitSystemDefinedEvents
        )
        for state in (kCGEventSuppressionStateSuppressionInterval, kCGEventSuppressionStateRemoteMouseDrag):
            CGEventSourceSetLocalEventsFilterDuringSuppressionState(self._source, permit_all, state)

    @pooled
    def take(self) -> list[TapEvent]:
        for _ in range(_MOST_AT_ONCE):
            if CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0, True) != kCFRunLoopRunHandledSource:
                break
        seen = self._seen
        self._seen = []
        return seen

    def tap_is_on(self) -> bool:
        return bool(CGEventTapIsEnabled(self._tap))

    def switch_tap_on(self) -> None:
        CGEventTapEnable(self._tap, True)

    def down(self, *, on_devices: bool) -> PressedInput:
        state = kCGEventSourceStateHIDSystemState if on_devices else kCGEventSourceStateCombinedSessionState
        return PressedInput(
            frozenset(code for code in range(128) if CGEventSourceKeyState(state, code)),
            frozenset(number for number in range(32) if CGEventSourceButtonState(state, number)),
        )

    def keys_pressed_on_devices(self) -> int:
        return int(CGEventSourceCounterForEventType(kCGEventSourceStateHIDSystemState, kCGEventKeyDown))

    def flags_on_devices(self) -> int:
        return int(CGEventSourceFlagsState(kCGEventSourceStateHIDSystemState))

    def post_pointer(self, kind: int, point: Point, button: int, clicks: int, flags: int) -> None:
        event = CGEventCreateMouseEvent(self._source, int(kind), (point.x, point.y), button)
        CGEventSetIntegerValueField(event, kCGMouseEventClickState, clicks)
        self._post(event, flags)

    def post_wheel(self, up: int, left: int, flags: int) -> None:
        self._post(CGEventCreateScrollWheelEvent(self._source, kCGScrollEventUnitLine, 2, up, left), flags)

    def post_key(self, code: int, flags: int, text: str, *, down: bool) -> None:
        """For a modifier's code the system makes a change of flags."""
        event = CGEventCreateKeyboardEvent(self._source, code, down)
        if text:
            CGEventKeyboardSetUnicodeString(event, len(text.encode("utf-16-le")) // 2, text)
        self._post(event, flags)

    def _post(self, event: Any, flags: int) -> None:
        CGEventSetFlags(event, flags)
        CGEventSetIntegerValueField(event, kCGEventSourceUserData, self.tag)
        # Not where devices enter, so that the system's account of the devices stays the person's alone.
        CGEventPost(kCGSessionEventTap, event)

    def _on_event(self, proxy: Any, kind: int, event: Any, _: Any) -> Any:
        def field(name: int) -> int:
            return int(CGEventGetIntegerValueField(event, name))

        kind &= 0xFFFFFFFF
        if kind in (EventType.TAP_TIMED_OUT, EventType.TAP_SWITCHED_OFF):
            self._seen.append(TapEvent(kind, Point(0, 0)))
            return event
        place = CGEventGetLocation(event)
        self._seen.append(
            TapEvent(
                kind,
                Point(math.floor(place.x), math.floor(place.y)),
                code=field(kCGKeyboardEventKeycode if kind in _KEY_EVENTS else kCGMouseEventButtonNumber),
                flags=int(CGEventGetFlags(event)),
                travel=math.hypot(field(kCGMouseEventDeltaX), field(kCGMouseEventDeltaY)),
                tag=field(kCGEventSourceUserData),
                sender=field(kCGEventSourceUnixProcessID),
            )
        )
        return event
