"""The way to the chosen model: its terms, its key and its provider."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from agent.conversation import Conversation
from agent.loop import AgentLoop
from app.api_keys import ApiKeys, looks_like_a_key
from app.request import Request, host_of, is_loopback
from app.settings import Settings
from safety.errors import HandrailError
from safety.guard import Guard
from safety.live import LiveSession
from safety.supervisor import Work
from safety.terms import Terms

if TYPE_CHECKING:
    from agent.providers.anthropic_messages import AnthropicProvider

_BAD_PROXY = "Handrail cannot use the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY. Give an http:// one, or unset it."


async def open_provider(api_key: str, base_url: str, model: str) -> "AnthropicProvider":
    """On another thread: loading the SDK takes long enough to miss heartbeats."""

    def load() -> "AnthropicProvider":
        from agent.providers.anthropic_messages import AnthropicProvider

        try:
            return AnthropicProvider(api_key, base_url, model)
        except (ValueError, ImportError):
            raise HandrailError(_BAD_PROXY) from None

    return await asyncio.to_thread(load)


def with_model(terms: Terms, request: Request, settings: Settings) -> Terms:
    host, address = host_of(request.url), urlsplit(request.url)
    return replace(
        terms,
        model=settings.model,
        host=host,
        usd_per_million=price.model_dump() if (price := settings.prices.get(settings.model)) else None,
        is_unencrypted=address.scheme == "http" and not is_loopback(address.hostname or ""),
    )


class ModelAccess:
    def __init__(self, request: Request, terms: Terms, keys: ApiKeys) -> None:
        self._request, self._terms, self._keys = request, terms, keys
        self._key = ""

    @property
    def known_keys(self) -> list[str]:
        """For the log to leave out."""
        return [known for known in (self._key, self._keys.from_environment, self._request.api_key) if known]

    async def obtain_key(self, ask_for_key: Callable[[], Awaitable[str | None]]) -> bool:
        """False if one is needed, and the person gives none."""
        found = await asyncio.to_thread(self._keys.find, self._request.api_key)
        self._key = found or await ask_for_key() or ""
        if self._key and not looks_like_a_key(self._key):
            raise HandrailError("The API key holds a space or another character that no key has. Copy it again.")
        return bool(self._key)

    @contextlib.asynccontextmanager
    async def working(self, conversation: Conversation) -> AsyncIterator[Work]:
        # Loads while the person reads the consent dialog.
        opening = asyncio.create_task(open_provider(self._key, self._request.url, self._terms.model or ""))

        async def work(guard: Guard, live: LiveSession) -> str:
            return await AgentLoop(await asyncio.shield(opening), conversation, guard, live).run()

        try:
            yield work
        finally:
            if not opening.cancel() and not opening.exception():
                await opening.result().close()
