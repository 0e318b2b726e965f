"""The doctor's checks that differ from one kind of desktop to another."""

import contextlib
import sys
from collections.abc import Callable
from typing import Literal

from safety import desktop
from safety.actions.keys import Chord, spell
from safety.desktop import ocr

Verdict = Literal["ok", "warning", "failed", "skipped"]
Answer = tuple[Verdict, str]
Probe = Callable[[], Answer]


def on_screen(hotkey: Chord) -> dict[str, Probe]:
    """Those that apply here and need the display, by their subject."""
    if sys.platform == "darwin":
        # Accessibility is a permission there, not a service, and nothing tells who else uses the hotkey.
        return {"Screen locker": _locker, "Tray": _tray, "Secure input": _secure_input}
    if desktop.is_wayland():  # the locker needs a session
        return {"Accessibility": _accessibility, "Stop hotkey": _shortcuts_portal, "Tray": _tray}
    probes: dict[str, Probe] = {"Screen locker": _locker, "Stop hotkey": lambda: _hotkey(hotkey), "Tray": _tray}
    return probes if sys.platform == "win32" else {"Accessibility": _accessibility, **probes}


def display_words() -> str:
    """What stands before the list of monitors."""
    if sys.platform == "win32":
        return "In device pixels:"
    if sys.platform == "darwin":
        return "In points:"
    if desktop.is_wayland():
        return "Wayland, with Xwayland for Handrail's own windows."
    return "X11, with the extensions that Handrail needs."


def _shortcuts_portal() -> Answer:
    from safety.desktop.wayland import requirements

    if desktop.has_helper():
        return "ok", "The helper for GNOME watches for it. For a virtual desktop, you try it before each session."
    if requirements.has_shortcuts_portal():
        return "ok", "The desktop has a portal for it. You try it before each session."
    return "warning", (
        "The desktop has no portal for it. Bind the hotkey to “handrail stop” in your keyboard settings; "
        "Handrail shows how when a session starts."
    )


def _hotkey(hotkey: Chord) -> Answer:
    if not desktop.hotkey_is_taken(hotkey):
        return "ok", f"No other program has reserved {spell(hotkey)}."
    return "warning", (
        f"Another program has reserved {spell(hotkey)}. It still stops the agent, but that program may act on it too. "
        "Choose another in Settings, under Stopping and pausing."
    )


def _tray() -> Answer:
    if desktop.has_tray():
        return "ok", "Found."
    return "warning", (
        "None found, so there is no tray icon and no notification. The status bar has Pause and Stop. "
        "On GNOME, the AppIndicator extension adds a tray."
    )


def _accessibility() -> Answer:
    is_on = desktop.accessibility_switch().is_on()
    if is_on is None:
        return "warning", (
            "No accessibility service, so Handrail cannot read buttons and fields, and asks more often. "
            "Install at-spi2-core, then log out and in."
        )
    return "ok", "On." if is_on else "Off. Handrail turns it on for each session, and off again afterwards."


def _secure_input() -> Answer:
    from safety.desktop.macos import backend

    if not backend.is_input_secure():
        return "ok", "Off."
    return "warning", (
        "On, which hides the stop hotkey, so the agent cannot press keys. Leave the password field, or switch off "
        "Secure Keyboard Entry in your terminal's menu. If it stays on, lock and unlock the screen."
    )


def _locker() -> Answer:
    with contextlib.closing(desktop.open_away_mode()) as away_mode:
        if away_mode.can_lock():
            return "ok", "Found. The screen can be locked after a session that you step away from."
    return "warning", (
        "None found, so the screen stays unlocked after a session that you step away from. "
        "Start your desktop's screen saver, or xss-lock."
    )


def text_recognition() -> Answer:
    if sys.platform == "darwin":
        return "ok", "The system's own."
    if sys.platform == "win32":
        from safety.desktop.windows import labels

        if labels.is_available():
            return "ok", "The system's own."
        if not ocr.is_installed():
            return "warning", (
                "Windows has none for your languages, so Handrail cannot read labels in apps that lack accessibility. "
                "In Settings, under Language, add a language's optical character recognition."
            )
    if ocr.is_installed():
        return "ok", "tesseract is installed."
    return "warning", (
        "tesseract is missing, so Handrail cannot read labels in apps that lack accessibility. Install tesseract-ocr."
    )
