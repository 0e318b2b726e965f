"""Takes pictures of the shared monitor."""

import asyncio
import io
from collections.abc import Awaitable, Callable

from PIL import Image

from safety.desktop.protocols import Capture
from safety.geometry import Rect, Size
from safety.view.masks import Masks
from safety.view.picture import Picture
from safety.view.settling import Box, Change, Settling
from safety.view.viewport import Viewport

_POLL_S, _FIRST_POLL_S = 0.015, 0.003
_STAYS_SETTLED_S = 0.1
_JPEG_QUALITY = 80


class Disturbed(Exception):
    """The session is not running, so nothing may be captured."""


class Camera:
    def __init__(
        self, viewport: Viewport, capture: Capture, masks: Masks, may_look: Callable[[], Awaitable[bool]]
    ) -> None:
        self._viewport, self._capture, self._masks, self._may_look = viewport, capture, masks, may_look
        self._frame: Image.Image | None = None
        self._kept: Picture | None = None
        self._encoded: tuple[Image.Image, Picture] | None = None
        self._settled_at = float("-inf")
        self.scene = 0  # rises whenever a kept picture shows more of a change than a caret's

    async def glance(self) -> Picture:
        """The screen as it is, settled or not."""
        return self._keep(await self._grab())

    async def look(self) -> Picture:
        return self._keep(await self._steady_frame())

    async def after_input(self, control: Rect | None) -> Picture:
        """`control` is what was clicked."""
        box = control.box_in(self._viewport.monitor) if control else None
        return self._keep(await self._settle(self._frame or await self._grab(), expects_reaction=True, control=box))

    async def zoom(self, region: Rect) -> Picture:
        return _encode(await self.pixels(region), self._viewport.fitted(region))

    async def close_up(self, region: Rect) -> Picture:
        """Never enlarged."""
        return _encode(await self.pixels(region), min(self._viewport.fitted(region), Size(region.width, region.height)))

    async def pixels(self, region: Rect) -> Image.Image:
        return (await self._steady_frame()).crop(region.box_in(self._viewport.monitor))

    async def _steady_frame(self) -> Image.Image:
        frame = await self._grab()
        if asyncio.get_running_loop().time() - self._settled_at < _STAYS_SETTLED_S:
            return frame
        return await self._settle(frame, expects_reaction=False)

    async def _settle(self, before: Image.Image, *, expects_reaction: bool, control: Box | None = None) -> Image.Image:
        clock = asyncio.get_running_loop().time
        began = clock()
        settling = Settling(before, began, expects_reaction=expects_reaction, control=control)
        while True:
            grabbed, frame = clock(), await self._grab()
            is_probably_last = settling.see(frame, grabbed)
            if self._masks.is_lingering:
                settling.prolong(grabbed)
            if grabbed >= settling.ends_at:
                self._settled_at = clock()
                return frame
            if is_probably_last:
                self._picture_of(frame)  # in time that has to pass anyway
            rest = settling.ends_at - clock()
            await asyncio.sleep(
                rest if is_probably_last else min(rest, _POLL_S, max(_FIRST_POLL_S, (clock() - began) / 4))
            )

    async def _grab(self) -> Image.Image:
        if not await self._may_look():
            raise Disturbed
        monitor = self._viewport.monitor
        # Before and after, in case a window moves in between.
        now = asyncio.get_running_loop().time()
        areas = self._masks.areas(now)
        frame = self._capture.grab(monitor)
        for area in {*areas, *self._masks.areas(now)}:
            frame.paste(0, area.box_in(monitor))
        # The person may have begun, or the screen been locked, while the pixels were read.
        if not await self._may_look():
            raise Disturbed
        return frame

    def _keep(self, frame: Image.Image) -> Picture:
        picture = self._picture_of(frame)
        if picture is not self._kept:
            self.scene += self._frame is None or bool(Change(self._frame, frame))
        self._frame, self._kept = frame, picture
        return picture

    def _picture_of(self, frame: Image.Image) -> Picture:
        if not (self._encoded and Change(self._encoded[0], frame).is_nothing):
            self._encoded = frame, _encode(frame, self._viewport.size)
        return self._encoded[1]


def _encode(image: Image.Image, size: Size) -> Picture:
    output = io.BytesIO()
    image.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.25).save(output, "JPEG", quality=_JPEG_QUALITY)
    return Picture(output.getvalue(), size)
