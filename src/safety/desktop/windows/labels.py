"""Reads words from pixels with Windows' own text recognition, in the languages of the user's profile."""

import functools
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

assert sys.platform == "win32"

from PIL import Image, ImageOps, ImageStat

from safety.desktop import ocr
from safety.geometry import Point, Rect

_SECONDS = 3.0
_ZOOM = 3
_MARGIN = 24  # it finds nothing in a picture as small as a button


@functools.cache
def _thread() -> ThreadPoolExecutor:
    """The thread for OCR. Qt's thread is in an apartment where WinRT may not be waited for."""
    return ThreadPoolExecutor(1, "ocr")


@functools.cache
def _engine() -> Any:
    try:
        from winrt.runtime import ApartmentType, init_apartment
        from winrt.windows.media.ocr import OcrEngine

        init_apartment(ApartmentType.MULTI_THREADED)
        return OcrEngine.try_create_from_user_profile_languages()
    except (ImportError, OSError):
        return None


def is_available() -> bool:
    try:
        return _thread().submit(_engine).result(_SECONDS) is not None
    except TimeoutError:
        return False


class SystemLabels:
    """The `LabelReader` for Windows. Where the system has no text recognition, tesseract reads.

    That is checked at each use, which is off the session's thread.
    """

    def label_at(self, image: Image.Image, point: Point) -> tuple[str, Rect] | None:
        if not is_available():
            return ocr.label_at(image, point)
        return ocr.label_at(image, point, _words)

    def all_text(self, image: Image.Image) -> str:
        if not is_available():
            return ocr.all_text(image)
        return " ".join(word.text for word in _words(image, Rect(0, 0, *image.size)))


def _words(image: Image.Image, area: Rect) -> list[ocr.Word]:
    """Empty if it fails or takes too long, which makes the control unreadable."""
    part = image.crop(area.box_in(Rect(0, 0, *image.size))).convert("RGB")
    try:
        found = _thread().submit(_recognise, part).result(_SECONDS) if area.area else []
    except (OSError, RuntimeError):
        return []
    return [ocr.Word(text, box._replace(left=box.left + area.left, top=box.top + area.top)) for text, box in found]


def _recognise(part: Image.Image) -> list[tuple[str, Rect]]:
    from winrt.windows.graphics.imaging import BitmapPixelFormat, SoftwareBitmap
    from winrt.windows.media.ocr import OcrEngine

    zoom = min(_ZOOM, (OcrEngine.max_image_dimension - 2 * _MARGIN) / max(part.size))
    page = part.resize((max(1, int(part.width * zoom)), max(1, int(part.height * zoom))), Image.Resampling.BICUBIC)
    page = ImageOps.expand(page, _MARGIN, tuple(ImageStat.Stat(part).median)).convert("RGBA")
    bitmap = SoftwareBitmap.create_copy_from_buffer(page.tobytes("raw", "BGRA"), BitmapPixelFormat.BGRA8, *page.size)
    words = []
    for line in _engine().recognize_async(bitmap).get().lines:
        for word in line.words:
            box = word.bounding_rect
            place = (box.x - _MARGIN, box.y - _MARGIN, box.width, box.height)
            words.append((word.text, Rect(*(round(number / zoom) for number in place))))
    return words
