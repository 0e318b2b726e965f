"""Clocks that each system names differently."""

import sys
import threading
import time
from collections.abc import Callable


def seconds_with_sleep() -> float:
    """A monotonic time that runs on while the computer sleeps."""
    if sys.platform == "win32":
        return time.monotonic()
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def processor_clock_of_this_thread() -> Callable[[], float]:
    """For another thread to read. Only Linux has one for each thread, so elsewhere all but the reader's count."""
    if sys.platform != "linux":
        return lambda: time.process_time() - time.thread_time()
    clock = time.pthread_getcpuclockid(threading.get_ident())
    return lambda: time.clock_gettime(clock)
