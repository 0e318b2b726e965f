"""A wish for a session, from the window or the command line, and the terms that follow from it."""

import ipaddress
import os
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from agent import practice
from app.errors import UsageError
from app.settings import load_settings
from safety import probes
from safety.geometry import Monitor
from safety.keys import parse_chord
from safety.policy.scope import Scope
from safety.terms import Pace, Terms

MAX_TASK_CHARACTERS = 20_000
_ANTHROPIC_URL = "https://api.anthropic.com"


def default_base_url() -> str:
    return os.environ.get("ANTHROPIC_BASE_URL") or _ANTHROPIC_URL


@dataclass(frozen=True)
class Request:
    task: str | None  # None for practice
    monitor: int = 1
    options: dict[str, Any] = field(default_factory=dict)
    base_url: str = field(default_factory=default_base_url)
    api_key: str | None = field(default=None, repr=False)  # from the environment of a terminal that hands a task over
    follows: str | None = None

    @property
    def is_unencrypted(self) -> bool:
        address = urlsplit(self.base_url)
        return self.task is not None and address.scheme == "http" and not _is_loopback(address.hostname or "")


def terms_for(request: Request) -> tuple[Terms, tuple[Monitor, ...]]:
    """Raises a HandrailError where no session can start."""
    settings = load_settings(request.options)
    is_practice = request.task is None
    host = None if is_practice else host_of(request.base_url)
    task = practice.TASK if request.task is None else _checked_task(request.task)
    monitors = probes.monitors()
    if not 1 <= request.monitor <= len(monitors):
        raise UsageError(f"There is no monitor {request.monitor}. Choose from: {'; '.join(map(str, monitors))}.")
    terms = Terms(
        task=task,
        model=None if is_practice else settings.model,
        host=host,
        monitor=monitors[request.monitor - 1],
        limits=settings.limits,
        hotkey=parse_chord(settings.hotkey),
        corners=settings.corners,
        resume_after_s=settings.resume_after_s,
        # The practice script can reach only its own form, where nothing is at stake.
        confirm="off" if is_practice else settings.confirm,
        scope=Scope(private_apps=settings.scope.private_apps) if is_practice else settings.scope,
        approval_timeout_s=settings.approval_timeout_s,
        usd_per_million=price.model_dump() if (price := settings.prices.get(settings.model)) else None,
        pace=practice.PACE if is_practice else Pace(),
        follows=request.follows,
    )
    return terms, monitors


def host_of(base_url: str) -> str:
    """With its port, and without any user name or password."""
    try:
        address = urlsplit(base_url)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return address.netloc.rpartition("@")[2].encode("idna").decode()
    except ValueError:
        pass
    raise UsageError(f"The base URL must be a web address such as {_ANTHROPIC_URL}. Check ANTHROPIC_BASE_URL too.")


def _checked_task(task: str) -> str:
    if not task.strip():
        raise UsageError("The task is empty. Say what the agent should do.")
    if len(task) > MAX_TASK_CHARACTERS:
        raise UsageError(f"The task is longer than {MAX_TASK_CHARACTERS:,} characters. Shorten it.")
    return task.strip().encode(errors="replace").decode()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
