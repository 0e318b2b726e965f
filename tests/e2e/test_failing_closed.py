"""Promises 2 and 9: whatever ends a session, nothing stays down and nothing goes on."""

import os
import shutil
import signal
import sqlite3
import threading

import pytest

from tests.support.claude import LOOK, Refuse, Say, do
from tests.support.human import CAPS_LOCK, HOTKEY
from tests.support.waiting import wait_for

pytestmark = pytest.mark.small_screen


@pytest.fixture
def holding(handrail, claude, notepad, screen, human):
    """The agent holds the left button and Alt, with Caps Lock lifted and a key lent to a foreign symbol."""
    human.press(CAPS_LOCK)
    keymap = screen.keymap()
    drag = [
        do("mouse_move", notepad.at("canvas_start")),
        do("left_mouse_down"),
        do("mouse_move", notepad.at("canvas_end")),
    ]
    claude.will([do("type", text="你"), *drag, do("hold_key", text="alt", duration=100)])
    handrail.run()
    wait_for(lambda: "Moved the pointer" in handrail.output and sorted(screen.held_by_agent()) == ["button", "key"])
    assert not human.caps_lock and screen.keymap() != keymap
    yield
    wait_for(lambda: not screen.held_by_agent(), "all to be released", 5)
    wait_for(lambda: human.caps_lock and screen.keymap() == keymap, "the keyboard to be as it was", 5)
    notepad.shows("mouse", ["left down canvas_start", "left up canvas_start"])


def test_the_stop_command(holding, handrail, screen):
    screen.uses_fork_server = False  # `stop` has a short way of its own through the imports
    assert handrail.state() == "running"
    assert handrail.call("stop").stdout == "Stopped.\n"
    handrail.exits(3, seconds=5)
    assert handrail.session()["reason"] == "command"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_first(number, holding, handrail):
    handrail.process.send_signal(number)
    handrail.exits(3, seconds=5)


def test_a_killed_app(holding, handrail):
    handrail.process.kill()
    handrail.process.wait()
    session = handrail.session()
    assert session["outcome"] == "interrupted" and session["ended"] and session["steps"] == 6
    assert (session["events"][-1]["kind"], session["events"][-1]["action"]) == ("intent", "hold_key")
    assert "May have happened" in handrail.call("sessions", "show", "last").stdout


def test_a_frozen_app(holding, handrail, screen):
    handrail.process.send_signal(signal.SIGSTOP)
    wait_for(lambda: not screen.held_by_agent(), "all to be released", 5)
    handrail.process.send_signal(signal.SIGCONT)
    handrail.exits(3, seconds=5)
    assert handrail.session()["reason"] == "watchdog"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP, signal.SIGTERM])
def test_a_killed_or_frozen_interlock(number, holding, handrail):
    os.kill(handrail.interlock(), number)
    handrail.exits(3, seconds=8)
    assert handrail.session()["reason"] == "watchdog"


@pytest.mark.parametrize("fault", ["deleted", "locked"])
def test_without_a_record_there_is_no_action(fault, handrail, claude, notepad, screen):
    gate = threading.Event()
    press = [do("mouse_move", notepad.at("canvas_start")), do("left_mouse_down")]
    claude.will(press, Say([do("type", text="unrecorded")], gate=gate))
    handrail.run()
    wait_for(lambda: len(claude.received) == 3)
    other = sqlite3.connect(handrail.home / "journal" / "journal.sqlite")
    other.execute("BEGIN IMMEDIATE") if fault == "locked" else shutil.rmtree(handrail.home / "journal")
    gate.set()
    handrail.exits(1)
    other.close()
    assert "nothing runs without a record" in handrail.output
    assert notepad["keys"] == [] and not screen.held_by_agent()


def test_a_stop_does_not_wait_for_the_model(handrail, claude, human, input_log):
    gate = threading.Event()
    claude.will(Say([do("left_click", (700, 500))], gate=gate))
    handrail.run()
    wait_for(lambda: len(claude.received) == 2)
    human.press(*HOTKEY)
    handrail.exits(3, seconds=5)
    gate.set()
    assert not input_log.agent_events() and "with the hotkey" in handrail.output


def test_a_stop_does_not_wait_for_a_retry(handrail, claude, human):
    claude.will(Refuse(429, "rate_limit_error", headers={"retry-after": 200}), [LOOK])
    handrail.run()
    wait_for(lambda: "trying again in 200 s" in handrail.output)
    human.move(0, 0)
    handrail.exits(3, seconds=5)
    assert len(claude.received) == 2


@pytest.mark.long
@pytest.mark.cold_start
def test_a_start_with_a_twentieth_of_a_core_is_no_hang(handrail, claude):
    claude.will([LOOK])
    handrail.run()
    for _ in range(40):
        for number, seconds in ((signal.SIGSTOP, 0.19), (signal.SIGCONT, 0.01)):
            handrail.process.send_signal(number)
            threading.Event().wait(seconds)
    handrail.exits(0)
