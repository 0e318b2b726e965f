"""Text arrives exactly, and the keyboard is left as it was."""

import contextlib
import os
import signal
import struct

import pytest
from PIL import Image
from Xlib import display
from Xlib.ext import xinput

from tests.support.human import CAPS_LOCK, CTRL, Human
from tests.support.waiting import stays, wait_for, wait_for_value

pytestmark = pytest.mark.small_screen

MIXED = "Chrome qwyz @/:_1 <>|^`~ äÉß€ Привет 你好 🙂"
MANY_SYMBOLS = "".join(map(chr, range(0x4E00, 0x4E00 + 120)))
FRENCH_A = 24
US_S = 39


@pytest.fixture
def keystrokes(screen):
    """Reads the keycode and the milliseconds held of each key since the last call, in the order of release.

    From the server, since Qt drops the times of key events while accessibility is on.
    """

    def read():
        x.sync()
        pressed = {}
        strokes = []
        while x.pending_events():
            if data := getattr(event := x.next_event(), "data", None):
                time, keycode = struct.unpack_from("=2xII", data)
                if event.evtype == xinput.RawKeyPress:
                    pressed[keycode] = time
                else:
                    strokes.append((keycode, time - pressed.pop(keycode)))
        return strokes

    with contextlib.closing(display.Display(screen.name)) as x:
        masks = xinput.RawKeyPressMask | xinput.RawKeyReleaseMask
        x.screen().root.xinput_select_events([(xinput.AllMasterDevices, masks)])
        x.sync()
        yield read


def type_into_notepad(agent, notepad, text):
    notepad.ask("clear")
    agent.do("left_click", notepad.at("text"))
    agent.do("type", text=text)
    assert notepad["text"] == text


@pytest.mark.parametrize("layout", ["us", "de", "fr", "ru", "us -variant dvorak"])
def test_text_is_exact_with_caps_lock_off_and_on(layout, screen, human, notepad, start_agent):
    screen.run("setxkbmap", *layout.split())
    human.press("Shift_L")
    keymap = screen.keymap()
    agent = start_agent()
    type_into_notepad(agent, notepad, MIXED)
    assert not human.caps_lock
    human.press(CAPS_LOCK)
    agent.look()
    type_into_notepad(agent, notepad, MIXED)
    assert human.caps_lock
    agent.finish()
    assert screen.keymap() == keymap and human.caps_lock


def test_the_layout_may_change_during_a_session(screen, notepad, agent):
    for layout in ("fr", "ru", "de"):
        screen.run("setxkbmap", layout)
        type_into_notepad(agent, notepad, MIXED)
        agent.do("key", text="ctrl+a")
    agent.finish()
    keymaps = screen.keymap()
    assert "German" in keymaps[0] and "U4F60" not in "".join(keymaps) and "Cyrillic" not in "".join(keymaps)


def test_the_second_layout_of_two_stays_active(screen, human, notepad, start_agent):
    screen.run("setxkbmap", "us,ru", "-option", "grp:caps_toggle")
    human.press(CAPS_LOCK)
    agent = start_agent()
    type_into_notepad(agent, notepad, MIXED)
    agent.do("key", text="ctrl+a")
    agent.do("key", text="BackSpace")
    agent.finish()
    human.press("a")
    notepad.shows("text", "ф")


def test_a_shortcut_is_pressed_on_its_key_in_the_other_layout(screen, human, notepad, start_agent, keystrokes):
    screen.run("setxkbmap", "ru,fr")
    human.press("Shift_L")
    keymap = screen.keymap()
    agent = start_agent()
    type_into_notepad(agent, notepad, "a is on a spare key now")
    keystrokes()
    agent.do("key", text="ctrl+a")
    assert "lacks" in agent.attempt("key", text="alt+你").text
    assert "Latin letter" in agent.attempt("key", text="ctrl+ц").text
    assert [keycode for keycode, _ in keystrokes()] == [FRENCH_A, CTRL]
    agent.do("type", text="фйaA")
    notepad.shows("text", "фйaA")
    agent.do("key", text="ctrl+a")
    agent.finish()
    assert screen.keymap() == keymap


def test_caps_lock_pressed_while_the_agent_types_stays_as_the_person_set_it(human, notepad, start_agent, input_log):
    human.press(CAPS_LOCK)
    agent = start_agent()
    typing = agent.begin("type", text="x" * 10_000)
    wait_for(lambda: input_log.agent_events() > 10, "typing")
    human.press(CAPS_LOCK)
    assert typing.result(5).status == "interrupted"
    agent.finish()
    assert not human.caps_lock


def test_a_layout_set_on_the_persons_keyboard_alone_does_not_matter(screen, notepad, start_agent):
    keyboard = screen.run("xinput", "list", "--id-only", "Xvfb keyboard").stdout.strip()
    screen.run("setxkbmap", "-device", keyboard, "de")
    Human(screen).press("Shift_L")
    type_into_notepad(start_agent(), notepad, MIXED)


def test_other_scripts_leave_the_clipboard_alone(screen, notepad, agent):
    path = screen.home / "clip.png"
    Image.new("RGB", (9, 9), "red").save(path)
    clipboard = ("xclip", "-selection", "clipboard", "-t", "image/png")
    screen.start(*clipboard, "-quiet", "-i", str(path))

    def pasted():
        return screen.run(*clipboard, "-o", check=False, text=False).stdout

    wait_for_value(pasted, path.read_bytes())
    type_into_notepad(agent, notepad, "Привет 你好 é 🙂 e\u0301 👩‍💻 שלום")
    assert pasted() == path.read_bytes()


@pytest.mark.long
def test_more_symbols_than_spare_keys_survive_a_program_that_freezes(notepad, agent, input_log):
    agent.do("left_click", notepad.at("text"))
    agent.answers(True)
    before = input_log.agent_events()
    os.kill(notepad.process.pid, signal.SIGSTOP)
    typing = agent.begin("type", text=MANY_SYMBOLS)
    wait_for(lambda: input_log.agent_events() > before, "typing")
    stays(lambda: not typing.done(), 1, "the agent ran ahead of the program")
    os.kill(notepad.process.pid, signal.SIGCONT)
    assert typing.result(30).status == "done"
    assert notepad["text"] == MANY_SYMBOLS


def test_a_terminal_which_cannot_confirm_input_gets_exact_text(screen, start_agent):
    screen.run("setxkbmap", "fr")
    written = screen.home / "typed"
    screen.start("xterm", "-u8", "-T", "Terminal", "-e", f"head -n 1 > {written}")
    screen.activate("Terminal")
    agent = start_agent()
    agent.answers(True)
    agent.do("type", text=f"{MIXED}{MANY_SYMBOLS}\n")
    wait_for_value(lambda: written.read_text(), f"{MIXED}{MANY_SYMBOLS}\n")


def test_a_gtk_program_gets_exact_text_and_is_named_in_the_log(screen, start_agent, keystrokes):
    screen.run("setxkbmap", "ru")
    document = screen.home / "note.txt"
    document.write_text("")
    screen.start("mousepad", "--disable-server", str(document))
    wait_for(lambda: "Mousepad" in screen.run("xdotool", "getactivewindow", "getwindowname", check=False).stdout)
    agent = start_agent()
    agent.do("type", text=f"{MIXED}\n{MANY_SYMBOLS}")
    agent.do("key", text="ctrl+s")
    wait_for_value(lambda: document.read_text().rstrip("\n"), f"{MIXED}\n{MANY_SYMBOLS}")
    assert agent.events[-1].data["sentence"] == 'Pressed Ctrl+S in Mousepad, which pressed the menu item "Save"'
    assert [keycode for keycode, _ in keystrokes()[-2:]] == [US_S, CTRL]


def test_tabs_move_between_fields(notepad, agent):
    agent.do("left_click", notepad.at("line"))
    agent.do("type", text="one\ttwo\r\nthree")
    assert (notepad["line"], notepad["text"]) == ("one", "two\nthree")


def test_named_keys_arrive_and_are_held_long_enough_to_be_polled(notepad, agent, input_log, keystrokes):
    for chord in ("Return", "ctrl+a", "Page_Down", "F5", "ctrl++"):
        agent.do("key", text=chord)
    pressed = [name for name, _ in notepad["keys"] if not name.endswith(("Control", "Shift"))]
    assert pressed == ["Return", "Ctrl+A", "PgDown", "F5", "Ctrl+Shift++"]
    assert min(held_ms for _, held_ms in keystrokes()) >= 40
    before = input_log.agent_events()
    assert agent.attempt("key", text="ctrl+Nonesuch").status == "refused"
    assert input_log.agent_events() == before


def test_a_key_repeats_and_can_be_held(notepad, agent, screen, keystrokes):
    agent.do("left_click", notepad.at("line"))
    agent.do("key", text="x", repeat=3)
    assert notepad["line"] == "xxx"
    agent.do("hold_key", text="F5", duration=0.3)
    assert notepad["keys"][-1][0] == "F5" and keystrokes()[-1][1] >= 290 and not screen.held_by_agent()


def test_typing_ends_when_another_window_takes_the_focus(screen, notepad, start_agent, input_log):
    other = screen.start("xterm", "-T", "Terminal", "-e", f"stty -icanon; cat > {screen.home / 'stolen'}")
    screen.activate("Terminal")
    screen.activate(notepad.title)
    agent = start_agent()
    agent.do("left_click", notepad.at("text"))
    typing = agent.begin("type", text="x" * 10_000)
    wait_for(lambda: input_log.agent_events() > 50)
    screen.activate("Terminal")
    result = typing.result(10)
    assert result.status == "interrupted" and "focus moved" in result.text and other.poll() is None
    assert len((screen.home / "stolen").read_text()) <= 1  # a key can be on its way as the focus moves
