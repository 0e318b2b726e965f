"""Grabs the shared monitor, and blacks out what the agent may not see."""

import asyncio
from collections.abc import Collection
from typing import NamedTuple, Protocol, runtime_checkable

from PIL import Image

from safety.desktop.protocols import Capture, CoveredPart, Layer
from safety.geometry import Rect
from safety.view.frame_history import FrameHistory
from safety.view.masks import Masks


@runtime_checkable
class ComparingCapture(Protocol):
    """A capture that can find what has changed in less time than it takes to make a whole image."""

    def grab_changes(self, ignored: Collection[Rect], *, trusts_reports: bool) -> list[tuple[Rect, Image.Image]]:
        """The parts to paint over the last grab, in this order, to make it current outside the ignored areas.

        With `trusts_reports`, only those pixels are read that the desktop reports as drawn.
        """

    def is_drawn_on(self) -> bool | None:
        """Whether any program has drawn since the last grab. It costs next to nothing. None if that is not known."""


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
        self.history = FrameHistory()
        self.windows: list[Layer] = []  # all but Handrail's, just before the latest frame

    def is_drawn_on(self) -> bool | None:
        """Whether any program has drawn since the last grab. None if only another grab can tell."""
        return self._comparing.is_drawn_on() if self._comparing and self._last else None

    async def grab(self, *, trusts_reports: bool = False) -> Image.Image:
        """The masks are taken before and after the pixels, in case a window moves in between."""
        monitor = self._monitor
        capture = self._capture
        now = asyncio.get_running_loop().time()
        before = self._masking(now)
        self.windows = self._masks.other_windows()
        last = self._last
        self._last = None
        painted = None
        if self._comparing and last and last.masking == before:
            changes = self._comparing.grab_changes(before.own, trusts_reports=trusts_reports)
            under_bar = self._under_bar(before)
            if not changes and under_bar == last.under_bar:
                self._last = last
                return last.frame
            frame = last.frame.copy()
            for area, pixels in changes:
                frame.paste(pixels, area.box_in(monitor))
            changes += [] if under_bar == last.under_bar else [*under_bar, *last.under_bar]
            painted = [area.within(monitor).box_in(monitor) for area, _ in changes]
        else:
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
        self.history.add(frame, painted if after == before else None)
        return frame

    def _masking(self, now: float) -> _Masking:
        return _Masking(frozenset(self._masks.private(now)), frozenset(self._masks.own()), self._masks.covered)

    def _under_bar(self, masking: _Masking) -> list[tuple[Rect, Image.Image]]:
        covered_windows = self._capture.covered_windows
        return covered_windows.read(masking.covered) if covered_windows else []
