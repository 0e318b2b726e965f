"""The app's end of a provider's process."""

import asyncio
import contextlib
import os
import socket
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any

from agent.conversation import Conversation, Reply, Results, Turn
from agent.provider import ModelError, Tokens
from agent.providers.endpoint import Endpoint, no_keyring
from agent.providers.process.messages import Ask, Cancel, Complete, ListModels, Outcome
from safety.system import child_processes, child_socket, pickled_messages

LOADING_S = 120  # a virus scanner may read each of the SDK's files first
SILENCE_S = 20
CANCELLING_S = 0.5
LOST = "The part of Handrail that talks to the model has stopped working. Try again."
NOT_STARTED = "The part of Handrail that talks to the model did not start. Quit Handrail, and open it again."


async def launch(childs_end: socket.socket) -> asyncio.subprocess.Process:
    """It gets the app's environment, which may name certificates to trust, and from which the keys have been taken."""
    environment = dict(os.environ) | child_processes.environment()
    return await child_socket.launch("agent.providers.process", childs_end, environment, (), is_urgent=False)


class ProviderProcess:
    """A provider in a child process. If that dies or falls silent, this and every later request is a ModelError."""

    def __init__(self, process: asyncio.subprocess.Process, reader: asyncio.StreamReader, writer: asyncio.StreamWriter):
        self._process = process
        self._reader = reader
        self._writer = writer
        self._inbox: asyncio.Queue[object] = asyncio.Queue()
        self._reading = asyncio.create_task(self._read())  # apart, so that a cancellation splits no message
        self._turn = asyncio.Lock()
        self._sent_turns: dict[int, Turn] = {}
        self._loading: Outcome | None = None
        self._is_lost = False

    async def wait_until_loaded(self) -> None:
        """Raises what has kept the provider from opening."""
        async with self._turn:
            self._loading = self._loading or await self._outcome(LOADING_S)
        _value_of(self._loading)

    async def ask(self, conversation: Conversation, on_tokens: Callable[[Tokens], None]) -> Reply:
        await self.wait_until_loaded()
        async with self._turn:
            turns = conversation.turns
            request = Ask(self._take_changes(turns), len(turns), conversation.screen, conversation.tool_groups)
            outcome = await self._exchange(request, on_tokens)
        conversation.open_checks += outcome.open_checks
        reply: Reply = _value_of(outcome)
        return reply

    async def complete(self, instructions: str, text: str) -> tuple[str, Tokens]:
        """One reply in words, with no tool and no history. Raises a ModelError."""
        words, tokens = await self._request(Complete(instructions, text))
        return words, tokens

    async def list_models(self) -> list[str]:
        return list(await self._request(ListModels()))

    async def close(self) -> None:
        self._kill()
        self._reading.cancel()
        self._writer.transport.abort()
        await self._process.wait()

    async def _request(self, request: object) -> Any:
        await self.wait_until_loaded()
        async with self._turn:
            return _value_of(await self._exchange(request, lambda _: None))

    def _take_changes(self, turns: list[Turn]) -> dict[int, Turn]:
        """The turns that are new or pruned. Results are copied, since pruning changes them in place."""
        changed = {
            place: Results(dict(turn.by_call)) if isinstance(turn, Results) else turn
            for place, turn in enumerate(turns)
            if turn != self._sent_turns.get(place)
        }
        self._sent_turns |= changed
        return changed

    async def _exchange(self, request: object, on_tokens: Callable[[Tokens], None]) -> Outcome:
        if self._is_lost:
            raise ModelError(LOST)
        pickled_messages.send(self._writer, request)
        try:
            return await self._outcome(SILENCE_S, on_tokens)
        except asyncio.CancelledError:
            await self._cancel(on_tokens)
            raise
        except Exception:  # or the next request would get this one's outcome
            self._kill()
            raise

    async def _cancel(self, on_tokens: Callable[[Tokens], None]) -> None:
        """Hears what the broken-off request has cost. A process that does not end it in time is killed."""
        has_ended = False
        try:
            pickled_messages.send(self._writer, Cancel())
            with contextlib.suppress(TimeoutError, ModelError):
                async with asyncio.timeout(CANCELLING_S):
                    await self._outcome(SILENCE_S, on_tokens)
                has_ended = True
        finally:
            if not has_ended:
                self._kill()

    async def _outcome(self, silence_s: float, on_tokens: Callable[[Tokens], None] = lambda _: None) -> Outcome:
        while not self._is_lost:
            try:
                async with asyncio.timeout(silence_s):
                    message = await self._inbox.get()
            except TimeoutError:
                message = None
            if isinstance(message, Outcome):
                return message
            if isinstance(message, Tokens):
                on_tokens(message)
            elif message is None:
                self._kill()
        raise ModelError(LOST)

    async def _read(self) -> None:
        try:
            while (message := await pickled_messages.receive(self._reader)) is not None:
                self._inbox.put_nowait(message)
        finally:
            self._inbox.put_nowait(None)

    def _kill(self) -> None:
        self._is_lost = True
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()


def _value_of(outcome: Outcome) -> Any:
    if outcome.failure:
        raise outcome.failure.as_error()
    return outcome.value


@contextlib.asynccontextmanager
async def provider_process(endpoint: Endpoint) -> AsyncIterator[ProviderProcess]:
    """Starts the process, which goes on to load the SDK meanwhile. The key reaches it through the socket alone."""
    whole = replace(await asyncio.to_thread(endpoint.with_saved_secrets), read_keyring=no_keyring)
    own_end, childs_end = socket.socketpair()
    with childs_end:
        reader, writer = await asyncio.open_connection(sock=own_end)
        try:
            provider = ProviderProcess(await launch(childs_end), reader, writer)
        except BaseException as error:
            writer.close()
            if isinstance(error, OSError):
                raise ModelError(NOT_STARTED) from None
            raise
    try:
        pickled_messages.send(writer, whole)
        yield provider
    finally:
        await provider.close()


async def list_models(endpoint: Endpoint) -> list[str]:
    """Costs nothing, and so tests the address and the key. Raises a HandrailError."""
    async with provider_process(endpoint) as provider:
        return await provider.list_models()
