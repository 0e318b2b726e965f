"""`handrail doctor`: tries each thing that a session needs, and says how to mend what is missing."""

import queue
import threading
from collections.abc import Callable, Iterator
from typing import TypeVar

from app import api_keys, paths
from app.api_keys import MEMORY_HOURS, ApiKeys
from app.request import default_base_url, host_of
from app.settings import Settings, load_settings
from app.terminal import say
from safety import checks
from safety.checks import Answer, Finding, examine
from safety.keys import parse_chord
from safety.text import one_line

T = TypeVar("T")
_KEYRING_WAIT_S = 3


def run() -> int:
    verdicts = []
    for finding in _findings():
        say(f"{finding.verdict:<8} {finding.subject + ':':<18}{one_line(finding.words)}")
        verdicts.append(finding.verdict)
    if "failed" in verdicts:
        say("\nNo session can run until what failed is mended.")
        return 1
    say("\nA session can run" + (", with the limits that the warnings name." if "warning" in verdicts else "."))
    return 0


def _findings() -> Iterator[Finding]:
    from_environment = api_keys.take_from_environment()
    yield examine("Settings", _settings)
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
