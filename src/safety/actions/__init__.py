"""What an agent can ask for. Points are pixels of the screenshot; None means where the agent left the pointer."""

from dataclasses import dataclass
from typing import Literal

from safety.actions.keys import Chord
from safety.geometry import Point, Rect

Button = Literal["left", "middle", "right"]
Direction = Literal["up", "down", "left", "right"]


@dataclass(frozen=True)
class Screenshot:
    pass


@dataclass(frozen=True)
class Zoom:
    region: Rect


@dataclass(frozen=True)
class CursorPosition:
    pass


@dataclass(frozen=True)
class Wait:
    seconds: float


@dataclass(frozen=True)
class Move:
    point: Point


@dataclass(frozen=True)
class Click:
    point: Point | None
    button: Button
    times: int
    modifiers: Chord


@dataclass(frozen=True)
class Drag:
    point: Point
    end: Point
    modifiers: Chord


@dataclass(frozen=True)
class MouseDown:
    point: None = None


@dataclass(frozen=True)
class MouseUp:
    point: None = None


@dataclass(frozen=True)
class Scroll:
    point: Point | None
    direction: Direction
    notches: int
    modifiers: Chord


@dataclass(frozen=True)
class Type:
    text: str


@dataclass(frozen=True)
class Key:
    chord: Chord
    times: int


@dataclass(frozen=True)
class HoldKey:
    chord: Chord
    seconds: float


@dataclass(frozen=True)
class AskPerson:
    words: str


@dataclass(frozen=True)
class HandOver:
    words: str


PointerAction = Move | Click | Drag | MouseDown | MouseUp | Scroll
KeyboardAction = Type | Key | HoldKey
InputAction = PointerAction | KeyboardAction
Observation = Screenshot | Zoom | CursorPosition | Wait
Turn = AskPerson | HandOver
Action = InputAction | Observation | Turn


def chord_of(action: KeyboardAction) -> Chord:
    """For a text, its first key."""
    if isinstance(action, Type):
        return ({"\n": "Return", "\t": "Tab"}.get(action.text[0]) or action.text[0].lower()[0],)
    return action.chord


def is_character(chord: Chord) -> bool:
    key = chord[-1]
    return set(chord) <= {"shift", key} and (len(key) == 1 or (key.startswith("KP_") and key[3:].isdigit()))
