"""Chooses the second model from the settings, and opens it for one session."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace

from agent.providers.endpoint import Endpoint
from agent.providers.process.client import provider_process
from agent.providers.services import SERVICES
from agent.reviewer import ModelReviewer
from app.config.api_keys import ApiKeys, require_key_shape
from app.config.settings import Settings
from app.errors import UsageError
from app.session.model_choice import all_models, endpoint_for, endpoint_of, own_price
from app.session.request import SessionRequest
from safety.session.reviewer import Reviewer, ReviewerConfig
from safety.text import one_line


def reviewer_config(request: SessionRequest, settings: Settings) -> ReviewerConfig | None:
    """The provider is the one named before a slash, or else the model's own, or else the agent's."""
    if not settings.reviewer_model:
        return None
    prefix, _, rest = settings.reviewer_model.partition("/")
    if prefix in SERVICES and rest:
        chosen = {"provider": prefix, "model": rest}
    else:
        known = all_models().get(settings.reviewer_model)
        chosen = {"provider": known.provider if known else settings.provider, "model": settings.reviewer_model}
    # --base-url is the address of the agent's provider alone.
    own_request = request if chosen["provider"] == settings.provider else replace(request, base_url=None)
    endpoint = endpoint_for(own_request, settings.model_copy(update=chosen))
    price = own_price(endpoint.model, settings)
    return ReviewerConfig(
        endpoint.model.provider, endpoint.model.id, endpoint.host, price, endpoint.url, endpoint.route
    )


async def reviewer_endpoint(config: ReviewerConfig, request: SessionRequest, keys: ApiKeys) -> Endpoint:
    """With its key. Raises UsageError without one, since the person counts on being asked."""
    endpoint = await asyncio.to_thread(endpoint_of(config).with_saved_secrets)
    key = await asyncio.to_thread(keys.find, endpoint.account, request.api_keys) or ""
    if not key and not endpoint.service.is_local:
        raise UsageError(
            f"The second model, {one_line(config.model)}, needs an API key for {endpoint.service.name}. "
            "Give one in Settings, or clear reviewer_model there."
        )
    require_key_shape(key)
    return replace(endpoint, key=key)


@contextlib.asynccontextmanager
async def open_reviewer(config: ReviewerConfig, endpoint: Endpoint) -> AsyncIterator[Reviewer]:
    async with provider_process(endpoint) as provider:
        yield ModelReviewer(provider, endpoint.model, config.usd_per_million)
