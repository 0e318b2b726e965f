"""Keeps garbage collections short during a session.

A full collection holds every thread up, the Qt thread too, since it walks all that has been imported.
"""

import asyncio
import contextlib
import gc
from collections.abc import AsyncIterator

from safety.guard.agent_handle import AgentHandle, Work

_POLL_S = 0.2
_NEVER = 2**30


def with_short_collections(work: Work) -> Work:
    async def wrapped(handle: AgentHandle) -> str:
        async with _short_collections(handle):
            return await work(handle)

    return wrapped


@contextlib.asynccontextmanager
async def _short_collections(handle: AgentHandle) -> AsyncIterator[None]:
    """Puts off full collections until the first step, by when all has loaded, and then freezes what there is."""
    usual = gc.get_threshold()

    async def leave_out_what_has_loaded() -> None:
        while not handle.steps:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_S)
        gc.freeze()
        gc.set_threshold(*usual)

    gc.set_threshold(usual[0], usual[1], _NEVER)
    waiting = asyncio.create_task(leave_out_what_has_loaded())
    try:
        yield
    finally:
        waiting.cancel()
        gc.set_threshold(*usual)
        gc.unfreeze()
