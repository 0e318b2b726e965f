"""Converts between the shell's units and the desktop's pixels, which are Xwayland's."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from safety.errors import DesktopError
from safety.geometry import Point, Rect

Box = Sequence[float]  # left, top, width and height, in the shell's units

_ROUNDING_PX = 2


class Stage(NamedTuple):
    """The shell's plane of all monitors. Xwayland counts the same, or a whole number of times as fine."""

    scale: int

    @staticmethod
    def matching(shells: Sequence[Box], desktops: Sequence[Rect]) -> "Stage":
        """Raises DesktopError unless the two lists describe the same monitors."""
        width = max((left + width for left, _, width, _ in shells), default=1)
        stage = Stage(max(round(Rect.around(desktops).right / width), 1))
        if not all(any(is_near(stage.around(box), rect) for box in shells) for rect in desktops):
            raise DesktopError("GNOME and Xwayland disagree on where the monitors are. Log out and in.")
        return stage

    def around(self, box: Box) -> Rect:
        left, top, right, bottom = self._edges(box)
        return _between(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))

    def within(self, box: Box) -> Rect:
        left, top, right, bottom = self._edges(box)
        return _between(math.ceil(left), math.ceil(top), math.floor(right), math.floor(bottom))

    def to_pixel(self, place: Sequence[float]) -> Point:
        """The middle of the shell's unit, so that the last one still counts as a corner."""
        return Point(*(math.floor(at) * self.scale + self.scale // 2 for at in place))

    def from_pixel(self, point: Point) -> tuple[float, float]:
        return point.x / self.scale, point.y / self.scale

    def _edges(self, box: Box) -> list[float]:
        left, top, width, height = box
        return [edge * self.scale for edge in (left, top, left + width, top + height)]


def is_near(one: Sequence[int], other: Sequence[int], within: int = _ROUNDING_PX) -> bool:
    return all(abs(a - b) <= within for a, b in zip(one, other, strict=True))


def _between(left: int, top: int, right: int, bottom: int) -> Rect:
    return Rect(left, top, max(right - left, 0), max(bottom - top, 0))
