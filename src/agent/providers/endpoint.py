"""Where requests go, and the one way to open a provider for it."""

import asyncio
import contextlib
import importlib
import ipaddress
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from agent.providers.models import Model
from agent.providers.services import SERVICES, Service
from safety.errors import HandrailError

if TYPE_CHECKING:
    from agent.providers.http_provider import HttpProvider

_BAD_PROXY = "Handrail cannot use the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY. Give an http:// one, or unset it."


def host_of(url: str) -> str:
    """With its port, and without any user name or password. Raises ValueError unless it is a web address."""
    address = urlsplit(url)
    has_gaps = " " in url or not url.isprintable()
    if has_gaps or address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
        raise ValueError("not a web address")
    return address.netloc.rpartition("@")[2].encode("idna").decode()


def is_loopback(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


@dataclass(frozen=True)
class Endpoint:
    """A model, with the address and the key at which it is reached."""

    model: Model
    url: str = field(repr=False)
    key: str = field(default="", repr=False)

    @property
    def service(self) -> Service:
        return SERVICES[self.model.provider]

    @property
    def host(self) -> str:
        return host_of(self.url)

    @property
    def account(self) -> str:
        """What its key is stored under. A key is for one host, and must not follow a change of the address."""
        is_usual = urlsplit(self.url)[:2] == urlsplit(self.service.url)[:2]
        return self.service.id if is_usual else f"{self.service.id}@{self.host}"

    @property
    def is_on_this_computer(self) -> bool:
        """On loopback, any other provider's API is a gateway to that provider."""
        return self.service.is_local and is_loopback(self.url)


async def open_provider(endpoint: Endpoint) -> "HttpProvider":
    """On another thread: loading an SDK takes long enough to miss heartbeats."""

    def load() -> "HttpProvider":
        from agent.providers.http_provider import http_client

        try:
            http = http_client(is_direct=is_loopback(endpoint.url))
        except (ValueError, ImportError):
            raise HandrailError(_BAD_PROXY) from None
        module, _, name = endpoint.service.provider_class.rpartition(".")
        provider: HttpProvider = getattr(importlib.import_module(f"agent.providers.{module}"), name)(endpoint, http)
        return provider

    return await asyncio.to_thread(load)


@contextlib.asynccontextmanager
async def loading_provider(endpoint: Endpoint) -> AsyncIterator[Callable[[], Awaitable["HttpProvider"]]]:
    """Loads it meanwhile, as the person reads the consent dialog. Gives a function that waits for it."""
    opening = asyncio.create_task(open_provider(endpoint))
    try:
        yield lambda: asyncio.shield(opening)
    finally:
        if not opening.cancel() and not opening.exception():
            await opening.result().close()


async def list_models(endpoint: Endpoint) -> list[str]:
    """Costs nothing, and so tests the address and the key. Raises a HandrailError."""
    provider = await open_provider(endpoint)
    try:
        return await provider.list_models()
    finally:
        await provider.close()
