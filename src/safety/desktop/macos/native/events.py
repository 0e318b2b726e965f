"""Quartz events: a tap that only listens, and a source to post from."""

import math
import secrets
from collections.abc import Callable
from typing import Any

import Quartz

from safety.desktop.macos.native.pool import pooled
from safety.desktop.macos.system import Down, EventType, Seen
from safety.errors import DesktopError
from safety.geometry import Point

_KEY_EVENTS = (EventType.KEY_DOWN, EventType.KEY_UP, EventType.FLAGS_CHANGED)
_MASK = sum(1 << kind for kind in EventType if kind < 64)
_MOST_AT_ONCE = 2000


def make_tap(callback: Callable[[Any, int, Any, Any], Any], mask: int) -> Any:
    """None without Input Monitoring. In the session, where the events of Screen Sharing and the like also pass."""
    return Quartz.CGEventTapCreate(
        Quartz.kCGSessionEventTap,
        Quartz.kCGHeadInsertEventTap,
        Quartz.kCGEventTapOptionListenOnly,
        mask,
        callback,
        None,
    )


class QuartzEvents:
    """For the thread that made it."""

    def __init__(self) -> None:
        self.tag = secrets.randbits(30) + 1
        self._seen: list[Seen] = []
        self._tap = make_tap(self._on_event, _MASK)
        if self._tap is None:
            raise DesktopError("macOS refuses to let Handrail watch your input. Check Input Monitoring.")
        self._reader = Quartz.CFMachPortCreateRunLoopSource(None, self._tap, 0)
        Quartz.CFRunLoopAddSource(Quartz.CFRunLoopGetCurrent(), self._reader, Quartz.kCFRunLoopDefaultMode)
        self.switch_tap_on()
        self._source = Quartz.CGEventSourceCreate(Quartz.kCGEventSourceStatePrivate)
        # By default a posted event can shut the person's own mouse and keyboard out.
        Quartz.CGEventSourceSetLocalEventsSuppressionInterval(self._source, 0)
        permit_all = (
            Quartz.kCGEventFilterMaskPermitLocalMouseEvents
            | Quartz.kCGEventFilterMaskPermitLocalKeyboardEvents
            | Quartz.kCGEventFilterMaskPermitSystemDefinedEvents
        )
        for state in (
            Quartz.kCGEventSuppressionStateSuppressionInterval,
            Quartz.kCGEventSuppressionStateRemoteMouseDrag,
        ):
            Quartz.CGEventSourceSetLocalEventsFilterDuringSuppressionState(self._source, permit_all, state)

    @pooled
    def take(self) -> list[Seen]:
        for _ in range(_MOST_AT_ONCE):
            if Quartz.CFRunLoopRunInMode(Quartz.kCFRunLoopDefaultMode, 0, True) != Quartz.kCFRunLoopRunHandledSource:
                break
        seen, self._seen = self._seen, []
        return seen

    def tap_is_on(self) -> bool:
        return bool(Quartz.CGEventTapIsEnabled(self._tap))

    def switch_tap_on(self) -> None:
        Quartz.CGEventTapEnable(self._tap, True)

    def down(self, *, on_devices: bool) -> Down:
        state = (
            Quartz.kCGEventSourceStateHIDSystemState if on_devices else Quartz.kCGEventSourceStateCombinedSessionState
        )
        return Down(
            frozenset(code for code in range(128) if Quartz.CGEventSourceKeyState(state, code)),
            frozenset(number for number in range(32) if Quartz.CGEventSourceButtonState(state, number)),
        )

    def keys_pressed_on_devices(self) -> int:
        return int(
            Quartz.CGEventSourceCounterForEventType(Quartz.kCGEventSourceStateHIDSystemState, Quartz.kCGEventKeyDown)
        )

    def post_pointer(self, kind: int, point: Point, button: int, clicks: int, flags: int) -> None:
        event = Quartz.CGEventCreateMouseEvent(self._source, int(kind), (point.x, point.y), button)
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, clicks)
        self._post(event, flags)

    def post_wheel(self, up: int, left: int, flags: int) -> None:
        self._post(
            Quartz.CGEventCreateScrollWheelEvent(self._source, Quartz.kCGScrollEventUnitLine, 2, up, left), flags
        )

    def post_key(self, code: int, flags: int, text: str, *, down: bool) -> None:
        """For a modifier's code the system makes a change of flags."""
        event = Quartz.CGEventCreateKeyboardEvent(self._source, code, down)
        if text:
            Quartz.CGEventKeyboardSetUnicodeString(event, len(text.encode("utf-16-le")) // 2, text)
        self._post(event, flags)

    def _post(self, event: Any, flags: int) -> None:
        Quartz.CGEventSetFlags(event, flags)
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGEventSourceUserData, self.tag)
        # Not where devices enter, so that the system's account of the devices stays the person's alone.
        Quartz.CGEventPost(Quartz.kCGSessionEventTap, event)

    def _on_event(self, proxy: Any, kind: int, event: Any, _: Any) -> Any:
        def field(name: int) -> int:
            return int(Quartz.CGEventGetIntegerValueField(event, name))

        kind &= 0xFFFFFFFF
        if kind in (EventType.TAP_TIMED_OUT, EventType.TAP_SWITCHED_OFF):
            self._seen.append(Seen(kind, Point(0, 0)))
            return event
        place = Quartz.CGEventGetLocation(event)
        self._seen.append(
            Seen(
                kind,
                Point(math.floor(place.x), math.floor(place.y)),
                code=field(Quartz.kCGKeyboardEventKeycode if kind in _KEY_EVENTS else Quartz.kCGMouseEventButtonNumber),
                flags=int(Quartz.CGEventGetFlags(event)),
                travel=math.hypot(field(Quartz.kCGMouseEventDeltaX), field(Quartz.kCGMouseEventDeltaY)),
                tag=field(Quartz.kCGEventSourceUserData),
                sender=field(Quartz.kCGEventSourceUnixProcessID),
            )
        )
        return event
