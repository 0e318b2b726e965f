"""Reads words from pixels with the local tesseract. The picture goes through a pipe, and never to a disk."""

import functools
import io
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageOps, ImageStat

from safety.geometry import Point, Rect

_SECONDS = 3.0
_REACH = Point(400, 60)
_SMALLEST_SURFACE = Point(24, 14)  # larger than the hole in a letter
_TALLEST_BUTTON = 3.5  # in heights of its letters
_FAINTEST_EDGE = 10
_FAINTEST_INK = 32
_ZOOM = 3  # tesseract is made for print, and misreads letters of a screen's size
_MARGIN = 24
_LEAST_CONFIDENCE = 30
_SPECKS = ",;| "  # what the remains of an outline are read as
_ONE_BLOCK = "6"
_SCATTERED = "11"
_LANGUAGES = {
    "de": "deu",
    "es": "spa",
    "fr": "fra",
    "it": "ita",
    "ja": "jpn",
    "ko": "kor",
    "nl": "nld",
    "pl": "pol",
    "pt": "por",
    "ru": "rus",
    "zh": "chi_sim",
}


class Word(NamedTuple):
    """A recognised word and its place in the picture."""

    text: str
    rect: Rect


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def label_at(
    image: Image.Image, point: Point, read: Callable[[Image.Image, Rect], list[Word]] | None = None
) -> tuple[str, Rect] | None:
    """`read` finds the words in an area, in place of tesseract."""
    return label[:2] if (label := label_and_words_at(image, point, read)) else None


def label_and_words_at(
    image: Image.Image, point: Point, read: Callable[[Image.Image, Rect], list[Word]] | None = None
) -> tuple[str, Rect, list[Word]] | None:
    whole = Rect(0, 0, *image.size)
    if not whole.contains(point):
        return None
    near = Rect(point.x - _REACH.x, point.y - _REACH.y, 2 * _REACH.x, 2 * _REACH.y).within(whole)
    surface = _surface_at(image, near, point)
    is_enclosed = surface.top > near.top and surface.bottom < near.bottom
    words = read(image, surface) if read else _words(image, surface, is_enclosed=is_enclosed)
    # A taller surface may be several rows of a menu.
    if is_enclosed and any(surface.height <= _TALLEST_BUTTON * word.rect.height for word in words):
        return _joined(words).strip(_SPECKS), surface, words
    phrase = _phrase_at(words, point)
    return (_joined(phrase), Rect.around([word.rect for word in phrase]), phrase) if phrase else None


def all_text(image: Image.Image) -> str:
    return _joined(_words(image, Rect(0, 0, *image.size), zoom=2))


def _joined(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def _surface_at(image: Image.Image, near: Rect, point: Point) -> Rect:
    """The smallest even surface around the point, which keeps a button's words apart from its neighbour's."""
    part = image.crop(near.box_in(Rect(0, 0, *image.size))).convert("RGB")
    steps = [ImageChops.difference(part, ImageChops.offset(part, *shift)) for shift in ((1, 0), (0, 1))]
    strongest = functools.reduce(ImageChops.lighter, ImageChops.lighter(*steps).split())
    edges = strongest.point(lambda step: step >= _FAINTEST_EDGE)
    surfaces = [rect._replace(left=rect.left + near.left, top=rect.top + near.top) for rect in _surfaces(edges)]
    large_enough = [
        rect for rect in surfaces if rect.width >= _SMALLEST_SURFACE.x and rect.height >= _SMALLEST_SURFACE.y
    ]
    return min(
        (rect for rect in large_enough if rect.grown(2).contains(point)), key=lambda rect: rect.area, default=near
    )


def _surfaces(edges: Image.Image) -> list[Rect]:
    """The bounds of each connected area of zeros."""
    data = edges.tobytes()
    width = edges.width
    runs: list[Rect] = []
    parents: list[int] = []

    def root_of(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    above = 0
    for y in range(edges.height):
        row_start = len(runs)
        for found in re.finditer(b"\0+", data[y * width : (y + 1) * width]):
            parents.append(index := len(runs))
            runs.append(Rect(found.start(), y, found.end() - found.start(), 1))
            while above < row_start and runs[above].right <= found.start():
                above += 1
            for other in range(above, row_start):
                if runs[other].left >= found.end():
                    break
                parents[root_of(other)] = root_of(index)
        above = row_start
    groups: dict[int, list[Rect]] = {}
    for index, run in enumerate(runs):
        groups.setdefault(root_of(index), []).append(run)
    return [Rect.around(group) for group in groups.values()]


def _phrase_at(words: list[Word], point: Point) -> list[Word]:
    """Where the point is on no words, its whole row counts: a menu's item reaches far beyond its label."""
    row = [word for word in words if abs(word.rect.centre.y - point.y) <= word.rect.height]
    if not row:
        return []
    nearest = min(row, key=lambda word: abs(word.rect.centre.y - point.y)).rect
    row = sorted((word for word in row if abs(word.rect.centre.y - nearest.centre.y) < nearest.height), key=_left)
    gap = max(word.rect.height for word in row)
    phrases: list[list[Word]] = []
    for word in row:
        if not phrases or word.rect.left - phrases[-1][-1].rect.right > gap:
            phrases.append([])
        phrases[-1].append(word)
    return next((words for words in phrases if _left(words[0]) - gap <= point.x <= words[-1].rect.right + gap), row)


def _left(word: Word) -> int:
    return word.rect.left


def _words(image: Image.Image, area: Rect, *, is_enclosed: bool = False, zoom: int = _ZOOM) -> list[Word]:
    part = image.crop(area.box_in(Rect(0, 0, *image.size))).convert("RGB")
    if not area.area:
        return []
    # Whatever differs from the background is ink, so that light on dark reads like dark on light.
    background = Image.new("RGB", part.size, tuple(ImageStat.Stat(part).median))
    ink = ImageChops.difference(part, background).convert("L")
    if ink.getbbox() is None:
        return []
    ink = ImageOps.autocontrast(ink)
    page = ImageOps.invert(_without_outline(ink) if is_enclosed else ink)
    page = page.resize((area.width * zoom, area.height * zoom), Image.Resampling.BICUBIC)
    ImageOps.expand(page, _MARGIN, "white").save(picture := io.BytesIO(), "PPM")
    layout = _ONE_BLOCK if is_enclosed else _SCATTERED
    options = ("-l", _languages(), "--psm", layout, "--dpi", "300", "-c", "tessedit_create_tsv=1")
    words = []
    for line in _tesseract("stdin", "stdout", *options, picture=picture.getvalue()).splitlines()[1:]:
        *_, left, top, width, height, confidence, text = line.split("\t")
        if float(confidence) >= _LEAST_CONFIDENCE and any(character.isalnum() for character in text):
            place = (area.left + (int(left) - _MARGIN) // zoom, area.top + (int(top) - _MARGIN) // zoom)
            words.append(Word(text, Rect(*place, int(width) // zoom + 1, int(height) // zoom + 1)))
    return words


def _without_outline(ink: Image.Image) -> Image.Image:
    """The corners of a round button would be read as letters."""
    marks = ImageOps.expand(ink.point(lambda level: level > _FAINTEST_INK), 1, 1)
    ImageDraw.floodfill(marks, (0, 0), 0)
    return ImageChops.darker(ink, ImageOps.crop(marks, 1).point(lambda mark: 255 * mark))


def _languages() -> str:
    """English, and the desktop's own. Tesseract leaves out one whose data is not installed."""
    locale = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return f"{own}+eng" if (own := _LANGUAGES.get(locale[:2])) else "eng"


def _tesseract(*arguments: str, picture: bytes) -> str:
    """Empty if it is missing, fails or takes too long."""
    env = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "TESSDATA_PREFIX") if name in os.environ}
    env["OMP_THREAD_LIMIT"] = "1"  # its threads cost more than they gain on a small picture
    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # on Windows its console would take the focus
    try:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=picture,
            env=env,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
            creationflags=flags,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace")
