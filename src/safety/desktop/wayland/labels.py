"""Reads the words under a click, which on Wayland are all that is known of its target."""

import math
import re

from PIL import Image

from safety.desktop import ocr
from safety.geometry import Point, Rect

_WORD = re.compile(r"[^\W\d_]{3}")  # an icon is often read as a letter or two


def label_at(image: Image.Image, point: Point) -> tuple[str, Rect] | None:
    """The place is the nearest real word's. The surface around it may be a whole row, with icons that do anything."""
    label, _, words = ocr.label_and_words_at(image, point) or ("", None, [])
    places = [word.rect for word in words if _WORD.search(word.text)]
    return (label, min(places, key=lambda place: _distance(place, point))) if places else None


def all_text(image: Image.Image) -> str:
    return ocr.all_text(image)


def _distance(place: Rect, point: Point) -> float:
    return math.dist(point, (min(max(point.x, place.left), place.right), min(max(point.y, place.top), place.bottom)))
