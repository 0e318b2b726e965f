"""One session's access to its model."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from functools import cached_property

from agent.conversation import Conversation
from agent.loop import AgentLoop
from agent.providers.endpoint import Endpoint, loading_provider
from agent.providers.models import model_for
from app.config.api_keys import ApiKeys, require_key_shape
from app.session.model_choice import all_models
from app.session.request import SessionRequest
from safety.guard.agent_handle import AgentHandle, Work
from safety.session.config import SessionConfig


class ModelAccess:
    """Obtains the API key for a session's model, and opens its provider."""

    def __init__(self, request: SessionRequest, config: SessionConfig, keys: ApiKeys) -> None:
        self._request = request
        self._config = config
        self._keys = keys
        self._key = ""

    @property
    def known_keys(self) -> list[str]:
        """Every key that this session could have seen, for the log to redact."""
        return [*filter(None, [self._key]), *self._keys.from_environment.values(), *self._request.api_keys.values()]

    async def obtain_key(self, ask_for_key: Callable[[], Awaitable[str | None]]) -> bool:
        """Finds the key, or asks for it. Returns False if one is needed, and the person gives none."""
        is_optional = self._endpoint.service.is_local
        found = await asyncio.to_thread(self._keys.find, self._endpoint.account, self._request.api_keys)
        self._key = found or ("" if is_optional else await ask_for_key()) or ""
        require_key_shape(self._key)
        return bool(self._key) or is_optional

    @contextlib.asynccontextmanager
    async def open_agent(self, conversation: Conversation) -> AsyncIterator[Work]:
        """Gives the agent loop for the supervisor to run, and closes the provider afterwards."""
        async with loading_provider(replace(self._endpoint, key=self._key)) as provider:

            async def work(handle: AgentHandle) -> str:
                return await AgentLoop(await provider(), conversation, handle, self._endpoint.model).run()

            yield work

    @cached_property
    def _endpoint(self) -> Endpoint:
        """The model and its address, without the key."""
        assert self._config.provider and self._config.model
        return Endpoint(model_for(all_models(), self._config.provider, self._config.model), self._config.base_url)
