"""What only the Windows reader does, on made-up controls. The rules that all readers share are tested apart."""

import math
from dataclasses import dataclass, field

import pytest

from safety import actions
from safety.desktop.accessibility.reading import reading_of, selection_around
from safety.desktop.accessibility.windows.accessible import Flag, Kind
from safety.desktop.accessibility.windows.node import WindowsTree
from safety.desktop.elements import NothingExposedError
from safety.desktop.protocols import Window
from safety.geometry import Rect
from safety.policy.concerns import strictest
from safety.policy.keyboard import keyboard_concerns
from safety.policy.target import Spot, Target

ENTER = ("Return",)


@dataclass
class Control:
    kind: Kind
    name: str = ""
    parts: list = field(default_factory=list)
    flags: Flag = Flag(0)  # noqa: RUF009
    value: str = ""
    class_name: str = ""
    default_action: str = ""
    rect: Rect | None = None
    description = ""
    automation_id = ""
    shortcuts = ""
    is_form = False
    is_multiline = False
    has_suggestions = False
    container = None
    selected_count = None

    def __post_init__(self):
        self.id = str(id(self))
        for part in self.parts:
            part.container = self

    def parent(self):
        return self.container

    def children(self):
        return iter(self.parts)


def window(*names):
    return Window(1, names[0], "", 1, Rect(0, 0, 1920, 1080), is_own=False, names=names)


def node(control, program="Shop"):
    return WindowsTree(window(program), control, math.inf).start


def read(control, chord=(), program="Shop"):
    return reading_of(node(control, program), chord)


def page(*parts, address="https://shop.test/cart"):
    return Control(Kind.DOCUMENT, "Shop", list(parts), Flag.READ_ONLY, address)


def test_a_browsers_own_control_has_an_address_only_while_there_is_one_page():
    back = Control(Kind.BUTTON, "Back")
    top = Control(Kind.PANE, parts=[back, page()], class_name="Chrome_WidgetWin_1")
    assert read(back).address == "https://shop.test/cart"
    top.parts.append(page(address="https://bank.test/"))
    assert read(back).address is None


def test_an_empty_document_is_an_unbuilt_page_unless_it_is_the_blank_one():
    with pytest.raises(NothingExposedError):
        read(Control(Kind.DOCUMENT, class_name="Chrome_RenderWidgetHostHWND"))
    assert read(page(address="about:blank")).address == "about:blank"
    assert read(Control(Kind.DOCUMENT)).element.role == "text_field"


def test_a_bare_window_exposes_nothing_though_it_has_children():
    with pytest.raises(NothingExposedError):
        read(Control(Kind.CLIENT, parts=[Control(Kind.BUTTON, "OK")], class_name="#32770"))


def test_words_that_a_script_listens_on_are_a_button():
    words = Control(Kind.LABEL, "Pay now")
    page(Control(Kind.GROUP, parts=[words], default_action="click"))
    assert (read(words).element.role, read(words).element.name) == ("button", "Pay now")


def test_a_menu_items_accelerator_is_no_part_of_its_name():
    assert read(Control(Kind.MENU_ITEM, "Delete\tCtrl+D")).element.name == "Delete"


def test_in_explorer_a_files_name_is_its_row_and_a_folder_in_the_tree_is_a_place():
    column = Control(Kind.FIELD, "Name", class_name="UIProperty")
    Control(Kind.LIST_ITEM, "taxes", [column])
    row = read(column, program="File Explorer").element
    assert (row.name, row.is_item, row.is_place) == ("taxes", True, False)
    assert read(Control(Kind.TREE_ITEM, "Music"), program="File Explorer").element.is_place


@pytest.mark.parametrize(
    ("names", "class_name", "runs"),
    [
        (("Console Window Host", "Python", "python"), "", True),
        (("Windows Command Processor", "cmd"), "", True),
        (("Windows Terminal", "WindowsTerminal"), "", True),
        (("Run dialog", "Windows Explorer", "explorer"), "", True),
        (("SearchHost",), "", True),
        (("File Explorer", "explorer"), "TextBox", True),
        (("File Explorer", "explorer"), "UIRenameTextElement", False),
        (("Notepad", "notepad"), "", False),
    ],
)
@pytest.mark.parametrize("is_combo_box", [False, True])
def test_enter_is_a_command_wherever_windows_runs_what_was_typed(names, class_name, runs, is_combo_box):
    program = window(*names)
    focus = Control(Kind.FIELD, class_name=class_name)
    if is_combo_box:
        focus = Control(Kind.COMBO_BOX, parts=[Control(Kind.WINDOW, parts=[focus])], class_name=class_name)
    reading = reading_of(WindowsTree(program, focus, math.inf).start, ENTER)
    concern = strictest(
        keyboard_concerns(actions.Key(ENTER, 1), Target(in_focus=Spot(program, reading), typed="del *"))
    )
    assert (concern and concern.command) == ("del *" if runs else None)


def test_a_dialog_reads_from_the_top_however_its_parts_are_nested():
    place = Rect(0, 0, 200, 20)
    first = Control(Kind.GROUP, parts=[Control(Kind.LABEL, "Replace a.txt", rect=place)], rect=place)
    second = Control(Kind.LABEL, "with this one?", rect=Rect(0, 30, 200, 20))
    answer = Control(Kind.BUTTON, "Yes")
    Control(Kind.DIALOG, "Copy", [Control(Kind.TITLE_BAR, "Copy"), second, first, answer])
    assert read(answer).question == "Copy Replace a.txt with this one?"


def test_a_selection_is_counted_only_where_the_list_says_so_or_has_all_its_rows():
    rows = [Control(Kind.LIST_ITEM, f"{number}.txt", flags=Flag.SELECTED | Flag.INVISIBLE) for number in range(500)]
    files = Control(Kind.LIST, parts=rows, class_name="SysListView32")
    assert selection_around(node(rows[0])).count is None
    del files.parts[30:]
    assert selection_around(node(rows[0])).count == 30
    files.class_name = ""
    assert selection_around(node(rows[0])).count is None
    files.selected_count = 500
    assert selection_around(node(rows[0])).count == 500
