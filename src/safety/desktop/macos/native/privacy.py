"""The permissions under Privacy & Security."""

import os

from AppKit import NSURL, NSWorkspace
from ApplicationServices import AXIsProcessTrusted, AXIsProcessTrustedWithOptions, kAXTrustedCheckOptionPrompt
from Quartz import (
    CFMachPortInvalidate,
    CGPreflightListenEventAccess,
    CGPreflightPostEventAccess,
    CGPreflightScreenCaptureAccess,
    CGRequestListenEventAccess,
    CGRequestScreenCaptureAccess,
)

from safety.desktop.elements import NoAnswerError
from safety.desktop.macos.native import accessibility, events, recorder, window_server
from safety.desktop.macos.native.pool import pooled
from safety.desktop.macos.system import EventType, NotTrustedError
from safety.errors import DesktopError


def is_listed(anchor: str) -> bool:
    if anchor == "ScreenCapture":
        return bool(CGPreflightScreenCaptureAccess())
    if anchor == "ListenEvent":
        return bool(CGPreflightListenEventAccess())
    return bool(AXIsProcessTrusted())


@pooled
def works(anchor: str) -> bool:
    try:
        if anchor == "ScreenCapture":
            return bool(recorder.shareable_content().displays())
        if anchor == "ListenEvent":
            return _can_tap_keys()
        others = (one.pid for one in window_server.surfaces() if one.pid != os.getpid() and one.level >= 0)
        if pid := next((pid for pid in others if window_server.program(pid).bundle), None):
            accessibility.values(accessibility.root(pid), ["AXRole"], 0.3)
    except (DesktopError, NotTrustedError):
        return False
    except NoAnswerError:
        pass  # only that program is busy
    return bool(CGPreflightPostEventAccess())


def _can_tap_keys() -> bool:
    """For keys alone: a tap that asks for the mouse too is made, and silently gets no keys."""
    tap = events.make_tap(lambda proxy, kind, event, _: event, 1 << EventType.KEY_DOWN)
    if tap is not None:
        CFMachPortInvalidate(tap)
    return tap is not None


def request(anchor: str) -> None:
    if anchor == "ScreenCapture":
        CGRequestScreenCaptureAccess()
    elif anchor == "ListenEvent":
        CGRequestListenEventAccess()
    else:
        AXIsProcessTrustedWithOptions({kAXTrustedCheckOptionPrompt: True})


@pooled
def open_pane(anchor: str) -> None:
    address = f"x-apple.systempreferences:com.apple.preference.security?Privacy_{anchor}"
    NSWorkspace.sharedWorkspace().openURL_(NSURL.URLWithString_(address))
