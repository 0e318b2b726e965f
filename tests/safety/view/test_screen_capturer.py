"""The picture after an input shows what the screen does, also where the desktop does not report all drawing."""

import contextlib
import io
from types import SimpleNamespace

import pytest
from PIL import Image

from safety.geometry import Rect, Size
from safety.view.reaction import ExpectedReaction
from safety.view.screen_capturer import ScreenCapturer
from tests.support.virtual_time import VirtualTimeLoop

MONITOR = Rect(0, 0, 300, 100)
BUTTON = Rect(0, 0, 40, 20)
REPORTED = Rect(50, 0, 100, 100)
UNREPORTED = Rect(200, 0, 100, 100)
NO_MASKS = SimpleNamespace(private=lambda _: [], own=list, covered=[], other_windows=lambda *_: [], is_lingering=False)


class PartlyReportingScreen:
    is_slow = False
    omits_own_windows = False
    covered_windows = None

    def __init__(self):
        self.unread = []

    def grab(self, rect):
        return Image.new("RGB", rect[2:])

    def grab_changes(self, ignored, *, trusts_reports):
        read = [area for area in self.unread if area != UNREPORTED or not trusts_reports]
        self.unread = [area for area in self.unread if area not in read]
        return [(area, Image.new("RGB", area[2:], "white")) for area in read]

    def is_drawn_on(self):
        return REPORTED in self.unread


@pytest.fixture
def loop():
    with contextlib.closing(VirtualTimeLoop()) as loop:
        yield loop


def capturer_of(screen):
    async def may_look():
        return True

    return ScreenCapturer(SimpleNamespace(monitor=MONITOR, size=Size(*MONITOR[2:])), screen, NO_MASKS, may_look)


@pytest.mark.parametrize(
    "drawn_at",
    [{REPORTED: 0.01, UNREPORTED: 0.01}, {REPORTED: 0.01, UNREPORTED: 0.035}, {UNREPORTED: 0.02}, {UNREPORTED: 0.4}],
)
def test_drawing_that_is_not_reported_is_in_the_picture(loop, drawn_at):
    capturer = capturer_of(screen := PartlyReportingScreen())
    loop.run_until_complete(capturer.capture_now())
    for area, delay in drawn_at.items():
        loop.call_later(delay, lambda area=area: screen.unread.append(area))
    picture = loop.run_until_complete(capturer.after_input(ExpectedReaction(BUTTON)))
    assert min(Image.open(io.BytesIO(picture.data)).getpixel(UNREPORTED.centre)) > 250


@pytest.mark.parametrize(("area", "is_new"), [(Rect(294, 0, 6, 100), False), (Rect(60, 40, 2, 12), True)])
def test_the_picture_before_an_input_is_new_for_a_thin_letter_but_not_for_a_scroll_bar(loop, area, is_new):
    capturer = capturer_of(screen := PartlyReportingScreen())
    first = loop.run_until_complete(capturer.capture_now())
    screen.unread.append(area)
    assert (loop.run_until_complete(capturer.capture_now()) is not first) is is_new
