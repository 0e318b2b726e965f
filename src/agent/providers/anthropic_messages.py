"""Claude, through Anthropic's Messages API and its computer toolset."""

import contextlib
from collections.abc import Callable
from typing import Any

import anthropic
import httpx2
from anthropic.types import Message, Usage

from agent.conversation import Call, Conversation, Reply, Results, Said, Turn
from agent.prompt import OWN_TOOLS, SYSTEM_PROMPT
from agent.provider import ModelError, PassingFault, Tokens
from agent.providers.anthropic_faults import CONTEXT_FULL, explain
from safety.steps import StepResult

_TOOLSET = "computer"
_TEXT_ALONE = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
_TOOLS: list[Any] = [
    {"type": "computer_toolset_20260801"},
    *({"name": name, "description": words, "input_schema": _TEXT_ALONE} for name, words in OWN_TOOLS.items()),
]
_MAX_TOKENS = 32_000  # thinking counts too
_CACHED = {"cache_control": {"type": "ephemeral"}}
_REASONING = ("thinking", "redacted_thinking")
_KEY_TEST_S = 15


class AnthropicProvider:
    def __init__(self, api_key: str, base_url: str, model: str) -> None:
        self._model, self._api_key = model, api_key
        self._client = anthropic.AsyncAnthropic(
            api_key=api_key,
            base_url=base_url,
            max_retries=0,  # the loop's waits are visible, and a stop ends them
            open_telemetry=False,
            # A redirect would take the screenshots to a host that the person never agreed to.
            http_client=anthropic.DefaultAsyncHttpxClient(follow_redirects=False),
        )
        self._messages = self._client.messages  # loads half of the SDK, which must not happen during a session

    async def test_key(self) -> None:
        """Costs nothing. Raises ModelError."""
        try:
            await self._client.models.list(limit=1, timeout=_KEY_TEST_S)
        except (anthropic.APIError, httpx2.HTTPError) as error:
            fault = self._explain(error)
            raise ModelError(f"{fault}. {fault.advice}") if isinstance(fault, PassingFault) else fault from None

    async def ask(self, conversation: Conversation, on_tokens: Callable[[Tokens], None]) -> Reply:
        usage: Usage | None = None
        is_whole = False
        try:
            async with self._messages.stream(
                model=self._model,
                max_tokens=_MAX_TOKENS,
                system=[{"type": "text", "text": SYSTEM_PROMPT, "cache_control": {"type": "ephemeral"}}],
                tools=_TOOLS,
                thinking={"type": "adaptive", "display": "summarized"},  # remarks between actions come as thinking
                messages=_messages(conversation.turns),
            ) as stream:
                async for event in stream:
                    message = stream.current_message_snapshot
                    usage, is_whole = message.usage, event.type == "message_stop"
        except (anthropic.APIError, httpx2.HTTPError) as error:
            raise self._explain(error) from None
        except ValueError:  # an event that ends in the middle of its JSON
            is_whole = False
        finally:
            if usage:
                on_tokens(_tokens(usage))
        if not is_whole:
            raise _cut_off()
        return _reply(message)

    async def close(self) -> None:
        with contextlib.suppress(httpx2.HTTPError):
            await self._client.close()

    def _explain(self, error: Exception) -> ModelError | PassingFault:
        return explain(error, self._client.base_url.host, self._model, self._api_key)


def _cut_off() -> PassingFault:
    return PassingFault("The model's reply was cut off", "Check your internet connection, then continue.")


def _tokens(usage: Usage) -> Tokens:
    written, read = usage.cache_creation_input_tokens or 0, usage.cache_read_input_tokens or 0
    return Tokens(usage.input_tokens, written, read, usage.output_tokens)


def _reply(message: Message) -> Reply:
    if message.stop_reason == "refusal":
        raise ModelError("The model declined to go on with this task. Word it differently, or do this part yourself.")
    if message.stop_reason == "model_context_window_exceeded":
        raise ModelError(CONTEXT_FULL)
    calls = tuple(
        Call(block.id, _action_name(block.toolset_name, block.name), block.input)
        for block in message.content
        if block.type == "tool_use"
    )
    if message.stop_reason not in (("tool_use",) if calls else ("end_turn", "stop_sequence")):
        raise _cut_off()
    thoughts = [block.thinking for block in message.content if block.type == "thinking"]
    texts = [block.text for block in message.content if block.type == "text"]
    return Reply(
        calls,
        remarks=_joined(thoughts + texts if calls else thoughts),
        answer="" if calls else _joined(texts),
        as_received=[block.to_dict() for block in message.content if block.type != "text" or block.text],
    )


def _action_name(toolset: str | None, name: str) -> str:
    return name if toolset == (None if name in OWN_TOOLS else _TOOLSET) else f"tool {name}"


def _joined(texts: list[str]) -> str:
    return "\n".join(text.strip() for text in texts if text.strip())


def _messages(turns: list[Turn]) -> list[Any]:
    messages: list[dict[str, Any]] = []
    toolsets: dict[str, str | None] = {}
    for turn in turns:
        match turn:
            case Reply():
                blocks = [
                    block for block in turn.as_received if turn.keeps_reasoning or block["type"] not in _REASONING
                ]
                toolsets = {block["id"]: block.get("toolset_name") for block in blocks if block["type"] == "tool_use"}
                messages.append({"role": "assistant", "content": blocks})
            case Results(by_call):
                blocks = [_result(call, toolsets[call], result) for call, result in by_call.items()]
                messages.append({"role": "user", "content": blocks})
            case Said(text):
                messages.append({"role": "user", "content": [{"type": "text", "text": text}]})
    # The mark before the last finds the cache even after a batch longer than a mark looks back.
    for message in [message for message in messages if message["role"] == "user"][-2:]:
        message["content"][-1] |= _CACHED
    return messages


def _result(call_id: str, toolset: str | None, result: StepResult) -> dict[str, Any]:
    content: list[dict[str, Any]] = (
        [] if result.picture and result.text == "OK" else [{"type": "text", "text": result.text}]
    )
    if picture := result.picture:
        source = {"type": "base64", "media_type": picture.media_type, "data": picture.base64}
        content.append({"type": "image", "source": source})
    block: dict[str, Any] = {"type": "tool_result", "tool_use_id": call_id, "content": content}
    return block | ({"toolset_name": toolset} if toolset else {}) | ({"is_error": True} if result.is_error else {})
