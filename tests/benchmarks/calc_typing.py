"""Typing 20 cells in Calc, beside a loop that types a key every 10 ms. Both are timed until Calc has saved the last."""

import itertools
import time

from tests.benchmarks.real_programs import open_calc, rig_with_programs
from tests.benchmarks.rig import median_ms
from tests.support.claude import do
from tests.support.waiting import wait_for

ROUNDS = 3


def _table(mark):
    return "".join(f"{mark}{row:02}\t1280.{row:02}\n" for row in range(10))


def measure():
    with rig_with_programs() as (bench, desk):
        open_calc(desk, bench.documents, rows=0)
        sheet = bench.documents / "sheet.fods"

        def note_time(received):
            if received.results:
                mark = saved_at and marks[len(saved_at) - 1]
                wait_for(lambda: not mark or f"{mark}09" in sheet.read_text(), "Calc to save", 60)
                saved_at.append(time.monotonic())

        # First, since Calc is slower once its controls have been read. The first saving loads its code.
        rounds = [(_table(mark), str(sheet), f"{mark}09") for mark in range(77000, 77001 + ROUNDS)]
        theirs = median_ms(bench.baseline("save", rounds, len(rounds))[1:])
        marks = range(88001, 88001 + ROUNDS)
        saved_at = []
        bench.claude.on_request = note_time
        turns = ([do("type", text=_table(mark)), do("key", text="ctrl+s")] for mark in marks)
        bench.session(*turns, protected_folders=[str(bench.documents)])
        ours = median_ms(after - before for before, after in itertools.pairwise(saved_at))
        assert all(f"{mark}{row:02}" in sheet.read_text() for mark in marks for row in range(10))
    yield f"20 cells in Calc: {ours:.0f} ms, {ours / theirs:.2f} times {theirs:.0f} ms", ours <= 2 * theirs
