"""What a system asks for before any session: its permissions, and on a Mac a self-test that has passed."""

import hashlib
import platform
import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from safety import desktop
from safety.desktop.macos import permissions
from safety.errors import DesktopError, JournalError
from safety.system import platforms
from safety.system.private_files import make_private_folder

UNTRIED = (
    "Handrail's macOS version has not yet been run on a Mac by its makers. "
    "Stay at the screen, and do not count on any one safeguard."
)
NOT_TESTED = (
    "On a Mac, a self-test must pass before the first session, and again after an update. "
    "Press “Self-test…” in Handrail's window, or run: handrail doctor --live"
)


class NotReadyError(DesktopError):
    """A permission or the self-test is missing. The self-test's window shows what to do."""


class Permission(NamedTuple):
    """A permission that the system has to give Handrail."""

    name: str
    purpose: str
    fault: str | None  # what is wrong, and how to mend it
    open_settings: Callable[[], None]


def is_untried() -> bool:
    """Whether this system's backend has never run on the real thing."""
    return platforms.IS_UNTRIED


def needed_permissions() -> list[Permission]:
    if (privacy := desktop.privacy_settings()) is None:
        return []

    def looked_up(one: permissions.Permission) -> Permission:
        return Permission(
            one.name, one.purpose, permissions.fault(privacy, one), lambda: permissions.guide_to(privacy, one)
        )

    return list(map(looked_up, permissions.ALL))


def require(record: Path) -> None:
    """Makes no input and takes no picture, so it can come before the consent."""
    if faults := [permission.fault for permission in needed_permissions() if permission.fault]:
        raise NotReadyError(" ".join(faults))
    if is_self_test_due(record):
        raise NotReadyError(NOT_TESTED)


def is_self_test_due(record: Path) -> bool:
    try:
        return is_untried() and record.read_bytes() != _installation()
    except OSError:
        return True


def note_self_test(record: Path, *, passed: bool) -> None:
    if not is_untried():
        return
    try:
        make_private_folder(record.parent)
        record.write_bytes(_installation() if passed else b"")
    except OSError as error:
        raise JournalError(f"The result could not be kept in {record}: {error.strerror}.") from None


def _installation() -> bytes:
    """A new build has a new signature, and a new macOS new rules: either can void what the test has shown."""
    program = Path(sys.executable)
    facts = (str(program), program.stat().st_mtime_ns, metadata.version("handrail"), platform.release())
    return hashlib.sha256(repr(facts).encode()).hexdigest().encode()
