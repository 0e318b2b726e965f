"""Starts the test card, and follows its state."""

import asyncio
import contextlib
import json
import subprocess
from collections.abc import AsyncIterator

from safety.doctor.self_test import CardState, Colour
from safety.errors import HandrailError
from safety.geometry import Rect
from safety.system import child_processes


class CardProcess:
    """The running test card, and the last state that it reported."""

    def __init__(self, reports: asyncio.StreamReader) -> None:
        self._state: CardState | None = None
        self.following = asyncio.create_task(self._follow(reports))

    @property
    def state(self) -> CardState | None:
        if self.following.done():
            raise HandrailError("The test card was closed.")
        return self._state

    async def _follow(self, reports: asyncio.StreamReader) -> None:
        async for line in reports:
            fields = json.loads(line)
            self._state = CardState(**fields | {"stripes": Rect(*fields["stripes"])})


@contextlib.asynccontextmanager
async def open_card(monitor: Rect, colours: list[Colour]) -> AsyncIterator[CardProcess]:
    process = await asyncio.create_subprocess_exec(
        *child_processes.command("app.gui.self_test.card"),
        *map(json.dumps, (monitor, colours)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=child_processes.environment(),
    )
    assert process.stdin and process.stdout
    card = CardProcess(process.stdout)
    try:
        yield card
    finally:
        card.following.cancel()
        process.stdin.close()
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()
