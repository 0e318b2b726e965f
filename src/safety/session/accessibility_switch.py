"""Switches the desktop's accessibility on for a session, and puts it back."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from safety.desktop.protocols import AccessibilitySwitch
from safety.journal import events
from safety.journal.writer import SessionLog


@contextlib.asynccontextmanager
async def switched_on(switch: AccessibilitySwitch, log: SessionLog) -> AsyncIterator[None]:
    # A file, so that the next session puts it back if this one is killed.
    was_off = log.folder / "live" / "accessibility-was-off"
    try:
        if await asyncio.to_thread(switch.is_on) is False:
            was_off.touch(mode=0o600)
            log.record(events.AccessibilityOn())
            await asyncio.to_thread(switch.turn, on=True)
        yield
    finally:
        if was_off.exists():
            await asyncio.to_thread(switch.turn, on=False)
            was_off.unlink()
