"""Folds the journal's events into the rows that a person reads."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from app.history import wording
from app.history.notes import ASKED, note_for
from safety import text
from safety.journal import events
from safety.journal.digest import NOT_THE_WHOLE_SCREEN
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
_ALLOWED_BY = {
    "allowed_ahead": "you allowed this ahead",
    "app_allowed": "you allowed this app, which cannot be read",
    "with_card": "you allowed it with the card's number",
}
_DOUBTS = ("unreadable", "unnamed", "no_answer")
_NOTE_MARKS: dict[type[events.EventBody], Mark] = {
    events.Paused: "paused",
    events.Question: "asked",
    events.Retry: "error",
    events.Released: "error",
    events.Damaged: "error",
}
_ENDING_MARKS: dict[str, Mark] = {"failed": "error", "interrupted": "error", "stopped": "stopped", "limit": "stopped"}


@dataclass(eq=False)
class Row:
    """One line of the log: a step, or a note between steps. All of its text is fit to be shown."""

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
    screen_text: str | None = None  # the name of the stored text that was read for the agent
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
    return Row(
        wording.clock_time(time), wording.OUTCOMES.get(outcome, "Ended"), detail=text.lines(message), marks=marks
    )


class LogRows:
    """The rows of one session's log. Events can be added as they are written."""

    def __init__(self, stored: Iterable[Event] = ()) -> None:
        self.rows: list[Row] = []
        self.sent: list[Row] = []  # one for each image and screen text that left the computer
        self.ending: Row | None = None
        self._remark = ""
        self._unfinished: Row | None = None
        self.last_screen: str | None = None
        self.sent_images = 0
        self.sent_texts = 0
        self._taken_in: dict[str, int] = {}
        self._asking: list[Row] = []  # the questions and answers of the current step
        self._last_answer: events.Answer | None = None  # in the current step
        self._pause: Row | None = None
        for event in stored:
            self.add(event)

    def add(self, event: Event) -> Row | None:
        """Returns the row of `rows` that the event made or changed."""
        time = wording.clock_time(event.time)
        match body := event.body:
            case events.StepFields():
                return self._step(body, time)
            case events.Remark(before_step=None):
                self._remark = _joined(self._remark, body.text)
            case events.Remark():
                if row := next((row for row in reversed(self.rows) if row.step == body.before_step), None):
                    row.remark = _joined(row.remark, body.text)
            case events.Request():
                self._request(time, body)
            case events.Ended():
                self.ending = ending_row(event.time, body.outcome, body.message)
                self.ending.before = self.last_screen
                self.ending.image = self.last_screen
            case events.EventBody() if sentence := note_for(event):
                return self._between_steps(body, Row(time, text.one_line(sentence)))
        return None

    def refusals(self) -> dict[Refuser, int]:
        """How many steps each refused."""
        counts = Counter(row.refused_by for row in self.rows)
        return {refuser: counts[refuser] for refuser in REFUSALS if counts[refuser]}

    @property
    def sent_in_words(self) -> str:
        """Such as "3 screenshots and 1 screen text"."""
        images = wording.count(self.sent_images, "screenshot")
        return f"{images} and {wording.count(self.sent_texts, 'screen text')}" if self.sent_texts else images

    def _request(self, time: str, request: events.Request) -> None:
        host = wording.agent_name(request.host, in_sentence=True)
        for name in request.sent:
            self.sent_images += 1
            sentence = text.one_line(f"Screenshot {self.sent_images} to {host}")
            self.sent.append(Row(time, sentence, detail=self._origin("Taken", name, request), image=name))
        for name in request.sent_texts:
            self.sent_texts += 1
            sentence = text.one_line(f"Text {self.sent_texts} to {host}")
            self.sent.append(Row(time, sentence, detail=self._origin("Read", name, request), screen_text=name))

    def _origin(self, verb: str, name: str, request: events.Request) -> str:
        origin = f"{verb} in step {self._taken_in[name]}" if name in self._taken_in else "From an earlier session"
        if request.model is None or request.model == request.host:  # as with an MCP client
            return origin
        return f"{origin}, for {wording.agent_name(request.model)}"

    def _between_steps(self, body: events.EventBody, row: Row) -> Row:
        row.marks = [_NOTE_MARKS[type(body)]] if type(body) in _NOTE_MARKS else []
        match body:
            case events.Question():
                row.image = body.image
                row.shown = body.image
                self._asking.append(row)
            case events.Answer() if self._asking:
                self._asking[-1].detail = row.sentence
                row.is_folded = True
                self._last_answer = body
                if body.by == "nobody":
                    self._asking[-1].sentence = self._asking[-1].sentence.replace(
                        ASKED, "This needed your permission: ", 1
                    )
            case events.Paused():
                self._pause = row
                row.before = self.last_screen
            case events.Resumed() if self._pause:
                self._pause.detail = f"Resumed at {row.time}"
                row.is_folded = True
            case events.Released():
                row.before = self.last_screen
                row.image = self.last_screen
                row.points = [list(point) for point in body.points]
        self.rows.append(row)
        return row

    def _step(self, step: events.StepFields, time: str) -> Row:
        row = self._unfinished
        if row is None:
            row = Row(time, "", step.step, remark=self._remark)
            self.rows.append(row)
            self._remark = ""
        self._unfinished = row if isinstance(step, events.Intent) else None
        is_cut_short = isinstance(step, events.Outcome) and step.status == "interrupted"
        row.sentence = text.one_line(shorten_withheld(step.sentence, is_cut_short=is_cut_short))
        row.points = [list(point) for point in step.points]
        row.target = _target(step)
        row.reason = text.one_line(step.why or "")
        if step.safety_check:
            row.reason = text.one_line(f"{row.reason} The provider's safety check says: {step.safety_check}".strip())
        if step.typed_text:
            row.typed = text.lines(shorten_withheld(step.typed_text, is_cut_short=is_cut_short))
        self._take_images(row, step)
        self._take_answer(row, step)
        if isinstance(step, events.Outcome):
            self._take_outcome(row, step)
        row.marks = _marks(row, step)
        return row

    def _take_images(self, row: Row, step: events.StepFields) -> None:
        if isinstance(step, events.Intent):
            row.before = row.before or step.image
        else:
            row.after = step.image
            if not row.before and (row.points or row.target):
                row.before = self.last_screen
        # A click is marked on what it was aimed at; anything else shows what it led to.
        row.image = row.before if row.points else row.after or row.before
        if step.image:
            self._taken_in[step.image] = step.step
            self.last_screen = self.last_screen if step.action in NOT_THE_WHOLE_SCREEN else step.image

    def _take_answer(self, row: Row, step: events.StepFields) -> None:
        for question in self._asking:
            # Of a question in the agent's own words, the step does not repeat the words.
            question.is_folded = bool(question.shown and question.detail)
            row.shown = question.shown or row.shown
            row.answer = question.detail
        if not row.answer and step.allowed_by:
            row.answer = (_covered_by(step) or "you allowed it").capitalize()

    def _take_outcome(self, row: Row, outcome: events.Outcome) -> None:
        row.status = outcome.status
        if outcome.screen_text:
            row.screen_text = outcome.screen_text
            self._taken_in[outcome.screen_text] = outcome.step
        row.refused_by = refuser_of(outcome, self._last_answer)
        self._asking = []
        self._last_answer = None
        # The rest of a result is advice for the model.
        detail = re.split(" Take a screenshot| Do not look for| Open it again", _without_sentence(outcome))[0]
        if row.status == "refused" and row.refused_by in ("person", "timeout", "nobody"):
            detail = ""  # it would only repeat the answer
        row.detail = text.one_line(detail or _covered_by(outcome))


def _joined(remark: str, more: str) -> str:
    """A step can have both the remark of a model's turn and a `why`."""
    return "\n".join(filter(None, (remark, text.lines(more))))


def _covered_by(step: events.StepFields) -> str:
    """Why a step needed no question of its own."""
    if step.confirms_step:
        return f"it confirms step {step.confirms_step}, which you allowed"
    return _ALLOWED_BY.get(step.allowed_by or "", "")


def _target(step: events.StepFields) -> str:
    if not step.app:
        return ""
    role = "" if step.role in (None, "other") else step.role.replace("_", " ").capitalize()
    control = f"{role} “{step.name}”".strip() if step.name else role
    parts = (
        control + (" (could not be read)" if step.unreadable else ""),
        step.app,
        step.site,
        f"window “{step.window}”" if step.window else "",
    )
    return text.one_line(" · ".join(part.strip() for part in parts if part))


def _marks(row: Row, step: events.StepFields) -> list[Mark]:
    is_unasked = step.category and step.category not in _DOUBTS and step.decision == "allow"
    applies: dict[Mark, object] = {
        "approved": step.allowed_by,
        "unasked": is_unasked and row.status not in ("refused", "skipped"),
        "refused": row.refused_by,
        "unknown": row.status == "interrupted",
    }
    return [mark for mark, does in applies.items() if does]


def _without_sentence(outcome: events.Outcome) -> str:
    for opening in (f"OK: {outcome.sentence}.", f"Not done: {outcome.sentence}.", "Not done.", "OK.", "OK"):
        if outcome.result.startswith(opening):
            return outcome.result.removeprefix(opening).strip()
    return outcome.result
