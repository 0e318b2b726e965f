"""Takes the pipeline's screenshots."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import TypeVar

from PIL import Image

from safety.desktop.protocols import Capture
from safety.geometry import Rect
from safety.guard.freshness import Freshness
from safety.interlock.messages import UserActivity
from safety.session.context import SessionContext
from safety.view.cells import Cells
from safety.view.masked_frame import MaskedFrame
from safety.view.masks import Masks
from safety.view.picture import Picture
from safety.view.reaction import ExpectedReaction
from safety.view.screen_capturer import NotRunningError, ScreenCapturer
from safety.view.viewport import Viewport

T = TypeVar("T")

_REPAINT_S = 0.1  # for the program that was covered
_MOTION_S = 0.4


class ScreenObserver:
    """Captures the screen while the session runs, and tells Freshness what the agent has seen."""

    def __init__(self, context: SessionContext, freshness: Freshness, capture: Capture) -> None:
        self._context = context
        self._freshness = freshness
        self.viewport = Viewport(context.config.monitor.rect, context.config.image_limits)
        self.masks = Masks(context.inspector, context.config.scope)
        self._capturer = ScreenCapturer(self.viewport, capture, self.masks, context.is_running)

    def take_changes(self) -> Cells:
        return self._capturer.take_changes()

    async def watch_for_noise(self, seconds: float) -> Cells:
        return await self._while_running(lambda: self._capturer.watch_for_noise(seconds))

    async def screenshot(self) -> Picture:
        picture = await self._while_running(self._capturer.capture_settled)
        self._freshness.looked(self._context.interlock.activity)
        return picture

    async def zoom(self, region: Rect) -> Picture:
        await self.make_room([region])
        return await self._while_running(lambda: self._capturer.zoom(region))

    async def capture_now(self) -> Picture:
        return await self._capturer.capture_now()

    async def pixels(self, region: Rect) -> Image.Image:
        return await self._capturer.pixels(region)

    async def close_up(self, region: Rect, outline: Rect | None) -> tuple[Picture, Rect | None]:
        """For the person. Returns the outline in the picture's pixels."""
        region = region.within(self.viewport.monitor)
        picture = await self._capturer.close_up(region)
        if outline:
            scale = picture.size.width / region.width
            left, top, _, _ = outline.box_in(region)
            outline = Rect(*(round(value * scale) for value in (left, top, outline.width, outline.height)))
        return picture, outline

    async def after_input(self, activity: UserActivity, reaction: ExpectedReaction | None = None) -> Picture | None:
        """`activity` is the one under which the input was judged. None if the person takes over."""
        with contextlib.suppress(NotRunningError):
            picture = await self._capturer.after_input(reaction or ExpectedReaction())
            self._accept_changes(activity)
            return picture
        return None

    async def masked_frame(self) -> MaskedFrame:
        monitor = self.viewport.monitor
        frame = await self._capturer.pixels(monitor)
        areas = self.masks.areas(asyncio.get_running_loop().time())
        return MaskedFrame(
            frame, [area._replace(left=area.left - monitor.left, top=area.top - monitor.top) for area in areas]
        )

    async def still_shows(self, earlier: MaskedFrame) -> bool:
        first = await self.masked_frame()
        if earlier.is_like(first, first):
            return True
        await asyncio.sleep(_MOTION_S)
        return earlier.is_like(await self.masked_frame(), first)

    def invalidate_plan(self) -> None:
        self._freshness.invalidate("The person may have used the computer.")

    async def wait(self, seconds: float, activity: UserActivity) -> None:
        is_fresh = not self._freshness.why_stale(activity)
        await asyncio.sleep(seconds)
        if is_fresh:
            self._accept_changes(activity)

    async def make_room(self, areas: list[Rect]) -> None:
        """Moves Handrail's windows off these areas. What stays in the way is refused as a target, and is black."""
        if areas and await self._context.ui.make_room(areas):
            await asyncio.sleep(_REPAINT_S)

    def _accept_changes(self, activity: UserActivity) -> None:
        if self._context.interlock.activity == activity:
            self._freshness.agent_changed_screen(activity)

    async def _while_running(self, take: Callable[[], Awaitable[T]]) -> T:
        while True:
            try:
                return await take()
            except NotRunningError:
                await self._context.wait_until_running()
