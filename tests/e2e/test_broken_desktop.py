"""Parts of the desktop that go away in mid-session. test_failing_closed.py kills Handrail's own."""

import os
import signal
import threading

import psutil
import pytest

from tests.support.claude import Say, do
from tests.support.human import HOTKEY
from tests.support.waiting import wait_for


@pytest.fixture
def click_after(handrail, claude, notepad):
    """A harmless click that was planned before the fault, and arrives after it."""

    def click_after(fault):
        gate = threading.Event()
        claude.will([do("mouse_move", notepad.at("send"))], Say([do("left_click", notepad.at("button"))], gate=gate))
        handrail.run()
        wait_for(lambda: len(claude.received) == 3)
        fault()
        gate.set()

    return click_after


def ended_with(handrail, status, words):
    handrail.exits(status, seconds=10)
    assert words in handrail.output and words in handrail.events("ended")[0]["message"]
    assert handrail.call("sessions", "verify", "last").returncode == 0


@pytest.mark.long
def test_without_the_tray_and_the_accessibility_bus_it_asks_and_still_stops(
    click_after, handrail, screen, human, notepad
):
    screen.start_panel()
    click_after(lambda: [screen.kill(name) for name in ("tint2", "/usr/libexec/at-spi-bus-launcher")])
    handrail.prompt()
    human.press(*HOTKEY)
    ended_with(handrail, 3, "with the hotkey")
    assert "cannot read" in handrail.events("question")[0]["why"] and not notepad["mouse"]


@pytest.mark.parametrize("change", ["resolution", "unplugged"])
def test_no_click_rests_on_monitors_that_have_changed(change, click_after, handrail, screen, notepad):
    screen.run("xrandr", "--newmode", "small", *["60", "1280", "1300", "1320", "1340", "720", "730", "740", "750"])
    screen.run("xrandr", "--addmode", "screen", "small")
    options = ("--mode", "small") if change == "resolution" else ("--off",)
    click_after(lambda: screen.run("xrandr", "--output", "screen", *options, check=False))
    ended_with(handrail, 1, "monitors have changed")
    assert not notepad["mouse"]


def test_the_end_of_the_x_server_ends_the_session_and_leaves_no_process(click_after, handrail, screen, human):
    def kill():
        human.x.close()
        human.x.close = lambda: None
        children.extend(map(psutil.Process, handrail.children()))
        screen.kill("Xvfb")

    children = []
    click_after(kill)
    ended_with(handrail, 1, "connection to the screen")
    assert children and not psutil.wait_procs(children, 5)[1]


def test_after_a_sleep_nothing_goes_on(handrail, claude, notepad, screen):
    """As where nothing announces it: both processes stand still, and go on together."""
    claude.will([do("hold_key", text="shift", duration=100)], [do("type", text="late")])
    handrail.run()
    wait_for(screen.held_by_agent)
    both = [handrail.process.pid, *handrail.children()]
    for pid in both:
        os.kill(pid, signal.SIGSTOP)
    threading.Event().wait(2.2)
    for pid in both:
        os.kill(pid, signal.SIGCONT)
    ended_with(handrail, 3, "asleep")
    assert not screen.held_by_agent() and not notepad["line"]
