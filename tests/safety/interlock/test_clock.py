import time

from safety.interlock.__main__ import _now


def test_the_interlocks_clock_counts_a_sleep(monkeypatch):
    """Linux tells a sleep only by this one of its clocks."""
    before = _now()
    real = time.clock_gettime
    monkeypatch.setattr(time, "clock_gettime", lambda clock: real(clock) + 600 * (clock == time.CLOCK_BOOTTIME))
    assert _now() - before >= 600
