"""The lock screen and sleep."""

import ctypes
from collections.abc import Callable
from typing import Any

from Foundation import NSActivityIdleDisplaySleepDisabled, NSActivityUserInitiated, NSProcessInfo
from Quartz import CGDisplayIsAsleep, CGMainDisplayID, CGSessionCopyCurrentDictionary

from safety.desktop.macos.native.pool import pooled

_LOGIN = "/System/Library/PrivateFrameworks/login.framework/Versions/Current/login"


@pooled
def facts() -> dict[str, Any]:
    return dict(CGSessionCopyCurrentDictionary() or {})


def is_display_asleep() -> bool:
    return bool(CGDisplayIsAsleep(CGMainDisplayID()))


def stay_awake() -> Callable[[], None]:
    """The hold ends with the process too."""
    process = NSProcessInfo.processInfo()
    options = NSActivityUserInitiated | NSActivityIdleDisplaySleepDisabled
    activity = process.beginActivityWithOptions_reason_(options, "An agent is working while you are away")
    return lambda: process.endActivity_(activity)


def locker() -> Callable[[], object] | None:
    """What the menu's Lock Screen calls. There is no public way but to press its keys."""
    try:
        return ctypes.CDLL(_LOGIN)["SACLockScreenImmediate"]
    except (OSError, AttributeError):
        return None
