"""Pixels of the X screen."""

import mss
from PIL import Image

from safety.errors import DesktopError
from safety.geometry import Rect


class X11Capture:
    """Captures an X display."""

    is_slow = False

    def __init__(self, display: str | None = None) -> None:
        try:
            self._screen = mss.MSS(display=display)
        except mss.ScreenShotError as error:
            raise DesktopError(f"The screen cannot be captured ({error}). Use 24-bit colour.") from error

    def grab(self, rect: Rect) -> Image.Image:
        shot = self._screen.grab(rect._asdict())
        return Image.frombytes("RGB", shot.size, shot.raw, "raw", "BGRX")

    def close(self) -> None:
        self._screen.close()
