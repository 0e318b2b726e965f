"""What is under the point and in focus, in Chromium and Firefox."""

import contextlib
import functools
import os
from unittest import mock

import pytest

from safety.desktop.accessibility.atspi.constants import Kind
from safety.geometry import Point
from tests.support.programs import SHOP, gist, open_desk
from tests.support.waiting import wait_for, wait_for_value

pytestmark = pytest.mark.programs

only_chromium = pytest.mark.parametrize("desk", ["chromium"], indirect=True)
only_firefox = pytest.mark.parametrize("desk", ["firefox"], indirect=True)
both = pytest.mark.parametrize("desk", ["chromium", "firefox"], indirect=True)


@pytest.fixture(scope="module")
def desks():
    """One start of each browser, whatever the order of the tests."""
    with contextlib.ExitStack() as stack:

        @functools.cache
        def desk_with(browser):
            desk = stack.enter_context(open_desk())
            getattr(desk, f"start_{browser}")()
            desk.place_of("Pay in frame")
            return desk

        yield desk_with


@pytest.fixture
def desk(desks, request):
    desk = desks(request.param)
    with mock.patch.dict(os.environ, DBUS_SESSION_BUS_ADDRESS=desk.screen.env["DBUS_SESSION_BUS_ADDRESS"]):
        yield desk


@both
def test_controls_are_read_with_their_role_and_name(desk):
    expected = {
        "Place order": "button",
        "Remove item": "button",
        "Pay in frame": "button",
        "Terms of sale": "link",
        "Message": "text_field",
        "Country": "button",
    }
    assert [gist(desk.under(name)) for name in expected] == [(role, name) for name, role in expected.items()]
    assert gist(desk.under("Password", Kind.PASSWORD_TEXT)) == ("password_field", "Password")
    assert desk.under("Country").element.opens_menu
    assert desk.under("Place order").element.rect == desk.place_of("Place order")


@only_chromium
def test_a_part_of_a_date_field_is_read(desk):
    field = desk.place_of("Delivery", Kind.DATE_EDITOR)
    assert desk.at(Point(field.left + 12, field.centre.y)).element.name == "Month Delivery"


@both
def test_a_label_goes_up_to_its_control(desk):
    box = desk.place_of("Gift wrap", Kind.CHECK_BOX)
    field = desk.place_of("Password", Kind.PASSWORD_TEXT)
    assert gist(desk.at(Point(box.right + 30, box.centre.y))) == ("checkbox", "Gift wrap")
    assert gist(desk.at(Point(field.left - 30, field.centre.y))) == ("password_field", "Password")


@both
def test_words_that_only_a_script_makes_act_are_read(desk):
    before = desk.place_of("Publish")
    menu = desk.place_of("Actions")
    assert gist(desk.at(Point(before.right + 15, before.centre.y))) == ("button", "Pay now")
    row = desk.at(Point(menu.left + 20, menu.centre.y)).element
    assert (row.name, row.opens_menu) == ("Erase everything", False)


@both
def test_of_two_buttons_in_one_place_the_upper_is_read(desk):
    assert gist(desk.under("Covered help")) == ("button", "Buy on top")


@both
def test_a_canvas_exposes_nothing(desk):
    assert desk.under("Drawing") == "nothing_exposed"


@both
def test_the_address_is_known_in_the_page_and_around_it(desk):
    readings = [desk.under(name) for name in ("Place order", "Pay in frame", "Reload")]
    assert [(reading.address, reading.in_page) for reading in readings] == [(SHOP, True), (SHOP, True), (SHOP, False)]


@both
def test_the_address_bar_is_not_the_page(desk):
    desk.focus_on("Message")
    desk.press("ctrl+l")
    wait_for(lambda: not desk.in_focus().in_page, "the focus to leave the page")
    desk.human.type("typed")
    wait_for_value(desk.text_in_focus, "typed")
    assert desk.in_focus().address == SHOP
    desk.press("Escape")
    desk.press("Escape")
    wait_for(lambda: desk.text_in_focus() != "typed", "the address to come back")


@both
def test_a_field_gives_its_text_but_is_never_named_after_it(desk):
    field = desk.focus_on("Full name", Kind.ENTRY).element
    assert desk.text_in_focus() == "Ada Lovelace"
    assert (field.hints, field.is_multiline) == ("As on the card full-name wide", False)
    assert desk.focus_on("Letter").element.is_multiline
    assert desk.text_in_focus() == "Dear reader\nGoodbye"
    assert gist(desk.under("", Kind.ENTRY)) == ("text_field", "")


@both
def test_a_password_is_never_read(desk):
    desk.focus_on("Full name", Kind.ENTRY)
    desk.press("Tab")
    assert desk.await_focus("Password").element.role == "password_field"
    assert desk.text_in_focus() is None


@both
def test_keys_that_press_another_control_name_it(desk):
    desk.focus_on("Full name", Kind.ENTRY)
    assert [desk.triggered(chord) for chord in ("Return", "alt+shift+p", "a")] == ["Place order", "Publish", None]
    desk.focus_on("Message")
    assert desk.triggered("Return") == "Send"
    desk.focus_on("Notes")
    assert desk.triggered("Return") is None


@both
@pytest.mark.parametrize(
    ("opener", "answer", "question"),
    [("Confirm box", "OK", "Delete all orders?"), ("Page dialog", "Yes", "Are you sure? This deletes your account.")],
)
def test_an_answer_comes_with_its_question(desk, opener, answer, question):
    with desk.opened(opener):
        assert desk.await_focus(answer).question.endswith(question)
        wait_for_value(lambda: gist(desk.under(answer)), ("button", answer))
        assert desk.under(answer).question.endswith(question)


@both
def test_the_options_of_an_open_list_are_read(desk):
    with desk.opened("Country"):
        wait_for_value(lambda: gist(desk.under("Delete account")), ("menu_item", "Delete account"))
        desk.press("Down")
        assert desk.await_focus("Delete account").in_menu


@only_chromium
def test_chromiums_own_menu_and_title_bar_are_read(desk):
    assert gist(desk.under("Minimize")) == ("button", "Minimize")
    with desk.opened("Chromium", Kind.PUSH_BUTTON):
        assert gist(desk.under("Downloads Ctrl+J")) == ("menu_item", "Downloads")
        assert gist(desk.under("Make Text Larger")) == ("menu_item", "Zoom")
        assert desk.triggered("x") == "Exit"


@only_chromium
def test_a_busy_page_never_gives_the_focus_that_it_had_before(desk):
    desk.focus_on("Slow field")
    desk.press("Tab")
    desk.await_window("Busy")
    assert gist(desk.in_focus()) == ("button", "Buy after a while")


@only_firefox
def test_firefoxs_context_menu_is_read(desk):
    with desk.opened("Drawing", button=3):
        reading = desk.under("Save Image As…")
        assert (gist(reading), reading.in_menu, reading.address) == (("menu_item", "Save Image As…"), True, SHOP)


@only_firefox
def test_firefoxs_file_chooser_is_read_and_belongs_to_the_page(desk):
    with desk.opened("Attachment Browse… No file selected."):
        reading = desk.under("Open", Kind.PUSH_BUTTON)
        assert (gist(reading), reading.in_file_chooser, reading.address) == (("button", "Open"), True, SHOP)
