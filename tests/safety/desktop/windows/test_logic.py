"""The parts of the Windows backend that need no Windows."""

import itertools
import math
from dataclasses import dataclass, field

import pytest

from safety import actions
from safety.actions.keys import MODIFIERS, NAMED_KEYS
from safety.desktop.accessibility.windows.nodes import Kind, NothingExposedError, State, Walker
from safety.desktop.accessibility.windows.reading import reading_of, selection_of, text_of
from safety.desktop.protocols import Window
from safety.desktop.windows import virtual_keys
from safety.desktop.windows.coordinates import confined, normalised
from safety.geometry import Point, Rect
from safety.policy.concerns import strictest
from safety.policy.keyboard import keyboard_concerns
from safety.policy.target import Spot, Target

# A 4K monitor to the left of the primary one, and higher.
MONITORS = [Rect(0, 0, 1920, 1080), Rect(-3840, -600, 3840, 2160)]
ENTER = ("Return",)


@dataclass
class Node:
    kind: Kind
    name: str = ""
    parts: list = field(default_factory=list)
    state: State = State(0)  # noqa: RUF009
    value: str = ""
    class_name: str = ""
    shortcuts: str = ""
    rect: Rect | None = None
    hints = ""
    id = ""
    is_multiline = False
    holder = None
    selected_count = None

    def __post_init__(self):
        for part in self.parts:
            part.holder = self

    def parent(self):
        return self.holder

    def children(self):
        return iter(self.parts)


def window(*names):
    return Window(1, names[0], "", 1, MONITORS[0], is_own=False, names=names)


def read(node, chord=(), program="Shop"):
    return reading_of(node, window(program), Walker(math.inf), chord)


def page(*parts):
    return Node(Kind.DOCUMENT, "Shop", list(parts), State.READ_ONLY, "https://shop.test/cart")


@pytest.mark.parametrize("whole", [Rect.around(MONITORS), Rect(0, 0, 1366, 768), Rect(-7680, 0, 15360, 2160)])
def test_every_pixel_is_reached_whatever_the_origin(whole):
    for x, y in zip(range(whole.left, whole.right), itertools.cycle(range(whole.top, whole.bottom))):
        across, down = normalised(Point(x, y), whole)
        assert (whole.left + across * whole.width // 65536, whole.top + down * whole.height // 65536) == (x, y)


@pytest.mark.parametrize(
    ("pushed", "stops"),
    [((-3900, -700), (-3840, -600)), ((1950, -12), (1919, 0)), ((-5, 5), (-5, 5)), ((2000, 1100), (1919, 1079))],
)
def test_a_mouse_pushed_past_a_corner_is_in_it(pushed, stops):
    assert confined(Point(*pushed), MONITORS) == stops


def test_every_named_key_can_be_sent_and_the_hotkey_is_known_by_code_and_place():
    assert set(virtual_keys.CODES) >= {*MODIFIERS, *NAMED_KEYS}
    assert virtual_keys.names_of(0xA3, 0x1D) == {"ctrl"}
    assert virtual_keys.names_of(ord("T"), 0x25) == {"t", "k"}  # Dvorak


def test_a_buttons_label_is_the_button_with_its_dialog_and_page():
    label = Node(Kind.LABEL, "Yes")
    page(Node(Kind.DIALOG, "Cart", [Node(Kind.LABEL, "Place the order?"), Node(Kind.BUTTON, "Yes", [label])]))
    reading = read(label)
    assert (reading.element.role, reading.element.name, reading.question) == ("button", "Yes", "Cart Place the order?")
    assert reading.in_page and reading.address == "https://shop.test/cart"


def test_a_browsers_own_control_has_the_address_of_its_one_page():
    back = Node(Kind.BUTTON, "Back")
    top = Node(Kind.PANE, parts=[back, page()], class_name="Chrome_WidgetWin_1")
    assert read(back).address == "https://shop.test/cart" and not read(back).in_page
    top.parts.append(Node(Kind.DOCUMENT, state=State.READ_ONLY, value="https://bank.test/"))
    assert read(back).address is None


def test_a_fields_content_is_never_its_name_and_a_password_is_never_read():
    assert read(Node(Kind.FIELD, "my diary", value="my diary")).element.name == ""
    password = Node(Kind.FIELD, "PIN", state=State.PROTECTED, value="1234")
    assert read(password).element.role == "password_field" and text_of(password) is None


def test_keys_name_the_control_that_they_would_press():
    box = Node(Kind.CHECKBOX, "Remember")
    delete = Node(Kind.BUTTON, "Delete", state=State.DEFAULT)
    Node(Kind.DIALOG, parts=[box, Node(Kind.BUTTON, "Send", shortcuts="Alt+S"), delete])
    pressed = [read(box, chord).triggered for chord in (ENTER, ("alt", "s"), ("s",), ("x",))]
    assert [element and element.name for element in pressed] == ["Delete", "Send", "Send", None]
    delete.state = State(0)
    with pytest.raises(NothingExposedError):
        read(box, ENTER)


def test_enter_in_a_chat_box_presses_the_last_button_of_its_row():
    box = Node(Kind.FIELD, rect=Rect(0, 0, 300, 30))
    buttons = [Node(Kind.BUTTON, name, rect=Rect(left, 0, 30, 30)) for name, left in (("Send", 350), ("Emoji", 310))]
    page(Node(Kind.GROUP, parts=[box, *buttons]))
    assert read(box, ENTER).triggered.name == "Send"


def test_a_search_that_was_cut_short_is_no_answer():
    box = Node(Kind.FIELD)
    rows = [Node(Kind.LIST_ITEM, f"{number}.txt", state=State.SELECTED) for number in range(500)]
    files = Node(Kind.LIST, parts=rows)
    Node(Kind.WINDOW, parts=[box, *(Node(Kind.BUTTON) for _ in range(500))])
    with pytest.raises(NothingExposedError):
        read(box, ("alt", "s"))
    assert selection_of(rows[0], Walker(math.inf)).count is None
    del files.parts[2:]
    assert selection_of(rows[0], Walker(math.inf)).names == ("0.txt", "1.txt")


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
def test_enter_is_a_command_wherever_windows_runs_what_was_typed(names, class_name, runs):
    program = window(*names)
    reading = reading_of(Node(Kind.FIELD, class_name=class_name), program, Walker(math.inf), ENTER)
    concern = strictest(
        keyboard_concerns(actions.Key(ENTER, 1), Target(in_focus=Spot(program, reading), typed="del *"))
    )
    assert (concern and concern.command) == ("del *" if runs else None)


def test_enter_in_a_plain_windows_field_comes_with_the_buttons_in_its_row():
    box = Node(Kind.FIELD, rect=Rect(0, 0, 300, 30))
    places = {"Send": Rect(310, 0, 60, 30), "Delete": Rect(310, 100, 60, 30)}
    Node(Kind.WINDOW, parts=[box, *(Node(Kind.BUTTON, name, rect=rect) for name, rect in places.items())])
    assert [button.name for button in read(box, ENTER).beside] == ["Send"]


def test_a_dialog_reads_from_the_top_however_its_parts_are_nested():
    first = Node(Kind.GROUP, parts=[Node(Kind.LABEL, "Replace a.txt", rect=Rect(0, 0, 200, 20))])
    answer = Node(Kind.BUTTON, "Yes")
    Node(Kind.DIALOG, "Copy", [Node(Kind.LABEL, "with this one?", rect=Rect(0, 30, 200, 20)), first, answer])
    assert read(answer).question == "Copy Replace a.txt with this one?"


def test_a_selection_is_counted_only_where_the_list_says_so_or_has_all_its_rows():
    rows = [Node(Kind.LIST_ITEM, f"{number}.txt", state=State.SELECTED | State.INVISIBLE) for number in range(30)]
    files = Node(Kind.LIST, parts=rows)
    assert selection_of(rows[0], Walker(math.inf)).count is None
    files.class_name = "SysListView32"
    assert selection_of(rows[0], Walker(math.inf)).count == 30
    files.selected_count = 500
    assert selection_of(rows[0], Walker(math.inf)).count == 500
