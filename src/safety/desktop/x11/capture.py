"""Pixels of the X screen."""

from collections.abc import Collection, Iterator

import mss
from PIL import Image

from safety.desktop.x11.connection import Connection
from safety.desktop.x11.covered_windows import X11CoveredWindows
from safety.desktop.x11.damage import DamageTracker
from safety.errors import DesktopError
from safety.geometry import Rect

_PIXEL_BYTES = 4
_MOST_AREAS = 24  # more are read as one
_LARGE_PX = 256
_SCROLL_BAR_PX = 16


class X11Capture:
    """Captures an X display."""

    is_slow = False
    omits_own_windows = False

    def __init__(self, display: str | None = None) -> None:
        try:
            self._screen = mss.MSS(display=display)
        except mss.ScreenShotError as error:
            raise DesktopError(f"The screen cannot be captured ({error}). Use 24-bit colour.") from error
        self.covered_windows = X11CoveredWindows(display)
        self._display = display
        self._connection: Connection | None = None  # made on first use, since a preview needs none
        self._damage: DamageTracker | None = None  # only while the server's reports are of use
        self._drawn: list[Rect] = []  # reported, and not yet read
        self._rect = Rect(0, 0, 0, 0)
        self._pixels = bytearray()

    def grab(self, rect: Rect) -> Image.Image:
        self._rect = rect
        self._pixels = self._read(rect)
        return _image_of(self._pixels, rect)

    def grab_changes(self, ignored: Collection[Rect], *, trusts_reports: bool) -> list[tuple[Rect, Image.Image]]:
        if self._connection is None:
            self._connection = Connection(self._display)
            self._damage = DamageTracker.open(self._connection)
            return self._compare_all(ignored)  # with what was drawn before that
        if self._damage is None:
            return self._compare_all(ignored)
        areas = self._areas_to_read([*self._drawn, *self._damage.take()], ignored)
        self._drawn = []
        changes = [change for area in areas for change in self._update(area, self._read(area))]
        return changes if trusts_reports else changes + self._unreported_changes(self._damage, ignored)

    def is_drawn_on(self) -> bool | None:
        return (bool(self._drawn) or self._damage.has_news()) if self._damage else None

    def close(self) -> None:
        self._pixels = bytearray()
        self.covered_windows.close()
        if self._connection:
            self._connection.close()
        self._screen.close()

    def _read(self, area: Rect) -> bytearray:
        return self._screen.grab(area._asdict()).raw

    def _areas_to_read(self, drawn: list[Rect], ignored: Collection[Rect]) -> list[Rect]:
        areas = [area.within(self._rect) for area in drawn if area.shared_area(self._rect)]
        areas = [area for area in areas if not any(area.within(other) == area for other in ignored)]
        areas = [Rect.around(areas)] if len(areas) > _MOST_AREAS else areas
        return [part for area in areas for part in _apart_from_scroll_bar(area)]

    def _unreported_changes(self, damage: DamageTracker, ignored: Collection[Rect]) -> list[tuple[Rect, Image.Image]]:
        """Some graphics drivers draw without reporting it. Once that is seen, the reports are no longer used."""
        if changes := self._compare_all(ignored):
            self._drawn = damage.take()
            if not self._areas_to_read(self._drawn, ignored):  # else it may have been drawn this very moment
                self._damage = None
        return changes

    def _compare_all(self, ignored: Collection[Rect]) -> list[tuple[Rect, Image.Image]]:
        pixels = self._read(self._rect)
        if pixels == self._pixels:
            return []
        for area in ignored:
            for row in self._rows_of(area.within(self._rect)):
                self._pixels[row] = pixels[row]
        return [] if pixels == self._pixels else list(self._update(self._rect, pixels))

    def _update(self, area: Rect, pixels: bytearray) -> Iterator[tuple[Rect, Image.Image]]:
        """Keeps an area's new pixels, and yields them from the first row that differs to the last."""
        width = area.width * _PIXEL_BYTES
        new = memoryview(pixels)
        changed = []
        for number, row in enumerate(self._rows_of(area)):
            line = new[number * width : (number + 1) * width]
            if not self._pixels.startswith(line, row.start):  # which compares without a copy
                memoryview(self._pixels)[row] = line
                changed.append(number)
        if changed:
            part = area._replace(top=area.top + changed[0], height=changed[-1] + 1 - changed[0])
            yield part, _image_of(new[changed[0] * width :], part)

    def _rows_of(self, area: Rect) -> Iterator[slice]:
        """Where each row of an area lies in the kept pixels."""
        left, top, right, bottom = area.box_in(self._rect)
        for start in range(top * self._rect.width, bottom * self._rect.width, self._rect.width):
            yield slice((start + left) * _PIXEL_BYTES, (start + right) * _PIXEL_BYTES)


def _apart_from_scroll_bar(area: Rect) -> list[Rect]:
    """A scroll bar that fades at the right edge would make every row of a wide area differ."""
    edge = area._replace(left=area.right - _SCROLL_BAR_PX, width=_SCROLL_BAR_PX)
    return [*area.minus(edge), edge] if min(area.width, area.height) > _LARGE_PX else [area]


def _image_of(pixels: bytearray | memoryview, area: Rect) -> Image.Image:
    return Image.frombytes("RGB", (area.width, area.height), pixels, "raw", "BGRX")
