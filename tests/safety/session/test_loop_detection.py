"""An action that changes nothing pauses by its fourth try, whatever else moves on the screen."""

import contextlib

import pytest
from PIL import Image

from safety.geometry import Monitor, Rect
from safety.session.state import PauseCause
from tests.support.simulated_agent import SimulatedAgent
from tests.support.simulated_desktop import SimulatedDesktop

SCREEN = Monitor(1, "screen", Rect(0, 0, 480, 320))
DIGIT = (20, 20, 32, 36)
PAGE = (0, 0, 200, 320)
VIDEO = (280, 0, 480, 200)
CLOCK = (440, 290, 452, 306)
BESIDE_THE_CLOCK = (368, 290, 380, 306)


class Page(SimulatedDesktop):
    def __init__(self, effect, noise, changes_a_second):
        super().__init__(self._count)
        self._effect = effect
        self._noise = noise
        self._rate = changes_a_second
        self.clicks = 0
        self.clock = lambda: 0

    def monitors(self):
        return (SCREEN,)

    def _count(self, effect):
        self.clicks += effect == "click"

    def grab(self, rect):
        image = Image.new("RGB", (rect.width, rect.height))
        for box, count in ((self._effect, self.clicks), (self._noise, int(self.clock() * self._rate))):
            if box:
                image.paste((count * 77 % 256,) * 3, box)
        return image


def clicks_until_paused(folder, effect=None, noise=None, changes_a_second=1, waver=0, thinking_s=0):
    page = Page(effect, noise, changes_a_second)
    with contextlib.closing(SimulatedAgent(folder, page, SCREEN)) as agent:
        page.clock = agent.loop.time
        for number in range(7):
            click = agent.begin("left_click", coordinate=[20 + waver * (number % 3), 20])
            while not click.done() and agent.status.pause_cause is not PauseCause.REPEATING:
                agent.loop.run_for(0.1)
            if not click.done():
                click.cancel()
                break
            agent.loop.run_for(thinking_s)
            agent.look()
    return page.clicks


@pytest.mark.parametrize(
    "scene",
    [
        {},
        {"waver": 3},
        {"noise": CLOCK},
        {"noise": CLOCK, "thinking_s": 1},
        {"noise": CLOCK, "changes_a_second": 0.3, "thinking_s": 0.5},
        {"noise": VIDEO, "changes_a_second": 10},
    ],
    ids=str,
)
def test_a_useless_click_pauses(scene, tmp_path):
    assert clicks_until_paused(tmp_path, **scene) == 3


@pytest.mark.parametrize("effect", [DIGIT, PAGE, BESIDE_THE_CLOCK])
@pytest.mark.parametrize("noise", [None, CLOCK])
def test_a_click_that_counts_or_pages_goes_on(effect, noise, tmp_path):
    assert clicks_until_paused(tmp_path, effect, noise, thinking_s=1) == 7
