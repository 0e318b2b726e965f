"""The calls to the system's keyring. Run as a program, it makes the one call that its standard input names."""

import contextlib
import json
import os
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "handrail"


def is_available() -> bool:
    return _keyring() is not None


def read(account: str) -> str | None:
    try:
        backend = _keyring()
        return backend.get_password(_SERVICE, account) if backend and _may_hold(backend, account) else None
    except Exception:  # each backend has errors of its own, and all of them mean that there is no secret to be had
        return None


def write(account: str, secret: str) -> bool:
    """Returns whether the keyring took it."""
    try:
        if backend := _keyring():
            backend.set_password(_SERVICE, account, secret)
    except Exception:
        return False
    return backend is not None


def delete(account: str) -> None:
    with contextlib.suppress(Exception):  # most often it is gone already
        if backend := _keyring():
            backend.delete_password(_SERVICE, account)


def _keyring() -> "KeyringBackend | None":
    import keyring

    chosen = keyring.get_keyring()
    # Below priority 1 are the backends that keep secrets in plain files.
    return next((backend for backend in getattr(chosen, "backends", [chosen]) if backend.priority >= 1), None)


def _may_hold(backend: "KeyringBackend", account: str) -> bool:
    """Looks without unlocking. A plain read would make the person unlock a keyring that holds nothing of ours."""
    if type(backend).__module__ != "keyring.backends.SecretService":
        return True
    import secretstorage

    with secretstorage.dbus_init() as bus:
        return any(secretstorage.search_items(bus, {"service": _SERVICE, "username": account}))


BY_NAME: dict[str, Callable[..., object]] = {call.__name__: call for call in (is_available, read, write, delete)}


def _end_with_the_app() -> None:
    """Also while an unlock prompt is open, which then closes."""
    sys.stdin.read()
    os._exit(0)


def _main() -> None:
    name, *arguments = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_the_app, daemon=True).start()
    with contextlib.suppress(Exception):  # the app takes no answer for a failure
        with contextlib.redirect_stdout(sys.stderr):
            result = BY_NAME[name](*arguments)
        print(json.dumps(result), flush=True)
    os._exit(0)


if __name__ == "__main__":
    _main()
