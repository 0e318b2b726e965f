"""What protecting a large folder costs in time and memory, beside `cp -a` and `sync`.

Run it with `python -m tests.benchmarks.undo FOLDER`, where FOLDER is on a real disk with 7 GB free.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from safety.changes.records import UNKNOWN, UndoConfig
from safety.changes.tracker import Covered, Tracker
from tests.benchmarks.rig import median_ms, rig
from tests.benchmarks.stage import Stage
from tests.support.claude import LOOK, do

FILES_IN_A_FOLDER = 50
STEPS = 120


def fill(folder, count, mean_bytes):
    """Sizes vary as those of documents do: most are small, and a few are large."""
    chance = random.Random(1)
    weights = [chance.lognormvariate(0, 1.5) for _ in range(count)]
    scale = count * mean_bytes / sum(weights)
    for number, weight in enumerate(weights):
        path = folder / str(number // 1000) / str(number // FILES_IN_A_FOLDER) / f"file {number}.dat"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.urandom(round(weight * scale)))
        os.utime(path, (1e9, 1e9))
    os.sync()


def session(config, name):
    """The seconds until input may begin, those that its end takes, and the most memory that it adds."""
    process = psutil.Process()
    memory_before = process.memory_info().rss
    memory = 0
    tracker = Tracker(config, name, lambda _: UNKNOWN)
    start = time.perf_counter()
    tracker.start()
    while tracker.reports.empty():
        memory = max(memory, process.memory_info().rss)
        time.sleep(0.02)
    ready = time.perf_counter()
    covered = tracker.reports.get()
    assert isinstance(covered, Covered) and not covered.gaps, covered
    tracker.finish()
    return ready - start, time.perf_counter() - ready, (max(memory, process.memory_info().rss) - memory_before) / 1e6


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1) as process:
        return process.submit(function, *arguments).result()


def measure(place, count, mean_bytes):
    with tempfile.TemporaryDirectory(dir=place) as name:
        home = Path(name)
        fill(home / "papers", count, mean_bytes)
        start = time.perf_counter()
        subprocess.run(["cp", "-a", home / "papers", home / "copy"], check=True)
        os.sync()
        baseline = time.perf_counter() - start
        shutil.rmtree(home / "copy")
        os.sync()
        config = UndoConfig(str(home / "undo"), (str(home / "papers"),), 5 * 2**30, 200 * 2**20)
        print(f"{count:,} files of {count * mean_bytes / 1e9:g} GB: cp -a and sync take {baseline:.2f} s")
        for name, runs in (("first", 1), ("later", 5)):
            results = [in_new_process(session, config, f"{name} {run}") for run in range(runs)]
            ready, ending, memory = map(statistics.median, zip(*results, strict=True))
            figures = f"ready in {ready:.2f} s ({ready / baseline:.2f} times), ends in {ending:.2f} s, {memory:.0f} MB"
            print(f"  {name} session: {figures}", flush=True)


def timed_steps(bench, folders, round_over, turn):
    """Takes one step in each round, and none while another session takes its own."""
    stage = Stage(bench.screen)
    rounds = iter(range(STEPS + 2))

    def wait_for_turn(_):
        number = next(rounds)
        if number:
            turn.release()
        round_over.wait()
        if number <= STEPS:
            turn.acquire()

    bench.claude.on_request = wait_for_turn
    bench.session(*[[do("left_click", stage.at("next")), LOOK]] * STEPS, protected_folders=folders)
    return median_ms(bench.claude.gaps[2:])  # the first click waits for the copy


def compare_steps(place):
    """Sessions that follow each other differ by a tenth, so three run side by side, on desktops of their own."""
    with tempfile.TemporaryDirectory(dir=place) as papers, rig() as one, rig() as two, rig() as three:
        fill(Path(papers), 20_000, 100_000)
        in_turns = partial(timed_steps, round_over=threading.Barrier(3, timeout=120), turn=threading.Lock())
        with ThreadPoolExecutor(3) as threads:
            protected, bare, control = threads.map(in_turns, (one, two, three), ([papers], [], []))
    print(f"A step: {protected:.0f} ms with 20,000 protected files, {protected / bare:.2f} times {bare:.0f} ms without")
    print(f"A second session without: {control / bare:.2f} times")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scaling", action="store_true", help="compare 10,000 small files with ten times as many")
    parser.add_argument("--steps", action="store_true", help="compare a step with and without protected folders")
    arguments = parser.parse_args()
    if arguments.steps:
        compare_steps(arguments.folder)
        return
    for count, mean_bytes in ((10_000, 1_000), (100_000, 1_000)) if arguments.scaling else ((20_000, 100_000),):
        measure(arguments.folder, count, mean_bytes)


if __name__ == "__main__":
    main()
