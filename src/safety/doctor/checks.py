"""Tries each thing that a session needs of the desktop. Nothing is injected, and nothing captured is kept."""

import asyncio
import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from safety import desktop
from safety.actions.keys import Chord
from safety.desktop import probes
from safety.desktop.probes import Answer as Answer
from safety.desktop.probes import Probe
from safety.desktop.probes import Verdict as Verdict
from safety.doctor import desktop_helper
from safety.errors import DesktopError, HandrailError, JournalError
from safety.geometry import Monitor, Size
from safety.interlock.channel import launch_interlock
from safety.interlock.client import InterlockClient
from safety.interlock.messages import Setup
from safety.journal.store import Store
from safety.session import virtual_requirements, wayland_requirements
from safety.system import platforms, sandbox
from safety.view import previews


class Finding(NamedTuple):
    """The result of one check."""

    subject: str
    verdict: Verdict
    words: str  # what was found, and how to mend it


def examine(subject: str, probe: Probe) -> Finding:
    try:
        return Finding(subject, *probe())
    except Exception as error:  # one broken part must not hide the state of the others
        return Finding(subject, "failed", words_for(error))


def words_for(error: BaseException) -> str:
    if isinstance(error, HandrailError):
        return str(error)
    return f"Unexpected {type(error).__name__}: {error}. Install Handrail again."


def desktop_findings(hotkey: Chord) -> Iterator[Finding]:
    on_screen: dict[str, Probe | None] = {
        "Screen capture": None if desktop.is_wayland() else _capture,  # there it needs a session
        "Input watcher": lambda: asyncio.run(_watcher(previews.monitors()[0], hotkey)),
        **probes.on_screen(hotkey),
        "Screen sharing": _sharing if desktop.is_wayland() else None,
    }
    yield (display := examine("Display", _display))
    for subject, probe in on_screen.items():
        if probe and display.verdict == "ok":
            yield examine(subject, probe)
        elif probe:
            yield Finding(subject, "skipped", "Needs the display.")
    if display.verdict == "ok" and desktop_helper.is_of_use():
        yield examine("Helper for GNOME", _helper)
        for weakness in desktop.weaknesses():
            yield Finding(weakness.safeguard, "warning", f"Weaker on Wayland. {weakness.words}")
    yield examine("Text recognition", probes.text_recognition)
    yield examine("Sandbox", _sandbox)
    if platforms.HAS_VIRTUAL_DESKTOP:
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
    return "ok", f"{probes.display_words()} {'; '.join(map(str, monitors))}."


def _capture() -> Answer:
    for monitor in previews.monitors():
        previews.preview(monitor, Size(1, 1))
    return "ok", "Works. The test picture was not kept."


def _sharing() -> Answer:
    try:
        wayland_requirements.require_desktop(previews.monitors(), has_helper=desktop.has_helper())
    except DesktopError as error:
        return "warning", f"No session can use your own screen. {error}"
    return "ok", "The portals are there. The system asks you to share the screen for each session."


def _helper() -> Answer:
    status = desktop_helper.status()
    advice = " To install it, run “handrail helper install”." if status.can_install else ""
    return "ok" if status.is_running else "warning", status.words + advice


async def _watcher(monitor: Monitor, hotkey: Chord) -> Answer:
    interlock = InterlockClient(lambda _: None, launch_interlock)
    try:
        await interlock.start(Setup(monitor.rect, hotkey, (), None))
    finally:
        await interlock.close()
        await interlock.await_exit()
    if desktop.is_wayland():
        return "ok", "Starts. It can watch your mouse and keyboard only once the screen is shared."
    return "ok", "Starts, and watches your mouse and keyboard."


def _sandbox() -> Answer:
    if problem := sandbox.why_unavailable():
        return "warning", f"There is none, so commands would run with all your rights. {problem}"
    return "ok", "A test command ran in it."


def _virtual_desktop() -> Answer:
    try:
        virtual_requirements.require()
    except DesktopError as error:
        return "warning", str(error)
    return "ok", "Its programs are installed."
