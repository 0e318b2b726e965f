"""Where a window hides what lies under it."""

import time
from typing import NamedTuple

from safety.desktop.wayland.helper.connection import HelperConnection
from safety.desktop.wayland.helper.descriptions import Description
from safety.desktop.wayland.helper.stage import Box, Stage
from safety.geometry import Rect

_TRUSTED_S = 1.0
_MOST_PARTS = 16  # text on a translucent terminal would give hundreds


class _Measurement(NamedTuple):
    at: float
    size: Box
    boxes: list[Box]


class OpaqueAreas:
    """Has the helper measure a window's opacity. That costs the shell a frame or two, so the answer is kept a while."""

    def __init__(self, helper: HelperConnection) -> None:
        self._helper = helper
        self._known: dict[int, _Measurement] = {}

    def of(self, description: Description, stage: Stage) -> tuple[Rect, ...]:
        if not description["is_plain"]:
            return ()
        left, top, *size = description["buffer"]
        now = time.monotonic()
        self._known = {window: known for window, known in self._known.items() if now - known.at < _TRUSTED_S}
        known = self._known.get(description["id"])
        if known is None or known.size != size:
            boxes = self._helper.ask("opaque_area", id=description["id"])
            largest = sorted(boxes, key=lambda box: box[2] * box[3])[-_MOST_PARTS:]
            known = _Measurement(time.monotonic(), size, largest)
            self._known[description["id"]] = known
        return tuple(stage.within((left + x, top + y, width, height)) for x, y, width, height in known.boxes)
