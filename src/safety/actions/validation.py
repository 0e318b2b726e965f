"""From an agent's unchecked name and fields to a typed action, or to a sentence on what is wrong with them."""

from collections.abc import Iterable
from typing import get_args

from safety import actions
from safety.actions import Action, Button, Direction
from safety.actions.keys import MODIFIERS, Chord, parse_chord
from safety.geometry import Point, Rect, Size
from safety.text import is_typeable, one_line

MAX_TEXT_CHARACTERS = 10_000
MAX_SECONDS = 300
MAX_REPEATS = 100

_CLICKS: dict[str, tuple[Button, int]] = {
    "left_click": ("left", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
    "middle_click": ("middle", 1),
    "right_click": ("right", 1),
}


class BadAction(Exception):
    """The message is for the agent."""


def validate(name: str, untrusted_fields: object, screenshot: Size) -> Action:
    if not isinstance(untrusted_fields, dict):
        raise BadAction("The input must be an object.")
    fields = _Fields(untrusted_fields, screenshot)
    action = _build(name, fields)
    require_all_read(name, fields.unread)
    return action


def require_all_read(name: str, unread: Iterable[object]) -> None:
    """Passed over, a misspelt "coordinate" would click wherever the pointer happens to be."""
    for field in unread:
        raise BadAction(f"{name} takes no field named '{one_line(str(field), 40)}'.")


def no_such_action(name: str) -> BadAction:
    return BadAction(f"There is no action named '{one_line(name, 40)}'.")


def _build(name: str, fields: "_Fields") -> Action:
    match name:
        case "screenshot":
            return actions.Screenshot()
        case "zoom":
            return actions.Zoom(fields.region())
        case "cursor_position":
            return actions.CursorPosition()
        case "wait":
            return actions.Wait(fields.seconds())
        case "mouse_move":
            return actions.Move(fields.point("coordinate"))
        case _ if name in _CLICKS:
            return actions.Click(fields.optional_point(), *_CLICKS[name], fields.modifiers())
        case "left_click_drag":
            return actions.Drag(fields.point("start_coordinate"), fields.point("coordinate"), fields.modifiers())
        case "left_mouse_down":
            return actions.MouseDown()
        case "left_mouse_up":
            return actions.MouseUp()
        case "scroll":
            point = fields.optional_point()
            direction = fields.direction()
            return actions.Scroll(point, direction, fields.count("scroll_amount"), fields.modifiers())
        case "type":
            return actions.Type(fields.typed_text())
        case "key":
            return actions.Key(fields.chord(), fields.count("repeat", default=1))
        case "hold_key":
            return actions.HoldKey(fields.chord(), fields.seconds())
        case "ask_person":
            return actions.AskPerson(fields.text())
        case "hand_over":
            return actions.HandOver(fields.text())
    raise no_such_action(name)


def _number(value: object, low: float, high: float, complaint: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise BadAction(complaint)
    return value


class _Fields:
    def __init__(self, values: dict[object, object], screenshot: Size) -> None:
        self.unread = dict(values)
        self._screenshot = screenshot

    def _pixels(self, name: str, limits: tuple[int, ...], shape: str) -> list[int]:
        width, height = self._screenshot
        complaint = f"{name} must be {shape} inside the screenshot, which is {width}x{height} pixels."
        values = self.unread.pop(name, None)
        if not isinstance(values, list) or len(values) != len(limits):
            raise BadAction(complaint)
        return [round(_number(value, 0, limit, complaint)) for value, limit in zip(values, limits, strict=True)]

    def point(self, name: str) -> Point:
        return Point(*self._pixels(name, (self._screenshot.width - 1, self._screenshot.height - 1), "[x, y]"))

    def optional_point(self) -> Point | None:
        return self.point("coordinate") if "coordinate" in self.unread else None

    def region(self) -> Rect:
        left, top, right, bottom = self._pixels("region", (*self._screenshot, *self._screenshot), "[x0, y0, x1, y1]")
        if right <= left or bottom <= top:
            raise BadAction("region must have x1 greater than x0, and y1 greater than y0.")
        return Rect(left, top, right - left, bottom - top)

    def seconds(self) -> float:
        complaint = f"duration must be a number of seconds from 0 to {MAX_SECONDS}."
        return _number(self.unread.pop("duration", None), 0, MAX_SECONDS, complaint)

    def count(self, name: str, default: int | None = None) -> int:
        complaint = f"{name} must be a whole number from 1 to {MAX_REPEATS}."
        value = self.unread.pop(name, None)
        count = _number(default if value is None else value, 1, MAX_REPEATS, complaint)
        if count % 1:
            raise BadAction(complaint)
        return int(count)

    def direction(self) -> Direction:
        value = self.unread.pop("scroll_direction", None)
        directions: tuple[Direction, ...] = get_args(Direction)
        if value not in directions:
            raise BadAction("scroll_direction must be up, down, left or right.")
        return directions[directions.index(value)]

    def text(self) -> str:
        text = self.unread.pop("text", None)
        if not isinstance(text, str) or not text:
            raise BadAction("text must be a string that is not empty.")
        if len(text) > MAX_TEXT_CHARACTERS:
            raise BadAction(f"text is longer than {MAX_TEXT_CHARACTERS} characters. Send it in parts.")
        return text

    def typed_text(self) -> str:
        text = self.text().replace("\r\n", "\n").replace("\r", "\n")
        for character in text:
            if character not in "\t\n" and not is_typeable(character):
                raise BadAction(f"text holds U+{ord(character):04X}, which cannot be typed.")
        return text

    def chord(self) -> Chord:
        try:
            return parse_chord(self.text())
        except ValueError as error:
            raise BadAction(str(error)) from None

    def modifiers(self) -> Chord:
        if self.unread.get("text") in (None, ""):
            self.unread.pop("text", None)
            return ()
        chord = self.chord()
        if not set(chord) <= set(MODIFIERS):
            raise BadAction(f"text may only name modifiers to hold: {', '.join(MODIFIERS)}.")
        return chord
