"""`handrail doctor`: tries each thing that a session needs, and says how to mend what is missing."""

import contextlib
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TypeVar

from app import api_keys, paths
from app.api_keys import MEMORY_HOURS, ApiKeys
from app.request import default_base_url, host_of
from app.settings import Settings, load_settings
from app.terminal import say
from safety import checks, control, probes, readiness
from safety.checks import Answer, Finding, examine
from safety.errors import HandrailError
from safety.keys import parse_chord
from safety.text import one_line

T = TypeVar("T")
_KEYRING_WAIT_S = 3


def run(*, live: bool) -> int:
    findings = []
    for finding in _findings(live=live):
        _show(finding)
        findings.append(finding)
    verdicts = {finding.verdict for finding in findings}
    can_test = all(finding.verdict == "ok" for finding in findings if finding.subject in ("Settings", "Display"))
    if live and can_test and not _passes_self_test():
        say("\nThe self-test has not passed.")
        return 1
    if "failed" in verdicts:
        say("\nNo session can run until what failed is mended.")
        if not live:
            _offer_settings()
        return 1
    say("\nA session can run" + (", with the limits that the warnings name." if "warning" in verdicts else "."))
    return 0


def _show(finding: Finding) -> None:
    say(f"{finding.verdict:<8} {finding.subject + ':':<18}{one_line(finding.words)}")


def _offer_settings() -> None:
    for permission in readiness.needed_permissions():
        if permission.fault and sys.stdin and sys.stdin.isatty():
            say(f"Open System Settings at {permission.name}? [y/N]")
            if sys.stdin.readline().strip().casefold() in ("y", "yes"):
                permission.open_settings()


def _passes_self_test() -> bool:
    try:
        server = control.Server(paths.control_folder())
    except control.AlreadyRunning:
        # Beside a session, the agent could press Start in a window that is not its own supervisor's.
        raise HandrailError("Handrail is already open. Quit it first, or press “Self-test…” in its window.") from None
    with contextlib.closing(server):
        from app.self_test import alone

        say("\nThe self-test, which starts when you press Start in its window:")
        return alone.run(server, probes.monitors()[0].rect, parse_chord(load_settings().hotkey), _show)


def _findings(*, live: bool) -> Iterator[Finding]:
    from_environment = api_keys.take_from_environment()
    yield examine("Settings", _settings)
    if readiness.is_untried():
        yield Finding("macOS", "warning", readiness.UNTRIED)
    for permission in readiness.needed_permissions():
        yield Finding(permission.name, "failed" if permission.fault else "ok", permission.fault or "Granted.")
    if not live and readiness.is_self_test_due(paths.self_test_record()):
        yield Finding("Self-test", "failed", readiness.NOT_TESTED)
    yield from checks.desktop_findings(parse_chord(Settings().hotkey))
    yield examine("Log", lambda: checks.journal(paths.journal_folder()))
    yield (keyring := examine("Keyring", _keyring))
    yield examine("API key", lambda: _key(from_environment, ask_keyring=keyring.verdict == "ok"))


def _settings() -> Answer:
    load_settings()
    path = paths.settings_file()
    return "ok", f"{path} is valid." if path.exists() else f"There is no {path}, so the defaults apply."


def _keyring() -> Answer:
    try:
        if _without_hanging(ApiKeys(None).has_keyring):
            return "ok", "Found."
    except queue.Empty:
        return "warning", "It does not answer. Log out and in."
    return "warning", (
        f"None found, so a key that you enter is held for {MEMORY_HOURS} hours at most. "
        "Install gnome-keyring or KWallet, then log out and in."
    )


def _key(from_environment: str | None, *, ask_keyring: bool) -> Answer:
    untested = f"It was not tested. Requests would go to {host_of(default_base_url())}."
    try:
        from_keyring = _without_hanging(ApiKeys(None).find) if ask_keyring else None
    except queue.Empty:
        return "warning", "The keyring is locked, or does not answer. Unlock it, and run this again."
    key, place = (from_keyring, "the keyring") if from_keyring else (from_environment, "ANTHROPIC_API_KEY")
    if not key:
        return "warning", (
            "None at hand, or the keyring is locked. Press “API key…” in Handrail's window, or set ANTHROPIC_API_KEY. "
            "Practice needs no key."
        )
    if not api_keys.looks_like_a_key(key):
        return "warning", f"What is in {place} is not an API key. Put the whole key there, without spaces."
    return "ok", f"Found in {place}. {untested}"


def _without_hanging(ask: Callable[[], T]) -> T:
    """Raises queue.Empty if it takes too long. A pool's thread would keep the process from ending."""
    answers: queue.SimpleQueue[T] = queue.SimpleQueue()
    threading.Thread(target=lambda: answers.put(ask()), daemon=True).start()
    return answers.get(timeout=_KEYRING_WAIT_S)
