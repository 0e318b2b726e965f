"""A click and then a settled screenshot: from the model's reply to its next request."""

from tests.benchmarks.rig import FOUR_K, FULL_HD, median_ms, rig
from tests.benchmarks.stage import Stage
from tests.support.claude import LOOK, do

ROUNDS = 40


def _at(size, *, fills_screen):
    with rig(size) as bench:
        stage = Stage(bench.screen)
        shown = []
        stage.ask(fills_screen=fills_screen)
        bench.claude.on_request = lambda received: shown.append(received.image_bytes and received.image)
        bench.session(*[[do("left_click", stage.at("next")), LOOK]] * ROUNDS)
        assert all(stage.shows_whole(page, shown[page + 1]) for page in range(1, ROUNDS + 1)), "one came too early"
        ours = median_ms(bench.claude.gaps[1:])
        theirs = median_ms(bench.baseline("step", [stage.at("next")], ROUNDS))
        assert stage.ask()["page"] == 2 * ROUNDS
    words = f"Step at {size[1]}p, {'most of the screen' if fills_screen else 'a panel'} changes"
    return f"{words}: {ours:.0f} ms, {ours / theirs:.2f} times {theirs:.0f} ms", ours <= 1.5 * theirs


def measure():
    return (_at(size, fills_screen=fills) for fills in (False, True) for size in (FULL_HD, FOUR_K))
