"""The gate, against a real program."""

import json
import re
import signal

import pytest

from safety.approval.questions import Answer
from safety.session.state import PauseCause
from tests.support.notepad import Notepad
from tests.support.waiting import wait_for

pytestmark = pytest.mark.small_screen


def kinds(agent, kind):
    return [event.data for event in agent.events if event.kind == kind]


def test_with_nobody_to_ask_a_consequential_click_is_refused(agent, notepad):
    notepad.ask('rename "Delete"')
    result = agent.attempt("left_click", notepad.at("send"))
    assert (
        result.text.startswith('Not done: Click the button "Delete" in Notepad.') and "cannot be asked" in result.text
    )
    assert not notepad["mouse"] and [answer["by"] for answer in kinds(agent, "answer")] == ["nobody"]


def test_no_way_of_pressing_gets_past_a_no(agent, notepad):
    agent.answers(False, words="Not today")
    agent.do("left_click", notepad.at("password"))
    attempts = [("type", {"text": "\t "}), ("key", {"text": "space"}), ("left_click", {"at": notepad.at("send")})]
    for name, fields in attempts:
        assert "Not today" in agent.attempt(name, **fields).text
        agent.look()
    agent.do("mouse_move", notepad.at("send"))
    assert agent.attempt("left_mouse_down").is_error
    assert len(agent.questions) == 4 and all('the button "Send"' in one.sentence for one in agent.questions)
    assert not notepad["clicks"]


def test_a_yes_covers_one_press_of_the_control_as_it_was(agent, notepad):
    def rename_and_allow(question):
        notepad.ask('rename "Delete account"')
        return Answer(question.id, is_yes=True, times=5)

    agent.answerer = rename_and_allow
    assert "the target has changed" in agent.attempt("left_click", notepad.at("send")).text
    assert not notepad["clicks"] and not agent.status.counted_grants
    agent.answers(True)
    agent.do("double_click", notepad.at("send"))
    assert notepad["clicks"] == ["send", "send"] and len(agent.questions) == 3


def test_an_answer_to_another_question_is_no_yes(agent, notepad):
    agent.answerer = lambda _: Answer("another", is_yes=True)
    assert agent.attempt("left_click", notepad.at("send")).is_error and not notepad["clicks"]


def test_a_yes_ahead_is_counted_down_and_can_be_revoked(agent, notepad):
    def send_invoice(number):
        agent.do("triple_click", notepad.at("line"))
        agent.do("type", text=f"Invoice {number}")
        return agent.attempt("left_click", notepad.at("send"))

    agent.answers(True, times=3)
    assert not any(send_invoice(number).is_error for number in range(4))
    assert [question.entered for question in agent.questions] == [(("In Notepad", f"Invoice {n}"),) for n in (0, 3)]
    allowed_by = [intent["allowed_by"] for intent in kinds(agent, "intent") if intent["name"] == "Send"]
    assert allowed_by == ["person", "allowed_ahead", "allowed_ahead", "person"]
    sent = [outcome["entered"] for outcome in kinds(agent, "outcome") if outcome["name"] == "Send"]
    assert sent == [[["In Notepad", f"Invoice {number}"]] for number in range(4)]

    agent.answers(False)
    notepad.ask('rename "Publish"')
    assert agent.attempt("left_click", notepad.at("send")).is_error
    notepad.ask('rename "Send"')
    wait_for(lambda: [allowance.times for allowance in agent.status.counted_grants] == [2], "the counter")
    agent.call(lambda: agent.supervisor.revoke(agent.status.counted_grants[0].question))
    assert send_invoice(4).is_error and notepad["clicks"] == ["send"] * 4 and kinds(agent, "revoked")


def test_permanent_deletion_is_never_allowed_ahead(agent, notepad):
    notepad.ask('rename "Delete permanently"')
    agent.answers(True, times=9)
    for _ in range(2):
        agent.do("left_click", notepad.at("send"))
    assert [question.ahead for question in agent.questions] == ["", ""]


def test_a_click_in_the_program_withdraws_the_question(agent, notepad, human):
    agent.answerer = None
    clicking = agent.begin("left_click", notepad.at("send"))
    wait_for(lambda: agent.questions, "the question")
    human.click(*notepad.at("line"))
    assert "instead of answering" in clicking.result(20).text and not notepad["clicks"]
    assert "since the last screenshot" in agent.attempt("left_click", notepad.at("send")).text


@pytest.mark.parametrize("is_yes", [True, False])
def test_a_password_is_in_no_record(is_yes, agent, notepad):
    agent.answers(is_yes)
    agent.do("left_click", notepad.at("password"))
    result = agent.attempt("type", text="correct staple")
    agent.attempt("key", text="§")
    assert notepad["password"] == ("correct staple§" if is_yes else "") and len(agent.questions) == 2
    written = json.dumps([event.data for event in agent.events], ensure_ascii=False) + result.text
    written += "".join(question.sentence for question in agent.questions)
    assert "[password]" in written and not re.findall(".{,60}(?:correct|staple|§)", written)


def test_a_hung_program_asks_each_time(agent, notepad):
    place = notepad.at("button")
    notepad.process.send_signal(signal.SIGSTOP)
    agent.answers(False)
    assert agent.attempt("left_click", place).is_error and "not answering" in agent.questions[0].reason


@pytest.mark.long
@pytest.mark.parametrize("screen", [(1600, 900)], indirect=True)
def test_a_program_that_exposes_nothing_asks_once_and_its_labels_are_read(screen, start_agent):
    mute = Notepad(screen, "Mute", env={"DBUS_SESSION_BUS_ADDRESS": "disabled:", "AT_SPI_BUS_ADDRESS": "disabled:"})
    agent = start_agent()
    agent.answers(True)
    for part in ("button", "slow", "line", "send"):
        agent.do("left_click", mute.at(part))
    assert [question.covers_app for question in agent.questions] == ["Mute", ""]
    assert "cannot read this app" in agent.questions[0].reason and '"Send"' in agent.questions[1].sentence


def test_the_same_click_to_no_effect_pauses_and_paging_does_not(agent, notepad):
    for _ in range(6):
        agent.do("left_click", notepad.at("next"))
    for _ in range(3):
        agent.do("left_click", notepad.at("button"))
    fourth = agent.begin("left_click", notepad.at("button"))
    wait_for(lambda: agent.status.pause_cause is PauseCause.REPEATING, "the pause")
    assert notepad["clicks"].count("button") == 3
    agent.call(agent.supervisor.resume)
    assert fourth.result(20).status == "done"


def test_five_refusals_running_pause(notepad, start_agent):
    agent = start_agent(confirm="deny")
    for chord in ("ctrl+q", "ctrl+w", "alt+F4", "super+q", "super+w"):
        assert not agent.is_paused() and agent.attempt("key", text=chord).is_error
    wait_for(lambda: agent.status.pause_cause is PauseCause.REFUSALS, "the pause")


def test_after_typing_a_password_the_person_must_resume(agent, notepad, human):
    human.click(*notepad.at("password"))
    wait_for(lambda: agent.status.pause_cause is PauseCause.FOCUS_PRIVATE, "the wait for Resume")


def test_accessibility_is_switched_on_and_put_back(screen, start_agent):
    agent = start_agent()
    assert screen.accessibility_is_on() and kinds(agent, "accessibility") == [{}]
    agent.finish()
    assert not screen.accessibility_is_on()
    screen.turn_accessibility(on=True)
    start_agent().finish()
    assert screen.accessibility_is_on()
