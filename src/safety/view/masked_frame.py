"""Whether the screen still looks as it did. For a desktop on which the person can scroll or click unnoticed."""

import re
from typing import NamedTuple

from PIL import Image, ImageChops, ImageFilter

from safety.geometry import Rect

_STRONG = [255 * (level >= 32) for level in range(256)]  # a control under the pointer is tinted by less
_CELL_PX = 32
_SHADOW_PX = 32
# In heights of the screen: the top bar with its clock, a terminal's cursor, and a scroll bar that fades.
_TOP_BAR = 0.045
_CURSOR = 0.03
_SCROLL_BAR = 0.005


class MaskedFrame(NamedTuple):
    """The monitor's pixels, and which areas of them are blacked out."""

    frame: Image.Image
    masked: list[Rect]  # from the frame's corner

    def is_like(self, now: "MaskedFrame", a_moment_ago: "MaskedFrame") -> bool:
        """Whether the screen still looks like this. What is changing by itself, such as a video, does not count."""
        width, height = self.frame.size
        moving = _difference(now, a_moment_ago).reduce(_CELL_PX).point(lambda level: 255 * bool(level))
        moving = moving.filter(ImageFilter.MaxFilter(3)).resize((width, height), Image.Resampling.NEAREST)
        changed = ImageChops.subtract(_difference(self, now), moving)
        changed.paste(0, (0, 0, width, round(height * _TOP_BAR)))
        for run in re.finditer(b"\1+", bytes(changed.getprojection()[0])):
            if len(run[0]) <= height * _SCROLL_BAR:
                changed.paste(0, (run.start(), 0, run.end(), height))
        left, top, right, bottom = changed.getbbox() or (0, 0, 0, 0)
        return max(right - left, bottom - top) <= height * _CURSOR


def _difference(one: MaskedFrame, other: MaskedFrame) -> Image.Image:
    difference = ImageChops.difference(one.frame, other.frame).convert("L").point(_STRONG)
    for area in (*one.masked, *other.masked):
        difference.paste(0, area.grown(_SHADOW_PX).box_in(Rect(0, 0, *difference.size)))
    return difference
