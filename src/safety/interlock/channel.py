"""The interlock's end of its socket to the main process, and how its process is started with it."""

import asyncio
import contextlib
import socket
from collections.abc import Sequence

from safety.interlock.messages import CancelInput
from safety.system import child_socket
from safety.system.pickled_messages import Decoder, encode

READ_BYTES = 1 << 20
_CHUNK_BYTES = 1 << 16  # small enough to allocate before every key


async def launch_interlock(
    far_end: socket.socket, environment: dict[str, str] | None = None, passing: Sequence[int] = ()
) -> asyncio.subprocess.Process:
    return await child_socket.launch("safety.interlock", far_end, environment, passing)


class Channel:
    """The interlock's end of the socket. It never blocks, since a frozen main process must not freeze it too."""

    def __init__(self) -> None:
        self.socket = child_socket.open_in_child()
        self.socket.setblocking(False)
        self._decoder = Decoder()
        self._unsent = bytearray()
        self._unread: list[object] = []
        self.is_open = True

    def send(self, message: object) -> None:
        self._unsent += encode(message)
        self.flush()

    def flush(self) -> None:
        with contextlib.suppress(BlockingIOError, ConnectionError):
            if self._unsent:
                del self._unsent[: self.socket.send(self._unsent)]

    def receive(self) -> list[object]:
        """All that has come, so that a hang-up is seen before the messages ahead of it are acted on."""
        self._read()
        messages = self._unread
        self._unread = []
        return messages

    def is_cancelling(self) -> bool:
        """Whether a stop or a pause has come that receive() has yet to return."""
        self._read()
        return not self.is_open or CancelInput() in self._unread

    def _read(self) -> None:
        try:
            while data := self.socket.recv(_CHUNK_BYTES):
                self._unread += self._decoder.feed(data)
        except BlockingIOError:
            return
        except ConnectionError:
            pass
        self.is_open = False

    def close(self) -> None:
        child_socket.close_in_child(self.socket)
