"""Reads the clipboard for a paste in a browser, without waiting long for the program that holds it."""

import asyncio
import logging
import threading
from collections.abc import Callable

from safety.desktop.clipboard import READING_SECONDS, Copied, Source


class ClipboardReader:
    """Reads on a daemon thread, which is left behind if it hangs. What it reads is kept nowhere."""

    def __init__(self, read: Callable[[Source], Copied | None] | None = None) -> None:
        self._read = read
        self._thread: threading.Thread | None = None

    async def read(self, source: Source) -> Copied | None:
        """None where it cannot be read."""
        if not (read := self._read) or (self._thread and self._thread.is_alive()):
            return None
        found: list[Copied | None] = []

        def run() -> None:
            try:
                found.append(read(source))
            except Exception as error:  # its own words are left out, since they may be private
                logging.getLogger(__name__).warning("The clipboard could not be read: %s", type(error).__name__)

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()
        await asyncio.to_thread(self._thread.join, READING_SECONDS)
        return found[0] if found else None
