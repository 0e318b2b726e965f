"""Takes pictures of the shared monitor."""

import asyncio
import io
from collections.abc import Awaitable, Callable

from PIL import Image, ImageChops

from safety.desktop.protocols import Capture
from safety.geometry import Point, Rect, Size
from safety.view.masks import Masks
from safety.view.picture import Picture
from safety.view.viewport import Viewport

QUIET_S = 0.1
QUIET_AFTER_MOTION_S = 0.25  # an animation on a busy computer drops frames
REACTION_S = 0.45
GIVE_UP_S = 2.5  # a video never settles
_POLL_S = 0.015
_CARET = Size(4, 64)
_CONTROL = Size(100, 32)  # how far a clicked control reaches from the pointer
_JPEG_QUALITY = 80


class Disturbed(Exception):
    """The session is not running, so nothing may be captured."""


class Camera:
    def __init__(
        self, viewport: Viewport, capture: Capture, masks: Masks, may_look: Callable[[], Awaitable[bool]]
    ) -> None:
        self._viewport, self._capture, self._masks, self._may_look = viewport, capture, masks, may_look
        self._frame: Image.Image | None = None
        self._picture: Picture | None = None
        self._settled_at = float("-inf")
        self.scene = 0  # rises whenever a kept picture shows more of a change than a caret's

    async def glance(self) -> Picture:
        """The screen as it is, settled or not."""
        return self._keep(await self._grab())

    async def look(self) -> Picture:
        return self._keep(await self._steady_frame())

    async def after_input(self, pointer: Point | None) -> Picture:
        """Programs often react late. So neither no change yet, nor a button lighting up, means that it is over."""
        before, control = self._frame, None
        if pointer:
            monitor = self._viewport.monitor
            x, y = pointer.x - monitor.left, pointer.y - monitor.top
            control = (x - _CONTROL.width, y - _CONTROL.height, x + _CONTROL.width, y + _CONTROL.height)
        frame = await self._settle(await self._grab(), lambda now: before is None or _differs(before, now, control))
        return self._keep(frame)

    async def zoom(self, region: Rect) -> Picture:
        return _encode(await self.pixels(region), self._viewport.fitted(region))

    async def close_up(self, region: Rect) -> Picture:
        """Never enlarged."""
        return _encode(await self.pixels(region), min(self._viewport.fitted(region), Size(region.width, region.height)))

    async def pixels(self, region: Rect) -> Image.Image:
        return (await self._steady_frame()).crop(region.box_in(self._viewport.monitor))

    async def _steady_frame(self) -> Image.Image:
        frame = await self._grab()
        if asyncio.get_running_loop().time() - self._settled_at < QUIET_S:
            return frame
        return await self._settle(frame, has_reacted=lambda _: True)

    async def _settle(self, frame: Image.Image, has_reacted: Callable[[Image.Image], bool]) -> Image.Image:
        clock = asyncio.get_running_loop().time
        began = grabbed = clock()
        reference, changes, quiet_at, reacted = frame, 0, began + QUIET_S, has_reacted(frame)
        while grabbed < min(max(quiet_at, 0 if reacted else began + REACTION_S), began + GIVE_UP_S):
            await asyncio.sleep(_POLL_S)
            grabbed, frame = clock(), await self._grab()
            if _differs(reference, frame):
                reference, changes, reacted = frame, changes + 1, reacted or has_reacted(frame)
                quiet_at = clock() + (QUIET_AFTER_MOTION_S if changes > 1 else QUIET_S)
            if self._masks.is_lingering:
                quiet_at = max(quiet_at, clock() + QUIET_S)
        self._settled_at = clock()
        return frame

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
        if self._picture is None or self._frame is None or ImageChops.difference(self._frame, frame).getbbox():
            self._picture = _encode(frame, self._viewport.size)
            self.scene += self._frame is None or _differs(self._frame, frame)
        self._frame = frame
        return self._picture


def _differs(one: Image.Image, other: Image.Image, but_for: tuple[int, int, int, int] | None = None) -> bool:
    difference = ImageChops.difference(one, other)
    if but_for:
        difference.paste(0, but_for)
    box = difference.getbbox()
    return box is not None and (box[2] - box[0] > _CARET.width or box[3] - box[1] > _CARET.height)


def _encode(image: Image.Image, size: Size) -> Picture:
    output = io.BytesIO()
    image.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.25).save(output, "JPEG", quality=_JPEG_QUALITY)
    return Picture(output.getvalue(), size)
