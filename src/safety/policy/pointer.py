"""What a click, a drag or a drop may lead to."""

from safety import actions
from safety.actions import PointerAction
from safety.policy import meaning
from safety.policy.concerns import Concern, act, command
from safety.policy.pressing import is_run_dialog, is_upload_dialog, pressing
from safety.policy.programs import is_kind
from safety.policy.target import Spot, Target

_CLOSE_BUTTON_PX = 48
_TITLE_BAR_PX = 90  # at scale 2


def pointer_concern(action: PointerAction, target: Target) -> Concern | None:
    spot = target.spot
    match action:
        case actions.Click():
            return _clicking(action, spot, target.typed)
        case actions.Drag():
            return _holding_down(spot, target.typed) or _dropping(spot, target.under_pointer[-1])
        case actions.MouseDown():
            return _holding_down(spot, target.typed)
        case actions.MouseUp():
            return _dropping(target.drag_from or spot, spot) or pressing(spot.element, spot, target.typed)
        case actions.Move() if target.drag_from:
            return _dropping(target.drag_from, spot)
    return None


def _clicking(click: actions.Click, spot: Spot, typed: str) -> Concern | None:
    if spot.is_on_frame:
        return _on_frame(spot) if click.button == "left" else None
    is_pasting = click.button == "middle" or (click.button == "right" and is_kind(spot.window, "pastes_on_right_click"))
    if is_pasting and spot.is_terminal:
        return command("(whatever is selected or copied)", "a terminal")
    if spot.element.role == "other" and is_run_dialog(spot):
        return command(spot.element.name or typed, "a run dialog")
    is_blind = spot.unreadable and not spot.element.name
    if (click.times > 1 or is_blind) and spot.element.role == "other" and is_upload_dialog(spot):
        return act("upload")
    if _is_own_close_button(spot):
        return act("quit", spot.element)
    # Any button chooses a menu item, and the middle one follows a link.
    if click.button == "left" or spot.in_menu or spot.element.role == "menu_item":
        return pressing(spot.element, spot, typed)
    return pressing(spot.element, spot) if (click.button, spot.element.role) == ("middle", "link") else None


def _holding_down(spot: Spot, typed: str) -> Concern | None:
    if spot.element.opens_menu:
        return Concern("unforeseen", "A menu opens under the held button, and letting go would choose from it unseen.")
    if _is_own_close_button(spot):
        return act("quit", spot.element)
    return _on_frame(spot) if spot.is_on_frame else pressing(spot.element, spot, typed)


def _dropping(origin: Spot, place: Spot) -> Concern | None:
    if meaning.is_trash(place.element.name):
        return act("delete", place.element)
    if place.element.role == "menu_item":
        return pressing(place.element, place)
    if origin.window.app != place.window.app and not origin.is_on_frame:
        if place.is_terminal:
            return command("(whatever is dragged)", "a terminal")
        if is_kind(place.window, "browser", "mail", "chat"):
            return act("upload")
    return None


def _on_frame(spot: Spot) -> Concern | None:
    """Window managers do not name their buttons, and Close is at one end of the title bar or the other."""
    assert spot.point and spot.window.rect
    rect, (x, y) = spot.window.rect, spot.point
    return act("quit") if y < rect.top and min(x - rect.left, rect.right - x) < _CLOSE_BUTTON_PX else None


def _is_own_close_button(spot: Spot) -> bool:
    """In a title bar or a row of tabs that the program draws itself."""
    is_at_top = spot.point and spot.window.rect and spot.point.y - spot.window.rect.top < _TITLE_BAR_PX
    is_of_window = spot.element.role == "button" and not (spot.reading.in_page or spot.reading.question)
    return bool(is_at_top and is_of_window) and meaning.is_close(spot.element.name)
