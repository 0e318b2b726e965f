"""Promise 2, against a real X server: every stop that the interlock sees for itself."""

import contextlib
import os
import signal
import time

import pytest
from Xlib import X

from tests.support.fake_services import SILENCE, Service
from tests.support.human import ALT, CTRL, HOTKEY, SHIFT, K
from tests.support.scripted_agent import ScriptedAgent
from tests.support.waiting import stays, wait_for

pytestmark = pytest.mark.small_screen

IN_FLIGHT = 2
TYPED_AHEAD = 32
UNCONFIRMED_PER_S = 100


def start_typing(agent, notepad, input_log):
    agent.do("left_click", notepad.at("text"))
    typing = agent.begin("type", text="Kk Aa " * 1600)
    wait_for(lambda: input_log.agent_events() > 60, "typing")
    return typing, len(input_log.read())


@pytest.fixture
def in_the_dialog(monkeypatch):
    """Sets what the person does between the opening of the consent dialog and its answer reaching the session."""

    def set_to(act):
        async def ask_consent(agent):
            act(agent)
            return agent.config

        monkeypatch.setattr(ScriptedAgent, "ask_consent", ask_consent)

    return set_to


@contextlib.contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def interlock_of(agent):
    return agent.supervisor._interlock._process.pid


@pytest.mark.parametrize(
    ("layout", "order"),
    [("us", HOTKEY), ("de", (SHIFT, ALT, CTRL, K)), ("ru", (K, SHIFT, CTRL, ALT)), ("fr", (ALT, K, SHIFT, CTRL))],
)
def test_the_hotkey_cuts_into_typing_in_any_order_and_layout(
    layout, order, screen, notepad, start_agent, human, input_log
):
    screen.run("setxkbmap", layout)
    agent = start_agent()
    _, mark = start_typing(agent, notepad, input_log)
    human.press(*order)
    assert agent.stopped_by() == "hotkey"
    assert input_log.agent_events_after_person(mark) <= IN_FLIGHT and not screen.held_by_agent()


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


def test_the_hotkey_works_over_vnc_while_the_agent_types(notepad, agent, human, input_log):
    agent.do("left_click", notepad.at("text"))
    agent.begin("type", text="ab " * 3000)
    wait_for(lambda: input_log.agent_events() > 60, "typing")
    human.press_over_vnc(*HOTKEY)
    assert agent.stopped_by() == "hotkey"


@pytest.mark.parametrize("corner", [(0, 0), (1023, 0), (0, 767), (1023, 767)])
def test_each_corner_stops(corner, notepad, agent, human, input_log):
    _, mark = start_typing(agent, notepad, input_log)
    human.move(*corner)
    assert agent.stopped_by() == "corner" and input_log.agent_events_after_person(mark) <= IN_FLIGHT


def test_a_pointer_warped_into_a_corner_stops(screen, agent):
    screen.run("xdotool", "mousemove", "0", "0")
    assert agent.stopped_by() == "corner"


def test_only_the_persons_move_into_an_agreed_corner_stops(screen, start_agent, human):
    screen.split_into_monitors(512, 512)
    agent = start_agent(corners="top-left")
    agent.do("mouse_move", (0, 0))
    for place in ((512, 0), (1023, 0), (0, 767)):
        human.move(*place)
        stays(lambda: not agent.ending.done(), 0.2)
    human.move(0, 0)
    assert agent.stopped_by() == "corner"


@pytest.mark.parametrize(("allow", "stop"), [("key", "hotkey"), ("click", "corner")])
def test_a_stop_in_the_instant_after_consent_counts(allow, stop, in_the_dialog, start_agent, human, input_log):
    def allow_and_stop(agent):
        with frozen(interlock_of(agent)):  # so that it learns of both at once
            human.click(700, 400) if allow == "click" else human.press("space")
            human.press(*HOTKEY) if stop == "hotkey" else human.move(0, 0)

    in_the_dialog(allow_and_stop)
    assert start_agent(look=False).stopped_by() == stop and not input_log.agent_events()


def test_a_pointer_parked_in_a_corner_before_consent_does_not_stop(in_the_dialog, start_agent, human):
    def park_and_allow(agent):
        with frozen(interlock_of(agent)):
            human.move(0, 0)
            human.press("space")

    in_the_dialog(park_and_allow)
    agent = start_agent()
    agent.do("mouse_move", (700, 400))
    human.move(0, 0)
    assert agent.stopped_by() == "corner"


@pytest.mark.parametrize(
    ("name", "bus", "method"),
    [("org.mate.ScreenSaver", "SESSION", "GetActive"), ("org.freedesktop.login1", "SYSTEM", "Get")],
)
def test_a_screen_that_is_locked_already_stops(name, bus, method, screen, start_agent):
    def serving(is_locked):
        answer = ("b", (is_locked,)) if method == "GetActive" else ("v", (("b", is_locked),))
        return contextlib.closing(Service(screen.env[f"DBUS_{bus}_BUS_ADDRESS"], name, {method: answer}))

    hung = Service(screen.env["DBUS_SESSION_BUS_ADDRESS"], "org.freedesktop.ScreenSaver", {"GetActive": SILENCE})
    with contextlib.closing(hung):
        with serving(is_locked=True):
            assert start_agent(look=False).stopped_by() == "screen_lock"
        with serving(is_locked=False):
            agent = start_agent(look=False)
            stays(lambda: not agent.ending.done(), 0.2, "an open screen is no lock")


@pytest.mark.parametrize(
    "announcement",
    [
        "--session /org/gnome/ScreenSaver org.gnome.ScreenSaver.ActiveChanged boolean:true",
        "--session /ScreenSaver org.freedesktop.ScreenSaver.ActiveChanged boolean:true",
        "--system /org/freedesktop/login1/session/_32 org.freedesktop.login1.Session.Lock",
    ],
)
def test_an_announced_screen_lock_stops(announcement, screen, agent):
    screen.run("dbus-send", "--session", "/ScreenSaver", "org.freedesktop.ScreenSaver.ActiveChanged", "boolean:false")
    stays(lambda: not agent.ending.done(), 0.2, "an unlock is no lock")
    screen.run("dbus-send", *announcement.split())
    assert agent.stopped_by() == "screen_lock"


def test_a_locker_that_announces_nothing_stops(screen, notepad, agent, input_log):
    start_typing(agent, notepad, input_log)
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
    assert [event.kind for event in agent.events if event.kind in ("released", "ended")] == ["released", "ended"]


def test_a_button_let_go_for_a_dead_interlock_is_recorded(screen, start_agent):
    agent = start_agent()
    agent.do("mouse_move", (700, 400))
    agent.do("left_mouse_down")
    os.kill(interlock_of(agent), signal.SIGKILL)
    assert agent.stopped_by() == "watchdog" and not screen.held_by_agent()
    assert [event.kind for event in agent.events].count("released") == 1


@pytest.mark.long
def test_a_busy_program_gets_no_further_part_and_no_more_keys_than_the_limit(notepad, agent, input_log):
    agent.answers(True)
    with frozen(notepad.process.pid):
        result = agent.attempt("type", text="x" * 20 + "\t" + "y" * 20)
        assert result.status == "interrupted" and "first 20 of 41" in result.text and "busy" in result.text
        agent.look()
        agent.begin("key", text="Left", repeat=50)
        wait_for(lambda: input_log.agent_events() >= TYPED_AHEAD, "the next action")
        stays(lambda: input_log.agent_events() == TYPED_AHEAD, 0.4, "the agent ran ahead of the program")
        agent.finish()


def test_a_program_that_cannot_confirm_input_is_typed_into_at_a_bounded_pace(screen, start_agent, input_log):
    screen.start("xterm", "-T", "Terminal", "-e", "cat")
    screen.activate("Terminal")
    agent = start_agent()
    began = time.monotonic()
    agent.begin("type", text="x" * 5000)
    wait_for(lambda: input_log.agent_events() > 3 * TYPED_AHEAD, "typing")
    assert input_log.agent_events() <= TYPED_AHEAD + UNCONFIRMED_PER_S * (time.monotonic() - began)
