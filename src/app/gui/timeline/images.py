"""Reads the journal's images through caches of a fixed size. The stored files are never touched."""

from functools import lru_cache

from PIL import Image, ImageChops, ImageOps
from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QImage

from app.config import paths
from safety.geometry import Box
from safety.journal.images import image_path

_UNREADABLE = (OSError, ValueError, Image.DecompressionBombError)
_SHRINK = 2
_CELL = 16  # changes that are less than a cell apart make one region
_NOISE = 24  # of 255: less is the JPEG's doing
_ABOVE_NOISE = [0] * _NOISE + [255] * (256 - _NOISE)


@lru_cache(maxsize=4)
def full(name: str) -> QImage:
    """The whole image, or a null one if the file is gone or damaged."""
    try:
        with _open(name) as image:
            return _for_qt(image)
    except _UNREADABLE:
        return QImage()


@lru_cache(maxsize=64)
def small(name: str, width: int, height: int) -> tuple[QImage, QSize]:
    """A thumbnail, and the size of the whole image."""
    try:
        with _open(name) as image:
            size = QSize(*image.size)
            image.draft("RGB", (width, height))
            return _for_qt(ImageOps.contain(image, (width, height))), size
    except _UNREADABLE:
        return QImage(), QSize()


@lru_cache(maxsize=2)
def changed_regions(before: str, after: str) -> list[QRect] | None:
    """The areas in which two images differ, or None if they cannot be compared."""
    if full(before).isNull() or full(before).size() != full(after).size():
        return None
    try:
        mask = ImageChops.difference(_grey(before), _grey(after)).point(_ABOVE_NOISE)
    except _UNREADABLE:
        return None
    scale = full(before).width() / mask.width
    regions = []
    for left, top, right, bottom in _clusters(mask):
        if box := mask.crop((left, top, right, bottom)).getbbox():
            place = (left + box[0], top + box[1], box[2] - box[0], box[3] - box[1])
            regions.append(QRect(*(round(value * scale) for value in place)))
    return [one for one in regions if not any(other.contains(one, proper=True) for other in regions)]


def forget() -> None:
    """Empties the caches, since files may have been removed or changed since they were read."""
    for cache in (full, small, changed_regions, _grey):
        cache.cache_clear()


def _open(name: str) -> Image.Image:
    """Opens an image with Pillow, which decodes in half the time that Qt takes."""
    return Image.open(image_path(paths.journal_folder(), name), formats=["JPEG"])


def _for_qt(image: Image.Image) -> QImage:
    pixels = (image if image.mode == "RGB" else image.convert("RGB")).tobytes("raw", "RGBX")
    return QImage(pixels, *image.size, QImage.Format.Format_RGBX8888).convertToFormat(QImage.Format.Format_RGB32)


@lru_cache(maxsize=2)
def _grey(name: str) -> Image.Image:
    with _open(name) as image:
        image.draft("L", (max(image.width // _SHRINK, 1), max(image.height // _SHRINK, 1)))
        return image.convert("L")


def _clusters(mask: Image.Image) -> list[Box]:
    grid = mask.reduce(_CELL)
    cells = {divmod(number, grid.width) for number, value in enumerate(grid.tobytes()) if value}
    boxes = []
    while cells:
        cluster = [cells.pop()]
        for y, x in cluster:
            near = cells.intersection([(y + down, x + across) for down in (-1, 0, 1) for across in (-1, 0, 1)])
            cells -= near
            cluster += near
        ys, xs = zip(*cluster, strict=True)
        boxes.append((min(xs) * _CELL, min(ys) * _CELL, (max(xs) + 1) * _CELL, (max(ys) + 1) * _CELL))
    return boxes
