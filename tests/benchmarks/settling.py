"""Whether a screenshot shows what the click led to, and how long it took."""

import io
import time

from PIL import Image

from safety.view.settling import GIVE_UP_S
from tests.benchmarks.rig import median_ms, rig
from tests.benchmarks.stage import Stage

_EASINGS = ("Linear", "InOutQuad", "InCubic", "OutCubic")
# How each page comes, and how many may be too early.
CASES = {
    "Appears after 0 to 400 ms": ([{"delay_ms": delay} for delay in range(0, 401, 10)], 0),
    "Fades in for 1.5 s": ([{"fade_ms": 1500, "easing": easing} for easing in _EASINGS] * 2, 0),
    "Slides in for 1.5 s": ([{"slide_ms": 1500, "easing": easing} for easing in _EASINGS] * 2, 0),
    "Appears at once": ([{"delay_ms": 0}] * 20, 0),
    "Appears at once, beside a blinking caret": ([{"caret": True}] * 20, 0),
    "Appears at once, beside a video": ([{"video": True}] * 20, 0),
    "Appears 0 to 400 ms after a change elsewhere": (
        [{"delay_ms": delay, "stirs_aside": True} for delay in range(0, 401, 20)],
        2,
    ),
}


def measure():
    with rig() as bench:
        stage = Stage(bench.screen)
        plain = 0
        with bench.scripted_agent() as agent:
            agent.look()
            agent.do("left_click", stage.at("text"))
            for name, (manners, most_early) in CASES.items():
                trials = [_trial(agent, stage, manner) for manner in manners]
                early = sum(not is_whole for is_whole, _ in trials)
                took = median_ms(seconds for _, seconds in trials)
                plain = took if name == "Appears at once" else plain
                most = 1.3 * plain if "caret" in name else 2 * plain if "video" in name else GIVE_UP_S * 1000
                is_met = early <= most_early and took <= most
                yield f"{name}: {early} of {len(trials)} too early, {took:.0f} ms", is_met


def _trial(agent, stage, manner):
    page = stage.ask(**manner)["page"] + 1
    began = time.monotonic()
    agent.do("left_click", stage.at("next"))
    picture = agent.look()
    seconds = time.monotonic() - began
    is_whole = stage.shows_whole(page, Image.open(io.BytesIO(picture.data)))
    while not stage.shows_whole(page, Image.open(io.BytesIO(picture.data))):  # or it would spoil the next trial
        picture = agent.look()
    return is_whole, seconds
