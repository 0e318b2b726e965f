"""Each provider's stand-in, with a model that it serves."""

import asyncio

from agent.conversation import Conversation, UserMessage
from agent.providers.endpoint import open_provider
from tests.support.claude import Claude
from tests.support.gemini import Gemini
from tests.support.gpt import Gpt
from tests.support.local_model import GRID_MODEL, LocalModel

SERVERS = {"anthropic": Claude, "openai": Gpt, "gemini": Gemini, "local": LocalModel}
MODELS = {"anthropic": "claude-sonnet-5-6", "openai": "gpt-6.2-sol", "gemini": "gemini-3.8-flash", "local": GRID_MODEL}


def ask(endpoint, conversation=None, on_tokens=lambda _: None):
    async def once():
        provider = await open_provider(endpoint)
        try:
            return await provider.ask(conversation or Conversation([UserMessage("Do the task")]), on_tokens)
        finally:
            await provider.close()

    return asyncio.run(once())
