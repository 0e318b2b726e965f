"""What Windows does to a program that watches and injects input."""

import _winapi
import ctypes
import os
from pathlib import Path

import pytest

from safety.desktop.windows import programs
from safety.session.state import PauseCause
from safety.system.windows import security
from tests.support.keycodes import HOTKEY
from tests.support.notepad import Notepad
from tests.support.waiting import stays, wait_for
from tests.support.windows_screen import user32

XDOTOOL = Path(r"Z:\usr\bin\xdotool")
under_wine = pytest.mark.skipif(not hasattr(ctypes.WinDLL("ntdll"), "wine_get_version"), reason="It needs Wine's X.")


@pytest.fixture
def agent(cause, human, notepad, start_agent):
    return start_agent(confirm="off")


@pytest.mark.parametrize("hook", ["keyboard", "mouse"])
def test_a_removed_hook_ends_the_session_before_the_next_press(hook, cause, agent, notepad):
    agent.do("left_click", notepad.at("text"))
    cause(f"unhook {hook}")
    # Each with the other device, whose hook still works.
    agent.begin("left_click", notepad.at("button")) if hook == "keyboard" else agent.begin("type", text="abc")
    ending = agent.ending.result(20)
    assert ending.outcome == "failed" and "Windows has removed" in ending.message
    assert not notepad["clicks"] and not notepad["text"]


def test_a_key_that_the_hook_missed_ends_an_idle_session(cause, agent, human):
    cause("unhook keyboard")
    human.hold(*HOTKEY)
    try:
        assert "Windows has removed" in agent.ending.result(20).message
    finally:
        human.let_go(*HOTKEY)


def test_a_touch_that_no_hook_heard_is_still_the_persons(cause, agent, notepad, human):
    agent.do("mouse_move", notepad.at("canvas_start"))
    cause("attach touchscreen")
    cause("unhook mouse")
    agent.do("wait", duration=1)  # so that it cannot pass for the agent's own
    human.button(1, down=True)
    human.button(1, down=False)
    wait_for(agent.is_paused, "the pause")


def test_a_warped_pointer_is_the_persons(agent):
    user32.SetCursorPos(0, 0)
    assert agent.stopped_by(20) == "corner"


@under_wine
def test_input_from_a_device_is_the_persons(agent, notepad):
    def xdotool(arguments):
        env = {"DISPLAY": os.environ["X_SERVER"]}
        _winapi.CreateProcess(str(XDOTOOL), f"xdotool {arguments}", None, None, False, 0, env, None, None)

    xdotool("mousemove {} {}".format(*notepad.at("text")))
    wait_for(agent.is_paused, "the pause")
    xdotool("key ctrl+alt+shift+k")
    assert agent.stopped_by(20) == "hotkey"


def test_an_elevated_window_gets_no_click_and_pauses_the_session_while_in_front(
    cause, screen, human, notepad, start_agent, monkeypatch
):
    elevated = Notepad(screen, "Elevated", left=520)
    screen.activate("Notepad")
    agent = start_agent(confirm="off")
    monkeypatch.setattr(programs, "_outranks_us", lambda _, window: window == elevated.window)
    cause(f"elevate {elevated.window}")
    result = agent.attempt("left_click", elevated.at("button"))
    assert result.status == "refused" and "runs as administrator" in result.text and not elevated["mouse"]
    screen.activate("Elevated")
    wait_for(lambda: agent.status.pause_cause is PauseCause.ELEVATED, "the pause")
    screen.activate("Notepad")
    stays(agent.is_paused, 1.3, "it went on without Resume")
    agent.call(agent.supervisor.resume)
    assert agent.attempt("left_click", notepad.at("button")).status == "refused"  # the person may have done anything
    agent.look()
    agent.do("left_click", notepad.at("button"))


def test_a_process_of_the_same_rank_is_not_elevated(notepad):
    assert not security.outranks_us(notepad.process.pid) and not security.outranks_us(os.getpid())


def test_another_desktop_as_for_a_uac_prompt_stops_the_session(agent):
    every_right = 0x10000000
    usual = user32.OpenInputDesktop(0, False, every_right)
    other = user32.CreateDesktopW("prompt", 0, 0, 0, every_right, 0)
    try:
        assert user32.SwitchDesktop(other)
        ending = agent.ending.result(20)
    finally:
        user32.SwitchDesktop(usual)
        user32.CloseDesktop(other)
    assert ending.reason == "screen_lock" and "security prompt" in ending.message


def test_what_a_dead_interlock_held_is_let_go(cause, agent, screen):
    agent.begin("hold_key", text="shift+b", duration=30)
    wait_for(lambda: len(screen.held_by_agent()) == 2, "the keys to go down")
    cause("die now")
    assert agent.stopped_by(30) == "watchdog" and not screen.held_by_agent()
