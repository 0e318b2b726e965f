"""Grabs the shared monitor, and blacks out what the agent may not see."""

import asyncio
from collections.abc import Iterable
from typing import NamedTuple, Protocol, runtime_checkable

from PIL import Image

from safety.desktop.protocols import Capture, CoveredPart, Layer
from safety.geometry import Rect
from safety.view.masks import Masks


@runtime_checkable
class ComparingCapture(Protocol):
    """A capture that can look for a change in less time than it takes to make an image."""

    def grab_if_changed(self, rect: Rect, ignored: Iterable[Rect]) -> Image.Image | None:
        """None if the pixels outside the ignored areas are those of the last grab."""


class _Masking(NamedTuple):
    """The masks at one moment."""

    private: frozenset[Rect]
    own: frozenset[Rect]
    covered: list[CoveredPart]


class _Grabbed(NamedTuple):
    """A frame, with what was painted over it."""

    frame: Image.Image
    masking: _Masking
    under_bar: list[tuple[Rect, Image.Image]]


class MaskedCapture:
    """Makes masked frames. While nothing changes it may return the same one, so no caller may draw on a frame."""

    def __init__(self, monitor: Rect, capture: Capture, masks: Masks) -> None:
        self._monitor = monitor
        self._capture = capture
        self._comparing = capture if isinstance(capture, ComparingCapture) else None
        self._masks = masks
        self._last: _Grabbed | None = None
        self.windows: list[Layer] = []  # all but Handrail's, just before the latest frame

    async def grab(self) -> Image.Image:
        """The masks are taken before and after the pixels, in case a window moves in between."""
        monitor = self._monitor
        capture = self._capture
        now = asyncio.get_running_loop().time()
        before = self._masking(now)
        self.windows = self._masks.other_windows()
        last = self._last
        self._last = None
        frame = None
        if self._comparing and last and last.masking == before:
            frame = self._comparing.grab_if_changed(monitor, before.own)
            if frame is None and self._under_bar(before) == last.under_bar:
                self._last = last
                return last.frame
        if frame is None:
            frame = await asyncio.to_thread(capture.grab, monitor) if capture.is_slow else capture.grab(monitor)
        under_bar = self._under_bar(before)
        after = self._masking(now)
        if not capture.omits_own_windows:
            for area in before.own | after.own:
                frame.paste(0, area.box_in(monitor))
        if after.covered == before.covered:
            for area, pixels in under_bar:
                frame.paste(pixels, area.box_in(monitor))
        for area in before.private | after.private:
            frame.paste(0, area.box_in(monitor))
        if self._comparing and after == before:
            self._last = _Grabbed(frame, before, under_bar)
        return frame

    def _masking(self, now: float) -> _Masking:
        return _Masking(frozenset(self._masks.private(now)), frozenset(self._masks.own()), self._masks.covered)

    def _under_bar(self, masking: _Masking) -> list[tuple[Rect, Image.Image]]:
        covered_windows = self._capture.covered_windows
        return covered_windows.read(masking.covered) if covered_windows else []
