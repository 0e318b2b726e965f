"""The helper itself: its installation, whom it answers, what it tells of the person's input, and its end."""

import json
import os
import secrets
import signal

import pytest
from jeepney import DBusAddress, DBusErrorResponse, MatchRule, Monitoring, new_method_call
from jeepney.io.blocking import open_dbus_connection

from safety.desktop import ocr
from safety.session.state import PauseCause
from tests.support.installed import Handrail
from tests.support.keycodes import HOTKEY, SHIFT
from tests.support.notepad import Notepad
from tests.support.waiting import stays, wait_for, wait_for_value
from tests.wayland.gnome import HELPER

_HELPER = DBusAddress("/app/handrail/Helper", "org.gnome.Shell", "app.handrail.Helper")


def open_with(screen, ticket):
    screen.call(new_method_call(_HELPER, "Open", "s", (ticket,)))


def ask(screen, question):
    return json.loads(screen.call(new_method_call(_HELPER, "Ask", "ss", (question, "{}")))[0])


def new_ticket(screen):
    ticket = screen.home / "handrail-helper" / secrets.token_hex(16)
    ticket.parent.mkdir(exist_ok=True)
    ticket.touch()
    return ticket.name


@pytest.mark.without_helper
def test_installing_leaves_other_extensions_alone_and_says_that_a_login_is_needed(screen, claude):
    def enabled():
        return screen.run("gsettings", "get", "org.gnome.shell", "enabled-extensions").stdout.strip()

    handrail = Handrail(screen, None, claude)
    screen.run("gsettings", "set", "org.gnome.shell", "enabled-extensions", "['other@example.org']")
    before = handrail.call("helper")
    assert before.returncode == 1 and "handrail helper install" in before.stdout
    for _ in range(2):
        installed = handrail.call("helper", "install")
        assert installed.returncode == 0 and "Log out and in" in installed.stdout
        assert enabled() == f"['other@example.org', '{HELPER}']"
    screen.run("gsettings", "set", "org.gnome.shell", "disable-user-extensions", "true")
    assert "all extensions are switched off" in handrail.call("helper").stdout
    assert handrail.call("helper", "remove").returncode == 0
    assert enabled() == "['other@example.org']" and not list(screen.home.rglob("extension.js"))


@pytest.mark.without_helper
def test_the_first_start_offers_it_and_says_when_a_login_is_needed(handrail, screen, human):
    handrail.open()
    window = screen.activate("Handrail")
    top = screen.place_of(window)[1]
    human.click(*wait_for(lambda: (place := handrail.primary_button(window)) and place[1] < top + 100 and place, "it"))
    wait_for(lambda: "Log out and in" in ocr.all_text(screen.picture()), "the advice")
    assert "Log out and in" in handrail.call("helper").stdout


@pytest.mark.with_helper
def test_one_that_was_switched_off_comes_back_without_a_login(screen, claude):
    handrail = Handrail(screen, None, claude)
    assert "ok Helper for GNOME: It is running." in " ".join(handrail.call("doctor").stdout.split())
    screen.switch_helper_off()
    wait_for(lambda: handrail.call("helper").returncode == 1, "it to be off")
    assert "It is running." in handrail.call("helper", "install").stdout


@pytest.mark.with_helper
def test_it_answers_only_a_caller_with_a_ticket_and_only_while_a_screen_is_shared(screen, request):
    with pytest.raises(DBusErrorResponse, match="No screen is shared"):
        open_with(screen, new_ticket(screen))
    person = request.getfixturevalue("human")  # whose devices are a share
    for ticket in (secrets.token_hex(16), "../bus.conf", ""):
        with pytest.raises(DBusErrorResponse, match="ticket is unknown"):
            open_with(screen, ticket)
    with pytest.raises(DBusErrorResponse, match="not been opened"):
        ask(screen, "scene")
    open_with(screen, ticket := new_ticket(screen))
    assert ask(screen, "focus") == "desktop"
    with pytest.raises(DBusErrorResponse, match="ticket is unknown"):
        open_with(screen, ticket)

    def is_refused():
        try:
            ask(screen, "focus")
        except DBusErrorResponse:
            return True
        return False

    person.x.close()
    wait_for(is_refused, "the helper to fall silent")


@pytest.mark.with_helper
def test_a_window_that_awaits_its_layout_has_a_place(screen, human, notepad):
    """As a new one does until its first frame. The part that is added here is never laid out."""
    open_with(screen, new_ticket(screen))
    screen.evaluate("""
        const part = new imports.gi.Clutter.Actor();
        part.get_transformed_extents = () => new imports.gi.Graphene.Rect().init(NaN, NaN, NaN, NaN);
        void global.get_window_actors()[0].add_child(globalThis.keptAlive = part)""")
    wait_for_value(lambda: ask(screen, "scene")["windows"][0]["drawn"], list(screen.place_of(notepad.window)))


@pytest.mark.with_helper
def test_its_reports_are_the_same_whichever_key_it_was(screen, human, notepad, start_agent):
    agent = start_agent()
    with open_dbus_connection(screen.env["DBUS_SESSION_BUS_ADDRESS"]) as bus:
        rule = MatchRule(type="signal", interface=_HELPER.interface).serialise()
        bus.send_and_get_reply(Monitoring().BecomeMonitor([rule]), timeout=20)
        for keycode in (38, 56):
            human.press(keycode)
        reports = []
        while len(reports) < 4:
            reports += [body for body in bus.receive(timeout=20).body if body.startswith("{")]
    notepad.shows("line", "ab")
    assert reports[:2] == reports[2:] and json.loads(reports[0])["kind"] == "key"
    wait_for(agent.is_paused, "the pause")


@pytest.mark.with_helper
@pytest.mark.parametrize("held", ["modifier", "button", "modifier from before"])
def test_whatever_the_person_holds_keeps_the_pause(notepad, start_agent, human, held):
    def hold(*, down):
        if held == "button":
            human.button(1, down=down)
        else:
            (human.hold if down else human.let_go)(SHIFT)

    if held == "modifier from before":
        hold(down=True)
    agent = start_agent(look=False)
    if held != "modifier from before":
        human.move(*notepad.at("canvas_start"))
        hold(down=True)
    wait_for_value(lambda: agent.status.pause_cause, PauseCause.HOLDING)
    stays(agent.is_paused, 1.5, "it resumed")
    hold(down=False)
    wait_for(lambda: not agent.is_paused(), "the agent to go on")


@pytest.mark.with_helper
def test_a_key_that_an_input_method_keeps_still_pauses(screen, human, notepad, start_agent):
    agent = start_agent()
    screen.run("gsettings", "set", "org.freedesktop.ibus.engine.hangul", "initial-input-mode", "hangul")
    screen.run("gsettings", "set", "org.gnome.desktop.input-sources", "sources", "[('ibus', 'hangul')]")
    wait_for(lambda: "hangul" in screen.run("ibus", "engine", check=False).stdout, "the input method")
    agent.look()
    agent.do("left_click", notepad.at("text"))
    human.hold(38)
    wait_for(agent.is_paused, "the pause")
    human.let_go(38)
    assert "a" not in notepad["text"]


@pytest.mark.with_helper
def test_a_move_outdates_nothing_and_a_click_does(notepad, start_agent, human):
    agent = start_agent()
    human.move(700, 500)
    wait_for(agent.is_paused, "the pause")
    agent.do("left_click", notepad.at("button"))
    human.click(*notepad.at("canvas_start"))
    wait_for(agent.is_paused, "the pause")
    assert agent.attempt("left_click", notepad.at("button")).status == "refused" and notepad["clicks"] == ["button"]


@pytest.mark.with_helper
@pytest.mark.parametrize("opening", ["Main.overview.show()", "Main.openRunDialog()", "Main.panel.toggleCalendar()"])
def test_the_hotkey_stops_where_the_shell_has_the_keys(notepad, start_agent, screen, human, opening):
    agent = start_agent()
    screen.evaluate(opening)
    wait_for(lambda: screen.evaluate("Main.modalCount"), "it to open")
    human.press(*HOTKEY)
    assert agent.stopped_by() == "hotkey"


@pytest.mark.with_helper
def test_the_hotkey_stops_in_a_layout_without_its_letter(notepad, start_agent, screen, human):
    agent = start_agent()
    screen.run("gsettings", "set", "org.gnome.desktop.input-sources", "sources", "[('xkb', 'ru')]")
    wait_for_value(lambda: screen.evaluate("Main.inputMethod._currentSource.id"), "ru")
    agent.look()
    human.press(*HOTKEY)
    assert agent.stopped_by() == "hotkey"


@pytest.mark.with_helper
@pytest.mark.parametrize("thief", ["window", "overview"])
def test_typing_ends_when_the_focus_moves(notepad, start_agent, screen, thief):
    other = Notepad(screen, "Other", left=520)
    screen.activate("Notepad")
    agent = start_agent(confirm="off")
    typing = agent.begin("type", text="abcde" * 200)
    wait_for(lambda: notepad["line"], "typing")
    screen.activate("Other") if thief == "window" else screen.evaluate("Main.overview.show()")
    assert "focus moved" in typing.result(20).text
    assert len(other["line"] + screen.evaluate("Main.overview.searchEntry.text + '.'")) <= 3


@pytest.mark.with_helper
def test_the_session_ends_with_the_helper_and_nothing_stays_held(notepad, start_agent, screen):
    agent = start_agent(confirm="off")
    agent.begin("hold_key", text="shift", duration=30)
    wait_for(screen.modifiers, "Shift to go down")
    screen.switch_helper_off()
    assert "helper for GNOME has stopped" in agent.ending.result(10).message
    wait_for(lambda: not screen.modifiers(), "Shift to be let go")


@pytest.mark.parametrize("cut", ["stop", "takeover"])
def test_a_press_that_waits_for_a_busy_compositor_is_cancelled(notepad, start_agent, screen, human, cut):
    """The shell is frozen while the agent types. At most the event that had already left may still arrive."""
    agent = start_agent(confirm="off")
    agent.do("left_click", notepad.at("text"))
    typing = agent.begin("type", text="abcde" * 100)
    wait_for(lambda: notepad["text"], "typing")
    os.kill(screen.shell.pid, signal.SIGSTOP)
    try:
        wait_for(lambda: screen.input_log.is_quiet_for(0.2), "the agent to be held up")
        since = len(screen.input_log.read())
        agent.supervisor.stop("button") if cut == "stop" else human.shove_unanswered(40, 0)
    finally:
        os.kill(screen.shell.pid, signal.SIGCONT)
    wait_for(typing.done, "the typing to end")
    assert screen.input_log.agent_events(since) == 0
