import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from safety import actions
from safety.actions.fields import BadAction
from safety.actions.registry import validate
from safety.geometry import Point, Rect, Size
from safety.guard.sentences import describe

SCREENSHOT = Size(800, 600)
HERE = Point(1, 2)
THERE = Point(799, 599)
GOOD = {
    "screenshot": ({}, actions.Screenshot()),
    "zoom": ({"region": [10, 20, 800, 600]}, actions.Zoom(Rect(10, 20, 790, 580))),
    "cursor_position": ({}, actions.CursorPosition()),
    "wait": ({"duration": 1.5}, actions.Wait(1.5)),
    "mouse_move": ({"coordinate": [1.2, 2]}, actions.Move(HERE)),
    "left_click": ({}, actions.Click(None, "left", 1, ())),
    "double_click": ({"coordinate": [1, 2], "text": "shift+ctrl"}, actions.Click(HERE, "left", 2, ("ctrl", "shift"))),
    "triple_click": ({"coordinate": [1, 2], "text": ""}, actions.Click(HERE, "left", 3, ())),
    "middle_click": ({"coordinate": [1, 2]}, actions.Click(HERE, "middle", 1, ())),
    "right_click": ({"coordinate": [799, 599]}, actions.Click(THERE, "right", 1, ())),
    "left_click_drag": ({"start_coordinate": [1, 2], "coordinate": [799, 599]}, actions.Drag(HERE, THERE, ())),
    "left_mouse_down": ({}, actions.MouseDown()),
    "left_mouse_up": ({}, actions.MouseUp()),
    "scroll": ({"scroll_direction": "up", "scroll_amount": 3}, actions.Scroll(None, "up", 3, ())),
    "type": ({"text": "a\r\nb\tc"}, actions.Type("a\nb\tc")),
    "key": ({"text": "ctrl+a", "repeat": 2}, actions.Key(("ctrl", "a"), 2)),
    "hold_key": ({"text": "shift", "duration": 2}, actions.HoldKey(("shift",), 2)),
}


@pytest.mark.parametrize("name", GOOD)
def test_each_of_the_17_actions_is_understood(name):
    fields, action = GOOD[name]
    assert validate(name, fields, SCREENSHOT) == action


@pytest.mark.parametrize(
    ("name", "fields", "complaint"),
    [
        ("left_click", [], "must be an object"),
        ("left_click", {"coordinate": None}, "800x600"),
        ("left_click", {"coordinate": [800, 0]}, "800x600"),
        ("left_click", {"coordinate": [-1, 0]}, "800x600"),
        ("left_click", {"coordinate": [True, 0]}, "800x600"),
        ("left_click", {"coordinate": [float("nan"), 0]}, "800x600"),
        ("left_click", {"coordinates": [1, 2]}, "no field named 'coordinates'"),
        ("left_click", {"text": "a"}, "only name modifiers"),
        ("zoom", {"region": [5, 5, 5, 9]}, "greater than"),
        ("wait", {"duration": 301}, "0 to 300"),
        ("key", {"text": "a", "repeat": 1.5}, "whole number"),
        ("scroll", {"scroll_direction": "in", "scroll_amount": 1}, "up, down"),
        ("type", {"text": ""}, "not empty"),
        ("type", {"text": "x" * 10_001}, "10000 characters"),
        ("type", {"text": "\ud800"}, "U.D800"),
    ],
)
def test_a_bad_action_is_told_what_is_wrong(name, fields, complaint):
    with pytest.raises(BadAction, match=complaint):
        validate(name, fields, SCREENSHOT)


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6), st.lists, max_leaves=5
)


@given(st.sampled_from(list(GOOD)), st.data())
def test_any_value_in_any_field_gives_a_printable_action_or_a_complaint(name, data):
    fields = {key: data.draw(st.just(value) | _JSON) for key, value in GOOD[name][0].items()}
    with contextlib.suppress(BadAction):
        assert "\n" not in describe(validate(name, fields, SCREENSHOT), None, done=True)
