"""Names the site that a page, a typed address or a person's sentence stands for. docs/sites.md gives the rules."""

import functools
import ipaddress
import re
import tomllib
from importlib.resources import files
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from safety.policy.sites import ascii_host, is_within

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

# No host has a space in it, so no page can pass for one of these.
WEB_SEARCH = "web search"
UNKNOWN_SITE = "an unknown site"

_DEFAULT_PORTS = {"http": 80, "https": 443, "ftp": 21}
_WRAPPERS = re.compile(r"^(view-source:|blob:|filesystem:|about:reader\?url=)+", re.IGNORECASE)
_WEB_SCHEME = re.compile(r"(https?|ftp):/*", re.IGNORECASE)
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE)
_HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
_LOCAL_PATH = re.compile(r"(file:///|/(?!/)|[a-z]:/)[^\s?#]*", re.IGNORECASE)
_START_PAGE = re.compile(r"about:(newtab|home|privatebrowsing)|[a-z-]+://(newtab|new-tab-page[a-z-]*|startpage)/?")
_ADDRESS_IN_TEXT = re.compile(r"[^\s\"“”„«»<>(),;、。，（）「」]+")


@functools.cache
def listed(key: str) -> tuple[str, ...]:
    return tuple(tomllib.loads((files("resources") / "sites.toml").read_text("utf-8"))[key])


@functools.cache
def _public_suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList  # here, since reading its list takes a while

    return PublicSuffixList()


def site_of_page(address: str | None, frames: tuple[str, ...] = ()) -> str | None:
    """The site that gets a field's text. `frames` are those around it, innermost first. None for a browser's own page.

    A frame without a host, such as about:srcdoc, is written by the page that holds it.
    """
    for frame in frames:
        if _WEB_SCHEME.match(_unwrapped(frame)):
            return _web_site(_unwrapped(frame)) or UNKNOWN_SITE
    address = _unwrapped(address or "")
    scheme = _scheme_of(address)
    if scheme in _DEFAULT_PORTS:
        return _web_site(address) or UNKNOWN_SITE
    if scheme == "file":  # a saved page can hold a script, so each file stands alone
        return re.split("[?#]", address)[0]
    if scheme.endswith("-extension"):
        return "/".join(address.split("/")[:3])
    # The page that opened a blank one can write into it.
    is_internal = scheme in listed("internal_schemes") and not address.startswith(("about:blank", "about:srcdoc"))
    return None if is_internal else UNKNOWN_SITE


def is_start_page(address: str | None) -> bool:
    """Whether it is a browser's page for a new tab, whose search box is another address bar."""
    return bool(_START_PAGE.fullmatch(address or ""))


def site_of_typed(line: str) -> str | None:
    """Where a browser would send this line of its address bar. None if it stays on this computer."""
    address = _unwrapped(line)
    scheme = _scheme_of(address)
    if not address or _LOCAL_PATH.fullmatch(address) or scheme == "javascript":  # a script has a question of its own
        return None
    if scheme in listed("internal_schemes") and not re.search(r"[\s?]", address):
        return None
    if scheme == "file":
        return site_of_page(address)
    if scheme in _DEFAULT_PORTS:
        return _web_site(address) or WEB_SEARCH
    if _looks_like_address(address) and (site := _web_site(f"http://{address}")):
        return site
    is_other_scheme = scheme in ("data", "mailto") or bool(scheme and address[len(scheme) :].startswith(":/"))
    return UNKNOWN_SITE if is_other_scheme or address.startswith("/") else WEB_SEARCH


def site_of_entry(entry: str) -> str:
    """The site that a person means by an entry in a list. Raises ValueError."""
    entry = entry.strip().removeprefix("*.")
    if entry.casefold() == WEB_SEARCH:
        return WEB_SEARCH
    has_scheme = bool(_WEB_SCHEME.match(entry))
    is_plain = (has_scheme or "://" not in entry) and not re.search(r"[\s\\@]", entry)
    is_host = has_scheme or re.search("[.:]", entry) or entry.casefold() == "localhost"
    if not (is_plain and is_host and (site := _web_site(entry if has_scheme else f"http://{entry}"))):
        raise ValueError("each entry must be the address of one site, such as example.com")
    return site


def can_be_listed(site: str) -> bool:
    """Whether the settings can name this site. They cannot name a file or an unknown site."""
    try:
        return site_of_entry(site) == site
    except ValueError:
        return False


def is_bare_host(line: str) -> bool:
    """Whether an address is a host and no more, but for a scheme, a port and a closing slash."""
    rest = _WEB_SCHEME.sub("", line.strip(), count=1) if _WEB_SCHEME.match(line.strip()) else line.strip()
    is_address = site_of_typed(line) not in (None, WEB_SEARCH, UNKNOWN_SITE)
    return is_address and not re.search(r"[\s/\\?#@%]", rest.removesuffix("/"))


def addresses_in(text: str) -> list[str]:
    """The web addresses that stand in a text. A mail address is none."""
    words = (word.strip("'‘’*").rstrip(".:!?") for word in _ADDRESS_IN_TEXT.findall(text))
    return [word for word in words if _WEB_SCHEME.match(word) or _is_schemeless_address(word)]


def sites_named_in(text: str) -> list[str]:
    found = (site_of_typed(address) for address in addresses_in(text))
    return list(dict.fromkeys(site for site in found if site and site not in (WEB_SEARCH, UNKNOWN_SITE)))


def without_scheme(address: str) -> str:
    """An address as browsers show it, for comparing two of them."""
    return re.sub(r"^(https?://)?(www\.)?", "", address.strip(), flags=re.IGNORECASE).removesuffix("/")


def _unwrapped(address: str) -> str:
    inner = _WRAPPERS.sub("", address.strip())
    return (unquote(inner) if "about:reader" in address[: len(address) - len(inner)] else inner).replace("\\", "/")


def _scheme_of(address: str) -> str:
    found = _SCHEME.match(address)
    return found[1].lower() if found else ""


def _authority_of(address: str) -> str:
    return re.split("[/?#]", address)[0]


def _looks_like_address(line: str) -> bool:
    """Whether a browser would open a line that has no scheme, and not search for it."""
    authority = _authority_of(line)
    if re.search(r"\s", authority) or authority.endswith(":"):
        return False
    has_path = line[len(authority) :].startswith("/") and ("." in authority or not re.search(r"\s", line))
    return has_path or _is_known_host(authority.rpartition("@")[2])


def _is_schemeless_address(word: str) -> bool:
    authority = _authority_of(word).lower()
    is_file = authority.rpartition(".")[2] in listed("file_suffixes") and not authority.startswith("www.")
    return "@" not in authority and not is_file and _is_known_host(authority)


def _is_known_host(authority: str) -> bool:
    """Whether a word is a host by its looks alone: a numeric address, or a name with a port or a known ending."""
    if "." not in authority and ":" not in authority:
        return authority.lower() == "localhost"
    if not (parsed := _host_and_port(f"http://{authority}")):
        return False
    host = parsed[0]
    if _is_numeric(host) or re.fullmatch(r"[a-zA-Z][\w.-]*:\d{2,5}", authority):
        return True
    is_private = host.rpartition(".")[2] in listed("private_suffixes")
    return "." in host and (is_private or bool(_public_suffixes().publicsuffix(host, accept_unknown=False)))


def _web_site(address: str) -> str | None:
    """None for an address that has no valid host."""
    if not (parsed := _host_and_port(address)):
        return None
    host, port = parsed
    if ":" in host:
        return f"[{host}]:{port}"
    if "." not in host or re.fullmatch(r"\d+|0x[0-9a-f]*", host.rpartition(".")[2]):
        return f"{host}:{port}"
    if is_within(host, listed("form_hosts")):
        return host.removeprefix("www.")
    return _public_suffixes().privatesuffix(host) or host


def _host_and_port(address: str) -> tuple[str, int] | None:
    scheme = _WEB_SCHEME.match(address)
    if not scheme:
        return None
    try:
        parts = urlsplit(f"//{_authority_of(address[scheme.end() :]).rpartition('@')[2]}")
        port = parts.port or _DEFAULT_PORTS[scheme[1].lower()]
        name = unquote(parts.hostname or "")
        if ":" in name:
            return str(ipaddress.IPv6Address(name)), port
        host = ascii_host(name)
    except ValueError:
        return None
    return (host, port) if _HOST.fullmatch(host) else None


def _is_numeric(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
