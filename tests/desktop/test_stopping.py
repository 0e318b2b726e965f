"""Promise 2, against a real X server: every stop that the interlock sees for itself."""

import pytest
from Xlib import X

from tests.support.human import ALT, CTRL, HOTKEY, SHIFT, K
from tests.support.waiting import stays, wait_for

IN_FLIGHT = 2


def start_typing(agent, notepad, tape):
    agent.do("left_click", notepad.at("text"))
    typing = agent.begin("type", text="Kk Aa " * 1600)
    wait_for(lambda: tape.agent_events() > 60, "typing")
    return typing, len(tape.read())


@pytest.mark.parametrize(
    ("layout", "order"),
    [("us", HOTKEY), ("de", (SHIFT, ALT, CTRL, K)), ("ru", (K, SHIFT, CTRL, ALT)), ("fr", (ALT, K, SHIFT, CTRL))],
)
def test_the_hotkey_cuts_into_typing_in_any_order_and_layout(layout, order, screen, notepad, start_agent, human, tape):
    screen.run("setxkbmap", layout)
    agent = start_agent()
    _, mark = start_typing(agent, notepad, tape)
    human.press(*order)
    assert agent.stopped_by() == "hotkey"
    assert tape.agent_events_after_person(mark) <= IN_FLIGHT and not screen.held_by_agent()


def test_the_hotkey_follows_its_letter_to_another_key(screen, agent, human):
    screen.run("setxkbmap", "us", "-variant", "dvorak")
    human.press(CTRL, ALT, SHIFT, 55)
    assert agent.stopped_by() == "hotkey"


def test_a_part_of_the_hotkey_only_pauses(agent, human):
    human.press(CTRL, ALT, K)
    human.press(CTRL, SHIFT, ALT)
    human.press(K)
    wait_for(agent.is_paused)
    wait_for(lambda: not agent.is_paused())
    assert not agent.ending.done()


def test_the_hotkey_works_with_a_menu_open(notepad, agent, human):
    agent.do("left_click", notepad.at("menu"))
    assert notepad["menu_open"]
    human.press(*HOTKEY)
    assert agent.stopped_by() == "hotkey"


def test_the_hotkey_works_while_a_program_has_frozen_the_keyboard(agent, human):
    assert human.x.screen().root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeSync, X.CurrentTime) == X.GrabSuccess
    human.press(*HOTKEY)
    assert agent.stopped_by() == "hotkey"


def test_the_hotkey_works_over_vnc_while_the_agent_types(notepad, agent, human, tape):
    agent.do("left_click", notepad.at("text"))
    agent.begin("type", text="ab " * 3000)
    wait_for(lambda: tape.agent_events() > 60, "typing")
    human.press_over_vnc(*HOTKEY)
    assert agent.stopped_by() == "hotkey"


@pytest.mark.parametrize("corner", [(0, 0), (1599, 0), (0, 899), (1599, 899)])
def test_each_corner_stops(corner, notepad, agent, human, tape):
    _, mark = start_typing(agent, notepad, tape)
    human.move(*corner)
    assert agent.stopped_by() == "corner" and tape.agent_events_after_person(mark) <= IN_FLIGHT


def test_a_pointer_warped_into_a_corner_stops(screen, agent):
    screen.run("xdotool", "mousemove", "0", "0")
    assert agent.stopped_by() == "corner"


def test_only_the_persons_move_into_an_agreed_corner_stops(screen, start_agent, human):
    screen.split_into_monitors(800, 800)
    agent = start_agent(corners="top-left")
    agent.do("mouse_move", (0, 0))
    for place in ((800, 0), (1599, 0), (0, 899)):
        human.move(*place)
        stays(lambda: not agent.ending.done(), 0.2)
    human.move(0, 0)
    assert agent.stopped_by() == "corner"


@pytest.mark.parametrize(
    "signal",
    [
        "--session /org/gnome/ScreenSaver org.gnome.ScreenSaver.ActiveChanged boolean:true",
        "--session /ScreenSaver org.freedesktop.ScreenSaver.ActiveChanged boolean:true",
        "--system /org/freedesktop/login1/session/_32 org.freedesktop.login1.Session.Lock",
    ],
)
def test_an_announced_screen_lock_stops(signal, screen, agent):
    screen.run("dbus-send", "--session", "/ScreenSaver", "org.freedesktop.ScreenSaver.ActiveChanged", "boolean:false")
    stays(lambda: not agent.ending.done(), 0.2, "an unlock is no lock")
    screen.run("dbus-send", *signal.split())
    assert agent.stopped_by() == "screen_lock"


def test_a_locker_that_announces_nothing_stops(screen, notepad, agent, tape):
    start_typing(agent, notepad, tape)
    screen.start("i3lock", "--nofork")
    assert agent.stopped_by() == "screen_lock"


def test_a_blanked_screen_stops(screen, agent):
    screen.run("xset", "s", "activate")
    assert agent.stopped_by() == "screen_lock"


def test_a_stopped_drag_is_dropped_where_it_began(screen, notepad, agent, human):
    agent.do("mouse_move", notepad.at("canvas_start"))
    agent.do("left_mouse_down")
    agent.do("mouse_move", notepad.at("canvas_end"))
    human.move(0, 0)
    assert agent.stopped_by() == "corner" and not screen.held_by_agent()
    notepad.shows("mouse", ["left down canvas_start", "left up canvas_start"])
