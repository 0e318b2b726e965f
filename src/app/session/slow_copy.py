"""Tells a session's caller when the copy of the protected folders takes long."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from safety.journal import events
from safety.journal.records import Event

if TYPE_CHECKING:
    from app.session.front_end import FrontEnd

_LONG_S = 1


class SlowCopyNotice:
    """Calls `notify` once if the folders are not copied soon after the consent. It runs on the front end's thread."""

    def __init__(self, front_end: FrontEnd, notify: Callable[[], None]) -> None:
        self._front_end = front_end
        self._notify = notify
        self._cancel_timer: Callable[[], object] | None = None

    def on_event(self, event: Event) -> None:
        if isinstance(event.body, events.Consent) and event.data.get("protected_folders"):
            self._cancel_timer = self._front_end.repeat(_LONG_S, self._on_timer)
        elif isinstance(event.body, events.FilesProtected):
            self.cancel()

    def cancel(self) -> None:
        if self._cancel_timer:
            self._cancel_timer()
            self._cancel_timer = None

    def _on_timer(self) -> None:
        if self._cancel_timer:
            self.cancel()
            self._notify()
