"""Web addresses and their hosts."""

import re
from urllib.parse import urlsplit

import idna


def ascii_host(host: str) -> str:
    """As browsers do it: Python's own codec would turn faß.de into fass.de, another site. Raises ValueError."""
    labels = idna.uts46_remap(host, std3_rules=False).strip(".").split(".")
    return ".".join(label if label.isascii() else idna.alabel(label).decode() for label in labels)


def site_of(address: str | None) -> str | None:
    """The host; empty for a page that has none, such as a file, and None if there is no telling."""
    if not address:
        return None
    try:
        parts = urlsplit(re.sub(r"^((view-source|blob|filesystem):)+", "", address.strip()).replace("\\", "/"))
        host = ascii_host(parts.hostname or "")
    except ValueError:
        return None
    if parts.scheme in ("http", "https", "ftp"):
        return host or None
    return "" if parts.scheme else None


def is_within(host: str, sites: tuple[str, ...]) -> bool:
    return any(host == site or host.endswith(f".{site}") for site in sites)
