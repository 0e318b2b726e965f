"""How long it takes to find the window and the control that an action would reach, and what a hung program costs.

Run it with `python -m tests.benchmarks.find_target`.
"""

import signal
import statistics
import time

from safety.desktop.accessibility.atspi.constants import Kind
from safety.desktop.elements import Reading
from tests.support.programs import ProgramDesktop, open_desk

ROUNDS = 30
GOAL_MS = 15
IN_SHOP = [("Place order", None), ("Terms of sale", None), ("Full name", Kind.ENTRY)]
PROGRAMS = {
    "GTK (Mousepad)": (
        lambda desk: desk.start("mousepad", title="Mousepad"),
        [("File", None), ("Help", None), (None, Kind.TEXT)],
    ),
    "GTK (Thunar)": (
        lambda desk: desk.start("thunar", desk.screen.home, title="Thunar"),
        [("File", None), ("Open Parent", None), (None, Kind.DIRECTORY_PANE)],
    ),
    "Qt": (ProgramDesktop.start_qt, [("Orders", None), ("Place order", None), ("Full name", Kind.TEXT)]),
    "Chromium": (ProgramDesktop.start_chromium, IN_SHOP),
    "Firefox": (ProgramDesktop.start_firefox, IN_SHOP),
    "LibreOffice Writer": (
        lambda desk: desk.start_office("writer"),
        [("File", None), ("Bold", Kind.TOGGLE_BUTTON), (None, Kind.DOCUMENT_TEXT)],
    ),
}


def timed(read, *arguments):
    start = time.perf_counter()
    result = read(*arguments)
    return result, (time.perf_counter() - start) * 1000


def times_of(read, cases):
    results = [timed(read, *case) for _ in range(ROUNDS) for case in cases]
    unread = [result for result, _ in results if not isinstance(result, Reading)]
    assert not unread, unread
    return [milliseconds for _, milliseconds in results]


def measure(start, controls):
    """The last of the controls gets the focus."""
    with open_desk() as desk:
        start(desk)
        points = [desk.place_of(*control).centre for control in controls]
        desk.human.click(*points[-1])
        time.sleep(2)  # for the program to finish starting
        return times_of(desk.at, [(point,) for point in points]), times_of(desk.in_focus, [()] * len(points))


def cost_of_a_hung_program():
    with open_desk() as desk:
        program = desk.start_qt()
        window = desk.inspector.focused_window()
        point = desk.place_of("Place order").centre
        program.send_signal(signal.SIGSTOP)
        results = [timed(desk.reader.at, window, point) for _ in range(5)]
        results += [timed(desk.reader.in_focus, window) for _ in range(5)]
    assert {result for result, _ in results} == {"no_answer"}
    return max(milliseconds for _, milliseconds in results)


def row(name, *series):
    cells = (f"{statistics.median(times):7.1f} ({statistics.quantiles(times, n=20)[-1]:5.1f})" for times in series)
    print(f"{name:20}", *cells, flush=True)


def main():
    print(f"{'Median (95%), in ms':20} {'at a point':>15} {'in focus':>15}")
    at_points = []
    in_focus = []
    for name, (start, controls) in PROGRAMS.items():
        pointing, focusing = measure(start, controls)
        row(name, pointing, focusing)
        at_points += pointing
        in_focus += focusing
    row("All", at_points, in_focus)
    print(f"Median of both: {statistics.median(at_points + in_focus):.1f} ms (goal: under {GOAL_MS})")
    print(f"A hung program, at most: {cost_of_a_hung_program():.0f} ms (goal: under 500)")


if __name__ == "__main__":
    main()
