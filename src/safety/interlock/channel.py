"""The interlock's end of the line: how its process is started with it, and how it is read."""

import asyncio
import contextlib
import socket
import subprocess
import sys
from collections.abc import Sequence

from safety.interlock.messages import Decoder, encode
from safety.system import child_processes

READ_BYTES = 1 << 20
_PARTING_S = 1.0


async def launch_with(
    line: socket.socket, environment: dict[str, str] | None = None, passing: Sequence[int] = ()
) -> asyncio.subprocess.Process:
    command = child_processes.command("safety.interlock")
    nowhere = subprocess.DEVNULL
    if sys.platform == "win32":
        # Ctrl+C and closing the terminal must not reach it, and Windows removes a hook that is slow to answer.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.HIGH_PRIORITY_CLASS
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=subprocess.PIPE,
            stdout=nowhere,
            stderr=nowhere,
            env=child_processes.environment(),
            creationflags=flags,
        )
        assert process.stdin
        # A socket is not reliably inherited there. This copy works in that one process.
        process.stdin.write(line.share(process.pid))
        process.stdin.close()
        return process
    # Ctrl+C and Ctrl+Z in the terminal must not reach it.
    return await asyncio.create_subprocess_exec(
        *command,
        stdin=line.fileno(),
        stdout=nowhere,
        stderr=nowhere,
        env=environment or child_processes.environment(),
        start_new_session=True,
        pass_fds=passing,
    )


class Channel:
    """Never blocks on sending: a frozen main process must not freeze the interlock with it."""

    def __init__(self) -> None:
        if sys.platform == "win32":
            self.socket = socket.fromshare(sys.stdin.buffer.read())
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        else:
            self.socket = socket.socket(fileno=sys.stdin.fileno())
        self.socket.setblocking(False)
        self._decoder = Decoder()
        self._unsent = bytearray()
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
        messages = []
        try:
            while data := self.socket.recv(READ_BYTES):
                messages += self._decoder.feed(data)
        except BlockingIOError:
            return messages
        except ConnectionError:
            pass
        self.is_open = False
        return messages

    def part(self) -> None:
        """On Windows the line is TCP, where leaving with a message unread throws away the reason for the stop too."""
        with self.socket, contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)
            if sys.platform == "win32":
                self.socket.settimeout(_PARTING_S)
                while self.socket.recv(READ_BYTES):
                    pass
