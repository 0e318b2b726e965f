import time

from safety.system.clocks import seconds_with_sleep


def test_the_interlocks_clock_counts_a_sleep(monkeypatch):
    """Linux tells a sleep only by this one of its clocks."""
    before = seconds_with_sleep()
    real = time.clock_gettime
    monkeypatch.setattr(time, "clock_gettime", lambda clock: real(clock) + 600 * (clock == time.CLOCK_BOOTTIME))
    assert seconds_with_sleep() - before >= 600
