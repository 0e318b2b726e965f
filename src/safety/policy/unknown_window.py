"""What must be asked where the desktop does not tell which window is under the pointer, or which has the keys."""

from collections.abc import Iterator
from dataclasses import replace

from safety import actions
from safety.actions import InputAction, PointerAction
from safety.desktop.program_kinds import is_kind
from safety.policy import meaning
from safety.policy.concerns import Concern, command
from safety.policy.pointer import pointer_concerns
from safety.policy.target import MAYBE_A_TERMINAL, Spot, Target

_BESIDE_WORDS_PX = 8
_NO_WORDS = Concern("unforeseen", "Handrail can read no words there, so it cannot tell what this would do.")
_NO_QUESTION = Concern("unforeseen", "This seems to answer a question, which Handrail cannot read.")
_NO_APP = Concern("unforeseen", "Handrail cannot tell which app is in front, so it cannot tell what this would do.")
_NO_PLACE = Concern("unforeseen", "Handrail cannot tell which apps this drags from and to.")


def is_window_unknown(target: Target) -> bool:
    return not target.spot.window.is_identified


def unknown_window_concerns(action: InputAction, target: Target, *, is_explained: bool) -> Iterator[Concern]:
    """`is_explained` says that the action has raised a concern already, beside which mere doubt adds nothing."""
    found = []
    if isinstance(action, actions.PointerAction):
        found = [*_in_front_window(action, target), *_in_a_terminal(action, target.spot)]
    yield from found
    if not (found or is_explained) and (doubt := _doubt(action, target)):
        yield doubt


def _in_a_terminal(action: PointerAction, spot: Spot) -> Iterator[Concern]:
    if not isinstance(action, actions.Click):
        return
    if action.button == "middle":
        yield command("(whatever is selected)", MAYBE_A_TERMINAL)
    if action.button == "left" and spot.in_front and is_kind(spot.in_front, "terminal"):
        yield command("", MAYBE_A_TERMINAL)  # its menu may not show as one


def _doubt(action: InputAction, target: Target) -> Concern | None:
    if isinstance(action, actions.KeyboardAction):
        return _NO_APP
    if isinstance(action, actions.Drag | actions.MouseDown):
        return _NO_PLACE
    if not isinstance(action, actions.Click):
        return _NO_PLACE if target.drag_from and not _is_same_place(target.drag_from, target.spot) else None
    spot = target.spot
    if not (spot.in_front and spot.in_front.is_identified):
        return _NO_APP
    if not _is_on_words(spot):
        return _NO_WORDS
    return _NO_QUESTION if meaning.is_affirmative(spot.element.name) and not spot.reading.question else None


def _in_front_window(action: PointerAction, target: Target) -> Iterator[Concern]:
    """The likeliest window is the one in focus, so its rules apply as well."""
    spots = tuple(replace(spot, window=spot.in_front or spot.window, point=None) for spot in target.under_pointer)
    return pointer_concerns(action, replace(target, under_pointer=spots))


def _is_on_words(spot: Spot) -> bool:
    """Words further along the row name a menu's item, but not an icon."""
    rect = spot.element.rect
    return bool(rect and spot.point and (spot.in_menu or rect.grown(_BESIDE_WORDS_PX).contains(spot.point)))


def _is_same_place(one: Spot, other: Spot) -> bool:
    return one.point == other.point
