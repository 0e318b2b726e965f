"""What differs between two frames, and a frame as a picture. A frame is never changed once it has been looked at."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image, ImageChops

from safety.geometry import Box, Size
from safety.view.cells import Cells, cells_of
from safety.view.frame_history import FrameHistory
from safety.view.picture import Picture

_CARET = Size(4, 64)
_SCROLL_BAR_PX = 6  # the width of one that fades in and out over the content
# The first frame of a slide is thinner than this, and that of a fade is fainter.
_THIN_PX = 8
_FAINT = 16
_IF_STRONG = [level >= _FAINT for level in range(256)] * 3
_STRIP_PX = 64
_GAP_PX = 64  # between the changed columns of one patch; as wide as those in a text
_COLUMNS_OF_A_PATCH = re.compile(b"\1(?:\0{0,%d}\1)*" % _GAP_PX)
_JPEG_QUALITY = 80


class _Patch(NamedTuple):
    """A box in which two frames differ, with their difference there."""

    box: Box
    difference: Image.Image

    @property
    def is_line(self) -> bool:
        width, height = self.difference.size
        return width <= (_CARET.width if height <= _CARET.height else _SCROLL_BAR_PX)

    @property
    def is_slight(self) -> bool:
        return min(self.difference.size) < _THIN_PX or not any(map(_has_strong_pixel, _strips(self.difference)))

    def inner(self, box: Box) -> Box:
        """A box of the screen, counted from this patch's corner."""
        left, top, _, _ = self.box
        return box[0] - left, box[1] - top, box[2] - left, box[3] - top


def _patches_of(difference: Image.Image, left: int, top: int) -> Iterator[_Patch]:
    """One for each run of columns, so that a clock at one edge and a caret at the other are not one large change."""
    for run in _COLUMNS_OF_A_PATCH.finditer(bytes(difference.getprojection()[0])):
        columns = difference.crop((run.start(), 0, run.end(), difference.height))
        _, first, _, last = columns.getbbox() or (0, 0, 0, 0)
        box = (left + run.start(), top + first, left + run.end(), top + last)
        yield _Patch(box, columns if last - first == columns.height else columns.crop((0, first, columns.width, last)))


def _changed_part(old: Image.Image, new: Image.Image, box: Box | None) -> _Patch | None:
    """The smallest part of a box, or of the whole frames, that holds all of their difference there."""
    difference = ImageChops.difference(old.crop(box), new.crop(box)) if box else ImageChops.difference(old, new)
    if (inner := difference.getbbox()) is None:
        return None
    left, top, _, _ = box or (0, 0, 0, 0)
    return _Patch((left + inner[0], top + inner[1], left + inner[2], top + inner[3]), difference.crop(inner))


def _neighbours(parts: Iterable[_Patch]) -> list[list[_Patch]]:
    """Groups those whose columns are close enough to share a patch."""
    groups: list[list[_Patch]] = []
    right = -math.inf
    for part in sorted(parts, key=lambda part: part.box):
        if part.box[0] > right + _GAP_PX:
            groups.append([])
        groups[-1].append(part)
        right = max(right, part.box[2])
    return groups


def _joined(parts: list[_Patch]) -> _Patch:
    if len(parts) == 1:
        return parts[0]
    lefts, tops, rights, bottoms = zip(*(part.box for part in parts), strict=True)
    size = (max(rights) - min(lefts), max(bottoms) - min(tops))
    whole = _Patch((min(lefts), min(tops), max(rights), max(bottoms)), Image.new("RGB", size))
    for part in parts:
        whole.difference.paste(part.difference, whole.inner(part.box))
    return whole


@dataclass(frozen=True)
class Change:
    """Where two frames differ. It is false if blinking carets and fading scroll bars could be all of it."""

    _patches: tuple[_Patch, ...] = ()

    @classmethod
    def between(cls, old: Image.Image, new: Image.Image, boxes: list[Box] | None) -> "Change":
        """The frames are known to be the same outside `boxes`, unless that is None."""
        parts = (_changed_part(old, new, box) for box in ([None] if boxes is None else set(boxes)))
        wholes = map(_joined, _neighbours(filter(None, parts)))
        return cls(tuple(patch for whole in wholes for patch in _patches_of(whole.difference, *whole.box[:2])))

    def __bool__(self) -> bool:
        return not all(patch.is_line for patch in self._patches)

    @property
    def is_only_in_scroll_bars(self) -> bool:
        return all(patch.is_line and patch.difference.height > _CARET.height for patch in self._patches)

    @property
    def boxes(self) -> list[Box]:
        """They hold every pixel that differs."""
        return [patch.box for patch in self._patches]

    @property
    def is_slight(self) -> bool:
        return all(patch.is_slight for patch in self._patches)

    @property
    def cells(self) -> Cells:
        found = (cells_of(patch.difference, *patch.box[:2]) for patch in self._patches if not patch.is_line)
        return frozenset().union(*found)

    def touches(self, box: Box) -> bool:
        near = (patch for patch in self._patches if _overlap(box, patch.box))
        return any(patch.difference.crop(patch.inner(box)).getbbox() for patch in near)

    def without(self, *boxes: Box) -> "Change":
        patches: list[_Patch] = []
        for patch in self._patches:
            if overlapping := [box for box in boxes if _overlap(box, patch.box)]:
                rest = patch.difference.copy()
                for box in overlapping:
                    rest.paste(0, patch.inner(box))
                patches += _patches_of(rest, *patch.box[:2])
            else:
                patches.append(patch)
        return Change(tuple(patches))


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and one[1] < other[3] and one[2] > other[0] and one[3] > other[1]


def _strips(image: Image.Image) -> Iterator[Image.Image]:
    """From the top down, so that a search of a large image can end early."""
    for top in range(0, image.height, _STRIP_PX):
        yield image.crop((0, top, image.width, top + _STRIP_PX))


def _has_strong_pixel(difference: Image.Image) -> bool:
    return difference.point(_IF_STRONG).getbbox() is not None


class Comparer:
    """Compares frames, and keeps the last answer, since several parts ask about each new frame."""

    def __init__(self, history: FrameHistory | None = None) -> None:
        self._history = history or FrameHistory()
        self._last: tuple[Image.Image, Image.Image, Change] | None = None

    def __call__(self, old: Image.Image, new: Image.Image) -> Change:
        if old is new:
            return Change()
        if self._last and self._last[0] is old and self._last[1] is new:
            return self._last[2]
        if (change := Change.between(old, new, self._history.painted_between(old, new))).boxes:
            self._last = old, new, change
        return change


class Encoder:
    """Makes pictures of one monitor's frames. It scales only what has changed, and encodes no frame twice."""

    def __init__(self, size: Size, compare: Comparer) -> None:
        self._size = size
        self._scaled = Image.new("RGB", size)
        self._compare = compare
        self._last: tuple[Image.Image, Picture] | None = None

    def picture_of(self, frame: Image.Image) -> Picture:
        boxes = self._compare(self._last[0], frame).boxes if self._last else [(0, 0, *frame.size)]
        for box in boxes:
            self._scale(frame, box)
        picture = self._last[1] if self._last and not boxes else _as_jpeg(self._scaled)
        self._last = frame, picture
        return picture

    def _scale(self, frame: Image.Image, box: Box) -> None:
        across = self._size.width / frame.width
        down = self._size.height / frame.height
        # With a margin, since the filter reaches beyond a pixel.
        left = max(0, int(box[0] * across) - 2)
        top = max(0, int(box[1] * down) - 2)
        right = min(self._size.width, math.ceil(box[2] * across) + 2)
        bottom = min(self._size.height, math.ceil(box[3] * down) + 2)
        source = (left / across, top / down, min(frame.width, right / across), min(frame.height, bottom / down))
        self._scaled.paste(frame.resize((right - left, bottom - top), Image.Resampling.BILINEAR, source), (left, top))


def encode(image: Image.Image, size: Size) -> Picture:
    return _as_jpeg(image.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.25))


def _as_jpeg(image: Image.Image) -> Picture:
    output = io.BytesIO()
    image.save(output, "JPEG", quality=_JPEG_QUALITY)
    return Picture(output.getvalue(), Size(*image.size))
