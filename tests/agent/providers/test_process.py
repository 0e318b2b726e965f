"""A provider in a process of its own: what crosses over, a cancellation, and a process that dies or hangs."""

import asyncio
import os
import signal
import threading

import psutil
import pytest

from agent.conversation import Conversation, Results, UserMessage
from agent.provider import Flagged, ModelError, TransientError
from agent.providers.endpoint import Endpoint
from agent.providers.models import known_models, model_for
from agent.providers.process import client
from agent.providers.process.messages import Failure
from safety.guard.step import StepResult
from safety.system.traces import trace_of
from tests.support.claude import ANSWER, DUMMY_KEY, LOOK, Refuse, Say
from tests.support.providers import MODELS
from tests.support.waiting import wait_for


@pytest.fixture
def with_provider(claude, monkeypatch):
    """Runs a coroutine function with the provider and its process, and checks that the process ends."""
    launch = client.launch
    started = []

    async def launch_and_note(childs_end):
        started.append(await launch(childs_end))
        return started[-1]

    async def run(work):
        model = model_for(known_models(), "anthropic", MODELS["anthropic"])
        async with client.provider_process(Endpoint(model, claude.url, DUMMY_KEY)) as provider:
            await work(provider, psutil.Process(started[0].pid))
        assert started[0].returncode is not None

    monkeypatch.setattr(client, "launch", launch_and_note)
    return lambda work: asyncio.run(run(work))


def task():
    return Conversation([UserMessage("Do the task")])


async def held_request(provider, claude, on_tokens=lambda _: None):
    count = len(claude.received)
    claude.script.append(Say(text="Too late.", gate=threading.Event()))
    asking = asyncio.create_task(provider.ask(task(), on_tokens))
    await asyncio.to_thread(wait_for, lambda: len(claude.received) > count)
    return asking


def connections(process):
    return [one for one in process.net_connections("tcp") if one.status == psutil.CONN_ESTABLISHED]


@pytest.mark.cold_start
def test_the_key_is_on_no_command_line_and_in_no_variable(with_provider):
    async def work(provider, process):
        charged = []
        assert (await provider.ask(task(), charged.append)).answer == ANSWER and len(charged) == 1
        assert DUMMY_KEY not in str([process.cmdline(), process.environ()])

    with_provider(work)


def test_a_result_that_is_pruned_in_place_is_sent_again(with_provider, claude):
    async def work(provider, _):
        conversation = task()
        reply = await provider.ask(conversation, lambda _: None)
        results = Results({reply.calls[0].id: StepResult("done", "As it was")})
        conversation.turns += [reply, results]
        await provider.ask(conversation, lambda _: None)
        results.by_call[reply.calls[0].id] = StepResult("done", "Pruned")
        await provider.ask(conversation, lambda _: None)

    claude.script.append(Say([LOOK]))
    with_provider(work)
    assert [request.texts for request in claude.received[1:]] == [["As it was"], ["Pruned"]]


def test_a_fault_arrives_with_all_that_the_loop_reads(with_provider, claude):
    async def work(provider, _):
        with pytest.raises(TransientError) as raised:
            await provider.ask(task(), lambda _: None)
        assert raised.value.retry_after_s == 7 and raised.value.advice

    claude.script.append(Refuse(429, "rate_limit_error", headers={"retry-after": "7"}))
    with_provider(work)
    flagged = Failure.of(Flagged("Stopped.", "its words")).as_error()
    assert (type(flagged), str(flagged), flagged.words) == (Flagged, "Stopped.", "its words")


def test_of_an_unexpected_error_only_the_trace_crosses_over():
    failure = Failure.of(KeyError(DUMMY_KEY))
    assert DUMMY_KEY not in repr(failure) and "builtins.KeyError" in trace_of(failure.as_error())


def test_a_cancellation_hangs_up_on_the_server_and_leaves_the_provider_usable(with_provider, claude, monkeypatch):
    async def work(provider, process):
        asking = await held_request(provider, claude)
        assert connections(process)
        asking.cancel()
        await asyncio.wait([asking])
        assert asking.cancelled() and not connections(process)
        assert (await provider.ask(task(), lambda _: None)).answer == ANSWER

    monkeypatch.setattr(client, "CANCELLING_S", 30)
    with_provider(work)


def test_a_cancellation_kills_a_frozen_process(with_provider, claude):
    async def work(provider, process):
        asking = await held_request(provider, claude)
        process.suspend()
        asking.cancel()
        await asyncio.wait([asking])
        assert asking.cancelled()
        await asyncio.to_thread(wait_for, lambda: not process.is_running())

    with_provider(work)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_frozen_process_fails_this_request_and_the_next(with_provider, claude, monkeypatch, number):
    async def work(provider, process):
        asking = await held_request(provider, claude)
        os.kill(process.pid, number)
        for request in (asking, provider.ask(task(), lambda _: None)):
            with pytest.raises(ModelError, match="has stopped working"):
                await request

    monkeypatch.setattr(client, "SILENCE_S", 2)
    with_provider(work)
