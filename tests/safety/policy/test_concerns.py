"""Every concern of an action is judged, and the strictest wins."""

import random
from dataclasses import replace

import pytest

from safety import actions
from safety.actions.keys import MODIFIERS, parse_chord
from safety.desktop.elements import Element, Reading
from safety.desktop.protocols import Window
from safety.geometry import Point, Rect
from safety.policy.decision import decide
from safety.policy.described import rules_for_described
from safety.policy.scope import Scope
from safety.policy.splitting import split
from safety.policy.target import FileFacts, Spot, Target

MODES = ("ask", "off", "deny", "every")
POINT = Point(200, 200)
KEYS = (
    "Return",
    "KP_Enter",
    "Print",
    "Delete",
    "KP_Decimal",
    "BackSpace",
    "Tab",
    "F4",
    "Insert",
    "Down",
    *" cdloqrvw3",
)


def spot(app="Shop", role="other", name="", *, is_item=False, is_sheet=False, hints="", **around):
    window = Window(1, app, "", None, Rect(100, 100, 400, 300), is_own=False)
    return Spot(
        window, Reading(Element(role, name, hints=hints, is_item=is_item, is_sheet=is_sheet), **around), point=POINT
    )


def judge(action, target, confirm="ask"):
    return decide(action, target, rules_for_described(parse_chord("ctrl+alt+shift+k"), Scope(), confirm))


def press(keys, place, confirm="ask"):
    return judge(actions.Key(parse_chord(keys), 1), Target(in_focus=place), confirm)


def click(place, button="left", held=()):
    return judge(actions.Click(POINT, button, 1, held), Target((place,)))


def strictness(verdict):
    if verdict.decision != "ask":
        return {"allow": 0, "deny": 5}[verdict.decision]
    concern = verdict.concern
    if concern.asks_in_every_mode:
        return 4
    if concern.kind in ("unreadable", "every"):
        return 1
    return 2 if concern.can_be_allowed_ahead else 3


PLACES = [
    spot("xterm", "terminal"),
    spot("xfce4-terminal", "menu_item", "Paste", in_menu=True),
    spot("xfce4-appfinder", "text_field"),
    spot(role="button", name="Send"),
    spot(role="password_field"),
    spot("Slack", "text_field"),
    spot("Firefox", "text_field", "Console"),
    spot("com.apple.ScriptEditor2", "text_field"),
    spot("LibreOffice"),
    spot("Thunar", name="setup.sh", is_item=True),
    replace(spot("Firefox"), unreadable="no_answer"),
    replace(spot("Firefox"), unreadable="nothing_exposed"),
    replace(spot(), window=replace(spot().window, is_identified=False)),
]


@pytest.mark.parametrize("confirm", MODES)
def test_another_key_never_makes_a_chord_laxer(confirm):
    chance = random.Random(31)
    for _ in range(1000):
        place = chance.choice(PLACES)
        held = [key for key in MODIFIERS if chance.random() < 0.25]
        added, *keys = chance.sample(KEYS, chance.randint(2, 4))
        more = keys.copy()
        more.insert(chance.randint(0, len(keys)), added)
        target = Target(in_focus=place)
        before, after = (judge(actions.Key((*held, *some), 1), target, confirm) for some in (keys, more))
        assert strictness(after) >= strictness(before), (held, keys, more, place)


@pytest.mark.parametrize("confirm", MODES)
def test_holding_a_key_is_never_laxer_than_pressing_it(confirm):
    for place in PLACES:
        for key in KEYS:
            pressed = judge(actions.Key((key,), 1), Target(in_focus=place), confirm)
            held = judge(actions.HoldKey((key,), 2), Target(in_focus=place), confirm)
            assert strictness(held) >= strictness(pressed), (key, place)


@pytest.mark.parametrize("keys", ["Print+Return", "KP_Enter+Print", "shift+Print+Return", "super+shift+s", "alt+F4"])
def test_a_command_asks_with_confirm_off_whatever_else_the_chord_does(keys):
    verdict = press(keys, PLACES[0], "off")
    assert (verdict.decision, verdict.concern.kind) == ("ask", "command")


def test_enter_after_a_key_that_leaves_a_terminals_dialog_is_a_command():
    dialog = spot("xfce4-terminal", "button", "Cancel", question="Find")
    assert [press(keys, dialog, "off").decision for keys in ("Return", "Escape+Return")] == ["allow", "ask"]


def test_the_reason_names_each_concern_once():
    reason = press("Print+Return+KP_Enter", PLACES[0]).reason
    assert [reason.count(words) for words in ("run a command", "screenshot", "first of these keys")] == [1, 1, 1]


def test_a_yes_given_ahead_covers_no_second_concern():
    send = spot(role="button", name="Send")
    assert press("space", send).concern.can_be_allowed_ahead
    assert not press("space+Print", send).concern.can_be_allowed_ahead
    assert not judge(actions.HoldKey((" ",), 2), Target(in_focus=send)).concern.can_be_allowed_ahead


def test_a_yes_given_ahead_covers_no_drop_in_an_unreadable_app():
    ends = (spot(role="link", name="Send"), replace(spot("Paint"), unreadable="nothing_exposed"))
    concern = judge(actions.Drag(POINT, POINT, ()), Target(ends)).concern
    assert "cannot read" in concern.reason and not concern.can_be_allowed_ahead


def test_the_controls_that_earlier_keys_press_count():
    target = Target(in_focus=spot(role="text_field"), also_triggered=(Element("button", "Pay now"),))
    assert judge(actions.Key(("alt", "p", "x"), 1), target).concern.kind == "buy"


@pytest.mark.parametrize(
    ("origin", "end"),
    [
        (spot(role="link", name="Delete"), spot("xterm", "terminal")),
        (spot(), spot("xterm", "terminal", "Trash")),
        (spot(role="button", name="Send"), spot("Thunar", name="tool.sh", is_item=True)),
    ],
)
def test_a_drop_that_runs_something_asks_with_confirm_off(origin, end):
    assert judge(actions.Drag(POINT, POINT, ()), Target((origin, end)), "off").decision == "ask"


def test_the_middle_button_pastes_a_password_and_closes_a_tab():
    places = (spot(role="password_field"), spot(role="tab", name="News"))
    assert [click(place, "middle").concern.kind for place in places] == ["password", "quit"]


@pytest.mark.parametrize(
    ("is_sheet", "parts"), [(True, ["ab", " c\t", "\t", "12", "\n"]), (False, list("ab c\t\t12\n"))]
)
def test_a_sheet_takes_a_word_at_a_time_and_each_enter_alone(is_sheet, parts):
    rest = actions.Type("ab c\t\t12\n")
    for expected in parts:
        part, rest = split(rest, spot("Libreoffice-calc", is_sheet=is_sheet))
        assert part.text == expected
    assert rest is None


def test_a_repeated_chord_is_judged_anew_each_time_even_if_it_ends_in_a_move():
    part, rest = split(actions.Key(("Return", "Tab"), 3), spot(role="button", name="Next"))
    assert (part.times, rest.times) == (1, 2)
    assert split(actions.Key(("Tab",), 3), spot(role="button", name="Next"))[1] is None


@pytest.mark.parametrize(
    ("field", "buttons", "expected"),
    [
        ("", ["Send"], "send"),
        ("", ["Attach", "Send", "Cancel"], "send"),
        ("Amount", ["Pay"], "buy"),
        ("Name of the project", ["Delete"], "delete"),
        ("Search", ["Clear"], None),
        ("", ["Add", "Remove"], None),
        ("Folder", ["Browse…"], None),
        ("", [""], None),
    ],
)
def test_enter_in_a_field_is_judged_by_the_buttons_beside_it(field, buttons, expected):
    place = spot(role="text_field", name=field, beside=tuple(Element("button", name) for name in buttons))
    for key in ("Return", "KP_Enter"):
        concern = press(key, place).concern
        assert (concern and concern.kind) == expected


@pytest.mark.parametrize(("name", "expected"), [("B2", "allow"), ('"B" 2', "allow"), ("Heading 1", "ask")])
def test_delete_clears_a_cell_without_a_question(name, expected):
    place = spot("Excel", name=name, is_item=True, triggered=Element("menu_item", "Clear Contents"))
    assert press("Delete", place).decision == expected


@pytest.mark.parametrize("trouble", ["no_answer", "nothing_exposed"])
def test_keys_that_only_move_within_a_browser_need_no_reading(trouble):
    browser = replace(spot("Firefox"), unreadable=trouble)
    assert [press(keys, browser).decision for keys in ("ctrl+l", "ctrl+t", "space")] == ["allow", "allow", "ask"]
    assert press("ctrl+l", replace(spot(), unreadable=trouble)).decision == "ask"


def files(has_trash):
    return replace(spot("Thunar", is_item=True), file=FileFacts(has_trash=has_trash))


@pytest.mark.parametrize(
    ("judged", "words", "is_permanent"),
    [
        (lambda: press("Delete", files(True)), "to the trash", False),
        (lambda: press("Delete", files(False)), "for good", True),
        (lambda: press("Delete", files(None)), "cannot tell", False),
        (lambda: press("shift+Delete", files(True)), "for good", True),
        (lambda: click(spot("Thunar", "menu_item", "Move to Trash")), "to the trash", False),
        (lambda: click(spot("Thunar", "menu_item", "In den Papierkorb verschieben")), "to the trash", False),
        (lambda: click(spot("Thunar", "menu_item", "Move to Trash"), held=("shift",)), "cannot tell", True),
        (lambda: click(spot("Thunar", "menu_item", "Delete", hints="Permanently delete the file")), "for good", True),
        (lambda: click(spot("File Explorer", "button", "Delete")), "cannot tell", True),
        (lambda: click(spot("Thunar", "menu_item", "Empty Trash")), "for good", True),
    ],
)
def test_a_deletion_says_only_what_is_known_of_where_things_go(judged, words, is_permanent):
    concern = judged().concern
    assert [one for one in ("to the trash", "for good", "cannot tell") if one in concern.reason] == [words]
    assert concern.is_permanent == is_permanent
