"""What Cmd chords and a Mac's programs ask."""

import pytest

from app.config.settings import Settings
from safety import actions
from safety.actions.keys import parse_chord
from safety.desktop.elements import Element, Reading
from safety.desktop.protocols import Window
from safety.geometry import Point, Rect
from safety.policy.decision import decide
from safety.policy.described import rules_for_described
from safety.policy.target import Spot, Target

RULES = rules_for_described(parse_chord("ctrl+alt+shift+k"), Settings().scope, "ask")


def spot(bundle, role="other", name="", *, closes_window=False, **around):
    """Under a name in another language, so that only the bundle id can tell the program."""
    window = Window(1, "程序", "", 5, Rect(0, 0, 400, 300), is_own=False, names=(bundle,))
    return Spot(window, Reading(Element(role, name, closes_window=closes_window), **around))


def outcome(verdict):
    if verdict.decision != "ask":
        return verdict.decision
    return verdict.concern.kind + " for good" * verdict.concern.is_permanent


@pytest.mark.parametrize(
    ("chord", "bundle", "role", "expected"),
    [
        ("cmd+q", "com.apple.TextEdit", "text_field", "quit"),
        ("cmd+w", "com.apple.Safari", "other", "quit"),
        ("cmd+shift+q", "com.apple.finder", "other", "quit"),
        ("cmd+option+esc", "com.apple.finder", "other", "quit"),
        ("cmd+BackSpace", "com.apple.finder", "other", "delete"),
        ("cmd+BackSpace", "com.apple.TextEdit", "text_field", "allow"),
        ("cmd+shift+BackSpace", "com.apple.finder", "text_field", "delete for good"),
        ("cmd+option+BackSpace", "com.apple.finder", "other", "delete for good"),
        ("BackSpace", "com.apple.mail", "other", "delete"),
        ("BackSpace", "com.apple.Notes", "other", "delete"),
        ("BackSpace", "com.apple.mail", "text_field", "allow"),
        ("BackSpace", "com.apple.finder", "other", "allow"),
        ("cmd+shift+d", "com.apple.mail", "text_field", "send"),
        ("cmd+shift+d", "com.apple.finder", "other", "allow"),
        ("cmd+Return", "com.microsoft.Outlook", "text_field", "send"),
        ("cmd+Return", "com.apple.iWork.Pages", "text_field", "allow"),
        ("Return", "com.apple.MobileSMS", "text_field", "send"),
        ("cmd+space", "com.apple.finder", "other", "allow"),
        ("Return", "com.apple.Spotlight", "text_field", "command"),
        ("Return", "com.raycast.macos", "text_field", "command"),
        ("cmd+v", "com.apple.Terminal", "text_field", "command"),
        ("cmd+v", "com.googlecode.iterm2", "text_field", "command"),
        ("cmd+c", "com.apple.Terminal", "text_field", "allow"),
        ("cmd+v", "com.apple.Safari", "password_field", "password"),
        ("cmd+r", "com.apple.ScriptEditor2", "text_field", "command"),
        ("cmd+r", "com.apple.Safari", "other", "allow"),
        ("cmd+shift+3", "com.apple.finder", "other", "unforeseen"),
        ("cmd+3", "com.apple.finder", "other", "allow"),
        ("cmd+c", "com.apple.Passwords", "other", "deny"),
        ("Return", "com.apple.SecurityAgent", "button", "deny"),
    ],
)
def test_chords(chord, bundle, role, expected):
    assert outcome(decide(actions.Key(parse_chord(chord), 1), Target(in_focus=spot(bundle, role)), RULES)) == expected


@pytest.mark.parametrize("chord", ["cmd+d", "cmd+BackSpace"])
def test_the_shortcuts_for_dont_save_ask_in_a_dialog(chord):
    sheet = spot("com.apple.TextEdit", "text_field", "Save As", in_file_chooser=True)
    assert outcome(decide(actions.Key(parse_chord(chord), 1), Target(in_focus=sheet), RULES)) == "discard"


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (spot("com.apple.Preview", "button", "close", closes_window=True), "quit"),
        (spot("com.apple.Preview", "button", "minimize"), "allow"),
        (spot("com.google.Chrome", "button", "Open", opens_file=True), "upload"),
        (spot("com.apple.Preview", "button", "Open", opens_file=True), "allow"),
    ],
)
def test_clicks(target, expected):
    assert outcome(decide(actions.Click(Point(1, 1), "left", 1, ()), Target((target,)), RULES)) == expected
