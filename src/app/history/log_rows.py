"""Folds the journal's events into the rows that a person reads."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from app.history import wording
from safety import text
from safety.journal.records import Event
from safety.journal.refusers import Refuser, refuser_of
from safety.journal.secrets import shorten_withheld

Mark = Literal["approved", "unasked", "refused", "unknown", "asked", "paused", "error", "stopped"]
MARK_NAMES: dict[Mark, str] = {
    "approved": "Allowed by you",
    "unasked": "Done without asking",
    "refused": "Not done",
    "unknown": "May have happened",
    "asked": "Question",
    "paused": "Pause",
    "error": "Error",
    "stopped": "Stop",
}
REFUSALS: dict[Refuser, str] = {
    "person": "Refused by you",
    "timeout": "Not answered in time",
    "nobody": "Nobody could be asked",
    "rules": "Refused by your settings or Handrail's rules",
    "circumstances": "Could not be done",
}
_STATUS = {"done": "Done", "interrupted": "Cut short", "refused": "Not done", "skipped": "Not done"}
_PAUSES = {
    "person": "Paused: you took over",
    "holding": "Paused: you took over",
    "focus_outside": "Paused: the keyboard focus is on another monitor",
    "focus_private": "Paused: the keyboard focus is in a private app or a password field",
    "focus_unknown": "Paused: Handrail cannot tell which app has the keyboard focus",
    "asked": "Paused until you resume",
    "menu": "Paused while Handrail's menu is open",
    "elevated": "Paused: a window with administrator rights is in front, and Windows shields it from Handrail",
    "repeating": "Paused: the agent was repeating an action to no effect",
    "refusals": "Paused: the agent was refused five times running",
}
_ASKED = "You were asked: "
_QUESTIONS = {"question": "The agent asks: ", "hand_over": "Your turn, with nothing captured: "}
_NO_BY = {
    "person": "You said no",
    "timeout": "No answer in time, which means no",
    "takeover": "You used the computer instead, so the question was withdrawn",
    "nobody": "Nobody could be asked, which means no",
    "stop": "The session ended without an answer",
    "cancelled": "The agent withdrew the question",
}
_ALLOWED_BY = {"allowed_ahead": "you allowed this ahead", "app_allowed": "you allowed this app, which cannot be read"}
_DOUBTS = ("unreadable", "unnamed", "no_answer")
_NOTE_MARKS: dict[str, Mark] = {
    "paused": "paused",
    "question": "asked",
    "retry": "error",
    "released": "error",
    "damaged": "error",
}
_ENDING_MARKS: dict[str, Mark] = {"failed": "error", "interrupted": "error", "stopped": "stopped", "limit": "stopped"}


@dataclass(eq=False)
class Row:
    """All of its text is fit to be shown."""

    time: str
    sentence: str
    step: int | None = None  # None for a note between steps
    status: str | None = None  # None until the outcome is known
    detail: str = ""
    remark: str = ""
    image: str | None = None  # the one that stands for the row
    points: list[list[int]] = field(default_factory=list)  # in pixels of `before`
    before: str | None = None  # for an action that was never begun, the last picture of the screen
    after: str | None = None
    shown: str | None = None  # the close-up in the question that the person was asked
    target: str = ""
    typed: str = ""  # in full, where the sentence cuts it off
    reason: str = ""  # the policy's
    answer: str = ""  # the person's, or whatever else allowed it
    marks: list[Mark] = field(default_factory=list)
    refused_by: Refuser | None = None
    is_folded: bool = False  # a note that another row repeats

    def result(self, *, is_live: bool) -> str:
        if self.status is None:
            return "In progress" if is_live else "May have happened"
        status = _STATUS.get(self.status, "Unknown")
        if self.refused_by and self.refused_by != "circumstances":
            refusal = REFUSALS[self.refused_by]
            status += f", {refusal[0].lower()}{refusal[1:]}"
        return status + (f": {self.detail}" if self.detail else "")

    def mark_name(self, mark: Mark) -> str:
        return REFUSALS[self.refused_by] if mark == "refused" and self.refused_by else MARK_NAMES[mark]

    def all_marks(self, *, is_live: bool) -> list[Mark]:
        """Only the end of the session turns a missing outcome into a doubt."""
        return [*self.marks, "unknown"] if self.step and self.status is None and not is_live else self.marks


def ending_row(time: str, outcome: str, message: str) -> Row:
    marks = [_ENDING_MARKS[outcome]] if outcome in _ENDING_MARKS else []
    return Row(wording.clock_time(time), wording.OUTCOMES[outcome], detail=text.lines(message), marks=marks)


class LogRows:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.rows: list[Row] = []
        self.sent: list[Row] = []  # one for each image that left the computer
        self.ending: Row | None = None
        self._remark = ""
        self._unfinished: Row | None = None
        self._screen: str | None = None
        self._taken_in: dict[str, int] = {}
        self._asking: list[Row] = []  # the questions and answers of the current step
        self._last_answer: dict[str, Any] | None = None  # in the current step
        self._pause: Row | None = None
        for event in events:
            self.add(event)

    def add(self, event: Event) -> Row | None:
        """Returns the row of `rows` that the event made or changed."""
        try:
            return self._add(event)
        except (AttributeError, LookupError, TypeError, ValueError):  # a damaged record must not hide the others
            self.rows.append(Row("", f"Event {event.seq} cannot be read", marks=["error"]))
            return self.rows[-1]

    def refusals(self) -> dict[Refuser, int]:
        """How many steps each refused."""
        counts = Counter(row.refused_by for row in self.rows)
        return {refuser: counts[refuser] for refuser in REFUSALS if counts[refuser]}

    def _add(self, event: Event) -> Row | None:
        data = event.data
        time = wording.clock_time(event.time)
        if event.kind in ("intent", "outcome"):
            return self._step(event, time)
        if event.kind == "remark" and "before_step" in data:
            # Held back until it was known to hold no password.
            if row := next((row for row in reversed(self.rows) if row.step == data["before_step"]), None):
                row.remark = text.lines(data["text"])
        elif event.kind == "remark":
            self._remark = text.lines(data["text"])
        elif event.kind == "request":
            self.sent += [self._sent(time, name, data["host"], data["model"]) for name in data["sent"]]
        elif event.kind == "ended":
            self.ending = ending_row(event.time, data["outcome"], data["message"])
            self.ending.before = self.ending.image = self._screen
        elif note := _note(event):
            return self._between_steps(event, Row(time, text.one_line(note), image=data.get("image")))
        return None

    def _sent(self, time: str, image: str, host: str, model: str) -> Row:
        origin = f"Taken in step {self._taken_in[image]}" if image in self._taken_in else "From an earlier session"
        detail = text.one_line(f"{origin}, for {model}")
        return Row(time, text.one_line(f"Image {len(self.sent) + 1} to {host}"), detail=detail, image=image)

    def _between_steps(self, event: Event, row: Row) -> Row:
        row.marks = [_NOTE_MARKS[event.kind]] if event.kind in _NOTE_MARKS else []
        match event.kind:
            case "question":
                row.shown = row.image
                self._asking.append(row)
            case "answer" if self._asking:
                self._asking[-1].detail = row.sentence
                row.is_folded = True
                self._last_answer = event.data
                if event.data["by"] == "nobody":
                    self._asking[-1].sentence = self._asking[-1].sentence.replace(_ASKED, "This needed a yes: ", 1)
            case "paused":
                self._pause = row
                row.before = self._screen
            case "resumed" if self._pause:
                self._pause.detail = f"Resumed at {row.time}"
                row.is_folded = True
            case "released":
                row.before = self._screen
                row.image = self._screen
                row.points = _points(event.data)
        self.rows.append(row)
        return row

    def _step(self, event: Event, time: str) -> Row:
        data = event.data
        row = self._unfinished
        if row is None:
            row = Row(time, "", int(data["step"]), remark=self._remark)
            self.rows.append(row)
            self._remark = ""
        self._unfinished = row if event.kind == "intent" else None
        is_cut_short = data.get("status") == "interrupted"
        row.sentence = text.one_line(shorten_withheld(data["sentence"], is_cut_short=is_cut_short))
        row.points = _points(data)
        row.target = _target(data)
        row.reason = text.one_line(data.get("why") or "")
        if check := data.get("safety_check"):
            row.reason = text.one_line(f"{row.reason} The provider's safety check says: {check}".strip())
        if data.get("action") == "type" and isinstance(data["input"], dict):
            row.typed = text.lines(shorten_withheld(data["input"]["text"], is_cut_short=is_cut_short))
        self._take_images(row, event)
        self._take_answer(row, data)
        if event.kind == "outcome":
            row.status = data["status"]
            self._asking = []
            # The rest of a result is advice for the model.
            detail = re.split(" Take a screenshot| Do not look for| Open it again", _without_sentence(data))[0]
            row.refused_by = refuser_of(data, self._last_answer)
            self._last_answer = None
            if row.status == "refused" and row.refused_by in ("person", "timeout", "nobody"):
                detail = ""  # it would only repeat the answer
            row.detail = text.one_line(detail or _covered_by(data))
        row.marks = _marks(row, data)
        return row

    def _take_images(self, row: Row, event: Event) -> None:
        image = event.data["image"]
        if event.kind == "intent":
            row.before = row.before or image
        else:
            row.after = image
            if not row.before and (row.points or row.target):
                row.before = self._screen
        # A click is marked on what it was aimed at; anything else shows what it led to.
        row.image = row.before if row.points else row.after or row.before
        if image:
            self._taken_in[image] = event.data["step"]
            self._screen = self._screen if event.data.get("action") == "zoom" else image

    def _take_answer(self, row: Row, data: dict[str, Any]) -> None:
        for question in self._asking:
            # Of a question in the agent's own words, the step does not repeat the words.
            question.is_folded = bool(question.shown and question.detail)
            row.shown = question.shown or row.shown
            row.answer = question.detail
        if not row.answer and data.get("allowed_by"):
            row.answer = (_covered_by(data) or "you allowed it").capitalize()


def _covered_by(data: dict[str, Any]) -> str:
    """Why a step needed no question of its own."""
    if step := data.get("confirms_step"):
        return f"it confirms step {int(step)}, which you allowed"
    return _ALLOWED_BY.get(data.get("allowed_by", ""), "")


def _points(data: dict[str, Any]) -> list[list[int]]:
    return [[int(x), int(y)] for x, y in data["points"]]


def _target(data: dict[str, Any]) -> str:
    if not data.get("app"):
        return ""
    role = "" if data.get("role") in (None, "other") else data["role"].replace("_", " ").capitalize()
    control = f"{role} “{data['name']}”".strip() if data.get("name") else role
    parts = (
        control + (" (could not be read)" if data.get("unreadable") else ""),
        data["app"],
        data.get("site"),
        f"window “{data['window']}”" if data.get("window") else "",
    )
    return text.one_line(" · ".join(part.strip() for part in parts if part))


def _marks(row: Row, data: dict[str, Any]) -> list[Mark]:
    category = data.get("category")
    is_unasked = category and category not in _DOUBTS and data.get("decision") == "allow"
    applies: dict[Mark, object] = {
        "approved": data.get("allowed_by"),
        "unasked": is_unasked and row.status not in ("refused", "skipped"),
        "refused": row.refused_by,
        "unknown": row.status == "interrupted",
    }
    return [mark for mark, does in applies.items() if does]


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


def _consent(data: dict[str, Any]) -> str:
    agent = data["model"] or "the practice script"
    place = "a virtual desktop" if data.get("desktop") == "virtual" else f"monitor {data['monitor']['number']}"
    sent = f"screenshots go to {data['host']}" if data["model"] else "nothing is sent"
    if data.get("headless"):
        return f"Started {agent} on {place}, with no screen to ask anybody on; {sent}"
    return f"You allowed {agent} on {place}; {sent}"


def _note(event: Event) -> str | None:
    data = event.data
    match event.kind:
        case "consent":
            return _consent(data)
        case "title":
            return f"The agent calls its task: {data['title']}"
        case "resting":
            return "Resting: the agent has asked for nothing in a while"
        case "refocused":
            return f"Giving the focus back to {data['app']}, from the agent's own window"
        case "woke":
            return "The agent is back"
        case "paused":
            return _PAUSES.get(data["cause"], "Paused")
        case "resumed":
            return "Resumed"
        case "question" if data["type"] == "approval":
            return f"{_ASKED}{shorten_withheld(data['sentence'])}. {data['why']} {data['command']}".strip()
        case "question":
            return _QUESTIONS[data["type"]] + str(data["text"])
        case "answer":
            return _answer(data)
        case "told":
            return f"You told the agent: {data['text']}"
        case "revoked" if data.get("by") == "refusal":
            return "What you had allowed ahead in that app has ended, since this was not allowed"
        case "revoked":
            return "You revoked what you had allowed ahead"
        case "released":
            return "Handrail had to let go of the left button, so a click may have happened there"
        case "damaged":
            return f"Event {event.seq} cannot be read"
        case "accessibility":
            return "Accessibility is switched on until the session ends"
        case "retry":
            return f"{data['cause']}; trying again in {data['seconds']:g} s"
        case "skipped":
            return f"Left out after that: {', '.join(data['actions'])}"
    return None
