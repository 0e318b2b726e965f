"""The parts of the screen that keep changing by themselves, such as a playing video."""

from collections.abc import Iterable, Sequence

from safety.geometry import Box
from safety.view.frames import Change

_LEAST_CHANGES = 4  # of one place; a page that has merely come late changes it once or twice
_GRID_PX = 32
_MARGIN_PX = 32  # how far something may move from one frame to the next, and still be followed
_KEPT_S = 5.0
_STILL_S = 1.0


class Noise:
    """Learns where the screen will not settle, and follows that motion until it ends."""

    def __init__(self) -> None:
        self._moved_at: dict[Box, float] = {}
        self._last_motion = float("-inf")

    def learn(self, changes: Sequence[Change], now: float) -> None:
        """`changes` are the last ones of a wait that has been given up."""
        boxes = [box for change in changes for box in change.boxes]
        for box in set(boxes):
            near = _with_margin(box)
            if sum(_holds(near, other) and _holds(_with_margin(other), box) for other in boxes) >= _LEAST_CHANGES:
                self._add([box], now)

    def follow(self, change: Change, now: float, *, is_before_input: bool) -> None:
        """To be given every frame's change from the frame before, also where there is none."""
        known = list(self._moved_at)
        if any(map(change.touches, known)):
            # While the model thinks, the motion can get anywhere, and no change is the effect of the coming input.
            self._add((box for box in change.boxes if is_before_input or any(_holds(one, box) for one in known)), now)
            self._last_motion = now
        is_moving = now - self._last_motion < _STILL_S
        self._moved_at = {box: at for box, at in self._moved_at.items() if is_moving and now - at < _KEPT_S}

    def removed_from(self, change: Change) -> Change:
        return change.without(*self._moved_at)

    def _add(self, boxes: Iterable[Box], now: float) -> None:
        for box in boxes:
            self._moved_at[_with_margin(box)] = now
            self._last_motion = now


def _with_margin(box: Box) -> Box:
    """On a grid, so that a video's frames give few different boxes."""
    left, top = ((edge - _MARGIN_PX) // _GRID_PX * _GRID_PX for edge in box[:2])
    right, bottom = (-(-(edge + _MARGIN_PX) // _GRID_PX) * _GRID_PX for edge in box[2:])
    return left, top, right, bottom


def _holds(outer: Box, inner: Box) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] >= inner[2] and outer[3] >= inner[3]
