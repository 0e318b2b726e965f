"""Each real client against its stand-in: faults, costs and long conversations."""

import asyncio
import json
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from agent.answers import final_answer
from agent.conversation import Conversation, Results, UserMessage
from agent.provider import ModelError, Tokens, TransientError
from agent.providers.endpoint import Endpoint, open_provider
from agent.providers.models import known_models, model_for
from agent.providers.process.client import list_models
from safety.geometry import Size
from safety.guard.step import StepResult
from tests.support.claude import ANSWER, DUMMY_KEY, LOOK, Refuse, Say, do
from tests.support.fake_api import has_hung_up
from tests.support.journal_records import picture
from tests.support.local_model import PIXEL_MODEL, LocalModel
from tests.support.providers import MODELS, SERVERS, ask
from tests.support.session_config import LIMITS
from tests.support.waiting import wait_for

CLICK = do("left_click", (10, 10))


@pytest.fixture(params=["openai", "gemini", "local"])
def provider(request):
    return request.param


def endpoint(provider, server, model=None, key=None):
    key = key or getattr(server, "key", DUMMY_KEY) or ""
    return Endpoint(model_for(known_models(), provider, model or MODELS[provider]), server.url, key)


def test_the_models_are_listed_and_a_wrong_key_is_named_but_not_repeated(provider, server):
    assert MODELS[provider] in asyncio.run(list_models(endpoint(provider, server)))
    with pytest.raises(ModelError, match="key was not accepted") as raised:
        asyncio.run(list_models(endpoint(provider, server, key="wrong-dummy")))
    assert "wrong-dummy" not in str(raised.value)


def test_lasting_faults_say_what_to_do_and_are_asked_only_once(provider, server):
    with SERVERS[provider]() as elsewhere:
        faults = {
            "declined": Say([LOOK], stop_reason="refusal"),
            "Choose": Refuse(404, "not_found"),
            "too long for the model": Refuse(400, "context_length_exceeded", "Over the maximum context length"),
            "rejected the request .Bad": Refuse(400, "invalid_request_error", f"Bad {server.key}"),
            "redirects": Refuse(307, headers={"location": elsewhere.url.removesuffix("/v1") + server.path}),
        }
        for advice, turn in faults.items():
            server.script.append(turn)
            with pytest.raises(ModelError, match=advice) as raised:
                ask(endpoint(provider, server))
            assert DUMMY_KEY not in str(raised.value)
        assert len(server.received) == len(faults) and not elsewhere.received


def test_tokens_are_counted_by_kind(provider, server):
    charged = []
    assert ask(endpoint(provider, server), on_tokens=charged.append).answer == ANSWER
    assert charged == [Tokens(11_000, 0, 0, 200) if provider == "local" else Tokens(1000, 0, 10_000, 200)]


def test_what_is_no_reply_is_a_passing_fault(provider, server):
    for text in ("", "[]", "{}", "<html>A proxy's page</html>", 'event: x\ndata: {"type": "response.completed"}\n\n'):
        server.script.append(text)
        with pytest.raises(TransientError):
            ask(endpoint(provider, server))


def test_a_cancelled_request_is_hung_up_at_once(provider, server):
    async def cancel_midway():
        client = await open_provider(endpoint(provider, server))
        asking = asyncio.create_task(client.ask(Conversation([UserMessage("Do the task")]), lambda _: None))
        (request,) = await asyncio.to_thread(wait_for, lambda: server.received)
        assert not has_hung_up(request)
        asking.cancel()
        await asyncio.to_thread(wait_for, lambda: has_hung_up(request), "the hang-up", 5)
        await client.close()

    server.script.append(Say([LOOK], gate=(gate := threading.Event())))
    asyncio.run(cancel_midway())
    gate.set()


def test_passing_faults_are_retried_and_only_a_whole_reply_is_acted_on(provider, session, server):
    unfinished = Refuse(500) if provider == "local" else Say([CLICK], stop_reason="max_tokens")
    server.will(Refuse(429, headers={"retry-after": "2"}), Say([CLICK], cut="early"), unfinished, [CLICK])
    assert session.run().message == ANSWER and session.clicks == 1
    assert [retry["seconds"] for retry in session.recorded("retry")] == [2, 1, 2]
    assert all(request.json == server.received[1].json for request in server.received[2:5])


def test_a_reply_that_breaks_off_is_paid_for_and_a_refused_request_is_not(session, server):
    server.will(Refuse(500), Say([CLICK], cut="early"))
    session.run()
    tokens = [reply["tokens"] for reply in session.recorded("reply")]
    assert tokens == [tokens[0]] * 3 and any(tokens[0].values())


def test_a_failure_skips_the_rest_and_the_model_is_told_and_shown(session, server):
    server.will([do("key", text="hyperspace"), CLICK], [do("ask_person", text="Which colour?")])
    assert session.run(True).outcome == "finished" and not session.clicks
    told = json.dumps(server.received[-1].json)
    assert "no key named" in told and "Not executed" in told and "The person says: Blue" in told
    assert len(server.received[2].image_bytes) > len(server.received[1].image_bytes)


def test_old_screenshots_are_pruned_and_the_history_stays_valid(session, server):
    session.model = session.model.model_copy(update={"max_images": 3})
    server.will(*([do("left_click", (14 * number, 10))] for number in range(5)))
    assert session.run().outcome == "finished" and session.clicks == 5
    assert [len(request.image_bytes) for request in server.received] == [0, 1, 2, 3, 1, 2, 3]


def test_a_session_that_ended_within_a_call_can_be_carried_on(session, server):
    session.desktop.name_of_button = "Delete"
    server.will([CLICK, CLICK])
    assert session.run("stop").outcome == "stopped"
    assert session.run().message == final_answer(ANSWER, steps=0)
    assert "The session ended" in json.dumps(server.received[-1].json)


@pytest.mark.parametrize("provider", ["openai", "gemini"])
def test_the_default_models_have_a_cost_limit(session, server):
    server.will([CLICK])
    assert session.run(limits=replace(LIMITS, max_cost_usd=0.006)).reason == "max_cost_usd" and not session.clicks


def test_claudes_older_tool_is_declared_with_the_screens_size_and_answered(claude):
    older = endpoint("anthropic", claude, "claude-opus-4-7")
    conversation = Conversation([UserMessage("Go")], screen=Size(64, 36))
    claude.will([do("left_click", (800, 450)), do("ask_person", text="Which?")])
    (look,) = (reply := ask(older, conversation)).calls
    conversation.turns += [reply, Results({look.id: StepResult("done", "OK", picture(1))})]
    calls = [(call.name, call.fields) for call in ask(older, conversation).calls]
    assert calls == [("left_click", {"coordinate": [32, 18]}), ("ask_person", {"text": "Which?"})]
    assert "toolset_name" not in json.dumps(claude.received[-1].json)


def test_a_local_server_needs_no_key_and_its_absence_is_said_at_once():
    with LocalModel() as server:
        assert ask(endpoint("local", server, PIXEL_MODEL)).answer == ANSWER
    with pytest.raises(ModelError, match=f"{server.server_port} cannot be reached. Start the model server"):
        ask(endpoint("local", server))


def test_no_proxy_stands_between_handrail_and_a_server_on_this_computer(provider, server, monkeypatch):
    with LocalModel() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert ask(endpoint(provider, server)).answer == ANSWER and len(server.received) == 1


def test_no_sdk_is_loaded_until_its_provider_is_used():
    modules = "app.session.model_access, app.session.connection_test, agent.providers.local_chat"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "agent.loop" in loaded and not {"anthropic", "openai", "google.genai"} & set(loaded)


@pytest.mark.parametrize(
    "flood",
    [
        lambda: Say([CLICK] * 10_000),
        lambda: Say([do("type", text="x" * 10_000_000)]),
        lambda: Say(text="x" * 10_000_000),
    ],
    ids=["actions", "typing", "answer"],
)
@pytest.mark.long
def test_a_flood_ends_the_session_and_none_of_it_is_done_or_kept(flood, session, server):
    server.will(flood())
    ending = session.run()
    assert ending.outcome == "failed" and "far too" in ending.message
    assert not session.clicks and len(repr(session.conversation.turns[2:])) < 100_000


@pytest.mark.long
def test_claudes_floods_and_a_reply_without_an_end_are_refused(claude, monkeypatch):
    for flood in (Say([LOOK] * 10_000), Say([do("type", text="x" * 10_000_000)]), Say(text="x" * 200_000)):
        if flood.text:
            monkeypatch.setattr("agent.providers.http_provider.MAX_REPLY_BYTES", 100_000)
        claude.script.append(flood)
        with pytest.raises(ModelError, match="far too"):
            ask(endpoint("anthropic", claude))


def test_no_request_is_larger_than_ten_megabytes(claude):
    with pytest.raises(ModelError, match="grown too large"):
        ask(endpoint("anthropic", claude), Conversation([UserMessage("é" * 2_000_000)]))
    assert not claude.received
