"""The changes that a capture reports add up to the screen, whether or not the X server tells of them."""

import contextlib
import random

import pytest
from Xlib import X

from safety.desktop.x11.capture import X11Capture
from safety.desktop.x11.connection import DAMAGE, Connection
from safety.desktop.x11.damage import DamageTracker
from safety.geometry import Rect
from tests.support.waiting import wait_for

pytestmark = pytest.mark.small_screen

MONITOR = Rect(100, 50, 800, 600)


class Canvas:
    """A window over the whole screen, with a picture of the monitor that is kept up by changes alone."""

    def __init__(self, x, capture):
        self._x = x
        self._window = x.screen().root.create_window(
            0, 0, 1024, 768, 0, X.CopyFromParent, override_redirect=True, background_pixel=0
        )
        self._window.map()
        x.sync()
        self.capture = capture
        self.picture = capture.grab(MONITOR)
        self.update()

    def draw(self, area, colour=0xFF8000):
        self._window.fill_rectangle(self._window.create_gc(foreground=colour), *area)
        self._x.sync()

    def update(self, ignored=(), *, trusts_reports=False):
        changes = self.capture.grab_changes(ignored, trusts_reports=trusts_reports)
        for area, pixels in changes:
            self.picture.paste(pixels, area.box_in(MONITOR))
        return [area for area, _ in changes]


@pytest.fixture
def open_canvas(screen, human):
    with contextlib.closing(X11Capture(screen.env["DISPLAY"])) as capture:
        yield lambda: Canvas(human.x, capture)


@pytest.mark.parametrize("has_damage", [True, False], ids=["reported", "without the extension"])
def test_the_changes_add_up_to_the_screen(screen, open_canvas, monkeypatch, has_damage):
    monkeypatch.setattr(Connection, "has", lambda _, extension: has_damage or extension != DAMAGE)
    canvas = open_canvas()
    chance = random.Random(1)
    with contextlib.closing(X11Capture(screen.env["DISPLAY"])) as witness:
        for count in (1, 1, 2, 2, 3, 5, 40) * 3:
            for _ in range(count):
                size = chance.choice((3, 60, 900))
                area = (chance.randrange(900), chance.randrange(700), chance.randint(1, size), chance.randint(1, size))
                canvas.draw(area, chance.randrange(1 << 24))
            canvas.update(trusts_reports=True)
            assert canvas.picture.tobytes() == witness.grab(MONITOR).tobytes()
    assert (canvas.capture.is_drawn_on() is not None) is has_damage


def test_only_what_differs_outside_the_ignored_areas_is_a_change(open_canvas):
    canvas = open_canvas()
    bar = Rect(200, 100, 300, 40)
    wait_for(lambda: not canvas.update() and not canvas.capture.is_drawn_on(), "the screen to be still")
    canvas.draw(bar)
    canvas.draw((0, 0, 100, 700))  # on another monitor
    canvas.draw((300, 300, 200, 200), colour=0)  # as it was
    wait_for(canvas.capture.is_drawn_on, "the server to tell of the drawing")
    assert canvas.update([bar]) == []
    canvas.draw((300, 400, 20, 10))
    assert canvas.update([bar]) == [Rect(300, 400, 20, 10)]


def test_a_server_that_keeps_drawing_to_itself_is_found_out_and_not_trusted_again(open_canvas, monkeypatch):
    canvas = open_canvas()
    monkeypatch.setattr(DamageTracker, "take", lambda _: [])
    canvas.draw((300, 400, 20, 10))
    assert canvas.update()
    assert canvas.capture.is_drawn_on() is None
    canvas.draw((300, 400, 20, 10), colour=0x0000FF)
    canvas.update(trusts_reports=True)
    assert canvas.picture.getpixel((205, 355)) == (0, 0, 255)
