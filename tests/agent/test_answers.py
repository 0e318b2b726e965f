"""A session counts as finished only if the model has answered, and says so if the model did nothing else."""

import pytest

from agent.answers import WITHOUT_ACTING
from agent.provider import ModelError
from agent.providers import local_chat, openai_responses
from app.history import wording
from app.history.user_journal import open_journal
from safety.geometry import Size
from tests.support.claude import ANSWER, LOOK, Say
from tests.support.providers import SERVERS
from tests.support.simulated_session import SimulatedSession

SCREEN = Size(100, 100)


@pytest.fixture(params=["openai", "gemini", "local"])  # Anthropic is in e2e/test_model_faults.py
def session(request, monkeypatch):
    with SERVERS[request.param]() as server:
        yield SimulatedSession(request.param, server, monkeypatch)


def listed_outcome():
    with open_journal() as journal:
        return wording.outcome(journal.session("last"))


@pytest.mark.parametrize("before", [[], [Say([LOOK])]])
def test_empty_replies_fail(session, before):
    session.server.script += [*before, Say(text=" \n"), Say(text="\u200b")]
    ending = session.run()
    assert ending.outcome == "failed" and "neither an action nor an answer" in ending.message


def test_one_empty_reply_does_no_harm(session):
    session.server.will(Say(text=" "))
    ending = session.run()
    assert (ending.outcome, ending.message, listed_outcome()) == ("finished", ANSWER, "Finished")


def test_an_answer_with_no_action_is_shown_as_one(session):
    session.server.script.append(Say(text="I have ordered it."))
    ending = session.run(model="any-model")
    assert ending.outcome == "finished" and ending.message == f"{WITHOUT_ACTING} It said:\nI have ordered it."
    assert listed_outcome() == "Answered without acting"


def test_openais_commentary_is_no_answer():
    def reply(phase):
        content = [{"type": "output_text", "text": "Now the form."}]
        return openai_responses.reply_from([{"type": "message", "phase": phase, "content": content}], SCREEN)

    assert (reply("commentary").answer, reply("commentary").remarks) == ("", "Now the form.")
    assert reply("final_answer").answer == reply(None).answer == "Now the form."


def test_a_local_model_that_ends_with_a_failure_or_with_nothing_has_not_answered():
    def reply(**arguments):
        call = {"function": {"name": "computer_use", "arguments": arguments}}
        return local_chat.reply_from({"tool_calls": [call]}, SCREEN, is_grid=False)

    assert "success" in reply(action="terminate", status="success").answer
    assert reply(action="answer").answer == ""
    with pytest.raises(ModelError, match=r"could not do the task.*I paid 2 of 3"):
        reply(action="terminate", status="failure", text="I paid 2 of 3 invoices.")
