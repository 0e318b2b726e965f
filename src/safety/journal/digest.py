"""What a session did that matters, from its events alone and never from the model's account."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from safety.actions.keys import ENTER_KEYS, parse_chord
from safety.journal.records import Event
from safety.journal.refusers import Refuser, refuser_of
from safety.journal.secrets import shorten_withheld

_ACTS = ("buy", "delete", "discard", "send", "agree", "account", "install", "upload", "quit", "command")
_ENTRIES = ("script", "password", "card")  # typed in several parts, which make one entry
_CLICKS = ("_click", "left_click_drag", "left_mouse_down")
_RULING = ("category", "why", "command", "entered", "selected")

Status = Literal["done", "refused", "unknown"]


@dataclass(frozen=True)
class Consequence:
    session: str
    step: int
    time: str
    sentence: str
    category: str  # "unreadable" for a click, an Enter or a Space of which nothing more is known
    app: str | None
    site: str | None
    entered: tuple[tuple[str, str], ...]  # label and text
    selected: tuple[str, ...]
    command: str
    image: str | None  # the first picture of the screen after its step
    status: Status
    allowed_by: str | None  # "person", "allowed_ahead", "app_allowed", "settings"; None if it had or needed no yes
    unreadable: bool
    # The index holds rows from before these existed.
    refused_by: Refuser | None = None
    selected_count: int | None = None  # None where it is not known
    why: str = ""  # the policy's reason, which tells the trash from a deletion for good
    dialog: str = ""  # what the program itself was asking
    confirms_step: int | None = None  # the step whose yes covered this one


@dataclass(frozen=True)
class Digest:
    apps: tuple[str, ...]  # that were given input, in the order of their first
    consequences: tuple[Consequence, ...]


def digest(events: Iterable[Event], session: str = "") -> Digest:
    digester = DigestBuilder(session)
    for event in events:
        digester.add(event)
    return Digest(tuple(digester.apps), tuple(digester.consequences))


class DigestBuilder:
    """Takes the events one by one, as they are written."""

    def __init__(self, session: str) -> None:
        self._session = session
        self._step = _Step(session, None)
        self._first_of_step = 0
        self._unseen: list[int] = []  # no picture has been taken since these
        self.apps: dict[str, object] = {}  # with the step that first gave each one input
        self.consequences: list[Consequence] = []

    def add(self, event: Event) -> list[int]:
        """Returns the places in `consequences` that may have changed."""
        if event.kind not in ("question", "answer", "intent", "outcome"):
            return []
        data = event.data
        seen = []
        if event.kind != "answer" and data.get("step") != self._step.number:
            self._unseen += [place for place in self._of_step if _lacks_image(self.consequences[place])]
            self._step = _Step(self._session, data.get("step"))
            self._first_of_step = len(self.consequences)
        if event.kind == "intent" and data.get("app"):
            self.apps.setdefault(str(data["app"]), data.get("step"))
        if event.kind == "outcome" and data.get("status") == "refused":  # its intent came to nothing
            self.apps = {app: step for app, step in self.apps.items() if step != data.get("step")}
        if event.images and event.kind != "question" and data.get("action") != "zoom":
            seen = self._unseen
            self._unseen = []
        for place in seen:
            self.consequences[place] = replace(self.consequences[place], image=event.images[0])
        with contextlib.suppress(LookupError, TypeError, ValueError):  # a damaged record must not hide the others
            self._step.take(event)
        self.consequences[self._first_of_step :] = self._step.found
        return [*seen, *self._of_step]

    @property
    def _of_step(self) -> range:
        return range(self._first_of_step, len(self.consequences))


def _lacks_image(one: Consequence) -> bool:
    return one.image is None and one.status != "refused"


class _Step:
    """Each of its records repeats the last ruling that was more than a plain allow."""

    def __init__(self, session: str, number: object) -> None:
        self._session = session
        self.number = number
        self.found: list[Consequence] = []
        self._question: Event | None = None  # not yet followed by an intent
        self._answer: dict[str, Any] | None = None
        self._intent: dict[str, Any] = {}
        self._is_open = False  # the last one found may still be under way

    def take(self, event: Event) -> None:
        match event.kind:
            case "question" if event.data["type"] == "approval":
                self._settle("done")
                self._question = event
                self._answer = None
            case "answer":
                self._answer = event.data
            # An intent that still waits for a yes only closes a menu.
            case "intent" if event.data.get("decision") != "ask" or event.data.get("allowed_by"):
                if self._question or not self._continues(event.data):
                    self._settle("done")
                    unasked = "settings" if event.data.get("category") else None
                    self._is_open = self._add(event, "unknown", event.data.get("allowed_by") or unasked)
                self._intent = event.data
            case "outcome":
                self._end(event)

    def _continues(self, data: dict[str, Any]) -> bool:
        """Whether an intent is more of the one before, or another try at it."""
        last = self._intent
        if not last or not _has_same_ruling(data, last):
            return False
        # A consequential part is recorded even if nothing has changed. Any other, only if something has.
        is_alike = all(data.get(key) == last.get(key) for key in ("input", "sentence"))
        return not (is_alike and _may_be_in_parts(data) and data.get("category") in _ACTS)

    def _end(self, outcome: Event) -> None:
        data = outcome.data
        is_held_back = data.get("decision") == "deny" or (data.get("decision") == "ask" and not data.get("allowed_by"))
        is_later_part = bool(self._question) or is_held_back or not _has_same_ruling(data, self._intent)
        if data["status"] == "refused":  # nothing at all was injected
            self.found = [replace(one, status="refused") for one in self.found]
        else:
            self._settle("done" if data["status"] == "done" or is_later_part else "unknown")
        is_listed = data["status"] == "refused" and self.found
        if data["status"] != "done" and (is_later_part or not self._intent) and not is_listed:
            had_yes = self._question and self._answer and self._answer["yes"]
            self._add(outcome, "refused", "person" if had_yes else data.get("allowed_by"))
        refuser = refuser_of(data, self._answer) or "circumstances"
        self.found = [
            replace(one, image=data.get("image"), refused_by=refuser if one.status == "refused" else None)
            for one in self.found
        ]

    def _settle(self, status: Status) -> None:
        if self._is_open:
            self.found[-1] = replace(self.found[-1], status=status)
            self._is_open = False

    def _add(self, event: Event, status: Status, allowed_by: str | None) -> bool:
        asked = self._question.data if self._question else {}
        self._question = None
        data = asked | event.data
        is_blind = bool(data.get("unreadable")) and (str(data["action"]).endswith(_CLICKS) or _may_press(data))
        is_blind |= data.get("category") == "unforeseen"  # such as a held Enter, which presses whatever comes up
        category = data.get("category") if data.get("category") in (*_ACTS, *_ENTRIES) else is_blind and "unreadable"
        if category:
            self.found.append(
                Consequence(
                    session=self._session,
                    step=int(data["step"]),
                    time=event.time,
                    # Of a text, the question names the very key that does it.
                    sentence=shorten_withheld(str(asked.get("sentence") or data["sentence"])),
                    category=category,
                    app=data.get("app"),
                    site=data.get("site"),
                    entered=tuple((str(label), str(text)) for label, text in data.get("entered", ())),
                    selected=tuple(map(str, data.get("selected", ()))),
                    command=str(data.get("command", "")),
                    image=None,
                    status=status,
                    allowed_by=allowed_by,
                    unreadable=is_blind or bool(data.get("unreadable")),
                    selected_count=_number(data.get("selected_count")),
                    why=str(data.get("why") or ""),
                    dialog=str(data.get("dialog") or ""),
                    confirms_step=_number(data.get("confirms_step")),
                )
            )
        return bool(category)


def _number(value: object) -> int | None:
    return value if isinstance(value, int) else None


def _given(data: dict[str, Any]) -> dict[str, Any]:
    return data["input"] if isinstance(data.get("input"), dict) else {}


def _may_be_in_parts(data: dict[str, Any]) -> bool:
    match data.get("action"):
        case "key":
            return _given(data).get("repeat") not in (None, 1)
        case "type":
            return len(_given(data).get("text", "")) > 1
    return data.get("action") in ("double_click", "triple_click")


def _may_press(data: dict[str, Any]) -> bool:
    """Enter and Space send a message or a form as readily as a click does."""
    text = str(_given(data).get("text", ""))
    if data["action"] == "type":
        # A terminal is unreadable too, but its Enter is judged, and listed, as a command.
        return ("\n" in text or bool(data.get("has_enter"))) and data.get("category") in ("unreadable", "no_answer")
    with contextlib.suppress(ValueError):
        return data["action"] in ("key", "hold_key") and parse_chord(text)[-1] in (*ENTER_KEYS, " ")
    return False


def _has_same_ruling(one: dict[str, Any], other: dict[str, Any]) -> bool:
    keys = _RULING if one.get("category") in _ACTS else ("category",)
    return all(one.get(key) == other.get(key) for key in keys)
