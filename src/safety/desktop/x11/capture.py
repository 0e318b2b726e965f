"""Pixels of the X screen."""

from collections.abc import Iterable

import mss
from PIL import Image

from safety.desktop.x11.covered_windows import X11CoveredWindows
from safety.errors import DesktopError
from safety.geometry import Rect

_PIXEL_BYTES = 4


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
        self._last: tuple[Rect, bytearray] | None = None

    def grab(self, rect: Rect) -> Image.Image:
        return self._keep(rect, self._screen.grab(rect._asdict()).raw)

    def grab_if_changed(self, rect: Rect, ignored: Iterable[Rect]) -> Image.Image | None:
        pixels = self._screen.grab(rect._asdict()).raw
        if self._last and self._last[0] == rect and _is_same(self._last[1], pixels, rect, ignored):
            return None
        return self._keep(rect, pixels)

    def close(self) -> None:
        self._last = None
        self.covered_windows.close()
        self._screen.close()

    def _keep(self, rect: Rect, pixels: bytearray) -> Image.Image:
        self._last = rect, pixels
        return Image.frombytes("RGB", (rect.width, rect.height), pixels, "raw", "BGRX")


def _is_same(old: bytearray, new: bytearray, rect: Rect, ignored: Iterable[Rect]) -> bool:
    """It overwrites the ignored areas of `old`, so that one comparison of all the bytes can tell."""
    if old == new:
        return True
    for area in ignored:
        if (inside := area.within(rect)).area:
            left, top, right, bottom = inside.box_in(rect)
            for row in range(top * rect.width, bottom * rect.width, rect.width):
                line = slice((row + left) * _PIXEL_BYTES, (row + right) * _PIXEL_BYTES)
                old[line] = new[line]
    return old == new
