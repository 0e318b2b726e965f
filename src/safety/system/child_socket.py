"""Starts a child process with one end of a socket pair, and takes that end up in the child."""

import asyncio
import contextlib
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from safety.system import child_processes

_CLOSING_S = 1.0


async def launch(
    module: str,
    childs_end: socket.socket,
    environment: dict[str, str] | None,
    inherited: Sequence[int],
    *,
    is_urgent: bool = True,
) -> asyncio.subprocess.Process:
    """Signals from the terminal, such as Ctrl+C, do not reach the child. `inherited` are file descriptors."""
    command = child_processes.command(module)
    environment = environment or child_processes.environment()
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        if is_urgent:  # Windows removes an input hook that is slow to answer
            flags |= subprocess.HIGH_PRIORITY_CLASS
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment,
            creationflags=flags,
        )
        assert process.stdin
        # A socket is not reliably inherited there. This copy works in that one process.
        process.stdin.write(childs_end.share(process.pid))
        process.stdin.close()
        return process
    return await asyncio.create_subprocess_exec(
        *command,
        stdin=childs_end.fileno(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=environment,
        start_new_session=True,
        pass_fds=inherited,
    )


def open_in_child() -> socket.socket:
    if sys.platform == "win32":
        end = socket.fromshare(sys.stdin.buffer.read())
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return end
    return socket.socket(fileno=sys.stdin.fileno())


def close_in_child(end: socket.socket) -> None:
    """On Windows the pair is TCP, where closing with a message unread throws away what was last sent, too."""
    with end, contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_WR)
        if sys.platform == "win32":
            end.settimeout(_CLOSING_S)
            while end.recv(1 << 20):
                pass


async def serve_unix_socket(
    accept: Callable[[asyncio.StreamReader, asyncio.StreamWriter], None], file: Path
) -> asyncio.Server:
    """For children that can reach no port, as in a sandbox."""
    if sys.platform == "win32":
        raise NotImplementedError
    return await asyncio.start_unix_server(accept, file)
