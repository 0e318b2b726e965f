"""Tries each thing that a session needs of the desktop. Nothing is injected, and nothing captured is kept."""

import asyncio
import contextlib
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from safety import desktop
from safety.actions.keys import Chord, spell
from safety.desktop import ocr
from safety.errors import DesktopError, HandrailError, JournalError
from safety.geometry import Monitor, Size
from safety.interlock.client import InterlockClient, launch_process
from safety.interlock.messages import Setup
from safety.journal.store import Store
from safety.session import virtual_desktop, wayland_requirements
from safety.view import previews

Verdict = Literal["ok", "warning", "failed", "skipped"]
Answer = tuple[Verdict, str]


class Finding(NamedTuple):
    subject: str
    verdict: Verdict
    words: str  # what was found, and how to mend it


def examine(subject: str, probe: Callable[[], Answer]) -> Finding:
    try:
        return Finding(subject, *probe())
    except HandrailError as error:
        return Finding(subject, "failed", str(error))
    except Exception as error:  # one broken part must not hide the state of the others
        return Finding(subject, "failed", f"Unexpected {type(error).__name__}: {error}. Install Handrail again.")


def desktop_findings(hotkey: Chord) -> Iterator[Finding]:
    on_screen: dict[str, Callable[[], Answer]] = {
        "Screen capture": _capture,
        "Input watcher": lambda: asyncio.run(_watcher(previews.monitors()[0], hotkey)),
        "Accessibility": _accessibility,
        "Screen locker": _locker,
        "Stop hotkey": lambda: _hotkey(hotkey),
        "Tray": _tray,
    }
    if sys.platform == "darwin":
        del on_screen["Accessibility"]  # there it is a permission, not a service
        del on_screen["Stop hotkey"]  # nothing tells who else uses it
        on_screen["Secure input"] = _secure_input
    if sys.platform == "win32":
        del on_screen["Accessibility"]  # it is always there
    if desktop.is_wayland():
        del on_screen["Screen capture"], on_screen["Screen locker"]  # both need a session
        on_screen |= {"Screen sharing": _sharing, "Stop hotkey": _shortcuts_portal}
    yield (display := examine("Display", _display))
    for subject, probe in on_screen.items():
        yield examine(subject, probe) if display.verdict == "ok" else Finding(subject, "skipped", "Needs the display.")
    for weakness in desktop.weaknesses() if display.verdict == "ok" else ():
        yield Finding(weakness.safeguard, "warning", f"Weaker on Wayland. {weakness.words}")
    yield examine("Text recognition", _text_recognition)
    if sys.platform == "linux":
        yield examine("Virtual desktop", _virtual_desktop)


def journal(folder: Path) -> Answer:
    with contextlib.closing(Store(folder)) as store, store.explaining_faults():
        # A write that is taken back: opening alone succeeds on a read-only database.
        store.database.executescript("BEGIN IMMEDIATE; CREATE TABLE trial (anything); ROLLBACK;")
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"\0")
        try:
            store.require_known_images()
        except JournalError as error:
            return "warning", f"{error} Until then, no old images are removed."
    return "ok", f"{folder} can be written."


def _display() -> Answer:
    if not (monitors := previews.monitors()):
        raise DesktopError("The system reports no monitor. Switch one on in your display settings.")
    if sys.platform == "win32":
        return "ok", f"In device pixels: {'; '.join(map(str, monitors))}."
    if sys.platform == "darwin":
        return "ok", f"In points: {'; '.join(map(str, monitors))}."
    if desktop.is_wayland():
        return "ok", f"Wayland, with Xwayland for Handrail's own windows. {'; '.join(map(str, monitors))}."
    return "ok", f"X11, with the extensions that Handrail needs. {'; '.join(map(str, monitors))}."


def _capture() -> Answer:
    for monitor in previews.monitors():
        previews.preview(monitor, Size(1, 1))
    return "ok", "Works. The test picture was not kept."


def _sharing() -> Answer:
    try:
        wayland_requirements.require_desktop(previews.monitors())
    except DesktopError as error:
        return "warning", f"No session can use your own screen. {error}"
    return "ok", "The portals are there. The system asks you to share the screen for each session."


def _shortcuts_portal() -> Answer:
    from safety.desktop.wayland import needs

    if needs.has_shortcuts_portal():
        return "ok", "The desktop has a portal for it. You try it before each session."
    return "warning", (
        "The desktop has no portal for it. Bind the hotkey to “handrail stop” in your keyboard settings; "
        "Handrail shows how when a session starts."
    )


async def _watcher(monitor: Monitor, hotkey: Chord) -> Answer:
    interlock = InterlockClient(lambda _: None, launch_process)
    try:
        await interlock.start(Setup(monitor.rect, hotkey, (), None))
    finally:
        await interlock.close()
    if desktop.is_wayland():
        return "ok", "Starts. It can watch your mouse and keyboard only once the screen is shared."
    return "ok", "Starts, and watches your mouse and keyboard."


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


def _virtual_desktop() -> Answer:
    try:
        virtual_desktop.require()
    except DesktopError as error:
        return "warning", str(error)
    return "ok", "Its programs are installed."


def _text_recognition() -> Answer:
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
