"""Finds a target again after a yes, and tells whether it is still the one that was asked about."""

import asyncio
import contextlib

from PIL import ImageChops

from safety.actions import InputAction
from safety.approval.subject import QuestionSubject, Snapshot
from safety.approval.target_fingerprint import TargetFingerprint, is_not_answering, take_fingerprint
from safety.desktop.elements import Selection
from safety.geometry import Rect
from safety.guard.evidence.target_finder import TargetFinder
from safety.guard.screen_observer import ScreenObserver
from safety.policy.concerns import Concern
from safety.policy.target import Target
from safety.session.context import SessionContext
from safety.view.screen_capturer import NotRunningError

_POLL_S = 0.05
_MENU_WAIT_S = 0.6  # a menu is expected to have closed
_CATCH_UP_S = 3  # for a program that has just got the focus back
_BUSY_WAIT_S = 10  # for one that does not answer at all
_VISIBLE_CHANGE = [255 * (level >= 32) for level in range(256)]  # a control under the pointer is tinted by less
_CARET_PX = 2
_FOCUS_RING_PX = 6
_SHADOW_PX = 24


class TargetChecker:
    """Takes fingerprints and snapshots of a question's target, and compares them after the answer."""

    def __init__(self, context: SessionContext, observer: ScreenObserver, finder: TargetFinder) -> None:
        self._context = context
        self._observer = observer
        self._finder = finder

    async def selection(self, concern: Concern | None, target: Target) -> Selection:
        is_about_files = concern and concern.kind in ("delete", "discard", "upload", "send")
        return await self._finder.selection(target.spot) if is_about_files else Selection()

    def fingerprint(self, target: Target, concern: Concern | None, selected: Selection) -> TargetFingerprint:
        now = asyncio.get_running_loop().time()
        return take_fingerprint(target, concern, selected, self._context.inspector.focused_id(), now)

    async def snapshot(self) -> Snapshot:
        """Raises NotRunningError."""
        pixels = await self._observer.masked_frame()
        return Snapshot(pixels, [layer.rect for layer in self._context.inspector.layers() if layer.window.is_menu])

    async def find_again(
        self, part: InputAction, asked: Target, subject: QuestionSubject
    ) -> tuple[Target, TargetFingerprint | None]:
        """Returns what is there now, with its fingerprint if it is the same target. Waits for a slow program."""
        points = [spot.point for spot in asked.under_pointer if spot.point]
        clock = asyncio.get_running_loop().time
        began = None
        while True:
            await self._context.wait_until_running()
            with contextlib.suppress(NotRunningError):
                found = await self._finder.find(part, points)
                fingerprint = self.fingerprint(found, subject.concern, await self.selection(subject.concern, found))
                if subject.fingerprint.matches(fingerprint) or await self.is_rebuilt(subject, found, fingerprint):
                    return found, fingerprint
                began = began or clock()
                patience_s = _BUSY_WAIT_S if is_not_answering(found) else _CATCH_UP_S
                if clock() - began >= (_MENU_WAIT_S if asked.spot.in_menu else patience_s):
                    return found, None
            await asyncio.sleep(_POLL_S)

    async def is_rebuilt(self, subject: QuestionSubject, found: Target, fingerprint: TargetFingerprint) -> bool:
        """Whether only the ids are new: the words, the places and the window's pixels are the same."""
        if not subject.fingerprint.matches_but_for_ids(fingerprint):
            return False
        return _look_alike(subject.snapshot, await self.snapshot(), found, self._context.config.monitor.rect)


def _look_alike(before: Snapshot, after: Snapshot, target: Target, monitor: Rect) -> bool:
    changed = ImageChops.difference(before.pixels.frame, after.pixels.frame).convert("L").point(_VISIBLE_CHANGE)
    for area in (*before.pixels.masked, *after.pixels.masked):
        changed.paste(0, (area.left, area.top, area.right, area.bottom))
    ignored = [popup.grown(_SHADOW_PX) for popup in (*before.popups, *after.popups)]
    for spot in target.spots:
        if spot.element.role in ("button", "link") and spot.element.rect:
            ignored.append(spot.element.rect.grown(_FOCUS_RING_PX))
    for area in ignored:
        changed.paste(0, area.box_in(monitor))
    boxes = [changed.crop((spot.window.rect or monitor).box_in(monitor)).getbbox() for spot in target.spots]
    return all(right - left <= _CARET_PX for left, _, right, _ in filter(None, boxes))
