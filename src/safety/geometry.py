"""Points, rectangles and monitors, in device pixels unless a name says otherwise."""

from collections.abc import Sequence
from typing import NamedTuple


class Point(NamedTuple):
    x: int
    y: int


class Size(NamedTuple):
    width: int
    height: int


class Rect(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        """The first column outside."""
        return self.left + self.width

    @property
    def bottom(self) -> int:
        """The first row outside."""
        return self.top + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> Point:
        return Point(self.left + self.width // 2, self.top + self.height // 2)

    def contains(self, point: Point) -> bool:
        return self.left <= point.x < self.right and self.top <= point.y < self.bottom

    def shared_area(self, other: "Rect") -> int:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0)


class Monitor(NamedTuple):
    number: int  # from 1
    name: str
    rect: Rect

    def __str__(self) -> str:
        return f"Monitor {self.number} ({self.name}, {self.rect.width} × {self.rect.height})"


class Corner(NamedTuple):
    point: Point
    outward: Point  # (-1, -1) for a top-left corner

    def holds(self, point: Point) -> bool:
        return abs(point.x - self.point.x) <= 1 and abs(point.y - self.point.y) <= 1


def stop_corners(monitors: Sequence[Monitor], *, top_left_only: bool) -> tuple[Corner, ...]:
    """The corners that trap the pointer: where it would slide on to another monitor, nobody can hit one blindly."""
    rects = [monitor.rect for monitor in monitors]
    directions = [Point(-1, -1)] if top_left_only else [Point(x, y) for x in (-1, 1) for y in (-1, 1)]
    corners = set()
    for rect in rects:
        for outward in directions:
            x = rect.left if outward.x < 0 else rect.right - 1
            y = rect.top if outward.y < 0 else rect.bottom - 1
            beyond = (Point(x + outward.x, y), Point(x, y + outward.y))
            if not any(other.contains(point) for other in rects for point in beyond):
                corners.add(Corner(Point(x, y), outward))
    return tuple(sorted(corners))
