"""The heartbeat that keeps a session's input alive."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.session.front_end import FrontEnd
    from app.session.worker import Worker
    from safety.session.state import Ending
    from safety.supervisor import Supervisor

_BEAT_S = 0.2
_HUNG_AFTER_BEATS = 20


class Heartbeat:
    """Tells the interlock that the front end's thread is alive, so that a hung window stops the session.

    After an ending it also watches the worker, and calls `on_worker_hung` if that no longer answers. Input has ended by
    then, and the front end must not go on saying otherwise.
    """

    def __init__(
        self, front_end: FrontEnd, worker: Worker, supervisor: Supervisor, on_worker_hung: Callable[[Ending], None]
    ) -> None:
        self._worker = worker
        self._supervisor = supervisor
        self._on_worker_hung = on_worker_hung
        self._unanswered_beats = 0
        self.cancel = front_end.repeat(_BEAT_S, self._beat)

    def _beat(self) -> None:
        self._supervisor.beat()
        if ending := self._supervisor.ending:
            self._unanswered_beats += 1
            self._worker.call(self._answer)
            if self._unanswered_beats > _HUNG_AFTER_BEATS:
                self._on_worker_hung(ending)

    def _answer(self) -> None:
        self._unanswered_beats = 0
