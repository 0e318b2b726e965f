"""Displays, the pointer, and the list of windows."""

import math
from typing import Any

from AppKit import NSRunningApplication, NSWindow
from Quartz import (
    CGDisplayBounds,
    CGDisplayIsBuiltin,
    CGEventCreate,
    CGEventGetLocation,
    CGGetActiveDisplayList,
    CGMainDisplayID,
    CGWindowListCopyWindowInfo,
    kCGNullWindowID,
    kCGWindowAlpha,
    kCGWindowBounds,
    kCGWindowLayer,
    kCGWindowListOptionOnScreenOnly,
    kCGWindowName,
    kCGWindowNumber,
    kCGWindowOwnerName,
    kCGWindowOwnerPID,
)

from safety.desktop.macos.native import carbon
from safety.desktop.macos.native.pool import pooled
from safety.desktop.macos.system import Display, Program, ServerWindow
from safety.errors import DesktopError
from safety.geometry import Point, Rect

_MOST_DISPLAYS = 32

front_pid = carbon.front_pid


def displays() -> list[Display]:
    error, found, count = CGGetActiveDisplayList(_MOST_DISPLAYS, None, None)
    return [] if error else [_display(number) for number in found[:count]]


def _display(number: int) -> Display:
    bounds = CGDisplayBounds(number)
    rect = Rect(*map(round, (bounds.origin.x, bounds.origin.y, bounds.size.width, bounds.size.height)))
    return Display(number, rect, bool(CGDisplayIsBuiltin(number)))


def pointer() -> Point:
    place = CGEventGetLocation(CGEventCreate(None))
    return Point(math.floor(place.x), math.floor(place.y))


@pooled
def surfaces() -> list[ServerWindow]:
    listed = CGWindowListCopyWindowInfo(kCGWindowListOptionOnScreenOnly, kCGNullWindowID)
    if listed is None:  # taken for an empty screen, it would lift every mask
        raise DesktopError("macOS does not list the windows. Start Handrail from the Mac's own screen.")
    return [_surface(facts) for facts in listed]


def _surface(facts: Any) -> ServerWindow:
    bounds = facts[kCGWindowBounds]
    return ServerWindow(
        id=int(facts[kCGWindowNumber]),
        pid=int(facts[kCGWindowOwnerPID]),
        owner=str(facts.get(kCGWindowOwnerName) or ""),
        title=str(facts.get(kCGWindowName) or ""),
        rect=Rect(*(round(bounds[name]) for name in ("X", "Y", "Width", "Height"))),
        level=int(facts[kCGWindowLayer]),
        alpha=float(facts[kCGWindowAlpha]),
    )


@pooled
def hit(point: Point, below: int) -> int:
    # AppKit counts upwards from the foot of the main display. The middle of the point is the same either way.
    height = CGDisplayBounds(CGMainDisplayID()).size.height
    place = (point.x + 0.5, height - point.y - 0.5)
    return int(NSWindow.windowNumberAtPoint_belowWindowWithWindowNumber_(place, below))


@pooled
def program(pid: int) -> Program:
    running = NSRunningApplication.runningApplicationWithProcessIdentifier_(pid)
    if running is None:
        return Program()
    executable = running.executableURL()
    names = (running.localizedName(), running.bundleIdentifier(), executable and executable.lastPathComponent())
    return Program(*(str(name or "") for name in names))
