"""How this process and its windows appear. For the main thread."""

from collections.abc import Callable

import objc
from AppKit import (
    NSActivityLatencyCritical,
    NSActivityUserInitiatedAllowingIdleSystemSleep,
    NSApplication,
    NSApplicationActivationPolicyAccessory,
    NSApplicationActivationPolicyProhibited,
    NSApplicationActivationPolicyRegular,
    NSProcessInfo,
    NSStatusWindowLevel,
    NSWindowCollectionBehaviorCanJoinAllSpaces,
    NSWindowCollectionBehaviorFullScreenAuxiliary,
    NSWindowCollectionBehaviorStationary,
)


def run_unseen() -> None:
    """Connects a process without Qt to the window server, with no Dock icon."""
    NSApplication.sharedApplication().setActivationPolicy_(NSApplicationActivationPolicyProhibited)


def stay_alert() -> Callable[[], None]:
    """App Nap would slow the timers down by seconds. Returns what allows it again."""
    process = NSProcessInfo.processInfo()
    options = NSActivityUserInitiatedAllowingIdleSystemSleep | NSActivityLatencyCritical
    activity = process.beginActivityWithOptions_reason_(options, "Supervising an agent")
    return lambda: process.endActivity_(activity)


def show_in_dock(*, shown: bool) -> None:
    policy = NSApplicationActivationPolicyRegular if shown else NSApplicationActivationPolicyAccessory
    NSApplication.sharedApplication().setActivationPolicy_(policy)


def activate() -> None:
    NSApplication.sharedApplication().activateIgnoringOtherApps_(True)


def keep_in_sight(view: int, *, over_menu_bar: bool) -> None:
    """`view` is the address of the NSView that Qt gives as a window's id."""
    window = objc.objc_object(c_void_p=view).window()
    window.setCollectionBehavior_(
        NSWindowCollectionBehaviorCanJoinAllSpaces
        | NSWindowCollectionBehaviorFullScreenAuxiliary
        | NSWindowCollectionBehaviorStationary
    )
    window.setCanHide_(False)
    window.setHidesOnDeactivate_(False)
    if over_menu_bar:
        window.setLevel_(NSStatusWindowLevel)
