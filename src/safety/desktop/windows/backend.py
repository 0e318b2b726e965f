"""Factories for the Windows backend. Each imports only what it needs, since the interlock must start quickly."""

import sys

assert sys.platform == "win32"

from safety.desktop.protocols import AwayMode, Capture, Devices, Inspector, LabelReader
from safety.desktop.windows import login, screen
from safety.desktop.windows.inspector import WindowsInspector


def open_inspector(own_window: int | None) -> Inspector:
    screen.require_device_pixels()
    return WindowsInspector(own_window)


def open_capture() -> Capture:
    from safety.desktop.windows.capture import WindowsCapture

    screen.require_device_pixels()
    return WindowsCapture()


def open_devices(own_window: int | None) -> Devices:
    from safety.desktop.windows.hooks import Hooks
    from safety.desktop.windows.hotkey import WindowsHotkeyGrab
    from safety.desktop.windows.inject import WindowsInjector
    from safety.desktop.windows.watch import WindowsWatcher

    inspector = open_inspector(own_window)
    hooks = Hooks()
    watcher = WindowsWatcher(hooks)
    injector = WindowsInjector(hooks)
    watcher.on_hooks_resumed = injector.resend_releases
    return Devices(watcher, injector, inspector, hotkey_grab=WindowsHotkeyGrab())


def label_reader() -> LabelReader:
    from safety.desktop.windows.labels import SystemLabels

    return SystemLabels()


def open_away_mode() -> AwayMode:
    return login.WindowsAwayMode()
