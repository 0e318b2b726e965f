"""Looks at the desktop outside a session. Nothing here is stored or sent."""

import contextlib
from typing import TYPE_CHECKING

from safety import desktop
from safety.geometry import Monitor, Size

if TYPE_CHECKING:
    from PIL.Image import Image


def monitors() -> tuple[Monitor, ...]:
    """Raises DesktopError where no session could run."""
    with contextlib.closing(desktop.open_inspector(None)) as inspector:
        return inspector.monitors()


def preview(monitor: Monitor, within: Size) -> "Image":
    with contextlib.closing(desktop.open_capture()) as capture:
        image = capture.grab(monitor.rect)
    image.thumbnail(within)
    return image
