"""The API key: in the system's keyring, or else in memory for a while. Never in a file."""

import os
import threading
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

MEMORY_HOURS = 8
_SERVICE, _ACCOUNT = "handrail", "anthropic"
_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY")


def take_from_environment() -> str | None:
    """Removes every key, so that no program that a library starts inherits one."""
    values = [os.environ.pop(name, "").strip() for name in _VARIABLES]
    return values[0] or None


def looks_like_a_key(text: str) -> bool:
    return bool(text) and len(text) <= 1000 and all("!" <= character <= "~" for character in text)


class ApiKeys:
    """Any call can wait on the keyring's unlock prompt, so none is made on the Qt thread."""

    def __init__(self, from_environment: str | None) -> None:
        self.from_environment = from_environment
        self._in_memory: str | None = None
        self._expires = 0.0
        self._timer: threading.Timer | None = None

    def find(self, handed_over: str | None = None) -> str | None:
        # The timer stands still while the computer sleeps; the clock does not.
        if time.time() >= self._expires:
            self._forget()
        return self._in_memory or _from_keyring() or handed_over or self.from_environment

    def has_keyring(self) -> bool:
        return _keyring() is not None

    def keep(self, key: str) -> bool:
        """False if it could only be kept in memory."""
        self._forget()
        if _to_keyring(key):
            return True
        self._in_memory, self._expires = key, time.time() + MEMORY_HOURS * 3600
        self._timer = threading.Timer(MEMORY_HOURS * 3600, self._forget)
        self._timer.daemon = True
        self._timer.start()
        return False

    def _forget(self) -> None:
        self._in_memory = None
        if self._timer:
            self._timer.cancel()


def _keyring() -> "KeyringBackend | None":
    import keyring

    chosen = keyring.get_keyring()
    # Below priority 1 are the backends that keep secrets in plain files.
    return next((backend for backend in getattr(chosen, "backends", [chosen]) if backend.priority >= 1), None)


def _from_keyring() -> str | None:
    try:
        backend = _keyring()
        return backend.get_password(_SERVICE, _ACCOUNT) if backend and _may_hold_key(backend) else None
    except Exception:  # each backend has errors of its own, and all of them mean that there is no key to be had
        return None


def _to_keyring(key: str) -> bool:
    try:
        if backend := _keyring():
            backend.set_password(_SERVICE, _ACCOUNT, key)
    except Exception:
        return False
    return backend is not None


def _may_hold_key(backend: "KeyringBackend") -> bool:
    """A plain read would make the person unlock, or even create, a keyring that holds nothing of ours."""
    if type(backend).__module__ != "keyring.backends.SecretService":
        return True
    import secretstorage

    with secretstorage.dbus_init() as bus:
        return any(secretstorage.search_items(bus, {"service": _SERVICE}))
