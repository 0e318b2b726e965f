"""What every desktop backend must do, through the real guard and interlock. It names no system's libraries."""

import sys

import pytest

from safety import desktop
from safety.geometry import Point
from safety.policy.scope import Scope
from safety.session.state import PauseCause
from tests.support.colours import is_like, seen_at
from tests.support.keycodes import HOTKEY, SHIFT
from tests.support.notepad import Notepad
from tests.support.waiting import stays, wait_for, wait_for_value

MAGENTA = (255, 0, 255)
SELECT_ALL = "super+a" if sys.platform == "darwin" else "ctrl+a"


@pytest.fixture
def agent(human, notepad, start_agent):
    return start_agent(confirm="off")


@pytest.fixture
def magenta(screen, human):
    # On Wayland, Handrail's own windows are Xwayland's.
    env = {"QT_QPA_PLATFORM": "xcb"} if "WAYLAND_DISPLAY" in screen.env else {}
    window = Notepad(screen, "Magenta", colour="#ff00ff", env=env)
    wait_for(lambda: screen.picture().getpixel(window.at("canvas_start")) == MAGENTA, "it to be painted")
    return window


def lacks_helper():
    return desktop.is_wayland() and not desktop.has_helper()


def test_the_pointer_and_the_keys_do_what_was_asked_and_never_pause_the_agent(notepad, agent, screen):
    for number in (0, 4):
        agent.do("left_click", notepad.at(f"tiny{number}"))
    notepad.shows("clicks", ["tiny0", "tiny4"])
    before = len(notepad["mouse"])
    agent.do("left_click_drag", notepad.at("canvas_end"), start=notepad.at("canvas_start"))
    agent.do("right_click", notepad.at("canvas_start"))
    expected = ["left down canvas_start", "left up canvas_end", "right down canvas_start", "right up canvas_start"]
    wait_for_value(lambda: notepad["mouse"][before:], expected)
    agent.do("scroll", notepad.at("canvas_end"), scroll_direction="down", scroll_amount=3)
    wait_for(lambda: notepad["wheel"][1] < 0, "the wheel")

    text = "Zoë, ÀÉ ß «x» Привет 日本語 🙂👍 ^`~ @{|}\nSecond LINE"
    agent.do("left_click", notepad.at("text"))
    agent.do("type", text=text)
    notepad.shows("text", text)
    for chord in (SELECT_ALL, "A", "b", "Left", "?"):
        agent.do("key", text=chord)
    notepad.shows("text", "A?b")
    assert "paused" not in [event.kind for event in agent.events] and not screen.held_by_agent()


def test_the_person_cuts_typing_short_and_a_held_key_keeps_the_agent_paused(notepad, agent, human):
    agent.do("left_click", notepad.at("text"))
    typing = agent.begin("type", text="abcde" * 1900)
    wait_for(lambda: notepad["text"], "typing")
    human.hold("F6")
    try:
        result = typing.result(10)
        stays(lambda: agent.is_paused(), 1.3, "it resumed under a held key")
        assert agent.status.pause_cause is PauseCause.HOLDING
    finally:
        human.let_go("F6")
    assert result.status == "interrupted" and f"first {len(notepad['text'])} of 9500" in result.text
    assert agent.attempt("left_click", notepad.at("button")).status == "refused" and not notepad["clicks"]


def test_a_move_pauses_and_a_corner_stops_and_lets_go_of_the_button(notepad, agent, human, screen):
    human.move(700, 500)
    wait_for(agent.is_paused, "the pause")
    if lacks_helper():  # where a move cannot be told from a move with a click
        assert agent.attempt("mouse_move", notepad.at("canvas_start")).status == "refused"
        agent.look()
    agent.do("mouse_move", notepad.at("canvas_start"))
    agent.do("left_mouse_down")
    assert screen.held_by_agent() == ["button"]
    human.move(0, 0)
    assert agent.stopped_by(20) == "corner" and not screen.held_by_agent()


def test_the_hotkey_stops_and_lets_go_of_the_key(agent, human, screen):
    agent.begin("hold_key", text="b", duration=30)
    wait_for(screen.held_by_agent, "the key to go down")
    human.press(*(key for key in HOTKEY if key != SHIFT))
    wait_for(agent.is_paused, "a part of the hotkey to be a mere takeover")
    assert not agent.ending.done()
    if lacks_helper():  # where those keys may still be down for all it can tell, until the person's next input
        human.move(700, 500)
    agent.look()
    agent.begin("hold_key", text="b", duration=30)
    wait_for(screen.held_by_agent, "the key to go down")
    human.press(*HOTKEY)
    assert agent.stopped_by(20) == "hotkey" and not screen.held_by_agent()


def test_the_hotkey_reaches_no_program_even_when_pressed_again(notepad, agent, human):
    agent.do("left_click", notepad.at("text"))
    before = len(notepad["keys"])
    human.press(*HOTKEY)
    assert agent.stopped_by(20) == "hotkey"
    human.press(*HOTKEY)
    human.press("F6")
    wait_for(lambda: "F6" in str(notepad["keys"][before:]), "the key after it")
    assert not [name for name, _ in notepad["keys"][before:] if name.endswith("K")]


def test_windows_are_known_by_place_and_focus_and_can_be_given_the_focus(screen, human, notepad, start_agent):
    other = Notepad(screen, "Other", left=520)
    inspector = desktop.open_inspector(None)
    first, second = (inspector.window_at(Point(*one.at("text"))) for one in (notepad, other))
    if desktop.is_wayland():  # outside a session it tells no window's place, and none must be guessed
        assert not first.is_identified and not second.is_identified and first.title == second.title == ""
        start_agent()
        for window in (notepad, other):
            screen.activate(window.title)
            wait_for_value(lambda: inspector.focused_window().title, window.title)
        return inspector.close()
    assert (first.title, second.title) == ("Notepad", "Other") and first.pid != second.pid and not first.is_own
    assert inspector.focused_id() == inspector.focused_window().id == second.id
    inspector.activate(first.id)
    wait_for_value(inspector.focused_id, first.id)
    order = [second.id, first.id]
    wait_for_value(lambda: [layer.window.id for layer in inspector.layers() if layer.window.id in order], order)
    return inspector.close()


def test_a_window_is_seen_unless_it_is_private(magenta, start_agent):
    place = magenta.at("canvas_start")
    agent = start_agent(confirm="off")
    assert is_like(seen_at(agent, place), MAGENTA)
    agent.finish()
    agent = start_agent(confirm="off", scope=Scope(private_apps=("python",)))
    assert is_like(seen_at(agent, place), (0, 0, 0))
    assert "private app" in agent.attempt("left_click", magenta.at("button")).text and not magenta["clicks"]


@pytest.mark.skipif(sys.platform == "darwin", reason="There only the process that supervises has Handrail's windows.")
def test_handrails_own_window_is_unseen_and_untouched(magenta, start_agent):
    agent = start_agent(confirm="off", own_window=magenta["native_id"])
    persons_keys = magenta["keys"]
    assert is_like(seen_at(agent, magenta.at("canvas_start")), (0, 0, 0))
    for result in (agent.attempt("left_click", magenta.at("button")), agent.attempt("type", text="x")):
        assert "part of Handrail" in result.text
    assert not magenta["mouse"] and magenta["keys"] == persons_keys
