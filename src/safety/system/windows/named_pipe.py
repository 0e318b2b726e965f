"""The local socket on Windows: a named pipe that only this user can open, and only from this computer."""

import contextlib
import secrets
import sys
import threading
import time
from pathlib import Path

assert sys.platform == "win32"

import _winapi

from safety.system.windows import security

# The name is random and kept in the private folder, so that nobody can take it first.
_NAME_FILE = "control.pipe"
_BUFFER_BYTES = 1 << 16
_REJECT_REMOTE_CLIENTS = 8
_WITHOUT_IMPERSONATION = 0x00100000  # SECURITY_SQOS_PRESENT, at the anonymous level
_WRITING_S = 5.0
_SLICE_MS = 100  # between looks at the deadline, at close() and at Ctrl+C


class _End:
    def __init__(self, handle: int) -> None:
        self.handle = handle
        self.closed = threading.Event()

    def finish(self, operation: "_winapi.Overlapped", deadline: float | None) -> None:
        try:
            while _winapi.WaitForSingleObject(operation.event, _SLICE_MS) == _winapi.WAIT_TIMEOUT:
                if self.closed.is_set() or (deadline is not None and time.monotonic() > deadline):
                    raise TimeoutError
        except BaseException:
            operation.cancel()
            with contextlib.suppress(OSError):
                operation.GetOverlappedResult(True)
            raise
        if error := operation.GetOverlappedResult(True)[1]:
            raise OSError(None, "The pipe failed.", None, error)

    def close(self) -> None:
        if not self.closed.is_set():
            self.closed.set()
            _winapi.CloseHandle(self.handle)


class Connection(_End):
    def __init__(self, handle: int) -> None:
        super().__init__(handle)
        self._unread = b""

    def write(self, data: bytes) -> None:
        if not self.closed.is_set():
            self.finish(_winapi.WriteFile(self.handle, data, overlapped=True)[0], time.monotonic() + _WRITING_S)

    def read_line(self, most_bytes: int, seconds: float | None) -> bytes:
        deadline = None if seconds is None else time.monotonic() + seconds
        while b"\n" not in self._unread and len(self._unread) < most_bytes and not self.closed.is_set():
            reading = _winapi.ReadFile(self.handle, _BUFFER_BYTES, overlapped=True)[0]
            self.finish(reading, deadline)
            self._unread += reading.getbuffer() or b""
        line, _, self._unread = self._unread.partition(b"\n")
        return line


def connect(folder: Path, seconds: float) -> Connection | None:
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    flags = _winapi.FILE_FLAG_OVERLAPPED | _WITHOUT_IMPERSONATION
    deadline = time.monotonic() + seconds
    while True:
        try:
            if not (name := (folder / _NAME_FILE).read_text("ascii")):  # the app is just starting
                return None
            line = Connection(_winapi.CreateFile(name, access, 0, 0, _winapi.OPEN_EXISTING, flags, 0))
            break
        except FileNotFoundError:
            return None
        except OSError as error:
            if error.winerror != _winapi.ERROR_PIPE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    # After a crash the name is free, and another user's pipe must not be handed a task and a key.
    if security.is_this_users(line.handle):
        return line
    line.close()
    return None


class Listener:
    def __init__(self, folder: Path) -> None:
        self._name_file = folder / _NAME_FILE
        self._name = rf"\\.\pipe\handrail-{secrets.token_hex(16)}"
        self._changing = threading.Lock()
        self._waiting = self._new_end(_winapi.FILE_FLAG_FIRST_PIPE_INSTANCE)
        self._name_file.write_text(self._name, "ascii")

    def accept(self) -> Connection:
        """Raises OSError once it is closed."""
        line = self._waiting
        # A client that has already left shows in the first read.
        with contextlib.suppress(OSError):
            line.finish(_winapi.ConnectNamedPipe(line.handle, overlapped=True), None)
        with self._changing:
            if line.closed.is_set():
                raise ConnectionAbortedError
            self._waiting = self._new_end(0)
        return line

    def close(self) -> None:
        with self._changing:
            self._waiting.close()
        with contextlib.suppress(OSError):  # a client may be reading it
            self._name_file.unlink()

    def _new_end(self, flags: int) -> Connection:
        mode = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED | flags
        sizes = (_winapi.PIPE_UNLIMITED_INSTANCES, _BUFFER_BYTES, _BUFFER_BYTES)
        with security.for_this_user() as attributes:
            return Connection(_winapi.CreateNamedPipe(self._name, mode, _REJECT_REMOTE_CLIENTS, *sizes, 0, attributes))
