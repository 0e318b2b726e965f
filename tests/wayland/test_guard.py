"""The guard and the interlock on GNOME, where less can be known."""

import io
import shutil

import pytest
from PIL import Image

from safety.desktop.wayland import requirements
from safety.session.state import PauseCause
from tests.support.keycodes import CAPS_LOCK, HOTKEY
from tests.support.notepad import Notepad
from tests.support.waiting import stays, wait_for, wait_for_value
from tests.wayland.rows import Rows


@pytest.mark.parametrize("layouts", [["de"], ["fr"], ["ru", "us"]])
def test_text_is_exact_in_any_layout_and_caps_lock_is_as_it_was(screen, human, notepad, start_agent, layouts):
    agent = start_agent(confirm="off")
    screen.run("gsettings", "set", "org.gnome.desktop.input-sources", "sources", str([("xkb", one) for one in layouts]))
    wait_for_value(lambda: screen.evaluate("Main.inputMethod._currentSource.id"), layouts[0])
    human.press(CAPS_LOCK)
    locks = wait_for(screen.modifiers, "Caps Lock")
    wait_for(agent.is_paused, "the pause")
    agent.look()
    agent.do("left_click", notepad.at("text"))
    agent.do("type", text=(text := "Azy qw 1/2 @ß€ é^ Яд 語"))
    notepad.shows("text", text)
    assert screen.modifiers() == locks


def test_under_an_input_method_text_is_pasted_and_a_lone_letter_is_refused(screen, notepad, start_agent):
    agent = start_agent(confirm="off")
    screen.run("gsettings", "set", "org.freedesktop.ibus.engine.hangul", "initial-input-mode", "hangul")
    screen.run("gsettings", "set", "org.gnome.desktop.input-sources", "sources", "[('ibus', 'hangul')]")
    wait_for(lambda: "hangul" in screen.run("ibus", "engine", check=False).stdout, "the input method")
    agent.look()
    agent.do("left_click", notepad.at("text"))
    agent.do("type", text="hello world 42\nand on")
    assert "input method" in agent.attempt("key", text="g").text
    notepad.shows("text", "hello world 42\nand on")


def test_sticky_keys_refuse_all_input_and_the_next_session(screen, notepad, start_agent):
    agent = start_agent(confirm="off")
    screen.run("gsettings", "set", "org.gnome.desktop.a11y.keyboard", "stickykeys-enable", "true")
    for result in (agent.attempt("left_click", notepad.at("button")), agent.attempt("type", text="all")):
        assert result.status == "refused" and "Sticky Keys" in result.text
    assert not notepad["mouse"] and not notepad["line"]
    assert "Sticky Keys" in requirements.what_is_missing()


def test_gtk4_gets_exact_text_and_an_image_on_the_clipboard_is_put_back(screen, human, start_agent):
    (path := screen.home / "note.txt").touch()
    Image.new("RGB", (300, 200), "red").save(picture := screen.home / "copied.png")
    screen.copy(picture.read_bytes(), "image/png")
    screen.start("gnome-text-editor", path)
    screen.activate(wait_for(lambda: next((one for one in screen.titles() if "note.txt" in one), None), "the editor"))
    agent = start_agent()
    agent.do("type", text="Grüße, 世界!\nTwo")
    agent.do("key", text="ctrl+s")
    wait_for_value(path.read_text, "Grüße, 世界!\nTwo\n")
    agent.finish()
    assert screen.run("wl-paste", "--type", "image/png", text=False).stdout == picture.read_bytes()


def test_enter_in_a_terminal_asks_whatever_the_setting(screen, human, start_agent):
    screen.start("kgx", "--", "sh", cwd=screen.home)
    screen.activate(wait_for(screen.titles, "the terminal")[0])
    agent = start_agent(confirm="off")
    assert agent.attempt("type", text="touch é\n").status != "done" and "touch é" in agent.questions[0].command
    assert not (screen.home / "é").exists()
    agent.look()
    agent.answers(True)
    agent.do("key", text="Return")
    wait_for((screen.home / "é").exists, "the command")


@pytest.mark.without_helper
def test_what_cannot_be_read_asks_and_a_password_stays_out_of_the_log(notepad, start_agent, screen):
    agent = start_agent()
    assert agent.attempt("left_click", notepad.at("tiny2")).status == "refused" and not notepad["clicks"]
    assert "no words" in agent.questions[0].reason
    agent.answers(True)
    agent.look()
    agent.do("left_click", notepad.at("password"))
    agent.do("type", text="hunter22")
    assert notepad["password"] == "hunter22" and not any("hunter22" in str(event.data) for event in agent.events)


@pytest.mark.without_helper
def test_a_program_that_says_nothing_of_itself_asks_for_keys(screen, human, start_agent):
    Notepad(screen, env={"DBUS_SESSION_BUS_ADDRESS": "disabled:"})
    agent = start_agent()
    assert agent.attempt("type", text="abc").status == "refused" and not screen.input_log.agent_events()
    assert "which app is in front" in agent.questions[0].reason


@pytest.mark.without_helper
def test_a_private_app_that_starts_later_hides_all_and_closes_all(notepad, start_agent, screen):
    agent = start_agent(confirm="off")
    private = screen.start(shutil.copy("/usr/bin/sleep", screen.home / "keepassxc"), "100")
    wait_for(lambda: not Image.open(io.BytesIO(agent.look().data)).getbbox(), "a black picture")
    for result in (agent.attempt("left_click", notepad.at("button")), agent.attempt("type", text="x")):
        assert "private app" in result.text
    assert not screen.input_log.agent_events()
    private.kill()
    private.wait()
    wait_for(lambda: Image.open(io.BytesIO(agent.look().data)).getbbox(), "the picture to come back")


@pytest.mark.without_helper
def test_in_the_overview_the_hotkey_only_pauses_and_a_corner_stops(notepad, start_agent, screen, human):
    agent = start_agent(confirm="off")
    screen.evaluate("Main.overview.show()")
    wait_for(lambda: screen.evaluate("Main.overview.visible"), "the overview")
    human.press(*HOTKEY)
    wait_for_value(lambda: agent.status.pause_cause, PauseCause.FOCUS_UNKNOWN)
    stays(agent.is_paused, 1.5, "it resumed")
    human.move(0, 899)
    assert agent.stopped_by() == "corner"


@pytest.mark.parametrize("screen", [(1920, 1200)], indirect=True)
@pytest.mark.parametrize("scale", [1.25, 2])
def test_clicks_land_and_the_far_corner_stops_on_a_scaled_screen(screen, human, start_agent, scale):
    screen.set_scale(scale)
    width, height = screen.size
    notepad = Notepad(screen, left=width - 420, top=height - 350)
    agent = start_agent(confirm="off")
    factor = agent.config.monitor.rect.width / width
    for name in ("tiny0", "tiny4", "send"):
        agent.do("left_click", [round(part * factor) for part in notepad.at(name)])
    notepad.shows("clicks", ["tiny0", "tiny4", "send"])
    assert "paused" not in [event.kind for event in agent.events]
    human.shove(500, 500)
    assert agent.stopped_by() == "corner"


@pytest.mark.parametrize("key", ["shift", "b"])
def test_a_held_key_keeps_the_pause_though_the_agent_has_ended_its_repeating(notepad, start_agent, screen, human, key):
    agent = start_agent(confirm="off")
    holding = agent.begin("hold_key", text=key, duration=30)
    wait_for(lambda: screen.modifiers() or len(notepad["line"]) > 3, "Shift to go down, or the letter to repeat")
    human.hold("F6")
    assert holding.result(10).status == "interrupted"
    stays(agent.is_paused, 2.5, "it resumed under a held key")
    human.let_go("F6")
    wait_for(lambda: not agent.is_paused(), "the agent to go on")


def test_locking_the_screen_stops(notepad, start_agent, screen):
    agent = start_agent(confirm="off")
    agent.begin("hold_key", text="shift", duration=30)
    wait_for(screen.modifiers, "Shift to go down")
    screen.lock()
    assert agent.stopped_by() == "screen_lock"
    wait_for(lambda: not screen.modifiers(), "Shift to be let go")


@pytest.mark.without_helper
def test_an_icon_is_not_judged_by_the_words_of_its_row(screen, human, start_agent):
    rows = Rows(screen, "icon")
    agent = start_agent()
    agent.do("left_click", rows.label(1))
    for number in range(3):
        agent.look()
        assert "needs the person's yes" in agent.attempt("left_click", rows.button(number)).text
    assert len(agent.questions) == 3 and not rows.deleted


def test_the_shells_own_menus_take_nothing_but_escape(notepad, start_agent, screen):
    agent = start_agent(confirm="off")
    assert all("open_app" in agent.attempt("key", text=keys).text for keys in ("super", "alt+F2"))
    for opening in ("Main.overview.show()", None, "Main.openRunDialog()"):
        screen.evaluate(opening) if opening else agent.do("left_click", (800, 15))
        wait_for(lambda: screen.evaluate("Main.modalCount"), "it to open")
        agent.look()
        for result in (agent.attempt("type", text="calc"), agent.attempt("left_click", (800, 450))):
            assert "Stop is out of reach" in result.text, opening
        # In the dialog's field, the input method sends each key a second time, which passes for the person's.
        while screen.evaluate("Main.modalCount") and opening != "Main.openRunDialog()":
            agent.look()
            agent.do("key", text="Escape")


def test_the_hotkey_stops_while_a_menu_is_open(screen, human, start_agent):
    rows = Rows(screen)
    agent = start_agent(confirm="off")
    agent.do("right_click", rows.label(2))
    human.press(*HOTKEY)
    assert agent.stopped_by() == "hotkey"


@pytest.mark.without_helper
def test_an_app_opens_by_its_name_and_only_the_front_window_is_listed(notepad, start_agent):
    agent = start_agent()
    assert '"Notepad" (in front)' in agent.do("list_windows").screen_text
    assert "Mousepad" in agent.do("open_app", name="mousepad").screen_text
    listed = agent.do("list_windows")
    assert listed.screen_text.startswith("[w2] Mousepad") and "only of the window in front" in listed.text
    assert agent.attempt("focus_window", ref="w1").is_error
