"""Tries whether a model can call tools. Nothing of the desktop is sent, and nothing that it asks for is done."""

import asyncio

from agent.conversation import Conversation, UserMessage
from agent.provider import ModelError, TransientError
from agent.providers.endpoint import Endpoint, open_provider
from safety.geometry import Size

_TASK = "Take a screenshot now, by calling your tool."
_SCREEN = Size(1280, 720)
_TRIES = 2  # a model that can call tools may still choose words once
_TIMEOUT_S = 120  # the server may have to load the model first


async def calls_tools(endpoint: Endpoint) -> bool:
    """Sends the prompt and the tools of a real session. Raises a HandrailError if the model does not reply."""
    provider = await open_provider(endpoint)
    try:
        async with asyncio.timeout(_TIMEOUT_S):
            for _ in range(_TRIES):
                reply = await provider.ask(Conversation([UserMessage(_TASK)], screen=_SCREEN), lambda _: None)
                if reply.calls and not reply.calls[0].fault:
                    return True
    except TransientError as fault:
        raise ModelError(f"{fault}. {fault.advice}") from None
    except TimeoutError:
        raise ModelError(f"The model did not reply within {_TIMEOUT_S} s. Try again once it has loaded.") from None
    finally:
        await provider.close()
    return False
