"""Reads words from pixels with the system's Vision, for programs that expose nothing."""

import io
import queue
import threading
from collections.abc import Callable

from PIL import Image

from safety.desktop import ocr
from safety.geometry import Point, Rect

# Each run of words with its left, bottom, width and height, as parts of the picture, counted from its foot.
Recognise = Callable[[bytes], list[tuple[str, tuple[float, float, float, float]]]]

_SECONDS = 3.0
_ZOOM = 2  # the pictures are in points, and Vision expects a Retina screen's letters


class VisionLabels:
    """The `LabelReader` for macOS."""

    def __init__(self, recognise: Recognise) -> None:
        self._recognise = recognise

    def label_at(self, image: Image.Image, point: Point) -> tuple[str, Rect] | None:
        return ocr.label_at(image, point, self._words)

    def all_text(self, image: Image.Image) -> str:
        return " ".join(word.text for word in self._words(image, Rect(0, 0, *image.size)))

    def _words(self, image: Image.Image, area: Rect) -> list[ocr.Word]:
        """Empty if Vision fails or takes too long."""
        if not area.area:
            return []
        part = image.crop(area.box_in(Rect(0, 0, *image.size))).resize((area.width * _ZOOM, area.height * _ZOOM))
        part.save(picture := io.BytesIO(), "PNG", compress_level=1)
        answers: queue.SimpleQueue[list[tuple[str, tuple[float, float, float, float]]]] = queue.SimpleQueue()
        threading.Thread(target=lambda: answers.put(self._recognise(picture.getvalue())), daemon=True).start()
        try:
            return [ocr.Word(text, _placed(box, area)) for text, box in answers.get(timeout=_SECONDS)]
        except queue.Empty:
            return []


def _placed(box: tuple[float, float, float, float], area: Rect) -> Rect:
    left, bottom, width, height = box
    place = (area.left + left * area.width, area.bottom - (bottom + height) * area.height)
    return Rect(*map(round, (*place, width * area.width, height * area.height)))
