"""1,000 characters, from the model's reply to its next request, read back from the program."""

from tests.benchmarks.rig import median_ms, rig
from tests.benchmarks.stage import Stage
from tests.support.claude import do
from tests.support.waiting import wait_for

TEXT = ("Dear Ms Vane, thank you for order no. 4711; it ships on Friday (at last). " * 14)[:1000]
ROUNDS = 3


def measure():
    with rig() as bench:
        stage = Stage(bench.screen)
        bench.session([do("left_click", stage.at("text"))], *[[do("type", text=TEXT)]] * ROUNDS)
        assert stage.ask()["text"] == TEXT * ROUNDS
        ours = median_ms(bench.claude.gaps[2:])
        theirs = median_ms(bench.baseline("type", TEXT, 1))
        wait_for(lambda: len(stage.ask()["text"]) == len(TEXT) * (ROUNDS + 1), "the baseline's text")
    yield f"Typing: {ours:.0f} ms, {theirs / ours:.1f} times as fast as {theirs:.0f} ms", theirs >= 5 * ours
