"""A wish for a session, from the window or the command line."""

import ipaddress
import os
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from app.errors import UsageError

_ANTHROPIC_URL = "https://api.anthropic.com"


def default_base_url() -> str:
    return os.environ.get("ANTHROPIC_BASE_URL") or _ANTHROPIC_URL


@dataclass(frozen=True)
class Request:
    task: str | None  # None for practice
    monitor: int = 1
    options: dict[str, Any] = field(default_factory=dict)
    base_url: str | None = None
    default_url: str = field(default_factory=default_base_url)
    api_key: str | None = field(default=None, repr=False)  # from the environment of a terminal that hands a task over
    follows: str | None = None
    desktop: str = "host"
    apps: list[str] | None = None  # for a virtual desktop, in place of the setting

    @property
    def url(self) -> str:
        return self.base_url or self.default_url


def host_of(base_url: str) -> str:
    """With its port, and without any user name or password."""
    try:
        address = urlsplit(base_url)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return address.netloc.rpartition("@")[2].encode("idna").decode()
    except ValueError:
        pass
    raise UsageError(f"The base URL must be a web address such as {_ANTHROPIC_URL}. Check ANTHROPIC_BASE_URL too.")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
