"""Where the hotkey is the desktop's to give, no session starts until the person has pressed it and it has arrived."""

import asyncio
from typing import Protocol, runtime_checkable

from safety.errors import DesktopError
from safety.interlock.client import InterlockClient
from safety.interlock.messages import AwaitHotkey, BindHotkey


@runtime_checkable
class StopTrialUI(Protocol):
    async def try_stop(self, *, is_bound: bool) -> bool:
        """Asks for the hotkey, until this is cancelled. True if it came as `handrail stop`, False if they give up."""


async def passes(interlock: InterlockClient, host: object) -> bool:
    if not isinstance(host, StopTrialUI):
        raise DesktopError("On Wayland the stop hotkey must be tried first, and there is no window to ask for that in.")
    is_bound = await interlock.obtain(BindHotkey())
    ways = [asyncio.create_task(host.try_stop(is_bound=is_bound))]
    if is_bound:
        ways.append(asyncio.create_task(interlock.obtain(AwaitHotkey())))
    try:
        done, _ = await asyncio.wait(ways, return_when=asyncio.FIRST_COMPLETED)
        return done.pop().result()
    finally:
        for way in ways:
            way.cancel()
        await asyncio.wait(ways)
