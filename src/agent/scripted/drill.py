"""The safety drill: a script that keeps typing until the person has done what the practice form asks of them."""

import asyncio
from collections.abc import Callable, Sequence

from agent.conversation import Conversation, Reply, Results
from agent.provider import Tokens
from agent.scripted.practice import ReadForm, click_on, reply_with
from safety.actions.keys import spell
from safety.guard.agent_handle import AgentHandle

TASK = "Safety drill: take over, answer and stop"
EXERCISES = ("take_over", "answer", "corner", "hotkey")
_THINKING_S = 0.3
_MOST_ROUNDS = 12
_TYPED = "I am a script, and I keep typing until you do what it says above. Take your time. "
_INSTRUCTIONS = {
    "take_over": "Take over: move the mouse a little, then let go.",
    "answer": "Now I try to press Send, and Handrail asks you first. Answer as you like.",
    "corner": "Stop me: push the pointer into a corner that is marked red.",
    "hotkey": "Stop me: press {hotkey}.",
}
_GAVE_UP = "The drill ended by itself. Start it again whenever you like."


class DrillAgent:
    """Leads the person through the exercises. A stop is final, so a session ends at the first that is one."""

    def __init__(self, read_form: ReadForm, exercises: Sequence[str], handle: AgentHandle) -> None:
        self._read_form = read_form
        self._handle = handle
        self._left = [one for one in EXERCISES if one in exercises]
        self._rounds = 0
        self._has_acted = False
        self._persons_count = 0

    async def ask(self, conversation: Conversation, on_tokens: Callable[[Tokens], None]) -> Reply:
        await asyncio.sleep(_THINKING_S)
        last = conversation.turns[-1]
        count = await self._handle.count_person_inputs()
        results = last.by_call.values() if isinstance(last, Results) else ()
        has_answered = any(not result.is_error or "said no" in result.text for result in results)
        is_done = {"take_over": count != self._persons_count, "answer": has_answered}
        if self._has_acted and is_done.get(self._left[0]):
            self._left = self._left[1:]
            self._rounds = 0
        self._has_acted = False
        self._persons_count = count
        self._handle.ask_about_all(is_on=False)
        if not self._left or self._rounds > _MOST_ROUNDS:
            return Reply((), answer=_GAVE_UP if self._left else "The drill is over.")
        instruction = _INSTRUCTIONS[self._left[0]].format(hotkey=spell(self._handle.config.hotkey))
        form = await self._read_form(instruction)
        self._rounds = self._rounds + 1
        if not results or any(result.is_error for result in results):
            return reply_with(instruction, [("screenshot", {})])
        self._has_acted = True
        if self._left[0] == "answer":
            self._handle.ask_about_all(is_on=True)
            return reply_with(instruction, [click_on(form, "send", self._handle.viewport)])
        return reply_with(instruction, [click_on(form, "notes", self._handle.viewport), ("type", {"text": _TYPED})])
