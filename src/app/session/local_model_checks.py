"""The doctor's findings on a local model: whether it calls tools, whether it sees, and how long its context is."""

import asyncio
import contextlib
from collections.abc import Iterator

from agent.providers import local_faults, tool_check
from agent.providers.endpoint import Endpoint
from agent.providers.local_faults import ADVISED_CONTEXT, LEAST_CONTEXT, CannotSee
from agent.providers.local_server import ServerFacts
from safety.doctor.checks import Answer, Finding, Verdict
from safety.errors import HandrailError


def local_model_findings(endpoint: Endpoint, if_bad: Verdict) -> Iterator[Finding]:
    try:
        facts = asyncio.run(tool_check.server_facts(endpoint))
    except HandrailError as error:
        yield Finding("Model server", if_bad, str(error))
        return
    tool_calls = _tool_calls(endpoint, facts, if_bad)
    if facts.kind and not facts.context_tokens:  # the try may have loaded the model
        with contextlib.suppress(HandrailError):
            facts = asyncio.run(tool_check.server_facts(endpoint))
        if local_faults.stated_faults(facts):
            tool_calls = _tool_calls(endpoint, facts, if_bad)
    yield Finding("Tool calls", *tool_calls)
    yield Finding("Vision", *_vision(endpoint, facts, if_bad))
    yield Finding("Context", *_context(facts, if_bad))


def _tool_calls(endpoint: Endpoint, facts: ServerFacts, if_bad: Verdict) -> Answer:
    if facts.can_call_tools is False:
        return if_bad, local_faults.cannot_call_tools(facts)
    if local_faults.stated_faults(facts):
        return "warning", "Not known. Fix what is named below first."
    try:
        if asyncio.run(tool_check.calls_tools(endpoint)):
            return "ok", "The model called a tool when it was asked to."
    except HandrailError as error:
        return if_bad, f"The model could not be tried. {error}"
    what = "The model did not call a tool when it was asked to, so it would answer without acting."
    if facts.can_call_tools:
        return if_bad, f"{what} {facts.kind} offers it the tools, so choose a more capable model."
    return if_bad, f"{what} {local_faults.how_to_call_tools(facts)}"


def _vision(endpoint: Endpoint, facts: ServerFacts, if_bad: Verdict) -> Answer:
    if facts.can_see is not None:
        if facts.can_see:
            return "ok", f"{facts.kind} says that the model takes images."
        return if_bad, local_faults.cannot_see(facts)
    if facts.kind != "vLLM":  # another server might take images and ignore them
        return "warning", "The server does not say whether the model takes images. Make sure that it does."
    try:
        asyncio.run(tool_check.require_takes_pictures(endpoint))
    except CannotSee as error:
        return if_bad, str(error)
    except HandrailError as error:
        return if_bad, f"The model could not be tried. {error}"
    return "ok", f"{facts.kind} took a request with images."


def _context(facts: ServerFacts, if_bad: Verdict) -> Answer:
    if not (tokens := facts.context_tokens):
        return "warning", f"The server does not say how long it is. Make sure that it is {ADVISED_CONTEXT} tokens."
    if tokens < LEAST_CONTEXT:
        return if_bad, local_faults.context_too_small(facts)
    if tokens < ADVISED_CONTEXT:
        return "warning", f"{tokens} tokens hold only a short task. {local_faults.how_to_lengthen_context(facts)}"
    return "ok", f"{tokens} tokens, says {facts.kind}."
