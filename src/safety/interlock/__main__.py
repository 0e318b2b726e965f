"""The interlock process. It says AllReleased, and exits 0, only if all of the agent's keys and buttons are up."""

import contextlib
import select
import signal
import sys
import time

from safety import desktop
from safety.desktop.protocols import HotkeyGrab
from safety.errors import DesktopError
from safety.interlock.channel import Channel
from safety.interlock.core import Interlock
from safety.interlock.messages import AllReleased, Failed, HeldInput, Setup
from safety.system import child_processes, processes

_HOTKEY_QUIET_S = 2.0
_HOTKEY_KEPT_AT_MOST_S = 30.0
_POLL_S = 0.01


def _now() -> float:
    """It runs on while the computer sleeps, so that a sleep is a silence and stops the agent."""
    if sys.platform == "win32":
        return time.monotonic()
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def _serve(line: Channel, setup: Setup) -> HotkeyGrab | None:
    """Returns once all is let go: with the hotkey's grab, if the hotkey was the stop."""
    devices = desktop.open_devices(setup.own_window)
    interlock = Interlock(setup, devices, line.send, _now, processes.parents_processor_s)
    for number in child_processes.ENDING_SIGNALS:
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
    return devices.hotkey_grab if interlock.stop_reason == "hotkey" else None


def _keep_hotkey(grab: HotkeyGrab) -> None:
    """Somebody in a hurry holds the hotkey down or presses it again, and that must reach no program either."""
    began = last_used = _now()
    with contextlib.suppress(DesktopError):
        while _now() < min(last_used + _HOTKEY_QUIET_S, began + _HOTKEY_KEPT_AT_MOST_S):
            if grab.is_in_use():
                last_used = _now()
            time.sleep(_POLL_S)


def _recover(held_input: HeldInput) -> None:
    if desktop.is_wayland():
        return  # the compositor lets go for an interlock that is gone
    injector = desktop.open_devices(None).injector
    if held_input.drag_origin:
        injector.move(held_input.drag_origin)
    injector.recover(held_input.injector)
    injector.close()


def main() -> int:
    line = Channel()
    messages: list[object] = []
    while line.is_open and not messages:
        select.select([line.socket], [], [])
        messages = line.receive()
    hotkey_grab = None
    try:
        match messages:
            case [Setup() as setup, *_] if line.is_open:
                hotkey_grab = _serve(line, setup)
            case [HeldInput() as held_input]:
                _recover(held_input)
            case _:
                return 1
        line.send(AllReleased())
    except DesktopError as error:
        line.send(Failed(str(error)))
        return 1
    finally:
        line.part()
    if hotkey_grab:
        _keep_hotkey(hotkey_grab)
    return 0


if __name__ == "__main__":
    sys.exit(main())
