"""A scripted agent that fills in the practice form. It stands where a model would, so it meets the same guard."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from agent.conversation import Call, Conversation, Reply, Results
from agent.provider import ModelError, Tokens
from safety.geometry import Point
from safety.session.config import InputSpeed
from safety.view.viewport import Viewport

TASK = "Practice: fill in the practice form"
PACE = InputSpeed(key_gap_s=0.05, glide_s=0.4)
_THINKING_S = 0.7
_MAX_SETBACKS = 8  # in a row, without the script getting any further


class FormState(NamedTuple):
    """Where the practice form's controls are, and what they hold."""

    places: dict[str, Point]  # on the desktop
    values: dict[str, str | bool]


ReadForm = Callable[[str], Awaitable[FormState]]  # which is given the instruction to show


class _Entry(NamedTuple):
    field: str
    value: str | bool
    remark: str


_SCRIPT = (
    _Entry("name", "Zoë Example", "I'll start with the name."),
    _Entry("city", "São Paulo", "Now the city. Move the mouse at any time, and I pause."),
    _Entry(
        "notes",
        "Touch the mouse or a key, and I wait for you. Press the hotkey or go to a corner, and I stop for good.",
        "Next a longer note: a good moment to try stopping me.",
    ),
    _Entry("agreed", True, "I'll tick the box."),
    _Entry("done", True, "All is filled in, so I'll click Done."),
)
_ANSWER = (
    "The practice form is filled in. That was a script, with real mouse and keyboard input; "
    "a model works the same way, under the same safeguards."
)


class PracticeAgent:
    def __init__(self, read_form: ReadForm, viewport: Viewport) -> None:
        self._read_form = read_form
        self._viewport = viewport
        self._entry: _Entry | None = None
        self._setbacks = 0

    async def ask(self, conversation: Conversation, on_tokens: Callable[[Tokens], None]) -> Reply:
        await asyncio.sleep(_THINKING_S)
        form = await self._read_form("")
        last = conversation.turns[-1]
        if not isinstance(last, Results):
            return reply_with("I'm a script, not an AI. First, a look at the screen.", [("screenshot", {})])
        if any(result.is_error for result in last.by_call.values()):
            return reply_with("That did not go through, so I'll look again.", [("screenshot", {})])
        entry = next((entry for entry in _SCRIPT if form.values[entry.field] != entry.value), None)
        if entry is None:
            return Reply((), answer=_ANSWER)
        self._setbacks = self._setbacks + 1 if entry == self._entry else 0
        self._entry = entry
        if self._setbacks > _MAX_SETBACKS:
            raise ModelError("The script cannot get at the practice form. Leave it in view, and try again.")
        actions = [click_on(form, entry.field, self._viewport)]
        if isinstance(entry.value, str):
            if form.values[entry.field]:
                actions.append(("key", {"text": "ctrl+a"}))
            actions.append(("type", {"text": entry.value}))
        return reply_with(entry.remark, actions)


def click_on(form: FormState, field: str, viewport: Viewport) -> tuple[str, dict[str, Any]]:
    return "left_click", {"coordinate": list(viewport.to_screenshot(form.places[field]))}


def reply_with(remark: str, actions: list[tuple[str, dict[str, Any]]]) -> Reply:
    return Reply(tuple(Call(str(index), *action) for index, action in enumerate(actions)), remark)
