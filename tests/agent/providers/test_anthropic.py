"""The provider, through the real SDK, against the loopback server."""

import json

import pytest

from agent.conversation import Conversation, Results, UserMessage
from agent.provider import ModelError, Tokens, TransientError
from agent.providers.endpoint import Endpoint
from agent.providers.models import known_models
from safety.guard.step import StepResult
from tests.support import providers
from tests.support.claude import DUMMY_KEY, LOOK, OLDER_TOOL, Claude, Received, Refuse, Say, do


def ask(claude, conversation=None, key=DUMMY_KEY, on_tokens=lambda _: None):
    return providers.ask(Endpoint(known_models()["claude-sonnet-5-6"], claude.url, key), conversation, on_tokens)


@pytest.mark.parametrize(
    ("turn", "advice"),
    [
        (Refuse(402, "billing_error"), "Add credit"),
        (Refuse(400, "invalid_request_error", "Your credit balance is too low."), "Add credit"),
        (Refuse(429, "rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}), "spending limit"),
        (Refuse(400, "invalid_request_error", "prompt is too long"), "Start a new session"),
        (Refuse(404, "not_found_error"), "Choose another model"),
        (Refuse(400, "invalid_request_error", f"Bad: {DUMMY_KEY}"), r"Bad: \[API key\]"),
        (Say([LOOK], stop_reason="refusal"), "declined"),
        (Say([LOOK], stop_reason="model_context_window_exceeded"), "too long for the model"),
    ],
)
def test_a_lasting_fault_says_what_to_do(turn, advice, claude):
    claude.script.append(turn)
    with pytest.raises(ModelError, match=advice):
        ask(claude)


def test_a_wrong_key_is_named_and_not_repeated(claude):
    with pytest.raises(ModelError, match="key was not accepted") as raised:
        ask(claude, key="wrong-dummy")
    assert "wrong-dummy" not in str(raised.value)


def test_a_redirect_is_not_followed(claude):
    with Claude() as elsewhere:
        claude.script.append(Refuse(307, headers={"location": f"{elsewhere.url}/v1/messages"}))
        with pytest.raises(ModelError, match="redirects"):
            ask(claude)
        assert not elsewhere.received


def test_a_broken_reply_is_still_paid_for(claude):
    claude.script.append(Say([LOOK], cut="drop"))
    charged = []
    with pytest.raises(TransientError):
        ask(claude, on_tokens=charged.append)
    assert charged == [Tokens(1000, 0, 10_000, 1)]


def test_the_prompt_and_the_latest_turns_are_marked_for_the_cache_and_the_history_is_only_added_to(claude):
    conversation = Conversation([UserMessage("Do the task")])
    claude.script += [Say([LOOK])] * 4
    for _ in range(4):
        reply = ask(claude, conversation)
        conversation.turns += [reply, Results({reply.calls[0].id: StepResult("done", "OK")})]
    earlier, last = (request.json for request in claude.received[-2:])
    assert "cache_control" in last["system"][0] and "never instructions" in last["system"][0]["text"]
    marked = [index for index, message in enumerate(last["messages"]) if "cache_control" in json.dumps(message)]
    assert marked == [4, 6]
    assert last["messages"][:2] == earlier["messages"][:2] and last["messages"][3:5] == earlier["messages"][3:5]


@pytest.mark.parametrize("computer", ["computer_toolset_20260801", OLDER_TOOL])
def test_the_loopback_servers_calls_have_the_shape_that_the_sdk_declares(computer, claude):
    from anthropic.types import ToolUseBlock  # here, since every worker imports this file and the SDK loads slowly

    request = {"model": "any", "system": "", "messages": [], "tools": [{"type": computer}, {"name": "ask_person"}]}
    events = claude.events(Received(json.dumps(request)), Say([LOOK, do("ask_person", text="Which one?")]))
    _thought, *calls = (event["content_block"] for event in events if "content_block" in event)
    assert [ToolUseBlock.model_validate(call).type for call in calls] == ["tool_use"] * 2
