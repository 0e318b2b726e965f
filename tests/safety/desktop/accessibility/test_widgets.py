"""What is under the point and in focus, in programs made with GTK and Qt, and in LibreOffice."""

import pytest

from safety.desktop.accessibility.atspi.constants import Kind
from safety.geometry import Point
from tests.support.programs import gist, open_desk
from tests.support.waiting import wait_for, wait_for_value


@pytest.fixture(scope="class")
def desk():
    with open_desk() as desk:
        yield desk


class TestQt:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def program(cls, desk):
        desk.start_qt()

    def test_controls_are_read_with_their_role_and_name(self, desk):
        expected = {"Place order": "button", "Express": "checkbox", "Buy on top": "button", "First": "tab"}
        assert [gist(desk.under(name)) for name in expected] == [(role, name) for name, role in expected.items()]
        assert gist(desk.under("", Kind.PUSH_BUTTON)) == ("button", "Remove item")

    def test_a_widget_that_paints_itself_exposes_nothing(self, desk):
        assert desk.under("Painted") == "nothing_exposed"

    def test_a_field_gives_its_text_and_a_password_field_does_not(self, desk):
        assert desk.focus_on("Notes", Kind.TEXT).element.is_multiline
        assert desk.text_in_focus() == "private words"
        assert desk.focus_on("Password", Kind.PASSWORD_TEXT).element.role == "password_field"
        assert desk.text_in_focus() is None

    def test_the_focus_is_followed(self, desk):
        first = desk.focus_on("Full name", Kind.TEXT).element
        desk.press("Tab")
        assert desk.await_focus("Password").element.id != first.id
        desk.press("shift+Tab")
        assert desk.await_focus("Full name").element == first

    def test_mnemonics_and_accelerators_name_their_control(self, desk):
        desk.focus_on("Full name", Kind.TEXT)
        assert [desk.triggered(keys) for keys in ("alt+p", "ctrl+d", "ctrl+j")] == ["Place order", "Delete order", None]

    def test_enter_in_a_field_comes_with_the_buttons_in_its_row(self, desk):
        desk.focus_on("Full name", Kind.TEXT)
        assert desk.in_focus("Return").beside == ()
        desk.focus_on("", Kind.TEXT)
        assert [button.name for button in desk.in_focus("Return").beside] == ["Send", "Cancel"]

    def test_an_open_menu_takes_the_keys(self, desk):
        with desk.opened("Orders", Kind.MENU_ITEM):
            assert gist(desk.under("Delete order")) == ("menu_item", "Delete order")
            assert [desk.under(name).element.opens_menu for name in ("Delete order", "More")] == [False, True]
            assert desk.triggered("d") == "Delete order"
            desk.press("m")
            assert desk.await_focus("Send invoice").in_menu

    def test_a_context_menu_is_read_without_its_shortcuts(self, desk):
        with desk.opened("Full name", Kind.TEXT, button=3):
            menu = desk.inspector.grabbing_menu().rect
            assert gist(desk.at(Point(menu.centre.x, menu.bottom - 10))) == ("menu_item", "Select All")

    def test_a_drop_down_list_counts_as_a_menu(self, desk):
        with desk.opened(None, Kind.COMBO_BOX):
            menu = desk.inspector.grabbing_menu().rect
            reading = desk.at(Point(menu.centre.x, menu.bottom - 10))
            assert (reading.element.name, reading.in_menu) == ("Spain", True)

    def test_an_answer_comes_with_its_question(self, desk):
        with desk.opened("Message box"):
            assert desk.await_focus("Yes").question == desk.under("No").question == "Orders Delete all orders?"
            assert desk.triggered("n") == "No"

    def test_a_file_chooser_is_known_with_its_default_button(self, desk):
        with desk.opened("Attachment"):
            assert desk.await_focus("File name:").in_file_chooser
            assert desk.triggered("Return") == "Open"


class TestMousepad:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def program(cls, desk):
        desk.start("mousepad", title="Mousepad")
        desk.human.type("private words")
        wait_for_value(desk.text_in_focus, "private words")

    def test_the_editor_is_a_field_and_not_the_tab_that_holds_it(self, desk):
        assert gist(desk.under(None, Kind.TEXT)) == gist(desk.in_focus()) == ("text_field", "")
        assert desk.under(None, Kind.TEXT).element.id == desk.in_focus().element.id

    def test_the_window_managers_frame_is_no_part_of_it(self, desk):
        window = desk.inspector.focused_window().rect
        assert desk.at(Point(window.right - 8, window.top - 8)) == "nothing_exposed"

    def test_mnemonics_and_accelerators_name_their_item(self, desk):
        assert [desk.triggered(keys) for keys in ("alt+f", "ctrl+q", "q")] == ["File", "Quit", None]

    def test_an_open_menu_takes_the_keys(self, desk):
        with desk.opened("File"):
            reading = desk.under("Quit")
            assert (gist(reading), reading.in_menu, reading.element.opens_menu) == (("menu_item", "Quit"), True, False)
            assert desk.triggered("q") == "Quit"
            desk.press("Up")
            assert desk.await_focus("Quit").in_menu

    def test_an_answer_comes_with_its_question(self, desk):
        desk.press("ctrl+w")
        with desk.dismissing():
            assert "Do you want to save the changes" in desk.under("Don't Save").question
            assert desk.triggered("alt+d") == "Don't Save"

    def test_a_file_chooser_is_known_with_its_default_button(self, desk):
        desk.press("ctrl+s")
        with desk.dismissing():
            reading = desk.await_focus("Name:")
            assert (reading.in_file_chooser, reading.question) == (True, "Save As")
            assert desk.triggered("Return") == "Save"


@pytest.mark.programs
class TestThunar:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def program(cls, desk):
        (folder := desk.screen.home / "letters").mkdir()
        for name in ("a.txt", "b.txt"):
            (folder / name).write_text("Dear reader")
        desk.start("thunar", folder, title="letters")

    def show_as(self, desk, keys, view):
        desk.press(keys)
        pane = desk.place_of(view, Kind.DIRECTORY_PANE)
        first_file = Point(pane.left + 60, pane.top + 36)
        wait_for(lambda: "2 files" in desk.name_of(Kind.STATUS_BAR) or desk.selected_names(), "the folder to load")
        desk.human.click(*first_file)
        wait_for_value(desk.selected_names, ["a.txt"])
        return first_file

    def test_an_icon_goes_up_to_its_button(self, desk):
        assert gist(desk.under("Open Parent")) == ("button", "Open Parent")

    def test_each_item_of_the_context_menu_is_read_with_the_file_that_it_is_for(self, desk):
        icon = self.show_as(desk, "ctrl+1", "Icon view")
        assert desk.at(icon).element.is_item
        desk.human.click(*icon, 3)
        with desk.dismissing():
            for name in ("Copy", "Delete"):
                reading = desk.under(name, Kind.MENU_ITEM)
                assert (gist(reading), reading.in_menu, reading.element.opens_menu) == (
                    ("menu_item", name),
                    True,
                    False,
                )
            assert desk.under("Send To").element.opens_menu
            assert desk.selected_names() == ["a.txt"]

    def test_a_list_names_all_selected_files(self, desk):
        row = desk.at(self.show_as(desk, "ctrl+2", "Details view")).element
        assert (row.name, row.is_item) == ("a.txt", True)
        desk.press("ctrl+a")
        wait_for_value(desk.selected_names, ["a.txt", "b.txt"])
        desk.press("shift+Delete")
        with desk.dismissing():
            assert "permanently delete the 2 selected files" in desk.await_focus("Delete").question


@pytest.mark.programs
class TestTerminal:
    def test_it_gives_only_the_current_line(self, desk):
        desk.start("xfce4-terminal", "--disable-server", "--title=Shell", "-x", "cat", title="Shell")
        wait_for_value(lambda: desk.in_focus().element.role, "terminal")
        desk.human.type("first")
        desk.press("Return")
        wait_for_value(desk.text_in_focus, "")
        desk.human.type("second")
        wait_for_value(desk.text_in_focus, "second")


@pytest.mark.programs
class TestWriter:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def program(cls, desk):
        desk.start_office("writer")
        desk.await_focus("Untitled 1 - LibreOffice Document")
        desk.human.type("words")
        wait_for(lambda: (desk.text_in_focus() or "").lower() == "words", "the text")

    def test_a_tool_is_read_where_it_shows_and_not_where_it_claims_to_be(self, desk):
        claimed = desk.place_of("Open", Kind.PUSH_BUTTON)
        point = Point(claimed.left + 10, claimed.bottom + 15)
        assert gist(desk.at(point)) == ("button", "Open")
        desk.human.click(*point)
        with desk.dismissing():
            assert desk.inspector.focused_window().title == "Open"

    def test_accelerators_name_their_item(self, desk):
        assert [desk.triggered(keys) for keys in ("ctrl+q", "ctrl+alt+shift+y")] == ["Exit LibreOffice", None]

    def test_menus_are_read(self, desk):
        desk.press("alt+f")
        with desk.dismissing():
            menu = desk.inspector.grabbing_menu().rect
            assert gist(desk.at(Point(menu.centre.x, menu.bottom - 15))) == ("menu_item", "Exit LibreOffice")
        with desk.opened(None, Kind.DOCUMENT_TEXT, button=3):
            assert gist(desk.under("Insert Comment", Kind.MENU_ITEM)) == ("menu_item", "Insert Comment")

    def test_an_answer_comes_with_its_question(self, desk):
        desk.press("ctrl+q")
        with desk.dismissing():
            assert "Your changes will be lost" in desk.under("Don’t Save").question
            assert desk.triggered("alt+n") == "Don’t Save"


@pytest.mark.programs
class TestCalc:
    def test_a_cell_is_read_where_it_shows(self, desk):
        desk.start_office("calc")
        point = desk.place_of(None, Kind.DOCUMENT_SPREADSHEET).centre
        cell = desk.at(point).element
        desk.human.click(*point)
        desk.press("ctrl+shift+F5")  # to the box that names the current cell
        wait_for_value(desk.text_in_focus, cell.name)
        assert cell.is_item


@pytest.mark.programs
class TestGtk4:
    def test_a_dialogs_buttons_are_read_up_to_their_edges(self, desk):
        desk.start("gnome-text-editor", title="Text Editor", env={"GSK_RENDERER": "cairo"})
        wait_for_value(lambda: gist(desk.at(desk.inspector.focused_window().rect.centre)), ("text_field", ""))
        assert desk.in_focus() == "nothing_exposed"
        desk.human.type("words")
        desk.await_window("words")
        desk.press("ctrl+w")
        dialog = desk.await_window("Save Changes").rect
        row = dialog.bottom - 25
        wait_for_value(lambda: gist(desk.at(Point(dialog.centre.x, row))), ("button", "Discard"))
        discard = desk.at(Point(dialog.centre.x, row))
        assert "permanently lost" in discard.question
        assert desk.at(Point(discard.element.rect.left - 8, row)).element == discard.element
        assert gist(desk.at(Point(dialog.left + 12, row))) == ("button", "Cancel")
        assert desk.at(Point(dialog.left + 12, dialog.top + 12)) == "nothing_exposed"
