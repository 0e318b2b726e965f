"""Folds the journal's events into the rows that a person reads."""

from dataclasses import dataclass, field

from app import wording
from safety import text
from safety.journal.records import Event

_STATUS = {"done": "Done", "interrupted": "Cut short", "refused": "Not done", "skipped": "Not done"}
_PAUSES = {"asked": "Paused until you resume", "menu": "Paused while Handrail's menu is open"}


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
        if event.kind == "remark":
            self._remark = text.lines(data["text"])
        elif note := _note(event):
            self.rows.append(Row(time, text.one_line(note)))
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
            detail = data["result"].removeprefix("Not done. ").partition(" Take a screenshot")[0]
            row.detail = "" if detail == "OK" else text.one_line(detail)
        return row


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
        case "retry":
            return f"{data['cause']}; trying again in {data['seconds']:g} s"
        case "skipped":
            return f"Left out after that: {', '.join(data['actions'])}"
    return None
