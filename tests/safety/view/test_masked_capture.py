"""A frame is used again only while its pixels and its masks are the same."""

import asyncio
from types import SimpleNamespace

from PIL import Image

from safety.geometry import Rect
from safety.view.masked_capture import MaskedCapture

MONITOR = Rect(0, 0, 40, 20)
CORNER = Rect(0, 0, 10, 10)
BLACK = (0, 0, 0)
RED = (255, 0, 0)
WHITE = (255, 255, 255)


class StillScreen:
    is_slow = False
    omits_own_windows = False
    covered_windows = None

    def __init__(self):
        self.changes = []

    def grab(self, rect):
        return Image.new("RGB", rect[2:], WHITE)

    def grab_changes(self, ignored, *, trusts_reports):
        return list(self.changes)

    def is_drawn_on(self):
        return False


def test_masks_come_and_go_on_a_screen_that_stays_the_same():
    private = []
    own = []
    masks = SimpleNamespace(private=lambda _: private, own=lambda: own, covered=[], other_windows=list)
    capture = MaskedCapture(MONITOR, StillScreen(), masks)
    first = asyncio.run(capture.grab())
    assert asyncio.run(capture.grab()) is first
    for areas in (private, own):
        areas.append(CORNER)
        assert asyncio.run(capture.grab()).getpixel((5, 5)) == BLACK
        areas.clear()
        assert asyncio.run(capture.grab()).getpixel((5, 5)) == WHITE
    assert first.getpixel((5, 5)) == WHITE


def test_a_change_under_a_mask_stays_black_and_leaves_the_earlier_frame_alone():
    masks = SimpleNamespace(private=lambda _: [CORNER], own=list, covered=[], other_windows=list)
    capture = MaskedCapture(MONITOR, screen := StillScreen(), masks)
    first = asyncio.run(capture.grab())
    screen.changes = [(Rect(5, 5, 10, 10), Image.new("RGB", (10, 10), RED))]
    second = asyncio.run(capture.grab())
    assert [second.getpixel(point) for point in ((7, 7), (12, 12), (30, 12))] == [BLACK, RED, WHITE]
    assert first.getpixel((12, 12)) == WHITE
    assert capture.history.painted_between(first, second) == [(5, 5, 15, 15)]
