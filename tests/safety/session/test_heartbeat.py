"""A loop that hangs is found within 2 s, and one that is short of processor time is not taken for it."""

import math

import pytest

from safety.interlock.watchdog import Watchdog
from safety.session.heartbeat import HangDetector
from safety.system.stalls import Times


class Loop:
    def __init__(self):
        self.waiting = []

    def call_soon_threadsafe(self, callback):
        self.waiting.append(callback)


def seconds_until_hung(share_of_a_core, work_s, others_share=0, **options):
    """The loop answers after each piece of work. None if it is never found to hang."""
    loop = Loop()
    now = Times(0, 0)
    done = 0
    detector = HangDetector(loop, lambda: now)
    for beat in range(500):
        now = Times(beat * 0.2, beat * 0.2 * share_of_a_core, beat * 0.2 * others_share)
        if now.processor_s - done >= work_s:
            done = now.processor_s
            while loop.waiting:
                loop.waiting.pop()()
        if detector.is_hung(**options):
            return now.wall_s
    return None


@pytest.mark.parametrize("share_of_a_core", [0, 0.002, 1], ids=["deadlock", "polling a lock", "endless loop"])
def test_a_hang_is_found(share_of_a_core):
    assert 1.7 < seconds_until_hung(share_of_a_core, math.inf) <= 2


@pytest.mark.parametrize("share_of_a_core", [1, 0.3, 0.05])
def test_a_second_of_work_is_no_hang_however_long_it_takes(share_of_a_core):
    assert seconds_until_hung(share_of_a_core, 1) is None


def test_other_threads_work_excuses_a_silence_only_before_the_first_input():
    assert seconds_until_hung(0.002, 0.02, others_share=0.03, is_starting=True) is None
    assert seconds_until_hung(0.002, 0.02, others_share=0.03) <= 2
    assert seconds_until_hung(0, math.inf, is_starting=True) <= 2


def test_there_is_an_end_to_waiting():
    assert 30 <= seconds_until_hung(0.02, math.inf) < 31


@pytest.mark.parametrize(
    ("share_of_a_core", "is_starting", "step_s", "seconds"),
    [(0, True, 0.02, 2), (1, True, 0.02, 2.1), (0.1, True, 0.02, 18.3), (0.1, False, 0.02, 2), (0.1, True, 5, 5)],
    ids=["frozen", "endless loop", "slow start", "slow after the first input", "asleep"],
)
def test_the_interlock_waits_longer_only_for_a_start_that_is_working(share_of_a_core, is_starting, step_s, seconds):
    now = 0
    watchdog = Watchdog(lambda: now, lambda: now * share_of_a_core)
    watchdog.is_starting = is_starting
    while not watchdog.has_tripped():
        now += step_s
    assert now == pytest.approx(seconds, abs=0.05)
