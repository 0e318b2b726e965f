"""Whether this computer can run a session, for `handrail doctor` and the first start."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from app.config import paths
from app.config.api_keys import MEMORY_HOURS, ApiKeys
from app.config.settings import Settings
from app.config.settings_file import load_settings
from app.daemon_thread import on_own_thread
from safety.actions.keys import Chord, parse_chord
from safety.doctor import checks, readiness
from safety.doctor.checks import Answer, Finding, examine
from safety.errors import HandrailError
from safety.system.private_files import require_writable

T = TypeVar("T")
_KEYRING_WAIT_S = 3


def computer_findings(*, before_self_test: bool = False) -> Iterator[Finding]:
    yield examine("Settings", _settings)
    if readiness.is_untried():
        yield Finding("macOS", "warning", readiness.UNTRIED)
    for permission in readiness.needed_permissions():
        yield Finding(permission.name, "failed" if permission.fault else "ok", permission.fault or "Granted.")
    if not before_self_test and readiness.is_self_test_due(paths.self_test_record()):
        yield Finding("Self-test", "failed", readiness.NOT_TESTED)
    yield from checks.desktop_findings(_hotkey())
    yield examine("Log", _log)
    yield examine("Keyring", _keyring)


def _hotkey() -> Chord:
    try:
        return parse_chord(load_settings().hotkey)
    except HandrailError:  # which has a finding of its own
        return parse_chord(Settings().hotkey)


def _settings() -> Answer:
    load_settings()
    path = paths.settings_file()
    return "ok", f"{path} is valid." if path.exists() else f"There is no {path}, so the defaults apply."


def _log() -> Answer:
    answer = checks.journal(paths.journal_folder())
    require_writable(paths.control_folder())  # beside the log, and no session starts without it
    return answer


def _keyring() -> Answer:
    try:
        if without_hanging(ApiKeys().has_keyring):
            return "ok", "Found."
    except TimeoutError:
        return "warning", "It does not answer. Log out and in."
    return "warning", (
        f"None found, so a key that you enter is held for {MEMORY_HOURS} hours at most. "
        "Install gnome-keyring or KWallet, then log out and in."
    )


def without_hanging(ask: Callable[[], T]) -> T:
    """Calls a function that may wait on the keyring. Raises TimeoutError if it takes too long."""
    return on_own_thread(ask).result(_KEYRING_WAIT_S)
