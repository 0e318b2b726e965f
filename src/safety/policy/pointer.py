"""What a click, a drag or a drop may lead to."""

from collections.abc import Iterator

from safety import actions
from safety.actions import PointerAction
from safety.actions.keys import Chord
from safety.desktop.program_kinds import is_kind
from safety.policy import launching, meaning
from safety.policy.concerns import PASSWORD, Concern, act, command, deletion
from safety.policy.keyboard import is_for_passwords
from safety.policy.pressing import is_run_dialog, is_upload_dialog, pressing
from safety.policy.target import Spot, Target

_CLOSE_BUTTON_PX = 48
_TITLE_BAR_PX = 90  # at scale 2


def pointer_concerns(action: PointerAction, target: Target) -> Iterator[Concern]:
    spot = target.spot
    match action:
        case actions.Click():
            yield from _clicking(action, spot, target.typed)
        case actions.Drag():
            yield from _holding_down(spot, target.typed, action.modifiers)
            yield from _dropping(spot, target.under_pointer[-1], action.modifiers)
        case actions.MouseDown():
            yield from _holding_down(spot, target.typed)
        case actions.MouseUp():
            yield from _dropping(target.drag_from or spot, spot)
            yield from pressing(spot.element, spot, target.typed)
        case actions.Move() if target.drag_from:
            yield from _dropping(target.drag_from, spot)
    yield from launching.by_pointer(action, target)


def _clicking(click: actions.Click, spot: Spot, typed: str) -> Iterator[Concern]:
    role = spot.element.role
    if spot.is_on_frame:
        if click.button == "left":
            yield from _on_frame(spot)
        return
    is_pasting = click.button == "middle" or (click.button == "right" and is_kind(spot.window, "pastes_on_right_click"))
    if is_pasting and spot.is_terminal:
        yield command("(whatever is selected or copied)", "a terminal")
    if is_pasting and is_for_passwords(spot):
        yield PASSWORD
    if role == "other" and is_run_dialog(spot):
        yield command(spot.element.name or typed, "a run dialog")
    is_window_unknown = spot.unreadable and not spot.element.name
    if (click.times > 1 or is_window_unknown) and role == "other" and is_upload_dialog(spot):
        yield act("upload")
    is_closing_tab = (click.button, role) == ("middle", "tab") and not spot.reading.in_page
    if is_closing_tab or _is_own_close_button(spot):
        yield act("quit", spot.element)
    # Any button chooses a menu item, and the middle one follows a link.
    if click.button == "left" or spot.in_menu or role == "menu_item" or (click.button, role) == ("middle", "link"):
        yield from pressing(spot.element, spot, typed, click.modifiers)


def _holding_down(spot: Spot, typed: str, held: Chord = ()) -> Iterator[Concern]:
    if spot.element.opens_menu:
        yield Concern("unforeseen", "A menu opens under the held button, and letting go would choose from it unseen.")
    if _is_own_close_button(spot):
        yield act("quit", spot.element)
    yield from _on_frame(spot) if spot.is_on_frame else pressing(spot.element, spot, typed, held)


def _dropping(origin: Spot, place: Spot, held: Chord = ()) -> Iterator[Concern]:
    if meaning.is_trash(place.element.name):
        is_shifted = "shift" in held  # which in Explorer skips the trash
        yield deletion("unknown" if is_shifted else "trash", place.element, may_be_permanent=is_shifted)
    if place.element.role == "menu_item":
        yield from pressing(place.element, place, held=held)
    is_from_elsewhere = origin.window.app != place.window.app and not origin.is_on_frame
    if is_from_elsewhere and place.is_terminal:
        yield command("(whatever is dragged)", "a terminal")
    if is_from_elsewhere and is_kind(place.window, "browser", "mail", "chat"):
        yield act("upload")


def _on_frame(spot: Spot) -> Iterator[Concern]:
    """Window managers do not name their buttons, and Close is at one end of the title bar or the other."""
    assert spot.point and spot.window.rect
    rect = spot.window.rect
    if spot.point.y < rect.top and min(spot.point.x - rect.left, rect.right - spot.point.x) < _CLOSE_BUTTON_PX:
        yield act("quit")


def _is_own_close_button(spot: Spot) -> bool:
    """In a title bar or a row of tabs that the program draws itself."""
    is_at_top = spot.point and spot.window.rect and spot.point.y - spot.window.rect.top < _TITLE_BAR_PX
    is_of_window = spot.element.role == "button" and not (spot.reading.in_page or spot.reading.question)
    return bool(is_at_top and is_of_window) and meaning.is_close(spot.element.name)
