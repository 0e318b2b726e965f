"""What the places of controls say about them."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from safety.geometry import Rect

T = TypeVar("T")

_WIDEST_GAP = 3  # between a field and its button, in heights of the button


def in_reading_order(parts: Iterable[T], rect_of: Callable[[T], Rect | None]) -> list[T]:
    """Row by row, and from left to right. Parts that have no place come last, in the given order."""
    rects = [(rect_of(part), part) for part in parts]
    placed = [(rect, part) for rect, part in rects if rect and rect.area]
    unplaced = [part for rect, part in rects if not (rect and rect.area)]
    rows: list[list[tuple[Rect, T]]] = []
    for rect, part in sorted(placed, key=lambda pair: pair[0].top):
        if rows and _is_same_row(rows[-1][0][0], rect):
            rows[-1].append((rect, part))
        else:
            rows.append([(rect, part)])
    return [part for row in rows for _, part in sorted(row, key=lambda pair: pair[0].left)] + unplaced


def buttons_after(field: Rect, buttons: Iterable[T], rect_of: Callable[[T], Rect | None]) -> list[T]:
    """The unbroken run of buttons that follows a field in its row, from left to right."""
    placed = [(rect, button) for button in buttons if (rect := rect_of(button))]
    found = []
    edge = field.right
    for rect, button in sorted(placed, key=lambda pair: pair[0].left):
        is_level = rect.top < field.bottom and field.top < rect.bottom
        if is_level and field.centre.x < rect.left <= edge + _WIDEST_GAP * rect.height:
            found.append(button)
            edge = max(edge, rect.right)
    return found


def buttons_beside(field: Rect, buttons: list[T], rect_of: Callable[[T], Rect | None]) -> list[T]:
    """Those after a field, or else the nearest one before it, as in a right-to-left layout."""

    def mirrored_rect_of(button: T) -> Rect | None:
        rect = rect_of(button)
        return rect and _mirrored(rect)

    return buttons_after(field, buttons, rect_of) or buttons_after(_mirrored(field), buttons, mirrored_rect_of)[:1]


def _mirrored(rect: Rect) -> Rect:
    return rect._replace(left=-rect.right)


def _is_same_row(one: Rect, other: Rect) -> bool:
    return one.top <= other.centre.y < one.bottom and other.top <= one.centre.y < other.bottom
