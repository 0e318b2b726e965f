"""Reads the names of selected files from the pixels of an icon view that does not expose them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageOps, ImageStat

from safety.desktop.elements import Selection
from safety.geometry import Box, Size

_MOST_LABELS = 6  # each costs a run of the OCR
_COLOURS_TO_TRY = 6
_LEAST_CONTRAST = 90  # of 255, between a label's letters and its highlight
_LEAST_DISTANCE = 60  # of the highlight from the background, summed over red, green and blue
_SMALLEST_LABEL = Size(8, 14)
_LEAST_FILL = 0.4  # how much of a label is highlight and not letters
_CORNER_PX = 2
_OUTLINE_PX = 4
_LOOKALIKES = str.maketrans("OoIl", "0011")
_ZOOM = 2
_MARGIN_PX = 16

Colour = tuple[int, ...]


@dataclass(frozen=True)
class SeenSelection(Selection):
    """A selection that was read from pixels, so its names are only those in sight.

    A menu or a lost focus changes them, and the selection is still the same.
    """

    names: tuple[str, ...] = field(default=(), compare=False)


def highlighted_names(view: Image.Image, folder: Path, read: Callable[[Image.Image], str]) -> tuple[str, ...]:
    """Only a label that reads as the name of exactly one file in the folder counts. `read` is the OCR."""
    try:
        files = [path.name for path in folder.iterdir()]
    except OSError:
        return ()
    names = []
    for label in islice(_labels(view.convert("RGB")), _MOST_LABELS):
        text = _as_seen(read(label))
        found = [name for name in files if _as_seen(name) == text]
        if len(found) == 1:
            names += found
    return tuple(dict.fromkeys(names))


def _as_seen(text: str) -> str:
    """Without what OCR cannot tell apart. A long name wraps at any letter, so spaces do not count either."""
    return "".join(text.split()).translate(_LOOKALIKES)


def _labels(view: Image.Image) -> Iterator[Image.Image]:
    """The boxes of one even colour that hold letters, from the top down."""
    counted = sorted(view.getcolors(view.width * view.height) or (), reverse=True)
    background, *others = (colour for _, colour in counted if isinstance(colour, tuple))
    distinct = (colour for colour in others if _distance(colour, background) >= _LEAST_DISTANCE)
    for colour in islice(distinct, _COLOURS_TO_TRY):
        difference = ImageChops.difference(view, Image.new("RGB", view.size, colour))
        labels = (difference.crop(box).convert("L") for box in _boxes(difference))
        lettered = (_as_page(label) for label in labels if _has_letters(label))
        if first := next(lettered, None):
            yield first
            yield from lettered
            return


def _boxes(difference: Image.Image) -> Iterator[Box]:
    """The insides of the connected areas in which there is no difference."""
    mask = difference.convert("L").point(lambda level: 255 * (level == 0))
    while (index := mask.tobytes().find(b"\xff" * _SMALLEST_LABEL.width)) >= 0:
        before = mask.copy()
        ImageDraw.floodfill(mask, (index % mask.width, index // mask.width), 0)
        left, top, right, bottom = ImageChops.difference(before, mask).getbbox() or (0, 0, 0, 0)
        fill = ImageStat.Stat(before.crop((left, top, right, bottom))).mean[0] / 255
        mask.paste(0, (left, top, right, bottom))
        if right - left >= _SMALLEST_LABEL.width and bottom - top >= _SMALLEST_LABEL.height and fill >= _LEAST_FILL:
            yield left, top, right, bottom


def _has_letters(label: Image.Image) -> bool:
    """A highlighted icon is only tinted, and has the background in its corners."""
    quarter = min(label.size) // 4
    return (
        max(label.crop((quarter, quarter, label.width - quarter, label.height - quarter)).tobytes()) >= _LEAST_CONTRAST
    )


def _as_page(label: Image.Image) -> Image.Image:
    # The label with the cursor has a faint dotted outline, which touches its first and last letters.
    ink = label.point(lambda level: level * (level >= _LEAST_CONTRAST))
    ink.paste(ImageOps.crop(label, _OUTLINE_PX), (_OUTLINE_PX, _OUTLINE_PX))
    ink = ImageOps.crop(ink, _CORNER_PX)
    ink = ink.resize((ink.width * _ZOOM, ink.height * _ZOOM), Image.Resampling.LANCZOS)
    return ImageOps.expand(ImageOps.invert(ink), _MARGIN_PX, 255)


def _distance(one: Colour, other: Colour) -> int:
    return sum(abs(level - other_level) for level, other_level in zip(one, other, strict=True))
