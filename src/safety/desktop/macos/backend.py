"""Factories for the macOS backend. Apart from `native`, this is the only module here that needs a Mac."""

import os
import platform

from safety.desktop.macos import permissions
from safety.desktop.macos.capture import MacCapture
from safety.desktop.macos.hotkey import MacHotkeyGrab
from safety.desktop.macos.inject import MacInjector
from safety.desktop.macos.labels import VisionLabels
from safety.desktop.macos.login import MacAwayMode
from safety.desktop.macos.native import (
    accessibility,
    application,
    carbon,
    login_session,
    privacy,
    vision,
    window_server,
)
from safety.desktop.macos.native.events import QuartzEvents
from safety.desktop.macos.native.recorder import ScreenCaptureKitRecorder
from safety.desktop.macos.watch import MacWatcher
from safety.desktop.macos.windows import MacInspector
from safety.desktop.protocols import Devices
from safety.errors import DesktopError, NoDisplayError

_OLDEST = 14  # for single frames from ScreenCaptureKit


def _require_desktop() -> None:
    if int(platform.mac_ver()[0].partition(".")[0] or 0) < _OLDEST:
        raise DesktopError(f"Handrail needs macOS {_OLDEST} or later.")
    if not login_session.facts():
        raise NoDisplayError("There is no screen to use. Start Handrail from the Mac's own desktop.")


def open_inspector() -> MacInspector:
    _require_desktop()
    return MacInspector(window_server, accessibility, own_pid=os.getpid())


def open_capture() -> MacCapture:
    _require_desktop()
    permissions.require(privacy, permissions.SCREEN)
    return MacCapture(ScreenCaptureKitRecorder(), window_server)


def open_devices() -> Devices:
    _require_desktop()
    application.run_unseen()
    application.stay_alert()
    permissions.require(privacy, permissions.CONTROL, permissions.LISTEN)
    events = QuartzEvents()
    inspector = MacInspector(window_server, accessibility, own_pid=os.getppid())  # whose windows Handrail's are
    watcher = MacWatcher(events, carbon, login_session, inspector.pointer())
    injector = MacInjector(events, carbon, watcher, inspector)
    return Devices(watcher, injector, inspector, hotkey_grab=MacHotkeyGrab(events, carbon))


def label_reader() -> VisionLabels:
    return VisionLabels(vision.recognise)


def is_input_secure() -> bool:
    return carbon.is_input_secure()


def open_away_mode() -> MacAwayMode:
    return MacAwayMode(login_session)
