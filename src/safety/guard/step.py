"""One step as the agent and the journal learn of it."""

import re
from dataclasses import dataclass, replace
from typing import Any

from safety import actions
from safety.actions import InputAction
from safety.actions.registry import TOOL_ACTIONS, Action, ToolAction
from safety.approval.provider_check import ProviderCheck
from safety.geometry import Point
from safety.guard.sentences import describe
from safety.journal import events
from safety.journal.screen_text import ScreenText
from safety.journal.secrets import PASSWORD, WITHHELD, shorten_withheld
from safety.journal.writer import SessionLog
from safety.policy.concerns import Concern
from safety.policy.decision import Verdict
from safety.policy.meaning import meaning_of
from safety.policy.target import Target
from safety.text import as_untrusted, one_line
from safety.view.picture import Picture

BUTTON_IS_DOWN = "The left button is still down. Let go of it first."
_LOGGED_BAD_INPUT = 500


class Refused(Exception):
    """An action cannot go on. The message is for the agent."""


class Denied(Refused):
    """A refusal by the policy or the person, not by the circumstances."""


class Postponed(Refused):
    """A refusal only because the call's time is up. The action may be asked for again."""


@dataclass(frozen=True)
class StepResult:
    """What the agent is told about one action."""

    status: events.StepStatus
    text: str
    picture: Picture | None = None  # for the agent
    has_news: bool = False  # the text says more than that it was done
    screen_text: str = ""  # what was read from the screen for the agent; the pipeline adds it to `text` at its end
    is_look: bool = False  # a screenshot or an outline, on which the agent may plan once it has arrived
    is_postponed: bool = False  # only because the call's time was up

    @property
    def is_error(self) -> bool:
        return self.status != "done"

    @property
    def shows_screen(self) -> bool:
        return bool(self.picture or self.screen_text)

    @property
    def marked_text(self) -> ScreenText | None:
        """The screen's text as it is sent and stored: marked as untrusted."""
        return ScreenText(as_untrusted(self.screen_text)) if self.screen_text else None

    def as_sent(self) -> "StepResult":
        """With the marked text at the end of `text`."""
        if not (marked := self.marked_text):
            return self
        return replace(self, text=f"{self.text}\n{marked.text}", has_news=True)


@dataclass(frozen=True)
class Part:
    """As much of an action as can be judged at once, with the evidence about it."""

    action: Action
    target: Target | None = None  # None for an action that is no input

    def as_input(self) -> tuple[InputAction, Target]:
        assert isinstance(self.action, InputAction) and self.target
        return self.action, self.target


class Step:
    """One action on its way through the pipeline: how far it has got, and its records in the journal."""

    def __init__(
        self, log: SessionLog, number: int, name: str, fields: object, check: ProviderCheck | None = None
    ) -> None:
        self._log = log
        self._fields = fields
        self.number = number
        self.check = check
        self._name = one_line(name, 60)
        self._intent: dict[str, Any] | None = None
        self._ruling = events.Ruling()
        self._is_cut_short = False
        self.action: Action | None = None
        self.target: Target | None = None  # of its first part; None for a window that the model may not know of
        self.app: str | None = None  # for an action that reaches an app, and has no target
        self.verdict: Verdict | None = None  # on its latest part
        self.points: list[Point] = []  # in pixels of the screenshot
        self.hides_key = True  # a single character, until it is known not to be a password's
        self.typed = 0
        self.presses_left = 0  # of a repeated key or a multiple click, once some have been sent
        self.sent = False
        self.is_performing = False  # its current part has passed every check
        self.rechecks = 0  # of a target that had a yes, and then did not answer

    @property
    def ruling(self) -> events.Ruling:
        return self._ruling

    @property
    def has_intent(self) -> bool:
        return self._intent is not None

    @property
    def awaits_confirmation(self) -> bool:
        return self.check is not None and not self.check.is_confirmed

    @property
    def check_as_logged(self) -> dict[str, Any]:
        if not self.check:
            return {}
        return {"safety_check": self._log.secrets.scrub_suspects(self.check.words)}

    @property
    def text_ahead(self) -> str:
        """What is left to type, from the start of the current field's text, since a secret is masked only whole."""
        if not isinstance(self.action, actions.Type):
            return ""
        done = self.action.text[: self.typed]
        return self.action.text[max(done.rfind("\t"), done.rfind("\n")) + 1 :]

    @property
    def rest(self) -> Action | None:
        """What the agent has to ask for to go on from here."""
        if isinstance(self.action, actions.Type) and self.typed:
            return actions.Type(self.action.text[self.typed :])
        if isinstance(self.action, actions.Key | actions.Click) and self.presses_left:
            return replace(self.action, times=self.presses_left)
        return self.action

    @property
    def _is_invalid_text_action(self) -> bool:
        """Whether it was meant to type or write, and failed validation. Its text is withheld: it may be a password."""
        return self.action is None and (actions.is_keyboard_input(self._name) or self._name in TOOL_ACTIONS)

    def sentence(self, *, done: bool) -> str:
        if self.action is None:
            return f"An invalid '{self._name}' action"
        return describe(self._as_logged(self.action), self.target and self._masked(self.target), done=done)

    def question(self, part: InputAction, target: Target, concern: Concern) -> str:
        """The sentence for a prompt. Of a text, it names the key that presses something, or else all that is left."""
        if self.awaits_confirmation and isinstance(part, actions.Scroll) and getattr(self.action, "ref", None):
            return self.sentence(done=False)  # the provider's check is about the act, and the scroll only leads to it
        if isinstance(part, actions.Type):
            key = {"\n": "Return", "\t": "Tab"}.get(part.text)
            if key or concern.control or self.text_ahead == " ":
                part = actions.Key((key or part.text[0],), 1)
            else:
                part = actions.Type(self.text_ahead)
        elif isinstance(self.action, actions.Type) and not (concern.control or isinstance(part, actions.Scroll)):
            part = self.action  # the click or the key only leads up to its text
        return describe(part if concern.control else self._as_logged(part), self._masked(target), done=False)

    def set_verdict(
        self,
        verdict: Verdict,
        allowed_by: str | None = None,
        stakes: events.Stakes | None = None,
        confirms_step: int | None = None,
    ) -> None:
        """Notes the verdict on the current part. The records keep the last that was more than a plain allow."""
        self.verdict = verdict
        if verdict.concern or verdict.decision == "deny" or not self._ruling.decision:
            self._ruling = events.Ruling(
                decision=verdict.decision,
                why=verdict.reason,
                category=verdict.concern.kind if verdict.concern else None,
                allowed_by=allowed_by,
                **(stakes.as_data() if stakes else {}),
            )
            if confirms_step:
                self._ruling = self._ruling.model_copy(update={"confirms_step": confirms_step})

    def note_yes(self) -> None:
        """For a yes that takes its own reason away, as one to a site does, so that no later ruling tells of it."""
        self._ruling = self._ruling.model_copy(update={"allowed_by": "person"})

    def record_intent(self, before: Picture | None = None) -> None:
        """Returns once it is on disk. A later part gets a record of its own if there is more to say of it."""
        details = self._details(done=False)
        if details != self._intent or (self.verdict and self.verdict.concern and self.verdict.concern.is_consequential):
            self._log.record(events.Intent(**details, image=self._log.store(before)))
            self._intent = details

    def record_closing_of_menu(self) -> None:
        details = self._details(done=False)
        details.update(action="key", input={"text": "Escape"}, sentence="Close the menu, so that you can answer")
        self._log.record(events.Intent(**details, image=None))

    def record_outcome(self, result: StepResult, after: Picture | None = None) -> StepResult:
        """Returns the result that may be sent: its screen text is as stored, without API keys and known secrets."""
        if result.screen_text:
            result = replace(result, screen_text=self._log.redact(result.screen_text))
        self._is_cut_short = result.status == "interrupted"
        details = self._details(done=not result.is_error)
        image = self._log.store(result.picture or after)
        text = re.sub("(?s)'.*'", WITHHELD, result.text) if self._is_invalid_text_action else result.text
        if self.check:
            details["confirmed"] = self.check.is_confirmed
        if result.screen_text:
            details["screen_text"] = self._log.store(result.marked_text)
        self._log.record(events.Outcome(**details, status=result.status, result=text, image=image))
        return result

    def _as_logged(self, action: Action) -> Action:
        match action:
            case actions.Type(text):
                logged = self._log.secrets.as_logged(text)
                return replace(action, text=shorten_withheld(logged, is_cut_short=self._is_cut_short))
            case actions.Key(chord) | actions.HoldKey(chord) if self.hides_key and actions.is_character(chord):
                is_password = self._ruling.category in ("password", "card")
                # Space presses buttons, so the person has to know of it.
                if is_password or chord != (" ",):
                    return actions.Type(PASSWORD if is_password else WITHHELD)
        return action

    def _masked(self, target: Target) -> Target:
        """OCR takes what was typed into a field for the field's name."""
        spots = []
        for spot in target.under_pointer:
            if spot.reading.is_from_pixels and not meaning_of(spot.element.name):
                element = replace(spot.element, name=self._log.secrets.scrub_suspects(spot.element.name))
                spot = replace(spot, reading=replace(spot.reading, element=element))
            spots.append(spot)
        return replace(target, under_pointer=tuple(spots))

    def _input(self) -> object:
        if self.action is None:
            return WITHHELD if self._is_invalid_text_action else one_line(repr(self._fields), _LOGGED_BAD_INPUT)
        if isinstance(self.action, actions.WriteNote):  # as it is written
            return {"name": self.action.note, "text": self._log.secrets.scrub_suspects(self.action.text)}
        if isinstance(self.action, ToolAction):
            return self.action.as_logged(self._fields)
        logged = self._as_logged(self.action)
        if not isinstance(logged, actions.Type):
            return self._fields
        return {"text": logged.text} | ({"ref": logged.ref, "replace": logged.is_replacing} if logged.ref else {})

    def _details(self, *, done: bool) -> dict[str, Any]:
        """The fields of events.StepFields."""
        spot = self.target and self._masked(self.target).spot
        return {
            "step": self.number,
            "action": self._name,
            "input": self._input(),
            "sentence": self.sentence(done=done),
            "app": spot.window.display_name if spot else self.app,
            "window": spot and spot.window.title,
            "site": spot and spot.site,
            "role": spot and spot.element.role,
            "name": spot and spot.element.name,
            "unreadable": bool(spot and spot.unreadable) or self._ruling.category == "unnamed",
            "points": self.points,
            **({"has_enter": True} if isinstance(self.action, actions.Type) and "\n" in self.action.text else {}),
            **self._ruling.as_data(),
            **self.check_as_logged,
        }
