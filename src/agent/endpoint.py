"""Where requests go, and the one way to open a provider for it."""

import asyncio
import importlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from agent.models import Model
from agent.services import SERVICES, Service
from safety.errors import HandrailError

if TYPE_CHECKING:
    from agent.wire import WireProvider

_CLASSES = {
    "anthropic": ("anthropic_messages", "AnthropicProvider"),
    "openai": ("openai_responses", "OpenAIProvider"),
    "gemini": ("gemini_content", "GeminiProvider"),
    "local": ("local_chat", "LocalProvider"),
}
_BAD_PROXY = "Handrail cannot use the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY. Give an http:// one, or unset it."


@dataclass(frozen=True)
class Endpoint:
    model: Model
    url: str = field(repr=False)
    key: str = field(default="", repr=False)
    proxy: str | None = field(default=None, repr=False)

    @property
    def service(self) -> Service:
        return SERVICES[self.model.provider]

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]


async def open_provider(endpoint: Endpoint) -> "WireProvider":
    """On another thread: loading an SDK takes long enough to miss heartbeats."""

    def load() -> "WireProvider":
        from agent.wire import http_client

        try:
            http = http_client(endpoint.proxy)
        except (ValueError, ImportError):
            raise HandrailError(_BAD_PROXY) from None
        module, name = _CLASSES[endpoint.service.id]
        provider: WireProvider = getattr(importlib.import_module(f"agent.providers.{module}"), name)(endpoint, http)
        return provider

    return await asyncio.to_thread(load)


async def list_models(endpoint: Endpoint) -> list[str]:
    """Costs nothing, and so tests the address and the key. Raises a HandrailError."""
    provider = await open_provider(endpoint)
    try:
        return await provider.list_models()
    finally:
        await provider.close()
