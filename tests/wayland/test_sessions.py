"""The whole app on GNOME, in native Wayland programs, with the real SDK and a loopback server."""

import os
import signal

import pytest

from tests.support.claude import ANSWER, LOOK, do
from tests.support.installed import APPROVAL, STATUS_BAR
from tests.support.keycodes import HOTKEY
from tests.support.waiting import stays, wait_for
from tests.wayland.rows import Rows

TEXT = "Zoë in São Paulo, Привет 日本語 🙂 <a|b>"


def typing_in(notepad, part="text"):
    return [do("left_click", notepad.at(part)), do("type", text="abcde" * 1000)]


def test_a_task_is_typed_and_logged_and_the_clipboard_is_as_it_was(handrail, claude, notepad, screen):
    assert screen.is_native(notepad.window)
    screen.copy(b"the person's own", "text/plain")
    claude.will([do("left_click", notepad.at("line")), do("type", text=TEXT), LOOK])
    handrail.run("--confirm", "off", task="Enter a name")
    bar = wait_for(lambda: screen.window(STATUS_BAR), "the status bar")
    left, top, width, height = wait_for(lambda: (place := screen.place_of(bar))[3] < 60 and place, "the bar to fold")
    handrail.exits(0)
    assert notepad["line"] == TEXT and screen.run("wl-paste", "-n").stdout == "the person's own"
    picture = claude.received[-1].image
    assert min(picture.getpixel(tuple(claude.in_screenshot(notepad.at("canvas_start"))))) > 230
    for share in (0.25, 0.5, 0.75):
        on_the_bar = claude.in_screenshot((left + width * share, top + height / 2))
        assert max(picture.getpixel(tuple(on_the_bar))) < 20
    assert f"Typed '{TEXT}'" in handrail.output and f"Finished: {ANSWER}" in handrail.output
    assert "Paused" not in handrail.output

    events = handrail.session()["events"]
    assert [event["kind"] for event in events if event.get("step") == 3] == ["intent", "outcome"]
    marked_as_sent = {name for event in events if event["kind"] == "request" for name in event["sent"]}
    logged = {(handrail.home / "journal" / "images" / name).read_bytes() for name in marked_as_sent}
    assert logged == set(claude.received[-1].image_bytes) and "Pausing" in handrail.events("consent")[0]["weaker"]


def test_a_takeover_cuts_typing_and_the_hotkey_stops_it(handrail, claude, notepad, human, screen):
    claude.will(typing_in(notepad), [do("type", text="stale")], [LOOK], typing_in(notepad, "line"))
    handrail.run("--confirm", "off")
    wait_for(lambda: notepad["text"], "typing")
    human.move(900, 500)
    wait_for(lambda: notepad["line"], "the agent to go on")
    assert f"Only the first {len(notepad['text'])} of 5000" in claude.received[2].texts[1]
    assert claude.received[3].errors == [True] and "stale" not in notepad["text"]
    since = len(screen.input_log.read())
    human.press(*HOTKEY)
    handrail.exits(3)
    assert handrail.session()["reason"] == "hotkey" and handrail.events("paused")
    assert screen.input_log.agent_events_after_person(since) <= 2 and not screen.held_by_agent()


def test_a_click_on_send_is_asked_about_and_a_corner_stops_the_next(handrail, claude, notepad, human, screen):
    send = [do("left_click", notepad.at("send"))]
    claude.will([do("left_click", notepad.at("button"))], send, send, [LOOK], send)
    handrail.run()
    yes = handrail.prompt()
    assert handrail.state() == "awaiting_approval" and notepad["clicks"] == ["button"]
    human.click(*yes)
    notepad.shows("clicks", ["button", "send"])
    handrail.answer("Escape")
    wait_for(lambda: len(claude.received) == 6 and screen.window(APPROVAL), "the third question")
    human.move(1599, 899)
    handrail.exits(3)
    assert notepad["clicks"] == ["button", "send"] and handrail.session()["reason"] == "corner"
    assert "Send" in handrail.events("question")[0]["sentence"]
    assert [answer["yes"] for answer in handrail.events("answer")][:2] == [True, False]


def test_the_agent_cannot_press_stop_or_the_hotkey_and_the_person_can(handrail, claude, notepad, human):
    claude.will([do("left_click", handrail.stop_button)], [do("key", text="ctrl+alt+shift+k")], typing_in(notepad))
    handrail.run("--confirm", "off")
    wait_for(lambda: notepad["text"], "typing")
    assert "stop hotkey" in claude.received[3].texts[0]
    human.click(*handrail.stop_button())
    handrail.exits(3)
    assert handrail.session()["reason"] == "button"


@pytest.mark.with_helper
def test_the_stop_command_stops_and_a_saved_file_can_be_undone(handrail, claude, screen):
    (folder := screen.home / "Documents").mkdir()
    (note := folder / "note.txt").write_text("old")
    handrail.configure(protected_folders=[str(folder)])
    screen.start("mousepad", note)
    screen.activate(wait_for(lambda: next((one for one in screen.titles() if "note.txt" in one), None), "the editor"))
    claude.will([do("type", text="new "), do("key", text="ctrl+s")], [do("wait", duration=30)])
    handrail.run()
    wait_for(lambda: note.read_text() == "new old", "the saving", 40)
    assert handrail.call("stop").returncode == 0
    handrail.exits(3)
    assert handrail.call("sessions", "undo", "last").returncode == 0 and note.read_text() == "old"


def test_ending_the_share_in_the_top_bar_stops(handrail, claude, notepad, screen):
    claude.will([do("hold_key", text="b", duration=30)])
    handrail.run("--confirm", "off")
    wait_for(screen.held_by_agent, "the key to go down")
    screen.press_sharing_indicator()
    handrail.exits(3)
    assert handrail.session()["reason"] == "share"
    typed = notepad["line"]
    stays(lambda: notepad["line"] == typed, 1, "the key goes on repeating")


@pytest.mark.parametrize("victim", ["interlock", "app"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_frozen_process_leaves_nothing_held(handrail, claude, notepad, screen, victim, number):
    claude.will([do("hold_key", text="shift", duration=60)])
    handrail.run("--confirm", "off")
    wait_for(screen.modifiers, "Shift to go down")
    os.kill(handrail.process.pid if victim == "app" else handrail.interlock(), number)
    wait_for(lambda: not screen.modifiers(), "Shift to be let go", 6)
    if victim == "interlock":
        handrail.exits(3)
        assert handrail.session()["reason"] == "watchdog"


def test_practice_fills_in_its_form(handrail, claude):
    handrail.open("practice")
    handrail.grant_all()
    handrail.exits(0, seconds=90)
    assert "The practice form is filled in" in handrail.output and not claude.received


@pytest.mark.without_helper
def test_a_yes_is_void_once_the_person_has_scrolled_to_other_rows(handrail, claude, screen, human):
    rows = Rows(screen)
    claude.will([do("left_click", rows.button(2))], [LOOK], [do("left_click", rows.button(2))])
    handrail.run()
    yes = handrail.prompt()
    human.move(*rows.label(5))
    human.scroll(3)
    wait_for(lambda: rows.has_scrolled, "the scrolling")
    human.click(*yes)
    wait_for(lambda: len(claude.received) > 2, "the result")
    assert "has changed since" in claude.received[2].texts[0] and not rows.deleted
    handrail.approve()
    handrail.exits(0)
    assert len(rows.deleted) == 1


@pytest.mark.with_helper
def test_a_scroll_elsewhere_withdraws_the_question(handrail, claude, screen, human):
    rows = Rows(screen)
    claude.will([do("left_click", rows.button(2))])
    handrail.run()
    handrail.prompt()
    human.move(*rows.label(5))
    human.scroll(3)
    handrail.exits(0)
    assert "instead of answering" in claude.received[2].texts[0] and not rows.deleted


def test_a_yes_for_a_menus_item_holds_when_it_is_opened_again(handrail, claude, screen):
    rows = Rows(screen)
    claude.will(*[[do("right_click", rows.label(2)), LOOK], [do("left_click", rows.menu_item(2))], [LOOK]] * 2)
    handrail.run()
    if screen.has_helper:  # a row of GTK 4's is no control, so its app is asked about first, as on X11
        handrail.approve()
    handrail.approve()
    handrail.exits(0)
    questions = [event["category"] for event in handrail.events("question")]
    assert rows.deleted == [2] and questions == ["unreadable"] * screen.has_helper + ["delete"], handrail.output
