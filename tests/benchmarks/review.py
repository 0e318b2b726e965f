"""How History and the review bear a large journal: python -m tests.benchmarks.review"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageDraw
from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.gui.common import theme
from app.gui.main_window.window import MainWindow
from app.gui.review.integrity_badge import IntegrityBadge
from tests.support.past_sessions import picture, recording
from tests.support.widgets import button, named

SESSIONS = 5000
STEPS = 2000
MOST_OPENING_MS = 500
MOST_STEP_MS = 50
MOST_GROWTH_MIB = 10


def fill_journal():
    for number in range(SESSIONS - 1):
        with recording(f"Answer letter {number} and file it") as past:
            past.act("Type", action="type", input={"text": f"Dear customer {number}"})
            past.act("Click Send", category="send", decision="allow", entered=[["To", f"{number}@example.org"]])
    page = Image.new("RGB", (1600, 900), "#dde3ea")
    for top in range(0, 900, 30):
        ImageDraw.Draw(page).text((10, top), f"Line {top} of a page that is full of text. " * 6, "black", font_size=15)
    with recording("A long session") as past:
        before = picture(ground=page)
        for number in range(STEPS):
            x = number % 50 * 30
            y = number // 50 * 20
            after = picture((x, y, x + 90, y + 40), ground=page)
            answer = True if number % 50 == 0 else None
            past.act(f"Click {number}", before=before, after=after, points=[[x, y]], answer=answer)
            before = after


def timed(act, is_over=lambda: True):
    """Wall and CPU milliseconds, until the result is painted."""
    wall = time.perf_counter()
    cpu = time.process_time()
    act()
    while not is_over():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    for _ in range(2):  # a layout first, then the paint that it asks for
        QApplication.processEvents()
    return (time.perf_counter() - wall) * 1000, (time.process_time() - cpu) * 1000


def resident_mib():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def report(what, times):
    print(f"{what:<48}{times[0]:7.0f} ms wall {times[1]:7.0f} ms CPU")
    return times[0]


def measure():
    window = MainWindow()
    window.resize(1280, 720)
    timed(window.show)

    def lists(name, rows):
        return lambda: named(window, name).model().rowCount() == rows

    opening = report(
        f"Open History, {SESSIONS} sessions", timed(button(window, "History").click, lists("Sessions", SESSIONS))
    )
    report("Search", timed(lambda: named(window, "Search").setText(f"customer {SESSIONS - 2}"), lists("Sessions", 1)))
    timed(named(window, "Search").clear, lists("Sessions", SESSIONS))
    acts = lists("Sent, paid or deleted", SESSIONS - 1 + STEPS // 50)
    report("List what was sent, paid or deleted", timed(lambda: named(window, "History").setCurrentIndex(1), acts))
    report(f"Open a session of {STEPS} steps", timed(lambda: named(window, "Past sessions").setCurrentRow(0)))
    badge = window.findChild(IntegrityBadge)
    report("Its badge, after that", timed(lambda: None, lambda: badge.accessibleName() == "Log intact"))
    timed(lambda: named(window, "Review").setCurrentIndex(1))
    log = named(window, "Action log")
    steps = []
    memory = {}
    for number in range(2, STEPS + 1):
        steps.append(timed(lambda: QTest.keyClick(log, Qt.Key.Key_Down)))
        if number in (200, 1000, STEPS):
            memory[number] = resident_mib()
    assert f"Step {STEPS}." in log.currentIndex().data()
    columns = list(zip(*steps, strict=True))
    report("A step, median", [statistics.median(column) for column in columns])
    step = report("A step, 99th percentile", [statistics.quantiles(column, n=100)[-1] for column in columns])
    report("A step, slowest", [max(column) for column in columns])
    print("Memory:", ", ".join(f"{mib:.0f} MiB after {number} images" for number, mib in memory.items()))
    return opening < MOST_OPENING_MS and step < MOST_STEP_MS and memory[STEPS] - memory[200] < MOST_GROWTH_MIB


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        for name in ("DISPLAY", "WAYLAND_DISPLAY"):  # the start page would take a preview of that screen
            os.environ.pop(name, None)
        os.environ |= {"HANDRAIL_HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        fill_journal()
        theme.apply(QApplication([]))
        is_met = measure()
    print("The targets are met." if is_met else "A target is missed.")
    sys.exit(not is_met)
