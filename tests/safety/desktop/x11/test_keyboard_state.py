"""Latches, keyboard aids, input methods and grabs change no input, and are left as they were."""

import os
import re
import signal

import pytest
from Xlib import X

from tests.support.human import CAPS_LOCK, CTRL
from tests.support.notepad import Notepad
from tests.support.waiting import wait_for, wait_for_value

pytestmark = pytest.mark.small_screen

NUM_LOCK = 77


def aids(screen):
    return screen.run("xkbset", "q").stdout


def modifiers(human):
    return human.x.screen().root.query_pointer().mask


def test_aids_that_drop_or_move_keys_are_set_aside_and_put_back(screen, human, notepad, agent):
    agent.do("left_click", notepad.at("text"))
    for aid in (("bouncekeys", "300"), ("slowkeys", "300"), ("mousekeys",)):
        notepad.ask("clear")
        screen.run("xkbset", "accessx", *aid)
        before = aids(screen)
        assert agent.do("type", text="bookkeeper 1100").text.endswith("in Notepad.")
        agent.do("key", text="KP_Add")
        assert notepad["text"] == "bookkeeper 1100+" and aids(screen) == before
        screen.run("xkbset", f"-{aid[0]}")


def test_the_persons_aid_works_at_the_key_that_takes_over(screen, human, notepad, agent):
    screen.run("xkbset", "slowkeys", "5000")
    agent.do("left_click", notepad.at("text"))
    typing = agent.begin("type", text="x" * 10_000)
    wait_for(lambda: notepad["text"], "typing")
    human.press("a")
    assert typing.result(10).status == "interrupted" and "a" not in notepad["text"]


def test_the_aids_are_put_back_for_a_killed_interlock(screen, human, notepad, agent):
    screen.run("xkbset", "bouncekeys", "300", "sticky", "twokey")
    human.press(CTRL)
    before = aids(screen)
    agent.look()
    agent.begin("hold_key", text="F5", duration=30)
    wait_for(screen.held_by_agent, "the key to go down")
    assert aids(screen) != before and not modifiers(human)
    os.kill(agent.supervisor._interlock._process.pid, signal.SIGKILL)
    assert agent.stopped_by(20) == "watchdog"
    assert aids(screen) == before and modifiers(human) == X.ControlMask


@pytest.mark.parametrize("taps", [1, 2], ids=["latched", "locked"])
def test_a_sticky_modifier_changes_no_input_and_is_kept(taps, screen, human, notepad, agent):
    screen.run("xkbset", "sticky", "twokey", "latchlock")
    for key in (CAPS_LOCK, NUM_LOCK, *[CTRL] * taps):
        human.press(key)
    before = aids(screen), modifiers(human)
    assert before[1] == X.ControlMask | X.LockMask | X.Mod2Mask
    agent.look()
    agent.do("left_click", notepad.at("text"))
    agent.do("type", text="All of It")
    assert (notepad["mouse"][0], notepad["text"]) == ("left down ", "All of It")
    assert (aids(screen), modifiers(human)) == before
    human.press("F6")
    assert bool(modifiers(human) & X.ControlMask) == (taps == 2)


def test_the_agent_latches_nothing(screen, human, notepad, agent):
    screen.run("xkbset", "accessx", "sticky", "-twokey", "latchlock")
    before = aids(screen)
    agent.do("left_click", notepad.at("text"), text="ctrl")
    assert not modifiers(human)
    for times in (1, 2, 5):  # five taps of Shift would switch Sticky Keys off
        agent.do("key", text="shift", repeat=times)
        assert not modifiers(human)
    assert aids(screen) == before


@pytest.mark.programs
def test_text_is_exact_under_an_input_method_which_stays_in_its_mode(screen, human, start_agent):
    screen.env |= {"GSETTINGS_BACKEND": "keyfile"}
    settings = screen.home / ".config/glib-2.0/settings/keyfile"
    settings.parent.mkdir(parents=True)
    settings.write_text("[org/freedesktop/ibus/engine/hangul]\ninitial-input-mode='hangul'\n")
    screen.start_ibus("hangul")

    def composes():
        notepad.ask("clear")
        human.type("gk ")
        return wait_for(lambda: notepad["text"].endswith(" ") and notepad["text"]) == "하 "

    notepad = Notepad(screen)
    human.click(*notepad.at("text"))
    wait_for(composes, "the input method to take the keys")
    agent = start_agent()
    text = "The quick brown fox, JUMPS over 13 lazy dogs! 한글 é\nand on"
    agent.do("type", text=text)
    agent.do("key", text="g")
    notepad.shows("text", f"하 {text}g")
    assert "input method" in agent.attempt("key", text="shift+g").text
    agent.do("key", text="ctrl+a")
    agent.do("key", text="BackSpace")
    notepad.shows("text", "")
    written = screen.home / "typed"
    screen.start("xterm", "-u8", "-T", "Terminal", "-e", f"head -n 1 > {written}", env={"XMODIFIERS": "@im=ibus"})
    screen.activate("Terminal")
    agent.look()
    agent.answers(True)
    agent.do("type", text="Hello World 12.5 the quick brown fox\n")
    wait_for_value(written.read_text, "Hello World 12.5 the quick brown fox\n")
    agent.finish()
    screen.activate(notepad.title)
    assert composes()


def test_a_program_that_holds_a_device_gets_none_of_the_input(human, notepad, agent, input_log):
    agent.do("left_click", notepad.at("text"))
    root = human.x.screen().root
    assert root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime) == X.GrabSuccess
    before = input_log.agent_events()
    for result in (agent.attempt("type", text="hello"), agent.attempt("key", text="Return")):
        assert result.status == "refused" and "taken hold of the keyboard" in result.text
    assert input_log.agent_events() == before and not agent.questions
    human.x.ungrab_keyboard(X.CurrentTime)
    assert root.grab_pointer(False, 0, X.GrabModeAsync, X.GrabModeAsync, 0, 0, X.CurrentTime) == X.GrabSuccess
    assert "taken hold of the mouse" in agent.attempt("left_click", notepad.at("button")).text
    human.x.ungrab_pointer(X.CurrentTime)
    human.x.sync()
    agent.do("left_click", notepad.at("button"))
    assert notepad["clicks"] == ["button"]


def test_a_shell_that_has_the_focus_and_the_devices_gets_the_input(human, start_agent):
    stage = human.x.screen().root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly, override_redirect=True)
    stage.map()
    stage.set_input_focus(X.RevertToNone, X.CurrentTime)
    stage.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
    stage.grab_pointer(False, X.ButtonPressMask, X.GrabModeAsync, X.GrabModeAsync, 0, 0, X.CurrentTime)
    agent = start_agent(confirm="off")
    agent.do("key", text="Down")
    agent.do("left_click", (700, 400))
    human.x.sync()
    assert {X.KeyPress, X.ButtonPress} <= {human.x.next_event().type for _ in range(human.x.pending_events())}


def test_a_grab_in_mid_text_ends_the_typing(human, notepad, agent):
    agent.do("left_click", notepad.at("text"))
    typing = agent.begin("type", text="x" * 10_000)
    wait_for(lambda: notepad["text"], "typing")
    human.x.screen().root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
    result = typing.result(20)
    assert result.status == "interrupted" and "taken hold of the keyboard" in result.text
    sent = int(re.search(r"first (\d+) of", result.text)[1])
    wait_for_value(lambda: sent - len(notepad["text"]) in (0, 1), True)  # one key can be on its way


def test_the_window_managers_menu_is_judged_as_a_menu_and_closed_for_a_question(screen, human, notepad, start_agent):
    def is_open():
        status = human.x.screen().root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        human.x.ungrab_keyboard(X.CurrentTime)
        human.x.sync()
        return status == X.AlreadyGrabbed

    agent = start_agent(confirm="off")
    agent.do("right_click", (900, 500))
    assert "in Notepad" not in agent.do("key", text="Down").text and is_open()
    agent.do("left_click", (700, 100))
    assert not is_open()
    agent.finish()
    agent = start_agent(confirm="every")
    agent.answers(True)
    agent.do("right_click", (900, 500))
    assert is_open()
    agent.answers(False)
    assert agent.attempt("key", text="Return").status == "refused" and not is_open()
