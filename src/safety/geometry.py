"""Points, rectangles and monitors, in device pixels unless a name says otherwise."""

from collections.abc import Sequence
from typing import NamedTuple

Box = tuple[int, int, int, int]  # left, top, right and bottom in an image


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
        return self.within(other).area

    def within(self, other: "Rect") -> "Rect":
        left = max(self.left, other.left)
        top = max(self.top, other.top)
        right = min(self.right, other.right)
        bottom = min(self.bottom, other.bottom)
        return Rect(left, top, max(right - left, 0), max(bottom - top, 0))

    def minus(self, other: "Rect") -> list["Rect"]:
        if not (cut := self.within(other)).area:
            return [self]
        parts = (
            Rect(self.left, self.top, self.width, cut.top - self.top),
            Rect(self.left, cut.bottom, self.width, self.bottom - cut.bottom),
            Rect(self.left, cut.top, cut.left - self.left, cut.height),
            Rect(cut.right, cut.top, self.right - cut.right, cut.height),
        )
        return [part for part in parts if part.area]

    def grown(self, margin: int) -> "Rect":
        return Rect(self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin)

    def box_in(self, outer: "Rect") -> Box:
        """Left, top, right and bottom in an image of the outer rectangle."""
        return self.left - outer.left, self.top - outer.top, self.right - outer.left, self.bottom - outer.top

    @staticmethod
    def around(rects: Sequence["Rect"]) -> "Rect":
        left = min(rect.left for rect in rects)
        top = min(rect.top for rect in rects)
        return Rect(left, top, max(rect.right for rect in rects) - left, max(rect.bottom for rect in rects) - top)


class Monitor(NamedTuple):
    number: int  # from 1
    name: str
    rect: Rect

    def __str__(self) -> str:
        return f"Monitor {self.number} ({self.name}, {self.rect.width} × {self.rect.height})"


class Corner(NamedTuple):
    """A corner of a monitor in which the pointer stops the agent."""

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
