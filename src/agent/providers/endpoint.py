"""Where requests go, and the one way to open a provider for it."""

import asyncio
import importlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from agent.providers import gateway_secrets
from agent.providers.addresses import host_of, is_loopback
from agent.providers.gateway_secrets import IN_KEYRING, Secret
from agent.providers.models import Model
from agent.providers.services import SERVICES, Service
from safety.errors import HandrailError
from safety.session.route import Route

if TYPE_CHECKING:
    from agent.providers.http_provider import HttpProvider


def no_keyring(_account: str) -> None:
    """For an endpoint that holds all its secrets already."""


@dataclass(frozen=True)
class Endpoint:
    """A model, with the address and the key at which it is reached."""

    model: Model
    url: str = field(repr=False)
    key: str = field(default="", repr=False)
    route: Route = field(default_factory=Route)
    effort: str | None = None  # one of its service's levels
    read_keyring: Callable[[str], str | None] = field(default=no_keyring, repr=False, compare=False)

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
    def is_gateway(self) -> bool:
        """Whether another server stands in the place of the provider's own."""
        return not self.service.is_local and self.account != self.service.id

    @property
    def is_on_this_computer(self) -> bool:
        """On loopback, any other provider's API is a gateway to that provider."""
        return self.service.is_local and is_loopback(self.url)

    @property
    def secrets(self) -> list[str]:
        """All that must be kept out of errors and the log."""
        spellings = (
            self.key,
            *gateway_secrets.login_spellings(self.url),
            *gateway_secrets.login_spellings(self.route.proxy_url),
            *gateway_secrets.header_spellings(self.route.headers),
        )
        return list(filter(None, dict.fromkeys(spellings)))

    def with_saved_secrets(self) -> "Endpoint":
        """Puts each secret in the place of its mark. It can wait on the keyring, and raises a HandrailError."""
        provider = self.service.id
        headers = gateway_secrets.swap_headers(provider, self.url, self.route.headers, self._saved)
        proxy_url = gateway_secrets.swap_login("proxy", self.route.proxy_url, self._saved)
        url = gateway_secrets.swap_login(provider, self.url, self._saved)
        return replace(self, url=url, route=replace(self.route, headers=headers, proxy_url=proxy_url))

    def _saved(self, secret: Secret) -> str:
        if value := self.read_keyring(secret.account) if secret.value == IN_KEYRING else secret.value:
            return value
        raise HandrailError(
            f"The keyring is locked, or does not hold the {secret.description}. Unlock it, or enter that in Settings."
        )


def create_provider(endpoint: Endpoint) -> "HttpProvider":
    """Loads the SDK into this process, for good. The app leaves that to `agent.providers.process`."""
    from agent.providers.http_provider import http_client

    whole = endpoint.with_saved_secrets()
    http = http_client(route=whole.route)
    module, _, name = endpoint.service.provider_class.rpartition(".")
    provider: HttpProvider = getattr(importlib.import_module(f"agent.providers.{module}"), name)(whole, http)
    return provider


async def open_provider(endpoint: Endpoint) -> "HttpProvider":
    """On another thread: loading an SDK would hold the event loop up."""
    return await asyncio.to_thread(create_provider, endpoint)
