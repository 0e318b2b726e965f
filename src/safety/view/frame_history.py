"""Where recent frames may differ, so that a comparison can leave out the rest of the screen."""

import weakref
from collections import deque

from PIL import Image

from safety.geometry import Box

_MOST_FRAMES = 256  # more than one wait for the screen makes


class FrameHistory:
    """A series of frames, each made by painting some boxes over the one before. It keeps no frame alive."""

    def __init__(self) -> None:
        self._frames: deque[tuple[weakref.ref[Image.Image], list[Box]]] = deque(maxlen=_MOST_FRAMES)

    def add(self, frame: Image.Image, painted: list[Box] | None) -> None:
        """With None, the frame was made anew and begins another series."""
        if painted is None:
            self._frames.clear()
        self._frames.append((weakref.ref(frame), painted or []))

    def narrow(self, frame: Image.Image, changed: list[Box]) -> None:
        """Notes where the latest frame was found to differ from the one before, since programs repaint far more."""
        if (latest := self._frames[-1][0])() is frame:
            self._frames[-1] = (latest, changed)

    def painted_between(self, old: Image.Image, new: Image.Image) -> list[Box] | None:
        """None unless both are in the series, in this order."""
        boxes: list[Box] | None = None
        for frame, painted in self._frames:
            if boxes is not None:
                boxes += painted
                if frame() is new:
                    return boxes
            elif frame() is old:
                boxes = []
        return None
