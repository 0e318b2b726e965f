"""Handrail's entries in the system's keyring. Any call can wait on its unlock prompt, so none is for the Qt thread."""

import json
import os
import subprocess
from typing import Any

from app.config import keyring_calls
from safety.system import child_processes, platforms


def is_available() -> bool:
    return bool(_call("is_available"))


def read(account: str) -> str | None:
    secret: str | None = _call("read", account)
    return secret


def write(account: str, secret: str) -> bool:
    """Returns whether the keyring took it."""
    return bool(_call("write", account, secret))


def delete(account: str) -> None:
    _call("delete", account)


def _call(name: str, *arguments: str) -> Any:
    if platforms.HAS_LARGE_KEYRING_CLIENT:
        return _call_in_child(name, *arguments)
    return keyring_calls.BY_NAME[name](*arguments)


def _call_in_child(name: str, *arguments: str) -> Any:
    """None if the process fails, as when there is no keyring. A secret goes through its pipes alone."""
    try:
        with subprocess.Popen(
            child_processes.command("app.config.keyring_calls"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=dict(os.environ) | child_processes.environment(),
            start_new_session=True,  # Ctrl+C is the app's to handle
        ) as process:
            assert process.stdin and process.stdout
            process.stdin.write(json.dumps([name, *arguments]).encode() + b"\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())
    except (OSError, ValueError):
        return None
