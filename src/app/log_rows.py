"""Folds the journal's events into the rows that a person reads."""

import re
from dataclasses import dataclass, field
from typing import Any

from app import wording
from safety import text
from safety.journal.records import Event

_STATUS = {"done": "Done", "interrupted": "Cut short", "refused": "Not done", "skipped": "Not done"}
_PAUSES = {
    "asked": "Paused until you resume",
    "menu": "Paused while Handrail's menu is open",
    "repeating": "Paused: the agent was repeating an action to no effect",
    "refusals": "Paused: the agent was refused five times running",
}
_QUESTIONS = {"question": "The agent asks: ", "hand_over": "Your turn, with nothing captured: "}
_NO_BY = {
    "person": "You said no",
    "timeout": "No answer in time, which means no",
    "takeover": "You used the computer instead, so the question was withdrawn",
    "nobody": "Nobody could be asked, which means no",
    "stop": "The session ended without an answer",
}
_ALLOWED_BY = {"allowed_ahead": "you allowed this ahead", "app_allowed": "you allowed this app, which cannot be read"}


@dataclass
class Row:
    """All of its text is fit to be shown."""

    time: str
    sentence: str
    step: int | None = None  # None for a note between steps
    status: str | None = None  # None until the outcome is known
    detail: str = ""
    remark: str = ""
    image: str | None = None
    points: list[list[int]] = field(default_factory=list)

    def result(self, *, is_live: bool) -> str:
        if self.status is None:
            return "In progress" if is_live else "May have happened"
        return _STATUS[self.status] + (f": {self.detail}" if self.detail else "")


class LogRows:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._remark = ""
        self._unfinished: Row | None = None

    def add(self, event: Event) -> Row | None:
        """Returns the row that the event made or changed."""
        data, time = event.data, wording.clock_time(event.time)
        if event.kind in ("intent", "outcome"):
            return self._step(event, time)
        if event.kind == "remark" and "before_step" in data:
            # Held back until it was known to hold no password.
            if row := next((row for row in reversed(self.rows) if row.step == data["before_step"]), None):
                row.remark = text.lines(data["text"])
        elif event.kind == "remark":
            self._remark = text.lines(data["text"])
        elif note := _note(event):
            self.rows.append(Row(time, text.one_line(note), image=data.get("image")))
            return self.rows[-1]
        return None

    def _step(self, event: Event, time: str) -> Row:
        data, row = event.data, self._unfinished
        if row is None:
            row = Row(time, "", data["step"], remark=self._remark)
            self.rows.append(row)
            self._remark = ""
        self._unfinished = row if event.kind == "intent" else None
        row.sentence, row.points = text.one_line(data["sentence"]), data["points"]
        # A click is marked on what it was aimed at; anything else shows what it led to.
        if data["image"] and not (row.image and row.points):
            row.image = data["image"]
        if event.kind == "outcome":
            row.status = data["status"]
            # The rest of a result is advice for the model.
            detail = re.split(" Take a screenshot| Do not look for| Open it again", _without_sentence(data))[0]
            row.detail = text.one_line(detail or _ALLOWED_BY.get(data.get("allowed_by", ""), ""))
        return row


def _without_sentence(outcome: dict[str, Any]) -> str:
    result: str = outcome["result"]
    for opening in (f"OK: {outcome['sentence']}.", f"Not done: {outcome['sentence']}.", "Not done.", "OK"):
        if result.startswith(opening):
            return result.removeprefix(opening).strip()
    return result


def _answer(data: dict[str, Any]) -> str:
    words = f": {data['text']}" if data["text"] else ""
    if not data["yes"]:
        return _NO_BY[data["by"]] + words
    allowed = "You allowed it" + (f" up to {data['times']} times" if data["times"] > 1 else "")
    return {"approval": allowed, "question": f"You answered{words}", "hand_over": "You handed back"}[data["type"]]


def _note(event: Event) -> str | None:
    data = event.data
    match event.kind:
        case "consent" if data["model"]:
            return (
                f"You allowed {data['model']} on monitor {data['monitor']['number']}; screenshots go to {data['host']}"
            )
        case "consent":
            return f"You allowed the practice script on monitor {data['monitor']['number']}; nothing is sent"
        case "paused":
            return _PAUSES.get(data["cause"], "Paused: you took over")
        case "resumed":
            return "Resumed"
        case "question" if data["type"] == "approval":
            return f"You were asked: {data['sentence']}. {data['why']} {data['command']}".strip()
        case "question":
            return _QUESTIONS[data["type"]] + str(data["text"])
        case "answer":
            return _answer(data)
        case "revoked":
            return "You revoked what you had allowed ahead"
        case "accessibility":
            return "Accessibility is switched on until the session ends"
        case "retry":
            return f"{data['cause']}; trying again in {data['seconds']:g} s"
        case "skipped":
            return f"Left out after that: {', '.join(data['actions'])}"
    return None
