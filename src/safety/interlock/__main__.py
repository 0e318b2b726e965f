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
from safety.system.clocks import seconds_with_sleep

_HOTKEY_QUIET_S = 2.0
_HOTKEY_KEPT_AT_MOST_S = 30.0
_POLL_S = 0.01


def _serve(channel: Channel, setup: Setup) -> HotkeyGrab | None:
    """Returns once all is let go: with the hotkey's grab, if the hotkey was the stop."""
    devices = desktop.open_devices(setup.own_window, setup.monitor if setup.uses_helper else None)
    # By this clock the computer's sleep is a silence, and so stops the agent.
    interlock = Interlock(
        setup, devices, channel.send, seconds_with_sleep, processes.parents_processor_s, channel.is_cancelling
    )
    for number in child_processes.ENDING_SIGNALS:
        signal.signal(number, lambda *_: setattr(channel, "is_open", False))
    try:
        while not interlock.stopped:
            select.select([channel.socket.fileno(), devices.watcher.fileno()], [], [], interlock.step())
            channel.flush()
            messages = channel.receive()
            if not channel.is_open:
                break
            for message in messages:
                interlock.receive(message)
    except DesktopError as error:
        channel.send(Failed(str(error)))  # ahead of the stop, which gives no reason
    finally:
        interlock.stop("watchdog")
        devices.injector.close()
    return devices.hotkey_grab if interlock.stop_reason == "hotkey" else None


def _keep_hotkey(grab: HotkeyGrab) -> None:
    """Somebody in a hurry holds the hotkey down or presses it again, and that must reach no program either."""
    began = seconds_with_sleep()
    last_used = began
    with contextlib.suppress(DesktopError):
        while seconds_with_sleep() < min(last_used + _HOTKEY_QUIET_S, began + _HOTKEY_KEPT_AT_MOST_S):
            if grab.is_in_use():
                last_used = seconds_with_sleep()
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
    channel = Channel()
    messages: list[object] = []
    while channel.is_open and not messages:
        select.select([channel.socket], [], [])
        messages = channel.receive()
    hotkey_grab = None
    try:
        match messages:
            case [Setup() as setup, *_] if channel.is_open:
                hotkey_grab = _serve(channel, setup)
            case [HeldInput() as held_input]:
                _recover(held_input)
            case _:
                return 1
        channel.send(AllReleased())
    except DesktopError as error:
        channel.send(Failed(str(error)))
        return 1
    finally:
        channel.close()
    if hotkey_grab:
        _keep_hotkey(hotkey_grab)
    return 0


if __name__ == "__main__":
    sys.exit(main())
