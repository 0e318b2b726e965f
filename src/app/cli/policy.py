"""`handrail policy explain`."""

import json
import sys
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from app.config.settings_file import load_settings
from app.history.terminal import say
from safety.actions.fields import BadAction
from safety.actions.keys import parse_chord
from safety.policy.decision import Verdict
from safety.policy.described import (
    DescribedTarget,
    FormField,
    PageEvidence,
    Role,
    decide_described,
    rules_for_described,
)
from safety.text import one_line

_LONGEST_LINE = 100_000


class _Field(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = ""
    type: str = "text"
    autocomplete: str = ""
    value: str = ""


class _Target(BaseModel):
    model_config = ConfigDict(extra="forbid")

    app: str = ""
    role: Role = "other"
    name: str = ""
    title: str = ""
    address: str | None = None
    dialog: str = ""
    submits: bool = False
    fields: list[_Field] = []
    heading: str = ""
    nearby: str = ""
    language: str = ""

    def described(self) -> DescribedTarget:
        page = PageEvidence(
            submits=self.submits,
            in_form=self.submits,
            fields=tuple(FormField(one.name, one.type, one.autocomplete, one.value) for one in self.fields),
            heading=self.heading,
            nearby=self.nearby,
            language=self.language,
        )
        is_in_page = self.address is not None or page != PageEvidence()
        return DescribedTarget(
            self.app, self.role, self.name, self.title, self.address, self.dialog, page.cut() if is_in_page else None
        )

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: object) -> object:
        """A null counts as left out, as it does among an action's fields."""
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class _Line(BaseModel):
    model_config = ConfigDict(extra="allow")

    action: str
    target: _Target = Field(default_factory=_Target)


def explain() -> int:
    """Answers each line of standard input. A bad line is denied, so that answers and lines still pair up."""
    settings = load_settings()
    status = 0
    rules = rules_for_described(parse_chord(settings.hotkey), settings.scope, settings.confirm)
    for number, raw in enumerate(sys.stdin.buffer, 1):
        if not (text := raw.decode("utf-8-sig", "replace").strip()):
            continue
        try:
            verdict = decide_described(*_parsed(text), rules)
        except BadAction as error:
            verdict = Verdict("deny", one_line(f"Line {number} cannot be understood. {error}"))
            status = 2
            say(verdict.reason, is_error=True)
        say(json.dumps({"decision": verdict.decision, "reason": verdict.reason}))
    return status


def _parsed(text: str) -> tuple[str, dict[str, Any], DescribedTarget]:
    if len(text) > _LONGEST_LINE:
        raise BadAction(f"It is longer than {_LONGEST_LINE:,} characters.")
    try:
        line = _Line.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadAction(f"{'.'.join(map(str, fault['loc'])) or 'The line'}: {fault['msg']}.") from None
    return line.action, line.model_extra or {}, line.target.described()
