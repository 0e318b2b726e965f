"""A step that is cut short is recorded with its real cause, and nothing goes on unnoticed."""

import contextlib

import pytest

from safety.desktop.protocols import InputError, KeyPressed
from safety.interlock.messages import Inject, KeysDown, KeysUp
from safety.session.state import SessionOver, State
from tests.support.simulated_agent import SimulatedAgent
from tests.support.simulated_desktop import SimulatedDesktop


@pytest.fixture
def agent(tmp_path):
    effects = []
    with contextlib.closing(SimulatedAgent(tmp_path, SimulatedDesktop(effects.append))) as agent:
        agent.effects = effects
        yield agent


CAUSES = {
    "key": (lambda agent: agent.desktop.pending.append(KeyPressed(frozenset("a"))), "The person took over."),
    "pause": (lambda agent: agent.supervisor.pause(), "The person paused the agent."),
    "menu": (lambda agent: agent.supervisor.set_own_menu(is_open=True), "Handrail's menu was opened."),
    "lock": (lambda agent: setattr(agent.desktop, "is_locked", True), "the screen was locked"),
    "hotkey": (lambda agent: agent.desktop.pending.append(KeyPressed(frozenset(agent.config.hotkey))), "the hotkey"),
    "command": (lambda agent: agent.supervisor.stop("command"), "stopped by a command"),
    "lost": (lambda agent: agent.context.interlock.halt(), "stopped responding"),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_the_record_names_the_cause(cause, agent):
    bring_about, words = CAUSES[cause]
    holding = agent.begin("hold_key", text="shift", duration=30)
    agent.loop.run_for(1)
    assert agent.desktop.held
    agent.loop.call_soon(bring_about, agent)
    with contextlib.suppress(SessionOver):
        agent.finish(holding)
    outcome = agent.recorded("outcome")[-1]
    assert outcome["status"] == "interrupted" and words in outcome["result"]
    assert ("took over" in outcome["result"]) == (cause == "key")


def test_a_button_that_handrail_lets_go_of_is_not_laid_to_the_person(agent):
    def refuse(key, *, down):
        raise InputError("No such key.")

    agent.attempt("mouse_move", coordinate=[10, 10])
    agent.attempt("left_mouse_down")
    agent.desktop.key = refuse
    results = [agent.attempt("key", text="F5"), agent.attempt("left_click")]
    assert "had to let go" in results[0].text and "has been let go" in results[1].text
    assert "person" not in str(results) and not agent.recorded("paused")


def test_no_input_of_handrails_own_is_made_during_a_pause(agent):
    agent.desktop.pending.append(KeyPressed(frozenset("a")))
    agent.loop.run_for(0.2)
    assert agent.supervisor.state is State.PAUSED
    interlock = agent.context.interlock
    escape = Inject((KeysDown(("Escape",)), KeysUp()), interlock.activity.count, None, agent.desktop.focused_id())
    assert not agent.finish(interlock.inject(escape)).sent and "press" not in agent.effects


def test_an_agent_whose_task_dies_fails_the_session(agent):
    agent.task.cancel()
    ending = agent.finish(agent.running)
    assert ending.outcome == "failed" and "CancelledError" in ending.message
