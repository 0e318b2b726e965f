"""The interlock process. Its standard input is the socket to the main process; it exits 0 once all is let go."""

import contextlib
import select
import signal
import socket
import sys
import time

from safety import desktop
from safety.errors import DesktopError
from safety.interlock.core import Interlock
from safety.interlock.messages import Decoder, Failed, Leftovers, Setup, encode

_READ_BYTES = 1 << 20


class _Line:
    """Never blocks on sending: a frozen main process must not freeze the interlock with it."""

    def __init__(self) -> None:
        self.socket = socket.socket(fileno=sys.stdin.fileno())
        self._decoder = Decoder()
        self._unsent = bytearray()
        self.is_open = True

    def send(self, message: object) -> None:
        self._unsent += encode(message)
        self.flush()

    def flush(self) -> None:
        with contextlib.suppress(BlockingIOError, ConnectionError):
            if self._unsent:
                del self._unsent[: self.socket.send(self._unsent, socket.MSG_DONTWAIT)]

    def receive(self) -> list[object]:
        """All that has come, so that a hang-up is seen before the messages ahead of it are acted on."""
        messages = []
        try:
            while data := self.socket.recv(_READ_BYTES, socket.MSG_DONTWAIT):
                messages += self._decoder.feed(data)
        except BlockingIOError:
            return messages
        except ConnectionError:
            pass
        self.is_open = False
        return messages


def _serve(line: _Line, setup: Setup) -> None:
    devices = desktop.open_devices(setup.own_window)
    interlock = Interlock(setup, devices, line.send, time.monotonic)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: setattr(line, "is_open", False))
    try:
        while not interlock.stopped:
            select.select([line.socket.fileno(), devices.watcher.fileno()], [], [], interlock.step())
            line.flush()
            messages = line.receive()
            if not line.is_open:
                break
            for message in messages:
                interlock.receive(message)
    finally:
        interlock.stop("watchdog")
        devices.injector.close()


def _recover(leftovers: Leftovers) -> None:
    injector = desktop.open_devices(None).injector
    if leftovers.drag_origin:
        injector.move(leftovers.drag_origin)
    injector.recover(leftovers.injector)
    injector.close()


def main() -> None:
    line = _Line()
    messages: list[object] = []
    while line.is_open and not messages:
        select.select([line.socket], [], [])
        messages = line.receive()
    try:
        match messages:
            case [Setup() as setup, *_] if line.is_open:
                _serve(line, setup)
            case [Leftovers() as leftovers]:
                _recover(leftovers)
    except DesktopError as error:
        line.send(Failed(str(error)))


if __name__ == "__main__":
    main()
