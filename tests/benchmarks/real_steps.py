"""A click and then a settled screenshot in Firefox, Calc and Thunar, with all evidence gathered and undo on."""

import itertools

from PIL import ImageChops

from tests.benchmarks.real_programs import open_calc, open_firefox, open_thunar, rig_with_programs
from tests.benchmarks.rig import median_ms
from tests.support.claude import LOOK, do

STEPS = 20
TURNS = 4  # of Handrail and then the baseline, so that a change in the machine's load reaches both
PROGRAMS = {"Firefox": open_firefox, "Calc": open_calc, "Thunar": open_thunar}
_CONTENT = (20, 170, 1300, 700)  # of a screenshot: below the button, the tool bars and the formula


def _shows_change(before, after):
    return ImageChops.difference(before, after).crop(_CONTENT).convert("L").getextrema()[1] > 64


def measure_in(name):
    with rig_with_programs() as (bench, desk):
        points = PROGRAMS[name](desk, bench.documents)()
        turns = [[do("left_click", point), LOOK] for point in itertools.islice(itertools.cycle(points), STEPS)]
        shown = []
        bench.claude.on_request = lambda received: received.image_bytes and shown.append(received.image)
        ours = []
        theirs = []
        for _ in range(TURNS):
            shown.clear()
            bench.claude.exchanges.clear()
            bench.session(*turns, protected_folders=[str(bench.documents)])
            assert all(itertools.starmap(_shows_change, itertools.pairwise(shown))), "one came too early"
            ours += bench.claude.gaps[1:]
            theirs += bench.baseline("step", points, STEPS)
    ratio = median_ms(ours) / median_ms(theirs)
    return f"Step in {name}: {median_ms(ours):.0f} ms, {ratio:.2f} times {median_ms(theirs):.0f} ms", ratio <= 1.3


def measure():
    return map(measure_in, PROGRAMS)
