"""One session's access to its model."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace

from agent.conversation import Conversation
from agent.loop import AgentLoop
from agent.providers.endpoint import Endpoint
from agent.providers.process.client import provider_process
from app.config.api_keys import ApiKeys, require_key_shape
from app.session.model_choice import endpoint_of
from app.session.request import SessionRequest
from safety.guard.agent_handle import AgentHandle, Work
from safety.session.config import SessionConfig


class ModelAccess:
    """Obtains the API key for a session's model, and opens its provider."""

    def __init__(self, request: SessionRequest, config: SessionConfig, keys: ApiKeys) -> None:
        self._request = request
        self._config = config
        self._keys = keys
        self._endpoint: Endpoint | None = None  # with its secrets, once they are obtained

    @property
    def known_keys(self) -> list[str]:
        """Every key that this session could have seen, for the log to redact."""
        own = self._endpoint.secrets if self._endpoint else []
        return [*own, *self._keys.from_environment.values(), *self._request.api_keys.values()]

    async def obtain_key(self, ask_for_key: Callable[[], Awaitable[str | None]]) -> bool:
        """Finds the key, or asks for it. Returns False if one is needed, and the person gives none."""
        endpoint = await asyncio.to_thread(endpoint_of(self._config).with_saved_secrets)
        is_optional = endpoint.service.is_local
        found = await asyncio.to_thread(self._keys.find, endpoint.account, self._request.api_keys)
        key = found or ("" if is_optional else await ask_for_key()) or ""
        require_key_shape(key)
        self._endpoint = replace(endpoint, key=key)
        return bool(key) or is_optional

    @contextlib.asynccontextmanager
    async def open_agent(self, conversation: Conversation) -> AsyncIterator[Work]:
        """Gives the agent loop for the supervisor to run, and ends the provider's process afterwards."""
        endpoint = self._endpoint
        assert endpoint, "the key is obtained first"
        async with provider_process(endpoint) as provider:

            async def work(handle: AgentHandle) -> str:
                await provider.wait_until_loaded()
                return await AgentLoop(provider, conversation, handle, endpoint.model).run()

            yield work
