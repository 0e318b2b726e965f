"""The interlock process. It exits 0 once all is let go."""

import select
import signal
import sys
import time

from safety import children, desktop
from safety.errors import DesktopError
from safety.interlock.core import Interlock
from safety.interlock.line import Line
from safety.interlock.messages import Failed, Leftovers, Setup


def _now() -> float:
    """It runs on while the computer sleeps, so that a sleep is a silence and stops the agent."""
    if sys.platform == "win32":
        return time.monotonic()
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def _serve(line: Line, setup: Setup) -> None:
    devices = desktop.open_devices(setup.own_window)
    interlock = Interlock(setup, devices, line.send, _now)
    for number in children.ENDING_SIGNALS:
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
    except DesktopError as error:
        line.send(Failed(str(error)))  # ahead of the stop, which gives no reason
    finally:
        interlock.stop("watchdog")
        devices.injector.close()


def _recover(leftovers: Leftovers) -> None:
    if desktop.is_wayland():
        return  # the compositor lets go for an interlock that is gone
    injector = desktop.open_devices(None).injector
    if leftovers.drag_origin:
        injector.move(leftovers.drag_origin)
    injector.recover(leftovers.injector)
    injector.close()


def main() -> None:
    line = Line()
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
    finally:
        line.part()


if __name__ == "__main__":
    main()
