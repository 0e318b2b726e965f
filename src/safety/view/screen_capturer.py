"""Takes pictures of the shared monitor."""

import asyncio
from collections.abc import Awaitable, Callable

from PIL import Image

from safety.desktop.protocols import Capture
from safety.geometry import Box, Rect, Size
from safety.view.cells import Cells, with_margin
from safety.view.frames import Change, Comparer, Encoder, encode
from safety.view.masked_capture import MaskedCapture
from safety.view.masks import Masks
from safety.view.noise import Noise
from safety.view.picture import Picture
from safety.view.reaction import ExpectedReaction
from safety.view.settling import PROMPT_S, Settling
from safety.view.viewport import Viewport

_POLL_S = 0.015
_FIRST_POLL_S = 0.003
_DRAWING_POLL_S = 0.001
_ENCODING_S = 0.06  # for a whole screen
_CHECKING_S = 0.008  # to compare all of its pixels
_STAYS_CHECKED_S = 0.025
_STAYS_CURRENT_S = 0.06  # long enough to read the focus and record the outcome
_STAYS_SETTLED_S = 0.1
_WATCH_POLL_S = 0.1
_LEAST_ANSWER_CELLS = 24  # more than a line of status or a spinner takes


class NotRunningError(Exception):
    """The session is paused or waits for an answer, so nothing may be captured or injected."""


class ScreenCapturer:
    """Captures the shared monitor with its masks, only while the session runs, and waits for it to settle."""

    def __init__(
        self, viewport: Viewport, capture: Capture, masks: Masks, may_look: Callable[[], Awaitable[bool]]
    ) -> None:
        self._viewport = viewport
        self._capture = capture
        self._masked_capture = MaskedCapture(viewport.monitor, capture, masks)
        self._noise = Noise()
        self._masks = masks
        self._may_look = may_look
        self._frame: Image.Image | None = None
        self._last_control: list[Box] = []
        self._kept: Picture | None = None
        self._compare = Comparer(self._masked_capture.history)
        self._encoder = Encoder(viewport.size, self._compare)
        self._latest = Image.new("RGB", viewport.monitor[2:])
        self._last_grabbed: Image.Image | None = None
        self._settled_at = float("-inf")
        self._current_until = float("-inf")  # the frame that an action settled on is reused until then
        self._changed: Cells = frozenset()

    def take_changes(self) -> Cells:
        """Where the pictures kept since the last call differ."""
        changed = self._changed
        self._changed = frozenset()
        return changed

    async def watch_for_noise(self, seconds: float) -> Cells:
        """Where the screen changes by itself."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + seconds
        cells: Cells = frozenset()
        before = await self._grab()
        while clock() < deadline:
            await asyncio.sleep(_WATCH_POLL_S)
            frame = await self._grab()
            cells |= self._compare(before, frame).cells
            before = frame
        return with_margin(cells)

    async def capture_now(self) -> Picture:
        """The screen as it is, settled or not. Input follows, so no frame before this is current any more.

        A scroll bar that has faded since the last picture is not worth storing another.
        """
        self._settled_at = float("-inf")
        self._current_until = float("-inf")
        frame = await self._grab(is_before_input=True, trusts_reports=True)
        if self._frame and self._kept and self._compare(self._frame, frame).is_only_in_scroll_bars:
            return self._kept
        return self._keep(frame)

    async def capture_settled(self) -> Picture:
        return self._keep(await self._steady_frame())

    async def after_input(self, reaction: ExpectedReaction) -> Picture:
        monitor = self._viewport.monitor
        controls = [reaction.control.box_in(monitor), *self._last_control] if reaction.control else []
        self._last_control = controls[:1] or self._last_control
        before = self._frame or await self._grab()
        least_cells = _LEAST_ANSWER_CELLS if reaction.is_command else 0
        now = asyncio.get_running_loop().time()
        status = reaction.status_bar and reaction.status_bar.box_in(monitor)
        settling = Settling(now, expects_reaction=True, controls=controls, least_cells=least_cells, status_bar=status)
        frame = await self._settle(before, settling)
        while reaction.is_loading and not settling.is_out_of_time and await reaction.is_loading():
            settling.await_more(asyncio.get_running_loop().time())
            frame = await self._settle(frame, settling)
        self._current_until = self._settled_at + _STAYS_CURRENT_S
        return self._keep(frame)

    async def zoom(self, region: Rect) -> Picture:
        return encode(await self.pixels(region), self._viewport.fitted(region))

    async def close_up(self, region: Rect) -> Picture:
        """Never enlarged."""
        return encode(await self.pixels(region), min(self._viewport.fitted(region), Size(region.width, region.height)))

    async def pixels(self, region: Rect) -> Image.Image:
        return (await self._steady_frame()).crop(region.box_in(self._viewport.monitor))

    async def _steady_frame(self) -> Image.Image:
        now = asyncio.get_running_loop().time()
        # As for a screenshot that follows a click in one batch.
        if now < self._current_until and self._masks.other_windows(now) == self._masked_capture.windows:
            if not await self._may_look():
                raise NotRunningError
            return self._latest
        frame = await self._grab()
        if now - self._settled_at < _STAYS_SETTLED_S:
            return frame
        return await self._settle(frame, Settling(asyncio.get_running_loop().time(), expects_reaction=False))

    async def _settle(self, before: Image.Image, settling: Settling) -> Image.Image:
        clock = asyncio.get_running_loop().time
        began = clock()
        checked_at = float("-inf")
        covered = self._capture.covered_windows
        while True:
            windows = self._masked_capture.windows
            grabbed = clock()
            # The frame that ends the wait must not rest on the desktop's reports alone.
            is_check_due = grabbed >= max(settling.may_end_at - _CHECKING_S, checked_at + _STAYS_CHECKED_S)
            checked_at = grabbed if is_check_due else checked_at
            frame = await self._grab(trusts_reports=not is_check_due)
            change = self._compare(before, frame)
            is_probably_last = settling.see(self._noise.removed_from(change), grabbed)
            before = frame if change else before
            is_unpainted = windows != self._masked_capture.windows or bool(covered and covered.awaits_repaint)
            if self._masks.is_lingering or is_unpainted:
                settling.prolong(grabbed)
            if grabbed >= settling.ends_at:
                if settling.is_out_of_time:
                    self._noise.learn(settling.last_changes, grabbed)
                self._settled_at = clock()
                return frame
            if is_probably_last or grabbed >= settling.ends_at - _ENCODING_S:
                self._encoder.picture_of(frame)  # in time that has to pass anyway
            await self._await_next_look(settling, began, is_probably_last=is_probably_last)

    async def _await_next_look(self, settling: Settling, began: float, *, is_probably_last: bool) -> None:
        """Looking slows the program down, so where the desktop reports drawing, Handrail looks only after that."""
        clock = asyncio.get_running_loop().time
        if self._masked_capture.is_drawn_on() is None:
            rest = settling.ends_at - clock()
            poll_s = min(_POLL_S, max(_FIRST_POLL_S, (clock() - began) / 4))
            await asyncio.sleep(rest if is_probably_last else min(rest, poll_s))
            return
        work_ahead = (settling.ends_at - _ENCODING_S, settling.may_end_at - _CHECKING_S)
        due = min((moment for moment in work_ahead if moment > clock()), default=settling.ends_at)
        while (rest := due - clock()) > 0:
            await asyncio.sleep(min(rest, _DRAWING_POLL_S if clock() - began < PROMPT_S else _POLL_S))
            if self._masked_capture.is_drawn_on():
                return

    async def _grab(self, *, is_before_input: bool = False, trusts_reports: bool = False) -> Image.Image:
        if not await self._may_look():
            raise NotRunningError
        frame = await self._masked_capture.grab(trusts_reports=trusts_reports)
        change = Change()
        if frame is not self._last_grabbed:
            # The person may have begun, or the screen been locked, while the pixels were read.
            if not await self._may_look():
                raise NotRunningError
            self._last_grabbed = frame
            change = self._compare(self._latest, frame)
            self._masked_capture.history.narrow(frame, change.boxes)
        self._noise.follow(change, asyncio.get_running_loop().time(), is_before_input=is_before_input)
        # The same object for the same pixels, which spares every later comparison.
        self._latest = frame if change.boxes else self._latest
        return self._latest

    def _keep(self, frame: Image.Image) -> Picture:
        picture = self._encoder.picture_of(frame)
        if self._frame and picture is not self._kept:
            self._changed |= self._compare(self._frame, frame).cells
        self._frame = frame
        self._kept = picture
        return picture
