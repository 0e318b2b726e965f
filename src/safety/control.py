"""The local socket to the running app: one JSON object a line. It can ask and stop, and can never give consent."""

import contextlib
import json
import os
import socket
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from safety.private_files import make_private_folder, try_lock

Message = dict[str, Any]

ANSWER_TIME_S = 5.0
_SOCKET_NAME = "control.sock"
_MAX_PATH_BYTES = 100
_MAX_LINE_BYTES = 4 << 20


@contextlib.contextmanager
def _address(folder: Path) -> Iterator[str]:
    path = folder / _SOCKET_NAME
    if len(bytes(path)) <= _MAX_PATH_BYTES:
        yield str(path)
        return
    # A socket's address is far shorter than a path may be.
    handle = os.open(folder, os.O_RDONLY)
    try:
        yield f"/proc/self/fd/{handle}/{_SOCKET_NAME}"
    finally:
        os.close(handle)


class Peer:
    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._lines = connection.makefile("rb")

    def send(self, message: Message) -> None:
        """A peer that has gone shows in receive()."""
        with contextlib.suppress(OSError):
            self._socket.sendall(json.dumps(message).encode() + b"\n")

    def receive(self, seconds: float | None = ANSWER_TIME_S) -> Message | None:
        """None if the peer has gone, is silent, or speaks nonsense."""
        try:
            self._socket.settimeout(seconds)
            message = json.loads(self._lines.readline(_MAX_LINE_BYTES))
        except (OSError, ValueError):
            return None
        return message if isinstance(message, dict) else None

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._lines.close()
        self._socket.close()


def connect(folder: Path) -> Peer | None:
    """None if no app is running."""
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(ANSWER_TIME_S)
    try:
        with _address(folder) as address:
            connection.connect(address)
    except (FileNotFoundError, ConnectionRefusedError):
        connection.close()
        return None
    return Peer(connection)


class AlreadyRunning(Exception):
    pass


class Server:
    """Being the server is being the single instance. Each peer has a thread, so a stop needs no window to be awake."""

    def __init__(self, folder: Path) -> None:
        self._path = make_private_folder(folder) / _SOCKET_NAME
        if not (lock := try_lock(folder / "instance.lock")):
            raise AlreadyRunning
        self._lock = lock
        self._path.unlink(missing_ok=True)
        self._socket = socket.socket(socket.AF_UNIX)
        with _address(folder) as address:
            self._socket.bind(address)
        self._socket.listen()

    def serve(self, handle: Callable[[Message, Peer], None]) -> None:
        def answer(peer: Peer) -> None:
            with contextlib.closing(peer):
                if message := peer.receive():
                    handle(message, peer)

        def accept() -> None:
            with contextlib.suppress(OSError):
                while True:
                    threading.Thread(target=answer, args=(Peer(self._socket.accept()[0]),), daemon=True).start()

        threading.Thread(target=accept, name="control", daemon=True).start()

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
        self._lock.close()
