"""One step as the agent and the journal learn of it."""

from dataclasses import dataclass
from typing import Any, Literal

from safety.actions import Action
from safety.geometry import Point
from safety.journal.writer import SessionLog
from safety.policy.boundaries import Target
from safety.sentences import describe
from safety.text import one_line
from safety.view.picture import Picture

_LOGGED_BAD_INPUT = 500


@dataclass(frozen=True)
class StepResult:
    status: Literal["done", "refused", "interrupted", "skipped"]
    text: str
    picture: Picture | None = None  # for the agent

    @property
    def is_error(self) -> bool:
        return self.status != "done"


class Step:
    def __init__(self, log: SessionLog, number: int, name: str, fields: object) -> None:
        self._log, self._fields = log, fields
        self._record: dict[str, Any] = {"step": number, "action": one_line(name, 60)}
        self.action: Action | None = None
        self.target: Target | None = None
        self.points: list[Point] = []  # in pixels of the screenshot
        self.has_intent = False
        self.typed = 0
        self.sent = False

    def sentence(self, *, done: bool) -> str:
        if self.action is None:
            return f"An invalid '{self._record['action']}' action"
        return describe(self.action, self.target.window.app if self.target else None, done=done)

    def record_intent(self, before: Picture | None = None) -> None:
        """Returns once it is on disk."""
        self._log.record("intent", **self._details(done=False), image=self._log.store(before))
        self.has_intent = True

    def record_outcome(self, result: StepResult, after: Picture | None = None) -> None:
        details = self._details(done=not result.is_error)
        image = self._log.store(result.picture or after)
        self._log.record("outcome", **details, status=result.status, result=result.text, image=image)

    def _details(self, *, done: bool) -> dict[str, Any]:
        window = self.target and self.target.window
        return self._record | {
            "input": self._fields if self.action else one_line(repr(self._fields), _LOGGED_BAD_INPUT),
            "sentence": self.sentence(done=done),
            "app": window and window.app,
            "window": window and window.title,
            "points": self.points,
        }
