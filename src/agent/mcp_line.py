"""The bridge's end of the local line to the app: one call at a time, each answered once."""

import asyncio
import contextlib
import json
import threading
from collections.abc import Callable
from typing import Any

from safety.control import Message, Peer
from safety.errors import HandrailError

_MAX_CALL_BYTES = 1 << 20
_LOST = "Handrail was closed during this call, which may have happened in part. Tell the person."


class AppLine:
    """`connect` is given the client's name. It may block while the app starts, and raises a HandrailError."""

    def __init__(self, connect: Callable[[str], Peer]) -> None:
        self._connect = connect
        self._peer: Peer | None = None
        self._heard: asyncio.Queue[Message | None] = asyncio.Queue()
        self._turn = asyncio.Lock()
        self._is_answer_due = False
        self._seen: str | None = None

    async def call(self, client: str, name: str, fields: Any, tell: Callable[[str], None]) -> Message:
        # A call that was sent along with a screenshot was planned without it.
        call = {"call": name, "fields": fields, "seen": self._seen}
        if len(json.dumps(call)) > _MAX_CALL_BYTES:
            raise HandrailError("These arguments are far too long. Send the text in parts.")
        async with self._turn:
            if self._is_answer_due:  # to a cancelled call
                with contextlib.suppress(HandrailError):
                    await self._answer(tell)
            peer = self._peer or await self._open(client)
            self._is_answer_due = True
            peer.send(call)
            try:
                answer = await self._answer(tell)
            except BaseException:
                peer.send({"cancel": True})
                raise
        self._seen = answer.get("look", self._seen)
        return answer

    def close(self) -> None:
        if self._peer:
            self._peer.close()

    async def _answer(self, tell: Callable[[str], None]) -> Message:
        while (message := await self._heard.get()) and "progress" in message:
            tell(message["progress"])
        self._is_answer_due = False
        if not message or "text" not in message:
            raise HandrailError(_LOST)
        return message

    async def _open(self, client: str) -> Peer:
        loop = asyncio.get_running_loop()
        self._peer = peer = await asyncio.to_thread(self._connect, client)
        self._heard = heard = asyncio.Queue[Message | None]()

        def hung_up() -> None:
            self._peer = None
            heard.put_nowait(None)

        def listen() -> None:
            with contextlib.closing(peer), contextlib.suppress(RuntimeError):  # the loop has closed
                while message := peer.receive(seconds=None):
                    loop.call_soon_threadsafe(heard.put_nowait, message)
                loop.call_soon_threadsafe(hung_up)

        threading.Thread(target=listen, daemon=True).start()
        return peer
