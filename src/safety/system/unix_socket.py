"""The local socket on Linux and macOS. It lies in a folder that only this user can enter."""

import contextlib
import os
import socket
import sys
from collections.abc import Iterator
from pathlib import Path

assert sys.platform != "win32"

_SOCKET_NAME = "control.sock"
_MAX_PATH_BYTES = 100


@contextlib.contextmanager
def _address(folder: Path) -> Iterator[str]:
    path = folder / _SOCKET_NAME
    if len(bytes(path)) <= _MAX_PATH_BYTES:
        yield str(path)
    # A socket's address is far shorter than a path may be.
    elif sys.platform == "linux":
        handle = os.open(folder, os.O_RDONLY)
        try:
            yield f"/proc/self/fd/{handle}/{_SOCKET_NAME}"
        finally:
            os.close(handle)
    else:
        import tempfile  # only here, for the sake of `handrail stop`

        with tempfile.TemporaryDirectory() as short:
            Path(short, "run").symlink_to(folder)
            yield f"{short}/run/{_SOCKET_NAME}"


class Connection:
    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._lines = connection.makefile("rb")

    def write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def read_line(self, most_bytes: int, seconds: float | None) -> bytes:
        self._socket.settimeout(seconds)
        return self._lines.readline(most_bytes)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._lines.close()
        self._socket.close()


def connect(folder: Path, seconds: float) -> Connection | None:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(seconds)
    try:
        with _address(folder) as address:
            connection.connect(address)
    except (FileNotFoundError, ConnectionRefusedError):
        connection.close()
        return None
    except OSError:
        connection.close()
        raise
    return Connection(connection)


class Listener:
    def __init__(self, folder: Path) -> None:
        self._path = folder / _SOCKET_NAME
        self._path.unlink(missing_ok=True)
        self._socket = socket.socket(socket.AF_UNIX)
        with _address(folder) as address:
            self._socket.bind(address)
        self._socket.listen()

    def accept(self) -> Connection:
        """Raises OSError once it is closed."""
        return Connection(self._socket.accept()[0])

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # Linux needs this to end accept(), and macOS refuses it
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
