"""Promises 3 and 4, against a real X server: the person has priority, and nothing stale is done."""

import pytest

from safety.session.state import PauseCause
from tests.support.human import SHIFT
from tests.support.notepad import Notepad
from tests.support.waiting import stays, wait_for

pytestmark = pytest.mark.small_screen

TAKEOVERS = {
    "move": lambda human: human.move(900, 700),
    "key": lambda human: human.press("F6"),
    "click": lambda human: (human.button(1, down=True), human.button(1, down=False)),
    "key over vnc": lambda human: human.press_over_vnc("F6"),
}


@pytest.mark.parametrize("way", TAKEOVERS)
def test_input_cuts_an_action_which_is_never_resumed(way, notepad, agent, human, input_log):
    agent.do("left_click", notepad.at("text"))
    typing = agent.begin("type", text="abcde\n" * 1600)
    wait_for(lambda: input_log.agent_events() > 60, "typing")
    mark = len(input_log.read())
    TAKEOVERS[way](human)
    result = typing.result(5)
    assert result.status == "interrupted"
    assert agent.attempt("left_click", notepad.at("button")).status == "refused"
    assert f"first {len(notepad['text'])} of 9600" in result.text and input_log.agent_events_after_person(mark) <= 2
    agent.look()
    agent.do("left_click", notepad.at("button"))


@pytest.mark.long
def test_the_agents_own_input_never_pauses_it(notepad, agent):
    agent.do("left_click", notepad.at("text"))
    agent.do("type", text="Mixed CASE, ünïcode & 123! " * 200)
    for _ in range(3):
        agent.do("left_click_drag", notepad.at("canvas_end"), start=notepad.at("canvas_start"), text="ctrl")
        agent.do("triple_click")
    assert "paused" not in [event.kind for event in agent.events]


@pytest.mark.long
def test_a_nudge_holds_input_without_cutting_the_action(notepad, agent, human, input_log):
    agent.do("left_click", notepad.at("text"))
    x, y = human.pointer
    typing = agent.begin("type", text="ab " * 1000)
    wait_for(lambda: input_log.agent_events() > 60, "typing")
    mark = len(input_log.read())
    human.move(x + 2, y + 1)
    stays(lambda: input_log.agent_events_after_person(mark) <= 2, 0.15, "input went on under the person's hand")
    assert typing.result(30).status == "done" and notepad["text"] == "ab " * 1000


def test_nudges_add_up_to_a_takeover(agent, human):
    x, y = human.pointer
    for step in range(1, 7):
        human.move(x + step, y)
    wait_for(agent.is_paused)


@pytest.mark.parametrize("what", ["key", "button"])
def test_whatever_is_held_keeps_the_agent_paused_and_blind(what, notepad, agent, human):
    human.move(*notepad.at("canvas_start"))
    human.hold(SHIFT) if what == "key" else human.button(1, down=True)
    wait_for(lambda: agent.status.pause_cause is PauseCause.HOLDING)
    looking = agent.begin("screenshot")
    stays(lambda: agent.is_paused() and not looking.done(), 2.5)
    human.let_go(SHIFT) if what == "key" else human.button(1, down=False)
    wait_for(lambda: agent.status.countdown == 1, "a countdown")
    assert looking.result(5).picture


def test_a_key_held_since_before_the_session_counts(human, start_agent):
    human.hold(SHIFT)
    agent = start_agent(look=False)
    stays(agent.is_paused, 2.5)
    human.let_go(SHIFT)
    wait_for(lambda: not agent.is_paused())


def test_a_mere_move_only_delays_and_the_click_goes_where_the_agent_left_the_pointer(notepad, agent, human):
    agent.do("mouse_move", notepad.at("button"))
    human.move(*notepad.at("slow"))
    agent.do("left_click")
    assert notepad["clicks"] == ["button"]


def test_scrolling_outdates_the_plan(notepad, agent, human):
    agent.do("mouse_move", notepad.at("canvas_start"))
    human.scroll_over_vnc()
    assert "The person has used the computer" in agent.attempt("left_click").text


def test_a_screenshot_in_the_same_batch_does_not_freshen_the_plan(notepad, agent, human):
    human.click(*notepad.at("line"))
    agent.do("screenshot")
    assert agent.attempt("left_click", notepad.at("button")).status == "refused"
    assert notepad["clicks"] == []


def test_a_takeover_lets_go_of_a_held_button_and_outdates_the_plan(screen, notepad, agent, human):
    agent.do("mouse_move", notepad.at("canvas_start"))
    agent.do("left_mouse_down")
    human.move(*notepad.at("canvas_end"))
    notepad.shows("mouse", ["left down canvas_start", "left up canvas_start"])
    result = agent.attempt("mouse_move", notepad.at("line"))
    assert not screen.held_by_agent() and result.status == "refused" and "a click may have happened" in result.text
    assert "The person has used the computer" in agent.attempt("mouse_move", notepad.at("line")).text
    assert [event.kind for event in agent.events].count("released") == 1


def test_a_click_that_a_pause_completes_is_recorded_and_told(notepad, agent):
    agent.do("mouse_move", notepad.at("button"))
    agent.do("left_mouse_down")
    pressed_at = agent.events[-1].data["points"]
    agent.call(agent.supervisor.pause)
    notepad.shows("clicks", ["button"])
    released = wait_for(lambda: [event.data for event in agent.events if event.kind == "released"], "the record", 5)
    assert released == [{"points": pressed_at}]
    agent.call(agent.supervisor.resume)
    looked = agent.do("screenshot")
    result = agent.attempt("left_click", notepad.at("button"))
    assert (looked.text + result.text).count("a click may have happened") == 1 and notepad["clicks"] == ["button"]


def test_a_click_or_key_elsewhere_just_after_allow_or_resume_gets_the_full_quiet_time(notepad, start_agent, human):
    agent = start_agent(look=False, resume_after_s=30)
    human.click(*notepad.at("line"))
    wait_for(lambda: (agent.status.countdown or 0) > 20, "the full time after Allow", 5)
    agent.call(agent.supervisor.resume)
    wait_for(lambda: agent.status.countdown == 1, "the short time")
    human.press("F6")
    wait_for(lambda: (agent.status.countdown or 0) > 20, "the full time after Resume", 5)
    agent.call(agent.supervisor.resume)
    wait_for(lambda: agent.status.countdown == 1, "the short time")
    human.move(900, 700)
    wait_for(lambda: not agent.is_paused(), "a mere move to count as letting go", 5)


@pytest.mark.parametrize("screen", [(1600, 900)], indirect=True)
def test_work_on_another_monitor_waits_for_resume_and_outdates_nothing(screen, start_agent, human):
    screen.split_into_monitors(800, 800)
    other = Notepad(screen, "Other", left=1000)
    shared = Notepad(screen)
    agent = start_agent()
    human.click(*other.at("line"))
    wait_for(lambda: screen.focus() == other.window)
    human.type("mine")
    wait_for(lambda: agent.status.pause_cause is PauseCause.FOCUS_OUTSIDE)
    clicking = agent.begin("left_click", shared.at("button"))
    stays(lambda: not clicking.done(), 1.5)
    agent.call(agent.supervisor.resume)
    assert clicking.result(5).status == "done" and shared["clicks"] == ["button"]


def test_keys_are_not_sent_to_a_window_that_took_the_focus_unseen(screen, notepad, agent):
    intruder = Notepad(screen, "Intruder", left=600)
    assert "focus has moved" in agent.attempt("type", text="secret").text
    assert intruder["keys"] == []


def test_a_wait_does_not_excuse_a_focus_that_another_app_took(screen, notepad, start_agent):
    intruder = Notepad(screen, "Intruder", left=600)
    screen.activate(notepad.title)
    agent = start_agent()
    agent.do("left_click", notepad.at("line"))
    waiting = agent.begin("wait", duration=1)
    wait_for(lambda: agent.events[-1].data.get("action") == "wait", "the wait")
    screen.activate(intruder.title)
    assert not waiting.done() and waiting.result(5).status == "done"
    result = agent.attempt("type", text="secret")
    assert result.status == "refused" and "Take a screenshot" in result.text and intruder["keys"] == []
