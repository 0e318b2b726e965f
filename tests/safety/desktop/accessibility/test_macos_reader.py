"""What only the macOS reader does, on made-up accessibility trees, and what the policy makes of its readings."""

from dataclasses import replace
from pathlib import Path

import pytest

from safety import actions
from safety.actions.keys import parse_chord
from safety.desktop.accessibility.macos.reader import MacReader
from safety.desktop.macos import attributes
from safety.desktop.macos.system import Program, ServerWindow
from safety.geometry import Point, Rect
from safety.policy.decision import decide
from safety.policy.described import rules_for_described
from safety.policy.scope import Scope
from safety.policy.target import Spot, Target
from tests.support.fake_mac import EDITOR, FakeMac, node

POINT = Point(60, 60)
RULES = rules_for_described(parse_chord("ctrl+alt+shift+k"), Scope(), "ask")


def text(words):
    return node("AXStaticText", AXValue=words)


class App:
    def __init__(self, *parts, bundle="com.apple.TextEdit", **attributes):
        self.mac = FakeMac()
        self.mac.programs[EDITOR] = Program("App", bundle)
        self.root = self.mac.root(EDITOR)
        self.reader = MacReader(self.mac, self.mac)
        top = node("AXWindow", "Window", *parts, rect=(50, 50, 500, 400), AXParent=self.root, **attributes)
        self.root.attributes["AXFocusedWindow"] = top
        self.window = self.mac.inspector().focused_window()

    def at(self, *answers):
        self.mac.under_pointer = list(answers)
        return self.reader.at(self.window, POINT)

    def focus(self, part, chord=()):
        self.root.attributes["AXFocusedUIElement"] = part
        return self.reader.in_focus(self.window, chord)

    def click(self, part):
        target = Target((Spot(self.window, self.at(part), point=POINT),))
        return _kind(decide(actions.Click(POINT, "left", 1, ()), target, RULES))

    def press(self, keys, part):
        chord = parse_chord(keys)
        return _kind(decide(actions.Key(chord, 1), Target(in_focus=Spot(self.window, self.focus(part, chord))), RULES))


def _kind(verdict):
    return verdict.concern and verdict.concern.kind


def test_a_click_is_judged_by_the_control_around_what_it_hits():
    words = text("Place order")
    icon = node("AXImage")
    close = node("AXButton", AXSubrole="AXCloseButton")
    harmless = node("AXButton", "Next")
    app = App(node("AXButton", "", words), node("AXButton", "", icon, AXDescription="Delete"), close, harmless)
    assert [app.click(part) for part in (words, icon, close, harmless)] == ["buy", "delete", "quit", None]


def test_a_sheet_gives_ok_its_meaning_and_enter_presses_its_default_button():
    ok = node("AXButton", "OK")
    field = node("AXTextField", AXValue="private")
    app = App(node("AXSheet", "", text("Delete these 3 files?"), field, ok, AXDefaultButton=ok))
    assert app.click(ok) == app.press("Return", field) == "delete" and app.press("Tab", field) is None
    assert app.at(ok).question == "Delete these 3 files?"


def test_a_shortcut_is_judged_by_the_menu_item_that_it_presses():
    def item(title, key, modifiers):
        return node("AXMenuItem", title, AXMenuItemCmdChar=key, AXMenuItemCmdModifiers=modifiers)

    submenu = node("AXMenuItem", "More", node("AXMenu", "", item("Publish", "E", 1)))
    menu = node("AXMenu", "", item("Zoom", "E", 0), item("Erase", "E", 12), submenu)
    app = App(field := node("AXTextArea"))
    app.root.attributes["AXMenuBar"] = node("AXMenuBar", "", node("AXMenuBarItem", "File", menu))
    assert [app.press(keys, field) for keys in ("cmd+e", "cmd+shift+e", "ctrl+e")] == [None, "send", "delete"]


def test_an_open_menu_has_the_keys():
    delete = node("AXMenuItem", "Delete")
    app = App(field := node("AXTextArea"), node("AXMenu", "", delete, AXSelectedChildren=[delete]))
    app.mac.under_pointer = [delete]
    assert app.press("Return", field) is None
    app.mac.windows.insert(0, ServerWindow(9, EDITOR, "App", "", Rect(60, 60, 100, 50), level=101))
    assert app.press("Return", field) == "delete" and app.mac.inspector().grabbing_menu().id == 9


def test_a_password_is_never_even_fetched():
    field = node("AXTextField", AXSubrole="AXSecureTextField", AXValue="hunter2", AXTitleUIElement=text("PIN"))
    app = App(node("AXSheet", "", field))
    element = app.focus(field).element
    assert (element.role, element.name) == ("password_field", "PIN") and app.reader.text_in_focus(app.window) is None
    assert (field, "AXValue") not in app.mac.asked


def test_a_terminals_line_is_the_one_with_the_caret():
    area = node("AXTextArea", AXValue="😀😀😀😀\n$ a\nb", AXSelectedTextRange=(10, 0))
    app = App(area, bundle="com.apple.Terminal")
    assert app.press("Return", area) == "command" and app.reader.text_in_focus(app.window) == "$ a"


def test_in_a_browser_the_settled_answer_and_the_outermost_address_count():
    guess = node("AXButton", "Next")
    real = node("AXButton", "Pay now")
    back = node("AXButton", "Back")
    frame = node("AXWebArea", "", guess, real, AXURL="https://frame.example/")
    app = App(back, node("AXWebArea", "", frame, AXURL="https://shop.example/"), bundle="com.google.Chrome")
    inside = app.at(guess, real)
    outside = app.at(back)
    assert (inside.element.name, inside.in_page, outside.in_page) == ("Pay now", True, False)
    assert inside.address == outside.address == "https://shop.example/"
    assert app.root.attributes["AXEnhancedUserInterface"]
    app.reader.close()
    assert not app.root.attributes["AXEnhancedUserInterface"]


def test_enter_in_a_web_form_and_an_arrow_key_among_its_radio_buttons_ask():
    field = node("AXTextField", "Name")
    radios = [node("AXRadioButton", name) for name in ("Keep", "Later", "Delete account")]
    radios[0].attributes["AXLinkedUIElements"] = [radios[0], radios[2]]
    submit = node("AXButton", "Place order", rect=(10, 200, 80, 20))
    form = node("AXGroup", "", field, *radios, submit, AXSubrole="AXLandmarkForm")
    app = App(node("AXWebArea", "", form, AXURL="https://shop.example/"), bundle="com.apple.Safari")
    assert [app.press("Return", field), app.press("Down", radios[0]), app.press("Tab", field)] == [
        "buy",
        "delete",
        None,
    ]


def test_escape_presses_the_cancel_button_that_the_window_names():
    discard = node("AXButton", "Discard")
    app = App(field := node("AXTextField"), discard, AXCancelButton=discard)
    assert app.focus(field, ("Escape",)).triggered.name == "Discard"


def test_the_open_panel_of_a_browser_uploads():
    choose = node("AXButton", "Open")
    assert (
        App(node("AXSheet", "", choose, AXIdentifier="open-panel"), bundle="com.google.Chrome").click(choose)
        == "upload"
    )


def test_selected_files_are_named():
    row = node("AXRow", "", node("AXCell", "", node("AXTextField", AXFilename="taxes.pdf")))
    app = App(files := node("AXOutline", "", row, AXSelectedRows=[row]), bundle="com.apple.finder")
    assert app.focus(files).element.name == "taxes.pdf" and app.reader.selection(app.window).names == ("taxes.pdf",)


def test_what_a_program_paints_itself_is_not_taken_for_empty_space():
    app = App(node("AXButton", AXSubrole="AXCloseButton"))
    assert app.at(app.root.attributes["AXFocusedWindow"]) == app.at() == "nothing_exposed"


@pytest.mark.parametrize("trouble", ["busy", "slow", "a loop", "nonsense"])
def test_a_program_that_cannot_be_read_in_time_gives_no_answer(trouble, monkeypatch):
    app = App(button := node("AXButton", "Next"))
    assert app.at(button).element.name == "Next"
    if trouble == "busy":
        app.mac.busy.add(button.pid)
    elif trouble == "slow":
        monkeypatch.setattr(attributes, "time", type("Clock", (), {"monotonic": lambda: len(app.mac.asked) / 20}))
    else:
        button.attributes |= {"AXParent": button} if trouble == "a loop" else {"AXSize": 7}
    assert app.at(button) == "no_answer"


def test_handrails_own_windows_are_not_read():
    app = App(button := node("AXButton", "Allow"))
    app.window = replace(app.window, is_own=True)
    assert app.at(button) == "nothing_exposed"


def test_enter_in_an_unnamed_field_beside_send_sends():
    field = node("AXTextField", rect=(60, 300, 200, 24))
    other = node("AXTextField", rect=(60, 100, 200, 24))
    app = App(other, field, node("AXButton", "Send", rect=(270, 300, 60, 24)))
    assert [app.press("Return", part) for part in (field, other)] == ["send", None]


def test_a_sheet_reads_from_the_top():
    lower = node("AXStaticText", AXValue="Replace it?", rect=(60, 90, 200, 20))
    upper = node("AXGroup", "", node("AXStaticText", AXValue="a.txt exists.", rect=(60, 60, 200, 20)))
    app = App(node("AXSheet", "", lower, upper, ok := node("AXButton", "OK")))
    assert app.at(ok).question == "a.txt exists. Replace it?"


def test_finder_gives_the_true_count_and_each_files_path():
    names = [node("AXTextField", AXFilename=f"a {n}", AXURL=f"file:///Apps/a%20{n}.app/") for n in range(500)]
    rows = [node("AXRow", "", node("AXCell", "", name)) for name in names]
    app = App(files := node("AXOutline", "", *rows, AXSelectedRows=rows), bundle="com.apple.finder")
    app.focus(files)
    selection = app.reader.selection(app.window)
    assert (selection.count, selection.names[0], selection.folders) == (500, "a 0.app", (Path("/Apps"),))
    element = app.at(names[1]).element
    assert (element.role, element.is_item, element.path) == ("other", True, Path("/Apps/a 1.app"))
