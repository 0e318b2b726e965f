"""Waiting on conditions."""

import time

_SHORTEST_PAUSE_S = 0.01
_LONGEST_PAUSE_S = 0.15
_PAUSE_PER_CHECK = 4


def _poll(read, seconds):
    """Yields what `read` returns until the time is up. A costly check is made less often, to leave the cores free."""
    deadline = time.monotonic() + seconds
    while True:
        began = time.monotonic()
        yield read()
        if (now := time.monotonic()) > deadline:
            return
        time.sleep(min(max(_PAUSE_PER_CHECK * (now - began), _SHORTEST_PAUSE_S), _LONGEST_PAUSE_S))


def wait_for(condition, what="", seconds=20):
    """Returns the condition's first true value."""
    for value in _poll(condition, seconds):
        if value:
            return value
    raise AssertionError(f"not within {seconds} s: {what or condition}")


def wait_for_value(read, expected, seconds=10):
    for value in _poll(read, seconds):
        if value == expected:
            break
    assert value == expected, f"{value!r} is not {expected!r}"


def stays(condition, seconds, what=""):
    """For what must not happen, where no event marks the end of the time in which it could."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        assert condition(), what
        time.sleep(0.02)
