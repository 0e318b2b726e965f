"""Coordinates on the virtual screen, whose origin is the primary monitor's: others can lie at negative coordinates."""

from collections.abc import Sequence

from safety.geometry import Point, Rect

_STEPS = 65536


def normalised(point: Point, screen: Rect) -> Point:
    """The point in SendInput's units. It is the middle of the pixel, so that rounding cannot lead to its neighbour."""
    return Point(
        (2 * (point.x - screen.left) + 1) * _STEPS // (2 * screen.width),
        (2 * (point.y - screen.top) + 1) * _STEPS // (2 * screen.height),
    )


def confined(point: Point, monitors: Sequence[Rect]) -> Point:
    """The nearest point on a monitor. A hook is told where the mouse would go without edges, past the stop corner."""
    places = (
        Point(min(max(point.x, rect.left), rect.right - 1), min(max(point.y, rect.top), rect.bottom - 1))
        for rect in monitors
    )
    return min(places, key=lambda place: abs(place.x - point.x) + abs(place.y - point.y), default=point)
