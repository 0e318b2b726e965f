"""Reading on a scaled screen, of programs that hang or expose nothing, and with accessibility off."""

import signal
import sys

import pytest

from safety.desktop import accessibility_switch, open_reader
from safety.desktop.protocols import Window
from safety.geometry import Point, Rect
from tests.support.programs import gist, open_desk
from tests.support.waiting import wait_for_value

pytestmark = pytest.mark.programs


@pytest.fixture
def desk(request):
    with open_desk(**getattr(request, "param", {})) as desk:
        yield desk


@pytest.mark.parametrize("desk", [{"scale": 2}], indirect=True)
@pytest.mark.parametrize("program", ["qt", "chromium", "firefox"])
def test_at_scale_2_the_button_that_is_read_is_the_one_that_a_click_presses(desk, program):
    getattr(desk, f"start_{program}")()
    name = "Message box" if program == "qt" else "Confirm box"
    place = desk.place_of(name)
    reading = desk.at(place.centre)
    assert (gist(reading), reading.element.rect) == (("button", name), place)
    if program != "qt":
        assert gist(desk.under("Reload")) == ("button", "Reload")
    desk.human.click(*place.centre)
    with desk.dismissing():
        answer = "Yes" if program == "qt" else "OK"
        assert desk.await_focus(answer).question.endswith("Delete all orders?")
        wait_for_value(lambda: gist(desk.under(answer)), ("button", answer))


@pytest.mark.parametrize("desk", [{"scale": 2}], indirect=True)
def test_at_scale_2_a_gtk_menu_is_read(desk):
    desk.start("mousepad", title="Mousepad")
    with desk.opened("File"):
        menu = desk.inspector.grabbing_menu().rect
        assert gist(desk.at(Point(menu.centre.x, menu.bottom - 30))) == ("menu_item", "Quit")


def test_a_hung_program_gives_no_answer_and_holds_up_no_other(desk):
    program = desk.start_qt()
    window = desk.inspector.focused_window()
    point = desk.place_of("Place order").centre
    desk.start("mousepad", title="Mousepad")
    other = desk.place_of("Help").centre
    program.send_signal(signal.SIGSTOP)
    assert desk.reader.at(window, point) == desk.reader.in_focus(window) == "no_answer"
    assert (desk.reader.text_in_focus(window), desk.reader.selection(window).names) == (None, ())
    assert gist(desk.at(other)) == ("menu_item", "Help")
    program.send_signal(signal.SIGCONT)
    assert gist(desk.at(point)) == ("button", "Place order")


def test_a_program_without_accessibility_is_not_taken_for_the_one_below_it(desk):
    desk.start_qt()
    point = desk.place_of("Place order").centre
    desk.start("xterm", "-title", "Plain", "-geometry", "80x40+0+0", "-e", "cat", title="Plain")
    assert desk.at(point) == desk.in_focus() == "nothing_exposed"


@pytest.mark.parametrize("desk", [{"is_on": False}], indirect=True)
def test_the_switch_turns_accessibility_on_and_back(desk):
    switch = accessibility_switch()
    assert switch.is_on() is False
    switch.turn(on=True)
    assert (switch.is_on(), desk.screen.accessibility_is_on()) == (True, True)
    switch.turn(on=False)
    assert (switch.is_on(), desk.screen.accessibility_is_on()) == (False, False)


@pytest.mark.parametrize("desk", [{"is_on": False}], indirect=True)
def test_the_switch_opens_a_firefox_that_is_already_running(desk):
    desk.start_firefox()
    assert desk.in_focus() == "nothing_exposed"
    accessibility_switch().turn(on=True)
    assert gist(desk.under("Place order")) == ("button", "Place order")


def test_a_window_with_only_its_frame_exposes_nothing(desk):
    program = "from PySide6.QtWidgets import *; a = QApplication(); w = QWidget(windowTitle='Game'); w.show(); a.exec()"
    desk.start(sys.executable, "-c", program, title="Game")
    assert desk.under("Game") == desk.in_focus() == "nothing_exposed"


def test_without_an_accessibility_service_nothing_is_exposed(screen, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen.name)
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", screen.env["DBUS_SYSTEM_BUS_ADDRESS"])  # a bus with nobody on it
    window = Window(1, "Editor", "Notes", 1, Rect(0, 0, 100, 100), is_own=False)
    assert accessibility_switch().is_on() is None
    assert open_reader().at(window, Point(50, 50)) == "nothing_exposed"
