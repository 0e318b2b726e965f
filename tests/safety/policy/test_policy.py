from dataclasses import replace

import pytest

from safety import actions
from safety.actions.keys import parse_chord
from safety.desktop.elements import Element, Reading
from safety.desktop.protocols import Window
from safety.geometry import Point, Rect
from safety.policy.cards import card_numbers
from safety.policy.decision import decide
from safety.policy.described import DescribedTarget, decide_described, rules_for_described
from safety.policy.scope import Scope
from safety.policy.target import Spot, Target

HOTKEY = parse_chord("ctrl+alt+shift+k")
CLICK = actions.Click(Point(1, 1), "left", 1, ())
WINDOW = Window(1, "Shop", "", None, Rect(100, 100, 400, 300), is_own=False)


def ruling(action, text=None, role="button", name="Next", app="Shop", confirm="ask", scope=None, **around):
    rules = rules_for_described(HOTKEY, scope or Scope(), confirm)
    verdict = decide_described(
        action, {"text": text} if text else {}, DescribedTarget(app, role, name, **around), rules
    )
    assert verdict.reason.endswith(".")
    return verdict.concern.kind if verdict.decision == "ask" else verdict.decision


def spot(role="other", name="", window=WINDOW, **around):
    return Spot(window, Reading(Element(role, name), **around), point=Point(200, 200))


def concern(action, target):
    return decide(action, target, rules_for_described(HOTKEY, Scope(), "ask")).concern


@pytest.mark.parametrize(
    ("action", "text"),
    [
        *((click, None) for click in ("left_click", "double_click", "left_mouse_down", "left_mouse_up")),
        *(("key", key) for key in ("space", "Return", "KP_Enter", "shift+Return", "alt+o")),
        *(("type", text) for text in (" ", "\n", "x y")),
        ("hold_key", "space"),
    ],
)
def test_each_way_to_press_a_button_is_the_same_act(action, text):
    assert ruling(action, text, name="Place _order…") == "buy"
    assert ruling(action, text, name="Next") in ("allow", "unforeseen" if action == "hold_key" else "allow")


@pytest.mark.parametrize(
    ("action", "text"), [("mouse_move", None), ("scroll", None), ("right_click", None), ("key", "Tab"), ("zoom", None)]
)
def test_what_does_not_press_a_button_is_allowed(action, text):
    assert ruling(action, text, name="Delete") == "allow"


@pytest.mark.parametrize(
    ("action", "text", "target", "expected"),
    [
        ("left_click", None, {"name": "Yes", "dialog": "Delete these 3 files?"}, "delete"),
        ("left_click", None, {"name": "No", "dialog": "Delete these 3 files?"}, "allow"),
        ("left_click", None, {"name": "OK", "dialog": "The search has finished."}, "allow"),
        ("left_click", None, {"role": "tab", "name": "Delete"}, "allow"),
        ("left_click", None, {"name": ""}, "unnamed"),
        ("left_click", None, {"name": "🗑️"}, "unnamed"),
        ("left_click", None, {"name": "+"}, "allow"),
        ("left_click", None, {"name": "Close"}, "allow"),
        ("left_click", None, {"role": "other", "name": ""}, "unreadable"),
        ("left_click", None, {"name": "Open", "app": "Firefox", "title": "File Upload"}, "upload"),
        ("left_click", None, {"name": "Open", "app": "Mousepad", "title": "Open File"}, "allow"),
        ("left_click_drag", None, {"role": "other", "name": "Trash"}, "delete"),
        ("middle_click", None, {"role": "terminal", "name": ""}, "command"),
        ("key", "Delete", {"role": "text_field"}, "allow"),
        ("key", "Delete", {"role": "other"}, "delete"),
        ("key", "KP_Delete", {"role": "other"}, "delete"),
        ("key", "ctrl+shift+w", {"role": "text_field"}, "quit"),
        ("key", "Return", {"role": "text_field", "name": "Type a message"}, "send"),
        ("key", "shift+Return", {"role": "text_field", "name": "Type a message"}, "allow"),
        ("type", "hello\n", {"role": "text_field", "name": "", "app": "Slack"}, "send"),
        ("type", "hello\n", {"role": "text_field", "name": "Search", "app": "Slack"}, "allow"),
        ("key", "ctrl+Return", {"role": "text_field", "app": "Thunderbird"}, "send"),
        ("key", "ctrl+Return", {"role": "text_field", "app": "LibreOffice"}, "allow"),
        ("type", "one\ttwo", {"role": "text_field"}, "allow"),
        ("type", "one\t ", {"role": "text_field"}, "unnamed"),
        ("type", "Ada\tLovelace King", {"role": "text_field"}, "allow"),
        ("type", "2023\t2024\t2025\t2026", {"role": "text_field"}, "allow"),
        ("type", " \t4111111111111111", {"name": "Buy now"}, "buy"),
        ("type", "ls\n", {"role": "text_field", "name": "Terminal 1, bash", "app": "Code"}, "command"),
        ("key", "space", {"role": "other", "name": "a.pdf", "app": "Firefox", "title": "File Upload"}, "upload"),
        ("key", "Delete", {"role": "other", "name": "", "app": "LibreOffice Calc"}, "allow"),
        ("type", "x", {"role": "password_field"}, "password"),
        ("type", "x", {"role": "text_field", "name": "Password"}, "password"),
        ("key", "x", {"role": "password_field"}, "password"),
        ("key", "ctrl+v", {"role": "password_field"}, "password"),
        ("type", "4111 1111 1111 1111", {"role": "text_field"}, "card"),
        ("type", "4111\t1111\t1111\t1111", {"role": "text_field"}, "card"),
        ("type", "4111 1111 1111 1112", {"role": "text_field"}, "allow"),
        ("type", "ls", {"role": "terminal"}, "allow"),
        ("type", "ls\n", {"role": "terminal"}, "command"),
        *(("key", key, {"role": "terminal"}, "command") for key in ("ctrl+j", "ctrl+m", "ctrl+o", "shift+Insert")),
        ("key", "ctrl+c", {"role": "terminal"}, "allow"),
        ("type", "ls\n", {"role": "text_field", "name": "", "app": "xfce4-appfinder"}, "command"),
        ("type", "1\n", {"role": "text_field", "name": "", "app": "Chromium", "title": "DevTools"}, "command"),
        ("type", " JavaScript:x()", {"role": "text_field", "app": "Firefox"}, "script"),
        ("type", "javascript tutorial\n", {"role": "text_field", "app": "Firefox"}, "allow"),
        ("key", "shift+ctrl+alt+K", {}, "deny"),
        ("key", "Print", {}, "unforeseen"),
        ("right_click", None, {"role": "terminal", "app": "Windows Terminal"}, "command"),
        ("right_click", None, {"role": "terminal", "app": "Xfce4-terminal"}, "allow"),
        ("key", "ctrl+d", {"role": "other", "app": "File Explorer"}, "delete"),
        ("key", "ctrl+d", {"role": "other", "app": "Firefox"}, "allow"),
        ("key", "ctrl+alt+F2", {}, "deny"),
    ],
)
def test_rulings(action, text, target, expected):
    assert ruling(action, text, **target) == expected


@pytest.mark.parametrize(
    ("confirm", "expected"),
    [
        ("ask", ["allow", "delete", "command"]),
        ("deny", ["allow", "deny", "deny"]),
        ("off", ["allow", "allow", "command"]),
        ("every", ["every", "delete", "command"]),
    ],
)
def test_confirm_modes(confirm, expected):
    cases = [("left_click",), ("left_click", None, "button", "Delete"), ("key", "Return", "terminal")]
    assert [ruling(*case, confirm=confirm) for case in cases] == expected


@pytest.mark.parametrize("confirm", ["ask", "deny", "off", "every"])
@pytest.mark.parametrize(
    ("scope", "target", "is_open"),
    [
        (Scope(blocked_apps=("FIREFOX",)), {"app": "firefox-esr"}, False),
        (Scope(blocked_apps=("fire",)), {"app": "Firefox"}, True),
        (Scope(allowed_apps=("Firefox",), blocked_apps=("Firefox",)), {"app": "Firefox"}, False),
        (Scope(allowed_apps=("Mousepad",)), {"app": "Thunar"}, False),
        (Scope(allowed_apps=("Mousepad",)), {"app": "mousepad"}, True),
        (Scope(private_apps=("KeePassXC",)), {"app": "org.keepassxc.KeePassXC"}, False),
        (Scope(blocked_sites=("bank.example",)), {"app": "Firefox", "address": "https://My.Bank.example./x"}, False),
        (
            Scope(blocked_sites=("bank.example",)),
            {"app": "Firefox", "address": "view-source:http://bank.example"},
            False,
        ),
        (Scope(blocked_sites=("bank.example",)), {"app": "Firefox", "address": "https://notbank.example"}, True),
        (Scope(blocked_sites=("xn--fa-hia.example",)), {"app": "Firefox", "address": "https://faß.example"}, False),
        (Scope(blocked_sites=("bank.example",)), {"app": "Firefox"}, False),
        (Scope(blocked_sites=("bank.example",)), {"app": "Mousepad"}, True),
        (Scope(allowed_sites=("a.example",)), {"app": "Chromium", "address": "https://a.example@b.example/"}, False),
        (Scope(allowed_sites=("a.example",)), {"app": "Chromium", "address": "https://a.example.b.example/"}, False),
        (Scope(allowed_sites=("a.example",)), {"app": "Chromium", "address": "file:///etc/passwd"}, False),
        (Scope(allowed_sites=("a.example",)), {"app": "Chromium", "address": "about:blank"}, True),
        (Scope(allowed_sites=("a.example",)), {"app": "Chromium", "address": "https://www.a.example:8443/"}, True),
    ],
)
def test_scope_holds_in_every_mode(scope, target, is_open, confirm):
    for action in (("left_click",), ("scroll",), ("type", "x", "text_field")):
        assert (ruling(*action, confirm=confirm, scope=scope, **target) != "deny") == is_open


def test_a_key_that_presses_another_control_is_judged_by_that():
    field = spot("text_field", "Name", triggered=Element("button", "Pay now"))
    assert concern(actions.Key(("Return",), 1), Target(in_focus=field)).control.name == "Pay now"


def test_a_drop_is_judged_before_the_held_pointer_goes_there():
    move = actions.Move(Point(1, 1))
    trash = spot(name="Trash")
    assert concern(move, Target((trash,))) is None
    assert concern(move, Target((trash,), drag_from=spot(name="a.txt"))).kind == "delete"


def test_a_file_is_not_a_command_whatever_it_is_called():
    file = replace(spot(window=replace(WINDOW, app="Thunar")), reading=Reading(Element("other", "Send", is_item=True)))
    assert concern(CLICK, Target((file,))) is None


def test_only_the_ends_of_a_title_bar_close_a_window():
    kinds = [concern(CLICK, Target((Spot(WINDOW, point=Point(x, 90)),))) for x in (110, 300, 490)]
    assert [one and one.kind for one in kinds] == ["quit", None, "quit"]


def test_a_card_number_in_several_actions_is_still_one():
    assert concern(actions.Type("1111 1111"), Target(in_focus=spot("text_field"), recent="4111 1111 ")).kind == "card"
    assert card_numbers("12/29 5555-5555-5555-4444 123, call 0049 30 1234567") == ["5555-5555-5555-4444"]


@pytest.mark.parametrize(
    ("action", "target", "can"),
    [
        (CLICK, Target((spot("button", "Send"),)), True),
        (CLICK, Target((spot("button", "Delete permanently"),)), False),
        (CLICK, Target((spot("button", "Yes", question="Empty the trash?"),)), False),
        (actions.Key(("Return",), 1), Target(in_focus=spot("terminal")), False),
        (actions.Type("x"), Target(in_focus=spot("password_field")), False),
    ],
)
def test_what_can_be_allowed_ahead(action, target, can):
    assert concern(action, target).can_be_allowed_ahead == can


@pytest.mark.parametrize(
    ("typed", "line", "shown"),
    [
        ("ls", "$ cd; ls", "$ cd; ls"),
        ("rm a; ls", "ls", "rm a; ls"),
        ("⟨Up⟩", "$ rm a", "⟨Up⟩\n(as far as it can be read: $ rm a)"),
    ],
)
def test_a_command_is_shown_with_all_that_is_known_of_it(typed, line, shown):
    assert concern(actions.Type("\n"), Target(in_focus=spot("terminal"), typed=typed, line=line)).command == shown


def test_where_a_browser_cannot_be_read_its_riskiest_places_still_ask():
    browser = replace(WINDOW, app="Chromium")
    hung = Target(in_focus=Spot(browser, unreadable="no_answer"))
    assert decide(actions.Type("\n"), hung, rules_for_described(HOTKEY, Scope(), "off")).decision == "ask"
    chooser = replace(spot(window=replace(browser, title="Open File")), unreadable="nothing_exposed")
    labelled = replace(chooser, reading=Reading(Element("other", "Open"), is_from_pixels=True))
    acts = [
        (CLICK, Target((chooser,))),
        (CLICK, Target((labelled,))),
        (actions.Key(("alt", "o"), 1), Target(in_focus=chooser)),
    ]
    assert [concern(*act).kind for act in acts] == ["upload"] * 3
