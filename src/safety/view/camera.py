"""Takes pictures of the shared monitor."""

import asyncio
import io
from collections.abc import Awaitable, Callable

from PIL import Image, ImageChops

from safety.desktop.protocols import Capture, Inspector
from safety.geometry import Rect, Size
from safety.view.picture import Picture
from safety.view.viewport import Viewport

QUIET_S = 0.1
QUIET_AFTER_MOTION_S = 0.25  # an animation on a busy computer drops frames
FIRST_CHANGE_S = 0.45
GIVE_UP_S = 2.5  # a video never settles
_POLL_S = 0.015
_CARET = Size(4, 64)
_JPEG_QUALITY = 80


class Disturbed(Exception):
    """The session is not running, so nothing may be captured."""


class Camera:
    def __init__(
        self, viewport: Viewport, capture: Capture, inspector: Inspector, may_look: Callable[[], Awaitable[bool]]
    ) -> None:
        self._viewport, self._capture, self._inspector, self._may_look = viewport, capture, inspector, may_look
        self._frame: Image.Image | None = None
        self._picture: Picture | None = None
        self._settled_at = float("-inf")

    async def glance(self) -> Picture:
        """The screen as it is, settled or not."""
        return self._keep(await self._grab())

    async def look(self) -> Picture:
        return self._keep(await self._steady_frame())

    async def after_input(self) -> Picture:
        """Programs often react late, so no change yet does not mean that there will be none."""
        return self._keep(await self._settle(await self._grab(), unchanged_since=self._frame))

    async def zoom(self, region: Rect) -> Picture:
        monitor = self._viewport.monitor
        left, top = region.left - monitor.left, region.top - monitor.top
        part = (await self._steady_frame()).crop((left, top, left + region.width, top + region.height))
        return _encode(part, self._viewport.fitted(region))

    async def _steady_frame(self) -> Image.Image:
        frame = await self._grab()
        if asyncio.get_running_loop().time() - self._settled_at < QUIET_S:
            return frame
        return await self._settle(frame, unchanged_since=None)

    async def _settle(self, frame: Image.Image, unchanged_since: Image.Image | None) -> Image.Image:
        clock = asyncio.get_running_loop().time
        began, reference, changes = clock(), frame, 0
        awaits_change = unchanged_since is not None and not _differs(unchanged_since, frame)
        quiet_at = began + (FIRST_CHANGE_S if awaits_change else QUIET_S)
        grabbed = began
        while grabbed < min(quiet_at, began + GIVE_UP_S):
            await asyncio.sleep(_POLL_S)
            grabbed, frame = clock(), await self._grab()
            if _differs(reference, frame):
                reference, changes = frame, changes + 1
                quiet_at = clock() + (QUIET_AFTER_MOTION_S if changes > 1 else QUIET_S)
        self._settled_at = clock()
        return frame

    async def _grab(self) -> Image.Image:
        if not await self._may_look():
            raise Disturbed
        monitor = self._viewport.monitor
        # Before and after, in case one of our windows moves in between.
        areas = self._inspector.own_areas()
        frame = self._capture.grab(monitor)
        for area in {*areas, *self._inspector.own_areas()}:
            left, top = area.left - monitor.left, area.top - monitor.top
            frame.paste(0, (left, top, left + area.width, top + area.height))
        # The person may have begun, or the screen been locked, while the pixels were read.
        if not await self._may_look():
            raise Disturbed
        return frame

    def _keep(self, frame: Image.Image) -> Picture:
        if self._picture is None or self._frame is None or ImageChops.difference(self._frame, frame).getbbox():
            self._picture = _encode(frame, self._viewport.size)
        self._frame = frame
        return self._picture


def _differs(one: Image.Image, other: Image.Image) -> bool:
    box = ImageChops.difference(one, other).getbbox()
    return box is not None and (box[2] - box[0] > _CARET.width or box[3] - box[1] > _CARET.height)


def _encode(image: Image.Image, size: Size) -> Picture:
    output = io.BytesIO()
    image.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.25).save(output, "JPEG", quality=_JPEG_QUALITY)
    return Picture(output.getvalue(), size)
