"""A provider's process. Its first message is the endpoint, with the key. It ends when its socket closes."""

import asyncio
import gc
import os
import pickle
from dataclasses import replace

from agent.conversation import Conversation, Reply, Turn
from agent.providers.endpoint import Endpoint, create_provider
from agent.providers.process.messages import Ask, Cancel, Complete, Failure, Heartbeat, ListModels, Outcome
from safety.system import child_socket, pickled_messages

_HEARTBEAT_S = 1


class ProviderService:
    """Answers one request at a time, and keeps a copy of the conversation's turns between them."""

    def __init__(self, endpoint: Endpoint, writer: asyncio.StreamWriter) -> None:
        self._provider = create_provider(endpoint)
        self._writer = writer
        self._turns: dict[int, Turn] = {}
        self._open_checks: list[str] = []

    async def serve(self, reader: asyncio.StreamReader) -> None:
        running: list[asyncio.Task[object]] = []
        while request := await pickled_messages.receive(reader):
            if isinstance(request, Cancel):
                running[0].cancel()
                continue
            if isinstance(request, Ask):  # at once, since a task can be cancelled before it has begun
                self._turns |= {place: _unpacked(turn) for place, turn in request.changed_turns.items()}
            self._open_checks = []
            answering = asyncio.create_task(self._answer(request))
            running = [answering, asyncio.create_task(self._report_on(answering))]

    async def _answer(self, request: object) -> object:
        if isinstance(request, ListModels):
            return await self._provider.list_models()
        if isinstance(request, Complete):
            return await self._provider.complete(request.instructions, request.text)
        assert isinstance(request, Ask)
        turns = [self._turns[place] for place in range(request.turn_count)]
        conversation = Conversation(
            turns, screen=request.screen, tool_groups=request.tool_groups, open_checks=self._open_checks
        )
        return _packed(
            await self._provider.ask(conversation, lambda tokens: pickled_messages.send(self._writer, tokens))
        )

    async def _report_on(self, answering: asyncio.Task[object]) -> None:
        while not answering.done():
            pickled_messages.send(self._writer, Heartbeat())
            await asyncio.wait([answering], timeout=_HEARTBEAT_S)
        try:
            pickled_messages.send(self._writer, Outcome(None if answering.cancelled() else answering.result()))
        except Exception as error:
            pickled_messages.send(self._writer, Outcome(None, Failure.of(error), self._open_checks))


def _packed(reply: Reply) -> Reply:
    """The provider's own form may be made of its SDK's classes, which the app must not have to import."""
    return replace(reply, as_received=pickle.dumps(reply.as_received))


def _unpacked(turn: Turn) -> Turn:
    return replace(turn, as_received=pickle.loads(turn.as_received)) if isinstance(turn, Reply) else turn


async def main() -> None:
    reader, writer = await asyncio.open_connection(sock=child_socket.open_in_child())
    if not isinstance(endpoint := await pickled_messages.receive(reader), Endpoint):
        return
    gc.disable()  # an SDK makes a great many objects as it loads, and all of them stay
    try:
        service = ProviderService(endpoint, writer)
    except Exception as error:
        pickled_messages.send(writer, Outcome(failure=Failure.of(error)))
        await pickled_messages.receive(reader)
        return
    gc.freeze()
    gc.enable()
    pickled_messages.send(writer, Outcome())
    await service.serve(reader)
    os._exit(0)  # an orderly exit would wait for a look-up of the host's name


if __name__ == "__main__":
    asyncio.run(main())
